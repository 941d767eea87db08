/** Keyboard shortcuts. The help sheet is drawn from the same list, so the two cannot differ. */

import * as commands from "../state/commands.js";
import { duplicate } from "../state/copying.js";
import { nextQuestion } from "../state/correcting.js";
import { typeOnSelection } from "../state/typing.js";

/** @import { Tool, View, XY } from "../types.js" */
/** @import { Session } from "../state/session.js" */
/** @import { Pointers } from "./pointers.js" */

/**
 * @typedef {object} Shortcut
 * @property {string} group
 * @property {string} label
 * @property {string[]} keys As `KeyboardEvent.key`, after any of "Mod+" (Ctrl or ⌘) and "Shift+".
 * @property {string} [shown] How the help sheet names the keys, if not by the first.
 * @property {(event: KeyboardEvent) => unknown} run Returns false to leave the key to the browser.
 */

/** @type {Record<string, XY>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Session} session @returns {Shortcut[]} */
export function shortcutsOf(session) {
  const { camera, history, settings } = session;
  /** @param {Tool} tool */
  const use = (tool) => () => session.use(tool);
  /** @param {View} view */
  const show = (view) => () => settings.set({ view });
  /** @param {KeyboardEvent} event */
  const arrow = ({ key, shiftKey }) => {
    const [x, y] = ARROWS[key];
    if (!session.selection.size) camera.pan(-60 * x, -60 * y);
    else commands.nudge(session, shiftKey ? [40 * x, 40 * y] : [8 * x, 8 * y]);
  };
  const arrows = Object.keys(ARROWS).flatMap((key) => [key, `Shift+${key}`]);
  /** @type {Record<string, [string, string[], Shortcut["run"], string?][]>} */
  const groups = {
    Tools: [
      ["Pen", ["P"], use("pen")],
      ["Eraser", ["E"], use("eraser")],
      ["Select and lasso", ["V"], use("select")],
      ["Arrow or wire", ["A"], use("connector")],
      ["Type a label", ["T"], use("text")],
      ["Pan (or hold Space)", ["H"], use("pan")],
    ],
    Edit: [
      ["Undo", ["Mod+Z"], () => !session.readOnly && history.undo()],
      ["Redo", ["Mod+Shift+Z", "Mod+Y"], () => !session.readOnly && history.redo()],
      ["Select all", ["Mod+A"], () => !session.readOnly && commands.selectAll(session)],
      ["Duplicate", ["Mod+D"], () => duplicate(session)],
      ["Copy, cut and paste", [], () => false, "Mod+C, X, V"],
      ["Delete", ["Delete", "Backspace"], () => commands.deleteSelection(session)],
      ["Move the selection, or pan", arrows, arrow, "Arrows"],
    ],
    Correct: [
      ["Next question", ["N"], () => nextQuestion(session, 1)],
      ["Previous question", ["Shift+N"], () => nextQuestion(session, -1)],
      ["Type its label", ["Enter", "F2"], () => session.selection.size > 0 && typeOnSelection(session)],
      ["Pause or resume recognition", ["L"], () => session.set({ paused: !session.paused })],
    ],
    View: [
      ["Ink", ["I"], show("ink")],
      ["Recognised", ["R"], show("recognised")],
      ["Tidy", ["D"], show("tidy")],
      ["Corners and tangent points", ["C"], () => settings.set({ points: !settings.values.points })],
      ["Zoom in", ["+", "="], () => camera.zoomBy(1.25)],
      ["Zoom out", ["-"], () => camera.zoomBy(0.8)],
      ["Fit the drawing", ["F"], () => commands.fitAll(session)],
    ],
  };
  return Object.entries(groups).flatMap(([group, rows]) =>
    rows.map(([label, keys, run, shown]) => ({ group, label, keys, run, shown })),
  );
}

/** @param {KeyboardEvent} event */
function nameOf({ key, code, ctrlKey, metaKey, shiftKey }) {
  // On a Greek or Cyrillic layout, a letter's key is known by its place.
  const foreign = /^\p{L}$/u.test(key) && !/[a-z]/i.test(key) && code.startsWith("Key");
  const name = foreign ? code.slice(3) : key.length === 1 ? key.toUpperCase() : key;
  // Shift is part of typing a sign such as "?".
  const shifted = shiftKey && /^[A-Z]/.test(name);
  return `${ctrlKey || metaKey ? "Mod+" : ""}${shifted ? "Shift+" : ""}${name}`;
}

/** A list that keeps the focus after a choice would take a letter for the start of another choice, so it gets only these. */
const LIST_KEYS = /^(Arrow.*|Page.*|Home|End|Enter| )$/;

/** Whether the focused control has its own use for a key. @param {KeyboardEvent} event */
function isTaken({ target, key }) {
  if (document.querySelector("dialog[open], .popup:not([hidden])")) return true;
  if (!(target instanceof Element)) return false;
  if (target.closest("input, textarea")) return true;
  if (target.closest("select")) return LIST_KEYS.test(key);
  return Boolean(target.closest("button, a, summary")) && (key === "Enter" || key === " ");
}

/** Steps back from a gesture, then a selection or a question, then a tool that places. @param {Session} session @param {Pointers} pointers */
function stepBack(session, pointers) {
  if (pointers.cancel()) return;
  if (session.selection.size) session.select([]);
  else if (session.tool === "shape" || session.tool === "connector") session.use("select");
  else session.emit("dismiss");
}

/** @param {Session} session @param {Pointers} pointers @param {Shortcut[]} shortcuts Read at each key, so more can be added. */
export function listenToKeys(session, pointers, shortcuts) {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.altKey || isTaken(event)) return;
    if (event.key === "Escape") return stepBack(session, pointers);
    if (event.key === " ") {
      pointers.spaceHeld = true;
      return event.preventDefault();
    }
    const shortcut = shortcuts.find(({ keys }) => keys.includes(nameOf(event)));
    if (shortcut && !session.busy && shortcut.run(event) !== false) event.preventDefault();
  });
  addEventListener("keyup", (event) => {
    if (event.key === " ") pointers.spaceHeld = false;
  });
  addEventListener("blur", () => {
    pointers.spaceHeld = false;
  });
}
