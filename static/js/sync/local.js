import { reason } from "../lib/dom.js";
import { bareStroke } from "../state/fold.js";

/** @import { Analysis, Change, Edit, InkDocument } from "../types.js" */
/** @import { Drawing } from "../state/drawing.js" */

/**
 * A back end for a document that is not a stored drawing. Edits stay in the page, where `drawing.toDocument()`
 * gives their outcome, and `recognise` is asked about the newest state, one request at a time.
 */
export class LocalBackend {
  #running = false;

  /** @param {InkDocument} document @param {(document: InkDocument) => Promise<InkDocument>} recognise */
  constructor(document, recognise) {
    this.document = document;
    this.recognise = recognise;
  }

  /** @param {Drawing} drawing */
  start(drawing) {
    /** @param {Edit[]} edits */
    const commit = (edits) => {
      drawing.commit(edits.map((edit, i) => ({ ...edit, rev: drawing.rev + i + 1 })));
      this.#refresh(drawing);
    };
    drawing.on("submit", commit);
    const { strokes, placed, corrections = [], domain = "auto" } = this.document;
    /** @type {Change[]} */
    const opening = [{ op: "domain", domain }];
    const ink = strokes.map((stroke, index) => bareStroke({ ...stroke, id: stroke.id ?? String(index) }));
    opening.push({ op: "add", strokes: ink, placed });
    for (const { lapsed: _, ...correction } of corrections) opening.push({ op: "correct", correction });
    commit(opening.map((change, i) => ({ ...change, id: `opening-${i}` })));
  }

  /** @param {Drawing} drawing */
  async #refresh(drawing) {
    if (this.#running) return;
    this.#running = true;
    for (let rev = -1; rev < drawing.rev; ) {
      rev = drawing.rev;
      const asked = drawing.toDocument();
      try {
        const result = await this.recognise(asked);
        const ids = asked.strokes.map((stroke) => stroke.id ?? "");
        const refits = Object.fromEntries(ids.map((id, i) => [id, /** @type {Analysis} */ (result.strokes[i])]));
        drawing.analyse(refits);
        drawing.offer(rev, { ...result, strokes: ids, refits });
      } catch (error) {
        drawing.emit("notice", reason(error));
      }
    }
    this.#running = false;
  }
}
