/** The gestures that move, resize, place and connect. Each changes the drawing only when it ends. */

import { amendment, reattach } from "../state/correcting.js";
import { withFields } from "../state/fold.js";
import { boxAt, boxOf, centre, distance, lineOf, shifted, sizeOf, stepOf } from "../state/geometry.js";
import { Move } from "../state/moving.js";
import {
  bowed,
  connection,
  endAt,
  ghostsOf,
  middlesOf,
  newNode,
  place,
  reroute,
  rerouted,
  sizeFor,
  snapped,
  twinOf,
} from "../state/placing.js";
import { typingOf } from "../state/typing.js";
import { joinTo } from "../state/wiring.js";

/** @import { Amendment, Gesture, Kind, Part, Placed, Sample, XY } from "../types.js" */
/** @import { End } from "../state/placing.js" */
/** @import { Session } from "../state/session.js" */

/** In screen pixels: how far a drag goes before it counts, and the least side of what is resized or dragged out. */
const SLACK = 4;
const LEAST_SIDE = 16;

/**
 * A gesture that needs only the pointer's last place.
 * @param {Sample} first
 * @param {(at: XY) => void} show
 * @param {(at: XY, dragged: boolean) => unknown} finish
 * @returns {Gesture}
 */
function dragging(first, show, finish) {
  let [at, dragged] = [first.world, false];
  return {
    move(samples) {
      const { world, screen } = samples[samples.length - 1];
      dragged ||= distance(screen, first.screen) >= SLACK;
      at = world;
      if (dragged) show(at);
    },
    end: (tap) => finish(at, dragged && !tap),
    cancel() {},
  };
}

/** @param {Session} session @param {Sample} first @param {(at: XY) => {by: XY, scale?: XY, guides?: [XY, XY][]}} transform @returns {Gesture} */
function transforming(session, first, transform) {
  /** @type {Move | undefined} */
  let plan;
  /** @param {XY} at */
  const show = (at) => {
    if (!plan) {
      plan = new Move(session);
      session.set({ lifted: plan.lifted });
    }
    const { by, scale, guides } = transform(at);
    session.setWet({ ...plan.preview(by, scale), guides });
  };
  return dragging(first, show, (at) => {
    const { by, scale } = transform(at);
    if (plan) session.perform(plan.changes(by, scale));
  });
}

/** Drags the selection. A placed node snaps into line with others. @param {Session} session @param {Sample} first */
export function carrying(session, first) {
  const { board, selection, camera } = session;
  const held = board.nodeAt(first.world, SLACK / camera.zoom);
  const box = held?.placed && selection.has(held.placed) && board.boxOf(held);
  const middles = box ? middlesOf(session, selection) : [];
  return transforming(session, first, (to) => {
    const by = stepOf(first.world, to);
    if (!box) return { by };
    const { at, guides } = snapped(shifted(centre(box), by), middles, camera.zoom);
    return { by: stepOf(centre(box), at), guides };
  });
}

/** Drags a corner of the selection. Only a lone node that is not round may change its proportions, unless `even`. @param {Session} session @param {Sample} first @param {{anchor: XY, corner: XY}} grip @param {boolean} even */
export function resizing(session, first, { anchor, corner }, even) {
  const { board, selectedPart: part, camera } = session;
  const kind = part && board.isNode(part) ? board.kindOf(part) : undefined;
  const free = !even && kind && kind.size[0] !== kind.size[1];
  const span = stepOf(anchor, corner);
  const least = LEAST_SIDE / camera.zoom;
  return transforming(session, first, (at) => {
    const now = shifted(span, stepOf(first.world, at));
    const length = Math.hypot(...span);
    const whole = Math.max(least / length, (now[0] * span[0] + now[1] * span[1]) / length ** 2);
    const along = (/** @type {number} */ axis) =>
      free && span[axis] ? Math.max(least / Math.abs(span[axis]), now[axis] / span[axis]) : whole;
    return { scale: [along(0), along(1)], by: [anchor[0] * (1 - along(0)), anchor[1] * (1 - along(1))] };
  });
}

/** Places symbols, and with a keyboard at hand opens the first one's label. @param {Session} session @param {Placed[]} placed @param {boolean} touch */
export function placeAndType(session, placed, touch) {
  const part = twinOf(session, placed[0]) ?? (place(session, placed) && session.board.byStroke.get(placed[0].id));
  const kind = part && session.board.kindOf(part);
  if (part?.box && kind?.labelled && !kind.sourceless && !touch)
    session.emit("type", typingOf(session, part, centre(part.box)));
}

/** A node of the usual size at a point, in line with others. @param {Session} session @param {Kind} kind @param {XY} point */
export function nodeAt(session, kind, point) {
  const { at, guides } = snapped(point, middlesOf(session), session.camera.zoom);
  return { node: newNode(kind, boxAt(at, sizeFor(session, kind))), guides };
}

/** @param {Session} session @param {Placed[]} placed @param {[XY, XY][]} [guides] */
export function showGhosts(session, placed, guides) {
  session.setWet({ carried: [{ strokes: ghostsOf(session, placed), by: [0, 0] }], guides });
}

/** A tap places a node, and a drag draws it out to a size. @param {Session} session @param {Sample} first @param {Kind} kind @param {boolean} touch */
export function placing(session, first, kind, touch) {
  /** @param {XY} at */
  const drawnOut = (at) => {
    const box = boxOf(lineOf([first.world, at]));
    const [width, height] = sizeOf(box);
    if (Math.min(width, height) * session.camera.zoom < LEAST_SIDE) return nodeAt(session, kind, first.world).node;
    const side = Math.max(width, height);
    return newNode(kind, kind.size[0] === kind.size[1] ? boxAt(centre(box), [side, side]) : box);
  };
  return dragging(
    first,
    (at) => showGhosts(session, [drawnOut(at)]),
    (at) => placeAndType(session, [drawnOut(at)], touch),
  );
}

/** Drags out an arrow or a wire. @param {Session} session @param {Sample} first @param {End} from @param {boolean} touch */
export function connecting(session, first, from, touch) {
  const to = (/** @type {XY} */ at) => connection(session, from, endAt(session, at));
  return dragging(
    first,
    (at) => showGhosts(session, to(at)),
    (at, dragged) => (dragged || from.id) && placeAndType(session, to(at), touch),
  );
}

/** @param {Session} session @param {Part} part @param {Amendment | undefined} fields */
function showAmended(session, part, fields) {
  const placed = session.drawing.placed.get(part.placed ?? "");
  if (!session.lifted.size) session.set({ lifted: new Set(part.ids) });
  if (placed && fields) showGhosts(session, [withFields(placed, fields)]);
}

/** Drags a placed connector's middle. @param {Session} session @param {Sample} first @param {Part} part */
export function bowing(session, first, part) {
  return dragging(
    first,
    (at) => showAmended(session, part, { path: bowed(session, part, at) }),
    (at) => session.perform(amendment(session, part.ids[0], { path: bowed(session, part, at) })),
  );
}

/** Drags a connector's end: an arrow's to another node, and a drawn wire's to another wire. @param {Session} session @param {Sample} first @param {Part} part @param {"source" | "target"} end */
export function reattaching(session, first, part, end) {
  const { board, camera } = session;
  if (part.placed) {
    // The tail of an arrow that comes from nowhere holds on to nothing.
    const to = (/** @type {XY} */ at) =>
      end === "source" && board.kindOf(part)?.sourceless ? { at } : endAt(session, at);
    return dragging(
      first,
      (at) => showAmended(session, part, rerouted(session, part, end, to(at))),
      (at) => reroute(session, part, end, to(at)),
    );
  }
  /** @param {XY} at */
  const finish = (at) => {
    if (board.isWire(part))
      return (
        joinTo(session, part, first.world, at) ||
        session.notify("Drop the wire's end on another wire, a gate or a name.")
      );
    const node = board.nodeAt(at, 12 / camera.zoom);
    return node ? reattach(session, part, end, node) : session.notify("Drop the arrow's end on a node.");
  };
  return dragging(first, (at) => session.setWet({ tether: [first.world, at] }), finish);
}
