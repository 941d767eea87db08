/** The open question, at its place on the drawing, with its answers to tap. */

import { fill, h } from "../lib/dom.js";
import { iconButton } from "../lib/icons.js";
import { give, openQuestion, visit } from "../state/correcting.js";
import { cheapest, grow, overlaps, union } from "../state/geometry.js";
import { TEXT } from "../state/notations.js";
import { typingOf } from "../state/typing.js";
import { choice, numbered } from "./choices.js";

/** @import { Box, Question } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** A question that nobody went to waits for this long a pause, since the next stroke often settles it. */
const PAUSE_MS = 1500;
/** Between the bubble and what it is about, in pixels. */
const GAP = 20;
/** A symbol that is larger than this on screen is pointed at by the question's own place. */
const LARGE = 160;

/** @param {Session} session @param {Question} question */
export function answerButtons(session, question) {
  return question.answers.map((answer) => {
    const button = choice(answer.title || "(nothing)", () => give(session, answer), answer.confidence);
    button.disabled = session.readOnly;
    return button;
  });
}

export class QuestionBubble {
  element = h("section", { class: "question island", "aria-label": "Question", hidden: true });
  /** Rings the place. */
  ring = h("div", { class: "question-ring", hidden: true });
  /** Those that the user has put off. They keep their badges. @type {Set<string>} */
  #later = new Set();
  /** @type {Question | undefined} */
  #shown;
  #timer = 0;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    session.on("change board diagram", () => this.#update());
    session.settings.on("change", () => this.#update());
    session.drawing.on("submit", () => this.#wait());
    session.drawing.on("ink pending", () => this.#update());
    session.on("wet", () => this.#stroking());
    session.on("type", () => this.#wait());
    session.on("dismiss", () => this.#putOff());
    session.camera.on("change", () => this.#place());
  }

  /** A press alone may be a tap on an answer. */
  #stroking() {
    if (this.#shown && (this.#session.wet.stroke?.x.length ?? 0) > 6) this.#wait();
  }

  /** Takes the bubble down until the user pauses. One who is going through the questions is not kept waiting. */
  #wait() {
    const session = this.#session;
    if (session.wet.stroke) session.asked = null;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = 0;
      if (session.busy || document.activeElement?.matches(".label-editor")) this.#wait();
      else this.#update();
    }, PAUSE_MS);
    this.#update();
  }

  #putOff() {
    if (this.#shown) this.#later.add(this.#shown.id);
    this.#session.set({ asked: null });
  }

  #wanted() {
    const session = this.#session;
    const question = openQuestion(session);
    if (!question || session.selection.size || session.lifted.size || session.outdated) return undefined;
    if (question.id === session.asked) return question;
    const unasked = session.readOnly || session.view === "ink" || this.#later.has(question.id);
    return unasked || (this.#timer && !session.asked) ? undefined : question;
  }

  #update() {
    const [before, question] = [this.#shown, this.#wanted()];
    this.#shown = question;
    this.element.hidden = this.ring.hidden = !question;
    if (!question || question === before) return;
    const session = this.#session;
    const part = session.board.part(question.symbols[0]);
    const other = () =>
      part && (part.kind === TEXT ? session.emit("type", typingOf(session, part, question.at)) : visit(session, part));
    const mendable = part && part.ids.length > 0 && !session.readOnly;
    fill(
      this.element,
      h(
        "header",
        {},
        h("strong", {}, question.message),
        iconButton("close", "Answer later", () => this.#putOff(), "Esc"),
      ),
      h(
        "div",
        { class: "chips" },
        ...answerButtons(session, question),
        mendable &&
          h(
            "button",
            { type: "button", class: "quiet other", onclick: other },
            part.kind === TEXT ? "Type it…" : "Other…",
          ),
      ),
    );
    numbered(this.element);
    this.#place();
  }

  /** On the side where it covers least of the drawing. */
  #place() {
    const question = this.#shown;
    const { camera, board } = this.#session;
    if (!question) return;
    const spot = camera.boxToScreen([...question.at, ...question.at]);
    const part = question.symbols.length === 1 ? board.part(question.symbols[0]) : undefined;
    const own = part && !part.path && !board.isWire(part) && board.boxOf(part);
    const whole = own ? camera.boxToScreen(own) : spot;
    const small = whole !== spot && Math.max(whole[2] - whole[0], whole[3] - whole[1]) <= LARGE;
    const about = small ? grow(union([whole, spot]) ?? spot, 7) : grow(spot, 16);
    Object.assign(this.ring.style, {
      translate: `${about[0]}px ${about[1]}px`,
      width: `${about[2] - about[0]}px`,
      height: `${about[3] - about[1]}px`,
    });
    const { offsetWidth: width, offsetHeight: height } = this.element;
    const [left, top, right, bottom] = grow(camera.clear, 12);
    const near = grow(about, GAP);
    const xs = [near[2], near[0] - width, (near[0] + near[2] - width) / 2];
    const ys = [(near[1] + near[3] - height) / 2, near[3], near[1] - height];
    const places = xs.flatMap((x) =>
      ys.map((y) => [Math.max(left, Math.min(right - width, x)), Math.max(top, Math.min(bottom - height, y))]),
    );
    const ink = board.items.map(({ box }) => camera.boxToScreen(box)).filter((box) => overlaps(box, grow(near, width)));
    const [x, y] = cheapest(places, ([x, y]) => {
      /** @type {Box} */
      const box = [x, y, x + width, y + height];
      return overlaps(box, about) ? ink.length + 1 : ink.filter((each) => overlaps(each, box)).length;
    });
    this.element.style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
    this.element.style.visibility = overlaps(about, [0, 0, camera.width, camera.height]) ? "" : "hidden";
  }
}
