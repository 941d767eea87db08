/** Names and colours for the kinds of symbol. A kind that is not listed here still gets both. */

/** @type {Record<string, string>} */
const TITLES = {
  terminator: "Start or end",
  data: "Input or output",
  connection: "Connector",
  initial_arrow: "Start arrow",
  pin: "Port",
  other: "Note",
  auto: "Automatic",
  text: "Text",
};

const GATES = ["and", "or", "not", "nand", "nor", "xor", "xnor"];

/** Each is a CSS variable, `--tone-<name>`. @type {Record<string, string>} */
const TONES = {
  process: "blue",
  decision: "orange",
  data: "purple",
  terminator: "green",
  connection: "pink",
  state: "blue",
  final_state: "green",
  initial_arrow: "orange",
  and: "blue",
  nand: "teal",
  or: "orange",
  nor: "pink",
  xor: "purple",
  xnor: "purple",
  not: "pink",
  bubble: "pink",
  pin: "teal",
  arrow: "slate",
  wire: "slate",
  text: "ink",
  other: "faint",
};

/** @param {string} kind A symbol's kind, or a domain. */
export function titleOf(kind) {
  if (GATES.includes(kind)) return kind.toUpperCase();
  return TITLES[kind] ?? kind.charAt(0).toUpperCase() + kind.slice(1).replaceAll("_", " ");
}

/** @param {string} kind */
export function toneOf(kind) {
  return TONES[kind] ?? "blue";
}
