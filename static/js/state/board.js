import { centre, contains, diagonal, grow, lineOf, nearest, pointsAt, union } from "./geometry.js";
import { titleOf } from "./kinds.js";

/** @import { Analysis, Box, Correction, Diagram, DomainKinds, Part, Ink, Result, XY } from "../types.js" */
/** @import { Drawing } from "./drawing.js" */

/** @type {DomainKinds} */
const NO_KINDS = { nodes: [], arrows: [], sourceless: [], wires: [], labelled: [] };

/** One result, indexed and read against the ink as it is now, which may be ahead of it. */
export class Board {
  /** @type {Map<string, Part>} */
  byId = new Map();
  /** @type {Map<string, Part>} */
  byStroke = new Map();
  /** @type {Map<string, Part[]>} */
  #labels = new Map();
  /** @type {Map<string, number>} */
  #ordinals = new Map();
  #drawing;

  /** @param {Drawing} drawing @param {Record<string, DomainKinds>} domains */
  constructor(drawing, domains) {
    this.#drawing = drawing;
    /** @type {Result} */
    this.result = drawing.result ?? { strokes: [] };
    this.rev = drawing.resultRev;
    this.domain = this.result.domain ?? "auto";
    this.kinds = domains[this.domain] ?? NO_KINDS;
    /** The strokes that the result knows. */
    this.known = new Set(this.result.strokes);
    const counts = new Map();
    /** @type {Part[]} */
    this.parts = (this.result.symbols ?? []).map((symbol) => {
      const part = { ...symbol, ids: symbol.strokes.map((index) => this.result.strokes[index]) };
      this.byId.set(part.id, part);
      for (const id of part.ids) this.byStroke.set(id, part);
      if (part.owner) this.#labels.set(part.owner, [...(this.#labels.get(part.owner) ?? []), part]);
      counts.set(part.kind, (counts.get(part.kind) ?? 0) + 1);
      this.#ordinals.set(part.id, counts.get(part.kind));
      return part;
    });
  }

  get diagrams() {
    return this.result.diagrams ?? [];
  }

  get problems() {
    return this.result.problems ?? [];
  }

  /** @param {Part} part */
  isNode(part) {
    return this.kinds.nodes.includes(part.kind);
  }

  /** @param {Part} part */
  isArrow(part) {
    return this.kinds.arrows.includes(part.kind);
  }

  /** Whether none of a part's ink was erased or moved after this result. @param {Part} part */
  isCurrent(part) {
    return part.ids.every((id) => this.#drawing.unchangedSince(id, this.rev));
  }

  /** @param {string | undefined} id */
  part(id) {
    return id === undefined ? undefined : this.byId.get(id);
  }

  /** @param {Part} part */
  labelsOf(part) {
    return this.#labels.get(part.id) ?? [];
  }

  /** What a label says, or what is written on any other part, on one line. @param {Part} part */
  wordsOf(part) {
    const labels = part.kind === "text" ? [part] : this.labelsOf(part);
    return labels.map((label) => (label.text ?? "").replaceAll("\n", " ")).join(" ");
  }

  /** Such as `Decision “x > 0?”` or `Process 2`. @param {Part} part */
  nameOf(part) {
    const words = this.wordsOf(part);
    return `${titleOf(part.kind)} ${words ? `“${words}”` : this.#ordinals.get(part.id)}`;
  }

  /** Where a part is now, or null if its ink is gone. @param {Part} part @returns {Box | null} */
  boxOf(part) {
    return part.ids.length ? union(this.#drawing.pick(part.ids).map((stroke) => stroke.box)) : (part.box ?? null);
  }

  /** The smallest node round a point. @param {XY} point @param {number} [margin] */
  nodeAt(point, margin = 0) {
    const around = this.parts.flatMap((part) => {
      const box = this.isNode(part) && this.boxOf(part);
      return box && contains(grow(box, margin), point) ? { part, size: diagonal(box) } : [];
    });
    return around.sort((a, b) => a.size - b.size).at(0)?.part;
  }

  /** The nearest stroke within reach of a point. @param {XY} point @param {number} reach */
  strokeAt(point, reach) {
    const near = [...this.#drawing.strokes.values()]
      .filter((stroke) => contains(grow(stroke.box, reach), point))
      .map((stroke) => ({ stroke, gap: nearest(stroke, point).gap }))
      .filter(({ gap }) => gap <= reach);
    return near.sort((a, b) => a.gap - b.gap).at(0)?.stroke;
  }

  /** The part under a point: one whose ink is in reach, else a label or a node round it. @param {XY} point @param {number} reach */
  partAt(point, reach) {
    const touched = this.byStroke.get(this.strokeAt(point, reach)?.id ?? "");
    const label = () =>
      this.parts.find((part) => {
        const box = part.kind === "text" && part.ids.length > 0 && this.boxOf(part);
        return box && contains(box, point);
      });
    return touched ?? label() ?? this.nodeAt(point);
  }

  /** The parts that the recogniser is unsure of, in drawing order. */
  get doubts() {
    return this.parts.filter((part) => part.doubtful && part.ids.length > 0 && this.boxOf(part));
  }

  /** The corrections whose ink is gone. */
  get lapsed() {
    const held = this.#drawing.corrections;
    return (this.result.corrections ?? []).filter((correction) => correction.lapsed && held.has(correction.id));
  }

  /** Typed labels and where they stand. They come from the corrections, so they show offline too. */
  get typed() {
    return [...this.#drawing.corrections.values()].flatMap((correction) => {
      const at = correction.type === "label" && correction.text ? this.#anchor(correction) : null;
      return at ? { correction, at } : [];
    });
  }

  /** @param {Correction} label @returns {XY | null} */
  #anchor(label) {
    if (!label.strokes.length) return label.at ?? null;
    const box = union(this.#drawing.pick(label.strokes).map((stroke) => stroke.box));
    const owner = this.byStroke.get(label.strokes[0]);
    return box && (owner?.path && this.isCurrent(owner) ? pointsAt(lineOf(owner.path), [0.5])[0] : centre(box));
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
