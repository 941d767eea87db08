/** Bending a connector's ink so that its ends follow the nodes that they touch. */

import { distance, lengths, lineOf, nearest, pointsOf } from "./geometry.js";

/** @import { Line, XY } from "../types.js" */

/** @typedef {{tail: XY, tip: XY}} Ends */
/** @typedef {(point: XY) => XY} Warp */

/** @param {number} value */
const unit = (value) => Math.max(0, Math.min(1, value));

/** @param {XY} from @param {XY} to */
const heading = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]);

/**
 * Shares the movement out along each axis apart, so that level and upright runs stay so.
 * @param {Ends} from
 * @param {Ends} to
 * @returns {Warp}
 */
export function elastic({ tail, tip }, to) {
  const span = [tip[0] - tail[0], tip[1] - tail[1]];
  const main = Math.abs(span[0]) > Math.abs(span[1]) ? 0 : 1;
  /** @param {XY} point @param {number} axis */
  const shifted = (point, axis) => {
    // Progress along an axis that the connector hardly travels would only measure the hand's wobble.
    const by = Math.abs(span[axis]) > 0.3 * Math.abs(span[main]) ? axis : main;
    const share = unit((point[by] - tail[by]) / (span[by] || 1));
    return point[axis] + (1 - share) * (to.tail[axis] - tail[axis]) + share * (to.tip[axis] - tip[axis]);
  };
  return (point) => [shifted(point, 0), shifted(point, 1)];
}

/** Turns a straight connector, and stretches it along its length only. @param {Ends} from @param {Ends} to @returns {Warp} */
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

/** @param {Line[]} lines */
function shaftOf(lines) {
  const sizes = lines.map((line) => lengths(line).at(-1) ?? 0);
  return lines[sizes.indexOf(Math.max(...sizes))];
}

/** @param {Line[]} lines An arrow's strokes. @param {Ends} ends */
export function isStraight(lines, { tail, tip }) {
  const chord = lineOf([tail, tip]);
  const slack = 0.08 * distance(tail, tip);
  const offLine = pointsOf(shaftOf(lines)).filter((point) => nearest(chord, point).gap > slack);
  // A barb drawn with the shaft is no bend.
  return offLine.every((point) => distance(point, tip) < 4 * slack);
}

/**
 * The warp that takes an arrow's ends to new places. Its head turns with the shaft and keeps its shape.
 * @param {Line[]} lines
 * @param {Ends} from
 * @param {Ends} to
 * @returns {Warp}
 */
export function arrowWarp(lines, from, to) {
  const warp = isStraight(lines, from) ? swung(from, to) : elastic(from, to);
  const shaft = shaftOf(lines);
  const length = distance(from.tail, from.tip);
  const sizes = lines
    .filter((line) => line !== shaft)
    .map((line) => Math.max(...pointsOf(line).map((point) => distance(point, from.tip))))
    .filter((size) => size < 0.6 * length);
  const head = Math.min(sizes.length ? Math.max(...sizes) : 0.2 * length, 0.6 * distance(to.tail, to.tip));
  /** @param {XY} point */
  const offNeck = (point) => Math.abs(distance(point, from.tip) - 1.5 * head);
  const neck = pointsOf(shaft).reduce((best, point) => (offNeck(point) < offNeck(best) ? point : best));
  const turn = heading(warp(neck), to.tip) - heading(neck, from.tip);
  const fade = Math.min(head, length - head) || 1;
  return (point) => {
    const [radius, angle] = [distance(from.tip, point), heading(from.tip, point) + turn];
    const [bent, loose] = [warp(point), unit((radius - head) / fade)];
    return [
      loose * bent[0] + (1 - loose) * (to.tip[0] + radius * Math.cos(angle)),
      loose * bent[1] + (1 - loose) * (to.tip[1] + radius * Math.sin(angle)),
    ];
  };
}
