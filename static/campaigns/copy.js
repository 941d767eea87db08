import { copyText } from "../js/lib/clipboard.js";
import { h } from "../js/lib/dom.js";

/** @param {string} text */
export function copyButton(text) {
  const button = h("button", { type: "button", "aria-live": "polite" }, "Copy");
  button.addEventListener("click", async () => {
    button.textContent = await copyText(text).then(
      () => "Copied",
      () => "Select it to copy",
    );
    setTimeout(() => button.replaceChildren("Copy"), 2000);
  });
  return button;
}
