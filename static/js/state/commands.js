/** What the keys, the buttons and the gestures ask of a session. */

import { newId } from "../lib/ids.js";
import { about, say, sayEnds, withdraw } from "./corrections.js";
import { centre, diagonal, grow } from "./geometry.js";
import { insertion, transplant } from "./inserting.js";
import { Move, withLabels } from "./moving.js";

/** @import { Change, Correction, Part, Stroke, XY } from "../types.js" */
/** @import { Session } from "./session.js" */

/** @param {Session} session */
export function fitAll(session) {
  const box = session.extent;
  if (!box) return session.camera.set(0, 0, 1);
  // Several strokes within a few units came from a file whose units are inches or the like.
  const tiny = session.drawing.strokes.size > 2 && diagonal(box) > 0 && diagonal(box) < 40;
  session.camera.fit(box, tiny ? Infinity : 1.25);
}

/** Whether the drawing can take this many more strokes. If not, the user is told. @param {Session} session @param {number} count */
export function hasRoom(session, count) {
  const { strokes } = session.limits;
  if (session.drawing.strokes.size + count <= strokes) return true;
  session.notify(`A drawing holds at most ${strokes.toLocaleString("en")} strokes. Erase some, or start another.`);
  return false;
}

/** @param {Session} session @param {Stroke} stroke */
export function addStroke(session, stroke) {
  return hasRoom(session, 1) ? session.perform([{ op: "add", strokes: [stroke] }]) : null;
}

/** Erases strokes and typed labels. A typed label goes with the last of its owner's ink. @param {Session} session @param {Set<string>} ids */
export function erase(session, ids) {
  const { drawing } = session;
  const typed = [...drawing.corrections.values()].filter(
    ({ id, type, strokes }) =>
      type === "label" && (ids.has(id) || (strokes.length && strokes.every((s) => ids.has(s)))),
  );
  return session.perform([{ op: "erase", strokes: drawing.pick(ids).map(({ id }) => id) }, ...withdraw(typed)]);
}

/** @param {Session} session */
export function deleteSelection(session) {
  erase(session, new Set([...session.selection, ...withLabels(session)]));
}

/** @param {Session} session */
export function selectAll(session) {
  const free = session.board.typed.filter(({ correction }) => correction.at).map(({ correction }) => correction.id);
  session.set({ tool: "select" });
  session.select([...session.drawing.strokes.keys(), ...free]);
}

/** @param {Session} session @param {XY} by In screen pixels. */
export function nudge(session, [x, y]) {
  session.perform(new Move(session).changes([x / session.camera.zoom, y / session.camera.zoom]));
}

/** Copies the selection, with its labels and corrections, to just beside it. @param {Session} session */
export function duplicate(session) {
  const { drawing, selection, camera } = session;
  const ids = withLabels(session);
  const box = session.boxOf(new Set([...ids, ...selection]));
  if (!box || session.readOnly || session.frozenInk || !hasRoom(session, ids.size)) return;
  const strokes = [...drawing.strokes.values()].filter(({ id }) => ids.has(id));
  const corrections = [...drawing.corrections.values()].filter((said) => said.strokes.length || selection.has(said.id));
  // A copy on top of its original would be read as one tangled symbol.
  const copy = transplant({ strokes, corrections }, 1, [box[2] - box[0] + 40 / camera.zoom, 0]);
  session.perform(insertion(copy));
  session.select([...copy.strokes, ...copy.corrections.filter((said) => said.at)].map(({ id }) => id));
  camera.reveal(session.boxOf(session.selection) ?? box);
}

/** Says that the selected strokes are one symbol. @param {Session} session @param {string} kind */
export function declare(session, kind) {
  const { drawing, board, selection } = session;
  const all = drawing.pick(selection).map(({ id }) => id);
  // A lasso round a node cannot help taking in its label, which should stay a label.
  const shape = all.filter((id) => board.byStroke.get(id)?.kind !== "text");
  const strokes = kind === "text" || kind === "other" || !shape.length ? all : shape;
  if (!strokes.length) return;
  const arrow = board.kinds.arrows.includes(kind);
  const overruled = about(drawing, strokes).filter(({ type }) =>
    type === "ends" ? !arrow : (type === "text" || type === "owner") && kind !== "text",
  );
  session.perform([...withdraw(overruled), ...say(drawing, { type: "symbol", strokes, kind })]);
  session.select(strokes);
}

/** @param {Session} session @param {Part} label @param {string} text */
export function relabel(session, label, text) {
  session.perform(say(session.drawing, { type: "text", strokes: label.ids, text }));
}

/** Settles a doubt in the recogniser's favour. @param {Session} session @param {Part} part */
export function confirm(session, part) {
  const { drawing, board } = session;
  const changes = say(drawing, { type: "symbol", strokes: part.ids, kind: part.kind });
  if (part.text) changes.push(...say(drawing, { type: "text", strokes: part.ids, text: part.text }));
  if (part.target) changes.push(...sayEnds(drawing, part, board.part(part.source), board.part(part.target)));
  session.perform(changes);
}

/** @param {Session} session @param {Part} arrow */
export function reverse(session, arrow) {
  const { drawing, board } = session;
  session.perform(sayEnds(drawing, arrow, board.part(arrow.target), board.part(arrow.source)));
}

/** @param {Session} session @param {Part} arrow @param {"source" | "target"} end @param {Part | undefined} node */
export function reattach(session, arrow, end, node) {
  const { drawing, board } = session;
  const ends = { source: board.part(arrow.source), target: board.part(arrow.target), [end]: node };
  session.perform(sayEnds(drawing, arrow, ends.source, ends.target));
}

/** Selects a part and brings it into view. @param {Session} session @param {Part} part */
export function visit(session, part) {
  const box = session.board.boxOf(part);
  if (box) session.camera.reveal(grow(box, 30 / session.camera.zoom));
  session.select(part.ids);
}

/** Selects the next doubtful symbol, or the previous. @param {Session} session @param {1 | -1} step */
export function nextDoubt(session, step) {
  const { parts, doubts } = session.board;
  if (!doubts.length) {
    session.select([]);
    return session.notify("Nothing is doubtful.");
  }
  // Counted among all parts, since the one just corrected is no longer doubtful.
  const here = session.selectedPart ? parts.indexOf(session.selectedPart) : step > 0 ? -1 : parts.length;
  const ordered = step > 0 ? doubts : doubts.toReversed();
  visit(session, ordered.find((part) => (parts.indexOf(part) - here) * step > 0) ?? ordered[0]);
}

/**
 * A label to be typed: where, what it says now, and the changes that make it say something else.
 * @typedef {{at: XY, text: string, changes: (text: string) => Change[]}} Typing
 */

/** @param {Correction} correction @param {XY} at @returns {Typing} */
export function typingOfTyped(correction, at) {
  return {
    at,
    text: correction.text ?? "",
    changes: (text) => (text ? [{ op: "correct", correction: { ...correction, text } }] : withdraw([correction])),
  };
}

/** Typing on a part, or with none on a blank spot. @param {Session} session @param {Part | undefined} part @param {XY} at @returns {Typing} */
export function typingOf({ drawing, board }, part, at) {
  const written = part?.kind === "text" ? part : part && board.labelsOf(part).find((label) => label.ids.length > 0);
  if (written) {
    const box = board.boxOf(written);
    return {
      at: box ? centre(box) : at,
      text: written.text ?? "",
      changes: (text) =>
        text ? say(drawing, { type: "text", strokes: written.ids, text }) : [{ op: "erase", strokes: written.ids }],
    };
  }
  if (!part?.ids.length || !board.kinds.labelled.includes(part.kind)) {
    return typingOfTyped({ id: newId(), type: "label", strokes: [], at }, at);
  }
  const typed = board.typed.find(({ correction }) => correction.strokes.some((id) => part.ids.includes(id)));
  if (typed) return typingOfTyped(typed.correction, typed.at);
  const box = board.isNode(part) && board.boxOf(part);
  return typingOfTyped({ id: newId(), type: "label", strokes: part.ids }, box ? centre(box) : at);
}

/** Opens the selected symbol's label for typing. @param {Session} session */
export function typeOnSelection(session) {
  const box = session.boxOf(session.selection);
  const typed = session.board.typed.find(({ correction }) => session.selection.has(correction.id));
  if (box && session.selectedPart) session.emit("type", typingOf(session, session.selectedPart, centre(box)));
  else if (typed && session.selection.size === 1) session.emit("type", typingOfTyped(typed.correction, typed.at));
}
