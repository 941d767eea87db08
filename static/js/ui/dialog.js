import { h } from "../lib/dom.js";
import { iconButton } from "../lib/icons.js";

/** Opens a modal dialog, which is removed when it closes. @param {string} title @param {...import("../lib/dom.js").Child} content */
export function openDialog(title, ...content) {
  const close = iconButton("close", "Close", () => dialog.close());
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("div", { class: "stack" }, h("header", { class: "titled" }, h("h2", {}, title), close), ...content),
  );
  // A press on the backdrop is one on the dialog, outside its box.
  dialog.addEventListener("pointerdown", ({ target, clientX: x, clientY: y }) => {
    const { left, top, right, bottom } = dialog.getBoundingClientRect();
    if (target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
