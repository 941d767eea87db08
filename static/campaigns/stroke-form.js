/** Marking a stroke's corners, tangent points and stretches, by finger, mouse or keyboard. */

import { fill, h, svg } from "../js/lib/dom.js";
import { distance, fit } from "./line.js";
import { Marking } from "./marking.js";
import { answerShapes, clearOf, direction, inkPath, pointIn, stage } from "./picture.js";

/** @import { Line, Point } from "./line.js" */
/** @import { Answer, Form, MarkName, StretchKind, Task } from "./types.js" */

/** In pixels: how near a tap must be to a ring or mark to mean it, and to the stroke to count at all. */
const SNAP = matchMedia("(pointer: coarse)").matches ? 20 : 13;
const REACH = 34;
const STEP = 1 / 128;

/** @implements {Form} */
export class StrokeForm {
  /** @type {MarkName} */
  #tool = "corner";
  /** The place that the keyboard and the slider point at, once either has been used. @type {number | null} */
  #cursor = null;
  /** @type {Line | undefined} */
  #line;
  #tools = h("div", { class: "tools", role: "group", "aria-label": "What a tap marks" });
  #chips = h("div", { class: "chips", role: "group", "aria-label": "Stretches" });
  #slider = h("input", { type: "range", min: 0, max: 1, step: 0.001, value: 0, "aria-label": "Place on the stroke" });

  /** @param {Task} task @param {(problem?: string) => void} changed @param {Answer} [start] */
  constructor(task, changed, start) {
    this.task = task;
    this.changed = changed;
    this.marking = new Marking(start);
    const { element, redraw } = stage("The stroke to label", (width, height) => this.#draw(width, height));
    this.stage = element;
    this.redraw = redraw;
    element.classList.add("markable");
    element.addEventListener("click", (event) => this.#tap(pointIn(element, event)));
    this.#slider.addEventListener("input", () => this.#move(this.#slider.valueAsNumber));
    const all = (/** @type {StretchKind} */ kind) =>
      h("button", { type: "button", class: "quiet", onclick: () => this.#label(kind) }, `All ${kind}s`);
    this.controls = h(
      "div",
      { class: "controls" },
      h("div", { class: "marks-row" }, h("h2", { class: "step" }, "Tap to mark"), this.#tools),
      h(
        "div",
        { class: "scrub" },
        this.#slider,
        h("button", { type: "button", class: "quiet", onclick: () => this.#markCursor(this.#tool) }, "Mark here"),
      ),
      h("div", { class: "step-row" }, h("h2", { class: "step" }, "Line or curve?"), all("line"), all("curve")),
      this.#chips,
    );
    this.#render();
  }

  answer() {
    const unset = this.marking.stretches.indexOf(null);
    return unset < 0 ? this.marking.answer : `Say whether stretch ${unset + 1} is a line or a curve.`;
  }

  undo() {
    this.marking.undo();
    this.#update();
  }

  /** @param {string} key @param {KeyboardEvent} event */
  press(key, event) {
    const cursor = this.#cursor ?? 0;
    const stops = [0, ...(this.task.candidates ?? []), ...this.marking.marks.map((mark) => mark.at), 1];
    if (key === "arrowright") this.#move(Math.min(1, ...stops.filter((at) => at > cursor + 1e-4)));
    else if (key === "arrowleft") this.#move(Math.max(0, ...stops.filter((at) => at < cursor - 1e-4)));
    else if (key === "arrowup") this.#move(cursor + STEP);
    else if (key === "arrowdown") this.#move(cursor - STEP);
    else if (key === "c" || key === "t") this.#markCursor(key === "c" ? "corner" : "tangent", true);
    else if (key === "l" || key === "v") {
      const kind = key === "l" ? "line" : "curve";
      const unset = this.marking.stretches.indexOf(null);
      this.#label(kind, event.shiftKey ? undefined : unset >= 0 ? unset : this.marking.stretchAt(cursor));
    } else if (/^[1-9]$/.test(key) && Number(key) <= this.marking.stretches.length) this.#flip(Number(key) - 1);
    else return false;
    return true;
  }

  /** @param {Point} point */
  #tap(point) {
    const line = this.#line;
    if (!line) return;
    const { marks } = this.marking;
    // A tangent point lies at the edge of a bend, and a ring in its middle, so only corners snap to rings.
    const magnets = [...marks.map((mark) => mark.at), ...((this.#tool === "corner" && this.task.candidates) || [])];
    const [closest] = magnets
      .map((at) => ({ at, distance: distance(line.at(at), point) }))
      .sort((a, b) => a.distance - b.distance);
    const place = closest?.distance <= SNAP ? closest : line.nearest(point);
    this.#cursor = null;
    if (place.distance <= REACH) this.#update(this.marking.toggle(this.#tool, place.at));
  }

  /** @param {MarkName} name @param {boolean} [orChoose] With no cursor shown, the key only chooses the tool. */
  #markCursor(name, orChoose) {
    if (this.#cursor !== null) return this.#update(this.marking.toggle(name, this.#cursor));
    this.#tool = name;
    this.#update(orChoose ? "" : "Move the slider to a place on the stroke first.");
  }

  /** @param {number} at */
  #move(at) {
    this.#cursor = Math.min(1, Math.max(0, at));
    this.#slider.valueAsNumber = this.#cursor;
    this.redraw();
  }

  /** @param {StretchKind} kind @param {number} [index] */
  #label(kind, index) {
    this.marking.label(kind, index);
    this.#update();
  }

  /** @param {number} index */
  #flip(index) {
    this.#label(this.marking.stretches[index] === "line" ? "curve" : "line", index);
  }

  #update(problem = "") {
    this.#render();
    this.redraw();
    this.changed(problem);
  }

  #render() {
    const focused = document.activeElement?.getAttribute("data-control");
    const tool = (/** @type {MarkName} */ name, /** @type {string} */ title) => {
      const onclick = () => {
        this.#tool = name;
        this.#render();
      };
      const attributes = { type: "button", "data-control": name, "aria-pressed": this.#tool === name, onclick };
      return h("button", attributes, h("i", { class: `key ${name}` }), title);
    };
    fill(this.#tools, tool("corner", "Corner"), tool("tangent", "Tangent"));
    fill(
      this.#chips,
      ...this.marking.stretches.map((kind, i) => {
        const label = `Stretch ${i + 1}: ${kind ?? "not set"}`;
        const attributes = { type: "button", class: `chip ${kind ?? "unset"}`, "data-control": i, "aria-label": label };
        return h("button", { ...attributes, onclick: () => this.#flip(i) }, h("b", {}, i + 1), kind ?? "?");
      }),
    );
    const again = focused && this.controls?.querySelector(`[data-control="${focused}"]`);
    if (again instanceof HTMLElement) again.focus();
  }

  /** @param {number} width @param {number} height */
  #draw(width, height) {
    const margin = Math.max(42, 0.1 * Math.min(width, height));
    const line = fit(this.task.strokes, width, height, margin)(this.task.strokes[0]);
    this.#line = line;
    const ring = (/** @type {number} */ at, /** @type {string} */ name, /** @type {number} */ r) => {
      const [cx, cy] = line.at(at);
      return svg("circle", { class: name, cx, cy, r });
    };
    const tags = this.marking.stretches.map((kind, i) => {
      const [start, end] = this.marking.span(i);
      const onclick = (/** @type {Event} */ event) => {
        event.stopPropagation();
        this.#flip(i);
      };
      return svg(
        "g",
        { class: `tag ${kind ?? "unset"}`, transform: `translate(${clearOf(line, (start + end) / 2, 28)})`, onclick },
        svg("circle", { r: 12 }),
        svg("text", {}, i + 1),
      );
    });
    const shapes = answerShapes(line, this.marking.answer);
    return [
      inkPath(line),
      ...shapes.slice(0, tags.length),
      ...direction(line),
      ...(this.task.candidates ?? []).map((at) => ring(at, "candidate", 11)),
      ...tags,
      ...shapes.slice(tags.length),
      ...(this.#cursor === null ? [] : [ring(this.#cursor, "cursor", 16), ring(this.#cursor, "cursor", 1)]),
    ];
  }
}
