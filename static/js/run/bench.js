import { detailOf, setDetail, setSetting, settingOf, stated } from "../state/corrections.js";
import { placeBeside } from "../state/inserting.js";
import { problemRows } from "../ui/checks.js";
import { Query } from "./query.js";

/** @import { Correction, Diagram, Json, Placed, Problem, Runner } from "../types.js" */
/** @import { Lights, Session } from "../state/session.js" */
/** @import { QueryOptions } from "./query.js" */

/**
 * All that a run panel needs of the editor, for one diagram.
 * A panel is a module of this folder that exports `createPanel(bench)`, and may export `STYLES`.
 */
export class Bench {
  /** Whether the panel is shown and its diagram is up to date. While it is not, nothing is asked or lit. */
  live = false;
  /** @type {Query[]} */
  #queries = [];
  #session;
  #run;

  /** @param {Session} session @param {Runner} run @param {Diagram} diagram */
  constructor(session, run, diagram) {
    this.#session = session;
    this.#run = run;
    /** As the newest result has it. */
    this.diagram = diagram;
  }

  /** All the diagrams of the page, this one among them. */
  get diagrams() {
    return this.#session.board.diagrams;
  }

  /** If so, nothing can be set or placed. */
  get readOnly() {
    return this.#session.readOnly;
  }

  /** @param {string} id */
  symbol(id) {
    return this.#session.board.part(id);
  }

  /** Where a symbol is, or null. @param {string} id */
  boxOf(id) {
    const part = this.symbol(id);
    return part ? this.#session.board.boxOf(part) : null;
  }

  /** Buttons that go to each problem's place. @param {Problem[]} problems */
  problemRows(problems) {
    return problemRows(this.#session, problems);
  }

  /** Runs this diagram once. For an answer that stays on show, use `query`. @param {object} request */
  ask(request) {
    return this.#run(request, this.diagram.id);
  }

  /** A place for an answer, which is taken down as soon as the request or the drawing changes. @param {QueryOptions} options */
  query(options) {
    const request = () => (this.live ? options.request() : null);
    const query = new Query((asked) => this.ask(asked), { ...options, request });
    this.#queries.push(query);
    return query;
  }

  /** Replaces what is lit on the drawing. @param {Lights} lights */
  light(lights) {
    if (this.live) this.#session.set({ lights });
  }

  /** What the user chose for this diagram, if anything. @param {string} name @returns {Json} */
  setting(name) {
    return settingOf(this.#session, this.diagram, name);
  }

  /** Makes a `setting` correction, or with undefined withdraws it. @param {string} name @param {Json} value */
  set(name, value) {
    this.#session.perform(setSetting(this.#session, this.diagram, name, value));
  }

  /** @param {string} id A symbol's. @param {string} name @returns {Json} */
  detail(id, name) {
    const part = this.symbol(id);
    return part && detailOf(this.#session.drawing, part, name);
  }

  /** Makes a `detail` correction, or with undefined withdraws it. @param {string} id @param {string} name @param {Json} value */
  setDetail(id, name, value) {
    const part = this.symbol(id);
    if (part) this.#session.perform(setDetail(this.#session.drawing, part, name, value));
  }

  /** Adds corrections as one step of undo. A symbol's `ids` are what they name. @param {Omit<Correction, "id">[]} corrections */
  correct(corrections) {
    this.#session.perform(stated(this.#session.drawing, corrections));
  }

  /** Puts an answer's symbols on free paper beside the diagram, under new ids, as one step of undo. @param {{placed: Placed[], corrections?: Correction[]}} answer */
  place({ placed, corrections }) {
    placeBeside(this.#session, { strokes: [], placed, corrections }, this.diagram.box);
  }

  /** Takes down every answer and light. */
  rest() {
    this.light({});
    this.live = false;
    for (const query of this.#queries) query.hold();
  }
}
