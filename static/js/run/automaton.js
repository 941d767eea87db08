/** The run panel of every type of state machine. */

import { counted, fill, h } from "../lib/dom.js";
import { Builder, readingOf } from "./machine-building.js";
import { Stepper } from "./machine-stepper.js";
import { transitionTable, wordTable } from "./machine-views.js";
import { folded, VERBATIM, verdict } from "./query.js";

/** @import { Diagram, Json, RunPanel } from "../types.js" */
/** @import { Bench } from "./bench.js" */

/** @typedef {{name: string, title: string, value: string, options: {value: string, title: string}[]}} Setting */

export const STYLES = "automaton.css";

/** @type {Record<string, string>} */
const TITLES = { finite: "Finite", mealy: "Mealy", moore: "Moore", pushdown: "Pushdown", turing: "Turing" };
const NAMED_STATES = 3;

/** @param {Diagram} diagram */
const hasOutput = ({ type }) => type === "mealy" || type === "moore";

/** @param {Diagram} diagram */
function described({ name, type, automaton }) {
  /** @type {string[]} */
  const names = automaton?.states.map((/** @type {{name: string}} */ state) => state.name) ?? [];
  return name ?? `${TITLES[type]}: ${names.slice(0, NAMED_STATES).join(", ")}${names[NAMED_STATES] ? ", …" : ""}`;
}

/** @param {Bench} bench */
function facts(bench) {
  const { automaton, type } = bench.diagram;
  if (!automaton?.runnable) return [];
  const { states, alphabet, deterministic, complete } = automaton;
  return [
    h(
      "div",
      { class: "row" },
      h("span", { class: "badge" }, TITLES[type]),
      !hasOutput(bench.diagram) &&
        h("span", { class: "badge plain" }, deterministic ? "Deterministic" : "Not deterministic"),
      deterministic && complete !== null && h("span", { class: "badge plain" }, complete ? "Complete" : "Not complete"),
      h("span", { class: "muted small" }, `${counted(states.length, "state")} over {${alphabet.join(", ")}}`),
    ),
  ];
}

/** A convention on which courses differ, as it is taken now. @param {Bench} bench @param {Setting} setting */
function convention(bench, { name, title, value, options }) {
  const listed = options.map((each) => h("option", { value: each.value, selected: each.value === value }, each.title));
  /** @type {HTMLSelectElement} */
  const select = h("select", { disabled: bench.readOnly, onchange: () => bench.set(name, select.value) }, ...listed);
  return h("label", { class: "convention small" }, title, select);
}

/** @implements {RunPanel} */
class MachinePanel {
  #word = h("input", { ...VERBATIM, "aria-label": "Word", oninput: () => this.#stepping.askSoon() });
  #words = h("textarea", {
    ...VERBATIM,
    rows: 4,
    "aria-label": "Words, one a line",
    placeholder: "One word a line",
    oninput: () => this.#listing.askSoon(),
  });
  #regex = h("input", {
    ...VERBATIM,
    "aria-label": "Regular expression",
    placeholder: "(a|b)*abb",
    oninput: () => this.#matching.askSoon(),
  });
  #other = h("select", { "aria-label": "The other machine", onchange: () => this.#comparing.ask() });
  #summary = h("div", { class: "fields derived" });
  #choices = h("div", { class: "findings" });
  #conventions = h("div", { class: "conventions" });
  #controls = h("fieldset", { class: "fields" });
  #bench;
  #stepper;
  #builder;
  #stepping;
  #listing;
  #matching;
  #comparing;
  #tabling;
  #folds;

  /** @param {Bench} bench */
  constructor(bench) {
    this.#bench = bench;
    this.#stepper = new Stepper(bench, () => this.#stepping.ask());
    this.#builder = new Builder(bench);
    this.#stepping = this.#query(
      () => this.#word.value !== "" && this.#stepper.request(this.#word.value),
      (trace) => this.#stepper.show(trace),
      () => this.#stepper.clear(),
    );
    this.#listing = this.#query(
      () => this.#words.value.trim() !== "" && { words: this.#words.value },
      ({ results }) => [wordTable(results, /** @type {Json} */ (bench.diagram.automaton))],
    );
    this.#matching = this.#query(
      () => !hasOutput(bench.diagram) && this.#regex.value.trim() !== "" && { regex: this.#regex.value },
      (answer) => this.#comparison(answer),
    );
    this.#comparing = this.#query(
      () => this.#other.value !== "" && { compare: this.#other.value },
      (answer) => this.#comparison(answer),
    );
    this.#tabling = this.#query(() => this.#folds.table.open && { table: true }, transitionTable);
    this.#folds = {
      list: folded("Test a list of words", this.#words, this.#listing.element),
      regex: folded("Compare with a regular expression", this.#regex, this.#matching.element),
      other: folded("Compare with another machine", this.#other, this.#comparing.element),
      table: folded("Transition table", this.#tabling.element),
      choices: folded("Why it is not deterministic", this.#choices),
    };
    this.#folds.table.addEventListener("toggle", () => this.#tabling.ask());
    const onclick = () => this.play({ word: "" });
    const empty = h(
      "button",
      { type: "button", title: "Run the empty word", "aria-label": "Run the empty word", onclick },
      "ε",
    );
    const entry = h("div", { class: "row entry" }, this.#word, empty);
    fill(this.#controls, entry, this.#stepping.element, this.#conventions, ...Object.values(this.#folds));
    this.element = h("div", { class: "fields machine" }, this.#summary, this.#controls, this.#builder.element);
  }

  /** @param {boolean} changed */
  refresh(changed) {
    const bench = this.#bench;
    const { runnable, settings = [], alphabet = [], choices = [] } = bench.diagram.automaton ?? {};
    fill(this.#summary, ...facts(bench));
    fill(this.#conventions, ...settings.map((/** @type {Setting} */ setting) => convention(bench, setting)));
    this.#controls.disabled = !runnable;
    const example = [...alphabet.slice(0, 2), ...alphabet.slice(1, 2)];
    const gap = example.some((symbol) => symbol.length > 1) ? " " : "";
    this.#word.placeholder = `Type a word${example.length ? `, such as ${example.join(gap)}` : ""}`;
    this.#folds.regex.hidden = hasOutput(bench.diagram);
    fill(this.#choices, ...bench.problemRows(choices));
    this.#folds.choices.hidden = !runnable || !choices.length;
    this.#listOthers();
    for (const query of [this.#stepping, this.#listing, this.#matching, this.#comparing, this.#tabling]) query.ask();
    this.#builder.refresh(changed);
  }

  /** Shows the run of a word from its start. @param {Json} request */
  play({ word }) {
    if (typeof word !== "string") return;
    this.#word.value = word || "ε";
    this.#stepper.open(this.#word.value, "start");
    this.#stepping.ask();
    this.#word.scrollIntoView({ block: "nearest" });
  }

  /** @param {() => object | false} request @param {import("./query.js").QueryOptions["show"]} show @param {() => void} [clear] */
  #query(request, show, clear) {
    const bench = this.#bench;
    return bench.query({ request: () => (bench.diagram.automaton?.runnable && request()) || null, show, clear });
  }

  #listOthers() {
    const { diagram, diagrams } = this.#bench;
    const others = diagrams.filter((d) => d.automaton && d.id !== diagram.id && hasOutput(d) === hasOutput(diagram));
    const chosen = this.#other.value;
    const options = others.map((other) =>
      h("option", { value: other.id, selected: other.id === chosen }, described(other)),
    );
    fill(this.#other, h("option", { value: "" }, "Choose a machine"), ...options);
    this.#folds.other.hidden = !others.length;
  }

  /** @param {{equivalent: boolean | null, message: string, word?: string, reading?: string, note?: string}} answer */
  #comparison(answer) {
    const { equivalent, message, word } = answer;
    return [
      verdict(equivalent === null ? "warning" : equivalent ? "success" : "error", message),
      readingOf(answer),
      word !== undefined &&
        h("button", { type: "button", onclick: () => this.play({ word }) }, "Step through that word"),
    ];
  }
}

/** @param {Bench} bench @returns {RunPanel} */
export function createPanel(bench) {
  return new MachinePanel(bench);
}
