/** The console, the variables and the trace table of a flowchart's run. */

import { h } from "../lib/dom.js";

/** @import { Problem } from "../types.js" */

/** How things stand before a step. @typedef {{node: string, variables: Record<string, string>, printed: number, read: number, depth: number}} Row */
/**
 * @typedef {object} Trace
 * @property {"done" | "waiting" | "error" | "limit" | "paused"} state How the run stands after the last row.
 * @property {number} step
 * @property {number} first The step of the first row.
 * @property {Row[]} rows
 * @property {string[]} output
 * @property {[number, string][]} reads For each line of input, the lines printed before it, and its prompt.
 * @property {Problem | null} problem
 */

const CONSOLE_LINES = 200;

/** What was printed and typed before a step, in order. @param {Trace} trace @param {Row} row @param {string[]} input */
export function consoleOf({ output, reads }, { printed, read }, input) {
  const lines = [
    ...reads.slice(0, read).map(([after, prompt], i) => ({ after, text: `${prompt} › ${input[i]}`, typed: true })),
    ...output.slice(0, printed).map((text, i) => ({ after: i + 0.5, text, typed: false })),
  ].sort((a, b) => a.after - b.after);
  const hidden = lines.length - CONSOLE_LINES;
  const element = h(
    "div",
    { class: "console", role: "log", "aria-label": "Console" },
    hidden > 0 && h("div", { class: "muted" }, `${hidden.toLocaleString("en")} earlier lines`),
    !lines.length && h("div", { class: "muted" }, "Nothing printed yet"),
    ...lines.slice(-CONSOLE_LINES).map(({ text, typed }) => h("div", { class: typed ? "typed" : "printed" }, text)),
  );
  requestAnimationFrame(() => element.scrollTo(0, element.scrollHeight));
  return element;
}

/** @param {Row} row */
export function variableTable({ variables }) {
  const rows = Object.entries(variables).map(([name, value]) => h("tr", {}, h("th", {}, name), h("td", {}, value)));
  return rows.length > 0 && h("table", { class: "variables", "aria-label": "Variables" }, h("tbody", {}, ...rows));
}

/**
 * One line for each step that is done, with the values that it changed and what it printed.
 * @param {Trace} trace @param {number} at The row that comes next.
 * @param {Map<string, string>} labels @param {(step: number) => void} go
 */
export function traceTable({ rows, first, output }, at, labels, go) {
  const names = [...new Set(rows.slice(0, at + 1).flatMap(({ variables }) => Object.keys(variables)))];
  const lines = rows.slice(0, at).map((before, i) => {
    const after = rows[i + 1] ?? before;
    const changes = names.map((name) =>
      after.variables[name] === before.variables[name] ? "" : after.variables[name],
    );
    const printed = output.slice(before.printed, after.printed).join(" ");
    const cells = [String(first + i + 1), labels.get(before.node) ?? "", ...changes, printed];
    return h("tr", { onclick: () => go(first + i + 1) }, ...cells.map((text) => h("td", {}, text ?? "")));
  });
  const head = h("tr", {}, ...["Step", "Shape", ...names, "Output"].map((name) => h("th", {}, name)));
  return h("table", { "aria-label": "Trace table" }, h("thead", {}, head), h("tbody", {}, ...lines));
}
