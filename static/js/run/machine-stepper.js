import { fill, h } from "../lib/dom.js";
import { iconButton } from "../lib/icons.js";
import { centre } from "../state/geometry.js";
import { branchList, judges, memoryOf, outputOf, strip } from "./machine-views.js";
import { verdict } from "./query.js";

/** @import { Mark } from "../types.js" */
/** @import { Bench } from "./bench.js" */
/** @import { Branch, Outcome, State } from "./machine-views.js" */

/**
 * @typedef {object} Step
 * @property {number} position
 * @property {string[]} states
 * @property {string[]} arrows
 * @property {{state: string, arrows: string[]}} [path] This step of an accepting path.
 * @property {string} [output]
 * @property {Branch[]} [branches]
 * @property {boolean} [more_branches]
 */
/** @typedef {Outcome & {word: string, symbols: string[], message: string, note?: string, steps: Step[], first?: number, more?: boolean, moves?: number}} Trace */

const STEP_MS = 700;
/** A window of a long run starts this far before the step that is wanted, so that stepping back needs no other. */
const LOOK_BACK = 100;

/** Steps through one word, with the live states lit on the drawing. */
export class Stepper {
  /** @type {Trace | null} */
  #trace = null;
  #at = 0;
  /** The first step to ask for. */
  #from = 0;
  /** The word that `#at` and `#from` are about, as it was typed. @type {string | null} */
  #typed = null;
  /** Where a new word opens: at its end, or to be stepped through. @type {"start" | "end" | null} */
  #opening = null;
  #playing = false;
  #timer = 0;
  #input = h("div", { class: "tape" });
  #where = h("p", { class: "muted small" });
  #memory = h("div", { class: "memory" });
  #back = iconButton("back", "Step back", () => this.#seek(this.#at - 1));
  #forward = iconButton("next", "Step forward", () => this.#seek(this.#at + 1));
  #play = h("span");
  /** @type {HTMLInputElement} */
  #slider = h("input", {
    type: "range",
    "aria-label": "Step",
    oninput: () => this.#slide(),
    onchange: () => this.#seek(this.#slider.valueAsNumber),
  });
  #onlyPath = h("input", { type: "checkbox", onchange: () => this.#render() });
  #bench;
  #askAgain;

  /** @param {Bench} bench @param {() => void} askAgain Called when the step that is wanted lies outside the answer. */
  constructor(bench, askAgain) {
    this.#bench = bench;
    this.#askAgain = askAgain;
  }

  /** The same word on a changed drawing stays at its step. @param {string} word */
  request(word) {
    if (word !== this.#typed) this.open(word, "end");
    return { word, from: this.#from };
  }

  /** @param {string} word @param {"start" | "end"} where */
  open(word, where) {
    this.#typed = word;
    this.#opening = where;
    this.#at = this.#from = 0;
    this.#playing = false;
  }

  /** @param {Trace} trace */
  show(trace) {
    this.#trace = trace;
    const { steps, first = 0, more, symbols, note } = trace;
    const machine = /** @type {{type: string, states: State[]}} */ (this.#bench.diagram.automaton);
    const told = [this.#verdict(trace, machine), note && h("p", { class: "helptext" }, note)];
    if (!steps.length) {
      if (first) this.#seek(0);
      return told;
    }
    const last = first + steps.length - 1;
    this.#at = this.#opening === "end" && !more ? last : Math.min(this.#at, last);
    this.#opening = null;
    const cells = ["start", ...symbols].map((symbol, i) => {
      const step = steps.findIndex(({ position }) => position === i);
      const label = i ? `After symbol ${i}, ${symbol}` : "Before the first symbol";
      const onclick = () => this.#seek(first + step);
      return h("button", { type: "button", "aria-label": label, disabled: step < 0, onclick }, symbol);
    });
    fill(this.#input, ...cells);
    this.#slider.max = String(trace.moves ?? last + (more ? 1 : 0));
    this.#go(this.#at);
    const isTape = machine.type === "turing";
    const branching = steps.some((step) => step.path && (step.states.length > 1 || step.branches?.[1]));
    return [
      ...told,
      isTape && trace.output && h("p", { class: "small leaves" }, "It leaves the tape ", outputOf(trace, true)),
      !isTape && this.#input,
      h("div", { class: "row" }, this.#back, this.#play, this.#forward, this.#where),
      steps[0].branches && this.#slider,
      branching && h("label", { class: "toggle small" }, this.#onlyPath, "Show only an accepting path"),
      this.#memory,
    ];
  }

  clear() {
    clearTimeout(this.#timer);
    this.#trace = null;
    this.#bench.light({});
  }

  /** @param {Trace} trace @param {{type: string, states: State[]}} machine */
  #verdict({ accepted, finished, message }, machine) {
    if (accepted === null || finished === false) return verdict("warning", message);
    if (finished || !judges(machine)) return verdict("plain", message);
    return verdict(accepted ? "success" : "error", accepted ? "✓ " : "✗ ", message);
  }

  /** @param {number} at */
  #step(at) {
    return this.#trace?.steps[at - (this.#trace.first ?? 0)];
  }

  get #atEnd() {
    return !this.#step(this.#at + 1) && !this.#trace?.more;
  }

  /** @param {number} at */
  #seek(at) {
    this.#playing = false;
    this.#go(at);
  }

  /** Follows the slider while it is dragged, as far as the steps are at hand. @returns {void} */
  #slide() {
    if (this.#step(this.#slider.valueAsNumber)) this.#seek(this.#slider.valueAsNumber);
  }

  #togglePlaying() {
    this.#playing = !this.#playing;
    this.#go(this.#playing && this.#atEnd ? 0 : this.#at);
  }

  /** @param {number} at */
  #go(at) {
    clearTimeout(this.#timer);
    this.#at = at;
    if (!this.#step(at)) {
      this.#from = Math.max(at - LOOK_BACK, 0);
      return this.#askAgain();
    }
    this.#playing &&= !this.#atEnd;
    if (this.#playing) this.#timer = setTimeout(() => this.#go(at + 1), STEP_MS);
    this.#render();
  }

  #render() {
    const [trace, step] = [this.#trace, this.#step(this.#at)];
    if (!trace || !step) return;
    /** @type {State[]} */
    const all = this.#bench.diagram.automaton?.states ?? [];
    const names = new Map(all.map(({ id, name }) => [id, name]));
    const path = this.#onlyPath.checked ? step.path : undefined;
    const { states, arrows } = path ? { states: [path.state], arrows: path.arrows } : step;
    const [followed, ...others] = step.branches ?? [];
    for (const [i, cell] of [...this.#input.children].entries()) cell.ariaPressed = String(i === step.position);
    this.#back.disabled = this.#at === 0;
    this.#forward.disabled = this.#atEnd;
    this.#slider.valueAsNumber = this.#at;
    this.#showPlaying();
    const live = followed ? [followed.state] : [...names.keys()].filter((id) => states.includes(id));
    const place = live.length ? `In ${live.map((id) => names.get(id)).join(", ")}` : "No state is live";
    this.#where.textContent = followed ? `Step ${this.#at.toLocaleString("en")}. ${place}` : place;
    const output = trace.steps.slice(0, this.#at + 1).flatMap((each) => each.output || []);
    fill(
      this.#memory,
      followed && memoryOf(followed),
      !path && others.length > 0 && branchList(others, Boolean(step.more_branches), trace.symbols, names),
      "output" in step && strip("Output", output, output.length - 1),
    );
    /** @type {Mark[]} */
    const marks = states.flatMap((id) => {
      const box = this.#bench.boxOf(id);
      return box ? { key: id, type: "lamp", at: [centre(box)[0], box[3]], text: "live", tone: "on" } : [];
    });
    this.#bench.light({ symbols: new Set([...states, ...arrows]), marks });
  }

  #showPlaying() {
    const label = this.#playing ? "Pause" : "Play";
    const old = this.#play.firstElementChild;
    if (old?.getAttribute("aria-label") === label) return;
    const button = iconButton(this.#playing ? "pause" : "play", label, () => this.#togglePlaying());
    const focused = old !== null && old === document.activeElement;
    fill(this.#play, button);
    if (focused) button.focus();
  }
}
