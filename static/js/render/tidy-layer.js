import { svg } from "../lib/dom.js";
import { Keyed } from "./keyed.js";
import { tidied } from "./looks.js";

/** @import { Caption, Figure, XY } from "../types.js" */
/** @import { Camera } from "../state/camera.js" */
/** @import { Session } from "../state/session.js" */

/** @param {Figure} figure */
function figureOf({ d, fill, symbol }) {
  return svg("path", { d, class: `fill-${fill}`, "data-symbol": symbol });
}

/** @param {Caption} caption */
function captionOf({ text, x, y, size, doubtful }) {
  const lines = text.split("\n");
  const top = y - 0.6 * size * (lines.length - 1);
  return svg(
    "text",
    { "font-size": size, class: doubtful && "doubtful" },
    ...lines.map((line, i) => svg("tspan", { x, y: top + 1.2 * size * i }, line)),
  );
}

/**
 * The scene's captions for the symbols that are drawn. Typed labels stand where they were typed instead, unless the
 * scene has set every one of them as it is now.
 * @param {Session} session
 * @param {Set<string>} drawn
 * @returns {Caption[]}
 */
function captionsOf(session, drawn) {
  const { board, selection, lifted, wet, typedLabels } = session;
  const set = (board.result.tidy?.captions ?? []).filter(({ symbol }) => drawn.has(symbol));
  const applied = (board.result.corrections ?? []).filter((said) => said.type === "label" && !said.lapsed);
  const keys = new Set(applied.map(({ id, text, at }) => `${id} ${at} ${text}`));
  const unchanged = typedLabels.every(({ correction: { id, text, at } }) => keys.has(`${id} ${at} ${text}`));
  if (drawn.size && unchanged && keys.size === typedLabels.length && !lifted.size && !wet.carried) return set;
  const typed = typedLabels.flatMap(({ correction: { id, text = "", strokes }, at, size }) => {
    const [dx, dy] = (selection.has(id) || selection.has(strokes[0])) && wet.carried ? wet.carried[0].by : [0, 0];
    return lifted.has(id) ? [] : { symbol: "", text, x: at[0] + dx, y: at[1] + dy, size };
  });
  return [...set.filter(({ symbol }) => board.part(symbol)?.ids.length), ...typed];
}

/** What lies under the ink: the tidy scene, a run's lit wires, and in every view the labels that were typed. */
export class TidyLayer {
  #figures = new Keyed(svg("g"), (/** @type {Figure} */ { symbol, fill, d }) => `${symbol} ${fill} ${d}`, figureOf);
  #captions = new Keyed(svg("g"), (/** @type {Caption} */ caption) => JSON.stringify(caption), captionOf);
  #glow = svg("path", { class: "glow" });
  #world = svg("g", {}, this.#glow, this.#figures.parent, this.#captions.parent);
  element = svg("svg", { class: "tidy", "aria-hidden": true }, this.#world);
  #lineWidth = 0;

  /** @param {Session} session */
  update(session) {
    const { board, selection, lights, view } = session;
    const drawn = tidied(session);
    const scene = board.result.tidy;
    this.#lineWidth = scene?.line_width ?? 0;
    this.#captions.update(captionsOf(session, drawn));
    this.#figures.update(
      drawn.size && scene ? scene.figures.filter(({ symbol }) => drawn.has(symbol) || !board.part(symbol)) : [],
    );
    for (const { item, element } of this.#figures.entries.values()) {
      element.classList.toggle(
        "lit",
        Boolean(
          (lights.nets?.has(item.net ?? "") && session.diagram?.symbols.includes(item.symbol)) ||
            lights.symbols?.has(item.symbol),
        ),
      );
      element.classList.toggle("selected", selection.has(board.part(item.symbol)?.ids[0] ?? ""));
    }
    const wires = view === "tidy" ? [] : (lights.wires ?? []);
    this.#glow.setAttribute("d", wires.map((path) => `M${path.join("L")}`).join(""));
  }

  /** @param {Camera} camera */
  place({ x, y, zoom }) {
    this.#world.setAttribute("transform", `translate(${x} ${y}) scale(${zoom})`);
    this.#world.style.setProperty("--line", `${Math.max(this.#lineWidth, 1.2 / zoom)}px`);
  }

  /** The id of the symbol that is drawn at a point. @param {XY} point @param {number} reach */
  symbolAt([x, y], reach) {
    for (const { item, element } of this.#captions.entries.values()) {
      const box = element.getBBox();
      if (item.symbol && x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height)
        return item.symbol;
    }
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
    context.lineWidth = 2 * reach;
    const hit = [...this.#figures.entries.values()].findLast(({ item }) => {
      const path = new Path2D(item.d);
      return context.isPointInStroke(path, x, y) || (item.fill !== "none" && context.isPointInPath(path, x, y));
    });
    return hit?.item.symbol;
  }
}
