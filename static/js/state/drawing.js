import { Emitter } from "../lib/emitter.js";
import { newId } from "../lib/ids.js";
import { boxOf } from "./geometry.js";

/** @import { Analysis, Change, Committed, Correction, Edit, InkDocument, Ink, Result, Stroke } from "../types.js" */

/** @typedef {{stroke: Stroke, erased: boolean, dx: number, dy: number, movedAt: number}} Entry */
/** @typedef {{entries: Map<string, Entry>, corrections: Map<string, Correction>, domain: string}} Fold */

/** @returns {Fold} */
const emptyFold = () => ({ entries: new Map(), corrections: new Map(), domain: "auto" });

/** Entries are replaced and never altered, so that folds can share them. @param {Fold} fold @param {Change} edit @param {number} rev */
function apply(fold, edit, rev) {
  const { entries, corrections } = fold;
  if (edit.op === "domain") fold.domain = edit.domain;
  else if (edit.op === "uncorrect") corrections.delete(edit.correction);
  else if (edit.op === "correct") {
    corrections.delete(edit.correction.id);
    corrections.set(edit.correction.id, edit.correction);
  } else if (edit.op === "add") {
    for (const stroke of edit.strokes) {
      if (!entries.has(stroke.id)) entries.set(stroke.id, { stroke, erased: false, dx: 0, dy: 0, movedAt: 0 });
    }
  } else {
    for (const id of edit.strokes) {
      const entry = entries.get(id);
      if (!entry) continue;
      if (edit.op !== "move") entries.set(id, { ...entry, erased: edit.op === "erase" });
      else entries.set(id, { ...entry, dx: entry.dx + edit.dx, dy: entry.dy + edit.dy, movedAt: rev });
    }
  }
}

/**
 * The server's log, with this tab's unacknowledged edits on top. Since those are folded again after every commit,
 * all tabs show the same once nothing is pending.
 *
 * Emits "ink" (strokes, corrections or domain), "submit" (new edits to send), "pending", "analysis", "offer" (a
 * result), "live" (others' strokes in progress), "loaded" (caught up for the first time) and "notice" (a message).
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
  /** @type {(Fold & {strokes: Map<string, Ink>}) | null} */
  #folded = null;
  /** @type {Map<string, Ink>} */
  #placed = new Map();

  get #now() {
    if (!this.#folded) {
      const { entries, corrections, domain } = this.#committed;
      const fold = { entries: new Map(entries), corrections: new Map(corrections), domain, strokes: new Map() };
      for (const edit of this.pending.values()) apply(fold, edit, Infinity);
      for (const [id, entry] of fold.entries) if (!entry.erased) fold.strokes.set(id, this.#place(entry));
      this.#folded = fold;
    }
    return this.#folded;
  }

  /** @param {Entry} entry */
  #place({ stroke, dx, dy }) {
    let placed = this.#placed.get(stroke.id);
    if (!placed || placed.dx !== dx || placed.dy !== dy) {
      const line = dx || dy ? { x: stroke.x.map((x) => x + dx), y: stroke.y.map((y) => y + dy) } : stroke;
      placed = { ...stroke, x: line.x, y: line.y, box: boxOf(line), dx, dy };
      this.#placed.set(stroke.id, placed);
    }
    return placed;
  }

  /** The visible strokes, in drawing order. */
  get strokes() {
    return this.#now.strokes;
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
      // The oldest pending edit is already shown in its place. A move still gains its revision.
      news ||= edit.id !== this.pending.keys().next().value || edit.op === "move";
      apply(this.#committed, edit, edit.rev);
      this.rev = edit.rev;
      this.#seen.add(edit.id);
      this.pending.delete(edit.id);
      if (edit.op === "add") for (const { id } of edit.strokes) if (this.live.delete(id)) this.emit("live");
    }
    if (news) this.#changed();
    else this.emit("pending");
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
    const strokes = [...this.strokes.values()].map(({ id, x, y, t, pressure }) => ({ id, x, y, t, pressure }));
    return { domain: this.domain, strokes, corrections: [...this.corrections.values()] };
  }

  #changed() {
    this.#folded = null;
    this.emit("ink");
    this.emit("pending");
  }
}
