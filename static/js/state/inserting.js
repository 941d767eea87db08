/** Bringing a document's ink into a drawing: imports, examples and duplicates. */

import { newId } from "../lib/ids.js";
import { named, renamed } from "./corrections.js";

/** @import { Change, Correction, InkDocument, Stroke, XY } from "../types.js" */

/** The most points in one edit, which keeps it far below the socket's limit on a message. */
const BATCH_POINTS = 5000;

/**
 * A document's strokes and corrections under new ids, scaled and then moved.
 * @param {InkDocument} document
 * @param {number} scale
 * @param {XY} offset
 */
export function transplant(document, scale, [dx, dy]) {
  const ids = document.strokes.map((stroke, index) => stroke.id ?? String(index));
  const names = new Map(ids.map((id) => [id, newId()]));
  /** @param {number} value @param {number} by */
  const place = (value, by) => Number((value * scale + by).toPrecision(8));
  /** @type {Stroke[]} */
  const strokes = document.strokes.map(({ x, y, t, pressure }, index) => ({
    id: names.get(ids[index]) ?? newId(),
    x: x.map((value) => place(value, dx)),
    y: y.map((value) => place(value, dy)),
    t,
    pressure,
  }));
  /** @type {Correction[]} */
  const corrections = (document.corrections ?? [])
    .map((said) => ({ ...said, id: newId() }))
    .filter((correction) => named(correction).every((id) => names.has(id)))
    .map((correction) => renamed(correction, names))
    .map((said) => (said.at ? { ...said, at: [place(said.at[0], dx), place(said.at[1], dy)] } : said));
  return { strokes, corrections };
}

/** @param {{strokes: Stroke[], corrections: Correction[]}} ink @returns {Change[]} */
export function insertion({ strokes, corrections }) {
  /** @type {Stroke[][]} */
  const batches = [];
  let room = 0;
  for (const stroke of strokes) {
    if (stroke.x.length > room) {
      batches.push([]);
      room = BATCH_POINTS;
    }
    batches[batches.length - 1].push(stroke);
    room -= stroke.x.length;
  }
  /** @type {Change[]} */
  const adds = batches.map((batch) => ({ op: "add", strokes: batch }));
  return adds.concat(corrections.map((correction) => ({ op: "correct", correction })));
}

/** @param {import("./session.js").Session} session @param {InkDocument} document @param {import("../types.js").Box} box */
export function placeBeside(session, document, box) {
  session.perform(insertion(transplant(document, 1, [box[2], 0])));
}
