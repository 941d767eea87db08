/** What hangs on some strokes and placed symbols, and how it follows them when they are moved or resized. */

import {
  centre,
  cheapest,
  contains,
  diagonal,
  distance,
  heading,
  nearest,
  pointsOf,
  resample,
  shifted,
  stepOf,
  union,
} from "./geometry.js";
import { arrowWarp, endsOf, isStraight, pathWarp, shaftOf } from "./stretch.js";

/** @import { Box, Ink, Line, Part, XY } from "../types.js" */
/** @import { Session } from "./session.js" */
/** @import { Ends, Warp } from "./stretch.js" */

/** A connector with one end on what moves, and its own warp for any warp of that. @typedef {{ink: Ink[], part?: Part, warp: (moved: Warp) => Warp}} Bend */

/** A wire's end or a small node belongs to a gate within this share of the gate's diagonal. */
const TOUCH = 0.18;
/** A node is small beside another if its diagonal is less than this share of the other's. */
const SMALL = 0.35;
/** A straight arrow that turns further than this, in radians, leaves its nodes by another side. */
const REROUTE = 0.6;

/** @param {Ink[]} ink @returns {Box} */
export const boundsOf = (ink) => union(ink.map((stroke) => stroke.box)) ?? [0, 0, 0, 0];

/** @param {Line[]} ink @param {XY} point */
const gapTo = (ink, point) => Math.min(...ink.map((line) => nearest(line, point).gap));

/** @param {Line[]} ink */
export const samplesOf = (ink) => ink.flatMap((line) => resample(line, 64));

/** These ids with the labels, written or typed, of the symbols that they make up. @param {Session} session @param {Iterable<string>} ids */
export function withLabels({ board, drawing, typedLabels }, ids) {
  const all = new Set(ids);
  /** @param {string[]} own */
  const whole = (own) => own.some((id) => all.has(id)) && own.every((id) => all.has(id) || !drawing.has(id));
  const written = board.parts.filter((part) => whole(part.ids)).flatMap((part) => board.labelsOf(part));
  // Ink that no result knows yet, as when offline, is taken for a node if it lies round a label.
  const unread = drawing.pick(all).filter(({ id }) => !board.known.has(id));
  const typed = typedLabels.filter(({ owner, at, correction }) =>
    owner.length ? whole(owner) : !correction.owner && unread.length > 0 && contains(boundsOf(unread), at),
  );
  for (const { id } of [...drawing.pick(written.flatMap((label) => label.ids)), ...typed]) all.add(id);
  return all;
}

/** Where a node's outline faces a point, a little outside it. @param {XY[]} outline @param {XY} middle @param {XY} toward */
function rim(outline, middle, toward) {
  const angle = heading(middle, toward);
  const [ux, uy] = [Math.cos(angle), Math.sin(angle)];
  const edge = cheapest(outline, (point) => {
    const [x, y] = stepOf(middle, point);
    return 3 * Math.abs(x * uy - y * ux) - (x * ux + y * uy);
  });
  return shifted(edge, [ux, uy], 0.05 * distance(middle, edge));
}

/** @param {Session} session @param {Part} part @param {Ink[][]} nodes Its source and target. @param {boolean} tipMoves Otherwise the tail does. @returns {Bend} */
function bendArrow({ board }, part, nodes, tipMoves) {
  const ink = board.pick(part.ids);
  const touching = (/** @type {Ink[]} */ node) => cheapest(samplesOf(ink), (point) => gapTo(node, point));
  const path = board.pathOf(part) ?? shaftOf(ink, { tail: touching(nodes[0]), tip: touching(nodes[1]) });
  const [from, straight] = [endsOf(path), isStraight(path)];
  /** @param {Warp} moved */
  const warp = (moved) => {
    /** @type {Ends} */
    const to = tipMoves ? { ...from, tip: moved(from.tip) } : { ...from, tail: moved(from.tail) };
    if (straight && Math.cos(heading(to.tail, to.tip) - heading(from.tail, from.tip)) < Math.cos(REROUTE)) {
      const [source, target] = nodes.map((node, i) => {
        const now = i === Number(tipMoves) ? moved : (/** @type {XY} */ point) => point;
        return { outline: samplesOf(node).map(now), middle: now(centre(boundsOf(node))) };
      });
      to.tail = rim(source.outline, source.middle, target.middle);
      to.tip = rim(target.outline, target.middle, source.middle);
    }
    return part.placed ? pathWarp(path, to) : arrowWarp(ink, path, to);
  };
  return { ink, part, warp };
}

/** @param {Ink} wire @param {boolean} tipMoves @param {Part} [part] @returns {Bend} */
function bendWire(wire, tipMoves, part) {
  const path = pointsOf(wire);
  const { tail, tip } = endsOf(path);
  /** @param {Warp} moved */
  const warp = (moved) => pathWarp(path, tipMoves ? { tail, tip: moved(tip) } : { tail: moved(tail), tip }, false);
  return { ink: [wire], part, warp };
}

/** Arrows, and placed wires, know their ends. @param {Session} session @param {Set<string>} rigid Gains those that move whole. */
function followEnds(session, rigid) {
  const { board, drawing } = session;
  /** @type {Bend[]} */
  const bends = [];
  const moves = (/** @type {Ink[]} */ ink) => ink.length > 0 && ink.every(({ id }) => rigid.has(id));
  for (const part of board.parts.filter((each) => each.source ?? each.target)) {
    const ink = board.pick(part.ids);
    const nodes = [part.source, part.target].map((id) => board.pick(board.part(id)?.ids ?? []));
    if (!ink.length || !nodes.some(moves)) continue;
    const held = nodes.filter((node) => node.length > 0);
    const loose = held.length === 1 && board.isWire(part);
    if (held.every(moves) && !loose) for (const { id } of ink) rigid.add(id);
    else if (ink.some(({ id }) => rigid.has(id) && !drawing.placed.has(id))) continue;
    else if (board.isWire(part)) bends.push(bendWire(ink[0], moves(nodes[1]), part));
    else bends.push(bendArrow(session, part, nodes, moves(nodes[1])));
  }
  // A placed connector cannot leave the node that stays behind.
  for (const { ink } of bends) rigid.delete(ink[0].id);
  return bends;
}

/** Drawn wires, and bubbles, belong to the gates that they touch. @param {Session} session @param {Set<string>} rigid Gains those that move whole. */
function followTouching({ board, drawing }, rigid) {
  const wired = (/** @type {Part} */ part) =>
    board.notations.kindsOf(board.domainOf(part)).some(({ family }) => family === "wire");
  const nodes = board.parts
    .filter((part) => board.isNode(part) && wired(part))
    .map((part) => board.pick(part.ids))
    .filter((ink) => ink.length > 0)
    .map((ink) => ({ ink, size: diagonal(boundsOf(ink)), moves: ink.every(({ id }) => rigid.has(id)) }));
  const gates = nodes.filter(({ moves }) => moves);
  if (!gates.length) return [];
  /** @param {XY} point */
  const holder = (point) => gates.find(({ ink, size }) => gapTo(ink, point) <= TOUCH * size);
  for (const { ink, size } of nodes.filter(({ moves }) => !moves)) {
    const gate = holder(centre(boundsOf(ink)));
    if (!gate || size > SMALL * gate.size) continue;
    gate.ink.push(...ink);
    for (const { id } of ink) rigid.add(id);
  }
  /** @type {Bend[]} */
  const bends = [];
  for (const wire of drawing.strokes.values()) {
    const part = board.byStroke.get(wire.id);
    if (rigid.has(wire.id) || (part && !board.isWire(part))) continue;
    const [first, last] = resample(wire, 2).map(holder);
    if (first && last) rigid.add(wire.id);
    else if (first || last) bends.push(bendWire(wire, Boolean(last)));
  }
  return bends;
}

/** What moves whole with the selection, and what bends. @param {Session} session */
export function following(session) {
  const moving = new Set(session.selection);
  const bends = [...followTouching(session, moving), ...followEnds(session, moving)];
  return { rigid: withLabels(session, moving), bends };
}
