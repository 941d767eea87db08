import { h } from "../lib/dom.js";
import { icon, iconButton } from "../lib/icons.js";
import { Popup } from "./popup.js";

/** @import { IconName } from "../lib/icons.js" */

/** The editor's main menu. */
export class Menu {
  #groups = { drawing: h("div"), feedback: h("div"), editor: h("div"), research: h("div"), account: h("div") };
  element = h("nav", { class: "menu", "aria-label": "Menu" }, ...Object.values(this.#groups));
  button = iconButton("menu", "Menu", () => {});
  #popup = new Popup(this.button, this.element);

  /**
   * @param {"drawing" | "feedback" | "editor" | "research" | "account"} group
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
    this.#popup.close();
    action();
  }
}
