/** Drawing ink and answers. Sizes are in screen pixels, so marks look alike whatever the ink's units. */

import { fill, svg } from "../js/lib/dom.js";
import { distance, fit } from "./line.js";
import { marksOf } from "./marking.js";

/** @import { Line, Point } from "./line.js" */
/** @import { Answer, MarkName, Stroke } from "./types.js" */

/**
 * A picture that fills its place and is drawn again whenever that changes.
 * @param {string} label @param {(width: number, height: number) => SVGElement[]} draw
 */
export function stage(label, draw) {
  const element = svg("svg", { class: "stage ink-picture", role: "img", "aria-label": label });
  const redraw = () => {
    const { width, height } = element.getBoundingClientRect();
    if (width && height) fill(element, ...draw(width, height));
  };
  new ResizeObserver(redraw).observe(element);
  return { element, redraw };
}

/** @param {Element} element @param {MouseEvent} event @returns {Point} */
export function pointIn(element, event) {
  const { left, top } = element.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** @param {Line} line */
export function inkPath(line, name = "ink") {
  return svg("path", { class: name, d: line.path() });
}

/** A square for a corner and a disc for a tangent point, so colour is not all that tells them apart.
 * @param {MarkName} name @param {Point} point */
export function markShape(name, [x, y], size = 7) {
  return name === "corner"
    ? svg("rect", { class: "mark corner", x: x - size, y: y - size, width: 2 * size, height: 2 * size, rx: size / 4 })
    : svg("circle", { class: "mark tangent", cx: x, cy: y, r: size * 1.1 });
}

/** The stroke coloured by an answer's stretches, under its marks. @param {Line} line @param {Answer} answer */
export function answerShapes(line, answer, size = 7) {
  const marks = marksOf(answer);
  const stretches = (answer.stretches ?? []).map((kind, i) =>
    svg("path", { class: `stretch ${kind ?? "unset"}`, d: line.path(marks[i - 1]?.at ?? 0, marks[i]?.at ?? 1) }),
  );
  return [...stretches, ...marks.map(({ name, at }) => markShape(name, line.at(at), size))];
}

/** A dot where the pen went down, and chevrons that follow it. @param {Line} line */
export function direction(line) {
  const count = Math.min(12, Math.max(1, Math.round(line.length / 190)));
  const chevrons = Array.from({ length: count + 1 }, (_, i) => {
    const at = i < count ? straightest(line, i / count, (i + 1) / count) : 1;
    const transform = `translate(${line.at(at)}) rotate(${(line.heading(at) * 180) / Math.PI})`;
    return svg("path", { class: "chevron", d: i < count ? "M-5-6L1 0L-5 6" : "M-9-8L1 0L-9 8", transform });
  });
  const [cx, cy] = line.at(0);
  return [...chevrons, svg("circle", { class: "start", cx, cy, r: 5 })];
}

/** Where between two fractions a chevron is least likely to hide a corner. @param {Line} line @param {number} start @param {number} end */
function straightest(line, start, end) {
  const reach = 22 / (line.length || 1);
  // To the pixel, so that on a straight run the first choice stands.
  const chord = (/** @type {number} */ at) => Math.round(distance(line.at(at - reach), line.at(at + reach)));
  const places = [0.3, 0.45, 0.2, 0.6, 0.75].map((share) => start + share * (end - start));
  return places.reduce((best, at) => (chord(at) > chord(best) ? at : best));
}

/** Of the two sides of a place on the line, the point `offset` away on the freer one.
 * @param {Line} line @param {number} at @param {number} offset */
export function clearOf(line, at, offset) {
  const [left, right] = [line.beside(at, offset), line.beside(at, -offset)];
  return line.nearest(right).distance > line.nearest(left).distance + 0.5 ? right : left;
}

/** A small picture of some ink, with an answer on it if there is one.
 * @param {{strokes: Stroke[], answer?: Answer | null}} shown */
export function thumbnail({ strokes, answer }) {
  const lines = strokes.map(fit(strokes, 160, 120, 12));
  return svg(
    "svg",
    { class: "thumbnail ink-picture", viewBox: "0 0 160 120", "aria-hidden": true },
    ...lines.map((line) => inkPath(line)),
    ...(answer?.stretches ? answerShapes(lines[0], answer, 3.5) : []),
  );
}

/** A symbol or a label, and round a symbol the ink near it. @param {{strokes: Stroke[], context?: Stroke[]}} task */
export function inkStage({ strokes, context = [] }) {
  return stage("The ink to judge", (width, height) => {
    const place = fit(strokes, width, height, Math.min(width, height) * (context.length ? 0.27 : 0.16));
    return [...context.map((other) => inkPath(place(other), "context")), ...strokes.map((own) => inkPath(place(own)))];
  }).element;
}
