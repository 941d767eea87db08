/** A circuit as the result has it, and what a run lights on its drawing. */

import { contains, distance } from "../state/geometry.js";

/** @import { Mark, XY } from "../types.js" */
/** @import { Bench } from "./bench.js" */

/** @typedef {Record<string, 0 | 1>} Inputs */
/** @typedef {Record<string, 0 | 1 | null>} Levels */
/** @typedef {{nets: Levels, outputs: Levels, memory: Levels, state: Levels, reasons: string[]}} Moment */
/** @typedef {{name: string, net: string, at: XY[], symbols: string[]}} Port */
/** @typedef {{side: string, along: number, pin: string | null, output: boolean, inverted: boolean, picked: boolean, label: string, name: string}} Lead */
/** @typedef {{symbol: string, kind: string, leads: Lead[], choices: {pin: string, output: boolean}[], circuit?: string}} Block */
/**
 * @typedef {object} Circuit recognition/domains/circuit/netlist.py has the rest.
 * @property {Port[]} inputs
 * @property {(Port & {formula: string | null, held: boolean, feedback: boolean})[]} outputs
 * @property {{id: string, wires: {symbol: string, path: XY[]}[]}[]} nets
 * @property {{kind: string, inputs: string[], output: string}[]} gates
 * @property {Block[]} blocks
 * @property {{name: string}[]} memory
 * @property {string | null} clock
 * @property {Inputs} idle
 * @property {boolean} feedback
 * @property {string | null} no_table Why there is no truth table, or why it lacks an output.
 */

/** @param {{diagram: Bench["diagram"]}} bench */
export const circuitOf = ({ diagram }) => /** @type {Circuit} */ (diagram.circuit);

/** @param {0 | 1 | null | undefined} level */
export const digit = (level) => String(level ?? "?");

/**
 * Each place where a port is written. Its badge stands on the wire, just clear of the name, and a tap on the name counts.
 * @param {Bench} bench
 * @param {Port} port
 */
function placesOf(bench, { net, at, symbols }) {
  const wires = circuitOf(bench).nets.find(({ id }) => id === net)?.wires ?? [];
  const ends = wires.flatMap(({ path }) => [path[0], path[path.length - 1]]);
  const boxes = symbols.map((id) => bench.boxOf(id));
  return at.map((place) => {
    const end = ends.toSorted((a, b) => distance(a, place) - distance(b, place)).at(0) ?? place;
    const [across, down] = [end[0] - place[0], end[1] - place[1]];
    /** @type {XY} */
    const away = Math.abs(across) >= Math.abs(down) ? [Math.sign(across), 0] : [0, Math.sign(down)];
    const area = boxes.find((box) => box && contains(box, place)) ?? undefined;
    if (!area || !contains(area, end)) return { at: end, away, area };
    const [left, top, right, bottom] = area;
    /** @type {XY} */
    const edge = away[1] ? [end[0], away[1] > 0 ? bottom : top] : [away[0] < 0 ? left : right, end[1]];
    return { at: edge, away, area };
  });
}

/**
 * The switches and, once there is an answer, the lamps and the wires that are at 1.
 * @param {Bench} bench
 * @param {Inputs} inputs
 * @param {(name: string) => unknown} flip
 * @param {Moment} [moment]
 */
export function lightsOf(bench, inputs, flip, moment) {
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
  const circuit = circuitOf(bench);
  const marks = circuit.inputs.flatMap((port) => marksOf(port, "switch", inputs[port.name]));
  if (!moment) return { marks };
  marks.push(...circuit.outputs.flatMap((port) => marksOf(port, "lamp", moment.outputs[port.name])));
  const high = circuit.nets.filter(({ id }) => moment.nets[id] === 1);
  const wires = high.flatMap((net) => net.wires.map(({ path }) => path));
  return { nets: new Set(high.map(({ id }) => id)), wires, marks };
}
