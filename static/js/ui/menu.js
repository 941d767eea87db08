import { h } from "../lib/dom.js";
import { icon, iconButton } from "../lib/icons.js";

/** @import { IconName } from "../lib/icons.js" */

/** The editor's main menu, in the groups "drawing", "feedback", "editor" and "account". */
export class Menu {
  #groups = { drawing: h("div"), feedback: h("div"), editor: h("div"), account: h("div") };
  popover = h("nav", { class: "menu", popover: true, "aria-label": "Menu" }, ...Object.values(this.#groups));
  button = iconButton("menu", "Menu", () => {
    const { left, bottom } = this.button.getBoundingClientRect();
    Object.assign(this.popover.style, { left: `${left - 4}px`, top: `${bottom + 10}px` });
  });

  constructor() {
    this.button.popoverTargetElement = this.popover;
  }

  /**
   * @param {"drawing" | "feedback" | "editor" | "account"} group
   * @param {IconName} name
   * @param {string} label
   * @param {string | (() => unknown)} action An address, or what to do.
   */
  add(group, name, label, action) {
    const item =
      typeof action === "string"
        ? h("a", { class: "button quiet", href: action }, icon(name), label)
        : h("button", { type: "button", class: "quiet", onclick: () => this.#choose(action) }, icon(name), label);
    this.#groups[group].append(item);
    return item;
  }

  /** @param {() => unknown} action */
  #choose(action) {
    this.popover.hidePopover();
    action();
  }
}
