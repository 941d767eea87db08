import { fill, h } from "../lib/dom.js";
import { contains, distance } from "../state/geometry.js";
import { folded, VERBATIM, verdict } from "./query.js";

/** @import { Mark, RunPanel, XY } from "../types.js" */
/** @import { Bench } from "./bench.js" */

/** @typedef {Record<string, 0 | 1 | null>} Levels */
/** @typedef {{name: string, net: string, at: XY[], symbols: string[]}} Port */
/**
 * @typedef {object} Circuit
 * @property {Port[]} inputs
 * @property {(Port & {formula: string | null, held: boolean, feedback: boolean})[]} outputs
 * @property {{id: string, wires: {symbol: string, path: XY[]}[]}[]} nets
 * @property {string | null} no_table Why there is no truth table, or why it lacks an output.
 */

/** @param {Bench} bench */
const circuitOf = (bench) => /** @type {Circuit} */ (bench.diagram.circuit);

/** @param {0 | 1 | null | undefined} level */
const digit = (level) => String(level ?? "?");

/**
 * Each place where a port is written: the end of its wire, where a badge leaves the name legible, and the name's box.
 * @param {Bench} bench
 * @param {Port} port
 */
function placesOf(bench, { net, at, symbols }) {
  const wires = circuitOf(bench).nets.find(({ id }) => id === net)?.wires ?? [];
  const ends = wires.flatMap(({ path }) => [path[0], path[path.length - 1]]);
  const boxes = symbols.map((id) => bench.boxOf(id));
  return at.map((place) => ({
    at: ends.toSorted((a, b) => distance(a, place) - distance(b, place)).at(0) ?? place,
    area: boxes.find((box) => box && contains(box, place)) ?? undefined,
  }));
}

/** The run panel for a circuit. @param {Bench} bench @returns {RunPanel} */
export function createPanel(bench) {
  /** @type {Map<string, 0 | 1>} */
  const set = new Map();
  /** The nets' last levels, which are what a latch remembers. @type {Levels | undefined} */
  let state;
  const circuit = () => circuitOf(bench);
  const inputs = () => Object.fromEntries(circuit().inputs.map(({ name }) => [name, set.get(name) ?? 0]));

  /** Each change must see the state that the one before it left, or a latch would miss a quick pulse. */
  let queue = Promise.resolve();
  /** @param {() => void} change */
  const simulate = (change) => {
    queue = queue.then(() => {
      change();
      return simulation.ask();
    });
  };
  /** @param {string} name */
  const flip = (name) => simulate(() => set.set(name, set.get(name) ? 0 : 1));

  const switches = h("div", { class: "chips", role: "group", "aria-label": "Inputs" });
  const table = h("div", { class: "truth" });

  /** @param {Port} port @param {"switch" | "lamp"} type @param {0 | 1 | null} level @returns {Mark[]} */
  const marksOf = (port, type, level) =>
    placesOf(bench, port).map((place, i) => ({
      ...place,
      key: `${port.name} ${i}`,
      type,
      text: digit(level),
      tone: level ? "on" : "off",
      tap: type === "switch" ? () => flip(port.name) : undefined,
    }));

  /** @param {{nets: Levels, outputs: Levels, stable: boolean}} answer */
  const light = ({ nets, outputs, stable }) => {
    state = nets;
    const levels = inputs();
    const high = circuit().nets.filter(({ id }) => nets[id] === 1);
    const marks = [
      ...circuit().inputs.flatMap((port) => marksOf(port, "switch", levels[port.name])),
      ...circuit().outputs.flatMap((port) => marksOf(port, "lamp", outputs[port.name])),
    ];
    const wires = high.flatMap((net) => net.wires.map(({ path }) => path));
    bench.light({ nets: new Set(high.map(({ id }) => id)), wires, marks });
    for (const [i, { name }] of circuit().inputs.entries()) {
      const button = switches.children[i];
      button.ariaPressed = String(levels[name] === 1);
      button.textContent = `${name} = ${levels[name]}`;
    }
    const row = bench.diagram.logic?.inputs.reduce((sum, name) => 2 * sum + levels[name], 0);
    table.querySelector("[aria-current]")?.removeAttribute("aria-current");
    table.querySelectorAll("tbody tr")[row ?? -1]?.setAttribute("aria-current", "true");
    const lamps = circuit().outputs.map(({ name, formula, held, feedback }) => {
      const meaning = formula
        ? h("code", {}, formula)
        : held
          ? "held back by a problem"
          : feedback && "depends on a feedback loop";
      const badge = h(
        "span",
        { class: `badge ${outputs[name] ? "success" : "plain"}` },
        `${name} = ${digit(outputs[name])}`,
      );
      return h("p", { class: "output" }, badge, h("span", { class: "muted" }, meaning));
    });
    return [...lamps, !stable && verdict("warning", "The circuit does not settle with these inputs.")];
  };
  const simulation = bench.query({
    request: () => (circuit().nets.length ? { inputs: inputs(), state } : null),
    show: light,
    clear: () => bench.light({}),
  });

  const output = h("select", { "aria-label": "Output", onchange: () => comparing.ask() });
  const formula = h("input", {
    ...VERBATIM,
    "aria-label": "Formula",
    placeholder: "ab + c'",
    oninput: () => comparing.askSoon(),
  });
  const comparing = bench.query({
    request: () => (formula.value.trim() && output.value ? { formula: formula.value, output: output.value } : null),
    show: (answer) => {
      const reading = h("p", { class: "muted small" }, "Read as ", h("code", {}, answer.read_as));
      if (answer.equal) return [verdict("success", `The formula and ${answer.output} agree on every row.`), reading];
      /** @type {[string, 0 | 1][]} */
      const row = Object.entries(answer.row);
      const where = row.map(([name, level]) => `${name} = ${level}`).join(", ");
      const onclick = () => simulate(() => row.map(([name, level]) => set.set(name, level)));
      return [
        verdict("error", `They differ at ${where}: the drawing gives ${answer.drawn} and the formula ${answer.typed}.`),
        h("button", { type: "button", onclick }, "Set these inputs"),
        reading,
      ];
    },
  });

  return {
    element: h(
      "div",
      { class: "fields" },
      h("p", { class: "muted small" }, "Tap an input, here or on the drawing."),
      switches,
      simulation.element,
      table,
      folded("Compare with a formula", h("div", { class: "equation" }, output, "=", formula), comparing.element),
    ),
    refresh(changed) {
      const { inputs: ports, outputs, no_table } = circuit();
      fill(switches, ...ports.map(({ name }) => h("button", { type: "button", onclick: () => flip(name) }, name)));
      const chosen = output.value;
      fill(output, ...outputs.map(({ name }) => h("option", { selected: name === chosen }, name)));
      const choose = (/** @type {[string, 0 | 1][]} */ row) =>
        simulate(() => row.map(([name, level]) => set.set(name, level)));
      const { logic } = bench.diagram;
      fill(table, logic && truthTable(logic, choose), no_table && h("p", { class: "muted small" }, no_table));
      // Nets are numbered anew when the circuit changes.
      simulate(() => {
        if (changed) state = undefined;
      });
      comparing.ask();
    },
  };
}

/** @param {{inputs: string[], outputs: Record<string, string>}} logic @param {(row: [string, 0 | 1][]) => void} choose */
function truthTable({ inputs, outputs }, choose) {
  const rows = Array.from({ length: 2 ** inputs.length }, (_, row) => {
    /** @type {[string, 0 | 1][]} */
    const levels = inputs.map((name, i) => [name, (row >> (inputs.length - 1 - i)) & 1 ? 1 : 0]);
    const results = Object.values(outputs).map((column) => h("td", { class: "result" }, column[row]));
    return h("tr", { onclick: () => choose(levels) }, ...levels.map(([, level]) => h("td", {}, level)), ...results);
  });
  const head = [
    ...inputs.map((name) => h("th", {}, name)),
    ...Object.keys(outputs).map((name) => h("th", { class: "result" }, name)),
  ];
  return h("table", { "aria-label": "Truth table" }, h("thead", {}, h("tr", {}, ...head)), h("tbody", {}, ...rows));
}
