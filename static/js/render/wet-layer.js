import { h } from "../lib/dom.js";
import { circle, drawInk, prepare } from "./pen.js";

/** @import { XY } from "../types.js" */
/** @import { Session } from "../state/session.js" */
/** @import { Palette } from "./palette.js" */

/** What is under a pointer right now, ours or someone else's, and a page's overlay. It is cleared and drawn anew each frame. */
export class WetLayer {
  element = h("canvas", { class: "wet" });
  #context = /** @type {CanvasRenderingContext2D} */ (this.element.getContext("2d"));
  #blank = true;

  /** @param {Session} session @param {Palette} palette */
  draw({ camera, wet, drawing, settings, overlay, lifted }, palette) {
    const blank = !Object.keys(wet).length && !drawing.live.size && !overlay.strokes.length;
    if (blank && this.#blank) return;
    this.#blank = blank;
    const context = this.#context;
    const { zoom } = camera;
    prepare(context, camera);
    for (const stroke of overlay.strokes)
      if (!lifted.has(stroke.id)) drawInk(context, stroke, palette.get("corner"), zoom);
    for (const stroke of drawing.live.values()) drawInk(context, stroke, palette.get("pink"), zoom);
    if (wet.stroke) drawInk(context, wet.stroke, palette.get("ink"), zoom, settings.values.pressure);
    if (wet.example) drawInk(context, wet.example, palette.get("ink"), zoom);
    for (const { strokes, by } of wet.carried ?? []) {
      context.save();
      context.translate(...by);
      for (const stroke of strokes) drawInk(context, stroke, palette.get("blue"), zoom);
      context.restore();
    }
    context.lineWidth = 1.5 / zoom;
    context.strokeStyle = context.fillStyle = palette.get(wet.eraser ? "faint" : "blue");
    if (wet.eraser) circle(context, wet.eraser.at, wet.eraser.radius);
    if (wet.tether) circle(context, wet.tether[1], 6 / zoom);
    if (wet.eraser || wet.tether) context.stroke();
    const dashed = wet.lasso ?? wet.tether;
    for (const guide of wet.guides ?? []) this.#dashed(guide, zoom);
    if (dashed) this.#dashed(dashed, zoom);
  }

  /** @param {XY[]} points @param {number} zoom */
  #dashed(points, zoom) {
    const context = this.#context;
    context.save();
    context.setLineDash([5 / zoom, 5 / zoom]);
    context.beginPath();
    for (const point of points) context.lineTo(...point);
    context.stroke();
    context.globalAlpha = 0.07;
    context.fill();
    context.restore();
  }
}
