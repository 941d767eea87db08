/** "Tidy up": a drawn diagram becomes placed symbols, as the tidy view shows it. */

import { reason } from "../lib/dom.js";
import { newId } from "../lib/ids.js";
import { visitQuestion } from "./correcting.js";
import { about, withdraw } from "./corrections.js";
import { boxOf, cheapest, lengthOf, pointsOf, resample, union } from "./geometry.js";
import { insertion, transplant } from "./inserting.js";
import { TEXT } from "./notations.js";
import { linesOfFigure } from "./shown.js";
import { isStraight } from "./stretch.js";

/** @import { Correction, Diagram, Figure, InkDocument, Part, Placed, XY } from "../types.js" */
/** @import { Session } from "./session.js" */

/** The bends by which a curved arrow is kept. */
const CURVE_BENDS = 11;

/** @param {Part} part @param {Figure[]} figures @returns {XY[] | undefined} */
function bendsOf({ source, target }, figures) {
  const shaft = cheapest(figures, (figure) => -lengthOf(linesOfFigure(figure)[0]));
  const [line] = linesOfFigure(shaft);
  const whole = shaft.d.includes("C") ? resample(line, CURVE_BENDS + 2) : pointsOf(line);
  const route = source !== target && isStraight(whole) ? [whole[0], whole[whole.length - 1]] : whole;
  const bends = route.slice(source ? 1 : 0, target ? -1 : undefined);
  return bends.length ? bends : undefined;
}

/** A diagram's nodes and arrows as placed symbols, and the parts that they replace. @param {Session} session @param {Diagram} diagram */
function fromScene({ board }, diagram) {
  /** @type {Map<string, Figure[]>} */
  const figures = new Map();
  for (const figure of board.result.tidy?.figures ?? [])
    figures.set(figure.symbol, [...(figures.get(figure.symbol) ?? []), figure]);
  const parts = diagram.symbols
    .flatMap((id) => board.part(id) ?? [])
    .filter((part) => board.kindOf(part) && figures.has(part.id));
  const placed = parts.map((part) => {
    const { id, kind, source, target, heads, dashed, details } = part;
    const own = figures.get(id) ?? [];
    const text =
      board
        .labelsOf(part)
        .map((label) => label.text ?? "")
        .join("\n")
        .trim() || undefined;
    const box = union(own.flatMap(linesOfFigure).map(boxOf)) ?? undefined;
    /** @type {Placed} */
    const symbol = { id, kind, text, details };
    return board.isNode(part)
      ? { ...symbol, box }
      : { ...symbol, source, target, heads, dashed, path: bendsOf(part, own) };
  });
  return { document: { strokes: [], placed }, replaced: [...parts, ...parts.flatMap((part) => board.labelsOf(part))] };
}

/** @param {Session} session @param {Diagram} diagram @param {InkDocument} document @param {Part[]} replaced */
function replace(session, diagram, document, replaced) {
  const { drawing, board } = session;
  const content = transplant(document, 1, [0, 0]);
  const strokes = content.placed.map(({ id }) => id);
  const gone = replaced.flatMap(({ ids }) => ids);
  const typed = replaced.flatMap(({ id, kind }) => (kind === TEXT && drawing.corrections.get(id.slice(1))) || []);
  const said = new Set([...about(drawing, gone), ...typed]);
  const left = board.idsOf(diagram).filter((id) => !gone.includes(id));
  /** @type {Correction[]} */
  const kept = [...said]
    .filter(({ type }) => type === "setting" || type === "diagram")
    .map((correction) => ({ ...correction, id: newId(), strokes: [...strokes, ...left] }));
  content.corrections.push(...kept);
  session.perform([{ op: "erase", strokes: gone }, ...withdraw([...said]), ...insertion(content)]);
  session.select([]);
  session.follow(strokes[0]);
}

/** It makes the present reading final, so open questions come first. @param {Session} session @param {Diagram} diagram */
export async function tidyUp(session, diagram) {
  const { board, notations, runner } = session;
  const wait = () => session.notify("The drawing has changed since it was read. Try again in a moment.");
  if (session.outdated) return wait();
  if (diagram.questions.length) {
    visitQuestion(session, diagram.questions[0]);
    return session.notify("Answer this first: tidying up makes the reading final.");
  }
  if (!notations.kindsOf(diagram.domain).some(({ family }) => family === "wire")) {
    const { document, replaced } = fromScene(session, diagram);
    return document.placed.length ? replace(session, diagram, document, replaced) : undefined;
  }
  // Which pin a wire meets is known only to the diagram's meaning.
  const answer = await runner?.({ placed: true }, diagram.id).catch((error) => ({ refused: reason(error) }));
  if (!answer?.placed) return session.notify(answer?.refused ?? "This diagram cannot be tidied up here.");
  if (session.outdated || session.board.rev !== board.rev) return wait();
  replace(
    session,
    diagram,
    { ...answer, strokes: [] },
    diagram.symbols.flatMap((id) => board.part(id) ?? []),
  );
}
