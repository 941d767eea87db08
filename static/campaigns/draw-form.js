/** Copying a template in one stroke. The template stands beside the pad, as tracing would change the hand. */

import { h, svg } from "../js/lib/dom.js";
import { fit, Line } from "./line.js";
import { direction, inkPath, pointIn, stage } from "./picture.js";

/** @import { Point } from "./line.js" */
/** @import { Form, Task } from "./types.js" */

/** The server's limit. */
const MAX_POINTS = 5000;
/** In pixels. Less is a slip of the finger. */
const SHORTEST = 40;

/** @param {Task} task @param {() => void} changed @returns {Form} */
export function drawForm(task, changed) {
  /** Each attempt's points with their times. Only the last counts. @type {{at: Point, time: number}[][]} */
  const attempts = [];
  /** @type {number | null} */
  let pointer = null;
  const drawn = () => attempts.at(-1) ?? [];
  const line = () => new Line(drawn().map((point) => point.at));
  const { element, redraw } = stage("Draw here", (width, height) =>
    drawn().length ? [inkPath(line())] : [svg("text", { class: "prompt", x: width / 2, y: height / 2 }, "Draw here")],
  );
  element.classList.add("pad");

  /** @param {PointerEvent} event */
  function extend(event) {
    if (event.pointerId !== pointer) return;
    // Plain http has no coalesced events.
    const finer = event.getCoalescedEvents?.() ?? [];
    for (const each of finer.length ? finer : [event])
      drawn().push({ at: pointIn(element, each), time: each.timeStamp });
    redraw();
  }
  element.addEventListener("pointerdown", (event) => {
    if (pointer !== null || event.button !== 0) return;
    pointer = event.pointerId;
    element.setPointerCapture(pointer);
    attempts.push([]);
    extend(event);
  });
  element.addEventListener("pointermove", extend);
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    element.addEventListener(type, (event) => {
      if (event.pointerId !== pointer) return;
      pointer = null;
      if (type === "pointercancel" || line().length < SHORTEST) attempts.pop();
      redraw();
      changed();
    });
  }

  const model = fit(task.strokes, 280, 220, 20)(task.strokes[0]);
  const name = `The shape to copy: ${task.shape}`;
  return {
    stage: element,
    controls: h(
      "div",
      { class: "controls copying" },
      svg(
        "svg",
        { class: "template ink-picture", viewBox: "0 0 280 220", role: "img", "aria-label": name },
        inkPath(model),
        ...direction(model),
      ),
      h(
        "div",
        {},
        h("h2", { class: "step" }, "Draw this shape"),
        h(
          "p",
          { class: "muted small" },
          `Round ${task.round}. Start at the dot and do not lift the pen. To try again, just draw again.`,
        ),
      ),
    ),
    answer() {
      const points = drawn();
      if (!points.length || pointer !== null) return "Draw the shape first.";
      if (points.length > MAX_POINTS) return "That stroke is too long. Please draw it again, a little faster.";
      const axis = (/** @type {number} */ i) => points.map((point) => Number(point.at[i].toFixed(2)));
      return { stroke: { x: axis(0), y: axis(1), t: points.map((point) => Math.round(point.time - points[0].time)) } };
    },
    undo() {
      if (pointer === null) attempts.pop();
      redraw();
    },
  };
}
