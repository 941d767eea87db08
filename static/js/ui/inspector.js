import { counted, fill, h } from "../lib/dom.js";
import { icon, iconButton } from "../lib/icons.js";
import { confirm, deleteSelection, duplicate, nextDoubt, typeOnSelection } from "../state/commands.js";
import { about, withdraw } from "../state/corrections.js";
import { grow } from "../state/geometry.js";
import { titleOf } from "../state/kinds.js";
import { endChoices, kindChoices, ownerChoice, readingChoices, stretchChoices } from "./choices.js";

/** @import { Part } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** Between the card and the selection, in pixels. */
const GAP = 22;

/** @param {string} label @param {() => unknown} onclick @param {string} [style] */
const button = (label, onclick, style = "") => h("button", { type: "button", class: style, onclick }, label);

/** @param {Session} session @param {Part | undefined} part */
function heading({ board, drawing, selection }, part) {
  if (!part) {
    const strokes = drawing.pick(selection).length;
    return h(
      "header",
      {},
      h("strong", {}, strokes ? counted(strokes, "stroke") : counted(selection.size, "typed label")),
    );
  }
  const sure = part.confidence === undefined ? "" : `${Math.round(100 * part.confidence)}% sure`;
  const [text, style] = part.corrected
    ? ["Set by hand", "success"]
    : part.doubtful
      ? ["Doubtful", "warning"]
      : [sure, "plain"];
  const name = part.kind === "text" && part.text ? `“${board.wordsOf(part)}”` : titleOf(part.kind);
  return h("header", {}, h("strong", {}, name), text && h("span", { class: `badge ${style}`, title: sure }, text));
}

/** @param {Session} session @param {Part} part */
function verdict(session, part) {
  const right = h(
    "button",
    { type: "button", class: "primary", title: "It is right (Y)", onclick: () => confirm(session, part) },
    icon("check"),
    "It is right",
  );
  const next = h(
    "button",
    { type: "button", title: "Next doubtful symbol (N)", onclick: () => nextDoubt(session, 1) },
    "Next doubt",
  );
  const others = session.board.doubts.some((other) => other !== part);
  const settled = part.corrected && others;
  return (part.doubtful || settled) && h("div", { class: "row" }, part.doubtful && right, others && next);
}

/** @param {Session} session @param {Part | undefined} part */
function actions(session, part) {
  const { board, drawing, selection } = session;
  const ink = drawing.pick(selection);
  const said = about(drawing, selection).filter(({ type }) => type !== "label");
  const typable = part
    ? part.kind === "text" || board.kinds.labelled.includes(part.kind)
    : !ink.length && selection.size === 1;
  // The corners of a symbol of several strokes are edited a stroke at a time, starting from any.
  const corners = () => session.set({ cornering: ink[0].id });
  const type = () => typeOnSelection(session);
  return h(
    "footer",
    {},
    typable &&
      h("button", { type: "button", class: "quiet", title: "Enter", onclick: type }, icon("text"), "Edit label"),
    (ink.length === 1 || (part && part.kind !== "text")) && iconButton("points", "Edit corners", corners),
    !session.frozenInk && iconButton("copy", "Duplicate", () => duplicate(session), "Ctrl+D"),
    !(session.frozenInk && ink.length) && iconButton("bin", "Delete", () => deleteSelection(session), "Delete"),
    said.length > 0 && button("Reset", () => session.perform(withdraw(said)), "quiet push"),
  );
}

/** @param {Session} session @param {string} id */
function cornerControls(session, id) {
  const ids = session.drawing.pick(session.selection).map((stroke) => stroke.id);
  const next = () => session.set({ cornering: ids[(ids.indexOf(id) + 1) % ids.length] });
  return [
    h("header", {}, h("strong", {}, "Corners")),
    h(
      "p",
      { class: "muted small" },
      "Tap the stroke to add a corner. Tap that to make it a tangent point, and again to remove it. Drag to slide it.",
    ),
    stretchChoices(session, id),
    h(
      "div",
      { class: "row" },
      button("Done", () => session.set({ cornering: null }), "primary"),
      ids.length > 1 && button("Next stroke", next),
    ),
  ];
}

/** @param {Session} session */
function contents(session) {
  if (session.cornering) return cornerControls(session, session.cornering);
  const { board, drawing, selection, selectedPart: part } = session;
  const problems = board.problems.filter(({ symbols }) => part && symbols.includes(part.id));
  return [
    heading(session, part),
    ...problems.slice(0, 3).map(({ message }) => h("p", { class: "notice error small" }, message)),
    part && verdict(session, part),
    part?.kind === "text" && readingChoices(session, part),
    part?.kind === "text" && ownerChoice(session, part),
    part && board.isArrow(part) && endChoices(session, part),
    drawing.pick(selection).length > 0 && kindChoices(session, part),
    actions(session, part),
  ];
}

/** The card beside the selection, from which it is corrected. */
export class Inspector {
  element = h("section", { class: "inspector island", "aria-label": "Selection", hidden: true });
  #session;
  #shown = "";

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    session.on("change board", () => this.#update());
    session.drawing.on("ink", () => this.#update());
    session.camera.on("change", () => this.#place());
  }

  /** Presses the choice with this number, and says whether there is one. @param {number} number From 1. */
  choose(number) {
    const choice = this.element.hidden ? undefined : this.element.querySelectorAll("button.choice")[number - 1];
    if (choice instanceof HTMLElement) choice.click();
    return choice !== undefined;
  }

  #update() {
    const session = this.#session;
    this.element.hidden =
      !session.selection.size || session.readOnly || session.lifted.size > 0 || (session.busy && !session.cornering);
    if (this.element.hidden) return;
    const draft = h("div", {}, ...contents(session));
    for (const [i, choice] of [...draft.querySelectorAll("button.choice")].slice(0, 9).entries()) {
      choice.prepend(h("kbd", { class: "keys-only", "aria-hidden": true }, i + 1));
    }
    // Results keep coming while a list is open or a finger is on a button, and most change nothing here.
    const part = session.selectedPart;
    const ends = [part?.source, part?.target, part?.owner].map((id) => session.board.part(id)?.ids);
    const said = about(session.drawing, session.selection).map(({ id }) => id);
    const state = `${[...session.selection]} ${session.cornering} ${ends} ${said} ${draft.innerHTML}`;
    if (state !== this.#shown) {
      const focused = [...this.element.querySelectorAll("button, select")].indexOf(
        /** @type {Element} */ (document.activeElement),
      );
      fill(this.element, ...draft.children);
      /** @type {HTMLElement | undefined} */ (this.element.querySelectorAll("button, select")[focused])?.focus();
    }
    this.#shown = state;
    this.#place();
  }

  /** Beside the whole drawing where there is room, or else beside the selection, or else at the bottom or the top. */
  #place() {
    const { camera, selection, extent } = this.#session;
    const box = !this.element.hidden && this.#session.boxOf(selection);
    if (!box) return;
    const [selected, all] = [box, extent ?? box].map((each) => grow(camera.boxToScreen(each), GAP));
    const { offsetWidth: width, offsetHeight: height } = this.element;
    const [left, top, right, bottom] = grow(camera.clear, 12);
    const sides = [all[2], all[0] - width, selected[2], selected[0] - width];
    const beside = sides.find((x) => x >= left && x + width <= right);
    const x = beside ?? (left + right - width) / 2;
    const y = beside !== undefined ? selected[1] : bottom - selected[3] > selected[1] - top ? bottom : top;
    this.element.style.translate = `${Math.round(x)}px ${Math.round(Math.max(top, Math.min(bottom - height, y)))}px`;
  }
}
