/** A voter's marks on one stroke, with undo. No DOM. */

/** @import { Answer, MarkName, StretchKind } from "./types.js" */
/** @typedef {{name: MarkName, at: number}} Mark */

export const MAX_MARKS = 40;
/** In fractions of the stroke. Nothing is marked this near an end or another mark. */
export const CLEARANCE = 0.005;

/** An answer's corners and tangent points in the order of drawing. @param {Answer} answer @returns {Mark[]} */
export function marksOf({ corners = [], tangents = [] }) {
  /** @type {Mark[]} */
  const marks = [];
  for (const at of corners) marks.push({ name: "corner", at });
  for (const at of tangents) marks.push({ name: "tangent", at });
  return marks.sort((a, b) => a.at - b.at);
}

export class Marking {
  /** @type {[Mark[], (StretchKind | null)[]][]} */
  #history = [];

  /** @param {Answer} [answer] */
  constructor(answer = {}) {
    this.marks = marksOf(answer);
    /** One more than there are marks; null until the voter has said. */
    this.stretches = answer.stretches ?? [null];
  }

  /**
   * Adds a mark, or takes away or renames the one that is there. Says why if it cannot.
   * @param {MarkName} name @param {number} at
   */
  toggle(name, at) {
    const { marks, stretches } = this;
    const there = marks.findIndex((mark) => Math.abs(mark.at - at) < CLEARANCE);
    if (there >= 0 && marks[there].name !== name) {
      this.#set(marks.with(there, { ...marks[there], name }), stretches);
    } else if (there >= 0) {
      const joined = stretches[there] === stretches[there + 1] ? stretches[there] : null;
      this.#set(marks.toSpliced(there, 1), stretches.toSpliced(there, 2, joined));
    } else if (at < CLEARANCE || at > 1 - CLEARANCE) {
      return "The ends of a stroke are never marked.";
    } else if (marks.length >= MAX_MARKS) {
      return `A stroke takes at most ${MAX_MARKS} marks. If it needs more, it is unusable.`;
    } else {
      const i = this.stretchAt(at);
      this.#set(marks.toSpliced(i, 0, { name, at: Number(at.toFixed(4)) }), stretches.toSpliced(i, 0, stretches[i]));
    }
    return "";
  }

  /** The stretch that a place is in. A mark belongs to the one that starts there. @param {number} at */
  stretchAt(at) {
    return this.marks.filter((mark) => mark.at <= at + 1e-4).length;
  }

  /** Where a stretch starts and ends. @param {number} index */
  span(index) {
    return [this.marks[index - 1]?.at ?? 0, this.marks[index]?.at ?? 1];
  }

  /** @param {StretchKind} kind @param {number} [index] Every stretch, if left out. */
  label(kind, index) {
    this.#set(
      this.marks,
      this.stretches.map((old, i) => (index === undefined || i === index ? kind : old)),
    );
  }

  undo() {
    [this.marks, this.stretches] = this.#history.pop() ?? [this.marks, this.stretches];
  }

  /** @returns {Answer} */
  get answer() {
    const places = (/** @type {MarkName} */ name) => this.marks.filter((m) => m.name === name).map((m) => m.at);
    return { corners: places("corner"), tangents: places("tangent"), stretches: this.stretches };
  }

  /** @param {Mark[]} marks @param {(StretchKind | null)[]} stretches */
  #set(marks, stretches) {
    this.#history.push([this.marks, this.stretches]);
    this.marks = marks;
    this.stretches = stretches;
  }
}
