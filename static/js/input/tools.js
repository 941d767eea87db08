/** Chooses the gesture for a press, and decides what a tap or a double tap means. */

import { addStroke, erase } from "../state/commands.js";
import { boxOf, contains, diagonal, distance, grow } from "../state/geometry.js";
import { TEXT } from "../state/notations.js";
import { endAt, endOn } from "../state/placing.js";
import { scribbledOut } from "../state/scribble.js";
import { idAt, targetsOf } from "../state/shown.js";
import { typingOf, typingOfTyped } from "../state/typing.js";
import { cornering, drawing, erasing, lassoing, panning } from "./gestures.js";
import { bowing, carrying, connecting, nodeAt, placing, reattaching, resizing, showGhosts } from "./shaping.js";

/** @import { Change, Gesture, Mark, Sample, Stroke, Tool, XY } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** What only the renderer knows. @typedef {{markAt(screen: XY): Mark | undefined}} Finder */

/**
 * @typedef {object} Press
 * @property {boolean} touch
 * @property {boolean} shift
 * @property {boolean} leaving It closes a menu or leaves a field, so a mere tap is not meant as a dot.
 * @property {boolean} typed It leaves a field that has text, so a mere tap is not meant to place anything.
 * @property {HTMLElement | null} control The button of the canvas that it began on.
 */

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
  #haunted = false;
  #session;
  #finder;

  /** @param {Session} session @param {Finder} finder */
  constructor(session, finder) {
    this.#session = session;
    this.#finder = finder;
    session.on("change", () => this.#haunted && session.tool !== "shape" && this.hover(undefined));
  }

  /** @param {Tool} tool @param {Sample} first @param {Press} press @returns {Gesture} */
  start(tool, first, press) {
    const session = this.#session;
    const { control } = press;
    this.hover(undefined);
    if (control) {
      // The pen draws straight through a button, which only a tap presses.
      const drags = tool === "select" && control.dataset.grip !== undefined && session.editable;
      if (drags) control.click();
      const through = tool === "pen" ? drawing(session, first, (stroke) => this.#ink(stroke)) : panning(session, first);
      return withTap(drags ? carrying(session, first) : through, () => control.click());
    }
    const cornered = session.drawing.strokes.get(session.cornering ?? "");
    const editing = cornered && cornering(session, first, cornered);
    if (editing) return editing;
    const mark = this.#finder.markAt(first.screen);
    const gripping = mark && this.#grip(mark, first, press);
    if (gripping) return withTap(gripping, () => this.#doubleTap(first, press.touch) || mark.tap?.());
    session.spot = first.world;
    if (tool === "pen") return this.#pen(first, mark, press.touch, press.leaving || session.selection.size > 0);
    if (tool === "eraser") return erasing(session, first);
    if (tool === "text") return withTap(panning(session, first), () => this.#type(first.world, press.touch));
    const building = !mark?.tap && this.#build(tool, first, press);
    if (building) return press.typed ? withTap(building, () => {}) : building;
    const before = session.selection;
    const ids = this.#idsAt(first.world, press.touch);
    const linking = tool === "connector" && connecting(session, first, endAt(session, first.world), press.touch);
    return withTap(linking || (tool === "pan" ? panning(session, first) : this.#grab(first, ids, press)), () => {
      if (mark?.type === "switch") mark.tap?.();
      else if (this.#doubleTap(first, press.touch)) return;
      else if (mark?.tap && !press.shift) mark.tap();
      else this.#choose(ids, press.shift ? before : new Set());
    });
  }

  /** Shows where a tap would place a node. @param {XY | undefined} point */
  hover(point) {
    const session = this.#session;
    const kind = session.tool === "shape" && session.notations.kind(session.kind ?? "");
    const ghost = point && kind && !this.#onNode(point) && nodeAt(session, kind, point);
    if (ghost) showGhosts(session, [ghost.node], ghost.guides);
    else if (this.#haunted) session.setWet({});
    this.#haunted = Boolean(ghost);
  }

  /** @param {number} time When the first pen came near. */
  retractSmudge(time) {
    if (this.#smudge && time - this.#smudge.time < SMUDGE_MS) this.#session.history.retract(this.#smudge.step);
  }

  /** Whether a point is on a node, and not just within a frame that has room for more. @param {XY} point */
  #onNode(point) {
    const { board, notations, kind } = this.#session;
    const [node, size] = [board.nodeAt(point), notations.kind(kind ?? "")?.size ?? [0, 0]];
    const box = node && board.boxOf(node);
    return Boolean(box) && diagonal(box ?? [0, 0, 0, 0]) < 2.5 * Math.hypot(...size);
  }

  /** @param {Tool} tool @param {Sample} first @param {Press} press @returns {Gesture | undefined} */
  #build(tool, first, { touch }) {
    const session = this.#session;
    const kind = tool === "shape" && !this.#onNode(first.world) && session.notations.kind(session.kind ?? "");
    if (!kind && tool !== "connector") return;
    session.select([]);
    return kind ? placing(session, first, kind, touch) : connecting(session, first, endAt(session, first.world), touch);
  }

  /** @param {Mark} mark @param {Sample} first @param {Press} press @returns {Gesture | undefined} */
  #grip({ grip, type, at }, first, { shift, touch }) {
    const session = this.#session;
    const part = session.selectedPart;
    if (grip?.does === "resize") return resizing(session, first, grip, shift);
    if (!part) return;
    if (grip?.does === "end") return reattaching(session, first, part, grip.end);
    if (grip?.does === "bow") return bowing(session, first, part);
    if (grip?.does === "connect") return connecting(session, first, endOn(session, part, at), touch);
    return type === "junction" ? reattaching(session, first, part, "target") : undefined;
  }

  /** @param {Sample} first @param {Mark | undefined} mark @param {boolean} touch @param {boolean} dismissing */
  #pen(first, mark, touch, dismissing) {
    const session = this.#session;
    session.select([]);
    return drawing(session, first, (stroke, tap) => {
      const idle = first.time - this.#wroteAt;
      if (session.readOnly) return this.#ink(stroke);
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
    if (session.readOnly) {
      session.overlay.add?.(stroke);
      return null;
    }
    const erases =
      session.settings.values.scribble && session.drawing.domain !== "shapes" && stroke.pen?.kind !== "highlighter";
    const under = erases ? scribbledOut(stroke, () => targetsOf(session), session.camera.zoom) : [];
    if (!under.length) return addStroke(session, stroke);
    const step = erase(session, under);
    const keep = () => {
      session.history.retract(step);
      addStroke(session, stroke);
    };
    session.notify("Scribbled out.", { label: "Keep as ink", run: keep });
    return null;
  }

  /** Drags the selection or whatever is under the pointer, and from a blank spot draws a lasso. @param {Sample} first @param {string[]} ids @param {Press} press */
  #grab(first, ids, { shift }) {
    const session = this.#session;
    const { selection, selectedPart, camera } = session;
    const box = !selectedPart?.path && session.boxOf(selection);
    const onSelection =
      ids.some((id) => selection.has(id)) || (box && contains(grow(box, 6 / camera.zoom), first.world));
    if (shift || session.frozenInk || !(onSelection || ids.length)) return lassoing(session, first, shift);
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
    if (session.readOnly) return;
    const { typed, part } = this.#at(point, touch);
    session.select([]);
    session.emit(
      "type",
      typed
        ? typingOfTyped(session, typed)
        : typingOf(session, part && !session.board.isNote(part) ? part : undefined, point),
    );
  }

  /** @param {XY} point @param {boolean} touch */
  #at(point, touch) {
    const session = this.#session;
    const id = idAt(session, point, (touch ? 16 : 8) / session.camera.zoom);
    return {
      id,
      typed: session.typedLabels.find((label) => label.id === id),
      part: session.board.byStroke.get(id ?? ""),
    };
  }

  /** What a press here takes hold of. A node and its words look like one thing, so the words come only once the node is selected. @param {XY} point @param {boolean} touch @returns {string[]} */
  #idsAt(point, touch) {
    const { board, view, selectedPart, selection } = this.#session;
    const { id, typed, part } = this.#at(point, touch);
    const owner = typed
      ? board.byStroke.get(typed.owner[0])
      : part?.kind === TEXT && view === "tidy" && board.part(part.owner);
    const whole = owner && board.isNode(owner) && owner !== selectedPart && !selection.has(id ?? "");
    if (!id) return [];
    return whole || part ? board.pick((whole ? owner : part)?.ids ?? []).map((ink) => ink.id) : [id];
  }
}

/** @param {Gesture} gesture @param {() => unknown} onTap @returns {Gesture} */
function withTap(gesture, onTap) {
  return { ...gesture, end: (tap) => (tap ? onTap() : gesture.end(false)) };
}
