import { h } from "../lib/dom.js";
import { diagonal, grow, overlaps, union } from "../state/geometry.js";
import { bleedOf, drawLook, prepare } from "./pen.js";

/** @import { Box } from "../types.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Look, Shot } from "./pen.js" */

/** The points painted in one frame. A few milliseconds' work. */
const FRAME_POINTS = 12000;

/** @param {Look} a @param {Look} b */
const same = (a, b) =>
  a.stroke === b.stroke &&
  a.tone === b.tone &&
  a.halo === b.halo &&
  a.pressure === b.pressure &&
  a.fitted === b.fitted &&
  a.points === b.points;

/** @param {Shot} a @param {Shot} b */
const sameShot = (a, b) =>
  a.x === b.x && a.y === b.y && a.zoom === b.zoom && a.width === b.width && a.height === b.height;

/** A fit may stray from its ink by a tenth of the ink's size. @param {Look} look @param {number} zoom */
const reachOf = ({ stroke, fitted }, zoom) =>
  grow(stroke.box, bleedOf(stroke, zoom) + (fitted ? diagonal(stroke.box) / 10 : 0));

/** @param {Look} look @param {number} zoom */
const costOf = ({ stroke }, zoom) => 8 + Math.min(stroke.x.length, 2 * diagonal(stroke.box) * zoom);

/** @param {Shot} shot @returns {Box} */
const visible = ({ x, y, zoom, width, height }) => [-x / zoom, -y / zoom, (width - x) / zoom, (height - y) / zoom];

/** @param {CanvasRenderingContext2DSettings} [options] */
const newContext = (options) => /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d", options));

/**
 * The finished ink, kept as a bitmap so that the pen's latency does not depend on how much there is.
 *
 * A change repaints only its own rectangle. A repaint too big for one frame is spread over several, out of sight,
 * while the old bitmap is shifted and scaled to stand in for it.
 */
export class InkLayer {
  /** What should be shown. @type {Map<string, Look>} */
  looks = new Map();

  #front = newContext();
  #back = newContext({ willReadFrequently: true });
  /** What the front canvas holds. @type {Map<string, Look>} */
  #painted = new Map();
  /** @type {Shot} */
  #shot = { x: 0, y: 0, zoom: 1, width: 0, height: 0 };
  #stale = true;
  /** @type {{shot: Shot, looks: Map<string, Look>, queue: Look[]} | null} */
  #job = null;
  #palette;

  /** @param {Palette} palette */
  constructor(palette) {
    this.#palette = palette;
    this.element = this.#front.canvas;
  }

  /** Asks for a whole repaint, as when the colours have changed. */
  invalidate() {
    this.#stale = true;
    this.#job = null;
  }

  /** Does one frame's work, and says whether more is left. @param {Shot} camera */
  frame(camera) {
    const { x, y, zoom, width, height } = camera;
    const shot = { x, y, zoom, width, height };
    this.#patch();
    if (!this.#job && (this.#stale || !sameShot(shot, this.#shot))) this.#begin(shot);
    if (this.#job) this.#work(this.#job);
    const scale = zoom / this.#shot.zoom;
    Object.assign(this.element.style, {
      width: `${this.#shot.width}px`,
      height: `${this.#shot.height}px`,
      transform: `translate(${x - this.#shot.x * scale}px, ${y - this.#shot.y * scale}px) scale(${scale})`,
    });
    return this.#job !== null || this.#stale || !sameShot(shot, this.#shot);
  }

  /** @param {Box} box @param {number} zoom */
  #within(box, zoom) {
    const looks = [...this.looks.values()].filter((look) => overlaps(reachOf(look, zoom), box));
    return { looks, quick: looks.reduce((sum, look) => sum + costOf(look, zoom), 0) <= FRAME_POINTS };
  }

  /** @param {CanvasRenderingContext2D} context @param {Look[]} looks @param {number} zoom */
  #paint(context, looks, zoom) {
    for (const look of looks) drawLook(context, look, this.#palette, zoom);
  }

  #patch() {
    if (this.#painted === this.looks) return;
    const { zoom } = this.#shot;
    /** @type {Look[]} */
    const added = [];
    /** @type {Look[]} */
    const changed = [];
    for (const [id, look] of this.looks) {
      const before = this.#painted.get(id);
      if (!before) added.push(look);
      else if (!same(before, look)) changed.push(before, look);
    }
    for (const [id, before] of this.#painted) if (!this.looks.has(id)) changed.push(before);
    this.#painted = this.looks;
    // New ink goes on at once, even while a repaint is under way, so that it never blinks as the pen lifts.
    if (added.reduce((sum, look) => sum + costOf(look, zoom), 0) <= 3 * FRAME_POINTS)
      this.#paint(this.#front, added, zoom);
    else this.#stale = true;
    const dirty = union(changed.map((look) => reachOf(look, zoom)));
    if (dirty) this.#repaint(dirty);
  }

  /** @param {Box} dirty */
  #repaint(dirty) {
    const context = this.#front;
    const { x, y, zoom } = this.#shot;
    const seen = visible(this.#shot);
    if (!overlaps(dirty, seen)) return;
    // The clip follows whole pixels, or its edge would leave a seam.
    const pixel = 1 / (zoom * devicePixelRatio);
    const snap = (/** @type {number} */ value, /** @type {number} */ origin) =>
      Math.round((value + origin / zoom) / pixel) * pixel - origin / zoom;
    const [left, top] = [snap(Math.max(dirty[0], seen[0]), x), snap(Math.max(dirty[1], seen[1]), y)];
    const [right, bottom] = [snap(Math.min(dirty[2], seen[2]), x), snap(Math.min(dirty[3], seen[3]), y)];
    const { looks, quick } = this.#within([left, top, right, bottom], zoom);
    if (!quick) {
      this.#stale = true;
      return;
    }
    context.save();
    context.beginPath();
    context.rect(left, top, right - left, bottom - top);
    context.clip();
    context.clearRect(left, top, right - left, bottom - top);
    this.#paint(context, looks, zoom);
    context.restore();
  }

  /** @param {Shot} shot */
  #begin(shot) {
    const { looks, quick } = this.#within(visible(shot), shot.zoom);
    this.#stale = false;
    prepare(quick ? this.#front : this.#back, shot);
    if (!quick) this.#job = { shot, looks: this.looks, queue: looks.reverse() };
    else {
      this.#shot = shot;
      this.#paint(this.#front, looks, shot.zoom);
    }
  }

  /** @param {{shot: Shot, looks: Map<string, Look>, queue: Look[]}} job */
  #work({ shot, looks, queue }) {
    for (let spent = 0; spent < FRAME_POINTS && queue.length; ) {
      const look = /** @type {Look} */ (queue.pop());
      drawLook(this.#back, look, this.#palette, shot.zoom);
      spent += costOf(look, shot.zoom);
    }
    // A canvas that is out of sight only records its commands until it is read, and would then do all in one frame.
    this.#back.getImageData(0, 0, 1, 1);
    if (queue.length) return;
    prepare(this.#front, shot);
    this.#front.save();
    this.#front.resetTransform();
    this.#front.drawImage(this.#back.canvas, 0, 0);
    this.#front.restore();
    [this.#shot, this.#painted, this.#job] = [shot, looks, null];
    this.#patch();
  }
}
