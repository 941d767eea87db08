import { Emitter } from "../lib/emitter.js";
import { addedBy, altersInk } from "./fold.js";

/** @import { Change } from "../types.js" */
/** @import { Drawing } from "./drawing.js" */

/**
 * What takes a change back, given the drawing just before it. It covers only what the change really alters, so
 * undo never brings back ink that someone else had already erased.
 * @param {Drawing} drawing
 * @param {Change} change
 * @returns {Change[]}
 */
function opposite(drawing, change) {
  const { corrections, domain } = drawing;
  switch (change.op) {
    case "add":
      return [{ op: "erase", strokes: addedBy(change) }];
    case "erase":
      return [{ op: "restore", strokes: change.strokes.filter((id) => drawing.has(id)) }];
    case "restore":
      return [{ op: "erase", strokes: change.strokes.filter((id) => !drawing.has(id)) }];
    case "move":
      return [{ ...change, dx: -change.dx, dy: -change.dy }];
    case "bend":
      return [{ ...change, dx: change.dx.map((x) => -x), dy: change.dy.map((y) => -y) }];
    case "resize": {
      const box = drawing.placed.get(change.strokes[0])?.box;
      return box ? [{ ...change, box }] : [];
    }
    case "amend": {
      /** @type {Record<string, unknown> | undefined} */
      const before = drawing.placed.has(change.strokes[0]) ? { ...drawing.placed.get(change.strokes[0]) } : undefined;
      const fields = Object.fromEntries(Object.keys(change.fields).map((key) => [key, before?.[key] ?? null]));
      return before ? [{ ...change, fields }] : [];
    }
    case "domain":
      return [{ op: "domain", domain }];
    case "correct":
    case "uncorrect": {
      const id = change.op === "correct" ? change.correction.id : change.correction;
      const before = corrections.get(id);
      if (before) return [{ op: "correct", correction: before }];
      return change.op === "correct" ? [{ op: "uncorrect", correction: id }] : [];
    }
  }
}

/** @param {Change} change */
const matters = (change) => !("strokes" in change) || altersInk(change);

/** Undo and redo of this tab's own steps, each sent as new edits. Emits "change". */
export class History extends Emitter {
  /** @type {Change[][]} */
  #undo = [];
  /** @type {Change[][]} */
  #redo = [];
  #drawing;

  /** @param {Drawing} drawing */
  constructor(drawing) {
    super();
    this.#drawing = drawing;
  }

  get canUndo() {
    return this.#undo.length > 0;
  }

  get canRedo() {
    return this.#redo.length > 0;
  }

  /**
   * Makes changes as one step. No two of them may touch the same stroke or correction.
   * @param {Change[]} changes
   * @param {Change[] | null} [join] An earlier step, of which these become part if it is still the last.
   * @returns {Change[] | null} The step, for `retract` and `join`.
   */
  perform(changes, join = null) {
    let step = this.#submit(changes);
    if (!step.length) return null;
    if (join && this.#undo.at(-1) === join) {
      join.unshift(...step);
      step = join;
    } else this.#undo.push(step);
    this.#redo = [];
    this.emit("change");
    return step;
  }

  undo() {
    this.#shift(this.#undo, this.#redo);
  }

  redo() {
    this.#shift(this.#redo, this.#undo);
  }

  /** Takes back a step that the user never meant, if it is the last, and offers no redo. @param {Change[] | null} step */
  retract(step) {
    if (step && this.#undo.at(-1) === step) this.#shift(this.#undo, []);
  }

  /** @param {Change[][]} from @param {Change[][]} to */
  #shift(from, to) {
    const back = this.#submit(from.pop() ?? []);
    if (back.length) to.push(back);
    this.emit("change");
  }

  /** @param {Change[]} changes */
  #submit(changes) {
    const real = changes.filter(matters);
    const back = real.flatMap((change) => opposite(this.#drawing, change)).filter(matters);
    if (real.length) this.#drawing.submit(real);
    return back.reverse();
  }
}
