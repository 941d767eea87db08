/** A circuit's truth table, state table, minimal sums and Karnaugh maps. Each lights the row that the run is on. */

import { fill, h } from "../lib/dom.js";
import { circuitOf, digit } from "./circuit-lights.js";
import { folded, verdict } from "./query.js";

/** @import { Json } from "../types.js" */
/** @import { Bench } from "./bench.js" */
/** @import { Inputs, Levels } from "./circuit-lights.js" */

const GRAY = [[""], ["0", "1"], ["00", "01", "11", "10"]];
const TONES = ["blue", "orange", "teal", "pink", "purple", "green"];

/** @param {string[]} names @param {Levels} levels */
const digitsOf = (names, levels) => names.map((name) => digit(levels[name])).join("");

/** Lights the row with this key, and scrolls its own box to it, but never the panel. @param {HTMLElement} box @param {string} key */
function pointAt(box, key) {
  box.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const row = box.querySelector(`[data-row="${key}"]`);
  if (!row) return;
  row.setAttribute("aria-current", "true");
  const [lit, frame] = [row, box].map((element) => element.getBoundingClientRect());
  const top = frame.top + (box.querySelector("thead")?.offsetHeight ?? 0);
  if (lit.top < top || lit.bottom > frame.bottom) box.scrollTop += (lit.top + lit.bottom - top - frame.bottom) / 2;
}

/** @param {string} title @param {string[]} given @param {string[]} results @param {string[]} rows A digit for each column. @param {(digits: string) => unknown} [choose] */
function tableOf(title, given, results, rows, choose) {
  const kind = (/** @type {number} */ column) => ({ class: column >= given.length && "result" });
  const body = rows.map((row) => {
    const key = row.slice(0, given.length);
    return h(
      "tr",
      { "data-row": key, onclick: choose && (() => choose(key)) },
      ...[...row].map((level, i) => h("td", kind(i), level)),
    );
  });
  const head = [...given, ...results].map((name, i) => h("th", kind(i), name));
  return h("table", { "aria-label": title }, h("thead", {}, h("tr", {}, ...head)), h("tbody", {}, ...body));
}

/** @param {Bench} bench @param {(levels: Inputs) => unknown} choose */
export function truthTable(bench, choose) {
  const element = h("div", { class: "truth" });
  return {
    element,
    refresh() {
      const { logic } = bench.diagram;
      const { no_table, memory, outputs } = circuitOf(bench);
      const explained = memory.length > 0 && !outputs.some(({ held }) => held);
      const why = no_table && !explained && h("p", { class: "muted small" }, no_table);
      element.hidden = !logic && !why;
      if (!logic) return fill(element, why);
      const { inputs } = logic;
      const columns = Object.values(logic.outputs);
      const rows = Array.from({ length: 2 ** inputs.length }, (_, row) => {
        const given = inputs.map((_, i) => (row >> (inputs.length - 1 - i)) & 1);
        return [...given, ...columns.map((column) => column[row])].join("");
      });
      /** @param {string} digits */
      const tap = (digits) => choose(Object.fromEntries(inputs.map((name, i) => [name, digits[i] === "1" ? 1 : 0])));
      fill(element, tableOf("Truth table", inputs, Object.keys(logic.outputs), rows, tap), why);
    },
    /** @param {Inputs} levels */
    point: (levels) => pointAt(element, digitsOf(bench.diagram.logic?.inputs ?? [], levels)),
  };
}

/** A part of the panel that is open at first, and asks only while it is open and applies. @param {Bench} bench @param {string} title @param {object} request @param {() => boolean} applies @param {(answer: Json) => (Node | false)[]} show @param {...Node} more */
function section(bench, title, request, applies, show, ...more) {
  /** @type {ReturnType<Bench["query"]>} */
  const query = bench.query({ request: () => (element.open && applies() ? request : null), show });
  const element = folded(title, query.element, ...more);
  element.open = true;
  element.firstElementChild?.addEventListener("click", () => setTimeout(() => query.ask()));
  const refresh = () => {
    element.hidden = !applies();
    query.ask();
  };
  return { element, refresh };
}

/** @param {Bench} bench */
export function stateTable(bench) {
  const box = h("div", { class: "truth" });
  /** @type {string[]} */
  let given = [];
  /** @type {Levels} */
  let now = {};
  const point = () => pointAt(box, digitsOf(given, now));
  let wanted = false;
  const placing = bench.query({
    request: () => (wanted ? { machine: true } : null),
    show: (answer) => {
      bench.place(answer);
      return [verdict("plain", answer.message)];
    },
  });
  const onclick = () => {
    wanted = true;
    placing.ask();
    wanted = false;
  };
  const place = h("button", { type: "button", onclick }, "Place its state diagram");
  /** @param {{bits: string[], inputs: string[], outputs: string[], rows: string[][], resting: Inputs, reasons: string[]}} answer */
  const show = ({ bits, inputs, outputs, rows, resting, reasons }) => {
    given = [...bits, ...inputs];
    const results = [...bits.map((name) => `${name}⁺`), ...outputs];
    fill(
      box,
      tableOf(
        "State table",
        given,
        results,
        rows.map((row) => row.join("")),
      ),
    );
    queueMicrotask(point);
    const held = Object.entries(resting).map(([name, level]) => `${name} = ${level}`);
    const note = held.length > 0 && h("p", { class: "muted small" }, `With ${held.join(", ")}.`);
    return [box, note, ...reasons.map((reason) => verdict("warning", reason))];
  };
  const applies = () => circuitOf(bench).memory.length > 0;
  const { element, refresh } = section(
    bench,
    "State table",
    { table: true },
    applies,
    show,
    h("div", { class: "chips" }, place),
    placing.element,
  );
  return {
    element,
    refresh() {
      place.hidden = bench.readOnly;
      placing.clear();
      refresh();
    },
    /** @param {Levels} memory @param {Inputs} inputs */
    point(memory, inputs) {
      now = { ...inputs, ...memory };
      point();
    },
  };
}

/** @typedef {{inputs: string[], sum: string | null, note?: string, column?: string, terms?: {text: string, rows: number[]}[]}} Sum */

/** @param {Bench} bench */
export function minimalSums(bench) {
  /** @type {{box: HTMLElement, inputs: string[]}[]} */
  let maps = [];
  /** @type {Inputs} */
  let now = {};
  const point = () => {
    for (const { box, inputs } of maps) pointAt(box, digitsOf(inputs, now));
  };
  /** @param {{minimal: Record<string, Sum>}} answer */
  const show = ({ minimal }) => {
    maps = [];
    queueMicrotask(point);
    return Object.entries(minimal).flatMap(([name, sum]) => {
      const terms = sum.terms?.flatMap(({ text }, i) => [i > 0 && " + ", toned(h("span", { class: "term" }, text), i)]);
      const box = sum.column !== undefined && h("div", { class: "karnaugh" }, karnaugh(name, sum));
      if (box) maps.push({ box, inputs: sum.inputs });
      return [
        h("p", { class: "sum" }, name, sum.sum !== null && " = ", ...(terms?.length ? terms : [sum.sum])),
        sum.note !== undefined && h("p", { class: "muted small" }, sum.note),
        box,
      ];
    });
  };
  const applies = () => circuitOf(bench).outputs.some(({ held, feedback }) => !held && !feedback);
  return {
    ...section(bench, "Minimal sum of products", { minimal: true }, applies, show),
    /** @param {Inputs} inputs */
    point(inputs) {
      now = inputs;
      point();
    },
  };
}

/** @param {HTMLElement} element @param {number} term */
function toned(element, term) {
  element.style.setProperty("--term", `var(--tone-${TONES[term % TONES.length]})`);
  element.style.setProperty("--inset", `${2 + 2 * (term % 3)}px`);
  return element;
}

/** A ring goes round each term's cells, and is left open where it wraps round the map's edge. @param {string} name @param {Sum} sum */
function karnaugh(name, { inputs, column = "", terms = [] }) {
  const split = inputs.length >> 1;
  const [downs, acrosses] = [GRAY[split], GRAY[inputs.length - split]];
  /** @param {number} y @param {number} x */
  const rowAt = (y, x) => Number.parseInt(`${downs.at(y % downs.length)}${acrosses.at(x % acrosses.length)}`, 2);
  /** @param {number} y @param {number} x */
  const cell = (y, x) => {
    const rings = terms.map(({ rows }, i) => {
      const has = (/** @type {number} */ dy, /** @type {number} */ dx) => rows.includes(rowAt(y + dy, x + dx));
      const [tall, wide] = [downs.every((_, dy) => has(dy, 0)), acrosses.every((_, dx) => has(0, dx))];
      const closed = [
        (!has(-1, 0) || (tall && y === 0)) && "top",
        (!has(1, 0) || (tall && y === downs.length - 1)) && "bottom",
        (!has(0, -1) || (wide && x === 0)) && "left",
        (!has(0, 1) || (wide && x === acrosses.length - 1)) && "right",
      ];
      return has(0, 0) && toned(h("i", { "data-closed": closed.filter(Boolean).join(" ") }), i);
    });
    return h("td", { "data-row": downs[y] + acrosses[x] }, column[rowAt(y, x)], ...rings);
  };
  const corner = [inputs.slice(0, split).join(" "), inputs.slice(split).join(" ")].filter(Boolean).join(" \\ ");
  return h(
    "table",
    { "aria-label": `Karnaugh map of ${name}` },
    h("thead", {}, h("tr", {}, h("th", {}, corner), ...acrosses.map((code) => h("th", { scope: "col" }, code)))),
    h(
      "tbody",
      {},
      ...downs.map((code, y) => h("tr", {}, h("th", { scope: "row" }, code), ...acrosses.map((_, x) => cell(y, x)))),
    ),
  );
}
