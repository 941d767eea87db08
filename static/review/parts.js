/** What the case page and the run page share: parts that the server redraws, and pictures that enlarge. */

import { openDialog } from "../js/ui/dialog.js";

/** Replaces each element marked `data-live` by its namesake in the server's own markup. @param {string} html */
export function redraw(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const part of fresh.querySelectorAll("[data-live]")) {
    const old = document.querySelector(`[data-live="${part.getAttribute("data-live")}"]`);
    if (old && !old.isEqualNode(part)) old.replaceWith(part);
  }
}

export function enlargeOnClick() {
  document.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button.enlarge") : null;
    const picture = button?.querySelector("svg");
    if (!button || !picture) return;
    const title = button.parentElement?.querySelector("figcaption")?.textContent ?? "";
    openDialog(title, picture.cloneNode(true)).classList.add("enlarged");
  });
}
