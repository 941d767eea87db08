import { counted, reason } from "../lib/dom.js";
import { requestJson } from "../lib/http.js";
import { fitAll } from "../state/commands.js";
import { boxOf, diagonal } from "../state/geometry.js";
import { extentOf, hasRoom, insertion, SPACING, transplant } from "../state/inserting.js";
import { leftOutSentence } from "./files.js";

/** @import { InkDocument, PageConfig, XY } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** A typical stroke's diagonal in pixels: the range that is taken as it is, and what others are scaled to. */
const USUAL = { least: 8, most: 400, goal: 40 };

/**
 * A document's ink, at a size that suits a screen and to the right of what is already drawn.
 * @param {Session} session
 * @param {InkDocument} document
 */
export function fitted(session, document) {
  const shapes = (document.placed ?? []).flatMap(({ box }) => (box ? [box] : []));
  const boxes = shapes.length ? shapes : document.strokes.map(boxOf);
  const sizes = boxes
    .map(diagonal)
    .filter(Boolean)
    .sort((a, b) => a - b);
  const typical = sizes[sizes.length >> 1] ?? USUAL.goal;
  const scale = typical < USUAL.least || typical > USUAL.most ? USUAL.goal / typical : 1;
  const [box, taken] = [extentOf(document), session.extent];
  /** @type {XY} */
  const offset = taken ? [taken[2] + SPACING - scale * box[0], taken[1] - scale * box[1]] : [0, 0];
  return transplant(document, scale, offset);
}

/** @param {Session} session @param {PageConfig} config @param {File} file */
async function importFile(session, { csrf, limits }, file) {
  if (file.size > limits.upload_bytes) {
    throw new Error(`${file.name} is larger than the limit of ${Math.round(limits.upload_bytes / 2 ** 20)} MB.`);
  }
  /** @type {{documents: InkDocument[]}} */
  const { documents } = await requestJson("/api/read", { csrf, file });
  if (documents.length > 1) {
    const { drawings, left_out } = await requestJson("/api/import", { csrf, file });
    return `${file.name} became ${counted(drawings.length, "drawing")} in your gallery.${leftOutSentence(left_out)}`;
  }
  const [document] = documents;
  const [strokes, shapes] = [document.strokes.length, document.placed?.length ?? 0];
  if (!hasRoom(session, strokes + shapes)) return "";
  const changes = insertion(fitted(session, document));
  const { domain } = document;
  if (domain && domain !== session.drawing.domain && !session.drawing.size) changes.unshift({ op: "domain", domain });
  session.perform(changes);
  fitAll(session);
  const counts = [(strokes > 0 || !shapes) && counted(strokes, "stroke"), shapes > 0 && counted(shapes, "shape")];
  return `Imported ${counts.filter(Boolean).join(" and ")} from ${file.name}.${leftOutSentence(document.left_out ?? [])}`;
}

/** Adds the files' ink to the open drawing, as one step of undo each. @param {Session} session @param {PageConfig} config @param {File[]} files */
export async function importFiles(session, config, files) {
  if (session.readOnly) return session.notify("You can only view this drawing. Import from your gallery instead.");
  const reports = [];
  for (const file of files) reports.push(await importFile(session, config, file).catch(reason));
  if (reports.some(Boolean)) session.notify(reports.join(" "));
}
