/** One task with its buttons and keys: for a contributor, in the tutorial, and for an organiser's own answer. */

import { h, setText } from "../js/lib/dom.js";
import { icon } from "../js/lib/icons.js";
import { symbolForm, textForm } from "./choice-forms.js";
import { drawForm } from "./draw-form.js";
import { StrokeForm } from "./stroke-form.js";

/** @import { Answer, Form, Task } from "./types.js" */

/** @type {Record<Task["kind"], (task: Task, changed: (problem?: string) => void, start?: Answer) => Form>} */
const FORMS = {
  stroke: (task, changed, start) => new StrokeForm(task, changed, start),
  symbol: symbolForm,
  text: textForm,
  draw: drawForm,
};
const NOUNS = { stroke: "stroke", symbol: "symbol", text: "label", draw: "" };

/**
 * @typedef {object} Options
 * @property {(answer: Answer) => unknown} submit
 * @property {string} [submitLabel]
 * @property {() => unknown} [skip]
 * @property {Answer | null} [start] An answer to begin from.
 * @property {HTMLElement} [aside] Shown above the controls.
 */

export class TaskView {
  #unusable = false;
  #problem = h("p", { class: "problem", role: "alert" });
  #flag = h("button", { type: "button", class: "quiet", onclick: () => this.#setUnusable(!this.#unusable) });

  /** @param {Task} task @param {Options} options */
  constructor(task, options) {
    this.task = task;
    this.options = options;
    this.form = FORMS[task.kind](task, (problem) => this.#setUnusable(false, problem), options.start ?? undefined);
    this.#flag.append(icon("flag"), "Unusable");
    this.#flag.setAttribute("aria-label", `This ${NOUNS[task.kind]} is unusable`);
    // The second click of a double one would land on the next task.
    const once = (/** @type {() => unknown} */ act) => (/** @type {MouseEvent} */ event) => event.detail < 2 && act();
    this.submitButton = h(
      "button",
      { type: "button", class: "primary", onclick: () => this.#submit() },
      options.submitLabel ?? "Submit",
    );
    const undo = { type: "button", class: "quiet", "aria-label": "Undo", onclick: () => this.#undo() };
    const actions = h(
      "div",
      { class: "actions" },
      this.form.undo && h("button", undo, icon("undo"), h("span", { class: "wide-only" }, "Undo")),
      task.kind !== "draw" && this.#flag,
      options.skip && h("button", { type: "button", class: "quiet", onclick: once(options.skip) }, "Skip"),
      this.submitButton,
    );
    const panel = h("div", { class: "panel" }, options.aside, this.form.controls, keysFor(task), actions);
    // A clicked button must not take the focus, or Enter would press it again instead of submitting.
    panel.addEventListener("mousedown", (event) => {
      if (event.target instanceof Element && event.target.closest("button")) event.preventDefault();
    });
    const paper = h("div", { class: "paper" }, this.form.stage, this.#problem);
    this.element = h("div", { class: "task", "data-task": task.id, "data-kind": task.kind }, paper, panel);
    this.#setUnusable(Boolean(options.start?.unusable));
  }

  /** The owner passes on the page's key presses while this view is shown. @param {KeyboardEvent} event */
  press(event) {
    const key = event.key.toLowerCase();
    const target = event.target instanceof Element ? event.target : null;
    const typing = target?.matches("textarea, input:not([type=range])");
    const held = event.repeat && !key.startsWith("arrow");
    if (event.isComposing || event.altKey || (key === "enter" && target?.closest("button, a"))) return;
    if (event.ctrlKey || event.metaKey ? key !== "z" || typing : typing && key !== "enter") return;
    if (held) return;
    if (key === "enter") this.#submit();
    else if (key === "z") this.#undo();
    else if (key === "s" && this.options.skip) this.options.skip();
    else if (key === "x" && this.task.kind !== "draw") this.#setUnusable(!this.#unusable);
    else if (!this.form.press?.(key, event)) return;
    event.preventDefault();
  }

  /** @param {string} text */
  say(text) {
    setText(this.#problem, text);
  }

  #submit() {
    const answer = this.#unusable ? { unusable: true } : this.form.answer();
    if (typeof answer === "string") this.say(answer);
    else this.options.submit(answer);
  }

  #undo() {
    if (!this.#unusable) this.form.undo?.();
    this.#setUnusable(false);
  }

  /** @param {boolean} unusable */
  #setUnusable(unusable, problem = "") {
    this.#unusable = unusable;
    this.#flag.setAttribute("aria-pressed", `${unusable}`);
    this.element.classList.toggle("unusable", unusable);
    this.say(unusable ? `This ${NOUNS[this.task.kind]} is unusable: confirm, or undo.` : problem);
  }
}

const COMMON_KEYS = [
  ["Z, X, S", "Undo, unusable, skip"],
  ["Enter", "Submit"],
];
const STROKE_KEYS = [
  ["←, →", "Previous or next ring"],
  ["↓, ↑", "A small step along the stroke"],
  ["C, T", "Corner or tangent point there"],
  ["L, V", "Next stretch is a line or a curve; with Shift, all"],
  ["1–9", "Change that stretch"],
];

/** @param {Task} task */
function keysFor({ kind }) {
  const keys = { stroke: [...STROKE_KEYS, ...COMMON_KEYS], symbol: COMMON_KEYS, text: [], draw: [] }[kind];
  const rows = keys.flatMap(([names, does]) => [
    h("dt", {}, ...names.split(", ").map((name) => h("kbd", {}, name))),
    h("dd", {}, does),
  ]);
  return h("dl", { class: "keys" }, ...rows);
}
