/** The lines of placed symbols. They follow recognition/placed.py, so what is seen is what is recognised. */

import { boxOf, centre, edgeOf, lineOf, pointsOf, shifted, sizeOf, stepOf } from "./geometry.js";
import { linesOfPath } from "./paths.js";

/** @import { Box, Ink, Kind, Placed, Shape, XY } from "../types.js" */

/** What a connector's end holds on to. @typedef {{points: XY[], box: Box, kind?: Kind}} Anchor */

/** The length of an arrow that has a node at one end and nothing else, in widths of that node. */
const STUB = 0.8;
/** How far two arrows between one pair of nodes bow apart, as a share of their length. */
const BOW = 0.14;

/** What stands in for a kind that the server does not list. @type {Kind} */
export const PLAIN = {
  name: "",
  title: "",
  family: "node",
  tone: "ink",
  size: [1, 1],
  outline: "M0 0L1 0L1 1L0 1L0 0",
  pins: [],
  labelled: true,
  sourceless: false,
};

/** Whether a kind is a plain box with pins, which only their names and its title tell from others. @param {Kind} kind */
export const isBlock = ({ pins, outline }) => pins.length > 0 && linesOfPath(outline)[0]?.length === 5;

/** A place given in shares of a box. @param {Box} box @param {XY} shares @returns {XY} */
export const within = (box, [x, y]) => [box[0] + x * (box[2] - box[0]), box[1] + y * (box[3] - box[1])];

/** @param {Placed} placed @param {Kind} kind @param {XY[][]} lines @returns {Ink} */
function inkOf(placed, kind, lines) {
  const line = lineOf(lines[0]);
  const heads = kind.family === "arrow" ? (placed.heads ?? 1) : 0;
  /** @type {Shape} */
  const shape = { placed, kind, lines, heads, dashed: placed.dashed ?? false };
  return { id: placed.id, ...line, box: (kind.family === "node" && placed.box) || boxOf(line), dx: 0, dy: 0, shape };
}

/** @param {Placed} placed @param {Kind} kind @param {Box} box */
export function nodeOf(placed, kind, box) {
  const [width, height] = kind.size;
  const lines = linesOfPath(kind.outline).map((line) => line.map(([x, y]) => within(box, [x / width, y / height])));
  return inkOf({ ...placed, box }, kind, lines);
}

/** @param {Ink[]} ink A placed node, or the strokes of a drawn one. @returns {Anchor | undefined} */
export function anchorOf(ink) {
  const points = ink.flatMap(pointsOf);
  const shape = ink[0]?.shape;
  return ink.length ? { points, box: shape ? ink[0].box : boxOf(lineOf(points)), kind: shape?.kind } : undefined;
}

/** The points of an arc from one point to another, whose middle is off theirs by `bulge`. @param {XY} from @param {XY} to @param {XY} bulge @param {number[]} shares */
export const arc = (from, to, bulge, shares) =>
  shares.map((t) => shifted(shifted(from, stepOf(from, to), t), bulge, 4 * t * (1 - t)));

/** A loop on a node, on the side that `angle` points to. @param {Box} box @param {number} [angle] @returns {XY[]} */
export function loopOn(box, angle = -Math.PI / 2) {
  const [width, height] = sizeOf(box);
  const rim = shifted(centre(box), [width * Math.cos(angle), height * Math.sin(angle)], 0.5);
  const middle = shifted(rim, [Math.cos(angle), Math.sin(angle)], 0.275 * width);
  return Array.from({ length: 11 }, (_, i) => {
    const round = angle + Math.PI / 2 + 2.6 + 0.422 * i;
    return shifted(middle, [Math.cos(round), Math.sin(round)], width / 4);
  });
}

/** @param {Kind} kind @param {(Anchor | undefined)[]} anchors @param {(XY | undefined)[]} ends @param {boolean} loop @param {boolean} twoWay @returns {XY[]} */
function usualBends(kind, [source, target], [from, to], loop, twoWay) {
  if (source && loop) return loopOn(source.box);
  if (from && to && kind.family === "wire") return [from[1], to[1]].map((y) => [(from[0] + to[0]) / 2, y]);
  if (from && to) {
    const [dx, dy] = stepOf(from, to);
    return twoWay ? arc(from, to, [BOW * dy, -BOW * dx], [0.3, 0.4, 0.5, 0.6, 0.7]) : [];
  }
  const node = target ?? source;
  return node ? [shifted(centre(node.box), [target ? -1 : 1, 0], (0.5 + STUB) * sizeOf(node.box)[0])] : [];
}

/**
 * An arrow or a wire, or nothing if it has nowhere to run.
 * @param {Placed} placed
 * @param {Kind} kind
 * @param {(id: string) => Anchor | undefined} find
 * @param {boolean} [twoWay] Another connector joins the same nodes the other way.
 */
export function connectorOf(placed, kind, find, twoWay = false) {
  const anchors = [placed.source, placed.target].map((id) => (id ? find(id) : undefined));
  const pins = [placed.source_pin, placed.target_pin].map((name, i) => {
    const [anchor, pin] = [anchors[i], anchors[i]?.kind?.pins.find((each) => each.name === name)];
    return anchor && pin && within(anchor.box, pin.at);
  });
  const ends = anchors.map((anchor, i) => pins[i] ?? (anchor && centre(anchor.box)));
  const loop = placed.source === placed.target;
  const bends = placed.path?.length ? placed.path : usualBends(kind, anchors, ends, loop, twoWay);
  const route = [ends[0], ...bends, ends[1]].filter((point) => point !== undefined);
  if (route.length < 2) return undefined;
  const last = route.length - 1;
  if (anchors[0] && !pins[0]) route[0] = edgeOf(anchors[0].points, route[0], route[1]);
  if (anchors[1] && !pins[1]) route[last] = edgeOf(anchors[1].points, route[last], route[last - 1]);
  return inkOf(placed, kind, [route]);
}

/** Tells whether a connector has an opposite among these. @param {Iterable<Placed>} all */
export function opposed(all) {
  const pairs = new Set([...all].map(({ source, target }) => `${source} ${target}`));
  return (/** @type {Placed} */ { source, target }) => pairs.has(`${target} ${source}`);
}

/**
 * The lines of a drawing's placed symbols. One that looks as it did is the same object as before.
 * @param {import("./drawing.js").Drawing} drawing
 * @param {import("./notations.js").Notations} notations
 * @param {(id: string) => Ink[]} drawn The strokes of the symbol that holds a stroke.
 * @param {Map<string, Ink>} before
 */
export function shapesOf(drawing, notations, drawn, before) {
  /** @type {Map<string, Ink>} */
  const shapes = new Map();
  if (!drawing.placed.size) return shapes;
  const all = corrected(drawing);
  /** @param {Ink | undefined} ink */
  const keep = (ink) => {
    const old = ink && before.get(ink.id);
    const same = old && `${old.x} ${old.y}` === `${ink.x} ${ink.y}` && sameJson(old.shape?.placed, ink.shape?.placed);
    if (ink) shapes.set(ink.id, same ? old : ink);
  };
  const kindOf = (/** @type {Placed} */ { kind }) => notations.kind(kind) ?? PLAIN;
  for (const placed of all) {
    if (placed.box && kindOf(placed).family === "node") keep(nodeOf(placed, kindOf(placed), placed.box));
  }
  const nodes = new Map(shapes);
  const find = (/** @type {string} */ id) => anchorOf(nodes.has(id) ? [/** @type {Ink} */ (nodes.get(id))] : drawn(id));
  const twoWay = opposed(all);
  for (const placed of all) if (!nodes.has(placed.id)) keep(connectorOf(placed, kindOf(placed), find, twoWay(placed)));
  return shapes;
}

/** @param {unknown} a @param {unknown} b */
const sameJson = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);

/** The placed symbols with what a question's answer or a run panel has said of their looks. @param {import("./drawing.js").Drawing} drawing */
function corrected(drawing) {
  const all = new Map(drawing.placed);
  for (const { type, strokes, kind, name = "", value } of drawing.corrections.values()) {
    const placed = strokes.length === 1 && all.get(strokes[0]);
    if (placed && type === "symbol" && kind) all.set(placed.id, { ...placed, kind });
    if (placed && type === "detail" && ["heads", "dashed"].includes(name))
      all.set(placed.id, { ...placed, [name]: value });
  }
  return [...all.values()];
}
