import { Emitter } from "../lib/emitter.js";
import { centre } from "./geometry.js";

/** @import { Box, XY } from "../types.js" */

const MIN_ZOOM = 0.02;
const MAX_ZOOM = 16;

/** Maps the drawing to the screen: screen = world × zoom + (x, y). Emits "change". */
export class Camera extends Emitter {
  x = 0;
  y = 0;
  zoom = 1;
  width = 0;
  height = 0;
  /** The pixels that toolbars and panels cover at the left, top, right and bottom. @type {() => Box} */
  covered = () => [0, 0, 0, 0];

  /** @param {XY} point @returns {XY} */
  toWorld([x, y]) {
    return [(x - this.x) / this.zoom, (y - this.y) / this.zoom];
  }

  /** @param {XY} point @returns {XY} */
  toScreen([x, y]) {
    return [x * this.zoom + this.x, y * this.zoom + this.y];
  }

  /** @param {Box} box @returns {Box} */
  boxToScreen(box) {
    return [...this.toScreen([box[0], box[1]]), ...this.toScreen([box[2], box[3]])];
  }

  /** The part of the drawing that is on screen. @returns {Box} */
  get visible() {
    return [...this.toWorld([0, 0]), ...this.toWorld([this.width, this.height])];
  }

  /** The part of the screen that nothing covers. @returns {Box} */
  get clear() {
    const [left, top, right, bottom] = this.covered();
    return [left, top, Math.max(left + 40, this.width - right), Math.max(top + 40, this.height - bottom)];
  }

  /** @param {number} x @param {number} y @param {number} zoom */
  set(x, y, zoom) {
    Object.assign(this, { x, y, zoom });
    this.emit("change");
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    Object.assign(this, { width, height });
    this.emit("change");
  }

  /** @param {number} dx @param {number} dy In screen pixels. */
  pan(dx, dy) {
    this.set(this.x + dx, this.y + dy, this.zoom);
  }

  /** @param {number} factor @param {XY} [at] The point of the screen that stays put. */
  zoomBy(factor, at = centre(this.clear)) {
    const zoom = Math.max(MIN_ZOOM, Math.min(MAX_ZOOM, this.zoom * factor));
    const [x, y] = this.toWorld(at);
    this.set(at[0] - x * zoom, at[1] - y * zoom, zoom);
  }

  /** Centres a box, magnified no further than `most`. @param {Box} box @param {number} [most] */
  fit(box, most = 1.25) {
    const clear = this.clear;
    const [across, down] = [(clear[2] - clear[0]) / (box[2] - box[0]), (clear[3] - clear[1]) / (box[3] - box[1])];
    const zoom = Math.max(MIN_ZOOM, Math.min(most, across, down));
    const [[x, y], [toX, toY]] = [centre(box), centre(clear)];
    this.set(toX - x * zoom, toY - y * zoom, zoom);
  }

  /** Brings a box into view by the least pan, or by zooming out if it is too large. @param {Box} box */
  reveal(box) {
    const [shown, clear] = [this.boxToScreen(box), this.clear];
    const [before, after] = [0, 2].map((side) => [0, 1].map((axis) => clear[side + axis] - shown[side + axis]));
    if (before.some((least, axis) => least > after[axis])) return this.fit(box, this.zoom);
    const [dx, dy] = before.map((least, axis) => Math.max(least, Math.min(0, after[axis])));
    if (dx || dy) this.pan(dx, dy);
  }
}
