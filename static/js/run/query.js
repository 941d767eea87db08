import { fill, h, reason } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Json } from "../types.js" */

/** Typing waits this long for the next key before asking. */
const TYPING_MS = 250;
/** An answer that comes sooner than this takes the last one's place with no blank between them. */
const PROMPT_MS = 150;

/**
 * @typedef {object} QueryOptions
 * @property {() => object | null} request Null if there is nothing to ask.
 * @property {(answer: Json) => Child[]} show
 * @property {() => void} [clear] Called whenever the answer is taken down.
 */

/** Something that a run panel asks the server, and the place where the answer goes. No old answer is left standing. */
export class Query {
  element = h("div", { class: "answer", role: "status" });
  #asked = 0;
  #timer = 0;
  #run;
  #options;

  /** @param {(request: object) => Promise<Json>} run @param {QueryOptions} options */
  constructor(run, options) {
    this.#run = run;
    this.#options = options;
  }

  /** Resolves once the answer is shown or overtaken. */
  async ask() {
    const asked = this.#overtake();
    const request = this.#options.request();
    if (!request) return this.clear();
    this.#timer = setTimeout(() => this.#wait(), PROMPT_MS);
    const answer = await this.#run(request).catch((error) => ({ refused: reason(error) }));
    if (asked !== this.#asked) return;
    clearTimeout(this.#timer);
    if (answer.refused) this.#options.clear?.();
    if (answer.refused) this.#fill(verdict("warning", answer.refused));
    else this.#fill(...this.#options.show(answer), answer.caution && verdict("warning", answer.caution));
  }

  /** For a field's `oninput`. */
  askSoon() {
    this.hold();
    this.#timer = setTimeout(() => this.ask(), TYPING_MS);
  }

  /** Takes the answer down, and keeps its room for the next. */
  hold() {
    this.#overtake();
    this.#wait();
  }

  clear() {
    this.#overtake();
    this.#fill();
    this.#options.clear?.();
  }

  #overtake() {
    clearTimeout(this.#timer);
    return ++this.#asked;
  }

  #wait() {
    const { offsetHeight, childElementCount } = this.element;
    fill(this.element, childElementCount > 0 && h("p", { class: "muted small" }, "Working…"));
    this.element.style.minHeight = `${offsetHeight}px`;
    this.#options.clear?.();
  }

  /** @param {...Child} content */
  #fill(...content) {
    fill(this.element, ...content);
    this.element.style.minHeight = "";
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
