/** Turns raw pointer events into gestures: tells pen, finger and palm apart, and handles pinching and the wheel. */

import { distance } from "../state/geometry.js";

/** @import { Gesture, Sample, XY } from "../types.js" */
/** @import { Session } from "../state/session.js" */
/** @import { Tools } from "./tools.js" */

/** A contact this wide and tall, in pixels, is no finger. */
const PALM_SIZE = 100;
/** Touches are ignored for this long after the pen was last near. */
const PEN_NEAR_MS = 300;
/** How far a tap may slide, in pixels. @type {Record<string, number>} */
const SLOP = { mouse: 3, pen: 4, touch: 9 };
const BARREL = 2;
const MIDDLE = 4;
const ERASER_END = 32;

export class Pointers {
  /** While the space bar is down, any pointer pans. */
  spaceHeld = false;
  /** Where on the drawing the mouse is, if it is over it. @type {XY | undefined} */
  hovering;

  /** @type {{id: number, type: string, gesture: Gesture, first: Sample, last: Sample, reach: number} | null} */
  #press = null;
  /** The fingers that count. A palm is never entered here. @type {Map<number, XY>} */
  #fingers = new Map();
  #pinching = false;
  #penAt = -Infinity;
  #origin = { left: 0, top: 0 };
  #surface;
  #session;
  #tools;

  /** @param {HTMLElement} surface @param {Session} session @param {Tools} tools */
  constructor(surface, session, tools) {
    this.#surface = surface;
    this.#session = session;
    this.#tools = tools;
    surface.addEventListener("pointerdown", (event) => this.#down(event));
    surface.addEventListener("pointermove", (event) => this.#move(event));
    surface.addEventListener("pointerup", (event) => this.#up(event));
    surface.addEventListener("pointercancel", (event) => this.#up(event));
    surface.addEventListener("lostpointercapture", (event) => this.#up(event));
    surface.addEventListener("pointerenter", () => {
      this.#origin = surface.getBoundingClientRect();
    });
    surface.addEventListener("pointerleave", () => this.#hover(undefined));
    // A press on a button of the canvas may turn out to be a stroke, so the tools click it, and the browser does not.
    surface.addEventListener("click", (event) => event.detail > 0 && event.stopPropagation(), { capture: true });
    surface.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    // `touch-action` does not stop iOS's magnifier and page zoom, nor a long press's menu.
    for (const name of ["touchstart", "touchmove", "gesturestart", "contextmenu", "selectstart"]) {
      surface.addEventListener(name, (event) => event.cancelable && event.preventDefault(), { passive: false });
    }
  }

  /** Drops the gesture in progress, and says whether there was one. */
  cancel() {
    const press = this.#press;
    this.#press = null;
    press?.gesture.cancel();
    if (press) this.#rest();
    return press !== null;
  }

  #rest() {
    this.#session.setWet({});
    this.#session.set({ busy: false, lifted: new Set() });
  }

  /** @param {MouseEvent} event @returns {XY} */
  #place(event) {
    return [event.clientX - this.#origin.left, event.clientY - this.#origin.top];
  }

  /** @param {PointerEvent} event @returns {Sample} */
  #sample(event) {
    const screen = this.#place(event);
    const pressure = event.pointerType === "pen" ? event.pressure : null;
    return { screen, world: this.#session.camera.toWorld(screen), time: event.timeStamp, pressure };
  }

  /** @param {PointerEvent} event */
  #down(event) {
    event.preventDefault();
    this.#origin = this.#surface.getBoundingClientRect();
    if (event.pointerType === "pen") this.#penNear(event);
    if (event.pointerType === "touch" && !this.#fingerDown(event)) return;
    if (this.#press) return;
    // Only a pointer that the browser itself tracks can be captured.
    if (event.isTrusted) this.#surface.setPointerCapture(event.pointerId);
    const first = this.#sample(event);
    const field = /** @type {HTMLInputElement | null} */ (document.querySelector(":is(input, textarea):focus"));
    const gesture = this.#tools.start(this.#toolFor(event), first, {
      touch: event.pointerType === "touch",
      shift: event.shiftKey,
      leaving: Boolean(field ?? document.querySelector(".popup:not([hidden])")),
      typed: Boolean(field?.value),
      control: event.target instanceof Element ? event.target.closest("button") : null,
    });
    // Text that is selected in a panel would otherwise be what Ctrl+C copies.
    if (!field) getSelection()?.removeAllRanges();
    this.#surface.focus({ preventScroll: true });
    this.#press = { id: event.pointerId, type: event.pointerType, gesture, first, last: first, reach: 0 };
    this.#session.busy = true;
  }

  /** @param {PointerEvent} event */
  #toolFor({ pointerType, buttons }) {
    const { tool, tools, settings } = this.#session;
    const { finger, penOnly } = settings.values;
    if (this.spaceHeld || buttons & MIDDLE) return "pan";
    if (pointerType === "touch" && (penOnly || (this.#penAt > -Infinity && !finger))) return "pan";
    if (buttons & ERASER_END && tools.includes("eraser")) return "eraser";
    return buttons & BARREL && tools.includes("select") ? "select" : tool;
  }

  /** @param {PointerEvent | undefined} event */
  #hover(event) {
    if (this.#press) return;
    this.hovering = event && this.#sample(event).world;
    this.#tools.hover(this.hovering);
  }

  /** Whatever touched the glass before the pen came was the hand that holds it. @param {PointerEvent} event */
  #penNear(event) {
    if (this.#press?.type === "touch") this.cancel();
    if (this.#penAt === -Infinity) this.#tools.retractSmudge(event.timeStamp);
    this.#penAt = event.timeStamp;
    this.#fingers.clear();
    this.#pinching = false;
  }

  /** Whether this finger starts a gesture of its own. @param {PointerEvent} event */
  #fingerDown(event) {
    const press = this.#press;
    if (isPalm(event) || event.timeStamp - this.#penAt < PEN_NEAR_MS || (press && press.type !== "touch")) return false;
    // Well into a stroke, a second touch is the side of the hand and no pinch.
    if (press && press.reach > 80 && event.timeStamp - press.first.time > 600) return false;
    this.#fingers.set(event.pointerId, this.#place(event));
    if (this.#fingers.size > 1) {
      this.#pinching = true;
      this.cancel();
    }
    return !this.#pinching;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (event.pointerType === "pen") this.#penNear(event);
    if (this.#fingers.has(event.pointerId)) this.#fingerMove(event);
    if (event.pointerType !== "touch") this.#hover(event);
    const press = this.#press;
    if (press?.id !== event.pointerId) return;
    // A palm starts as a small contact and spreads.
    if (isPalm(event)) return void this.cancel();
    // The method is missing on plain http, and gives nothing for events that a script made.
    const coalesced = event.getCoalescedEvents?.() ?? [];
    this.#feed((coalesced.length ? coalesced : [event]).map((each) => this.#sample(each)));
  }

  /** @param {Sample[]} samples */
  #feed(samples) {
    const press = this.#press;
    if (!press) return;
    for (const sample of samples) press.reach = Math.max(press.reach, distance(sample.screen, press.first.screen));
    press.last = samples[samples.length - 1];
    press.gesture.move(samples);
  }

  /** @param {PointerEvent} event */
  #fingerMove(event) {
    const before = [...this.#fingers.values()];
    this.#fingers.set(event.pointerId, this.#place(event));
    if (!this.#pinching || before.length < 2) return;
    const [[a, b], [c, d]] = [before, [...this.#fingers.values()]];
    const { camera } = this.#session;
    camera.pan((c[0] + d[0] - a[0] - b[0]) / 2, (c[1] + d[1] - a[1] - b[1]) / 2);
    camera.zoomBy(Math.max(distance(c, d), 10) / Math.max(distance(a, b), 10), [(c[0] + d[0]) / 2, (c[1] + d[1]) / 2]);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    this.#fingers.delete(event.pointerId);
    // The finger that is left after a pinch must not start to draw.
    if (!this.#fingers.size) this.#pinching = false;
    const press = this.#press;
    if (press?.id !== event.pointerId) return;
    if (event.pointerType === "pen") this.#penAt = event.timeStamp;
    // The system cancels a touch that it takes for a palm. What a pen or a mouse drew so far is real.
    if (event.type === "pointercancel" && press.type === "touch") return void this.cancel();
    if (event.type === "pointerup" && distance(this.#place(event), press.last.screen) > 0) {
      this.#feed([{ ...this.#sample(event), pressure: press.last.pressure }]);
    }
    this.#press = null;
    press.gesture.end(press.reach <= (SLOP[press.type] ?? SLOP.mouse));
    this.#rest();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    if (this.#press) return;
    this.#origin = this.#surface.getBoundingClientRect();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 24;
    const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
    const { camera } = this.#session;
    // A trackpad's pinch arrives as a wheel with Ctrl, in far smaller steps than a mouse's notch.
    if (event.ctrlKey || event.metaKey)
      camera.zoomBy(Math.exp(Math.max(-20, Math.min(20, -dy)) / 100), this.#place(event));
    else if (event.shiftKey && !dx) camera.pan(-dy, 0);
    else camera.pan(-dx, -dy);
  }
}

/** @param {PointerEvent} event */
function isPalm({ pointerType, width, height }) {
  return pointerType === "touch" && Math.min(width, height) >= PALM_SIZE;
}
