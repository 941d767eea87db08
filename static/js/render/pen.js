/** Drawing strokes on a 2D canvas. */

import { distance, heading, pointsAt, shifted } from "../state/geometry.js";
import { isBlock, within } from "../state/shapes.js";

/** @import { Analysis, Box, Ink, Kind, Shape, Stroke, XY } from "../types.js" */
/** @import { Palette } from "./palette.js" */

/** A camera as it was at one moment. @typedef {{x: number, y: number, zoom: number, width: number, height: number}} Shot */

/**
 * How one stroke looks.
 * @typedef {object} Look
 * @property {Ink} stroke
 * @property {string} tone Empty if the ink itself is not shown.
 * @property {string} halo The tone of a wide band under it, or empty.
 * @property {boolean} pressure
 * @property {Analysis} [fitted] Primitives to draw over it.
 * @property {Analysis} [points] Corners and tangent points to draw over it.
 */

/** The furthest that a look reaches past its stroke, in screen pixels. */
const BLEED = 12;

/** The widths of the usual pen and of a highlighter, in the drawing's units. */
export const PEN_WIDTH = 2.2;
const HIGHLIGHTER = { width: 16, alpha: 0.38 };
/** The size of a pin's name, on a block of the usual size. */
const PIN_TYPE = 10;
/** An arrow's head, in widths of its line. */
const HEAD = { length: 6, spread: 0.38 };
/** A placed line that turns by less than this at a bend, in radians, is a curve there and not a corner. */
const SMOOTH_TURN = 0.7;

/** A stroke's width in the drawing's units. It follows the zoom only so far, so that ink of any scale is legible. @param {Stroke | Ink} stroke @param {number} zoom */
export function inkWidth(stroke, zoom) {
  const { pen } = stroke;
  if (pen?.kind === "highlighter") return pen.width ?? HIGHLIGHTER.width;
  const usual = Math.max(1.3, Math.min(5, PEN_WIDTH * zoom)) / zoom;
  return usual * ("shape" in stroke ? 0.8 : (pen?.width ?? PEN_WIDTH) / PEN_WIDTH);
}

/** How far a stroke's look may reach past its points, in the drawing's units. @param {Ink} stroke @param {number} zoom */
export function bleedOf(stroke, zoom) {
  return BLEED / zoom + (stroke.shape || stroke.pen ? inkWidth(stroke, zoom) * (stroke.shape ? HEAD.length : 1) : 0);
}

/** Sizes and clears a canvas, and sets it to the drawing's coordinates. @param {CanvasRenderingContext2D} context @param {Shot} shot */
export function prepare(context, { x, y, zoom, width, height }) {
  const { canvas } = context;
  const ratio = devicePixelRatio;
  const [across, down] = [Math.max(1, Math.round(width * ratio)), Math.max(1, Math.round(height * ratio))];
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  context.resetTransform();
  context.clearRect(0, 0, across, down);
  context.setTransform(ratio * zoom, 0, 0, ratio * zoom, ratio * x, ratio * y);
  context.lineCap = context.lineJoin = "round";
}

/** @param {CanvasRenderingContext2D} context @param {Shape} shape */
function traceShape(context, { lines, kind }) {
  context.beginPath();
  for (const line of lines) {
    const gentle = (/** @type {number} */ i) =>
      kind.family === "arrow" &&
      i > 0 &&
      i < line.length - 1 &&
      Math.cos(heading(line[i - 1], line[i]) - heading(line[i], line[i + 1])) > Math.cos(SMOOTH_TURN);
    context.moveTo(...line[0]);
    for (let i = 1; i < line.length; i++) {
      const next = line[i + 1];
      if (!gentle(i)) context.lineTo(...line[i]);
      else if (gentle(i + 1))
        context.quadraticCurveTo(...line[i], (line[i][0] + next[0]) / 2, (line[i][1] + next[1]) / 2);
      else context.quadraticCurveTo(...line[i], ...next);
    }
  }
}

/** @param {CanvasRenderingContext2D} context @param {XY[]} line From the tip backwards. @param {number} width */
function drawHead(context, line, width) {
  const [tip, length] = [line[0], HEAD.length * width];
  const back = heading(tip, line.find((point) => distance(point, tip) > length / 2) ?? line[line.length - 1]);
  context.beginPath();
  context.moveTo(...tip);
  for (const turn of [HEAD.spread, -HEAD.spread])
    context.lineTo(...shifted(tip, [Math.cos(back + turn), Math.sin(back + turn)], length));
  context.closePath();
  context.fill();
  context.stroke();
}

/** A dot and a name for each pin of a block. @param {CanvasRenderingContext2D} context @param {Kind} kind @param {Box} box */
function drawPins(context, kind, box) {
  const size = (PIN_TYPE * (box[2] - box[0])) / kind.size[0];
  Object.assign(context, { font: `${size}px Helvetica, Arial, sans-serif`, textBaseline: "middle" });
  for (const { name, at } of kind.pins) {
    const [x, y] = within(box, at);
    const side = Number(at[0] >= 1) - Number(at[0] <= 0);
    circle(context, [x, y], 0.2 * size);
    context.fill();
    context.textAlign = side ? (side < 0 ? "left" : "right") : "center";
    context.fillText(name, x - side * 1.3 * size, side ? y : y + Math.sign(0.5 - at[1]) * 0.8 * size);
  }
}

/** @param {CanvasRenderingContext2D} context @param {Shape} shape */
function drawShape(context, shape) {
  const { lineWidth: width } = context;
  const [route] = shape.lines;
  traceShape(context, shape);
  context.setLineDash(shape.dashed ? [4 * width, 4 * width] : []);
  context.stroke();
  context.setLineDash([]);
  context.fillStyle = context.strokeStyle;
  for (const line of [route.toReversed(), route].slice(0, shape.heads)) drawHead(context, line, width);
  if (isBlock(shape.kind) && shape.placed.box) drawPins(context, shape.kind, shape.placed.box);
}

/** @param {CanvasRenderingContext2D} context @param {Stroke | Ink} stroke @param {number} zoom */
function trace(context, stroke, zoom) {
  if ("shape" in stroke && stroke.shape) return traceShape(context, stroke.shape);
  const { x, y } = stroke;
  const [pixel, last] = [1 / zoom, x.length - 1];
  context.beginPath();
  context.moveTo(x[0], y[0]);
  for (let i = 1, from = 0; i < last; i++) {
    const before = Math.abs(x[i] - x[from]) + Math.abs(y[i] - y[from]);
    if (before < 1.5 * pixel) continue;
    const after = Math.abs(x[i + 1] - x[i]) + Math.abs(y[i + 1] - y[i]);
    // Dense samples are rounded off. Sparse ones are the corners of a polygon, and stay sharp.
    if (Math.max(before, after) > 20 * pixel) context.lineTo(x[i], y[i]);
    else context.quadraticCurveTo(x[i], y[i], (x[i] + x[i + 1]) / 2, (y[i] + y[i + 1]) / 2);
    from = i;
  }
  // A line of no length would not be drawn, and a dot must be.
  context.lineTo(x[last] + 0.05 * pixel, y[last]);
}

/** A stroke that has a colour of its own keeps it. @param {CanvasRenderingContext2D} context @param {Stroke | Ink} stroke @param {string} colour @param {number} zoom @param {boolean} [pressed] */
export function drawInk(context, stroke, colour, zoom, pressed = false) {
  const { x, y, pressure, pen } = stroke;
  const width = inkWidth(stroke, zoom);
  context.strokeStyle = pen?.colour ?? colour;
  context.lineWidth = width;
  if ("shape" in stroke && stroke.shape) return drawShape(context, stroke.shape);
  if (pen?.kind === "highlighter") {
    context.save();
    Object.assign(context, { globalAlpha: HIGHLIGHTER.alpha, globalCompositeOperation: "destination-over" });
    trace(context, stroke, zoom);
    context.stroke();
    return context.restore();
  }
  if (!pressed || !pressure || x.length < 2) {
    trace(context, stroke, zoom);
    return context.stroke();
  }
  for (let i = 1; i < x.length; i++) {
    context.lineWidth = width * (0.35 + 1.5 * Math.max(0, Math.min(1, pressure[i])));
    context.beginPath();
    context.moveTo(x[i - 1], y[i - 1]);
    context.lineTo(x[i], y[i]);
    context.stroke();
  }
}

/** Lines are solid and curves are double, so that colour is not all that tells them apart. @param {CanvasRenderingContext2D} context @param {Ink} stroke @param {Analysis} analysis @param {Palette} palette @param {number} zoom */
function drawFitted(context, stroke, { primitives, absolute }, palette, zoom) {
  context.save();
  if (!absolute) context.translate(stroke.dx, stroke.dy);
  for (const { kind, geometry } of primitives) {
    const path = new Path2D(geometry?.d);
    /** @type {[string, number][]} */
    const passes =
      kind === "line"
        ? [["blue", 2.6]]
        : [
            ["orange", 4.6],
            ["paper", 1.4],
          ];
    for (const [tone, width] of passes) {
      context.strokeStyle = palette.get(tone);
      context.lineWidth = width / zoom;
      context.stroke(path);
    }
  }
  context.restore();
}

/** Corners are filled squares and tangent points hollow circles. @param {CanvasRenderingContext2D} context @param {Ink} stroke @param {Analysis} analysis @param {Palette} palette @param {number} zoom */
function drawPoints(context, stroke, { corners, tangents }, palette, zoom) {
  const size =
    Math.max(2, Math.min(4, (stroke.box[2] - stroke.box[0] + stroke.box[3] - stroke.box[1]) * zoom * 0.04)) / zoom;
  context.lineWidth = size / 2;
  context.fillStyle = palette.get("corner");
  for (const [x, y] of pointsAt(stroke, corners)) context.fillRect(x - size, y - size, 2 * size, 2 * size);
  context.fillStyle = palette.get("paper");
  context.strokeStyle = palette.get("green");
  for (const point of pointsAt(stroke, tangents)) {
    circle(context, point, 1.1 * size);
    context.fill();
    context.stroke();
  }
}

/** @param {CanvasRenderingContext2D} context @param {XY} centre @param {number} radius */
export function circle(context, [x, y], radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

/** @param {CanvasRenderingContext2D} context @param {Look} look @param {Palette} palette @param {number} zoom */
export function drawLook(context, { stroke, tone, halo, pressure, fitted, points }, palette, zoom) {
  if (halo) {
    // Under all ink, whatever the order of drawing.
    context.globalCompositeOperation = "destination-over";
    context.strokeStyle = palette.get(halo);
    context.lineWidth = inkWidth(stroke, zoom) + 8 / zoom;
    trace(context, stroke, zoom);
    context.stroke();
    context.globalCompositeOperation = "source-over";
  }
  if (tone) drawInk(context, stroke, palette.get(tone), zoom, pressure);
  if (fitted) drawFitted(context, stroke, fitted, palette, zoom);
  if (points) drawPoints(context, stroke, points, palette, zoom);
}
