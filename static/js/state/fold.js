/** What a log of edits adds up to. It mirrors sketchweb/drawings/sheet.py. */

import { boxOf } from "./geometry.js";

/** @import { Amendment, Change, Committed, Correction, Ink, Placed, Stroke } from "../types.js" */

/**
 * A stroke or a placed symbol as it was added, and its offsets. One that was withheld is neither, until it is revealed.
 * @typedef {object} Entry
 * @property {Stroke} [stroke]
 * @property {Placed} [placed]
 * @property {boolean} erased
 * @property {number} dx
 * @property {number} dy
 * @property {{dx: number[], dy: number[]}} [bend] The further offset of each point of its line.
 * @property {number} movedAt The revision of its last change of place or form.
 * @property {boolean} [unknown] A change of its form was withheld.
 */

/** @typedef {{entries: Map<string, Entry>, corrections: Map<string, Correction>, domain: string, incomplete: boolean, alteredAt: number}} Fold */

const AS_ADDED = { erased: false, dx: 0, dy: 0, movedAt: 0 };

/** @returns {Fold} */
export const emptyFold = () => ({
  entries: new Map(),
  corrections: new Map(),
  domain: "auto",
  incomplete: false,
  alteredAt: 0,
});

/** The ids of the strokes and placed symbols of an `add`. @param {{strokes: Stroke[], placed?: Placed[]}} change */
export const addedBy = ({ strokes, placed = [] }) => [...strokes, ...placed].map(({ id }) => id);

/** Whether a change is to strokes or placed symbols, and names any. @param {Change} change */
export const altersInk = (change) =>
  change.op === "add" ? addedBy(change).length > 0 : "strokes" in change && change.strokes.length > 0;

/** Only what is stored of a stroke. @param {Stroke} stroke @returns {Stroke} */
export const bareStroke = ({ id, x, y, t, pressure, pen }) => ({ id, x, y, t, pressure, ...(pen && { pen }) });

/** @param {Stroke} stroke @param {Entry} entry @returns {Ink} */
export function strokeNow(stroke, { dx, dy, bend }) {
  const x = dx || bend ? stroke.x.map((value, i) => value + (bend?.dx[i] ?? 0) + dx) : stroke.x;
  const y = dy || bend ? stroke.y.map((value, i) => value + (bend?.dy[i] ?? 0) + dy) : stroke.y;
  return { ...stroke, x, y, box: boxOf({ x, y }), dx, dy };
}

/** @param {Placed} placed @param {Pick<Entry, "dx" | "dy" | "bend">} entry @returns {Placed} */
export function placedNow(placed, { dx, dy, bend }) {
  if (!dx && !dy && !bend) return placed;
  const { box, path } = placed;
  return {
    ...placed,
    ...(box && { box: [box[0] + dx, box[1] + dy, box[2] + dx, box[3] + dy] }),
    ...(path && { path: path.map(([x, y], i) => [x + (bend?.dx[i] ?? 0) + dx, y + (bend?.dy[i] ?? 0) + dy]) }),
  };
}

/** @param {Entry} entry @param {{dx: number[], dy: number[]}} by @returns {Entry} */
function bent(entry, by) {
  const count = (entry.stroke?.x ?? entry.placed?.path ?? []).length;
  if (by.dx.length !== count || by.dy.length !== count) return entry;
  const dx = by.dx.map((value, i) => (entry.bend?.dx[i] ?? 0) + value);
  const dy = by.dy.map((value, i) => (entry.bend?.dy[i] ?? 0) + value);
  return { ...entry, bend: dx.some(Boolean) || dy.some(Boolean) ? { dx, dy } : undefined };
}

/** @param {Placed} placed @param {Amendment} fields @returns {Placed} */
export function withFields(placed, fields) {
  const kept = Object.entries({ ...placed, ...fields }).filter(([, value]) => value != null);
  return { id: placed.id, kind: placed.kind, ...Object.fromEntries(kept) };
}

/** It is passed over if it would leave the symbol with no place. @param {Entry} entry @param {Amendment} fields @returns {Entry} */
function amended(entry, fields) {
  if (!entry.placed) return entry;
  const placed = withFields(placedNow(entry.placed, entry), fields);
  const somewhere = placed.box || placed.source || placed.target || (placed.path?.length ?? 0) > 1;
  return somewhere ? { ...AS_ADDED, erased: entry.erased, placed } : entry;
}

/** @param {Entry} entry @param {Change & {withheld?: string[]}} edit @param {number} rev @returns {Entry} */
function changed(entry, edit, rev) {
  if (edit.op === "erase" || edit.op === "restore") return { ...entry, erased: edit.op === "erase" };
  if (edit.op === "move") return { ...entry, dx: entry.dx + edit.dx, dy: entry.dy + edit.dy, movedAt: rev };
  if (edit.withheld || !(entry.stroke ?? entry.placed)) return { ...entry, unknown: true };
  if (edit.op === "bend") return { ...bent(entry, edit), movedAt: rev };
  if (edit.op === "amend") return { ...amended(entry, edit.fields), unknown: entry.unknown, movedAt: rev };
  if (edit.op !== "resize" || !entry.placed?.box) return entry;
  return { ...amended(entry, { box: edit.box }), unknown: entry.unknown, movedAt: rev };
}

/** Fills in what was withheld while it was erased. @param {Fold} fold @param {Partial<Committed>} restore */
function reveal(fold, { revealed: { strokes = [], placed = [], corrections = [] } = {}, reload }) {
  for (const item of [...strokes.map((stroke) => ({ stroke })), ...placed.map((each) => ({ placed: each }))]) {
    const { id } = "stroke" in item ? item.stroke : item.placed;
    const entry = fold.entries.get(id);
    if (entry && !entry.stroke && !entry.placed) fold.entries.set(id, { ...entry, ...item });
    if (entry?.unknown) fold.incomplete = true;
  }
  for (const correction of corrections) {
    if (fold.corrections.has(correction.id)) fold.corrections.set(correction.id, correction);
  }
  if (reload) fold.incomplete = true;
}

/** Entries are replaced and never altered, so that folds can share them. @param {Fold} fold @param {Change & Partial<Committed>} edit @param {number} rev */
export function apply(fold, edit, rev) {
  const { entries, corrections } = fold;
  if (edit.op === "domain") fold.domain = edit.domain;
  else if (edit.op === "uncorrect") corrections.delete(edit.correction);
  else if (edit.op === "correct") {
    corrections.delete(edit.correction.id);
    corrections.set(edit.correction.id, edit.correction);
  } else if (edit.op === "add") {
    /** @param {string} id @param {Partial<Entry>} item */
    const add = (id, item) => entries.has(id) || entries.set(id, { ...AS_ADDED, ...item });
    for (const stroke of edit.strokes) add(stroke.id, { stroke });
    for (const placed of edit.placed ?? []) add(placed.id, { placed });
    for (const id of edit.withheld ?? []) add(id, {});
  } else {
    fold.alteredAt = rev;
    for (const id of edit.strokes) {
      const entry = entries.get(id);
      if (entry) entries.set(id, changed(entry, edit, rev));
    }
    if (edit.op === "restore") reveal(fold, edit);
  }
}
