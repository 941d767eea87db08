import { fill, h } from "../lib/dom.js";
import { Emitter } from "../lib/emitter.js";
import { iconButton } from "../lib/icons.js";

/** The side panel, which is a sheet at the bottom on an upright screen. It shows one thing at a time. Emits "change". */
export class Panel extends Emitter {
  /** The title of what is shown, or null. @type {string | null} */
  showing = null;
  element = h("aside", { class: "panel island", hidden: true });

  /** Shows some content, or closes the panel if that is what it shows. @param {string} title @param {HTMLElement} content */
  toggle(title, content) {
    if (this.showing === title) this.close();
    else this.show(title, content);
  }

  /** A button that shows and hides some content. @param {string} title @param {HTMLElement} content */
  buttonFor(title, content) {
    const onclick = () => this.toggle(title, content);
    const button = h("button", { type: "button", class: "quiet", "aria-expanded": false, onclick }, title);
    this.on("change", () => button.setAttribute("aria-expanded", String(this.showing === title)));
    return button;
  }

  /** @param {string} title @param {HTMLElement} content */
  show(title, content) {
    const close = iconButton("close", "Close panel", () => this.close());
    fill(this.element, h("header", { class: "titled" }, h("h2", {}, title), close), content);
    this.element.setAttribute("aria-label", title);
    this.#set(title);
  }

  close() {
    this.#set(null);
  }

  /** @param {string | null} title */
  #set(title) {
    this.showing = title;
    this.element.hidden = title === null;
    this.emit("change");
  }
}
