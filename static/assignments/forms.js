/**
 * What all the pages of a course share.
 *
 * A form with `data-method` is sent to the API at its `action`, with its named fields and those of `data-json`.
 * `data-confirm` asks first. The page is then loaded again, or `data-then` is, where "answer" is the answer's `url`.
 * `data-done` is shown there. With `data-link` the answer's `url` is shown in a dialog, under these words.
 */

import { copyText } from "../js/lib/clipboard.js";
import { fill, h, reason } from "../js/lib/dom.js";
import { openDialog } from "../js/ui/dialog.js";
import { call } from "./api.js";

const CARRIED = "sketchweb.assignments.notice";
const REFRESH_MS = 4000;

/**
 * What a page adds to a form's body. It may throw, with a message for the user.
 * @type {WeakMap<HTMLFormElement, () => object | Promise<object>>}
 */
export const additions = new WeakMap();

/** @param {HTMLFormElement} form */
function fieldsOf(form) {
  /** @type {Record<string, unknown>} */
  const body = JSON.parse(form.dataset.json ?? "{}");
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]"))) {
    const { name, type, value } = field;
    if (type === "checkbox") body[name] = field.checked;
    else if (value !== "") body[name] = type === "number" ? Number(value) : value;
    else if (!("onlyGiven" in form.dataset)) body[name] = ["number", "datetime-local"].includes(type) ? null : "";
  }
  return body;
}

/** @param {string} words @param {string} url */
function showLink(words, url) {
  const copy = h("button", { type: "button" }, "Copy");
  copy.addEventListener("click", async () => fill(copy, await copyText(url).then(() => "Copied", reason)));
  const field = h("input", { readonly: true, value: url, "aria-label": "Link" });
  openDialog("The link", h("p", {}, words), h("p", { class: "joined" }, field, copy));
}

/** @param {HTMLFormElement} form */
async function send(form) {
  const { method, then, done, link } = form.dataset;
  const file = /** @type {HTMLInputElement | null} */ (form.querySelector("[type=file]"))?.files?.[0];
  const json = file || method === "DELETE" ? undefined : { ...fieldsOf(form), ...(await additions.get(form)?.()) };
  const answer = await call(form.action, { method, file, json });
  if (link) return showLink(link, answer.url);
  if (done) sessionStorage.setItem(CARRIED, done);
  if (then) location.assign(then === "answer" ? answer.url : then);
  else location.reload();
  // It stays busy until the next page comes, so that a second press makes no second course.
  await new Promise((resolve) => addEventListener("pageshow", resolve, { once: true }));
}

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.dataset.method) return;
  event.preventDefault();
  if (form.hasAttribute("aria-busy") || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  form.setAttribute("aria-busy", "true");
  form.querySelector(".failure")?.remove();
  try {
    await send(form);
  } catch (error) {
    const failure = h("p", { class: "notice error failure", role: "alert" }, reason(error));
    form.append(failure);
    failure.scrollIntoView({ block: "nearest" });
    // Otherwise choosing the same file again, once mended, would not be a change.
    if (form.querySelector("[type=file]")) form.reset();
  }
  form.removeAttribute("aria-busy");
});

for (const input of document.querySelectorAll("input[type=file]")) {
  input.addEventListener("change", () => input.closest("form")?.requestSubmit());
}
for (const button of document.querySelectorAll("[data-enlarge]")) {
  button.addEventListener("click", () => button.classList.toggle("large"));
  addEventListener("keydown", ({ key }) => key === "Escape" && button.classList.remove("large"));
}
for (const select of /** @type {NodeListOf<HTMLSelectElement>} */ (document.querySelectorAll("[data-local-zone]"))) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  if ([...select.options].some(({ value }) => value === timeZone)) select.value = timeZone;
}

// A page that waits for the marker shows its progress, until the reader starts to use it.
if (document.querySelector("[data-refresh]")) {
  const timer = setTimeout(() => location.reload(), REFRESH_MS);
  for (const type of ["pointerdown", "keydown", "wheel"]) addEventListener(type, () => clearTimeout(timer));
}

const carried = sessionStorage.getItem(CARRIED);
sessionStorage.removeItem(CARRIED);
if (carried) document.getElementById("notices")?.append(h("p", { class: "notice success" }, carried));
