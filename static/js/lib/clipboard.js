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

/** Whether a file can be copied before it has come. That takes https or localhost. */
export const canCopyLater = "ClipboardItem" in window && Boolean(navigator.clipboard);

/** Safari allows a copy only if it starts within the click, so this takes a promise. @param {"image/png" | "text/plain"} type @param {Promise<Blob>} file */
export async function copyLater(type, file) {
  const blob = file.then((content) => new Blob([content], { type }));
  // If the file does not come, that is the failure to report.
  await Promise.all([
    blob,
    navigator.clipboard
      .write([new ClipboardItem({ [type]: blob })])
      .catch((error) => blob.then(() => Promise.reject(error))),
  ]);
}
