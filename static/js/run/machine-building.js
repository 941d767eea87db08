/** The part of a machine's panel that makes new machines and expressions from it. */

import { fill, h, reason } from "../lib/dom.js";
import { folded, VERBATIM, verdict } from "./query.js";

/** @import { Json } from "../types.js" */
/** @import { Bench } from "./bench.js" */

/** @type {{name: string, title: string, applies: (machine: Json) => boolean}[]} */
const CONSTRUCTIONS = [
  {
    name: "determinise",
    title: "Determinise",
    applies: (m) => m.type === "finite" && !(m.deterministic && m.complete),
  },
  { name: "minimise", title: "Minimise", applies: ({ type }) => ["finite", "mealy", "moore"].includes(type) },
  { name: "remove_epsilon", title: "Remove ε", applies: (m) => m.type === "finite" && hasEmptyMove(m) },
  { name: "to_moore", title: "To Moore", applies: ({ type }) => type === "mealy" },
  { name: "to_mealy", title: "To Mealy", applies: ({ type }) => type === "moore" },
];

/** @param {{transitions: {symbols: string[]}[]}} machine */
const hasEmptyMove = ({ transitions }) => transitions.some(({ symbols }) => symbols.includes(""));

/** How an expression was understood. @param {{reading?: string, note?: string}} answer */
export function readingOf({ reading, note }) {
  return reading && h("p", { class: "muted small" }, "Read as ", h("code", {}, reading), note && `. ${note}`);
}

export class Builder {
  #buttons = h("div", { class: "row" });
  #told = h("div", { class: "answer", role: "status" });
  #regex = h("input", { ...VERBATIM, "aria-label": "Expression to draw", placeholder: "(a|b)*abb", required: true });
  #form = h(
    "form",
    { class: "row drawing-from", onsubmit: (event) => this.#fromExpression(event) },
    this.#regex,
    h("button", { type: "submit" }, "Draw it"),
  );
  #wantsExpression = false;
  #busy = false;
  #bench;
  #expression;

  /** @param {Bench} bench */
  constructor(bench) {
    this.#bench = bench;
    this.#expression = bench.query({
      request: () => (this.#wantsExpression && this.#isFinite ? { construct: "to_regex" } : null),
      show: ({ regex }) => [h("p", { class: "notice plain expression" }, h("code", {}, regex))],
    });
    this.element = folded("Convert", this.#buttons, this.#expression.element, this.#form, this.#told);
  }

  get #isFinite() {
    const machine = this.#bench.diagram.automaton;
    return machine?.runnable && machine.type === "finite";
  }

  /** @param {boolean} changed */
  refresh(changed) {
    const { diagram, readOnly } = this.#bench;
    const machine = diagram.automaton ?? {};
    const offered = CONSTRUCTIONS.filter(({ applies }) => !readOnly && machine.runnable && applies(machine));
    const buttons = offered.map(({ name, title }) => button(title, () => this.#place({ construct: name })));
    const express = () => {
      this.#wantsExpression = true;
      this.#expression.ask();
    };
    fill(this.#buttons, ...buttons, this.#isFinite && button("To an expression", express));
    this.#form.hidden = readOnly || machine.type !== "finite";
    this.element.hidden = this.#form.hidden && !this.#buttons.childElementCount;
    if (changed) fill(this.#told);
    this.#expression.ask();
  }

  /** @param {Event} event */
  #fromExpression(event) {
    event.preventDefault();
    this.#place({ from_regex: this.#regex.value });
  }

  /** @param {object} request */
  async #place(request) {
    if (this.#busy || !this.#bench.live) return;
    this.#busy = true;
    fill(this.#told, h("p", { class: "muted small" }, "Working…"));
    try {
      const answer = await this.#bench.ask(request);
      this.#bench.place(answer);
      const caution = "construct" in request && answer.caution;
      fill(this.#told, verdict("plain", answer.message), readingOf(answer), caution && verdict("warning", caution));
    } catch (error) {
      fill(this.#told, verdict("warning", reason(error)));
    }
    this.#busy = false;
  }
}

/** @param {string} title @param {() => void} onclick */
function button(title, onclick) {
  return h("button", { type: "button", onclick }, title);
}
