/** Plane geometry for hit tests. Pure, and true for lines of one point. */

/** @import { Box, Line, XY } from "../types.js" */

/** @param {Line} line @returns {Box} */
export function boxOf({ x, y }) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let i = 0; i < x.length; i++) {
    left = Math.min(left, x[i]);
    right = Math.max(right, x[i]);
    top = Math.min(top, y[i]);
    bottom = Math.max(bottom, y[i]);
  }
  return [left, top, right, bottom];
}

/** @param {Iterable<Box>} boxes @returns {Box | null} */
export function union(boxes) {
  /** @type {Box | null} */
  let all = null;
  for (const box of boxes) {
    all = all
      ? [Math.min(all[0], box[0]), Math.min(all[1], box[1]), Math.max(all[2], box[2]), Math.max(all[3], box[3])]
      : box;
  }
  return all;
}

/** @param {Box} box @param {number} margin @returns {Box} */
export function grow(box, margin) {
  return [box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin];
}

/** @param {Box} a @param {Box} b */
export function overlaps(a, b) {
  return a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
}

/** @param {Box} box @param {XY} point */
export function contains(box, [x, y]) {
  return box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3];
}

/** @param {Box} box @returns {XY} */
export function centre(box) {
  return [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
}

/** @param {Box} box */
export function diagonal(box) {
  return Math.hypot(box[2] - box[0], box[3] - box[1]);
}

/** @param {XY} a @param {XY} b */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** @param {XY} point @param {XY} by @param {number} [times] @returns {XY} */
export function shifted(point, by, times = 1) {
  return [point[0] + times * by[0], point[1] + times * by[1]];
}

/** The step from one point to another. @param {XY} from @param {XY} to */
export function stepOf(from, to) {
  return shifted(to, from, -1);
}

/** @param {XY} from @param {XY} to */
export function heading(from, to) {
  return Math.atan2(to[1] - from[1], to[0] - from[0]);
}

/** @param {XY} middle @param {XY} size @returns {Box} */
export function boxAt(middle, size) {
  return [...shifted(middle, size, -0.5), ...shifted(middle, size, 0.5)];
}

/** @param {Box} box @returns {XY} */
export function sizeOf(box) {
  return [box[2] - box[0], box[3] - box[1]];
}

/** Clockwise from the top left. @param {Box} box @returns {XY[]} */
export function cornersOfBox([left, top, right, bottom]) {
  return [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
}

/** The first of those that cost least, or undefined of none. @template T @param {T[]} items @param {(item: T) => number} cost */
export function cheapest(items, cost) {
  let [best, least] = [items[0], Infinity];
  for (const item of items) {
    const here = cost(item);
    if (here < least) [best, least] = [item, here];
  }
  return best;
}

/** @param {XY[]} points @returns {Line} */
export function lineOf(points) {
  return { x: points.map((point) => point[0]), y: points.map((point) => point[1]) };
}

/** @param {Line} line @returns {XY[]} */
export function pointsOf({ x, y }) {
  return x.map((value, i) => [value, y[i]]);
}

/** The arc length at each point. @param {Line} line */
export function lengths({ x, y }) {
  const along = [0];
  for (let i = 1; i < x.length; i++) along.push(along[i - 1] + Math.hypot(x[i] - x[i - 1], y[i] - y[i - 1]));
  return along;
}

/** The points at these rising fractions of the arc length. @param {Line} line @param {number[]} fractions @returns {XY[]} */
export function pointsAt(line, fractions) {
  const { x, y } = line;
  const along = lengths(line);
  let i = 0;
  return fractions.map((fraction) => {
    const goal = fraction * along[along.length - 1];
    while (i < x.length - 2 && along[i + 1] < goal) i++;
    const j = Math.min(i + 1, x.length - 1);
    const share = (goal - along[i]) / (along[j] - along[i] || 1);
    return [x[i] + share * (x[j] - x[i]), y[i] + share * (y[j] - y[i])];
  });
}

/** @param {Line} line */
export function lengthOf(line) {
  return lengths(line).at(-1) ?? 0;
}

/** @param {Line} line @param {number} count At least 2. */
export function resample(line, count) {
  const fractions = Array.from({ length: count }, (_, i) => i / (count - 1));
  return pointsAt(line, fractions);
}

/** How far a point is from a line, and at what fraction of its length. @param {Line} line @param {XY} point */
export function nearest({ x, y }, [px, py]) {
  let [gap, at, length] = [Math.hypot(x[0] - px, y[0] - py), 0, 0];
  for (let i = 1; i < x.length; i++) {
    const [dx, dy] = [x[i] - x[i - 1], y[i] - y[i - 1]];
    const step = Math.hypot(dx, dy);
    const share = Math.max(0, Math.min(1, ((px - x[i - 1]) * dx + (py - y[i - 1]) * dy) / (step * step || 1)));
    const here = Math.hypot(x[i - 1] + share * dx - px, y[i - 1] + share * dy - py);
    if (here < gap) [gap, at] = [here, length + share * step];
    length += step;
  }
  return { gap, fraction: at / (length || 1) };
}

/** Positive if a, b, c turn one way, negative if the other. @param {XY} a @param {XY} b @param {XY} c */
function turn(a, b, c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/** How often the segment from a to b crosses a line. @param {Line} line @param {XY} a @param {XY} b */
export function crossings(line, a, b) {
  const points = pointsOf(line);
  let count = 0;
  for (let i = 1; i < points.length; i++) {
    const [c, d] = [points[i - 1], points[i]];
    if (turn(a, b, c) > 0 !== turn(a, b, d) > 0 && turn(c, d, a) > 0 !== turn(c, d, b) > 0) count++;
  }
  return count;
}

/** Whether a disc that sweeps from a to b touches a line. @param {Line} line @param {XY} a @param {XY} b @param {number} radius */
export function swept(line, a, b, radius) {
  const sweep = lineOf([a, b]);
  return (
    nearest(line, b).gap <= radius ||
    crossings(line, a, b) > 0 ||
    pointsOf(line).some((point) => nearest(sweep, point).gap <= radius)
  );
}

/** @param {XY[]} polygon @param {XY} point */
export function inside(polygon, [x, y]) {
  let within = false;
  for (let i = 0, j = polygon.length - 1; i < polygon.length; j = i++) {
    const [[xi, yi], [xj, yj]] = [polygon[i], polygon[j]];
    if (yi > y !== yj > y && x < ((xj - xi) * (y - yi)) / (yj - yi) + xi) within = !within;
  }
  return within;
}

/** The share of a line's length that lies in a polygon. @param {XY[]} polygon @param {Line} line */
export function shareInside(polygon, line) {
  const samples = resample(line, 24);
  return samples.filter((point) => inside(polygon, point)).length / samples.length;
}

/** The convex hull, by the monotone chain. @param {XY[]} points */
export function hull(points) {
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [sorted, sorted.toReversed()].flatMap((side) => {
    /** @type {XY[]} */
    const chain = [];
    for (const point of side) {
      while (chain.length > 1 && turn(chain[chain.length - 2], chain[chain.length - 1], point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  });
}

/** Where a ray from a point within some points' hull leaves it. @param {XY[]} points @param {XY} from @param {XY} towards */
export function edgeOf(points, from, towards) {
  const polygon = hull(points);
  const shares = polygon.flatMap((a, i) => {
    const b = polygon[(i + 1) % polygon.length];
    const [left, right] = [turn(from, towards, a), turn(from, towards, b)];
    return left * right <= 0 && left !== right ? turn(from, a, b) / (right - left) : [];
  });
  return shifted(from, stepOf(from, towards), Math.max(0, ...shares));
}
