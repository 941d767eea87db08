import { fill, h } from "../lib/dom.js";
import { iconButton } from "../lib/icons.js";
import { consoleOf, traceTable, variableTable } from "./program-views.js";
import { folded, VERBATIM, verdict } from "./query.js";

/** @import { Mark, Problem, RunPanel } from "../types.js" */
/** @import { Bench } from "./bench.js" */
/** @import { Trace } from "./program-views.js" */

/** @typedef {{id: string, kind: string, text: string}} Shape */

export const STYLES = "program.css";

/** Runs a flowchart. The server runs it afresh for each request, and sends the steps round the one asked for. */
class ProgramPanel {
  /** @type {string[]} */
  #input = [];
  #seed = 0;
  /** Where to go next: to a step or, with `until`, to the first breakpoint from there. @type {{step: number, until?: string[]}} */
  #goal = { step: 0 };
  /** Whether it was last told to run on, so that it goes on after input. */
  #running = false;
  /** @type {Trace | null} */
  #trace = null;
  /** @type {Set<string>} */
  #breakpoints = new Set();
  #view = h("div", { class: "fields" });
  #table = h("div", { class: "truth" });
  #stops = h("div", { class: "breakpoints" });
  #back = iconButton("back", "Step back", () => this.#step(-1));
  #forward = iconButton("next", "Step forward", () => this.#step(1));
  #run = h("button", { type: "button", class: "primary", onclick: () => this.#runOn() }, "Run");
  #controls = h("div", { class: "row" }, this.#run, this.#back, this.#forward);
  #details = h("div", {}, folded("Trace table", this.#table), folded("Breakpoints", this.#stops));
  #bench;
  #query;

  /** @param {Bench} bench */
  constructor(bench) {
    this.#bench = bench;
    this.#controls.append(iconButton("undo", "Start again", () => this.#restart()));
    this.#query = bench.query({
      request: () => ({ input: this.#input, seed: this.#seed, trace: this.#goal }),
      show: (answer) => this.#show(answer),
      clear: () => this.#clear(),
    });
    this.element = h("div", { class: "fields" }, this.#controls, this.#query.element, this.#details);
  }

  /** @param {boolean} changed */
  refresh(changed) {
    if (changed) this.#restart();
    else this.#query.ask();
  }

  /** @param {{input?: string[]}} request */
  play({ input = [] }) {
    this.#input = input.map(String);
    this.#seed = 0;
    this.#running = true;
    this.#seek({ step: 0, until: [] });
  }

  /** @returns {Shape[]} */
  get #shapes() {
    return this.#bench.diagrams.flatMap((diagram) => diagram.program?.nodes ?? []);
  }

  #restart() {
    this.#input = [];
    this.#seed = Math.floor(Math.random() * 1e9);
    this.#running = false;
    this.#seek({ step: 0 });
  }

  /** @param {{step: number, until?: string[]}} goal */
  #seek(goal) {
    this.#goal = goal;
    this.#query.ask();
  }

  #runOn() {
    const trace = this.#trace;
    const over = trace && this.#atEnd(trace) && trace.state !== "waiting";
    if (over) this.#input = [];
    this.#running = true;
    this.#seek({ step: over ? 0 : this.#goal.step + 1, until: [...this.#breakpoints] });
  }

  /** @param {number} by */
  #step(by) {
    this.#running = false;
    this.#goTo(Math.max(this.#goal.step + by, 0));
  }

  /** @param {number} step */
  #goTo(step) {
    const trace = this.#trace;
    if (!trace?.rows[step - trace.first]) return this.#seek({ step });
    this.#goal = { step };
    this.#render(trace);
  }

  /** @param {Trace} trace */
  #atEnd({ state, first, rows }) {
    return state !== "paused" && this.#goal.step === first + rows.length - 1;
  }

  #clear() {
    this.#trace = null;
    fill(this.#table);
    this.#bench.light({});
  }

  /** @param {Trace | {obstacles: Problem[]}} answer */
  #show(answer) {
    this.#controls.hidden = this.#details.hidden = "obstacles" in answer;
    if ("obstacles" in answer) {
      this.#clear();
      // The diagram's own problems are listed above the panel already.
      const listed = new Set(this.#bench.diagram.problems.map(({ message }) => message));
      const rows = this.#bench.problemRows(answer.obstacles.filter(({ message }) => !listed.has(message)));
      return [h("p", { class: "muted" }, "This chart is not a program yet."), h("div", { class: "findings" }, ...rows)];
    }
    this.#trace = answer;
    this.#goal = { step: answer.step };
    this.#render(answer);
    this.#listBreakpoints();
    return [this.#view];
  }

  /** @param {Trace} trace */
  #render(trace) {
    const at = this.#goal.step - trace.first;
    const row = trace.rows[at];
    if (!row) return;
    const end = this.#atEnd(trace);
    const names = new Map(this.#shapes.map(({ id, text }) => [id, text]));
    this.#back.disabled = this.#goal.step === 0;
    this.#forward.disabled = end;
    this.#run.disabled = end && trace.state === "waiting";
    this.#run.textContent = end && trace.state !== "waiting" ? "Run again" : this.#goal.step ? "Continue" : "Run";
    const next = h("p", { class: "muted small" }, "Next: ", h("code", {}, names.get(row.node) || "(no label)"));
    fill(this.#view, consoleOf(trace, row, this.#input), end ? this.#ending(trace) : next, variableTable(row));
    fill(
      this.#table,
      traceTable(trace, at, names, (step) => this.#goTo(step)),
    );
    this.#light(end && trace.state === "done" ? null : row.node);
  }

  /** @param {Trace} trace */
  #ending({ state, problem, step }) {
    if (state === "waiting") return this.#asking(problem?.message ?? "");
    if (problem) return verdict(state === "limit" ? "warning" : "error", problem.message);
    return verdict("success", `Finished after ${Math.max(step, this.#goal.step).toLocaleString("en")} steps.`);
  }

  /** @param {string} prompt */
  #asking(prompt) {
    const field = h("input", { ...VERBATIM, type: "text", "aria-label": `Input for ${prompt}`, placeholder: prompt });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#input = [...this.#input, field.value];
      const { step } = this.#goal;
      this.#seek(this.#running ? { step, until: [...this.#breakpoints] } : { step });
    };
    requestAnimationFrame(() => field.focus());
    return h("form", { class: "row asking", onsubmit }, field, h("button", { type: "submit" }, "Enter"));
  }

  /** @param {string | null} live */
  #light(live) {
    /** @type {Mark[]} */
    const marks = [...this.#breakpoints].flatMap((id) => {
      const box = this.#bench.boxOf(id);
      return box ? { key: id, type: "lamp", at: [box[0], (box[1] + box[3]) / 2], text: "stop", tone: "off" } : [];
    });
    this.#bench.light({ symbols: new Set(live ? [live] : []), marks });
  }

  #listBreakpoints() {
    const boxes = this.#shapes
      .filter(({ text }) => text)
      .map(({ id, text }) => {
        const onchange = () => {
          if (!this.#breakpoints.delete(id)) this.#breakpoints.add(id);
          if (this.#trace) this.#render(this.#trace);
        };
        const box = h("input", { type: "checkbox", checked: this.#breakpoints.has(id), onchange });
        return h("label", {}, box, h("code", {}, text));
      });
    fill(this.#stops, ...boxes);
  }
}

/** @param {Bench} bench @returns {RunPanel} */
export function createPanel(bench) {
  return new ProgramPanel(bench);
}
