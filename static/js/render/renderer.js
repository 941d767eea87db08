import { h } from "../lib/dom.js";
import { FrameLayer } from "./frame-layer.js";
import { InkLayer } from "./ink-layer.js";
import { looksOf } from "./looks.js";
import { MarkLayer } from "./mark-layer.js";
import { Palette } from "./palette.js";
import { TidyLayer } from "./tidy-layer.js";
import { WetLayer } from "./wet-layer.js";

/** @import { XY } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** Draws a session, at most once a frame and only the layers that changed. A moving pen touches the wet layer alone. */
export class Renderer {
  element = h("div", {
    class: "surface",
    tabindex: 0,
    role: "application",
    "aria-label": "Drawing canvas. The outline after it describes the diagram. Press ? for the shortcuts.",
  });
  #palette = new Palette(this.element);
  #ink = new InkLayer(this.#palette);
  #tidy = new TidyLayer();
  #marks = new MarkLayer();
  #frames;
  #wet = new WetLayer();
  /** @type {Set<"content" | "camera" | "wet">} */
  #dirty = new Set();
  #requested = false;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    const { drawing, camera, settings } = session;
    this.#frames = new FrameLayer(session);
    this.element.append(...[this.#tidy, this.#ink, this.#frames, this.#marks, this.#wet].map(({ element }) => element));
    session.on("change board diagram", () => this.#request("content"));
    session.on("wet", () => this.#request("wet"));
    drawing.on("live", () => this.#request("wet"));
    // Under the pen these can wait: lifting it is a change, which draws everything.
    const refresh = () => !session.wet.stroke && this.#request("content");
    drawing.on("ink", refresh);
    drawing.on(
      "analysis",
      () => (settings.values.points || drawing.domain === "shapes" || session.cornering) && refresh(),
    );
    camera.on("change", () => this.#request("camera"));
    const recolour = () => {
      this.#palette.forget();
      this.#ink.invalidate();
      this.#request("content");
    };
    settings.on("change", recolour);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", recolour);
    new ResizeObserver(() => this.measure()).observe(this.element);
  }

  measure() {
    this.#session.camera.resize(this.element.clientWidth, this.element.clientHeight);
  }

  /** @param {XY} point Of the screen. */
  markAt(point) {
    return this.#marks.at(point, this.#session.camera.toWorld(point));
  }

  /** @param {"content" | "camera" | "wet"} what */
  #request(what) {
    this.#dirty.add(what);
    if (this.#requested) return;
    this.#requested = true;
    requestAnimationFrame(() => this.#frame());
  }

  #frame() {
    const session = this.#session;
    const { camera } = session;
    const [content, moved] = [this.#dirty.has("content"), this.#dirty.has("camera")];
    this.#dirty.clear();
    this.#requested = false;
    this.#wet.draw(session, this.#palette);
    if (content) {
      this.#ink.looks = looksOf(session);
      this.element.dataset.tool = session.tool;
      this.#frames.update();
    }
    // Typed labels follow a drag, and their size depends on the zoom.
    if (content || (moved && session.typedLabels.length)) this.#tidy.update(session);
    else if (session.wet.labels?.size) this.#tidy.carry(session);
    if (content || moved) {
      this.#tidy.place(camera);
      this.#frames.place();
      this.#marks.update(session);
    }
    if (moved) this.#placeGrid();
    if (this.#ink.frame(camera)) this.#request("wet");
  }

  #placeGrid() {
    const { x, y, zoom } = this.#session.camera;
    const pitch = 24 * 2 ** (Math.log2(zoom) - Math.round(Math.log2(zoom)));
    this.element.style.backgroundSize = `${pitch}px ${pitch}px`;
    this.element.style.backgroundPosition = `${x % pitch}px ${y % pitch}px`;
  }
}
