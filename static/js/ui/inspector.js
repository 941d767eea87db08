import { fill, h, keepingFocus } from "../lib/dom.js";
import { cheapest, grow, overlaps } from "../state/geometry.js";
import { cardOf } from "./cards.js";
import { numbered } from "./choices.js";

/** @import { Box } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** Between the card and the selection, in pixels. It leaves room for the handles. */
const GAP = 44;

/** The card from which the selection is corrected. It stands beside it, or on a phone below it. */
export class Inspector {
  element = h("section", { class: "inspector island", "aria-label": "Selection", hidden: true });
  #session;
  #shown = "";
  /** The selection that was last brought into view. @type {unknown} */
  #revealed;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    session.on("change board", () => this.#update());
    session.drawing.on("ink", () => this.#update());
    session.camera.on("change", () => this.#place());
  }

  #update() {
    const session = this.#session;
    const { element } = this;
    element.hidden =
      !session.selection.size || session.readOnly || session.lifted.size > 0 || (session.busy && !session.cornering);
    if (element.hidden) return;
    const draft = h("div", {}, ...cardOf(session, () => this.#update()));
    numbered(draft);
    // Results keep coming while a list is open or a finger is on a button, and most change nothing here.
    const { board, drawing, selectedPart: part, diagram } = session;
    const ends = [part?.source, part?.target, part?.owner].map((id) => board.part(id)?.ids);
    const said = JSON.stringify([
      [...drawing.corrections.keys()],
      session.selectedLabel?.correction,
      part?.placed && part.path,
    ]);
    const state = `${[...session.selection]} ${session.cornering} ${session.framed && diagram?.symbols} ${ends} ${said} ${draft.innerHTML}`;
    const typing = element.querySelector("input:focus") !== null;
    if (state !== this.#shown && !typing) {
      keepingFocus(element, () => fill(element, ...draft.children));
      this.#shown = state;
    }
    this.#place();
    this.#reveal();
  }

  /** The style sheet docks the card where there is no room beside anything. */
  get #docked() {
    return getComputedStyle(this.element).position !== "absolute";
  }

  /** A docked card takes room from the drawing, so the selection is brought into what is left. */
  #reveal() {
    const { selection, camera } = this.#session;
    const box = this.#revealed !== selection && this.#docked && this.#session.boxOf(selection);
    this.#revealed = selection;
    if (box) camera.reveal(box);
  }

  /** Beside the selection's diagram where there is room, or else where it covers least. */
  #place() {
    const { camera, selection, board, diagram } = this.#session;
    const box = !this.element.hidden && this.#session.boxOf(selection);
    if (!box) return;
    const [selected, all] = [box, diagram && overlaps(diagram.box, box) ? diagram.box : box].map((each) =>
      grow(camera.boxToScreen(each), GAP),
    );
    const { offsetWidth: width, offsetHeight: height } = this.element;
    const [left, top, right, bottom] = grow(camera.clear, 12);
    const level = selected[1] + GAP / 2;
    const beside = [
      Math.max(all[2], selected[2]),
      Math.min(all[0], selected[0]) - width,
      selected[2],
      selected[0] - width,
    ];
    const wanted = [...beside.map((x) => [x, level]), [selected[0], selected[3]], [selected[0], selected[1] - height]];
    const ink = board.diagrams.map((each) => camera.boxToScreen(each.box));
    const [x, y] = cheapest(
      wanted.map(([x, y]) => [Math.max(left, Math.min(right - width, x)), Math.max(top, Math.min(bottom - height, y))]),
      ([x, y]) => {
        /** @type {Box} */
        const card = [x, y, x + width, y + height];
        return (
          100 * Number(overlaps(card, grow(selected, -GAP / 4))) + ink.filter((each) => overlaps(each, card)).length
        );
      },
    );
    this.element.style.setProperty("--at", `${Math.round(x)}px ${Math.round(y)}px`);
  }
}
