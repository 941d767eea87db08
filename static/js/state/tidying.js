/** "Tidy up": a drawn diagram becomes placed symbols, as the tidy view shows it. */

import { reason } from "../lib/dom.js";
import { newId } from "../lib/ids.js";
import { visitQuestion } from "./correcting.js";
import { about, withdraw } from "./corrections.js";
import {
  boxOf,
  centre,
  cheapest,
  contains,
  distance,
  grow,
  heading,
  lengthOf,
  pointsOf,
  resample,
  shifted,
  stepOf,
  union,
} from "./geometry.js";
import { insertion, transplant } from "./inserting.js";
import { OTHER, TEXT } from "./notations.js";
import { linesOfFigure } from "./shown.js";
import { isStraight } from "./stretch.js";

/** @import { Box, Correction, Diagram, Figure, InkDocument, Part, Placed, XY } from "../types.js" */
/** @import { Session } from "./session.js" */

/** The bends by which a curved arrow is kept. */
const CURVE_BENDS = 11;
/** A run that is this few radians off its node's middle is aimed at it. */
const AIMED = 0.1;
/** How far from its node another run keeps a bend. */
const STANDOFF = 16;

/** A placed arrow leaves its last bend for the middle of its node, so a run that ends elsewhere keeps a bend near its end. @param {XY} end @param {XY} bend @param {Box | undefined} node @returns {XY[]} */
function lastBend(end, bend, node) {
  if (!node || !contains(grow(node, STANDOFF), end)) return [end];
  const aimed = Math.cos(heading(bend, end) - heading(bend, centre(node))) > Math.cos(AIMED);
  return aimed ? [] : [shifted(end, stepOf(end, bend), Math.min(0.5, STANDOFF / distance(end, bend)))];
}

/** @param {Figure[]} figures An arrow's. @param {(Box | undefined)[]} nodes Its source's box and its target's. @returns {XY[] | undefined} */
function bendsOf(figures, [source, target]) {
  const shaft = cheapest(figures, (figure) => -lengthOf(linesOfFigure(figure)[0]));
  const [line] = linesOfFigure(shaft);
  const curved = shaft.d.includes("C");
  const whole = curved ? resample(line, CURVE_BENDS + 2) : pointsOf(line);
  const route = isStraight(whole) ? [whole[0], whole[whole.length - 1]] : whole;
  const [first, last] = [route, route.toReversed()].map(([end, bend], i) => {
    const node = i ? target : source;
    return node && (curved || route.length === 2) ? [] : lastBend(end, bend, node);
  });
  const bends = [...first, ...route.slice(1, -1), ...last];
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
  /** @param {string | undefined} id */
  const boxFor = (id) => union((figures.get(id ?? "") ?? []).flatMap(linesOfFigure).map(boxOf)) ?? undefined;
  const placed = parts.map((part) => {
    const { id, kind, source, target, heads, dashed, details } = part;
    const own = figures.get(id) ?? [];
    const text =
      board
        .labelsOf(part)
        .map((label) => label.text ?? "")
        .join("\n")
        .trim() || undefined;
    /** @type {Placed} */
    const symbol = { id, kind, text, details };
    return board.isNode(part)
      ? { ...symbol, box: boxFor(id) }
      : { ...symbol, source, target, heads, dashed, path: bendsOf(own, [source, target].map(boxFor)) };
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
  const parts = diagram.symbols.flatMap((id) => board.part(id) ?? []).filter(({ kind }) => kind !== OTHER);
  replace(session, diagram, { ...answer, strokes: [] }, parts);
}
