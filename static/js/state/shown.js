/** What the present view shows, so that a pointer takes hold of what is seen and of nothing else. */

import { boxOf, cheapest, contains, cornersOfBox, grow, lineOf, nearest, union } from "./geometry.js";
import { boxOfCaption } from "./labels.js";
import { TEXT } from "./notations.js";
import { linesOfPath } from "./paths.js";

/** @import { Box, Figure, Line, Part, XY } from "../types.js" */
/** @import { Session } from "./session.js" */

/** Something on show, and the ids that it stands for. A `solid` one fills its box. @typedef {{ids: string[], lines: Line[], box: Box, solid?: boolean}} Target */

/** @type {WeakMap<Figure, Line[]>} */
const parsed = new WeakMap();

/** @param {Figure} figure */
export function linesOfFigure(figure) {
  if (!parsed.has(figure)) parsed.set(figure, linesOfPath(figure.d).map(lineOf));
  return parsed.get(figure) ?? [];
}

/** The symbols that the tidy scene stands for. Notes stay as ink, and so does what has changed since. @param {Session} session @returns {Set<string>} */
export function tidied({ board, lifted, view }) {
  if (view !== "tidy" || !board.result.tidy) return new Set();
  const drawn = (/** @type {Part} */ part) =>
    part.ids.length > 0 && !board.isNote(part) && board.isCurrent(part) && !part.ids.some((id) => lifted.has(id));
  return new Set(board.parts.filter(drawn).map((part) => part.id));
}

/** @param {string[]} ids @param {Box} box @returns {Target} */
function solid(ids, box) {
  const corners = cornersOfBox(box);
  return { ids, box, lines: [lineOf([...corners, corners[0]])], solid: true };
}

/** @param {Session} session @returns {Target[]} */
export function targetsOf(session) {
  const { board } = session;
  const drawn = tidied(session);
  const { figures = [], captions = [] } = (drawn.size && board.result.tidy) || {};
  /** @type {Map<string, Line[]>} */
  const lines = new Map();
  for (const figure of figures) {
    if (drawn.has(figure.symbol))
      lines.set(figure.symbol, [...(lines.get(figure.symbol) ?? []), ...linesOfFigure(figure)]);
  }
  const idsOf = (/** @type {string} */ symbol) => board.part(symbol)?.ids ?? [];
  return [
    ...board.items
      .filter(({ id }) => !drawn.has(board.byStroke.get(id)?.id ?? ""))
      .map((ink) => ({ ids: [ink.id], lines: [ink], box: ink.box })),
    ...[...lines].map(([symbol, own]) => ({
      ids: idsOf(symbol),
      lines: own,
      box: union(own.map(boxOf)) ?? boxOf(lineOf([])),
    })),
    ...captions.filter(({ symbol }) => drawn.has(symbol)).map((each) => solid(idsOf(each.symbol), boxOfCaption(each))),
    ...session.typedLabels.map(({ id, box }) => solid([id], box)),
  ];
}

/** The id of a stroke, placed symbol or typed label at a point: one in reach, else a label or a node round it. @param {Session} session @param {XY} point @param {number} reach @returns {string | undefined} */
export function idAt(session, point, reach) {
  const { board } = session;
  /** @param {Target} target */
  const gapTo = ({ lines, box, solid }) =>
    solid ? (contains(box, point) ? reach / 2 : Infinity) : Math.min(...lines.map((line) => nearest(line, point).gap));
  const near = targetsOf(session).filter(
    (target) => contains(grow(target.box, reach), point) && gapTo(target) <= reach,
  );
  if (near.length) return cheapest(near, gapTo).ids[0];
  const drawn = tidied(session);
  const written = board.parts.find((part) => {
    const box = part.kind === TEXT && part.ids.length > 0 && !drawn.has(part.id) && board.boxOf(part);
    return box && contains(box, point);
  });
  return board.pick((written ?? board.nodeAt(point))?.ids ?? []).at(0)?.id;
}
