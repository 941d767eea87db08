/** The runs of a specification, each with its input and its output. */

import { fill, h } from "../js/lib/dom.js";
import { iconButton } from "../js/lib/icons.js";

/** @typedef {{input: string, output: string}} Run As it is typed. */

export class RunList {
  #rows = h("div", { class: "stack" });

  /** @param {HTMLElement} element */
  constructor(element) {
    const head = h("div", { class: "run-row" }, h("span", {}, "Input"), h("span", {}, "Output"));
    const onclick = () => this.#add({ input: "", output: "" }).focus();
    const help = h("span", { class: "helptext", "data-for": "runs" }, "One value a line.");
    fill(
      element,
      head,
      this.#rows,
      h("div", { class: "row" }, h("button", { type: "button", onclick }, "Add a run"), help),
    );
    this.value = [{ input: "", output: "" }];
  }

  /** Without those that were left empty. @returns {Run[]} */
  get value() {
    return [...this.#rows.children]
      .map((row) => [...row.querySelectorAll("textarea")].map(({ value }) => value.trim()))
      .filter((texts) => texts.some(Boolean))
      .map(([input, output]) => ({ input, output }));
  }

  set value(runs) {
    fill(this.#rows);
    for (const run of runs) this.#add(run);
  }

  /** @param {Run} run */
  #add({ input, output }) {
    /** @param {string} label @param {string} text */
    const field = (label, text) =>
      h("textarea", { class: "code", rows: 2, autocapitalize: "none", "aria-label": label }, text);
    const first = field("Input", input);
    const row = h("div", { class: "run-row" }, first, field("Output", output));
    row.append(iconButton("close", "Remove this run", () => row.remove()));
    this.#rows.append(row);
    return first;
  }
}
