/** Placing nodes from the palette, and joining nodes with placed arrows and wires. */

import { newId } from "../lib/ids.js";
import { amendment } from "./correcting.js";
import {
  boxAt,
  centre,
  cheapest,
  contains,
  diagonal,
  distance,
  grow,
  heading,
  lengthOf,
  shifted,
  sizeOf,
  stepOf,
} from "./geometry.js";
import { hasRoom } from "./inserting.js";
import { anchorOf, arc, connectorOf, loopOn, nodeOf, opposed, PLAIN, within } from "./shapes.js";

/** @import { Box, Ink, Kind, Part, Placed, XY } from "../types.js" */
/** @import { Session } from "./session.js" */

/** Where a connector starts or stops: on a node, or on the paper. @typedef {{at: XY, id?: string, box?: Box, kind?: Kind, domain?: string}} End */

/** In screen pixels: how near to a line a node snaps, and how near to a node an end takes hold. */
const SNAP = 8;
const HOLD = 12;
/** Ink that no result knows yet is taken for a node if it is at least this wide and tall on screen. */
const LEAST_NODE = 24;
/** A placed arrow that is bowed by less than this many pixels is straight. */
const LEAST_BOW = 10;
const BOW_SHARES = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8];

/** The middles of the nodes that others can line up with. @param {Session} session @param {Set<string>} [moving] */
export function middlesOf({ board }, moving = new Set()) {
  return board.parts.flatMap((part) => {
    const box = board.isNode(part) && !part.ids.some((id) => moving.has(id)) && board.boxOf(part);
    return box ? [centre(box)] : [];
  });
}

/** A point, drawn into line with the nearest of some others, and the lines that show it. @param {XY} point @param {XY[]} middles @param {number} zoom */
export function snapped(point, middles, zoom) {
  const matches = [0, 1].map((axis) => {
    const near = middles.filter((middle) => Math.abs(middle[axis] - point[axis]) * zoom <= SNAP);
    return cheapest(near, (middle) => distance(middle, point));
  });
  /** @type {XY} */
  const at = [matches[0]?.[0] ?? point[0], matches[1]?.[1] ?? point[1]];
  return { at, guides: matches.filter(Boolean).map((middle) => /** @type {[XY, XY]} */ ([middle, at])) };
}

/** A new node is as large as the last of its kind, so that one resizing does for all. @param {Session} session @param {Kind} kind */
export function sizeFor({ drawing }, kind) {
  const box = [...drawing.placed.values()].findLast((placed) => placed.kind === kind.name)?.box;
  return box ? sizeOf(box) : kind.size;
}

/** @param {Kind} kind @param {Box} box @returns {Placed} */
export const newNode = (kind, box) => ({ id: newId(), kind: kind.name, box });

/** The placed arrow that already runs where a new one would. The new one would hide it, so its label is opened instead. @param {Session} session @param {Placed | undefined} placed */
export function twinOf({ drawing, board }, placed) {
  const course = (/** @type {Placed} */ { kind, source, target, source_pin, target_pin }) =>
    `${kind} ${source} ${target} ${source_pin} ${target_pin}`;
  const twin =
    placed?.source && placed.target && [...drawing.placed.values()].find((other) => course(other) === course(placed));
  return twin ? board.byStroke.get(twin.id) : undefined;
}

/** Adds placed symbols as one step, and gives the last as a part. @param {Session} session @param {Placed[]} placed */
export function place(session, placed) {
  if (!placed.length || !hasRoom(session, placed.length) || !session.perform([{ op: "add", strokes: [], placed }]))
    return;
  const { id } = placed[placed.length - 1];
  session.follow(id);
  return session.board.byStroke.get(id);
}

/** @param {Session} session @param {Part} node @param {XY} at @returns {End} */
export function endOn({ board }, node, at) {
  // The server aims at the one stroke that is named, and the longest is most like the whole node.
  const { id, shape } = cheapest(board.pick(node.ids), (ink) => -lengthOf(ink));
  return { at, id, box: board.boxOf(node) ?? undefined, kind: shape?.kind, domain: board.domainOf(node) };
}

/** @param {Session} session @param {XY} at @returns {End} */
export function endAt(session, at) {
  const { board, drawing, camera } = session;
  const node = board.nodeAt(at, HOLD / camera.zoom);
  if (node) return endOn(session, node, at);
  const unread = [...drawing.strokes.values()].filter(
    ({ id, box }) =>
      !board.known.has(id) &&
      Math.min(...sizeOf(box)) * camera.zoom >= LEAST_NODE &&
      contains(grow(box, HOLD / camera.zoom), at),
  );
  const stroke = cheapest(unread, ({ box }) => diagonal(box));
  return stroke ? { at, id: stroke.id, box: stroke.box } : { at };
}

/** The pin of a placed node that is nearest to an end. @param {End} end @param {boolean} [output] Only those that are, or are not, outputs, if it has any. */
function pinOf({ at, box, kind }, output) {
  const suited = kind?.pins.filter((pin) => pin.output === output) ?? [];
  return box && cheapest(suited.length ? suited : (kind?.pins ?? []), (pin) => distance(within(box, pin.at), at));
}

/** The kind of connector that suits two ends. @param {Session} session @param {End} from @param {End} to */
function connectorKind({ notations, kind, diagram, drawing }, from, to) {
  const chosen = notations.kind(kind ?? "");
  if (chosen && chosen.family !== "node") return chosen;
  const domain = [from.domain, to.domain, drawing.domain, diagram?.domain].find((name) => notations.table[name ?? ""]);
  const kinds = notations.kindsOf(domain ?? Object.keys(notations.table)[0]).filter(({ family }) => family !== "node");
  return kinds.find(({ sourceless }) => sourceless === Boolean(!from.id && to.id)) ?? kinds[0];
}

/** The side of a node that has most room for a loop, the top if it is free. @param {Session} session @param {End} end @param {Box} box */
function roomiestSide({ board }, { id }, box) {
  const node = board.byStroke.get(id ?? "")?.id;
  const taken = board.parts.flatMap(({ source, target, path = [] }) => {
    const touches = [source === node && path[0], target === node && path[path.length - 1]];
    return touches.flatMap((point) => (point ? heading(centre(box), point) : []));
  });
  const crowding = (/** @type {number} */ side) => taken.filter((angle) => Math.cos(angle - side) > 0.6).length;
  return cheapest([-Math.PI / 2, Math.PI / 2, 0, Math.PI], crowding);
}

/** The bends that take a straight arrow round the nodes in its way, if any are. @param {Session} session @param {Box} from @param {Box} to */
function detour({ board }, from, to) {
  const [a, b] = [centre(from), centre(to)];
  const probes = arc(
    a,
    b,
    [0, 0],
    Array.from({ length: 19 }, (_, i) => (i + 1) / 20),
  );
  const blocking = board.parts.flatMap((part) => {
    const box = board.isNode(part) && board.boxOf(part);
    return box && !contains(box, a) && !contains(box, b) && probes.some((probe) => contains(box, probe)) ? [box] : [];
  });
  if (!blocking.length) return undefined;
  const [dx, dy] = stepOf(a, b);
  const share = (1.1 * Math.max(...blocking.map(diagonal))) / distance(a, b);
  return arc(a, b, [share * dy, -share * dx], BOW_SHARES);
}

/**
 * What a drag from one end to another places, the connector last.
 * An arrow from a node to the paper brings a new node with it, and one from a node to itself is a loop.
 * @param {Session} session @param {End} from @param {End} to @returns {Placed[]}
 */
export function connection(session, from, to) {
  const kind = connectorKind(session, from, to);
  const [id, name] = [newId(), kind.name];
  if (kind.family === "wire") return from.id && from.id === to.id ? [] : [{ id, kind: name, ...wireBetween(from, to) }];
  if (kind.sourceless) {
    const [node, tail] = to.id ? [to, from] : [from, to];
    return node.id ? [{ id, kind: name, target: node.id, ...(!tail.id && { path: [tail.at] }) }] : [];
  }
  if (!from.id || !from.box) return [{ id, kind: name, target: to.id, path: to.id ? [from.at] : [from.at, to.at] }];
  if (to.id && to.box) {
    const path =
      to.id === from.id ? loopOn(from.box, roomiestSide(session, from, from.box)) : detour(session, from.box, to.box);
    return [{ id, kind: name, source: from.id, target: to.id, path }];
  }
  const [first] = session.notations.kindsOf(from.domain ?? session.notations.domainOf(name));
  const node = newNode(
    first,
    boxAt(snapped(to.at, middlesOf(session), session.camera.zoom).at, sizeFor(session, first)),
  );
  return [node, { id, kind: name, source: from.id, target: node.id }];
}

/** A wire runs from an output to an input, whichever way it was dragged. @param {End} from @param {End} to @returns {Partial<Placed>} */
function wireBetween(from, to) {
  const start = pinOf(from);
  const backwards = start ? !start.output : Boolean(pinOf(to)?.output);
  const [source, target] = backwards ? [to, from] : [from, to];
  const [out, into] = [pinOf(source, true), pinOf(target, false)];
  const [first, last] = [source, target].map(({ id, kind }) => kind && id);
  const ends = { source: first, source_pin: out?.name, target: last, target_pin: into?.name };
  if (first && last) return ends;
  // An end on ink or on the paper lies where it was dropped, and is traced as a drawn wire's is.
  /** @param {End} end @param {{at: XY} | undefined} pin */
  const placeOf = ({ kind, box, at }, pin) => (kind && box ? within(box, pin?.at ?? [0.5, 0.5]) : at);
  const [a, b] = [placeOf(source, out), placeOf(target, into)];
  const x = (a[0] + b[0]) / 2;
  /** @type {XY[]} */
  const route = [a, [x, a[1]], [x, b[1]], b];
  return { ...ends, path: route.slice(first ? 1 : 0, last ? -1 : undefined) };
}

/** How placed symbols would look among those of the drawing. @param {Session} session @param {Placed[]} placed @returns {Ink[]} */
export function ghostsOf({ board, drawing, notations }, placed) {
  const kindOf = (/** @type {Placed} */ { kind }) => notations.kind(kind) ?? PLAIN;
  const nodes = placed.flatMap((each) => (each.box ? nodeOf(each, kindOf(each), each.box) : []));
  /** @param {string} id */
  const find = (id) =>
    anchorOf([...nodes.filter((node) => node.id === id), ...board.pick(board.byStroke.get(id)?.ids ?? [id])]);
  const twoWay = opposed(drawing.placed.values());
  return [
    ...nodes,
    ...placed.flatMap((each) => (each.box ? [] : (connectorOf(each, kindOf(each), find, twoWay(each)) ?? []))),
  ];
}

/** A placed connector's fields once one of its ends is dropped elsewhere. @param {Session} session @param {Part} part @param {"source" | "target"} end @param {End} to */
export function rerouted(session, part, end, to) {
  const { board, drawing } = session;
  const placed = drawing.placed.get(part.placed ?? "");
  const other = end === "source" ? "target" : "source";
  const at = (end === "source" ? part.path?.at(-1) : part.path?.[0]) ?? to.at;
  const node = board.part(part[other]);
  const fixed = node ? endOn(session, node, at) : { at };
  const [from, onto] = end === "source" ? [to, fixed] : [fixed, to];
  /** @type {Partial<Placed>} */
  let now = { source: from.id, target: onto.id };
  if (board.isWire(part)) now = wireBetween(from, onto);
  else if (!from.box || !onto.box) now.path = [from, onto].filter(({ id }) => !id).map((each) => each.at);
  else now.path = from.id === onto.id ? loopOn(from.box) : detour(session, from.box, onto.box);
  const { source = null, target = null, source_pin = null, target_pin = null, path = null } = now;
  return placed && { source, target, source_pin, target_pin, path };
}

/** A placed connector's bends once its middle is dragged to a point. @param {Session} session @param {Part} part @param {XY} point @returns {XY[] | null} */
export function bowed({ board, camera }, part, point) {
  const { source, target, path = [] } = part;
  const boxes = [source, target].map((id) => board.part(id)).map((node) => node && board.boxOf(node));
  const [tail, tip] = [path[0], path[path.length - 1]];
  /** @type {(bends: XY[]) => XY[]} */
  const whole = (bends) => [...(boxes[0] ? [] : [tail]), ...bends, ...(boxes[1] ? [] : [tip])];
  if (board.isWire(part)) return whole([tail[1], tip[1]].map((y) => [point[0], y]));
  if (boxes[0] && source === target) return loopOn(boxes[0], heading(centre(boxes[0]), point));
  const [a, b] = [boxes[0] ? centre(boxes[0]) : tail, boxes[1] ? centre(boxes[1]) : tip];
  const bulge = stepOf(shifted(a, stepOf(a, b), 0.5), point);
  const outside = (/** @type {XY} */ bend) => !boxes.some((box) => box && contains(box, bend));
  const bends = whole(
    Math.hypot(...bulge) * camera.zoom < LEAST_BOW ? [] : arc(a, b, bulge, BOW_SHARES).filter(outside),
  );
  return bends.length ? bends : null;
}

/** @param {Session} session @param {Part} part @param {"source" | "target"} end @param {End} to */
export function reroute(session, part, end, to) {
  const fields = rerouted(session, part, end, to);
  if (fields && part.placed) session.perform(amendment(session, part.placed, fields));
}
