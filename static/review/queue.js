/** Ticking cases in the queue, by pointer or keyboard. */

const form = /** @type {HTMLFormElement} */ (document.getElementById("queue"));
const all = /** @type {HTMLInputElement} */ (document.getElementById("all"));
const count = /** @type {HTMLElement} */ (document.getElementById("ticked"));
const cards = [...form.querySelectorAll(".case-card")];
const boxes = cards.flatMap((card) => [...card.querySelectorAll("input")].filter((box) => !box.disabled));
const buttons = [...form.querySelectorAll("button")];

function update() {
  const ticked = boxes.filter((box) => box.checked).length;
  all.checked = ticked > 0 && ticked === boxes.length;
  all.indeterminate = ticked > 0 && !all.checked;
  count.textContent = ticked ? `${ticked} ticked` : "Tick all";
  for (const button of buttons) button.disabled = !ticked;
}

form.addEventListener("change", ({ target }) => {
  if (target === all) for (const box of boxes) box.checked = all.checked;
  update();
});
addEventListener("pageshow", update);
update();

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
  const key = event.key.toUpperCase();
  const here = cards.findIndex((card) => card.contains(document.activeElement));
  if (key === "ENTER" && event.target instanceof HTMLInputElement) {
    // The browser would press the form's first button, which accepts.
    cards[here]?.querySelector("a")?.click();
  } else if (event.shiftKey) {
    const button = buttons.find((each) => each.dataset.key === key);
    if (!button) return;
    button.click();
  } else if (key === "J" || key === "K") {
    cards[Math.max(0, Math.min(cards.length - 1, here + (key === "J" ? 1 : -1)))].querySelector("a")?.focus();
  } else if (key === "X") {
    cards[here]?.querySelector("input")?.click();
  } else return;
  event.preventDefault();
});
