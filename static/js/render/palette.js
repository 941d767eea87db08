import { h } from "../lib/dom.js";

/** The theme's colours as a canvas needs them. The style sheet has them, as `--tone-<name>`. */
export class Palette {
  /** @type {Map<string, string>} */
  #colours = new Map();
  #probe = h("span", { hidden: true });

  /** @param {HTMLElement} parent */
  constructor(parent) {
    parent.append(this.#probe);
  }

  /** @param {string} tone */
  get(tone) {
    let colour = this.#colours.get(tone);
    if (!colour) {
      // Only the browser can turn a custom property's text into a colour that any canvas takes.
      this.#probe.style.color = `var(--tone-${tone})`;
      colour = getComputedStyle(this.#probe).color;
      this.#colours.set(tone, colour);
    }
    return colour;
  }

  forget() {
    this.#colours.clear();
  }
}
