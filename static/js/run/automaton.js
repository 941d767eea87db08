import { counted, fill, h } from "../lib/dom.js";
import { iconButton } from "../lib/icons.js";
import { centre } from "../state/geometry.js";
import { folded, VERBATIM, verdict } from "./query.js";

/** @import { Mark, RunPanel } from "../types.js" */
/** @import { Bench } from "./bench.js" */

/** @typedef {{read: string | null, states: string[], arrows: string[]}} Step */
/** @typedef {{accepted: boolean, message: string, steps: Step[]}} Trace */

const STEP_MS = 700;

/** @param {string} word */
const shown = (word) => h("code", {}, word || "ε");

/** Steps through one word, with the live states lit on the drawing. */
class Stepper {
  /** @type {Trace | null} */
  #trace = null;
  #at = 0;
  #timer = 0;
  #tape = h("div", { class: "tape" });
  #where = h("p", { class: "muted small" });
  #back = iconButton("back", "Step back", () => this.go(this.#at - 1));
  #forward = iconButton("next", "Step forward", () => this.go(this.#at + 1));
  #play = iconButton("play", "Play from the start", () => this.#playFrom(0));
  #bench;

  /** @param {Bench} bench */
  constructor(bench) {
    this.#bench = bench;
  }

  /** @param {Trace} trace */
  show(trace) {
    // The same word on a changed drawing stays at its step.
    const word = (/** @type {Trace | null} */ each) => each?.steps.map(({ read }) => read).join();
    const at = word(trace) === word(this.#trace) ? this.#at : trace.steps.length - 1;
    this.#trace = trace;
    const cells = trace.steps.map(({ read }, i) => {
      const label = i ? `After symbol ${i}, ${read}` : "Before the first symbol";
      return h("button", { type: "button", "aria-label": label, onclick: () => this.go(i) }, read ?? "start");
    });
    fill(this.#tape, ...cells);
    this.go(at);
    const controls = h("div", { class: "row" }, this.#back, this.#play, this.#forward, this.#where);
    return [
      verdict(trace.accepted ? "success" : "error", trace.accepted ? "✓ " : "✗ ", trace.message),
      this.#tape,
      controls,
    ];
  }

  clear() {
    clearTimeout(this.#timer);
    this.#bench.light({});
  }

  /** @param {number} at */
  go(at) {
    clearTimeout(this.#timer);
    const step = this.#trace?.steps[at];
    if (!this.#trace || !step) return;
    this.#at = at;
    /** @type {{id: string, name: string}[]} */
    const states = this.#bench.diagram.automaton?.states ?? [];
    for (const [i, cell] of [...this.#tape.children].entries()) cell.ariaPressed = String(i === at);
    this.#back.disabled = at === 0;
    this.#forward.disabled = at === this.#trace.steps.length - 1;
    const names = states.filter(({ id }) => step.states.includes(id)).map(({ name }) => name);
    this.#where.textContent = names?.length ? `In ${names.join(", ")}` : "No state is live";
    /** @type {Mark[]} */
    const marks = step.states.flatMap((id) => {
      const box = this.#bench.boxOf(id);
      return box ? { key: id, type: "lamp", at: [centre(box)[0], box[3]], text: "live", tone: "on" } : [];
    });
    this.#bench.light({ symbols: new Set([...step.states, ...step.arrows]), marks });
  }

  /** @param {number} at */
  #playFrom(at) {
    this.go(at);
    if (this.#trace?.steps[at + 1]) this.#timer = setTimeout(() => this.#playFrom(at + 1), STEP_MS);
  }
}

/** @param {{results: {word: string, accepted: boolean, note?: string}[]}} answer */
function wordTable({ results }) {
  const rows = results.map(({ word, accepted, note }) => {
    const badge = h("span", { class: `badge ${accepted ? "success" : "error"}` }, accepted ? "Accepted" : "Rejected");
    return h(
      "tr",
      {},
      h("td", {}, shown(word), note && h("div", { class: "helptext" }, note)),
      h("td", { class: "number" }, badge),
    );
  });
  return [h("table", {}, h("tbody", {}, ...rows))];
}

/** @param {Bench} bench */
function facts(bench) {
  const automaton = bench.diagram.automaton;
  if (!automaton?.runnable) return [];
  const { states, alphabet, deterministic, complete, choices } = automaton;
  return [
    h(
      "div",
      { class: "row" },
      h("span", { class: "badge" }, deterministic ? "Deterministic" : "Not deterministic"),
      deterministic && h("span", { class: "badge plain" }, complete ? "Complete" : "Not complete"),
      h("span", { class: "muted small" }, `${counted(states.length, "state")} over {${alphabet.join(", ")}}`),
    ),
    choices.length > 0 && folded("Why it is not deterministic", ...bench.problemRows(choices)),
  ];
}

/** The run panel for an automaton. @param {Bench} bench @returns {RunPanel} */
export function createPanel(bench) {
  const stepper = new Stepper(bench);
  const word = h("input", { ...VERBATIM, placeholder: "ε, the empty word", oninput: () => stepping.askSoon() });
  const words = h("textarea", {
    ...VERBATIM,
    rows: 4,
    "aria-label": "Words, one a line",
    placeholder: "One word a line",
    oninput: () => listing.askSoon(),
  });
  const regex = h("input", {
    ...VERBATIM,
    "aria-label": "Regular expression",
    placeholder: "(a|b)*abb",
    oninput: () => comparing.askSoon(),
  });
  const runnable = () => Boolean(bench.diagram.automaton?.runnable);
  const stepping = bench.query({
    request: () => (runnable() ? { word: word.value } : null),
    show: (trace) => stepper.show(trace),
    clear: () => stepper.clear(),
  });
  const listing = bench.query({
    request: () => (runnable() && words.value.trim() ? { words: words.value } : null),
    show: wordTable,
  });
  const comparing = bench.query({
    request: () => (runnable() && regex.value.trim() ? { regex: regex.value } : null),
    show: (answer) => [
      verdict(answer.equivalent ? "success" : "error", answer.message),
      h("p", { class: "muted small" }, "Read as ", h("code", {}, answer.reading)),
    ],
  });
  const queries = [stepping, listing, comparing];
  const summary = h("div", { class: "fields derived" });
  const controls = h(
    "fieldset",
    { class: "fields" },
    h("label", {}, "Word", word),
    stepping.element,
    folded("Test a list of words", words, listing.element),
    folded("Compare with a regular expression", regex, comparing.element),
  );
  return {
    element: h("div", { class: "fields" }, summary, controls),
    refresh() {
      fill(summary, ...facts(bench));
      controls.disabled = !runnable();
      for (const query of queries) query.ask();
    },
  };
}
