/** The timing diagram: the ticks so far, the present, and a few to come. A tap on an input's wave changes it there. */

import { fill, h, keepingFocus } from "../lib/dom.js";
import { digit } from "./circuit-lights.js";

/** @import { Circuit, Inputs, Levels, Moment } from "./circuit-lights.js" */

/** @typedef {{number: number, inputs: Inputs, state: Levels, low: Levels, high: Levels}} Tick */
/** @typedef {0 | 1 | null | undefined} Level Null is unknown, and undefined is still to come. */

const MOST_TICKS = 64;
/** The present tick and those after it. */
const AHEAD = 4;

export class Timing {
  element = h("div", { class: "timing derived", role: "group", "aria-label": "Timing diagram" });
  /** @type {Tick[]} */
  #ticks = [];
  /** Inputs that were set ahead, by tick. @type {Map<number, Inputs>} */
  #planned = new Map();
  #redraw = () => {};
  #actions;

  /** @param {{now(name: string): unknown, rerun(from: number, rows: Inputs[], state: Levels): unknown}} actions */
  constructor(actions) {
    this.#actions = actions;
  }

  /** How many ticks have run. */
  get length() {
    return (this.#ticks.at(-1)?.number ?? -1) + 1;
  }

  clear() {
    this.#ticks = [];
    this.#planned.clear();
  }

  /** Replaces the ticks from number `from` on. @param {number} from @param {Inputs[]} rows @param {Omit<Tick, "number" | "inputs">[]} trace */
  record(from, rows, trace) {
    const added = trace.map((tick, i) => ({ ...tick, number: from + i, inputs: rows[i] }));
    this.#ticks = [...this.#ticks.filter(({ number }) => number < from), ...added].slice(-MOST_TICKS);
  }

  /** The inputs that were set ahead for the tick that is now next, once. */
  takePlanned() {
    const planned = this.#planned.get(this.length);
    this.#planned.delete(this.length);
    return planned;
  }

  /** @param {Circuit} circuit @param {Inputs} inputs @param {Moment} moment */
  show({ clock }, inputs, moment) {
    if (!clock) return;
    this.#redraw = () => {
      const now = { ...moment.memory, ...moment.outputs };
      const rows = [
        this.#row(clock, [
          ...this.#ticks.flatMap(() => [0, 1].map((level) => /** @type {Level} */ (level))),
          inputs[clock],
        ]),
        ...Object.keys(inputs)
          .filter((name) => name !== clock)
          .map((name) => this.#inputRow(name, inputs[name])),
        ...Object.keys(now).map((name) =>
          this.#row(name, [...this.#ticks.flatMap(({ low, high }) => [low[name], high[name]]), now[name]]),
        ),
      ];
      const numbers = Array.from(
        { length: this.#ticks.length + AHEAD },
        (_, i) => this.length - this.#ticks.length + i,
      );
      const head = numbers.map((n) => h("th", { scope: "col", "aria-current": n === this.length && "step" }, n + 1));
      const table = h("table", {}, h("thead", {}, h("tr", {}, h("th"), ...head)), h("tbody", {}, ...rows));
      keepingFocus(this.element, () => fill(this.element, table));
    };
    const { scrollLeft, scrollWidth, clientWidth } = this.element;
    const following = scrollLeft + clientWidth >= scrollWidth - 2;
    this.#redraw();
    this.element.scrollLeft = following ? this.element.scrollWidth : scrollLeft;
  }

  /** @param {string} name @param {0 | 1} now */
  #inputRow(name, now) {
    const levels = this.#ticks.map(({ inputs }) => inputs[name] ?? 0);
    for (let i = 0; i < AHEAD; i++)
      levels.push(i ? (this.#planned.get(this.length + i)?.[name] ?? levels.at(-1) ?? 0) : now);
    const first = this.length - this.#ticks.length;
    return this.#row(
      name,
      levels.flatMap((level) => [level, level]),
      (i, halves) => {
        const onclick = () => this.#set(name, i, levels[i] ? 0 : 1);
        const label = `${name} in tick ${first + i + 1}`;
        return h(
          "button",
          { type: "button", "aria-label": label, "aria-pressed": levels[i] === 1, onclick },
          ...halves,
        );
      },
    );
  }

  /** @param {string} name @param {number} column @param {0 | 1} level */
  #set(name, column, level) {
    const ahead = column - this.#ticks.length;
    if (ahead === 0) this.#actions.now(name);
    else if (ahead > 0) {
      this.#planned.set(this.length + ahead, { ...this.#planned.get(this.length + ahead), [name]: level });
      this.#redraw();
    } else {
      const [changed, ...later] = this.#ticks.slice(column);
      const rows = [{ ...changed.inputs, [name]: level }, ...later.map(({ inputs }) => inputs)];
      this.#actions.rerun(changed.number, rows, changed.state);
    }
  }

  /**
   * @param {string} name
   * @param {Level[]} levels Two for each tick: while the clock is low, and while it is high.
   * @param {(column: number, halves: Element[]) => Element} [wrap]
   */
  #row(name, levels, wrap) {
    /** @param {number} i */
    const half = (i) => {
      const level = levels[i];
      const edge = i > 0 && level !== undefined && level !== levels[i - 1];
      return h("span", { "data-level": level !== undefined && digit(level), "data-edge": edge });
    };
    const cells = Array.from({ length: this.#ticks.length + AHEAD }, (_, i) => {
      const halves = [half(2 * i), half(2 * i + 1)];
      const spoken = levels
        .slice(2 * i, 2 * i + 2)
        .map(digit)
        .join(" then ");
      const wave = wrap?.(i, halves) ?? h("div", { role: "img", "aria-label": spoken || "not yet" }, ...halves);
      return h("td", { class: i >= this.#ticks.length && "ahead" }, wave);
    });
    return h("tr", {}, h("th", { scope: "row" }, name), ...cells);
  }
}
