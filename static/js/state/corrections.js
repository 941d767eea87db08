/** Making the edits by which a user overrules the recogniser. */

import { newId } from "../lib/ids.js";

/** @import { Analysis, Change, Correction, Diagram, Json, Part, Primitive } from "../types.js" */
/** @import { Drawing } from "./drawing.js" */
/** @import { Session } from "./session.js" */

const KEPT = "kept:";

/** Whether the editor made it, to keep a reading through a move. It is no word of the user's. @param {Correction} correction */
export const isKept = ({ id }) => id.startsWith(KEPT);

export const newKeptId = () => KEPT + newId();

/** Whether it is about a whole diagram or note, and not about any one symbol of it. @param {Correction} correction */
export const isSweeping = ({ type }) => type === "diagram" || type === "note" || type === "setting";

/** Every stroke id that a correction names. @param {Correction} correction */
export function named({ strokes, source = [], target = [], owner = [] }) {
  return [...strokes, ...source, ...target, ...owner];
}

/** With the ids in each of its lists changed. @param {Correction} correction @param {(ids: string[]) => string[]} change @returns {Correction} */
export function renamed({ lapsed: _, ...correction }, change) {
  for (const key of /** @type {const} */ (["strokes", "source", "target", "owner", "apart"])) {
    const ids = correction[key];
    if (ids) correction[key] = change(ids);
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
  const own = new Set(said.strokes);
  /** @param {Correction} other */
  const overruled = ({ type, name, strokes, positions }) => {
    if (type !== said.type || name !== said.name) return false;
    // A wire has many junctions, and an earlier diagram or note still holds for the ink that this one leaves out.
    if (type === "junction") return `${strokes} ${positions}` === `${said.strokes} ${said.positions}`;
    return (type !== "diagram" && type !== "note") || strokes.every((id) => own.has(id) || !drawing.has(id));
  };
  const replaced = about(drawing, own).filter(overruled);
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

/** @type {Partial<Record<Correction["type"], string>>} */
const SUBJECTS = {
  ends: "an arrow's ends",
  owner: "a label's owner",
  corners: "a stroke's corners",
  junction: "two wires",
};

/** @param {Session} session @param {Correction} correction */
export function describe({ notations }, { type, kind = "", text }) {
  if (type === "symbol") return `“${notations.titleOf(kind)}”`;
  return text === undefined ? (SUBJECTS[type] ?? type) : `the label “${text}”`;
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

/** @param {Session} session @param {Diagram} diagram @param {string} name */
export function settingOf(session, diagram, name) {
  return valuesOf(session.drawing, "setting", session.board.idsOf(diagram), name).at(-1)?.value;
}

/** @param {Session} session @param {Diagram} diagram @param {string} name @param {Json} value Undefined withdraws it. */
export function setSetting(session, diagram, name, value) {
  return setValue(session.drawing, "setting", session.board.idsOf(diagram), name, value);
}

/** @param {Drawing} drawing @param {Part} part @param {string} name */
export function detailOf(drawing, part, name) {
  return valuesOf(drawing, "detail", part.ids, name).at(-1)?.value ?? part.details?.[name];
}

/** @param {Drawing} drawing @param {Part} part @param {string} name @param {Json} value Undefined withdraws it. */
export function setDetail(drawing, part, name, value) {
  return setValue(drawing, "detail", part.ids, name, value);
}
