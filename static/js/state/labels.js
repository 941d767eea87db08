/** Typed labels: whom each belongs to, and where it stands. They come from the drawing, so they show offline too. */

import {
  boxAt,
  centre,
  contains,
  distance,
  grow,
  heading,
  lineOf,
  nearest,
  pointsAt,
  shifted,
  sizeOf,
  stepOf,
  union,
} from "./geometry.js";

/** @import { Box, Caption, Correction, Part, TypedLabel, XY } from "../types.js" */
/** @import { Board } from "./board.js" */
/** @import { Session } from "./session.js" */

/** The size of type in the drawing's units, and the least and most that it may take on screen. */
const TYPE = { size: 17, least: 9, most: 40 };
/** The mean width of a letter and the height of a line, in sizes of type. */
const LETTER = 0.54;
const LINE = 1.2;
/** Letters in a line of a label that no node confines. */
const FREE_WIDTH = 44;
const ARROW_WIDTH = 24;
/** The sizes that are tried in a node, as shares of the usual one. */
const SHRINKING = [1, 0.88, 0.76, 0.64];
/** How far the edge of a label may be from its arrow, in sizes of type. */
const REACH = 1.5;

/** The id that the server gives to the text of a placed symbol. @param {string} id */
export const ownTextOf = (id) => `placed:text:${id}`;

/** Breaks lines at spaces. @param {string} text @param {number} width In letters. */
export function wrapped(text, width) {
  return text.split("\n").flatMap((line) => {
    const [first, ...words] = line.split(" ");
    const lines = [first];
    for (const word of words) {
      if (lines[lines.length - 1].length + 1 + word.length <= width) lines[lines.length - 1] += ` ${word}`;
      else lines.push(word);
    }
    return lines;
  });
}

/** @param {string[]} lines @param {number} size @returns {XY} */
const blockOf = (lines, size) => [
  LETTER * size * Math.max(...lines.map((line) => line.length)),
  LINE * size * lines.length,
];

/** @param {Pick<Caption, "text" | "x" | "y" | "size">} caption */
export const boxOfCaption = ({ text, x, y, size }) => grow(boxAt([x, y], blockOf(text.split("\n"), size)), 0.2 * size);

/** @param {string} text @param {number} usual @param {Box} node */
function fitted(text, usual, node) {
  const [width, height] = sizeOf(node).map((side) => 0.82 * side);
  const tries = SHRINKING.map((share) => ({
    size: share * usual,
    lines: wrapped(text, width / (LETTER * share * usual)),
  }));
  const fits = tries.find(({ size, lines }) =>
    blockOf(lines, size).every((side, axis) => side <= [width, height][axis]),
  );
  return fits ?? tries[tries.length - 1];
}

/** Clear of a path's middle: on the outside of its bend, or else above it or to its right. @param {XY[]} path @param {XY} block @param {number} gap */
export function beside(path, block, gap) {
  const [before, middle, after] = pointsAt(lineOf(path), [0.48, 0.5, 0.52]);
  const angle = heading(before, after);
  /** @type {XY} */
  const normal = [Math.sin(angle), -Math.cos(angle)];
  const chord = centre([...path[0], ...path[path.length - 1]]);
  const [x, y] = distance(chord, middle) > gap ? stepOf(chord, middle) : [0.3, -1];
  const reach = (Math.abs(normal[0]) * block[0] + Math.abs(normal[1]) * block[1]) / 2 + gap;
  return shifted(middle, normal, normal[0] * x + normal[1] * y < 0 ? -reach : reach);
}

/** A place beside a path, moved out from it as far as a block of type needs. @param {XY[] | undefined} path @param {XY} at @param {XY} block @param {number} gap */
function clearOf(path, at, block, gap) {
  if (!path) return at;
  const line = lineOf(path);
  const { gap: apart, fraction } = nearest(line, at);
  if (!apart) return beside(path, block, gap);
  const [x, y] = stepOf(pointsAt(line, [fraction])[0], at).map((side) => side / apart);
  return shifted(at, [x, y], Math.max(0, (Math.abs(x) * block[0] + Math.abs(y) * block[1]) / 2 + gap - apart));
}

/** Whether a node is a frame round others. @param {Board} board @param {Part} node @param {Box} box */
function holdsNodes(board, node, box) {
  const middle = (/** @type {Part} */ part) => centre(part.box ?? [Infinity, 0, Infinity, 0]);
  return board.parts.some(
    (part) => part !== node && board.kindOf(part)?.labelled && !part.path && contains(box, middle(part)),
  );
}

/** Whose a label on the paper seems to be, until a result says. @param {Board} board @param {XY} at @param {Box} box @param {number} size */
function likelyOwner(board, at, box, size) {
  const onArrow = (/** @type {{id: string}} */ { id }) => {
    const part = board.byStroke.get(id);
    return part && board.isArrow(part);
  };
  const arrow = () => board.byStroke.get(board.strokeAt(at, REACH * size + sizeOf(box)[0] / 2, onArrow)?.id ?? "");
  return board.nodeAt(at) ?? arrow();
}

/** The corrections that are typed labels, after the texts of placed symbols. A symbol has one, the newest. @param {Session} session */
function saidLabels({ drawing, board }) {
  /** @type {Map<string, Correction>} */
  const labels = new Map();
  for (const { id, text } of drawing.placed.values()) {
    if (text) labels.set(board.byStroke.get(id)?.id ?? id, { id: ownTextOf(id), type: "label", strokes: [id], text });
  }
  for (const said of drawing.corrections.values()) {
    if (said.type !== "label") continue;
    const held = said.strokes.find((id) => drawing.has(id));
    if (held || !said.strokes.length) labels.set(held ? (board.byStroke.get(held)?.id ?? held) : said.id, said);
  }
  return [...labels.values()].filter(({ text }) => text?.trim());
}

/** @param {Board} board @param {Correction} said @param {Part | undefined} owner @param {number} usual */
function layOut(board, { text = "", strokes, at }, owner, usual) {
  const box = owner ? board.boxOf(owner) : union(board.pick(strokes).map((ink) => ink.box));
  const connector = owner && (board.isArrow(owner) || board.isWire(owner));
  const { size, lines } =
    box && !connector
      ? fitted(text, usual, box)
      : { size: usual, lines: wrapped(text, box ? ARROW_WIDTH : FREE_WIDTH) };
  const block = blockOf(lines, size);
  if (at && !strokes.length)
    return { size, lines, at: connector ? clearOf(board.pathOf(owner), at, block, 0.25 * size) : at };
  if (!box) return { size, lines, at: /** @type {XY} */ ([0, 0]) };
  if (connector) {
    const [longest] = board.pick(owner.ids).sort((a, b) => b.x.length - a.x.length);
    const path = board.pathOf(owner) ?? pointsAt(longest, [0, 0.25, 0.5, 0.75, 1]);
    return { size, lines, at: beside(path, block, 0.25 * size) };
  }
  const frame = owner && sizeOf(box)[1] > 4 * block[1] && holdsNodes(board, owner, box);
  return { size, lines, at: shifted(centre(box), [0, frame ? (block[1] + size - sizeOf(box)[1]) / 2 : 0]) };
}

/** @param {Session} session @returns {TypedLabel[]} */
export function typedLabelsOf(session) {
  const { board, drawing, camera, view } = session;
  const labels = saidLabels(session);
  if (!labels.length) return [];
  const usual = Math.max(TYPE.least, Math.min(TYPE.most, TYPE.size * camera.zoom)) / camera.zoom;
  const read = new Map(board.result.corrections?.map((said) => [said.id, said]));
  const set = new Map(view === "tidy" ? board.result.tidy?.captions.map((caption) => [caption.symbol, caption]) : []);
  return labels.map((correction) => {
    const { id, text = "", strokes, at } = correction;
    const symbol = board.part(`t${id}`);
    const known = symbol && `${read.get(id)?.at}` === `${at}`;
    const named = (strokes.length ? strokes : correction.owner)?.filter((each) => drawing.has(each));
    let owner = known ? board.part(symbol.owner) : undefined;
    if (named) owner = board.byStroke.get(named[0]);
    else if (!known && at) owner = likelyOwner(board, at, boxAt(at, blockOf([text], usual)), usual);
    if (owner && !board.boxOf(owner)) owner = undefined;
    const caption = known && symbol.text === text && (!owner || board.isCurrent(owner)) && set.get(symbol.id);
    const laid = caption
      ? { size: caption.size, lines: caption.text.split("\n"), at: /** @type {XY} */ ([caption.x, caption.y]) }
      : layOut(board, correction, owner, usual);
    const box = grow(boxAt(laid.at, blockOf(laid.lines, laid.size)), 0.2 * laid.size);
    return { id, correction, ...laid, box, owner: owner?.ids ?? named ?? [] };
  });
}
