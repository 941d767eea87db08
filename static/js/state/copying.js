/** Copying, pasting and duplicating. What is copied is a Sketchweb document as text, so any drawing can take it. */

import { newId } from "../lib/ids.js";
import { withLabels } from "./following.js";
import { centre, shifted, sizeOf } from "./geometry.js";
import { extentOf, extract, hasRoom, idsOfContent, insertion, toClearPaper, transplant } from "./inserting.js";

/** @import { InkDocument, XY } from "../types.js" */
/** @import { Session } from "./session.js" */

/** The clear paper round a copy, in screen pixels. */
const GAP = 40;
export const MAX_LABEL = 1000;

/** Control characters come only from pasting, and the server would refuse the whole label for one. @param {string} text */
export const printable = (text) =>
  text
    .replaceAll("\r\n", "\n")
    .replace(/[^\P{Cc}\n]/gu, " ")
    .trim();

/** The selection with its labels, and the arrows between its nodes. @param {Session} session */
function selected(session) {
  const { board, selection } = session;
  const taken = (/** @type {string | undefined} */ id) =>
    !id || board.part(id)?.ids.some((each) => selection.has(each));
  const between = board.parts.filter(({ source, target }) => target && taken(source) && taken(target));
  return extract(session, withLabels(session, [...selection, ...between.flatMap(({ ids }) => ids)]));
}

/** Empty if nothing is selected. @param {Session} session */
export function copied(session) {
  return session.selection.size ? JSON.stringify({ copied_from: "sketchweb", ...selected(session) }) : "";
}

/** @param {Session} session @param {InkDocument} document @param {XY} corner Where its top left should be, if that is clear. */
function insert(session, document, corner) {
  const { camera } = session;
  if (!session.editable || !hasRoom(session, document.strokes.length + (document.placed?.length ?? 0))) return;
  const content = transplant(document, 1, toClearPaper(session, extentOf(document), corner, GAP / camera.zoom));
  session.perform(insertion(content));
  session.set({ tool: "select" });
  session.select(idsOfContent(content));
  const box = session.boxOf(session.selection);
  if (box) camera.reveal(box);
}

/** @param {string} text @returns {InkDocument | undefined} */
function documentIn(text) {
  try {
    const document = JSON.parse(text);
    return document.copied_from === "sketchweb" && extentOf(document).every(Number.isFinite) ? document : undefined;
  } catch {
    return undefined;
  }
}

/** Pastes what was copied in any drawing. Other text becomes a typed label. @param {Session} session @param {string} text @param {XY} [at] */
export function paste(session, text, at = session.camera.toWorld(centre(session.camera.clear))) {
  const [document, words] = [documentIn(text), printable(text)];
  if (document) insert(session, document, shifted(at, sizeOf(extentOf(document)), -0.5));
  else if (words.length > MAX_LABEL)
    session.notify(`A label holds at most ${MAX_LABEL.toLocaleString("en")} characters.`);
  else if (words)
    session.perform([{ op: "correct", correction: { id: newId(), type: "label", strokes: [], at, text: words } }]);
}

/** Copies the selection to just beside it. @param {Session} session */
export function duplicate(session) {
  if (!session.selection.size) return;
  const document = selected(session);
  const [left, top] = extentOf(document);
  insert(session, document, [left, top]);
}
