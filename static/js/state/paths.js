/** Reading the path data of tidy figures and kinds' outlines, which has only absolute M, L, C, A and Z. */

/** @import { XY } from "../types.js" */

const CURVE_STEPS = [1, 2, 3, 4, 5, 6, 7, 8].map((step) => step / 8);
/** @type {Record<string, number>} */
const ARGUMENTS = { M: 2, L: 2, C: 6, A: 7 };

/** @param {XY} from @param {number[]} numbers @returns {XY[]} */
function cubic(from, numbers) {
  return CURVE_STEPS.map((t) => {
    const along = (/** @type {number} */ axis) =>
      (1 - t) ** 3 * from[axis] +
      3 * t * (1 - t) * ((1 - t) * numbers[axis] + t * numbers[2 + axis]) +
      t ** 3 * numbers[4 + axis];
    return [along(0), along(1)];
  });
}

/** An arc of an ellipse whose axes are level and upright. @param {XY} from @param {number[]} numbers @returns {XY[]} */
function elliptic(from, [rx, ry, , large, sweep, x, y]) {
  const [dx, dy] = [(x - from[0]) / rx / 2, (y - from[1]) / ry / 2];
  const half = Math.hypot(dx, dy);
  if (!half || !Number.isFinite(half)) return [[x, y]];
  const off = ((large === sweep ? -1 : 1) * Math.sqrt(Math.max(0, 1 - half ** 2))) / half;
  const [cx, cy] = [dx - off * dy, dy + off * dx];
  const small = 2 * Math.asin(Math.min(1, half));
  const [start, turn] = [Math.atan2(-cy, -cx), (sweep ? 1 : -1) * (large ? 2 * Math.PI - small : small)];
  return CURVE_STEPS.map((t) => [
    from[0] + rx * (cx + Math.cos(start + t * turn)),
    from[1] + ry * (cy + Math.sin(start + t * turn)),
  ]);
}

/** Each subpath as points, with curves cut into short lines. @param {string} d */
export function linesOfPath(d) {
  /** @type {XY[][]} */
  const lines = [];
  for (const [, command, rest] of d.matchAll(/([MLCAZ])([^MLCAZ]*)/g)) {
    if (command === "M") lines.push([]);
    const line = lines[lines.length - 1];
    if (command === "Z") line.push(line[0]);
    const numbers = (rest.match(/-?[\d.]+(?:e[-+]?\d+)?/g) ?? []).map(Number);
    const count = ARGUMENTS[command];
    for (let i = 0; i < numbers.length; i += count) {
      const [from, given] = [line[line.length - 1], numbers.slice(i, i + count)];
      if (command === "C") line.push(...cubic(from, given));
      else if (command === "A") line.push(...elliptic(from, given));
      else line.push([given[0], given[1]]);
    }
  }
  return lines;
}
