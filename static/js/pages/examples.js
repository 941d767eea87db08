/** The greeting on an empty drawing, and the examples that draw themselves. */

import { h, reason } from "../lib/dom.js";
import { requestJson } from "../lib/http.js";
import { boxOf, grow, lengths, union } from "../state/geometry.js";
import { fitted } from "./importing.js";

/** @import { Change, Stroke } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** How long an example takes to draw. */
const DURATION_MS = 6000;
/** Lifting the pen between strokes counts as this much length. */
const LIFT = 25;

/** @param {Session} session @param {string} name A notation's. Each has an example in static/examples/. */
export async function playExample(session, name) {
  try {
    const { strokes } = fitted(
      session,
      await requestJson(new URL(`../../examples/${name}.json`, import.meta.url).href),
    );
    session.camera.fit(grow(union(strokes.map(boxOf)) ?? [0, 0, 1, 1], 16));
    animate(session, strokes);
  } catch (error) {
    session.notify(reason(error));
  }
}

/** Each stroke is added as it ends, like a user's, so the recognition that follows it is real. @param {Session} session @param {Stroke[]} strokes */
function animate(session, strokes) {
  const queue = strokes.map((stroke) => ({ stroke, along: lengths(stroke) }));
  const costOf = (/** @type {number[]} */ along) => along[along.length - 1] + LIFT;
  const speed = queue.reduce((sum, { along }) => sum + costOf(along), 0) / DURATION_MS;
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const began = performance.now();
  let spent = 0;
  /** @type {Change[] | null} */
  let step = null;
  const frame = () => {
    // If the user starts to draw, the rest appears at once and the pen is theirs.
    const reached = still || session.busy ? Infinity : (performance.now() - began) * speed;
    const done = [];
    while (queue.length && spent + costOf(queue[0].along) <= reached) {
      spent += costOf(queue[0].along);
      done.push(...queue.splice(0, 1).map(({ stroke }) => stroke));
    }
    if (done.length) step = session.perform([{ op: "add", strokes: done }], step);
    if (session.busy) return;
    if (!queue.length) return session.setWet({});
    const { stroke, along } = queue[0];
    const count = along.findLastIndex((length) => length <= reached - spent) + 1;
    session.setWet({ example: { id: stroke.id, x: stroke.x.slice(0, count), y: stroke.y.slice(0, count) } });
    requestAnimationFrame(frame);
  };
  frame();
}

/** @param {Session} session */
export function greeting(session) {
  const play = (/** @type {string} */ name) => {
    element.hidden = true;
    playExample(session, name);
  };
  const buttons = Object.entries(session.notations.table).map(([name, { title }]) =>
    h("button", { type: "button", onclick: () => play(name) }, title),
  );
  const element = h(
    "div",
    { class: "greeting", hidden: true },
    h(
      "div",
      { class: "pitch" },
      h("h1", {}, "Sketch a diagram"),
      h(
        "p",
        {},
        "Draw a flowchart, an automaton or a logic circuit, or build one from Shapes. It is read as you go, and it runs.",
      ),
    ),
    h("div", { class: "row", role: "group", "aria-label": "Examples" }, h("span", {}, "Watch an example"), ...buttons),
  );
  const update = () => {
    const { drawing, readOnly, wet } = session;
    element.hidden =
      readOnly ||
      !drawing.loaded ||
      session.tool === "shape" ||
      drawing.size + drawing.corrections.size > 0 ||
      Object.keys(wet).length > 0;
  };
  session.drawing.on("ink loaded", update);
  session.on("wet change", update);
  session.on("type", () => {
    element.hidden = true;
  });
  return element;
}
