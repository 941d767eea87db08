/** A truth table that is filled in by pressing its cells. */

import { fill, h } from "../js/lib/dom.js";

/** @typedef {{inputs: string[], outputs: Record<string, string>}} Logic */

/** A larger table is written as JSON, or as a formula. */
export const MOST_INPUTS = 6;
const NEXT = /** @type {Record<string, string>} */ ({ 0: "1", 1: "x", x: "0" });

/** The names in a field, with commas or spaces between. @param {string} text */
export const namesIn = (text) => text.split(/[\s,]+/).filter(Boolean);

export class TruthTable {
  #inputs = h("input", { class: "code", value: "A, B", oninput: () => this.#draw() });
  #outputs = h("input", { class: "code", value: "Y", oninput: () => this.#draw() });
  #grid = h("div", { class: "scroll" });
  /** By place, so that renaming an output keeps its column. @type {string[][]} */
  #columns = [];

  /** @param {HTMLElement} element */
  constructor(element) {
    const names = [h("label", {}, "Inputs", this.#inputs), h("label", {}, "Outputs", this.#outputs)];
    const help = h("p", { class: "helptext" }, "Press a cell for 0, 1, or x where either will do.");
    fill(element, h("div", { class: "columns" }, ...names), this.#grid, help);
    this.#draw();
  }

  /** @returns {Logic} */
  get value() {
    const [inputs, outputs] = [namesIn(this.#inputs.value), namesIn(this.#outputs.value)];
    if (inputs.length > MOST_INPUTS) throw new Error(`This table takes ${MOST_INPUTS} inputs. For more, use JSON.`);
    if (new Set(outputs).size < outputs.length) throw new Error("Give each output a name of its own.");
    const column = (/** @type {number} */ place) =>
      Array.from({ length: 2 ** inputs.length }, (_, row) => this.#columns[place]?.[row] ?? "0").join("");
    return { inputs, outputs: Object.fromEntries(outputs.map((name, place) => [name, column(place)])) };
  }

  set value({ inputs, outputs }) {
    this.#inputs.value = inputs.join(", ");
    this.#outputs.value = Object.keys(outputs).join(", ");
    this.#columns = Object.values(outputs).map((digits) => [...digits.replace(/[^01]/g, "x")]);
    this.#draw();
  }

  #draw() {
    const [inputs, outputs] = [namesIn(this.#inputs.value).slice(0, MOST_INPUTS), namesIn(this.#outputs.value)];
    const rows = Array.from({ length: 2 ** inputs.length }, (_, row) => {
      const bits = inputs.map((_, place) => (row >> (inputs.length - 1 - place)) & 1);
      const cells = outputs.map((name, place) => this.#cell(place, row, `${name} at ${bits.join("")}`));
      return h("tr", {}, ...[...bits, ...cells].map((content) => h("td", {}, content)));
    });
    const head = h("tr", {}, ...[...inputs, ...outputs].map((name) => h("th", {}, name)));
    fill(this.#grid, h("table", { class: "truth" }, h("thead", {}, head), h("tbody", {}, ...rows)));
  }

  /** @param {number} place @param {number} row @param {string} title */
  #cell(place, row, title) {
    this.#columns[place] ??= [];
    const column = this.#columns[place];
    const onclick = () => {
      column[row] = NEXT[column[row] ?? "0"];
      fill(button, column[row]);
    };
    /** @type {HTMLButtonElement} */
    const button = h("button", { type: "button", title, onclick }, column[row] ?? "0");
    return button;
  }
}
