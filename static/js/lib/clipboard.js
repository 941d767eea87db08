import { h } from "./dom.js";

/** Copies text, also on plain http, where there is no `navigator.clipboard`. @param {string} text */
export async function copyText(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const focused = document.activeElement;
  const area = h("textarea", { class: "visually-hidden", readonly: true }, text);
  // Everything outside an open dialog is inert, and cannot be selected.
  (document.querySelector("dialog[open]") ?? document.body).append(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  if (focused instanceof HTMLElement) focused.focus();
  if (!copied) throw new Error("The browser did not allow copying.");
}

/** Pictures can be copied only on https and localhost. */
export const canCopyPictures = "ClipboardItem" in window && Boolean(navigator.clipboard);

/** Safari allows the copy only if it starts within the click, so this takes a promise. @param {Promise<Blob>} png */
export function copyPicture(png) {
  return navigator.clipboard.write([new ClipboardItem({ "image/png": png })]);
}
