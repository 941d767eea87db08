/** What dragging does. Each function starts one gesture, which changes the drawing only when it ends. */

import { newId } from "../lib/ids.js";
import { erase, reattach } from "../state/commands.js";
import { cornersOf, sayCorners } from "../state/corrections.js";
import {
  boxOf,
  contains,
  distance,
  grow,
  inside,
  lineOf,
  nearest,
  overlaps,
  pointsAt,
  shareInside,
  swept,
} from "../state/geometry.js";
import { Move } from "../state/moving.js";

/** @import { Gesture, Part, Ink, Sample, Stroke, XY } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** In screen pixels. */
const ERASER_RADIUS = 10;
const CORNER_REACH = 16;

const nothing = () => {};

/** @param {Sample[]} samples */
const lastOf = (samples) => samples[samples.length - 1];

/** @param {Session} session @param {Sample} first @param {(stroke: Stroke, tap: boolean) => void} finish @returns {Gesture} */
export function drawing(session, first, finish) {
  // A hundredth of a screen pixel loses nothing, and halves the size of a message.
  const digits = Math.max(0, Math.min(12, 2 + Math.round(Math.log10(session.camera.zoom))));
  /** @returns {Stroke} */
  const blank = () => ({ id: newId(), x: [], y: [], t: [], ...(first.pressure !== null && { pressure: [] }) });
  let stroke = blank();
  /** @param {Sample} sample */
  const append = ({ world, time, pressure }) => {
    stroke.x.push(Number(world[0].toFixed(digits)));
    stroke.y.push(Number(world[1].toFixed(digits)));
    stroke.t?.push(Math.round(performance.timeOrigin + time));
    stroke.pressure?.push(Number((pressure ?? 0).toFixed(3)));
  };
  /** @param {Sample[]} samples */
  const move = (samples) => {
    for (const sample of samples) {
      append(sample);
      if (stroke.x.length < session.limits.points) continue;
      finish(stroke, false);
      stroke = blank();
      append(sample);
    }
    session.setWet({ stroke });
  };
  move([first]);
  return { move, end: (tap) => finish(stroke, tap), cancel: nothing };
}

/** @param {Session} session @param {Sample} first @returns {Gesture} */
export function erasing(session, first) {
  const radius = ERASER_RADIUS / session.camera.zoom;
  /** @type {Set<string>} */
  const hit = new Set();
  let from = first.world;
  /** @param {Sample[]} samples */
  const move = (samples) => {
    const before = hit.size;
    const reach = grow(boxOf(lineOf([from, ...samples.map(({ world }) => world)])), radius);
    const near = [...session.drawing.strokes.values()].filter(({ id, box }) => !hit.has(id) && overlaps(box, reach));
    const typed = session.typedLabels;
    for (const { world } of samples) {
      for (const stroke of near) if (swept(stroke, from, world, radius)) hit.add(stroke.id);
      for (const { correction, box } of typed) if (contains(box, world)) hit.add(correction.id);
      from = world;
    }
    if (hit.size > before) session.set({ lifted: new Set(hit) });
    session.setWet({ eraser: { at: from, radius } });
  };
  move([first]);
  return { move, end: () => erase(session, hit), cancel: nothing };
}

/** @param {Session} session @param {Sample} first @returns {Gesture} */
export function panning({ camera }, first) {
  let from = first.screen;
  let started = false;
  return {
    move(samples) {
      const to = lastOf(samples).screen;
      // A resting hand creeps a little, which should not shift the page.
      started ||= distance(from, to) > 9;
      if (!started) return;
      camera.pan(to[0] - from[0], to[1] - from[1]);
      from = to;
    },
    end: nothing,
    cancel: nothing,
  };
}

/** @param {Session} session @param {Sample} first @param {boolean} extend Keep what is selected. @returns {Gesture} */
export function lassoing(session, first, extend) {
  const lasso = [first.world];
  return {
    move(samples) {
      lasso.push(lastOf(samples).world);
      session.setWet({ lasso });
    },
    end() {
      const line = lineOf(lasso);
      const box = boxOf(line);
      const chord = lineOf([first.world, lasso[lasso.length - 1]]);
      // Mouse users drag straight across what they want, as they would a marquee.
      const marquee = lasso.every(
        (point) => nearest(chord, point).gap < 0.2 * distance(first.world, lasso[lasso.length - 1]),
      );
      /** @type {XY[]} */
      const area = marquee
        ? [
            [box[0], box[1]],
            [box[2], box[1]],
            [box[2], box[3]],
            [box[0], box[3]],
          ]
        : lasso;
      const strokes = [...session.drawing.strokes.values()].filter(
        (stroke) => overlaps(stroke.box, box) && shareInside(area, stroke) >= 0.7,
      );
      const typed = session.typedLabels.filter(({ correction, at }) => correction.at && inside(area, at));
      const caught = [...strokes, ...typed.map(({ correction }) => correction)].map(({ id }) => id);
      session.select(extend ? [...session.selection, ...caught] : caught);
    },
    cancel: nothing,
  };
}

/** Drags the selection. @param {Session} session @param {Sample} first @returns {Gesture} */
export function carrying(session, first) {
  /** @type {Move | undefined} */
  let plan;
  /** @type {XY} */
  let by = [0, 0];
  return {
    move(samples) {
      const { world, screen } = lastOf(samples);
      if (!plan && distance(screen, first.screen) < 4) return;
      if (!plan) {
        plan = new Move(session);
        session.set({ lifted: plan.lifted });
      }
      by = [world[0] - first.world[0], world[1] - first.world[1]];
      session.setWet({ carried: plan.preview(by) });
    },
    end: () => plan && session.perform(plan.changes(by)),
    cancel: nothing,
  };
}

/** Drags an arrow's end to another node. @param {Session} session @param {Sample} first @param {Part} arrow @param {"source" | "target"} end @returns {Gesture} */
export function reattaching(session, first, arrow, end) {
  let to = first.world;
  return {
    move(samples) {
      to = lastOf(samples).world;
      session.setWet({ tether: [first.world, to] });
    },
    end() {
      const node = session.board.nodeAt(to, 12 / session.camera.zoom);
      if (node) reattach(session, arrow, end, node);
      else session.notify("Drop the arrow's end on a node.");
    },
    cancel: nothing,
  };
}

/**
 * Edits one stroke's points. A tap adds a corner, makes a corner a tangent point or removes a tangent point, and a
 * drag slides one along the stroke.
 * @param {Session} session
 * @param {Sample} first
 * @param {Ink} stroke
 * @returns {Gesture | null} Null if the press is away from the stroke.
 */
export function cornering(session, first, stroke) {
  const reach = CORNER_REACH / session.camera.zoom;
  const analysis = cornersOf(session.drawing, stroke.id);
  let place = nearest(stroke, first.world);
  if (place.gap > reach) return null;
  /** @param {number} fraction */
  const gapTo = (fraction) => distance(pointsAt(stroke, [fraction])[0], first.world);
  const [held] = [...analysis.corners, ...analysis.tangents]
    .filter((at) => gapTo(at) <= reach)
    .sort((a, b) => gapTo(a) - gapTo(b));
  return {
    move(samples) {
      place = nearest(stroke, lastOf(samples).world);
      session.setWet({ tether: [lastOf(samples).world, pointsAt(stroke, [place.fraction])[0]] });
    },
    end(tap) {
      const corners = analysis.corners.filter((at) => at !== held);
      const tangents = analysis.tangents.filter((at) => at !== held);
      const wasTangent = tangents.length < analysis.tangents.length;
      // A stroke's two ends are never corners.
      const at = Math.max(0.005, Math.min(0.995, Number(place.fraction.toFixed(4))));
      if (held === undefined || !tap) (wasTangent ? tangents : corners).push(at);
      else if (!wasTangent) tangents.push(held);
      session.perform(sayCorners(session.drawing, stroke.id, { ...analysis, corners, tangents }));
    },
    cancel: nothing,
  };
}
