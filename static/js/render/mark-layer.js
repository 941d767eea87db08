import { h } from "../lib/dom.js";
import { contains, grow } from "../state/geometry.js";
import { FRAME_GAP } from "../state/handles.js";
import { marksOf } from "../state/marks.js";
import { Keyed } from "./keyed.js";

/** @import { Mark, XY } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** Past this many of one sort on screen, badges would hide the drawing. Zooming in brings them back. */
const MOST = 150;
/** How far past its edge a badge can be hit, in pixels. Those that stand on the ink itself leave it free. */
const REACH = { usual: 6, onInk: 1 };
const ON_INK = new Set(["tag", "reading", "heading"]);

/** @param {Mark} mark */
function badgeOf({ type, text, tone }) {
  const badge = h("span", { class: `mark ${type}`, "data-tone": tone }, text);
  badge.style.setProperty("--tone", `var(--tone-${tone ?? "faint"}, var(--tone-faint))`);
  return badge;
}

/** Badges and the selection's frame. They keep their size at any zoom, and take no pointer events from the pen. */
export class MarkLayer {
  #frame = h("div", { class: "selection-frame" });
  #badges = new Keyed(
    h("div"),
    (/** @type {Mark} */ mark) => `${mark.type} ${mark.key} ${mark.tone} ${mark.text}`,
    badgeOf,
  );
  element = h("div", { class: "marks", "aria-hidden": true }, this.#frame, this.#badges.parent);

  /** @param {Session} session */
  update(session) {
    const { camera, board, selectedPart } = session;
    const seen = grow(camera.visible, 80 / camera.zoom);
    const groups = marksOf(session).map((marks) => marks.filter(({ at }) => contains(seen, at)));
    this.#badges.update(groups.filter(({ length }, i) => length <= MOST || i === groups.length - 1).flat());
    for (const { item, element } of this.#badges.entries.values()) {
      const [x, y] = camera.toScreen(item.at);
      const [across, down] = (item.away ?? [0, 0]).map((share) => `${Math.round(50 * share)}%`);
      element.style.translate = `calc(${Math.round(x)}px + ${across}) calc(${Math.round(y)}px + ${down})`;
      if (item.room) element.style.setProperty("--room", `${Math.round(item.room)}px`);
      if (item.turn !== undefined) element.style.setProperty("--turn", `${item.turn.toFixed(2)}rad`);
    }
    const connector = selectedPart && (board.isArrow(selectedPart) || board.isWire(selectedPart));
    const box = !session.lifted.size && !session.cornering && !connector && session.boxOf(session.selection);
    this.#frame.hidden = !box;
    if (!box) return;
    const [left, top, right, bottom] = grow(camera.boxToScreen(box), FRAME_GAP);
    const size = { width: `${right - left}px`, height: `${bottom - top}px` };
    Object.assign(this.#frame.style, { translate: `${left}px ${top}px`, ...size });
  }

  /** The topmost badge at a point that does anything. @param {XY} screen @param {XY} world */
  at([x, y], world) {
    const origin = this.element.getBoundingClientRect();
    const hit = [...this.#badges.entries.values()].findLast(({ item, element }) => {
      if (!item.tap && !item.grip) return false;
      if (item.area && contains(item.area, world)) return true;
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const reach = ON_INK.has(item.type) ? REACH.onInk : REACH.usual;
      return contains(grow([left, top, right, bottom], reach), [x + origin.left, y + origin.top]);
    });
    return hit?.item;
  }
}
