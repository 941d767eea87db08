import { fill, h, reason } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Runner } from "../types.js" */

/** Typing waits this long for the next key before asking. */
const TYPING_MS = 250;

/** Something that the run panel asks the server, and the place where the answer goes. Only the newest answer is shown. */
export class Question {
  element = h("div", { class: "answer", role: "status" });
  #asked = 0;
  #timer = 0;

  /**
   * @param {Runner} run
   * @param {() => object | null} request Null if there is nothing to ask.
   * @param {(answer: any) => Child[]} show
   * @param {() => void} [clear] Called when there is no answer.
   */
  constructor(run, request, show, clear = () => {}) {
    this.run = run;
    this.request = request;
    this.show = show;
    this.clear = clear;
  }

  async ask() {
    this.drop();
    const asked = this.#asked;
    const request = this.request();
    const answer = request && (await this.run(request).catch((error) => ({ refused: reason(error) })));
    if (asked !== this.#asked) return;
    if (answer && !answer.refused) {
      return fill(this.element, ...this.show(answer), answer.caution && verdict("warning", answer.caution));
    }
    fill(this.element, answer && verdict("warning", answer.refused));
    this.clear();
  }

  askSoon() {
    this.drop();
    this.#timer = setTimeout(() => this.ask(), TYPING_MS);
  }

  /** Ignores the answer that is on its way. */
  drop() {
    clearTimeout(this.#timer);
    this.#asked++;
  }
}

/** @param {"success" | "warning" | "error" | "plain"} style @param {...Child} content */
export function verdict(style, ...content) {
  return h("p", { class: `notice ${style}` }, ...content);
}

/** What a field for a word or a formula needs, so that a phone does not correct it. */
export const VERBATIM = {
  class: "verbatim",
  autocapitalize: "off",
  autocomplete: "off",
  autocorrect: "off",
  spellcheck: "false",
};

/** @param {string} title @param {...Child} content */
export function folded(title, ...content) {
  return h("details", {}, h("summary", {}, title), h("div", { class: "fields" }, ...content));
}
