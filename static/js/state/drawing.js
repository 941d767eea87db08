import { Emitter } from "../lib/emitter.js";
import { newId } from "../lib/ids.js";
import { apply, bareStroke, emptyFold, placedNow, strokeNow } from "./fold.js";

/** @import { Analysis, Change, Committed, Edit, InkDocument, Ink, Placed, Result, Stroke } from "../types.js" */
/** @import { Entry, Fold } from "./fold.js" */

/**
 * The server's log, with this tab's unacknowledged edits on top. Since those are folded again after every commit,
 * all tabs show the same once nothing is pending.
 *
 * Emits "ink" (strokes, corrections or domain), "submit" (new edits to send), "pending", "analysis", "offer" (a
 * result), "live" (others' strokes in progress), "loaded" (caught up for the first time), "incomplete" (the log must be
 * read again from its start) and "notice" (a message).
 */
export class Drawing extends Emitter {
  rev = 0;
  loaded = false;
  /** @type {Map<string, Edit>} */
  pending = new Map();
  /** @type {Map<string, Analysis>} */
  analyses = new Map();
  /** Other people's strokes in progress. @type {Map<string, Stroke>} */
  live = new Map();
  /** @type {Result | null} */
  result = null;
  resultRev = -1;

  #committed = emptyFold();
  /** @type {Set<string>} */
  #seen = new Set();
  /** @type {(Fold & {strokes: Map<string, Ink>, placed: Map<string, Placed>}) | null} */
  #folded = null;
  /** @type {Map<string, {entry: Entry, ink: Ink}>} */
  #laid = new Map();

  get #now() {
    if (!this.#folded) {
      const { entries, corrections } = this.#committed;
      const shown = { strokes: new Map(), placed: new Map() };
      const fold = { ...this.#committed, entries: new Map(entries), corrections: new Map(corrections), ...shown };
      for (const edit of this.pending.values()) apply(fold, edit, Infinity);
      for (const [id, entry] of fold.entries) {
        if (entry.stroke && !entry.erased) fold.strokes.set(id, this.#lay(entry.stroke, entry));
        else if (entry.placed && !entry.erased) fold.placed.set(id, placedNow(entry.placed, entry));
      }
      this.#folded = fold;
    }
    return this.#folded;
  }

  /** @param {Stroke} stroke @param {Entry} entry */
  #lay(stroke, entry) {
    const laid = this.#laid.get(stroke.id);
    if (laid && laid.entry.dx === entry.dx && laid.entry.dy === entry.dy && laid.entry.bend === entry.bend) {
      return laid.ink;
    }
    const ink = strokeNow(stroke, entry);
    this.#laid.set(stroke.id, { entry, ink });
    return ink;
  }

  /** The visible strokes, in drawing order. */
  get strokes() {
    return this.#now.strokes;
  }

  /** The visible placed symbols, where they lie now. */
  get placed() {
    return this.#now.placed;
  }

  /** How many strokes and placed symbols are visible. */
  get size() {
    return this.strokes.size + this.placed.size;
  }

  /** Whether a stroke or a placed symbol is visible. @param {string} id */
  has(id) {
    return this.strokes.has(id) || this.placed.has(id);
  }

  get corrections() {
    return this.#now.corrections;
  }

  get domain() {
    return this.#now.domain;
  }

  /** Those of these strokes that are visible. @param {Iterable<string>} ids */
  pick(ids) {
    const strokes = this.strokes;
    return [...ids].flatMap((id) => strokes.get(id) ?? []);
  }

  /** Whether a stroke is visible and lies where it lay at a revision. @param {string} id @param {number} rev */
  unchangedSince(id, rev) {
    const entry = this.#now.entries.get(id);
    return entry !== undefined && !entry.erased && entry.movedAt <= rev;
  }

  /** Whether nothing that was there at a revision has been erased, restored or moved since. @param {number} rev */
  onlyAddedSince(rev) {
    return this.#now.alteredAt <= rev;
  }

  /** Shows changes at once, and hands them to the back end. @param {Change[]} changes */
  submit(changes) {
    const edits = changes.map((change) => ({ ...change, id: newId() }));
    for (const edit of edits) this.pending.set(edit.id, edit);
    // A back end may commit and read the drawing before `emit` returns.
    this.#folded = null;
    this.emit("submit", edits);
    this.#changed();
  }

  /** Takes over stored edits that were never acknowledged, ahead of this tab's own. @param {Edit[]} edits */
  resume(edits) {
    const waiting = [...edits, ...this.pending.values()].filter((edit) => !this.#seen.has(edit.id));
    this.pending = new Map(waiting.map((edit) => [edit.id, edit]));
    this.#changed();
  }

  /** Appends the log's next revisions. @param {Committed[]} edits @param {boolean} [more] */
  commit(edits, more = false) {
    let news = false;
    for (const edit of edits) {
      if (edit.rev <= this.rev) continue;
      // The oldest pending edit is already shown in its place. One that alters ink still gains its revision.
      news ||= edit.id !== this.pending.keys().next().value || ("strokes" in edit && edit.op !== "add");
      apply(this.#committed, edit, edit.rev);
      this.rev = edit.rev;
      this.#seen.add(edit.id);
      this.pending.delete(edit.id);
      if (edit.op === "add") for (const { id } of edit.strokes) if (this.live.delete(id)) this.emit("live");
    }
    if (news) this.#changed();
    else this.emit("pending");
    if (this.#committed.incomplete) return this.emit("incomplete");
    if (!more && !this.loaded) {
      this.loaded = true;
      this.emit("loaded");
    }
  }

  /** Stops waiting for an edit. @param {string} id */
  settle(id) {
    if (this.pending.delete(id)) this.#changed();
  }

  /** Forgets the log, which the server will send again from its start. */
  reset() {
    this.#committed = emptyFold();
    this.#seen.clear();
    Object.assign(this, { rev: 0, result: null, resultRev: -1 });
    this.#changed();
    this.emit("offer");
  }

  /** @param {Record<string, Analysis>} analyses By stroke id. */
  analyse(analyses) {
    for (const [id, analysis] of Object.entries(analyses)) this.analyses.set(id, analysis);
    this.emit("analysis");
  }

  /** Keeps a result unless a newer one is held. @param {number} rev @param {Result} result */
  offer(rev, result) {
    if (rev < this.resultRev) return;
    Object.assign(this, { result, resultRev: rev });
    this.emit("offer");
  }

  /** The drawing as input for the recogniser. @returns {InkDocument} */
  toDocument() {
    const strokes = [...this.strokes.values()].map(bareStroke);
    const placed = this.placed.size ? { placed: [...this.placed.values()] } : {};
    return { domain: this.domain, strokes, ...placed, corrections: [...this.corrections.values()] };
  }

  #changed() {
    this.#folded = null;
    this.emit("ink");
    this.emit("pending");
  }
}
