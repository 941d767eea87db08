/** A stroke as a line on the screen, addressed by fractions of its length. No DOM. */

/** @import { Stroke } from "./types.js" */
/** @typedef {[number, number]} Point */

export class Line {
  /** @param {Point[]} points */
  constructor(points) {
    this.points = points;
    let travelled = 0;
    this.along = points.map((point, i) => {
      if (i) travelled += distance(point, points[i - 1]);
      return travelled;
    });
    this.length = travelled;
  }

  /** @param {number} fraction @returns {Point} */
  at(fraction) {
    const place = Math.min(1, Math.max(0, fraction)) * this.length;
    const i = this.along.findIndex((travelled) => travelled >= place);
    if (i <= 0) return this.points[0];
    const [[ax, ay], [bx, by]] = [this.points[i - 1], this.points[i]];
    const share = (place - this.along[i - 1]) / (this.along[i] - this.along[i - 1]);
    return [ax + (bx - ax) * share, ay + (by - ay) * share];
  }

  /** The direction of travel in radians, over a few pixels so that jitter does not turn it. @param {number} fraction */
  heading(fraction) {
    const reach = 8 / (this.length || 1);
    const [[ax, ay], [bx, by]] = [this.at(fraction - reach), this.at(fraction + reach)];
    return Math.atan2(by - ay, bx - ax);
  }

  /** The point `offset` pixels to the left of the line. @param {number} fraction @param {number} offset @returns {Point} */
  beside(fraction, offset) {
    const [x, y] = this.at(fraction);
    const heading = this.heading(fraction);
    return [x + offset * Math.sin(heading), y - offset * Math.cos(heading)];
  }

  /** The place on the line that is nearest to a point. @param {Point} point */
  nearest(point) {
    let best = { at: 0, distance: distance(point, this.points[0]) };
    for (let i = 1; i < this.points.length; i++) {
      const [[ax, ay], [bx, by]] = [this.points[i - 1], this.points[i]];
      const step = this.along[i] - this.along[i - 1];
      if (!step) continue;
      const share = Math.min(1, Math.max(0, ((point[0] - ax) * (bx - ax) + (point[1] - ay) * (by - ay)) / step ** 2));
      const apart = distance(point, [ax + (bx - ax) * share, ay + (by - ay) * share]);
      if (apart < best.distance) best = { at: (this.along[i - 1] + share * step) / this.length, distance: apart };
    }
    return best;
  }

  /** SVG path data for a part of the line. A dot shows too, given round caps. */
  path(start = 0, end = 1) {
    const inner = this.points.filter(
      (_, i) => this.along[i] > start * this.length && this.along[i] < end * this.length,
    );
    return `M${[this.at(start), ...inner, this.at(end)].map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;
  }
}

/** @param {Point} a @param {Point} b */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/**
 * A function that places any stroke so that `strokes` fill a box, centred and undistorted.
 * @param {Stroke[]} strokes @param {number} width @param {number} height @param {number} margin
 * @returns {(stroke: Stroke) => Line}
 */
export function fit(strokes, width, height, margin) {
  const [left, right] = extent(strokes.flatMap((stroke) => stroke.x));
  const [top, bottom] = extent(strokes.flatMap((stroke) => stroke.y));
  const room = (/** @type {number} */ side) => Math.max(side - 2 * margin, 1);
  const largest = Math.min(room(width) / (right - left), room(height) / (bottom - top));
  const scale = Number.isFinite(largest) ? largest : 1;
  return ({ x, y }) =>
    new Line(
      x.map((_, i) => [
        width / 2 + (x[i] - (left + right) / 2) * scale,
        height / 2 + (y[i] - (top + bottom) / 2) * scale,
      ]),
    );
}

/** @param {number[]} values */
function extent(values) {
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}
