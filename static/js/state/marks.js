/** Which badges stand on the drawing: kinds, doubts, problems, lapsed corrections and an arrow's handles. */

import { visit } from "./commands.js";
import { describe, named, withdraw } from "./corrections.js";
import { centre, lineOf, pointsAt } from "./geometry.js";
import { titleOf, toneOf } from "./kinds.js";

/** @import { Correction, Mark, Part, Problem, XY } from "../types.js" */
/** @import { Session } from "./session.js" */

/** A symbol narrower than this on screen, in pixels, gets no tag. */
const TAGGED_SIZE = 28;

/** @param {Session} session @param {Part | undefined} part @returns {XY | undefined} */
function shoulderOf({ board }, part) {
  const box = part && board.boxOf(part);
  if (part?.path && board.isCurrent(part)) return pointsAt(lineOf(part.path), [0.35])[0];
  return box ? [box[2], box[1]] : undefined;
}

/** @param {Session} session @param {Problem} problem */
export function placeOfProblem(session, { at, symbols }) {
  const part = session.board.part(symbols[0]);
  if (at) return at;
  if (part?.path) return part.path[part.target ? 0 : part.path.length - 1];
  const box = part && session.board.boxOf(part);
  return box ? /** @type {XY} */ ([box[2], box[3]]) : undefined;
}

/** @param {Session} session @param {Problem} problem */
export function visitProblem(session, problem) {
  const at = placeOfProblem(session, problem);
  const part = session.board.part(problem.symbols[0]);
  if (part?.ids.length && !session.readOnly) return visit(session, part);
  if (at) session.camera.reveal([...at, ...at]);
  session.notify(problem.message);
}

/** @param {Correction} correction */
export function lapseOf(correction) {
  return `Your correction of ${describe(correction)} has lapsed: it no longer fits the ink.`;
}

/** @param {Session} session @returns {Mark[]} */
export function marksOf(session) {
  const { board, drawing, camera, view, lifted } = session;
  if (lifted.size && session.wet.carried) return [];
  /** @type {Mark[]} */
  const marks = [];
  const parts = view === "ink" ? [] : board.parts.filter((part) => part.ids.length && board.isCurrent(part));
  for (const part of parts) {
    const tap = () => session.select(part.ids);
    const tagged = view === "recognised" && !session.lights.marks && (board.isNode(part) || part.kind === "other");
    const box = tagged && board.boxOf(part);
    if (box && (box[2] - box[0]) * camera.zoom >= TAGGED_SIZE) {
      const text = `${titleOf(part.kind)}${part.corrected ? " ✓" : ""}`;
      const room = ((box[2] - box[0]) * camera.zoom) / 2;
      marks.push({ key: part.id, type: "tag", at: [box[0], box[1]], text, tone: toneOf(part.kind), room, tap });
    }
    // The tidy view underlines a doubtful label, which it may have set far from its ink.
    const at = part.doubtful && !(view === "tidy" && part.kind === "text") && shoulderOf(session, part);
    if (at) marks.push({ key: part.id, type: "doubt", at, text: "?", tap });
  }
  for (const [index, problem] of (view === "ink" ? [] : board.problems).entries()) {
    const at = placeOfProblem(session, problem);
    if (at) marks.push({ key: `${index}`, type: "problem", at, text: "!", tap: () => visitProblem(session, problem) });
  }
  for (const correction of view === "ink" ? [] : board.lapsed) {
    const [left] = drawing.pick(named(correction));
    const dismiss = { label: "Dismiss", run: () => session.perform(withdraw([correction])) };
    const tap = () => session.notify(lapseOf(correction), dismiss);
    if (left) marks.push({ key: correction.id, type: "lapsed", at: centre(left.box), text: "lapsed", tap });
  }
  const arrow = session.selectedPart;
  if (arrow?.path && !session.readOnly && !session.cornering && board.isCurrent(arrow)) {
    if (!board.kinds.sourceless.includes(arrow.kind))
      marks.push({ key: "source", type: "handle", at: arrow.path[0], text: "" });
    marks.push({ key: "target", type: "handle", at: arrow.path[arrow.path.length - 1], text: "" });
  }
  return [...marks, ...(session.lights.marks ?? [])];
}
