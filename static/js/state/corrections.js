/** Making the edits by which a user overrules the recogniser. */

import { newId } from "../lib/ids.js";
import { titleOf } from "./kinds.js";

/** @import { Analysis, Change, Correction, Diagram, Json, Part, Primitive } from "../types.js" */
/** @import { Drawing } from "./drawing.js" */
/** @import { Session } from "./session.js" */

/** Every stroke id that a correction names. @param {Correction} correction */
export function named({ strokes, source = [], target = [], owner = [] }) {
  return [...strokes, ...source, ...target, ...owner];
}

/** @param {Correction} correction @param {Map<string, string>} names New stroke ids by old. @returns {Correction} */
export function renamed({ lapsed: _, ...correction }, names) {
  for (const key of /** @type {const} */ (["strokes", "source", "target", "owner"])) {
    const ids = correction[key];
    if (ids) correction[key] = ids.map((id) => names.get(id) ?? id);
  }
  return correction;
}

/** The corrections that are about any of these strokes. @param {Drawing} drawing @param {Iterable<string>} ids */
export function about(drawing, ids) {
  const wanted = new Set(ids);
  return [...drawing.corrections.values()].filter((correction) => correction.strokes.some((id) => wanted.has(id)));
}

/** @param {Correction[]} corrections @returns {Change[]} */
export function withdraw(corrections) {
  return corrections.map(({ id }) => ({ op: "uncorrect", correction: id }));
}

/** Adds a correction in place of any of the same type about the same ink. @param {Drawing} drawing @param {Omit<Correction, "id">} said @returns {Change[]} */
export function say(drawing, said) {
  const replaced = about(drawing, said.strokes).filter(({ type, name }) => type === said.type && name === said.name);
  return [...withdraw(replaced), { op: "correct", correction: { ...said, id: newId() } }];
}

/** An end that is left out touches nothing. @param {Drawing} drawing @param {Part} arrow @param {Part} [source] @param {Part} [target] */
export function sayEnds(drawing, arrow, source, target) {
  return say(drawing, { type: "ends", strokes: arrow.ids, source: source?.ids, target: target?.ids });
}

/**
 * Sets a stroke's corners and tangent points. Each stretch between them stays a line or a curve, as it was at its
 * middle, unless `flip` is its number.
 * @param {Drawing} drawing
 * @param {string} id
 * @param {Analysis} analysis
 * @param {number} [flip]
 */
export function sayCorners(drawing, id, { corners, tangents, primitives }, flip) {
  const rising = (/** @type {number[]} */ fractions) => fractions.toSorted((a, b) => a - b);
  const cuts = rising([0, ...corners, ...tangents, 1]);
  /** @type {Primitive[]} */
  const stretches = cuts.slice(1).map((end, i) => {
    const middle = (cuts[i] + end) / 2;
    const line = primitives.find((primitive) => primitive.end >= middle)?.kind === "line";
    return { kind: line !== (i === flip) ? "line" : "curve", start: cuts[i], end };
  });
  const points = { corners: rising(corners), tangents: rising(tangents) };
  return say(drawing, { type: "corners", strokes: [id], ...points, primitives: stretches });
}

/** A stroke's corners as the user last set them, or else as they were found. @param {Drawing} drawing @param {string} id @returns {Analysis} */
export function cornersOf(drawing, id) {
  const said = about(drawing, [id]).findLast((correction) => correction.type === "corners");
  const { corners = [], tangents = [], primitives = [] } = said ?? drawing.analyses.get(id) ?? {};
  return { corners, tangents, primitives };
}

/** @param {Correction} correction */
export function describe({ type, kind, text }) {
  if (type === "symbol") return `“${titleOf(kind ?? "other")}”`;
  if (type === "text" || type === "label") return `the label “${text}”`;
  return { ends: "an arrow's ends", owner: "a label's owner", corners: "a stroke's corners" }[String(type)] ?? type;
}

/** Several corrections at once. @param {Drawing} drawing @param {Omit<Correction, "id">[]} corrections */
export function stated(drawing, corrections) {
  return corrections.flatMap((said) => say(drawing, said));
}

/** @param {Drawing} drawing @param {"setting" | "detail"} type @param {string[]} ids @param {string} name */
const valuesOf = (drawing, type, ids, name) => about(drawing, ids).filter((c) => c.type === type && c.name === name);

/** @param {Drawing} drawing @param {"setting" | "detail"} type @param {string[]} strokes @param {string} name @param {Json} value */
const setValue = (drawing, type, strokes, name, value) =>
  value === undefined ? withdraw(valuesOf(drawing, type, strokes, name)) : say(drawing, { type, strokes, name, value });

/** @param {Session} session @param {Diagram} diagram */
const idsOf = ({ board }, diagram) => diagram.symbols.flatMap((id) => board.part(id)?.ids ?? []);

/** @param {Session} session @param {Diagram} diagram @param {string} name */
export function settingOf(session, diagram, name) {
  return valuesOf(session.drawing, "setting", idsOf(session, diagram), name).at(-1)?.value;
}

/** @param {Session} session @param {Diagram} diagram @param {string} name @param {Json} value Undefined withdraws it. */
export function setSetting(session, diagram, name, value) {
  return setValue(session.drawing, "setting", idsOf(session, diagram), name, value);
}

/** @param {Drawing} drawing @param {Part} part @param {string} name */
export function detailOf(drawing, part, name) {
  return valuesOf(drawing, "detail", part.ids, name).at(-1)?.value ?? part.details?.[name];
}

/** @param {Drawing} drawing @param {Part} part @param {string} name @param {Json} value Undefined withdraws it. */
export function setDetail(drawing, part, name, value) {
  return setValue(drawing, "detail", part.ids, name, value);
}
