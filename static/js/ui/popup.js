/** A menu or a palette that a button opens. The browser's own `popover` is missing from Safari 16. */

/** Between a popup and its button, and the least between it and the window's edge, in pixels. */
const GAP = 10;

export class Popup {
  /** @param {HTMLElement} button @param {HTMLElement} element */
  constructor(button, element) {
    this.button = button;
    this.element = element;
    element.classList.add("popup", "island");
    this.close();
    button.addEventListener("click", ({ detail }) => (element.hidden ? this.open(detail === 0) : this.close()));
    /** @param {Event} event */
    const leave = (event) => ![element, button].some((own) => event.composedPath().includes(own)) && this.close();
    document.addEventListener("pointerdown", leave);
    element.addEventListener("focusout", ({ relatedTarget: next }) => {
      if (next instanceof Node && next !== button && !element.contains(next)) this.close();
    });
    document.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || element.hidden) return;
      event.preventDefault();
      this.close();
      button.focus();
    });
  }

  /** @param {boolean} [byKey] If so, the focus goes in. */
  open(byKey = false) {
    const { button, element } = this;
    element.hidden = false;
    button.setAttribute("aria-expanded", "true");
    const [from, all] = [button, element.offsetParent ?? document.body].map((each) => each.getBoundingClientRect());
    const below = from.top - all.top < all.height / 2;
    element.style.maxHeight = `${(below ? all.bottom - from.bottom : from.top - all.top) - 2 * GAP}px`;
    const centred = from.left - all.left + (from.width - element.offsetWidth) / 2;
    const left = Math.max(GAP, Math.min(all.width - element.offsetWidth - GAP, centred));
    const top = (below ? from.bottom + GAP : from.top - GAP - element.offsetHeight) - all.top;
    Object.assign(element.style, { left: `${left}px`, top: `${top}px` });
    if (byKey) /** @type {HTMLElement | null} */ (element.querySelector("button, a"))?.focus();
  }

  close() {
    this.element.hidden = true;
    this.button.setAttribute("aria-expanded", "false");
  }
}
