/** Which badges stand on the drawing: how it was read, and what needs a look. Notes get none. */

import { lookAt, visit, visitQuestion } from "./correcting.js";
import { describe, named, withdraw } from "./corrections.js";
import { centre, contains, heading, lengthOf, lineOf, nearest, overlaps, pointsAt, sizeOf } from "./geometry.js";
import { handlesOf } from "./handles.js";
import { TEXT } from "./notations.js";
import { isBlock } from "./shapes.js";
import { jointsOf } from "./wiring.js";

/** @import { Box, Correction, Mark, Part, Problem, Question, XY } from "../types.js" */
/** @import { Session } from "./session.js" */

/** The least size on screen, in pixels, of a node that gets a tag, a label that gets its reading and an arrow its heading. */
const LEAST = { node: 28, label: 7, arrow: 26 };
const SHOWN_LETTERS = 48;
const BADGE_HEIGHT = 18;
/** With more symbols than this in view, their readings would be too many to show, so none is worked out. */
const MOST_READ = 300;

/** @param {Session} session @param {Problem} problem */
export function placeOfProblem(session, { at, symbols }) {
  const part = session.board.part(symbols[0]);
  if (at) return at;
  if (part?.path) return part.path[part.target ? 0 : part.path.length - 1];
  const box = part && session.board.boxOf(part);
  return box ? /** @type {XY} */ ([box[2], box[3]]) : undefined;
}

/** A badge stands at a label's shoulder, so that the writing can be read. @param {Session} session @param {Question} question @returns {XY} */
function placeOfQuestion({ board }, { at, symbols }) {
  const part = board.part(symbols[0]);
  const box = part && (part.kind === TEXT || board.isNode(part)) && board.boxOf(part);
  return box && symbols.length === 1 ? [box[2], box[1]] : at;
}

/** @param {Session} session @param {Problem} problem */
export function visitProblem(session, problem) {
  const at = placeOfProblem(session, problem);
  const part = session.board.part(problem.symbols[0]);
  if (part?.ids.length && !session.readOnly) return visit(session, part);
  if (at) lookAt(session, at);
  session.notify(problem.message);
}

/** @param {Session} session @param {Correction} correction */
export function lapseOf(session, correction) {
  return `Your correction of ${describe(session, correction)} has lapsed: it no longer fits the ink.`;
}

/** Below some writing, unless its arrow or other writing is there. @param {Box} box @param {XY[] | undefined} arrow @param {Box[]} written @param {number} zoom @returns {{at: XY, away: XY}} */
function besideWriting(box, arrow, written, zoom) {
  const [x, y] = centre(box);
  const above = arrow && pointsAt(lineOf(arrow), [nearest(lineOf(arrow), [x, y]).fraction])[0][1] > box[3];
  const [edge, way] = above ? [box[1], -1] : [box[3], 1];
  const taken = written.some((other) => contains(other, [x, edge + (way * BADGE_HEIGHT) / zoom]));
  return taken ? { at: [box[0] - 3 / zoom, y], away: [-1, 0] } : { at: [x, edge], away: [0, 1.4 * way] };
}

/** What a drawn part was taken for, where the ink and its colour do not say. @param {Session} session @param {Part} part @param {Box[]} written The boxes of the labels in view. @returns {Mark | undefined} */
function readingOf(session, part, written) {
  const { board, camera, notations, lights } = session;
  const box = board.boxOf(part);
  if (!box) return;
  const [width, height] = sizeOf(box).map((side) => side * camera.zoom);
  const [key, tap, tone] = [part.id, () => session.select(part.ids), notations.toneOf(part.kind)];
  if (part.kind === TEXT && part.text && Math.max(width, height) >= LEAST.label) {
    const words = part.text.replaceAll("\n", " ↵ ");
    const text = words.length > SHOWN_LETTERS ? `${words.slice(0, SHOWN_LETTERS - 1)}…` : words;
    const place = besideWriting(box, board.part(part.owner)?.path, written, camera.zoom);
    return { key, type: "reading", ...place, text, tone: part.doubtful ? "doubtful" : undefined, tap };
  }
  if (board.isArrow(part) && !part.placed && part.path && (part.heads ?? 1) === 1) {
    const line = lineOf(part.path);
    const [before, at, after] = pointsAt(line, [0.42, 0.45, 0.48]);
    if (lengthOf(line) * camera.zoom >= LEAST.arrow)
      return { key, type: "heading", at, text: "", tone, turn: heading(before, after), tap };
  }
  // A node that has no label is nothing but its kind.
  const kind = board.kindOf(part);
  if (
    kind?.family === "node" &&
    !kind.labelled &&
    (!part.placed || isBlock(kind)) &&
    width >= LEAST.node &&
    !lights.marks
  ) {
    return { key, type: "tag", at: [box[0], box[1]], text: notations.titleOf(part.kind), tone, room: width / 2, tap };
  }
}

/** @param {Session} session @returns {Mark[]} */
function readingsOf(session) {
  const { board, camera } = session;
  const seen = camera.visible;
  const inView = board.parts.filter((part) => part.box && part.ids.length > 0 && overlaps(part.box, seen));
  if (inView.length > MOST_READ) return [];
  const drawn = inView.filter((part) => !board.isNote(part) && board.isCurrent(part));
  const written = drawn.flatMap(({ kind, box }) => (kind === TEXT && box ? [box] : []));
  const steady = board.diagrams.filter(
    (diagram) =>
      diagram.circuit && diagram.symbols.every((id) => board.isCurrent(/** @type {Part} */ (board.part(id)))),
  );
  /** @type {Mark[]} */
  const joints = steady.flatMap(jointsOf).map(({ at, tone }) => ({ key: `${at}`, type: "joint", at, text: "", tone }));
  return [...joints, ...drawn.flatMap((part) => readingOf(session, part, written) ?? [])];
}

/** @param {Session} session @returns {Mark[]} */
function findingsOf(session) {
  const { board } = session;
  /** @type {Mark[]} */
  const marks = [];
  /** @param {{symbols: string[]}} finding */
  const stands = ({ symbols }) => symbols.flatMap((id) => board.part(id) ?? []).every((part) => board.isCurrent(part));
  for (const question of board.questions.filter(stands)) {
    const tap = () => visitQuestion(session, question);
    marks.push({ key: question.id, type: "doubt", at: placeOfQuestion(session, question), text: "?", tap });
  }
  for (const [index, problem] of board.problems.filter(stands).entries()) {
    const at = placeOfProblem(session, problem);
    if (at) marks.push({ key: `${index}`, type: "problem", at, text: "!", tap: () => visitProblem(session, problem) });
  }
  for (const correction of board.lapsed) {
    const [left] = board.pick(named(correction));
    const dismiss = { label: "Dismiss", run: () => session.perform(withdraw([correction])) };
    const tap = () => session.notify(lapseOf(session, correction), dismiss);
    if (left) marks.push({ key: correction.id, type: "lapsed", at: centre(left.box), text: "lapsed", tap });
  }
  return marks;
}

/** In groups, the least needed first. @param {Session} session @returns {Mark[][]} */
export function marksOf(session) {
  const { view, lights, wet } = session;
  if (wet.carried && session.lifted.size) return [];
  return [
    view === "recognised" ? readingsOf(session) : [],
    view === "ink" ? [] : findingsOf(session),
    [...handlesOf(session), ...(lights.marks ?? [])],
  ];
}
