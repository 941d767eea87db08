/** Typing labels: what a field opens with, and the changes that its text makes. */

import { newId } from "../lib/ids.js";
import { say, withdraw } from "./corrections.js";
import { centre } from "./geometry.js";
import { beside } from "./labels.js";
import { TEXT } from "./notations.js";

/** @import { Change, Correction, Part, TypedLabel, XY } from "../types.js" */
/** @import { Drawing } from "./drawing.js" */
/** @import { Session } from "./session.js" */

/**
 * A label to be typed: where, what it says now, and the changes that make it say something else.
 * @typedef {{at: XY, text: string, changes: (text: string) => Change[]}} Typing
 */

/** About the room that an empty field takes beside an arrow. @type {XY} */
const FIELD = [40, 24];

/** The changes that make a typed label say something. A placed symbol's own text can only be overruled. @param {Drawing} drawing @param {Correction} label @param {string} text @returns {Change[]} */
function retyped(drawing, label, text) {
  const id = drawing.corrections.has(label.id) ? label.id : newId();
  const overrules = label.strokes.some((name) => drawing.placed.get(name)?.text);
  return text || overrules ? [{ op: "correct", correction: { ...label, id, text } }] : withdraw([label]);
}

/** The changes that take a typed label away. @param {Drawing} drawing @param {Correction} label */
export const untyped = (drawing, label) => retyped(drawing, label, "");

/** @param {Session} session @param {Pick<TypedLabel, "correction" | "at">} label @returns {Typing} */
export function typingOfTyped({ drawing }, { correction, at }) {
  return { at, text: correction.text ?? "", changes: (text) => retyped(drawing, correction, text) };
}

/** Typing on a part, or with none on a blank spot. @param {Session} session @param {Part | undefined} part @param {XY} at @returns {Typing} */
export function typingOf(session, part, at) {
  const { drawing, board, typedLabels } = session;
  const written = part?.kind === TEXT ? part : part && board.labelsOf(part).find(({ ids }) => drawing.pick(ids).length);
  if (written) {
    const box = board.boxOf(written);
    return {
      at: box ? centre(box) : at,
      text: written.text ?? "",
      changes: (text) =>
        text ? say(drawing, { type: "text", strokes: written.ids, text }) : [{ op: "erase", strokes: written.ids }],
    };
  }
  if (!part?.ids.length || !takesLabel(session, part)) {
    return typingOfTyped(session, { correction: { id: newId(), type: "label", strokes: [], at }, at });
  }
  const typed = typedLabels.find(({ owner }) => owner.includes(part.ids[0]));
  if (typed) return typingOfTyped(session, typed);
  const [box, path] = [board.isNode(part) && board.boxOf(part), board.pathOf(part)];
  const place = path ? beside(path, FIELD, 4 / session.camera.zoom) : box ? centre(box) : at;
  return typingOfTyped(session, { correction: { id: newId(), type: "label", strokes: part.ids }, at: place });
}

/** A wire takes a name, although the reader gives it no label. @param {Session} session @param {Part} part */
export const takesLabel = ({ board }, part) => Boolean(board.kindOf(part)?.labelled) || board.isWire(part);

/** Opens the selected symbol's label for typing. @param {Session} session */
export function typeOnSelection(session) {
  const { selectedPart, selectedLabel } = session;
  const box = session.boxOf(session.selection);
  if (box && selectedPart) session.emit("type", typingOf(session, selectedPart, centre(box)));
  else if (selectedLabel) session.emit("type", typingOfTyped(session, selectedLabel));
}

/** Gives a typed label to a symbol, or to none. It stays where it is. @param {Session} session @param {TypedLabel} label @param {Part | undefined} owner */
export function giveTyped(session, { correction, at }, owner) {
  const pinned = correction.strokes.length > 0;
  const id = pinned ? newId() : correction.id;
  /** @type {Correction} */
  const given = {
    id,
    type: "label",
    strokes: [],
    text: correction.text,
    at: correction.at ?? at,
    owner: owner?.ids ?? [],
  };
  session.perform([...(pinned ? untyped(session.drawing, correction) : []), { op: "correct", correction: given }]);
  session.select([id]);
}
