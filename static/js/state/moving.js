/** Moving and resizing a selection. Every stroke keeps its id, and offsets add up, so two people's moves never clash. */

import { newId } from "../lib/ids.js";
import { about, newKeptId } from "./corrections.js";
import { boundsOf, following, samplesOf, withLabels } from "./following.js";
import { boxOf, centre, cheapest, distance, lineOf, pointsOf, shifted, stepOf } from "./geometry.js";
import { anchorOf, connectorOf, nodeOf, opposed } from "./shapes.js";
import { untyped } from "./typing.js";

/** @import { Box, Change, Correction, Ink, XY } from "../types.js" */
/** @import { Session, Wet } from "./session.js" */
/** @import { Warp } from "./stretch.js" */

/** @type {XY} */
const SAME_SIZE = [1, 1];

/** @param {XY} by @param {XY} scale @returns {Warp} */
const warpOf = (by, scale) => (point) => [point[0] * scale[0] + by[0], point[1] * scale[1] + by[1]];

/** @param {Box} box @param {Warp} warp @returns {Box} */
const warpedBox = (box, warp) => [...warp([box[0], box[1]]), ...warp([box[2], box[3]])];

/** The change that takes a stroke's points, or a placed connector's bends, along a warp. @param {Ink} ink @param {Warp} warp @returns {Change[]} */
function bending(ink, warp) {
  const points = ink.shape ? (ink.shape.placed.path ?? []) : pointsOf(ink);
  const { x, y } = lineOf(points.map((point) => stepOf(point, warp(point))));
  const short = (/** @type {number} */ value) => Number(value.toPrecision(6));
  return points.length ? [{ op: "bend", strokes: [ink.id], dx: x.map(short), dy: y.map(short) }] : [];
}

/** Works out once what hangs on the selection, and then gives the preview or the edits for any distance and scale. */
export class Move {
  #session;
  #bends;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    const { rigid, bends } = following(session);
    /** The ids of all that moves as it is. */
    this.rigid = rigid;
    this.#bends = bends.map((bend) => {
      const own = bend.ink.map(({ id }) => id);
      const labels = bend.part ? [...withLabels(session, own)] : [];
      return { ...bend, labels: new Set(labels.filter((id) => !own.includes(id) && !rigid.has(id))) };
    });
    /** Everything that will not stay where it is. */
    this.lifted = new Set([
      ...rigid,
      ...this.#bends.flatMap(({ ink, labels }) => [...ink.map(({ id }) => id), ...labels]),
    ]);
  }

  /** Each bent connector's warp, and how far each of its labels goes. @param {Warp} moved */
  #bent(moved) {
    const { board, typedLabels } = this.#session;
    return this.#bends.map((bend) => {
      const warp = bend.warp(moved);
      /** A label keeps its distance from the nearest point of its arrow. @param {XY} at */
      const carried = (at) => {
        const beside = cheapest(samplesOf(bend.ink), (point) => distance(point, at));
        return stepOf(beside, warp(beside));
      };
      const parts = new Set([...bend.labels].flatMap((id) => board.byStroke.get(id) ?? []));
      const written = [...parts]
        .map((part) => board.pick(part.ids))
        .map((ink) => ({ ink, by: carried(centre(boundsOf(ink))) }));
      const typed = typedLabels
        .filter(({ id }) => bend.labels.has(id))
        .map((label) => ({ label, by: carried(label.at) }));
      return { ...bend, warp, written, typed };
    });
  }

  /** Where each typed label goes, as a step. @param {Warp} moved @param {{typed: {label: import("../types.js").TypedLabel, by: XY}[]}[]} bent */
  #typed(moved, bent) {
    const whole = this.#session.typedLabels.filter(({ id }) => this.rigid.has(id));
    return [
      ...whole.map((label) => ({ label, by: stepOf(label.at, moved(label.at)) })),
      ...bent.flatMap(({ typed }) => typed),
    ];
  }

  /** What the gesture shows. A point goes to point × scale + by. @param {XY} by @param {XY} [scale] @returns {Wet} */
  preview(by, scale = SAME_SIZE) {
    const { board, drawing } = this.#session;
    const moved = warpOf(by, scale);
    const bent = this.#bent(moved);
    const twoWay = opposed(drawing.placed.values());
    /** @param {Ink} ink @param {Warp} warp @returns {Ink[]} */
    const redrawn = (ink, warp) => {
      if (!ink.shape) {
        const line = lineOf(pointsOf(ink).map(warp));
        return [{ ...ink, ...line, box: boxOf(line) }];
      }
      const { placed, kind } = ink.shape;
      if (kind.family === "node" && placed.box) return [nodeOf(placed, kind, warpedBox(placed.box, warp))];
      /** @param {string} id */
      const find = (id) => {
        const node = board.pick(board.byStroke.get(id)?.ids ?? [id]);
        return anchorOf(this.rigid.has(id) ? node.flatMap((each) => redrawn(each, moved)) : node);
      };
      const connector = connectorOf({ ...placed, path: placed.path?.map(warp) }, kind, find, twoWay(placed));
      return connector ? [connector] : [];
    };
    const rigid = board.pick(this.rigid);
    const warped = bent.flatMap(({ ink, warp }) => ink.flatMap((each) => redrawn(each, warp)));
    return {
      carried: [
        scale === SAME_SIZE
          ? { strokes: rigid, by }
          : { strokes: rigid.flatMap((ink) => redrawn(ink, moved)), by: [0, 0] },
        { strokes: warped, by: [0, 0] },
        ...bent.flatMap(({ written }) => written.map(({ ink, by }) => ({ strokes: ink, by }))),
      ],
      labels: new Map(this.#typed(moved, bent).map(({ label, by }) => [label.id, shifted(label.at, by)])),
    };
  }

  /** @param {XY} by @param {XY} [scale] @returns {Change[]} */
  changes(by, scale = SAME_SIZE) {
    const moved = warpOf(by, scale);
    const bent = this.#bent(moved);
    const rigid = this.#session.board.pick(this.rigid);
    /** @param {Ink[]} ink @param {XY} step @returns {Change} */
    const shifting = (ink, [dx, dy]) => ({ op: "move", strokes: ink.map(({ id }) => id), dx, dy });
    /** @param {Ink} ink @returns {Change[]} */
    const scaling = (ink) => {
      const box = ink.shape?.placed.box;
      return box ? [{ op: "resize", strokes: [ink.id], box: warpedBox(box, moved) }] : bending(ink, moved);
    };
    return [
      ...(scale === SAME_SIZE ? [shifting(rigid, by)] : rigid.flatMap(scaling)),
      ...bent.flatMap(({ ink, warp }) => ink.flatMap((each) => bending(each, warp))),
      ...bent.flatMap(({ written }) => written.map(({ ink, by }) => shifting(ink, by))),
      ...this.#typed(moved, bent).flatMap(({ label, by }) => this.#carrying(label, by)),
      ...bent.flatMap(({ part }) => (part ? this.#keeping(part) : [])),
    ];
  }

  /** @param {import("../types.js").TypedLabel} label @param {XY} by @returns {Change[]} */
  #carrying({ correction, at, owner }, by) {
    if (!correction.strokes.length) {
      return [{ op: "correct", correction: { ...correction, at: shifted(correction.at ?? at, by) } }];
    }
    if (owner.some((id) => this.lifted.has(id))) return [];
    // Dragged alone, a label that was typed on a symbol gets a place of its own and is still that symbol's.
    const { drawing } = this.#session;
    /** @type {Correction} */
    const freed = { id: newId(), type: "label", strokes: [], text: correction.text, at: shifted(at, by), owner };
    return [...untyped(drawing, correction), { op: "correct", correction: freed }];
  }

  /** A bent arrow keeps its nodes and labels, however far it is pulled. What is in question stays open. @param {import("../types.js").Part} arrow @returns {Change[]} */
  #keeping(arrow) {
    const { board, drawing } = this.#session;
    const [source, target] = [arrow.source, arrow.target].map((id) => board.part(id)?.ids);
    const labels = board.labelsOf(arrow).filter((label) => label.ids.length > 0 && !label.doubtful);
    /** @type {Omit<Correction, "id">[]} */
    const readings = labels.map((label) => ({ type: "owner", strokes: label.ids, owner: arrow.ids }));
    if (!arrow.placed && !arrow.doubtful) readings.push({ type: "ends", strokes: arrow.ids, source, target });
    return readings
      .filter(({ type, strokes }) => !about(drawing, strokes).some((said) => said.type === type))
      .map((said) => ({ op: "correct", correction: { ...said, id: newKeptId() } }));
  }
}
