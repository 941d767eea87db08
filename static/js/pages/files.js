/** Getting files from the user, by picker or by drop. */

import { h } from "../lib/dom.js";

/** Any file may be picked: the server knows ink by its content, and says what it accepts. @param {(files: File[]) => unknown} take */
export function pickFiles(take) {
  const input = h("input", { type: "file", multiple: true, hidden: true });
  input.addEventListener("cancel", () => input.remove());
  input.addEventListener("change", () => {
    input.remove();
    take([...(input.files ?? [])]);
  });
  // Safari may collect a detached input while its picker is open.
  document.body.append(input);
  input.click();
}

/** @param {(files: File[]) => unknown} take */
export function acceptDrops(take) {
  const { classList } = document.body;
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("dropping");
  });
  addEventListener("dragleave", (event) => !event.relatedTarget && classList.remove("dropping"));
  addEventListener("drop", (event) => {
    classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
}

/** @param {string[]} leftOut */
export function leftOutSentence(leftOut) {
  return leftOut.length ? ` Left out: ${leftOut.map((item) => item.replace(/\.$/, "")).join("; ")}.` : "";
}
