import { h } from "../lib/dom.js";
import { contains, grow } from "../state/geometry.js";
import { marksOf } from "../state/marks.js";
import { Keyed } from "./keyed.js";

/** @import { Mark, XY } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** Past this many on screen, badges would hide the drawing. Zooming in brings them back. */
const MOST = 150;

/** @param {Mark} mark */
const badgeOf = ({ type, text, tone }) => h("span", { class: `mark ${type}`, "data-tone": tone }, text);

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
    const { camera } = session;
    const seen = grow(camera.visible, 80 / camera.zoom);
    const marks = marksOf(session).filter(({ at }) => contains(seen, at));
    this.#badges.update(
      marks.length > MOST ? marks.filter(({ type }) => type === "handle" || type === "switch") : marks,
    );
    for (const { item, element } of this.#badges.entries.values()) {
      const [x, y] = camera.toScreen(item.at);
      element.style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
      if (item.room) element.style.setProperty("--room", `${Math.round(item.room)}px`);
    }
    const box =
      !session.lifted.size && !session.cornering && !session.selectedPart?.path && session.boxOf(session.selection);
    this.#frame.hidden = !box;
    if (!box) return;
    const [left, top, right, bottom] = grow(camera.boxToScreen(box), 8);
    const size = { width: `${right - left}px`, height: `${bottom - top}px` };
    Object.assign(this.#frame.style, { translate: `${left}px ${top}px`, ...size });
  }

  /** The topmost badge at a point. @param {XY} screen @param {XY} world */
  at([x, y], world) {
    const origin = this.element.getBoundingClientRect();
    const hit = [...this.#badges.entries.values()].findLast(({ item, element }) => {
      if (item.area && contains(item.area, world)) return true;
      const { left, top, right, bottom } = element.getBoundingClientRect();
      return contains(grow([left, top, right, bottom], item.type === "tag" ? 1 : 6), [x + origin.left, y + origin.top]);
    });
    return hit?.item;
  }
}
