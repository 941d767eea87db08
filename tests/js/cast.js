/** People on one drawing, with a log and a recogniser that need no server. */

import { boxOf, lineOf, pointsOf, resample, union } from "../../static/js/state/geometry.js";
import { Session } from "../../static/js/state/session.js";

const BOX = "M0 0L120 0L120 56L0 56L0 0";
const kind = (name, more) => ({
  name,
  title: name,
  family: "node",
  tone: "blue",
  size: [120, 56],
  outline: BOX,
  pins: [],
  labelled: true,
  sourceless: false,
  ...more,
});
const PINS = [
  { name: "a", at: [0, 0.25], output: false },
  { name: "b", at: [0, 0.75], output: false },
  { name: "y", at: [1, 0.5], output: true },
];

/** No kind here is one of the product's, so nothing that passes can depend on their names. */
export const NOTATIONS = {
  map: {
    title: "Map",
    kinds: [kind("town"), kind("road", { family: "arrow" }), kind("way_in", { family: "arrow", sourceless: true })],
    meanings: [{ name: "map", title: "Map", panel: null }],
  },
  plumbing: {
    title: "Plumbing",
    kinds: [kind("valve", { pins: PINS, labelled: false }), kind("pipe", { family: "wire", labelled: false })],
    meanings: [{ name: "flow", title: "Flow", panel: null }],
  },
};

export function stroke(id, ...corners) {
  const points = corners.slice(1).flatMap((corner, i) => resample(lineOf([corners[i], corner]), 12).slice(i ? 1 : 0));
  return { id, ...lineOf(points) };
}

/** A box of 120 by 60 round a point. */
export const town = (id, x, y) =>
  stroke(id, [x - 60, y - 30], [x + 60, y - 30], [x + 60, y + 30], [x - 60, y + 30], [x - 60, y - 30]);

export const placedTown = (id, x, y, more) => ({ id, kind: "town", box: [x - 60, y - 28, x + 60, y + 28], ...more });

export const ends = (line) => [pointsOf(line)[0], pointsOf(line).at(-1)];

export class Room {
  log = [];
  people = [];

  /** `truth` says what the ink is: `{id: {kind, ids, source, target, owner}}`, where `ids` defaults to the id. */
  constructor(truth = {}) {
    this.truth = truth;
  }

  /** A session whose edits wait until `send`. */
  join(options) {
    const session = new Session({ notations: NOTATIONS, ...options });
    session.camera.resize(1280, 800);
    this.people.push(session);
    return session;
  }

  send(session) {
    const sent = new Set(this.log.map(({ id }) => id));
    for (const edit of session.drawing.pending.values()) {
      if (!sent.has(edit.id)) this.log.push({ ...JSON.parse(JSON.stringify(edit)), rev: this.log.length + 1 });
    }
  }

  receive({ drawing }) {
    drawing.commit(this.log.slice(drawing.rev));
    if (!drawing.pending.size) drawing.offer(drawing.rev, this.#read(drawing));
  }

  sync() {
    for (const session of this.people) this.send(session);
    for (const session of this.people) this.receive(session);
  }

  #read(drawing) {
    const strokes = [...drawing.strokes.keys()];
    const named = (id) =>
      id && (this.truth[id]?.ids ?? [id]).some((each) => drawing.has(each)) ? `s${id}` : undefined;
    const symbols = Object.entries(this.truth).flatMap(([id, { ids = [id], source, target, owner, ...rest }]) => {
      const ink = drawing.pick(ids);
      if (!ink.length) return [];
      const links = {
        source: named(source),
        target: named(target),
        owner: named(owner),
        path: target && pointsOf(ink[0]),
      };
      return {
        id: `s${id}`,
        strokes: ink.map((each) => strokes.indexOf(each.id)),
        box: union(ink.map(boxOf)),
        ...links,
        ...rest,
      };
    });
    for (const { id, kind } of drawing.placed.values()) symbols.push({ id: `s${id}`, kind, strokes: [], placed: id });
    const gone = (ids) => ids?.length > 0 && !ids.some((id) => drawing.has(id));
    const corrections = [...drawing.corrections.values()].map((said) => ({
      ...said,
      lapsed: [said.strokes, said.source, said.target, said.owner].some(gone),
    }));
    const diagram = {
      id: "d",
      domain: this.domain ?? "map",
      type: "map",
      box: [0, 0, 0, 0],
      symbols: symbols.map(({ id }) => id),
      problems: [],
      questions: this.questions ?? [],
    };
    return {
      strokes,
      placed: [...drawing.placed.values()],
      symbols,
      corrections,
      diagrams: [diagram],
      tidy: this.tidy,
    };
  }
}

/** One person with some ink and placed symbols that are already recognised, and nothing to undo. */
export function alone(truth, strokes, placed) {
  const room = new Room(truth);
  const session = room.join();
  session.drawing.submit([{ op: "add", strokes, placed }]);
  room.sync();
  return { room, session };
}
