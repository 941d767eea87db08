/** Chooses the gesture for a press, and decides what a tap or a double tap means. */

import { addStroke, erase, typingOf, typingOfTyped } from "../state/commands.js";
import { boxOf, contains, diagonal, distance, grow } from "../state/geometry.js";
import { scribbledOut } from "../state/scribble.js";
import { carrying, cornering, drawing, erasing, lassoing, panning, reattaching } from "./gestures.js";

/** @import { Change, Gesture, Mark, Part, Sample, Stroke, Tool, XY } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** What only the renderer knows. @typedef {{markAt(screen: XY): Mark | undefined, figureAt(world: XY, reach: number): string | undefined}} Finder */

const DOUBLE_TAP_MS = 400;
/** A tap this soon after a stroke dots an i, whatever it lands on. */
const WRITING_MS = 1000;
/** Two taps this soon after a stroke are punctuation. */
const PUNCTUATION_MS = 250;
/** A touch's dot this shortly before the first pen was the hand coming down. */
const SMUDGE_MS = 700;

export class Tools {
  /** @type {{sample: Sample, dot: Change[] | null} | null} */
  #lastTap = null;
  /** @type {{time: number, step: Change[] | null} | null} */
  #smudge = null;
  #wroteAt = -Infinity;
  #session;
  #finder;

  /** @param {Session} session @param {Finder} finder */
  constructor(session, finder) {
    this.#session = session;
    this.#finder = finder;
  }

  /**
   * @param {Tool} tool
   * @param {Sample} first
   * @param {PointerEvent} event
   * @param {boolean} leaving The press closes a menu or leaves a field, so a mere tap is not meant as a dot.
   * @returns {Gesture}
   */
  start(tool, first, { shiftKey, pointerType }, leaving) {
    const session = this.#session;
    const touch = pointerType === "touch";
    const cornered = session.drawing.strokes.get(session.cornering ?? "");
    const editing = cornered && cornering(session, first, cornered);
    if (editing) return editing;
    const mark = this.#finder.markAt(first.screen);
    const arrow = session.selectedPart;
    if (mark?.type === "handle" && arrow) {
      const gesture = reattaching(session, first, arrow, mark.key === "source" ? "source" : "target");
      return withTap(gesture, () => this.#doubleTap(first, touch));
    }
    if (tool === "pen") return this.#pen(first, mark, touch, leaving || session.selection.size > 0);
    if (tool === "eraser") return erasing(session, first);
    if (tool === "text") return withTap(panning(session, first), () => this.#type(first.world, touch));
    const before = session.selection;
    const gesture = tool === "pan" ? panning(session, first) : this.#grab(first, shiftKey, touch);
    return withTap(gesture, () => {
      if (mark?.type === "switch") mark.tap?.();
      else if (this.#doubleTap(first, touch)) return;
      else if (mark?.tap) mark.tap();
      else this.#choose(this.#idsAt(first.world, touch), shiftKey ? before : new Set());
    });
  }

  /** @param {number} time When the first pen came near. */
  retractSmudge(time) {
    if (this.#smudge && time - this.#smudge.time < SMUDGE_MS) this.#session.history.retract(this.#smudge.step);
  }

  /** @param {Sample} first @param {Mark | undefined} mark @param {boolean} touch @param {boolean} dismissing */
  #pen(first, mark, touch, dismissing) {
    const session = this.#session;
    session.select([]);
    return drawing(session, first, (stroke, tap) => {
      const idle = first.time - this.#wroteAt;
      if (tap && mark?.type === "switch") return mark.tap?.();
      if (tap && idle > PUNCTUATION_MS && this.#doubleTap(first, touch)) return;
      if (tap && (idle > WRITING_MS || dismissing)) {
        if (mark?.tap) return mark.tap();
        const ids = dismissing || session.view === "tidy" ? this.#idsAt(first.world, touch) : [];
        if (dismissing || ids.length) return session.select(ids);
      }
      const step = this.#ink(stroke);
      if (tap && this.#lastTap?.sample === first) this.#lastTap.dot = step;
      if (!tap) this.#wroteAt = performance.now();
      const small = touch && diagonal(boxOf(stroke)) * session.camera.zoom < 30;
      this.#smudge = small ? { time: performance.now(), step } : null;
    });
  }

  /** @param {Stroke} stroke */
  #ink(stroke) {
    const session = this.#session;
    const erases = session.settings.values.scribble && session.drawing.domain !== "shapes";
    const under = erases ? scribbledOut(stroke, [...session.drawing.strokes.values()], session.camera.zoom) : [];
    if (!under.length) return addStroke(session, stroke);
    const step = erase(session, new Set(under.map(({ id }) => id)));
    const keep = () => {
      session.history.retract(step);
      addStroke(session, stroke);
    };
    session.notify("Scribbled out.", { label: "Keep as ink", run: keep });
    return null;
  }

  /** Drags the selection or whatever is under the pointer, and from a blank spot draws a lasso. @param {Sample} first @param {boolean} extend @param {boolean} touch */
  #grab(first, extend, touch) {
    const session = this.#session;
    const box = session.boxOf(session.selection);
    const ids = this.#idsAt(first.world, touch);
    const onSelection = box && contains(grow(box, 6 / session.camera.zoom), first.world);
    if (extend || session.frozenInk || !(onSelection || ids.length)) return lassoing(session, first, extend);
    if (!onSelection) session.select(ids);
    return carrying(session, first);
  }

  /** Selects some ink, or with something kept adds it or takes it away. @param {string[]} ids @param {Set<string>} kept */
  #choose(ids, kept) {
    const had = ids.every((id) => kept.has(id));
    this.#session.select(had ? [...kept].filter((id) => !ids.includes(id)) : [...kept, ...ids]);
  }

  /** Opens a label if this tap is the second of two. @param {Sample} sample @param {boolean} touch */
  #doubleTap(sample, touch) {
    const last = this.#lastTap;
    this.#lastTap = { sample, dot: null };
    if (!last || sample.time - last.sample.time > DOUBLE_TAP_MS) return false;
    if (distance(sample.screen, last.sample.screen) > (touch ? 16 : 5)) return false;
    this.#lastTap = null;
    this.#session.history.retract(last.dot);
    this.#type(sample.world, touch);
    return true;
  }

  /** @param {XY} point @param {boolean} touch */
  #type(point, touch) {
    const session = this.#session;
    const typed = this.#typedAt(point);
    if (session.readOnly) return;
    session.select([]);
    session.emit(
      "type",
      typed ? typingOfTyped(typed.correction, typed.at) : typingOf(session, this.#partAt(point, touch), point),
    );
  }

  /** @param {XY} point */
  #typedAt(point) {
    return this.#session.typedLabels.find(({ box }) => contains(box, point));
  }

  /** @param {boolean} touch */
  #reach(touch) {
    return (touch ? 16 : 8) / this.#session.camera.zoom;
  }

  /** @param {XY} point @param {boolean} touch @returns {Part | undefined} */
  #partAt(point, touch) {
    const { board, view } = this.#session;
    const figure = view === "tidy" ? board.part(this.#finder.figureAt(point, this.#reach(touch))) : undefined;
    if (figure) return figure.ids.length ? figure : board.part(figure.owner);
    return board.partAt(point, this.#reach(touch));
  }

  /** What a press here takes hold of. @param {XY} point @param {boolean} touch @returns {string[]} */
  #idsAt(point, touch) {
    const { board, drawing, view } = this.#session;
    const typed = this.#typedAt(point)?.correction;
    if (typed) return typed.at ? [typed.id] : typed.strokes;
    const stroke = board.strokeAt(point, this.#reach(touch));
    if (stroke && !board.byStroke.has(stroke.id)) return [stroke.id];
    const part = this.#partAt(point, touch);
    // In the tidy view a node and its words look like one thing.
    const owner = part?.kind === "text" && view === "tidy" ? board.part(part.owner) : undefined;
    const taken = owner && board.isNode(owner) && !part?.doubtful ? owner : part;
    return drawing.pick(taken?.ids ?? []).map(({ id }) => id);
  }
}

/** @param {Gesture} gesture @param {() => void} onTap @returns {Gesture} */
function withTap(gesture, onTap) {
  return { ...gesture, end: (tap) => (tap ? onTap() : gesture.end(false)) };
}
