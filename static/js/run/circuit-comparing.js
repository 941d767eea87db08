/** Comparing a circuit with a typed formula, or with another diagram of the page. */

import { fill, h } from "../lib/dom.js";
import { circuitOf } from "./circuit-lights.js";
import { folded, VERBATIM, verdict } from "./query.js";

/** @import { Diagram, Json } from "../types.js" */
/** @import { Bench } from "./bench.js" */

/** @type {Record<string, string>} */
const RIVALS = { logic: "Circuit", mealy: "Mealy machine", moore: "Moore machine", finite: "Automaton" };

/** @param {HTMLSelectElement} select @param {[string, string][]} options Values and titles. */
function offer(select, options) {
  const chosen = select.value;
  fill(select, ...options.map(([value, title]) => h("option", { value, selected: value === chosen }, title)));
}

/** @param {Bench} bench @param {(request: Json) => void} replay Shows a run on the drawing. */
export function comparisons(bench, replay) {
  const output = h("select", { "aria-label": "Output", onchange: () => withFormula.ask() });
  const formula = h("input", {
    ...VERBATIM,
    "aria-label": "Formula",
    placeholder: "ab + c'",
    oninput: () => withFormula.askSoon(),
  });
  const withFormula = bench.query({
    request: () => (formula.value.trim() && output.value ? { formula: formula.value, output: output.value } : null),
    show: (answer) => {
      // A formula may name another output than the one that was picked.
      output.value = answer.output;
      const reading = h(
        "p",
        { class: "muted small" },
        "Read as ",
        h("code", {}, `${answer.output} = ${answer.read_as}`),
      );
      if (answer.equal) return [verdict("success", `The formula and ${answer.output} agree on every row.`), reading];
      const where = Object.entries(answer.row)
        .map(([name, level]) => `${name} = ${level}`)
        .join(", ");
      return [
        verdict("error", `They differ at ${where}: the drawing gives ${answer.drawn} and the formula ${answer.typed}.`),
        h("button", { type: "button", onclick: () => replay({ inputs: answer.row }) }, "Set these inputs"),
        reading,
      ];
    },
  });

  const other = h("select", { "aria-label": "Diagram to compare with", onchange: () => withDiagram.ask() });
  const withDiagram = bench.query({
    request: () => (diagrams.open && other.value ? { compare: other.value } : null),
    show: ({ equal, message, request }) => [
      verdict(equal ? "success" : "error", message),
      request &&
        h(
          "button",
          { type: "button", onclick: () => replay(request) },
          request.ticks ? "Run this sequence" : "Set these inputs",
        ),
    ],
  });
  const formulas = folded(
    "Compare with a formula",
    h("div", { class: "equation" }, output, "=", formula),
    withFormula.element,
  );
  /** @type {HTMLDetailsElement} */
  const diagrams = folded("Compare with another diagram", other, withDiagram.element);
  diagrams.addEventListener("toggle", () => withDiagram.ask());

  /** @param {Diagram} diagram @param {number} place @returns {[string, string]} */
  const option = ({ id, name, type }, place) => [id, name ?? `${RIVALS[type]} ${place + 1}`];
  return {
    element: h("div", { class: "fields" }, formulas, diagrams),
    refresh() {
      const outputs = circuitOf(bench).outputs.filter(({ feedback }) => !feedback);
      offer(
        output,
        outputs.map(({ name }) => [name, name]),
      );
      const rivals = bench.diagrams.filter(({ id, type }) => id !== bench.diagram.id && type in RIVALS);
      offer(other, rivals.map(option));
      formulas.hidden = !outputs.length;
      diagrams.hidden = !rivals.length;
      withFormula.ask();
      withDiagram.ask();
    },
  };
}
