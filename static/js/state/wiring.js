/** Which wires are joined, and joining or parting them by hand. */

import { about, say } from "./corrections.js";
import { distance, grow, lengthOf, nearest, overlaps, pointsAt, resample } from "./geometry.js";

/** @import { Diagram, Ink, Part, XY } from "../types.js" */
/** @import { Board } from "./board.js" */
/** @import { Session } from "./session.js" */

/** @typedef {{id: string, symbols: string[], joins: {at: XY}[], wires: {path: XY[], ends: ({to: string} | null)[]}[]}} Net */
/** A place where two wires meet or nearly do. @typedef {{strokes: string[], positions: number[], at: XY, joined: boolean}} Meeting */

/** Neighbouring nets take these colours in turn. */
const NET_TONES = ["slate", "teal", "purple", "green", "orange", "blue", "pink"];
/** In screen pixels: wires this close meet, and two meetings are further apart than this. */
const NEAR = 14;
const MOST_SAMPLES = 400;

/** @param {Diagram} diagram @returns {Net[]} */
const netsOf = (diagram) => diagram.circuit?.nets ?? [];

/** The colour of each wire, which it shares with those that it is joined to. @param {Board} board */
export function netTones(board) {
  /** @type {Map<string, string>} */
  const tones = new Map();
  for (const nets of board.diagrams.map(netsOf)) {
    for (const [i, { symbols }] of nets.entries()) {
      // A stroke that carries two nets has the colour of neither.
      for (const id of symbols) tones.set(id, tones.has(id) ? "ink" : NET_TONES[i % NET_TONES.length]);
    }
  }
  return tones;
}

/** Where a diagram's wires were taken to branch or to be spliced. @param {Diagram} diagram @returns {{at: XY, tone: string}[]} */
export function jointsOf(diagram) {
  return netsOf(diagram).flatMap(({ wires, joins }, i) => {
    const taps = wires.flatMap(({ path, ends }) =>
      [path[0], path[path.length - 1]].filter((_, end) => ends[end]?.to === "wire"),
    );
    return [...taps, ...joins.map(({ at }) => at)].map((at) => ({ at, tone: NET_TONES[i % NET_TONES.length] }));
  });
}

/** @param {Ink} wire @param {number} position @param {Ink} other */
function meetingOf(wire, position, other) {
  const [at] = pointsAt(wire, [position]);
  const positions = [position, nearest(other, at).fraction].map((share) => Number(share.toFixed(4)));
  return { strokes: [wire.id, other.id], positions, at };
}

/** What the user has said of two wires near a place. @param {Session} session @param {Omit<Meeting, "joined">} meeting */
function saidAt({ board, drawing, camera }, { strokes, at }) {
  return [...drawing.corrections.values()].filter((said) => {
    const same = said.type === "junction" && `${said.strokes.toSorted()}` === `${strokes.toSorted()}`;
    const [first] = same ? board.pick(said.strokes) : [];
    return first && distance(pointsAt(first, [said.positions?.[0] ?? 0])[0], at) * camera.zoom <= 2 * NEAR;
  });
}

/** Every place where another wire crosses, touches or nearly touches this one, or where it was cut. @param {Session} session @param {Part} part @returns {Meeting[]} */
export function meetingsOf(session, part) {
  const { board, camera, drawing } = session;
  const [wire] = board.pick(part.ids);
  const diagram = board.diagramOf(part);
  if (!wire || !diagram) return [];
  const reach = NEAR / camera.zoom;
  const count = Math.min(MOST_SAMPLES, 2 + Math.round((4 * lengthOf(wire)) / reach));
  const samples = resample(wire, count);
  const others = diagram.symbols
    .flatMap((id) => board.part(id) ?? [])
    .filter((each) => each !== part && board.isWire(each));
  const cuts = about(drawing, [wire.id])
    .filter(({ type, strokes, joined }) => type === "junction" && strokes[0] === strokes[1] && !joined)
    .map(({ strokes, positions = [] }) => ({
      strokes,
      positions,
      at: pointsAt(wire, [positions[0]])[0],
      joined: false,
    }));
  const meetings = others.flatMap((other) => {
    const [ink] = board.pick(other.ids);
    if (!ink || !overlaps(grow(wire.box, reach), ink.box)) return [];
    const gaps = samples.map((point) => nearest(ink, point).gap);
    /** The closest sample of each stretch that is in reach. @type {number[]} */
    const closest = [];
    for (const [i, gap] of gaps.entries()) {
      if (gap > reach) continue;
      if (i === 0 || gaps[i - 1] > reach) closest.push(i);
      else if (gap < gaps[closest[closest.length - 1]]) closest[closest.length - 1] = i;
    }
    const oneNet = netsOf(diagram).some(({ symbols }) => symbols.includes(part.id) && symbols.includes(other.id));
    return closest
      .map((i) => meetingOf(wire, i / (count - 1), ink))
      .map((meeting) => ({ ...meeting, joined: saidAt(session, meeting).at(-1)?.joined ?? oneNet }));
  });
  return [...meetings, ...cuts];
}

/** The place at which a drawn wire was tapped, where it can be cut. @param {Session} session @param {Part} part */
export function cutOf({ drawing, camera, spot }, part) {
  const [wire] = drawing.pick(part.ids);
  const found = wire && spot && nearest(wire, spot);
  if (!found || found.gap * camera.zoom > 2 * NEAR) return undefined;
  const position = Number(found.fraction.toFixed(4));
  return { strokes: [wire.id, wire.id], positions: [position, position], at: pointsAt(wire, [position])[0] };
}

/** @param {Session} session @param {Omit<Meeting, "joined">} meeting @param {boolean} joined */
export function setJoined(session, meeting, joined) {
  const { strokes, positions } = meeting;
  const id = saidAt(session, meeting).at(-1)?.id;
  const said = /** @type {const} */ ({ type: "junction", strokes, positions, joined });
  session.perform(id ? [{ op: "correct", correction: { ...said, id } }] : say(session.drawing, said));
}

/** Joins a place on one wire to the wire, gate or name at another place, however far apart they are. Says whether there is one. @param {Session} session @param {Part} part @param {XY} from @param {XY} to */
export function joinTo(session, part, from, to) {
  const { board, camera } = session;
  const [wire] = board.pick(part.ids);
  const other = board.strokeAt(to, NEAR / camera.zoom, ({ id }) => {
    const found = board.byStroke.get(id);
    return found && found !== part && !board.isNote(found);
  });
  if (!wire || !other) return false;
  const positions = [nearest(wire, from), nearest(other, to)].map(({ fraction }) => Number(fraction.toFixed(4)));
  setJoined(session, { strokes: [wire.id, other.id], positions, at: from }, true);
  return true;
}
