/** Bending a connector so that its ends follow the nodes that they touch. */

import {
  cheapest,
  distance,
  heading,
  lengthOf,
  lengths,
  lineOf,
  nearest,
  pointsOf,
  resample,
  shifted,
  stepOf,
} from "./geometry.js";

/** @import { Line, XY } from "../types.js" */

/** @typedef {{tail: XY, tip: XY}} Ends */
/** @typedef {(point: XY) => XY} Warp */

/** A shaft is followed in this many even steps. */
const STEPS = 64;
/** A step is level or upright if it strays by less than this share of its advance. */
const SLANT = 0.35;
/** A shaft has elbows if this share of its steps are level or upright. */
const SQUARE = 0.75;
/** A run that leads away from where an end is pulled gives up at most this share of its length. */
const GIVE = 0.4;
/** A curve that is longer than this many times its chord would balloon if it were turned and stretched. */
const ROUNDABOUT = 1.6;

/** @param {number} value */
const unit = (value) => Math.max(0, Math.min(1, value));

/** @param {number[]} values */
const sum = (values) => values.reduce((all, value) => all + value, 0);

/** @param {XY[]} path @returns {Ends} */
export const endsOf = (path) => ({ tail: path[0], tip: path[path.length - 1] });

/** @param {XY[]} path */
export function isStraight(path) {
  const { tail, tip } = endsOf(path);
  const chord = lineOf([tail, tip]);
  return path.every((point) => nearest(chord, point).gap <= 0.08 * distance(tail, tip));
}

/** Turns a connector, and stretches it along its chord only. @param {Ends} from @param {Ends} to @returns {Warp} */
function swung(from, to) {
  const [before, after] = [heading(from.tail, from.tip), heading(to.tail, to.tip)];
  const scale = distance(to.tail, to.tip) / (distance(from.tail, from.tip) || 1);
  return (point) => {
    const [radius, angle] = [distance(from.tail, point), heading(from.tail, point) - before];
    const [along, across] = [radius * Math.cos(angle) * scale, radius * Math.sin(angle)];
    return [
      to.tail[0] + along * Math.cos(after) - across * Math.sin(after),
      to.tail[1] + along * Math.sin(after) + across * Math.cos(after),
    ];
  };
}

/** How much of a pull along one axis each step takes. Only runs along that axis take any, so the others stay true. @param {XY[]} steps @param {0 | 1} axis @param {number} pull */
function sharedOut(steps, axis, pull) {
  const runs = steps.map((step) => (Math.abs(step[1 - axis]) < SLANT * Math.abs(step[axis]) ? step[axis] : 0));
  const [toward, away] = [1, -1].map((sign) => sum(runs.map((run) => Math.max(0, sign * Math.sign(pull) * run))));
  if (!toward && !away) return steps.map(() => pull / steps.length);
  const given = toward ? Math.min(GIVE * away, (Math.abs(pull) * away) / (toward + away)) : Math.abs(pull);
  return runs.map((run) => (run * pull > 0 ? (run * (Math.abs(pull) - given)) / toward : run && (-run * given) / away));
}

/** The warp that takes a path's ends to new places, and what lies beside it along. @param {XY[]} path @param {Ends} to @param {boolean} [turns] Whether a straight one may turn as a whole. @returns {Warp} */
export function pathWarp(path, to, turns = true) {
  const [from, line] = [endsOf(path), lineOf(path)];
  if (turns && isStraight(path)) return swung(from, to);
  // A placed connector's few points are its corners, which even steps would cut.
  const points = path.length < STEPS / 8 ? path : resample(line, STEPS + 1);
  const steps = points.slice(1).map((point, i) => stepOf(points[i], point));
  const square = steps.filter(
    ([x, y]) => Math.min(Math.abs(x), Math.abs(y)) <= SLANT * Math.max(Math.abs(x), Math.abs(y)),
  );
  const elbowed = square.length >= SQUARE * steps.length;
  if (!elbowed && lengthOf(line) < ROUNDABOUT * distance(from.tail, from.tip)) return swung(from, to);
  const start = stepOf(from.tail, to.tail);
  const pull = stepOf(start, stepOf(from.tip, to.tip));
  const [xs, ys] = /** @type {const} */ ([0, 1]).map((axis) =>
    elbowed ? sharedOut(steps, axis, pull[axis]) : steps.map(() => pull[axis] / steps.length),
  );
  const offsets = [start];
  for (const [i, x] of xs.entries()) offsets.push(shifted(offsets[i], [x, ys[i]]));
  const course = lineOf(points);
  const along = lengths(course);
  return (point) => {
    const at = nearest(course, point).fraction * along[steps.length];
    const i = Math.min(
      steps.length - 1,
      along.findLastIndex((length) => length <= at),
    );
    const share = (at - along[i]) / (along[i + 1] - along[i] || 1);
    return shifted(shifted(point, offsets[i]), stepOf(offsets[i], offsets[i + 1]), share);
  };
}

/** An arrow's shaft, for when no result has it as it lies now: its strokes chained from the tail, as far as the tip. @param {Line[]} ink @param {Ends} ends */
export function shaftOf(ink, { tail, tip }) {
  const waiting = ink.flatMap((line) => [pointsOf(line), pointsOf(line).reverse()].map((points) => ({ line, points })));
  const used = new Set();
  const chain = [tail];
  const slack = 0.06 * Math.max(...ink.map(lengthOf));
  while (used.size < ink.length && distance(chain[chain.length - 1], tip) > slack) {
    const left = waiting.filter(({ line }) => !used.has(line));
    const { line, points } = cheapest(left, (each) => distance(each.points[0], chain[chain.length - 1]));
    const arrived = points.findIndex((point) => distance(point, tip) <= slack);
    used.add(line);
    for (const point of arrived < 0 ? points : points.slice(0, arrived + 1)) chain.push(point);
  }
  return [...chain, tip];
}

/**
 * The warp that takes an arrow's ends to new places. Its head turns with the shaft and keeps its shape.
 * @param {Line[]} lines
 * @param {XY[]} path
 * @param {Ends} to
 * @returns {Warp}
 */
export function arrowWarp(lines, path, to) {
  const [from, warp, length] = [endsOf(path), pathWarp(path, to), lengthOf(lineOf(path))];
  const sizes = lines
    .map((line) => Math.max(...resample(line, 16).map((point) => distance(point, from.tip))))
    .filter((size) => size < 0.35 * length);
  const usual = sizes.length ? Math.max(...sizes) : Math.min(0.2 * length, 0.3 * distance(from.tail, from.tip));
  const head = Math.min(usual, 0.6 * distance(to.tail, to.tip));
  const back = resample(lineOf(path), STEPS).reverse();
  const neck = back.find((point) => distance(point, from.tip) >= 1.5 * head) ?? from.tail;
  const turn = heading(warp(neck), to.tip) - heading(neck, from.tip);
  const fade = Math.min(head, distance(from.tail, from.tip) - head) || 1;
  return (point) => {
    const [radius, angle] = [distance(from.tip, point), heading(from.tip, point) + turn];
    const [bent, loose] = [warp(point), unit((radius - head) / fade)];
    return [
      loose * bent[0] + (1 - loose) * (to.tip[0] + radius * Math.cos(angle)),
      loose * bent[1] + (1 - loose) * (to.tip[1] + radius * Math.sin(angle)),
    ];
  };
}
