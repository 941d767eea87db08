/** Filters that apply themselves, and forms that ask first. */

for (const form of document.forms) {
  const { submitOnChange, confirm: question } = form.dataset;
  if (submitOnChange !== undefined) form.addEventListener("change", () => form.submit());
  if (question) form.addEventListener("submit", (event) => confirm(question) || event.preventDefault());
}
