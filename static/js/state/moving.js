/** Moving a selection, with the labels and connectors that hang on it. */

import { newId } from "../lib/ids.js";
import { renamed } from "./corrections.js";
import { centre, diagonal, distance, lineOf, nearest, pointsOf, resample, union } from "./geometry.js";
import { arrowWarp, elastic, isStraight } from "./stretch.js";

/** @import { Box, Change, Line, Ink, Stroke, XY } from "../types.js" */
/** @import { Session } from "./session.js" */
/** @import { Ends, Warp } from "./stretch.js" */

/** @typedef {{ink: Ink[], source: Ink[], target: Ink[], labels: string[], path?: XY[]}} Link */
/** @typedef {{ink: Ink[], labels: string[], link?: Link, warp: (by: XY) => Warp}} Bend */

/** A wire's end or a bubble belongs to a gate within this share of the gate's diagonal. */
const TOUCH = 0.18;
/** A straight arrow that turns further than this, in radians, leaves its nodes by another side. */
const REROUTE = 0.6;

/** @param {XY} point @param {XY} by @returns {XY} */
const shifted = (point, by) => [point[0] + by[0], point[1] + by[1]];

/** @param {Ink[]} ink @returns {Box} */
const boundsOf = (ink) => union(ink.map((stroke) => stroke.box)) ?? [0, 0, 0, 0];

/** @param {Line[]} ink @param {XY} point */
const gapTo = (ink, point) => Math.min(...ink.map((line) => nearest(line, point).gap));

/** @param {XY[]} points @param {(point: XY) => number} cost */
function cheapest(points, cost) {
  const costs = points.map(cost);
  return points[costs.indexOf(Math.min(...costs))];
}

/** @param {Line[]} ink */
const samplesOf = (ink) => ink.flatMap((line) => resample(line, 64));

/** @param {Session} session @returns {Link[]} */
function linksOf({ board, drawing }) {
  /** @type {Link[]} */
  const links = board.parts
    .filter((part) => board.isArrow(part))
    .map((arrow) => ({
      ink: drawing.pick(arrow.ids),
      source: drawing.pick(board.part(arrow.source)?.ids ?? []),
      target: drawing.pick(board.part(arrow.target)?.ids ?? []),
      labels: board.labelsOf(arrow).flatMap((label) => label.ids),
      path: board.isCurrent(arrow) ? arrow.path : undefined,
    }));
  // An arrow that the last move bent has new ink, which no result knows yet when nudging or offline.
  for (const { type, strokes, source = [], target = [] } of drawing.corrections.values()) {
    if (type !== "ends" || strokes.some((id) => board.known.has(id))) continue;
    const owned = [...drawing.corrections.values()].filter((other) => other.owner?.includes(strokes[0]));
    const labels = owned.flatMap((other) => other.strokes);
    links.push({ ink: drawing.pick(strokes), source: drawing.pick(source), target: drawing.pick(target), labels });
  }
  return links.filter((link) => link.ink.length > 0);
}

/** Where a node's outline faces a point, a little outside it. @param {Ink[]} node @param {XY} toward */
function rim(node, toward) {
  const box = boundsOf(node);
  const [x, y] = centre(box);
  const far = distance([x, y], toward) || 1;
  const [ux, uy] = [(toward[0] - x) / far, (toward[1] - y) / far];
  /** @param {XY} point */
  const out = (point) => (point[0] - x) * ux + (point[1] - y) * uy;
  const edge = cheapest(
    samplesOf(node),
    (point) => 3 * Math.abs((point[0] - x) * uy - (point[1] - y) * ux) - out(point),
  );
  return shifted(edge, [0.02 * diagonal(box) * ux, 0.02 * diagonal(box) * uy]);
}

/** @param {Link} link @param {boolean} tipMoves Otherwise the tail does. @returns {Bend} */
function bendArrow(link, tipMoves) {
  const { ink, source, target, labels, path } = link;
  const points = samplesOf(ink);
  /** @type {Ends} */
  const from = {
    tail: path?.at(0) ?? cheapest(points, (point) => gapTo(source, point)),
    tip: path?.at(-1) ?? cheapest(points, (point) => gapTo(target, point)),
  };
  const straight = isStraight(ink, from);
  /** @param {Ends} ends */
  const heading = ({ tail, tip }) => Math.atan2(tip[1] - tail[1], tip[0] - tail[0]);
  /** @param {XY} by */
  const warp = (by) => {
    const [tailBy, tipBy] = /** @type {[XY, XY]} */ (tipMoves ? [[0, 0], by] : [by, [0, 0]]);
    const to = { tail: shifted(from.tail, tailBy), tip: shifted(from.tip, tipBy) };
    if (straight && Math.cos(heading(to) - heading(from)) < Math.cos(REROUTE)) {
      /** @type {XY} */
      const apart = [tipBy[0] - tailBy[0], tipBy[1] - tailBy[1]];
      to.tail = shifted(rim(source, shifted(centre(boundsOf(target)), apart)), tailBy);
      to.tip = shifted(rim(target, shifted(centre(boundsOf(source)), [-apart[0], -apart[1]])), tipBy);
    }
    return arrowWarp(ink, from, to);
  };
  return { ink, labels, link, warp };
}

/** The selection's strokes, with the labels of its nodes and arrows. @param {Session} session */
export function withLabels({ board, drawing, selection }) {
  const labels = board.parts
    .filter((part) => part.ids.length > 0 && part.ids.every((id) => selection.has(id)))
    .flatMap((part) => board.labelsOf(part).flatMap((label) => label.ids));
  return new Set(drawing.pick([...selection, ...labels]).map((stroke) => stroke.id));
}

/** Works out once what hangs on the selection, and then gives the preview or the edits for any distance. */
export class Move {
  /** @type {Bend[]} */
  #bends = [];
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    /** The strokes that move as they are. */
    this.rigid = withLabels(session);
    this.#followArrows();
    this.#followWires();
    /** Every stroke that will not stay where it is. */
    this.lifted = new Set([
      ...this.rigid,
      ...this.#bends.flatMap((bend) => [...bend.ink.map((stroke) => stroke.id), ...bend.labels]),
    ]);
  }

  /** @param {Ink[]} ink */
  #moves(ink) {
    return ink.length > 0 && ink.every((stroke) => this.rigid.has(stroke.id));
  }

  #followArrows() {
    for (const link of linksOf(this.#session)) {
      if (link.ink.some((stroke) => this.rigid.has(stroke.id))) continue;
      const ends = [link.source, link.target].filter((ink) => ink.length > 0);
      const moving = ends.filter((ink) => this.#moves(ink)).length;
      if (moving === 0) continue;
      if (moving === ends.length)
        for (const id of [...link.ink.map(({ id }) => id), ...link.labels]) this.rigid.add(id);
      else {
        const labels = link.labels.filter((id) => !this.rigid.has(id));
        this.#bends.push(bendArrow({ ...link, labels }, this.#moves(link.target)));
      }
    }
  }

  #followWires() {
    const { board, drawing } = this.#session;
    if (!board.kinds.wires.length) return;
    const inkOf = (/** @type {(part: import("../types.js").Part) => boolean} */ test) =>
      board.parts.filter(test).map((part) => drawing.pick(part.ids));
    const gates = inkOf((part) => board.isNode(part))
      .filter((ink) => this.#moves(ink))
      .map((ink) => ({ ink, reach: TOUCH * diagonal(boundsOf(ink)) }));
    /** @param {XY} point */
    const holder = (point) => gates.find(({ ink, reach }) => gapTo(ink, point) <= reach);
    for (const ink of inkOf((part) => part.kind === "bubble")) {
      const gate = ink.length > 0 && holder(centre(boundsOf(ink)));
      if (!gate) continue;
      gate.ink.push(...ink);
      for (const { id } of ink) this.rigid.add(id);
    }
    const wires = inkOf((part) => board.kinds.wires.includes(part.kind)).flat();
    // Ink that no result knows yet is most likely a wire that the last move bent.
    const fresh = [...drawing.strokes.values()].filter((stroke) => !board.known.has(stroke.id));
    for (const wire of [...wires, ...fresh].filter(({ id }) => !this.rigid.has(id))) {
      const [first, last] = resample(wire, 2);
      if (holder(first) && holder(last)) this.rigid.add(wire.id);
      else if (holder(first) || holder(last)) {
        const [tail, tip] = holder(last) ? [first, last] : [last, first];
        const warp = (/** @type {XY} */ by) => elastic({ tail, tip }, { tail, tip: shifted(tip, by) });
        this.#bends.push({ ink: [wire], labels: [], warp });
      }
    }
  }

  /** @param {XY} by */
  #bent(by) {
    return this.#bends.map((bend) => {
      const warp = bend.warp(by);
      const middle = centre(boundsOf(this.#session.drawing.pick(bend.labels)));
      // A label keeps its distance from the nearest point of its arrow.
      const beside = cheapest(samplesOf(bend.ink), (point) => distance(point, middle));
      const moved = warp(beside);
      /** @type {Stroke[]} */
      const strokes = bend.ink.map((stroke) => {
        const points = pointsOf(stroke).map((point) => warp(point).map((value) => Number(value.toPrecision(8))));
        return { id: stroke.id, t: stroke.t, pressure: stroke.pressure, ...lineOf(/** @type {XY[]} */ (points)) };
      });
      return { ...bend, strokes, labelsBy: /** @type {XY} */ ([moved[0] - beside[0], moved[1] - beside[1]]) };
    });
  }

  /** The lifted ink, in groups that share an offset. @param {XY} by @returns {{strokes: Stroke[], by: XY}[]} */
  preview(by) {
    const { drawing } = this.#session;
    const bent = this.#bent(by);
    return [
      { strokes: drawing.pick(this.rigid), by },
      { strokes: bent.flatMap((bend) => bend.strokes), by: [0, 0] },
      ...bent.map((bend) => ({ strokes: drawing.pick(bend.labels), by: bend.labelsBy })),
    ];
  }

  /**
   * Strokes never change, so a bent one is erased and added anew. Corrections follow it to its new id, and a bent
   * arrow is pinned to its nodes and labels, however far it was pulled.
   * @param {XY} by
   * @returns {Change[]}
   */
  changes(by) {
    const { drawing, selection } = this.#session;
    const bent = this.#bent(by);
    const names = new Map(bent.flatMap((bend) => bend.strokes.map(({ id }) => [id, newId()])));
    /** @param {Stroke[]} ink */
    const idsOf = (ink) => ink.map(({ id }) => names.get(id) ?? id);
    /** @type {Change[]} */
    const changes = [{ op: "move", strokes: [...this.rigid], dx: by[0], dy: by[1] }];
    const held = [...drawing.corrections.values()];
    for (const { strokes, labels, labelsBy, link } of bent) {
      const ids = idsOf(strokes);
      changes.push(
        { op: "add", strokes: strokes.map((stroke, i) => ({ ...stroke, id: ids[i] })) },
        { op: "move", strokes: labels, dx: labelsBy[0], dy: labelsBy[1] },
      );
      if (!link) continue;
      if (!held.some((other) => other.type === "ends" && other.strokes.includes(strokes[0].id))) {
        const [source, target] = [idsOf(link.source), idsOf(link.target)];
        changes.push({ op: "correct", correction: { id: newId(), type: "ends", strokes: ids, source, target } });
      }
      const parts = new Set(labels.flatMap((id) => this.#session.board.byStroke.get(id) ?? []));
      for (const label of parts) {
        if (held.some((other) => other.type === "owner" && other.strokes.includes(label.ids[0]))) continue;
        changes.push({ op: "correct", correction: { id: newId(), type: "owner", strokes: label.ids, owner: ids } });
      }
    }
    for (const correction of held) {
      if (correction.at && selection.has(correction.id)) {
        changes.push({ op: "correct", correction: { ...correction, at: shifted(correction.at, by) } });
      } else if ([...correction.strokes, ...(correction.owner ?? [])].some((id) => names.has(id))) {
        changes.push({ op: "correct", correction: renamed(correction, names) });
      }
    }
    return [...changes, { op: "erase", strokes: [...names.keys()] }];
  }
}
