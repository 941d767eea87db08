/** Pictures of a machine's tape, stack and tables. */

import { h } from "../lib/dom.js";

/** @typedef {{id: string, name: string, initial: boolean, final: boolean, output?: string}} State */
/** @typedef {{state: string, position: number, stack?: string[], height?: number, tape?: string[], head?: number}} Branch */
/** @typedef {{accepted?: boolean | null, finished?: boolean, output?: string[], output_length?: number}} Outcome */

const BLANK = "_";

/** @param {string} cell */
const onTape = (cell) => (cell === BLANK ? "⊔" : cell);

/** @param {string[]} symbols */
export const spelt = (symbols) => symbols.join(symbols.some((symbol) => symbol.length > 1) ? " " : "");

/** @param {string} word */
const code = (word) => h("code", {}, word || "ε");

/** What a Turing machine leaves, or a machine with output gives. @param {Outcome} outcome @param {boolean} isTape */
export function outputOf({ output = [], output_length }, isTape) {
  const text = spelt(isTape ? output.map(onTape) : output);
  return text ? code(output_length ? `${text}…` : text) : h("span", { class: "muted" }, isTape ? "blank" : "nothing");
}

/** A named row of cells. @param {string} name @param {string[]} cells @param {number} [marked] */
export function strip(name, cells, marked) {
  const boxes = cells.map((cell, i) => h("span", { "aria-current": i === marked ? "true" : null }, cell));
  const row = h("div", { class: "cells", role: "group", "aria-label": name }, ...boxes);
  if (!cells.length) row.append(h("i", { class: "muted" }, "empty"));
  // A long tape scrolls, and the head stays in sight.
  requestAnimationFrame(() => {
    const box = boxes[marked ?? -1];
    if (box) row.scrollLeft = box.offsetLeft - (row.clientWidth - box.offsetWidth) / 2;
  });
  return h("div", { class: "strip" }, h("span", { class: "muted small" }, name), row);
}

/** The stack, with its top first, or the tape. @param {Branch} branch */
export function memoryOf({ stack, height = 0, tape = [], head = 0 }) {
  if (stack) return strip("Stack", height > stack.length ? [...stack, "…"] : stack, 0);
  return strip("Tape", [BLANK, ...tape, BLANK].map(onTape), head + 1);
}

/**
 * Branches as textbooks write configurations.
 * @param {Branch[]} branches @param {boolean} more @param {string[]} word @param {Map<string, string>} names
 */
export function branchList(branches, more, word, names) {
  const items = branches.map(({ state, position, stack, tape = [], head = 0 }) => {
    const name = names.get(state);
    const cells = tape.map(onTape);
    const text = stack
      ? `(${name}, ${spelt(word.slice(position)) || "ε"}, ${spelt(stack) || "ε"})`
      : `${spelt(cells.slice(0, head))} [${name}] ${spelt(cells.slice(head))}`;
    return h("li", {}, code(text));
  });
  const list = h("ul", { "aria-label": "Other branches" }, ...items, more && h("li", {}, "and more"));
  return h("div", { class: "strip branches" }, h("span", { class: "muted small" }, "Also"), list);
}

/** @param {Outcome} outcome @param {boolean} judges Whether the machine has a final state. */
function badgeOf({ accepted, finished }, judges) {
  if (finished !== undefined) return !finished && h("span", { class: "badge warning" }, "Stopped");
  if (accepted === null) return h("span", { class: "badge warning" }, "No answer yet");
  if (!judges) return h("span", { class: "badge plain" }, "Halted");
  return h("span", { class: `badge ${accepted ? "success" : "error"}` }, accepted ? "Accepted" : "Rejected");
}

/** Whether halting is a verdict: a Turing machine with no final state only computes. @param {{type: string, states: State[]}} machine */
export const judges = ({ type, states }) => type !== "turing" || states.some((state) => state.final);

/** @param {(Outcome & {word: string, note?: string})[]} results @param {{type: string, states: State[]}} machine */
export function wordTable(results, machine) {
  const rows = results.map((row) =>
    h(
      "tr",
      {},
      h(
        "td",
        {},
        code(row.word),
        row.output && " → ",
        row.output && outputOf(row, machine.type === "turing"),
        row.note && h("div", { class: "helptext" }, row.note),
      ),
      h("td", { class: "number" }, badgeOf(row, judges(machine))),
    ),
  );
  return h("table", {}, h("tbody", {}, ...rows));
}

/** @param {{columns: string[], rows: (State & {cells: string[][]})[]}} table */
export function transitionTable({ columns, rows }) {
  const outputs = rows.some((row) => "output" in row);
  const heads = ["State", ...columns, ...(outputs ? ["Output"] : [])].map((text) => h("th", { scope: "col" }, text));
  const body = rows.map(({ name, initial, final, output, cells }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, `${initial ? "→ " : ""}${final ? "∗ " : ""}${name}`),
      ...cells.map((entries) => h("td", {}, entries.join("\n") || "–")),
      outputs && h("td", {}, output || "ε"),
    ),
  );
  const table = h("table", {}, h("thead", {}, h("tr", {}, ...heads)), h("tbody", {}, ...body));
  return [
    h("div", { class: "transitions", tabindex: 0, role: "group", "aria-label": "Transition table" }, table),
    h("p", { class: "helptext" }, "→ is initial", rows.some((row) => row.final) && ", and ∗ is final", "."),
  ];
}
