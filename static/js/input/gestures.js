/** Drawing, erasing, panning and lassoing. Each function starts one gesture, which changes the drawing only when it ends. */

import { newId } from "../lib/ids.js";
import { erase } from "../state/commands.js";
import { cornersOf, sayCorners } from "../state/corrections.js";
import {
  boxOf,
  contains,
  cornersOfBox,
  distance,
  grow,
  lineOf,
  nearest,
  overlaps,
  pointsAt,
  shareInside,
  swept,
} from "../state/geometry.js";
import { targetsOf } from "../state/shown.js";

/** @import { Gesture, Ink, Sample, Stroke } from "../types.js" */
/** @import { Session } from "../state/session.js" */
/** @import { Target } from "../state/shown.js" */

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
  const pen = Object.keys(session.pen).length > 0 && { pen: session.pen };
  /** @returns {Stroke} */
  const blank = () => ({ id: newId(), x: [], y: [], t: [], ...pen, ...(first.pressure !== null && { pressure: [] }) });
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
  const { overlay, readOnly, camera } = session;
  const radius = ERASER_RADIUS / camera.zoom;
  /** @type {Target[]} */
  const targets = readOnly
    ? overlay.strokes.map((line) => ({ ids: [line.id], lines: [line], box: boxOf(line) }))
    : targetsOf(session);
  /** @type {Set<string>} */
  const hit = new Set();
  let from = first.world;
  /** @param {Sample[]} samples */
  const move = (samples) => {
    const before = hit.size;
    const reach = grow(boxOf(lineOf([from, ...samples.map(({ world }) => world)])), radius);
    const near = targets.filter(({ ids, box }) => !hit.has(ids[0]) && overlaps(box, reach));
    for (const { world } of samples) {
      for (const { ids, lines, box, solid } of near) {
        const touched =
          (solid && contains(box, world)) || lines.some((line) => swept(line, from, world, solid ? 0 : radius));
        if (touched) for (const id of ids) hit.add(id);
      }
      from = world;
    }
    if (hit.size > before) session.set({ lifted: new Set(hit) });
    session.setWet({ eraser: { at: from, radius } });
  };
  move([first]);
  return { move, end: () => (readOnly ? overlay.erase?.([...hit]) : erase(session, hit)), cancel: nothing };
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
  /** Mouse users drag straight across what they want, as they would a marquee. */
  const area = () => {
    const last = lasso[lasso.length - 1];
    const chord = lineOf([first.world, last]);
    const straight = lasso.every((point) => nearest(chord, point).gap < 0.2 * distance(first.world, last));
    const corners = cornersOfBox(boxOf(chord));
    return straight ? [...corners, corners[0]] : lasso;
  };
  return {
    move(samples) {
      lasso.push(lastOf(samples).world);
      session.setWet({ lasso: area() });
    },
    end() {
      const polygon = area();
      const box = boxOf(lineOf(polygon));
      const caught = targetsOf(session)
        .filter(
          (target) => overlaps(target.box, box) && target.lines.every((line) => shareInside(polygon, line) >= 0.7),
        )
        .flatMap(({ ids }) => ids);
      // A label that was typed on a symbol is part of it.
      const pinned = new Set(session.typedLabels.filter(({ correction }) => !correction.at).map(({ id }) => id));
      session.select([...(extend ? session.selection : []), ...caught.filter((id) => !pinned.has(id))]);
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
