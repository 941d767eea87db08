/** Saying what a symbol is, and answering questions. A placed symbol is changed itself, and a drawn one corrected. */

import { about, isKept, isSweeping, say, sayEnds, setDetail, withdraw } from "./corrections.js";
import { grow } from "./geometry.js";
import { OTHER, TEXT } from "./notations.js";

/** @import { Amendment, Answer, Change, Part, Question, XY } from "../types.js" */
/** @import { Session } from "./session.js" */

/** Changes a placed symbol, and withdraws what would overrule that. @param {Session} session @param {string} id @param {Amendment} fields @returns {Change[]} */
export function amendment({ drawing }, id, fields) {
  const overruled = about(drawing, [id]).filter(
    ({ type, name = "" }) =>
      (type === "symbol" && "kind" in fields) ||
      (type === "detail" && name in fields) ||
      (type === "ends" && "target" in fields),
  );
  return [{ op: "amend", strokes: [id], fields }, ...withdraw(overruled)];
}

/** Says that the selected strokes are one symbol. @param {Session} session @param {string} kind */
export function declare(session, kind) {
  const { drawing, board, selection, notations, selectedPart } = session;
  const { family, sourceless } = notations.kind(kind) ?? {};
  if (selectedPart?.placed) {
    return session.perform(amendment(session, selectedPart.placed, { kind, ...(sourceless && { source: null }) }));
  }
  const all = drawing.pick(selection).map(({ id }) => id);
  // A lasso round a node cannot help taking in its label, which should stay a label.
  const shape = all.filter((id) => board.byStroke.get(id)?.kind !== TEXT);
  const strokes = kind === TEXT || kind === OTHER || !shape.length ? all : shape;
  if (!strokes.length) return;
  const overruled = about(drawing, strokes).filter(({ type, strokes: own }) => {
    if (type === "note") return family && own.every((id) => selection.has(id));
    return type === "ends" ? family !== "arrow" : (type === "text" || type === "owner") && kind !== TEXT;
  });
  session.perform([...withdraw(overruled), ...say(drawing, { type: "symbol", strokes, kind })]);
  session.select(strokes);
}

/** @param {Session} session @param {Part} label @param {string} text */
export function relabel(session, label, text) {
  session.perform(say(session.drawing, { type: "text", strokes: label.ids, text }));
}

/** @param {Session} session @param {Part} arrow @param {"heads" | "dashed"} name @param {number | boolean} value */
export function restyle(session, arrow, name, value) {
  session.perform(
    arrow.placed ? amendment(session, arrow.placed, { [name]: value }) : setDetail(session.drawing, arrow, name, value),
  );
}

/** @param {Session} session @param {Part} arrow */
export function reverse(session, arrow) {
  const { drawing, board } = session;
  const placed = drawing.placed.get(arrow.placed ?? "");
  if (!placed) return session.perform(sayEnds(drawing, arrow, board.part(arrow.target), board.part(arrow.source)));
  const path =
    placed.source && placed.target
      ? placed.path
      : arrow.path?.slice(placed.source ? 1 : 0, placed.target ? -1 : undefined);
  const fields = { source: placed.target ?? null, target: placed.source ?? null, path: path?.toReversed() ?? null };
  session.perform(amendment(session, placed.id, fields));
}

/** @param {Session} session @param {Part} arrow @param {"source" | "target"} end @param {Part | undefined} node */
export function reattach(session, arrow, end, node) {
  const { drawing, board } = session;
  const ends = { source: board.part(arrow.source), target: board.part(arrow.target), [end]: node };
  session.perform(sayEnds(drawing, arrow, ends.source, ends.target));
}

/** The corrections that Reset takes back from the selection. @param {Session} session */
export function resettable({ drawing, selection }) {
  return about(drawing, selection).filter(
    (said) =>
      said.type !== "label" &&
      !isKept(said) &&
      (!isSweeping(said) || (said.type === "note" && said.strokes.every((id) => selection.has(id)))),
  );
}

/** Brings a place into view, with some paper round it. @param {Session} session @param {XY} at */
export function lookAt({ camera }, at) {
  camera.reveal(grow([...at, ...at], 60 / camera.zoom));
}

/** Selects a part and brings it into view. @param {Session} session @param {Part} part */
export function visit(session, part) {
  const box = session.board.boxOf(part);
  if (box) session.camera.reveal(grow(box, 30 / session.camera.zoom));
  session.select(part.ids);
}

/** The question that is put now: the one that the user went to, or else the selected diagram's first. @param {Session} session */
export function openQuestion({ board, asked, diagram }) {
  return board.questions.find(({ id }) => id === asked) ?? diagram?.questions[0];
}

/** @param {Session} session @param {Question} question */
export function visitQuestion(session, question) {
  session.select([]);
  session.choose(session.board.diagrams.find(({ questions }) => questions.includes(question)));
  lookAt(session, question.at);
  session.set({ asked: question.id });
}

/** Goes to the next open question, or the previous. @param {Session} session @param {1 | -1} step */
export function nextQuestion(session, step) {
  const { questions } = session.board;
  if (!questions.length) return session.notify("There is no open question.");
  const here = questions.findIndex(({ id }) => id === session.asked);
  const first = openQuestion(session) ?? questions[0];
  visitQuestion(session, here < 0 ? first : questions[(here + step + questions.length) % questions.length]);
}

/** @param {Session} session @param {Answer} answer */
export function give(session, { corrections }) {
  session.perform(corrections.map((correction) => ({ op: "correct", correction })));
}

/**
 * Lets what the user said of an arrow's ends outlive one of its nodes. When a node is erased and drawn again, the
 * correction gains the new node's strokes. It keeps the old ones, so it also holds if the erasure is undone.
 * @param {Session} session
 * @returns {Change[]}
 */
export function mendings({ board, drawing }) {
  return board.lapsed.flatMap(({ lapsed: _, ...said }) => {
    const arrow = board.byStroke.get(said.strokes.find((id) => drawing.has(id)) ?? "");
    if (said.type !== "ends" || !arrow || !board.isArrow(arrow) || !said.source || !said.target) return [];
    const [source, target] = [said.source, said.target].map((ids) =>
      board.byStroke.get(ids.find((id) => drawing.has(id)) ?? ""),
    );
    const ends = [arrow.source, arrow.target].map((id) => board.part(id));
    const kept = source ?? target;
    const redrawn = kept && !(source && target) && ends.includes(kept) && ends.find((node) => node !== kept);
    if (!redrawn) return [];
    const end = source ? "target" : "source";
    return { op: "correct", correction: { ...said, [end]: [...(said[end] ?? []), ...redrawn.ids] } };
  });
}
