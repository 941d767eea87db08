import { svg } from "../lib/dom.js";
import { tidied } from "../state/shown.js";
import { Keyed } from "./keyed.js";

/** @import { Caption, Figure } from "../types.js" */
/** @import { Camera } from "../state/camera.js" */
/** @import { Session } from "../state/session.js" */

/** @param {Figure} figure */
function figureOf({ d, fill, symbol, dashed, pen }) {
  const path = svg("path", { d, class: `fill-${fill}`, "data-symbol": symbol });
  path.classList.toggle("dashed", Boolean(dashed));
  path.classList.toggle("highlighter", pen?.kind === "highlighter");
  if (pen?.colour) path.style.setProperty("--ink", pen.colour);
  if (pen?.width) path.style.setProperty("--line", `${pen.width}px`);
  return path;
}

/** @param {Caption} caption */
function captionOf({ text, x, y, size, doubtful, colour }) {
  const lines = text.split("\n");
  const top = y - 0.6 * size * (lines.length - 1);
  const spans = lines.map((line, i) => svg("tspan", { x, y: top + 1.2 * size * i }, line));
  const caption = svg("text", { "font-size": size, class: doubtful && "doubtful" }, ...spans);
  if (colour) caption.style.setProperty("--ink", colour);
  return caption;
}

/** @param {Session} session @returns {Caption[]} */
function typedCaptions({ typedLabels, lifted, wet, board }) {
  return typedLabels.flatMap(({ id, at, lines, size, owner, correction }) => {
    const gone = lifted.has(id) || (!correction.at && owner.every((each) => lifted.has(each)));
    const [x, y] = wet.labels?.get(id) ?? at;
    const doubtful = Boolean(board.part(`t${id}`)?.doubtful);
    return gone && !wet.labels?.has(id) ? [] : { symbol: id, text: lines.join("\n"), x, y, size, doubtful };
  });
}

/** @param {Caption | Figure} item */
const keyOf = (item) => JSON.stringify(item);

/** What lies under the ink: the tidy scene, a run's lit wires, and in every view the labels that were typed. */
export class TidyLayer {
  #figures = new Keyed(svg("g"), keyOf, figureOf);
  #captions = new Keyed(svg("g"), keyOf, captionOf);
  #typed = new Keyed(svg("g"), keyOf, captionOf);
  #glow = svg("path", { class: "glow" });
  #world = svg("g", {}, this.#glow, this.#figures.parent, this.#captions.parent, this.#typed.parent);
  element = svg("svg", { class: "tidy", "aria-hidden": true }, this.#world);
  #lineWidth = 0;

  /** @param {Session} session */
  update(session) {
    const { board, selection, lights, view, framed } = session;
    const drawn = tidied(session);
    const { figures = [], captions = [], line_width = 0 } = board.result.tidy ?? {};
    this.#lineWidth = line_width;
    this.carry(session);
    this.#captions.update(captions.filter(({ symbol }) => drawn.has(symbol)));
    this.#figures.update(drawn.size ? figures.filter(({ symbol }) => drawn.has(symbol) || !board.part(symbol)) : []);
    const running = new Set(lights.nets?.size ? session.diagram?.symbols : []);
    for (const { item, element } of this.#figures.entries.values()) {
      const lit = (lights.nets?.has(item.net ?? "") && running.has(item.symbol)) || lights.symbols?.has(item.symbol);
      element.classList.toggle("lit", Boolean(lit));
      element.classList.toggle("selected", !framed && selection.has(board.part(item.symbol)?.ids[0] ?? ""));
    }
    const wires = view === "tidy" ? [] : (lights.wires ?? []);
    this.#glow.setAttribute("d", wires.map((path) => `M${path.join("L")}`).join(""));
  }

  /** Puts the typed labels where they are, or where a drag has them. @param {Session} session */
  carry(session) {
    this.#typed.update(typedCaptions(session));
  }

  /** @param {Camera} camera */
  place({ x, y, zoom }) {
    this.#world.setAttribute("transform", `translate(${x} ${y}) scale(${zoom})`);
    this.#world.style.setProperty("--line", `${Math.max(this.#lineWidth, 1.2 / zoom)}px`);
  }
}
