/** Taking part of a drawing out as a document, and bringing one in: imports, examples, copies and panels' answers. */

import { newId } from "../lib/ids.js";
import { isKept, named, newKeptId, renamed } from "./corrections.js";
import { bareStroke } from "./fold.js";
import { boxOf, grow, lineOf, overlaps, sizeOf, union } from "./geometry.js";

/** @import { Box, Change, Correction, InkDocument, Placed, Stroke, XY } from "../types.js" */
/** @import { Session } from "./session.js" */

/** @typedef {{strokes: Stroke[], placed: Placed[], corrections: Correction[]}} Content */

/** The most points in one edit, which keeps it far below the socket's limit on a message. */
const BATCH_POINTS = 5000;
/** What a placed symbol counts as in a batch: with its text and details it may be as long as this many points. */
const PLACED_POINTS = 50;
/** The paper that is left clear round what is brought in. */
export const SPACING = 80;

/** Whether the drawing can take this many more strokes. If not, the user is told. @param {Session} session @param {number} count */
export function hasRoom(session, count) {
  const { strokes } = session.limits;
  if (session.drawing.size + count <= strokes) return true;
  session.notify(`A drawing holds at most ${strokes.toLocaleString("en")} strokes. Erase some, or start another.`);
  return false;
}

/** The box round a document's strokes, placed symbols and typed labels. @param {InkDocument} document @returns {Box} */
export function extentOf({ strokes, placed = [], corrections = [] }) {
  const points = [...placed.flatMap(({ path = [] }) => path), ...corrections.flatMap(({ at }) => (at ? [at] : []))];
  const boxes = [...strokes.map(boxOf), ...placed.flatMap(({ box }) => (box ? [box] : []))];
  return union(points.length ? [...boxes, boxOf(lineOf(points))] : boxes) ?? [0, 0, 0, 0];
}

/** These strokes, placed symbols and typed labels, with all that was said of them alone. @param {Session} session @param {Set<string>} ids @returns {Content} */
export function extract({ drawing, board, typedLabels }, ids) {
  const strokes = [...drawing.strokes.values()].filter(({ id }) => ids.has(id)).map(bareStroke);
  const placed = [...drawing.placed.values()].flatMap((whole) => {
    const route = board.shapes.get(whole.id)?.shape?.lines[0];
    if (!ids.has(whole.id) || !route) return [];
    const { source, target, source_pin, target_pin, ...rest } = whole;
    const [from, to] = [ids.has(source ?? ""), ids.has(target ?? "")];
    if (whole.box || (from === Boolean(source) && to === Boolean(target))) return whole;
    // An end whose node stays behind lies loose where it was.
    const path = route.slice(Number(from), to ? -1 : undefined);
    return { ...rest, ...(from && { source, source_pin }), ...(to && { target, target_pin }), path };
  });
  const loosened = typedLabels.filter(
    ({ id, correction }) => ids.has(id) && !named(correction).every((n) => ids.has(n) || !drawing.has(n)),
  );
  const corrections = [...drawing.corrections.values()]
    .filter((said) => (said.strokes.length ? said.strokes.some((id) => ids.has(id)) : ids.has(said.id)))
    .map((said) =>
      named(said).some((id) => drawing.has(id)) ? renamed(said, (all) => all.filter((id) => drawing.has(id))) : said,
    )
    .filter((said) => named(said).every((id) => ids.has(id)));
  for (const { id, correction, at } of loosened)
    corrections.push({ id, type: "label", strokes: [], text: correction.text, at });
  return { strokes, placed, corrections };
}

/**
 * A document's content under new ids, scaled and then moved.
 * @param {InkDocument} document
 * @param {number} scale
 * @param {XY} offset
 * @returns {Content}
 */
export function transplant(document, scale, [dx, dy]) {
  const ids = document.strokes.map((stroke, index) => stroke.id ?? String(index));
  const names = new Map([...ids, ...(document.placed ?? []).map(({ id }) => id)].map((id) => [id, newId()]));
  /** @param {number} value @param {number} by */
  const place = (value, by) => Number((value * scale + by).toPrecision(8));
  /** @param {number[]} point @returns {XY} */
  const placePoint = ([x, y]) => [place(x, dx), place(y, dy)];
  const strokes = document.strokes.map((stroke, index) => ({
    ...bareStroke({ ...stroke, id: names.get(ids[index]) ?? newId() }),
    x: stroke.x.map((value) => place(value, dx)),
    y: stroke.y.map((value) => place(value, dy)),
    ...(stroke.pen?.width && { pen: { ...stroke.pen, width: stroke.pen.width * scale } }),
  }));
  /** @type {Placed[]} */
  const placed = (document.placed ?? []).map(({ id, box, path, source, target, ...rest }) => ({
    ...rest,
    id: names.get(id) ?? newId(),
    ...(box && { box: [...placePoint(box), ...placePoint(box.slice(2))] }),
    ...(path && { path: path.map(placePoint) }),
    ...(source && { source: names.get(source) ?? source }),
    ...(target && { target: names.get(target) ?? target }),
  }));
  const corrections = (document.corrections ?? [])
    .filter((said) => named(said).every((id) => names.has(id)))
    .map((said) => renamed(said, (all) => all.flatMap((id) => names.get(id) ?? [])))
    .map((said) => ({
      ...said,
      id: isKept(said) ? newKeptId() : newId(),
      ...(said.at && { at: placePoint(said.at) }),
    }));
  return { strokes, placed, corrections };
}

/** @template T @param {T[]} items @param {(item: T) => number} pointsOf */
function batched(items, pointsOf) {
  /** @type {T[][]} */
  const batches = [];
  let room = 0;
  for (const item of items) {
    if (pointsOf(item) > room) {
      batches.push([]);
      room = BATCH_POINTS;
    }
    batches[batches.length - 1].push(item);
    room -= pointsOf(item);
  }
  return batches;
}

/** @param {Content} content @returns {Change[]} */
export function insertion({ strokes, placed, corrections }) {
  const shapes = batched(placed, ({ path }) => PLACED_POINTS + (path?.length ?? 0));
  return [
    ...batched(strokes, ({ x }) => x.length).map((batch) => /** @type {Change} */ ({ op: "add", strokes: batch })),
    ...shapes.map((batch) => /** @type {Change} */ ({ op: "add", strokes: [], placed: batch })),
    ...corrections.map((correction) => /** @type {Change} */ ({ op: "correct", correction })),
  ];
}

/** The ids by which a content is selected. @param {Content} content */
export const idsOfContent = ({ strokes, placed, corrections }) =>
  [...strokes, ...placed, ...corrections.filter((said) => said.at)].map(({ id }) => id);

/**
 * How far to move a box so that it lies on clear paper, with its top left at a place or to the right of it.
 * Ink on top of other ink would be read as one tangled symbol.
 * @param {Session} session @param {Box} box @param {XY} wanted @param {number} gap @returns {XY}
 */
export function toClearPaper({ board, typedLabels }, box, [left, top], gap) {
  const [width, height] = sizeOf(box);
  const taken = [...board.items, ...typedLabels].map((each) => each.box).sort((a, b) => a[0] - b[0]);
  for (const other of taken) {
    if (overlaps(grow(other, 0.9 * gap), [left, top, left + width, top + height])) left = other[2] + gap;
  }
  return [left - box[0], top - box[1]];
}

/** Adds a document on clear paper to the right of a box, as one step of undo, and shows both. @param {Session} session @param {InkDocument} document @param {Box} box */
export function placeBeside(session, document, box) {
  if (!session.editable || !hasRoom(session, document.strokes.length + (document.placed?.length ?? 0))) return;
  // A start arrow or a loop reaches past the nodes' own boxes.
  const gap = 2 * SPACING;
  const content = transplant(document, 1, toClearPaper(session, extentOf(document), [box[2] + gap, box[1]], gap));
  session.perform(insertion(content));
  session.camera.reveal(grow(union([box, session.boxOf(new Set(idsOfContent(content))) ?? box]) ?? box, SPACING / 2));
}
