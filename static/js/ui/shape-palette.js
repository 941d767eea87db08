/** The palette of every kind, which also shows a newcomer what is understood. */

import { nodeAt, placeAndType, showGhosts } from "../input/shaping.js";
import { h } from "../lib/dom.js";
import { iconButton } from "../lib/icons.js";
import { boxAt, centre, shifted } from "../state/geometry.js";
import { SPACING, toClearPaper } from "../state/inserting.js";
import { glyphOf } from "./glyphs.js";
import { Popup } from "./popup.js";

/** @import { Kind, XY } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** Lets a node be dragged from its tile onto the paper. @param {Session} session @param {HTMLElement} surface @param {HTMLElement} tile @param {Kind} kind @param {() => void} done */
function allowDragging(session, surface, tile, kind, done) {
  /** The node that would be dropped, if the pointer is over the paper. @param {PointerEvent} event */
  const dropped = ({ pointerId, clientX, clientY }) => {
    if (!tile.hasPointerCapture(pointerId) || !surface.contains(document.elementFromPoint(clientX, clientY))) return;
    const { left, top } = surface.getBoundingClientRect();
    return nodeAt(session, kind, session.camera.toWorld([clientX - left, clientY - top]));
  };
  // A finger scrolls the palette instead.
  tile.addEventListener(
    "pointerdown",
    (event) => event.pointerType !== "touch" && tile.setPointerCapture(event.pointerId),
  );
  tile.addEventListener("pointermove", (event) => {
    const ghost = dropped(event);
    if (ghost) showGhosts(session, [ghost.node], ghost.guides);
    else if (session.wet.carried) session.setWet({});
  });
  tile.addEventListener("pointerup", (event) => {
    const ghost = dropped(event);
    session.setWet({});
    if (!ghost) return;
    // After the click that follows, which takes up the tool.
    setTimeout(() => {
      done();
      session.use("select");
      placeAndType(session, [ghost.node], false);
    });
  });
}

/** With no pointer to say where, a node goes on clear paper near the middle of the view. @param {Session} session @param {Kind} kind */
function placeByKey(session, kind) {
  const { camera } = session;
  const middle = camera.toWorld(centre(camera.clear));
  const box = boxAt(middle, kind.size);
  /** @type {XY} */
  const at = shifted(middle, toClearPaper(session, box, [box[0], box[1]], SPACING));
  camera.reveal(boxAt(at, kind.size));
  placeAndType(session, [nodeAt(session, kind, at).node], false);
}

/** @param {Session} session @param {HTMLElement} surface */
export function shapePalette(session, surface) {
  const button = iconButton("shapes", "Shapes", () => {}, "S");
  const element = h("div", { class: "palette", role: "group", "aria-label": "Palette" });
  const popup = new Popup(button, element);
  const done = () => {
    popup.close();
    surface.focus({ preventScroll: true });
  };
  /** @param {Kind} kind */
  const tileOf = (kind) => {
    const onclick = (/** @type {MouseEvent} */ { detail }) => {
      done();
      session.use(kind.family === "node" ? "shape" : "connector", kind.name);
      if (kind.family === "node" && detail === 0) placeByKey(session, kind);
    };
    const tile = h(
      "button",
      { type: "button", class: "quiet tile", onclick },
      glyphOf(kind),
      h("span", {}, kind.title),
    );
    if (kind.family === "node") allowDragging(session, surface, tile, kind, done);
    return tile;
  };
  element.append(
    ...Object.values(session.notations.table).map(({ title, kinds }) =>
      h(
        "section",
        { role: "group", "aria-label": title },
        h("p", { class: "heading" }, title),
        h("div", { class: "tiles" }, ...kinds.map(tileOf)),
      ),
    ),
    h("p", { class: "muted small" }, "Place these, or draw them with the pen. The two mix freely."),
  );
  return popup;
}
