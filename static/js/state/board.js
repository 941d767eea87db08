import { isKept } from "./corrections.js";
import { cheapest, contains, diagonal, grow, nearest, union } from "./geometry.js";
import { OTHER, TEXT } from "./notations.js";
import { shapesOf } from "./shapes.js";

/** @import { Analysis, Box, Diagram, Ink, Part, Result, XY } from "../types.js" */
/** @import { Drawing } from "./drawing.js" */
/** @import { Notations } from "./notations.js" */

/** A correction of these types says nothing once its ink is gone, so that is no news. */
const LAPSING_QUIETLY = new Set(["diagram", "note", "setting", "detail", "label"]);

/**
 * One result, indexed and read against the drawing as it is now, which may be ahead of it.
 * Placed symbols need no recognising, so they are parts from the moment that they are placed.
 */
export class Board {
  /** @type {Map<string, Part>} */
  byId = new Map();
  /** By the id of a stroke or a placed symbol. @type {Map<string, Part>} */
  byStroke = new Map();
  /** @type {Map<string, Part[]>} */
  #labels = new Map();
  /** @type {Map<string, number>} */
  #ordinals = new Map();
  /** @type {Map<string, Diagram>} */
  #diagrams = new Map();
  /** The lines of the placed symbols. @type {Map<string, Ink>} */
  shapes = new Map();
  #drawing;

  /** @param {Drawing} drawing @param {Notations} notations @param {Result | null} result @param {number} rev @param {Board} [before] */
  constructor(drawing, notations, result, rev, before) {
    this.#drawing = drawing;
    this.notations = notations;
    /** @type {Result} */
    this.result = result ?? { strokes: [] };
    this.rev = rev;
    this.domain = this.result.domain ?? "auto";
    /** The strokes and placed symbols that the result knows. */
    this.known = new Set([...this.result.strokes, ...(this.result.placed ?? []).map(({ id }) => id)]);
    for (const symbol of this.result.symbols ?? []) {
      const ids = symbol.strokes.map((index) => this.result.strokes[index]);
      this.#enter({ ...symbol, ids: symbol.placed ? [symbol.placed, ...ids] : ids });
    }
    const drawn = (/** @type {string} */ id) =>
      drawing.strokes.has(id) ? drawing.pick(this.byStroke.get(id)?.ids ?? [id]) : [];
    this.shapes = shapesOf(drawing, notations, drawn, before?.shapes ?? new Map());
    for (const ink of this.shapes.values()) this.#enterPlaced(ink);
    this.parts = [...this.byId.values()];
    const counts = new Map();
    for (const part of this.parts) {
      if (part.owner) this.#labels.set(part.owner, [...(this.#labels.get(part.owner) ?? []), part]);
      counts.set(part.kind, (counts.get(part.kind) ?? 0) + 1);
      this.#ordinals.set(part.id, counts.get(part.kind));
    }
    for (const diagram of this.diagrams) for (const id of diagram.symbols) this.#diagrams.set(id, diagram);
  }

  /** @param {Part} part */
  #enter(part) {
    this.byId.set(part.id, part);
    for (const id of part.ids) this.byStroke.set(id, part);
  }

  /** @param {Ink} ink */
  #enterPlaced({ id, box, shape }) {
    if (!shape) return;
    const { placed, kind, lines, heads, dashed } = shape;
    const [source, target] = [placed.source, placed.target].map((end) => this.byStroke.get(end ?? "")?.id);
    const found = this.byStroke.get(id) ?? { id: `s${id}`, strokes: [], ids: [id], placed: id };
    const course = kind.family === "node" ? {} : { source, target, path: lines[0], heads, dashed };
    this.#enter({ ...found, kind: placed.kind, box, ...course });
  }

  get diagrams() {
    return this.result.diagrams ?? [];
  }

  get problems() {
    return this.result.problems ?? [];
  }

  /** The open questions of every diagram. */
  get questions() {
    return this.diagrams.flatMap(({ questions }) => questions);
  }

  /** Undefined for a note. @param {Part | undefined} part */
  diagramOf(part) {
    return part && this.#diagrams.get(part.id);
  }

  /** A diagram's strokes and placed symbols, as far as they are still there. @param {Diagram} diagram */
  idsOf(diagram) {
    return diagram.symbols.flatMap((id) => this.part(id)?.ids ?? []).filter((id) => this.#drawing.has(id));
  }

  /** The notation in which a part is read. @param {Part | undefined} part */
  domainOf(part) {
    return this.diagramOf(part)?.domain ?? (part && this.notations.domainOf(part.kind));
  }

  /** @param {Part} part */
  kindOf(part) {
    return this.notations.kind(part.kind);
  }

  /** @param {Part} part */
  isNode(part) {
    return this.kindOf(part)?.family === "node";
  }

  /** @param {Part} part */
  isArrow(part) {
    return this.kindOf(part)?.family === "arrow";
  }

  /** @param {Part} part */
  isWire(part) {
    return this.kindOf(part)?.family === "wire";
  }

  /** Whether it is ink that is in no diagram. @param {Part} part */
  isNote(part) {
    return (part.kind === OTHER || part.kind === TEXT) && !this.diagramOf(part) && this.domain !== TEXT;
  }

  /** Whether a part lies as the result has it. @param {Part} part @returns {boolean} */
  isCurrent(part) {
    if (!part.placed && this.#drawing.onlyAddedSince(this.rev)) return true;
    const { source, target } = (part.placed && this.#drawing.placed.get(part.placed)) || {};
    const ids = source || target ? [...part.ids, source ?? [], target ?? []].flat() : part.ids;
    return ids.every((id) => this.known.has(id) && this.#drawing.unchangedSince(id, this.rev));
  }

  /** A connector's shaft from tail to head, if that is known of it as it lies now. @param {Part | undefined} part */
  pathOf(part) {
    return part?.path && (part.placed || this.isCurrent(part)) ? part.path : undefined;
  }

  /** @param {string | undefined} id */
  part(id) {
    return id === undefined ? undefined : this.byId.get(id);
  }

  /** Those of these strokes and placed symbols that are visible. @param {Iterable<string>} ids */
  pick(ids) {
    const { strokes } = this.#drawing;
    return [...ids].flatMap((id) => strokes.get(id) ?? this.shapes.get(id) ?? []);
  }

  /** Every placed symbol and every stroke. */
  get items() {
    return [...this.shapes.values(), ...this.#drawing.strokes.values()];
  }

  /** @param {Part} part */
  labelsOf(part) {
    return this.#labels.get(part.id) ?? [];
  }

  /** What a label says, or what is written on any other part, on one line. @param {Part} part */
  wordsOf(part) {
    const labels = part.kind === TEXT ? [part] : this.labelsOf(part);
    return labels.map((label) => (label.text ?? "").replaceAll("\n", " ")).join(" ");
  }

  /** Such as `Decision “x > 0?”` or `Process 2`. @param {Part} part */
  nameOf(part) {
    const words = this.wordsOf(part);
    return `${this.notations.titleOf(part.kind)} ${words ? `“${words}”` : this.#ordinals.get(part.id)}`;
  }

  /** Where a part is now, or null if its ink is gone. @param {Part} part @returns {Box | null} */
  boxOf(part) {
    return part.ids.length ? union(this.pick(part.ids).map((stroke) => stroke.box)) : (part.box ?? null);
  }

  /** The smallest node round a point. @param {XY} point @param {number} [margin] @returns {Part | undefined} */
  nodeAt(point, margin = 0) {
    const around = this.parts.flatMap((part) => {
      const box = this.isNode(part) && this.boxOf(part);
      return box && contains(grow(box, margin), point) ? { part, size: diagonal(box) } : [];
    });
    return cheapest(around, ({ size }) => size)?.part;
  }

  /** The nearest stroke or placed symbol within reach of a point. @param {XY} point @param {number} reach @param {(ink: Ink) => unknown} [wanted] @returns {Ink | undefined} */
  strokeAt(point, reach, wanted = () => true) {
    const near = this.items
      .filter((stroke) => contains(grow(stroke.box, reach), point) && wanted(stroke))
      .map((stroke) => ({ stroke, gap: nearest(stroke, point).gap }))
      .filter(({ gap }) => gap <= reach);
    return cheapest(near, ({ gap }) => gap)?.stroke;
  }

  /** The user's own corrections that no longer fit the ink. */
  get lapsed() {
    const held = this.#drawing.corrections;
    return (this.result.corrections ?? []).filter(
      (said) => said.lapsed && held.has(said.id) && !isKept(said) && !LAPSING_QUIETLY.has(said.type),
    );
  }

  /** A stroke's corners and primitives, with the user's word before the recogniser's. @param {Ink} stroke @returns {Analysis | undefined} */
  analysisOf(stroke) {
    const refit = this.result.refits?.[stroke.id];
    if (!refit || !this.#drawing.unchangedSince(stroke.id, this.rev)) return this.#drawing.analyses.get(stroke.id);
    refit.absolute = true;
    return refit;
  }
}

/** What a diagram of an earlier result has become: the one with most of its symbols. @param {Diagram} earlier @param {Diagram[]} diagrams */
export function successor(earlier, diagrams) {
  const own = new Set(earlier.symbols);
  const shared = diagrams.map(
    ({ id, symbols }) => symbols.filter((s) => own.has(s)).length + Number(id === earlier.id),
  );
  const most = Math.max(0, ...shared);
  return most ? diagrams[shared.indexOf(most)] : undefined;
}
