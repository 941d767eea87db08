/** Telling a scribble that crosses ink out from a stroke that is meant to stay. */

import { boxOf, crossings, diagonal, hull, lengths, overlaps, pointsOf, resample, shareInside } from "./geometry.js";

/** @import { Line, XY } from "../types.js" */
/** @import { Target } from "./shown.js" */

/** Smaller scribbles, in screen pixels, fill in junction dots and arrowheads. */
const MIN_SIZE = 36;
/** Sweeps to and fro. Handwriting and retraced outlines make fewer. */
const MIN_SWEEPS = 6;
/** A sweep is nearly straight: its length is at most this many times its chord. */
const MAX_BEND = 1.25;
/** The sweeps' share of the whole stroke's length. */
const MIN_SWEPT = 0.8;
/** Ink that is only partly covered goes if it is crossed this often. */
const MIN_CROSSINGS = 5;

/** The indices at which a series turns back by more than `slack`, with both its ends. @param {number[]} values @param {number} slack */
function reversals(values, slack) {
  const found = [0];
  let [extreme, direction] = [0, 0];
  values.forEach((value, i) => {
    const change = value - values[extreme];
    if (change * direction > 0) extreme = i;
    else if (Math.abs(change) > slack) {
      if (direction) found.push(extreme);
      [extreme, direction] = [i, Math.sign(change)];
    }
  });
  return [...found, values.length - 1];
}

/** The straight runs between a stroke's sharp turns, or none if it is not a zigzag. @param {Line} line @returns {[XY, XY][]} */
function sweeps(line) {
  const along = lengths(line);
  const total = along[along.length - 1];
  const points = resample(line, 256);
  // Doubling each step's angle makes opposite directions add up, which gives the axis of the to and fro.
  let [cos, sin] = [0, 0];
  for (let i = 1; i < points.length; i++) {
    const [dx, dy] = [points[i][0] - points[i - 1][0], points[i][1] - points[i - 1][1]];
    cos += dx * dx - dy * dy;
    sin += 2 * dx * dy;
  }
  const angle = Math.atan2(sin, cos) / 2;
  const turns = reversals(
    points.map(([x, y]) => x * Math.cos(angle) + y * Math.sin(angle)),
    total / 80,
  );
  /** @type {[XY, XY][]} */
  const runs = [];
  let covered = 0;
  for (let i = 1; i < turns.length; i++) {
    const [a, b] = [points[turns[i - 1]], points[turns[i]]];
    const share = (turns[i] - turns[i - 1]) / (points.length - 1);
    if (share * total > MAX_BEND * Math.hypot(b[0] - a[0], b[1] - a[1])) continue;
    runs.push([a, b]);
    covered += share;
  }
  return runs.length >= MIN_SWEEPS && covered >= MIN_SWEPT ? runs : [];
}

/**
 * The ids of what a new stroke scribbles out. None means that it is ordinary ink.
 * @param {Line} line
 * @param {() => Target[]} shown Asked only of a zigzag.
 * @param {number} zoom
 */
export function scribbledOut(line, shown, zoom) {
  const box = boxOf(line);
  const runs = diagonal(box) * zoom < MIN_SIZE ? [] : sweeps(line);
  if (!runs.length) return [];
  const area = hull(pointsOf(line));
  const under = shown()
    .filter((target) => overlaps(target.box, box))
    .map(({ ids, lines }) => ({
      ids,
      covered: lines.every((each) => shareInside(area, each) >= 0.6),
      crossed: runs.filter(([a, b]) => lines.some((each) => crossings(each, a, b) > 0)).length,
    }));
  const covered = under.filter((each) => each.covered);
  // Crossing out a label brushes the box round it, so partly covered ink goes only when nothing else does.
  if (covered.reduce((sum, each) => sum + each.crossed, 0) >= MIN_CROSSINGS - 1) {
    return covered.flatMap((each) => each.ids);
  }
  return under.filter((each) => each.crossed >= Math.max(MIN_CROSSINGS, 0.7 * runs.length)).flatMap((each) => each.ids);
}
