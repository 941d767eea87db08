/** Makes each button with `data-copy` copy the value of the field with that id. */

import { copyText } from "../lib/clipboard.js";
import { reason } from "../lib/dom.js";

for (const button of document.querySelectorAll("button[data-copy]")) {
  button.addEventListener("click", async () => {
    const field = /** @type {HTMLInputElement} */ (document.getElementById(button.getAttribute("data-copy") ?? ""));
    button.textContent = await copyText(field.value).then(() => "Copied", reason);
  });
}
