import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { selectDiagram } from "../state/diagrams.js";
import { grow, overlaps, sizeOf, union } from "../state/geometry.js";
import { Keyed } from "./keyed.js";

/** @import { Box, Diagram } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** @typedef {{diagram: Diagram, box: Box, sort: string, runs: boolean}} Frame */

/** Between a diagram and its frame, in pixels. */
const PADDING = 22;
/** With more frames than this on screen, their titles would hide the page. */
const MOST = 24;

/** A quiet frame round each diagram, with its kind and a Run button. */
export class FrameLayer {
  #frames = new Keyed(
    h("div", { class: "frames" }),
    (/** @type {Frame} */ { diagram, sort, runs }) => `${diagram.id} ${diagram.name} ${sort} ${runs}`,
    (frame) => this.#make(frame),
  );
  element = this.#frames.parent;
  /** @type {Frame[]} */
  #all = [];
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** @param {Frame} frame */
  #make({ diagram: { id, name }, sort, runs }) {
    const session = this.#session;
    const now = () => session.board.diagrams.find((diagram) => diagram.id === id);
    const select = () => {
      const diagram = now();
      if (diagram) selectDiagram(session, diagram);
    };
    const run = () => {
      session.select([]);
      session.choose(now());
      session.emit("run");
    };
    const title = h(
      "button",
      { type: "button", "data-grip": true, "aria-label": `Select ${name ?? sort}`, onclick: select },
      name && h("b", {}, name),
      sort,
      !session.readOnly && icon("down"),
    );
    const runner = h(
      "button",
      { type: "button", class: "go", "aria-label": `Run ${name ?? sort}`, onclick: run },
      icon("play"),
      "Run",
    );
    return h("div", { class: "frame", "data-diagram": id }, h("header", {}, title, runs && runner));
  }

  /** A diagram's own box holds until something is moved or erased, which spares a large page the measuring. @param {Diagram} diagram */
  #boxesOf(diagram) {
    const { board, drawing, typedLabels } = this.#session;
    if (!typedLabels.length && !board.shapes.size && drawing.onlyAddedSince(board.rev)) return [diagram.box];
    const own = new Set(diagram.symbols);
    const typed = typedLabels.filter(({ id }) => own.has(`t${id}`));
    return [...board.pick(board.idsOf(diagram)), ...typed].map(({ box }) => box);
  }

  update() {
    const session = this.#session;
    const { board, notations, view, lifted, runner, outdated } = session;
    this.#all = (view === "ink" || lifted.size ? [] : board.diagrams).flatMap((diagram) => {
      const boxes = this.#boxesOf(diagram);
      const box = union(view === "tidy" && !outdated ? [diagram.tidy.box, ...boxes] : boxes);
      const runs = Boolean(runner && notations.meaningOf(diagram)?.panel);
      return box ? { diagram, box, sort: notations.sortOf(diagram), runs } : [];
    });
  }

  place() {
    const { camera, diagram, framed } = this.#session;
    const seen = this.#all.filter(({ box }) => overlaps(box, camera.visible));
    this.#frames.update(seen.length > MOST ? seen.filter((frame) => frame.diagram === diagram) : seen);
    for (const { item, element } of this.#frames.entries.values()) {
      const box = grow(camera.boxToScreen(item.box), PADDING * Math.min(1, 2 * camera.zoom));
      const [width, height] = sizeOf(box).map((side) => `${Math.round(side)}px`);
      Object.assign(element.style, { translate: `${Math.round(box[0])}px ${Math.round(box[1])}px`, width, height });
      element.classList.toggle("chosen", item.diagram === diagram && (this.#all.length > 1 || framed));
    }
  }
}
