/** The handles of the selection, by which it is resized, connected, rerouted and joined. */

import { cornersOfBox, diagonal, grow, lineOf, pointsAt, pointsOf } from "./geometry.js";
import { within } from "./shapes.js";
import { cutOf, meetingsOf, setJoined } from "./wiring.js";

/** @import { Box, Mark, Part, XY } from "../types.js" */
/** @import { Session } from "./session.js" */

/** In screen pixels: from the selection to its frame, and to the dots from which connectors are dragged. */
export const FRAME_GAP = 8;
const SOCKET_GAP = 24;
/** Handles on a smaller selection would leave nothing to drag it by. */
const LEAST_SIZE = 36;
/** @type {XY[]} */
const SIDES = [
  [0.5, 0],
  [1, 0.5],
  [0.5, 1],
  [0, 0.5],
];

/** @param {Session} session @param {Part} part @returns {Mark[]} */
function connectorHandles(session, part) {
  const { board } = session;
  const path = board.isWire(part) ? board.pick(part.ids).flatMap(pointsOf) : board.pathOf(part);
  if (!path?.length) return [];
  /** @type {Mark[]} */
  const marks = [
    { key: "target", type: "handle", at: path[path.length - 1], text: "", grip: { does: "end", end: "target" } },
  ];
  if (!board.kindOf(part)?.sourceless || part.placed) {
    marks.push({ key: "source", type: "handle", at: path[0], text: "", grip: { does: "end", end: "source" } });
  }
  if (part.placed && !board.kindOf(part)?.sourceless) {
    marks.push({ key: "bow", type: "socket", at: pointsAt(lineOf(path), [0.5])[0], text: "", grip: { does: "bow" } });
  }
  const cut = board.isWire(part) && cutOf(session, part);
  if (cut) marks.push({ key: "cut", type: "joint", at: cut.at, text: "", tone: "corner" });
  for (const meeting of board.isWire(part) ? meetingsOf(session, part) : []) {
    const { at, joined } = meeting;
    const tap = () => setJoined(session, meeting, !joined);
    marks.push({ key: `${at}`, type: "junction", at, text: "", tone: joined ? "joined" : "apart", tap });
  }
  return marks;
}

/** @param {Session} session @param {Part} node @param {Box} box @returns {Mark[]} */
function sockets({ board, camera }, node, box) {
  const pins = node.placed ? (board.kindOf(node)?.pins ?? []) : [];
  const outside = grow(box, SOCKET_GAP / camera.zoom);
  const places = pins.length ? pins.map(({ at }) => within(box, at)) : SIDES.map((side) => within(outside, side));
  return places.map((at, i) => ({ key: `${i}`, type: "socket", at, text: "", grip: { does: "connect" } }));
}

/** @param {Session} session @returns {Mark[]} */
export function handlesOf(session) {
  const { board, camera, selection, selectedPart: part } = session;
  if (session.readOnly || session.cornering || !selection.size) return [];
  if (part && (board.isArrow(part) || board.isWire(part))) return connectorHandles(session, part);
  const box = session.editable && board.pick(selection).length > 0 && session.boxOf(selection);
  if (!box) return [];
  const [corners, outer] = [box, grow(box, FRAME_GAP / camera.zoom)].map(cornersOfBox);
  /** @type {Mark[]} */
  const resizing = corners.map((corner, i) => {
    const grip = /** @type {const} */ ({ does: "resize", anchor: corners[(i + 2) % 4], corner });
    return { key: `${i}`, type: "corner", at: outer[i], text: "", tone: i % 2 ? "rising" : "falling", grip };
  });
  return [
    ...(diagonal(box) * camera.zoom < LEAST_SIZE ? [] : resizing),
    ...(part && board.isNode(part) ? sockets(session, part, box) : []),
  ];
}
