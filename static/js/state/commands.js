/** What the keys, the buttons and the gestures ask of a session: adding, erasing and moving. */

import { about, isSweeping, withdraw } from "./corrections.js";
import { withLabels } from "./following.js";
import { cheapest, diagonal, lengthOf } from "./geometry.js";
import { hasRoom } from "./inserting.js";
import { Move } from "./moving.js";
import { untyped } from "./typing.js";

/** @import { Change, Stroke, XY } from "../types.js" */
/** @import { Session } from "./session.js" */

/** @param {Session} session */
export function fitAll(session) {
  const box = session.extent;
  if (!box) return session.camera.set(0, 0, 1);
  // Several strokes within a few units came from a file whose units are inches or the like.
  const tiny = session.drawing.size > 2 && diagonal(box) > 0 && diagonal(box) < 40;
  session.camera.fit(box, tiny ? Infinity : 1.25);
}

/** @param {Session} session @param {Stroke} stroke */
export function addStroke(session, stroke) {
  session.follow(stroke.id);
  return hasRoom(session, 1) ? session.perform([{ op: "add", strokes: [stroke] }]) : null;
}

/** A placed connector goes with its node, or holds on to what is left of a drawn one. @param {Session} session @param {Set<string>} gone Gains the connectors that go. @returns {Change[]} */
function releasing({ drawing, board }, gone) {
  return [...drawing.placed.values()].flatMap((placed) => {
    const lost = /** @type {const} */ (["source", "target"]).filter((end) => gone.has(placed[end] ?? ""));
    if (!lost.length || gone.has(placed.id)) return [];
    const left = lost.map((end) =>
      board.byStroke.get(placed[end] ?? "")?.ids.find((id) => !gone.has(id) && drawing.has(id)),
    );
    if (left.includes(undefined)) gone.add(placed.id);
    const fields = Object.fromEntries(lost.map((end, i) => [end, left[i]]));
    return gone.has(placed.id) ? [] : { op: "amend", strokes: [placed.id], fields };
  });
}

/** What was said of an arrow must not go on making one of the head that is left when its shaft is erased. @param {Session} session @param {Set<string>} gone */
function beheaded({ drawing, board }, gone) {
  const arrows = new Set([...gone].flatMap((id) => board.byStroke.get(id) ?? []).filter((part) => board.isArrow(part)));
  const broken = [...arrows].filter(({ ids }) => {
    const shaft = cheapest(drawing.pick(ids), (stroke) => -lengthOf(stroke));
    return shaft && gone.has(shaft.id) && drawing.pick(ids).some(({ id }) => !gone.has(id));
  });
  return broken.flatMap(({ ids }) => ids);
}

/** The changes that erase strokes, placed symbols and typed labels. A label that was typed on something goes with it. @param {Session} session @param {Iterable<string>} ids @returns {Change[]} */
export function erasure(session, ids) {
  const { drawing, typedLabels } = session;
  const gone = new Set(ids);
  const released = releasing(session, gone);
  const allGone = (/** @type {string[]} */ own) =>
    own.length > 0 && own.every((id) => gone.has(id) || !drawing.has(id));
  const typed = typedLabels.filter(
    ({ id, correction, owner }) => gone.has(id) || (allGone(owner) && (correction.strokes.length || correction.owner)),
  );
  const stale = about(drawing, [...[...gone].filter((id) => drawing.placed.has(id)), ...beheaded(session, gone)]);
  const dropped = stale.filter((said) => !isSweeping(said) && !typed.some(({ id }) => id === said.id));
  /** @type {Change[]} */
  const changes = [
    ...released,
    { op: "erase", strokes: [...gone].filter((id) => drawing.has(id)) },
    ...typed.flatMap(({ correction, owner }) =>
      allGone(owner) ? withdraw([correction]) : untyped(drawing, correction),
    ),
    ...withdraw(dropped),
  ];
  return changes.filter((change) => change.op !== "uncorrect" || drawing.corrections.has(change.correction));
}

/** @param {Session} session @param {Iterable<string>} ids */
export function erase(session, ids) {
  return session.perform(erasure(session, ids));
}

/** @param {Session} session */
export function deleteSelection(session) {
  erase(session, withLabels(session, session.selection));
}

/** @param {Session} session */
export function selectAll(session) {
  const free = session.typedLabels.filter(({ correction }) => correction.at);
  session.set({ tool: "select" });
  session.select([...session.board.items, ...free].map(({ id }) => id));
}

/** @param {Session} session @param {XY} by In screen pixels. */
export function nudge(session, [x, y]) {
  session.perform(new Move(session).changes([x / session.camera.zoom, y / session.camera.zoom]));
}
