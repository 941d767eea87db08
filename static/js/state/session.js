import { Emitter } from "../lib/emitter.js";
import { Board } from "./board.js";
import { Camera } from "./camera.js";
import { Drawing } from "./drawing.js";
import { grow, union } from "./geometry.js";
import { History } from "./history.js";
import { Notations } from "./notations.js";
import { Settings } from "./settings.js";

/** @import { Box, Change, DomainKinds, Mark, Notation, Part, Stroke, Tool, XY } from "../types.js" */

/**
 * What a gesture shows until it ends.
 * @typedef {object} Wet
 * @property {Stroke} [stroke]
 * @property {Stroke} [example] A stroke of an example that is drawing itself.
 * @property {XY[]} [lasso]
 * @property {{at: XY, radius: number}} [eraser]
 * @property {[XY, XY]} [tether] From an arrow's end to the pointer.
 * @property {{strokes: Stroke[], by: XY}[]} [carried]
 */

/**
 * @typedef {object} Lights
 * @property {Set<string>} [symbols] Live states and the arrows just taken.
 * @property {Set<string>} [nets] The nets that are 1.
 * @property {XY[][]} [wires] Their courses on the ink.
 * @property {Mark[]} [marks] Switches and lamps.
 */

/**
 * The editor's state, with no DOM. Input changes it, and rendering follows its events:
 * "change" (tool, selection and the like), "board" (another result is shown), "wet" (the gesture moved),
 * "notice" (a message for the user) and "type" (a label is to be typed).
 */
export class Session extends Emitter {
  drawing = new Drawing();
  history = new History(this.drawing);
  camera = new Camera();
  settings = new Settings();

  /** @type {Tool} */
  tool = "pen";
  /** Ids of strokes, and of the corrections that are typed labels. @type {Set<string>} */
  selection = new Set();
  /** Strokes that a gesture has taken off the page. @type {Set<string>} */
  lifted = new Set();
  /** The stroke whose corners are being edited. @type {string | null} */
  cornering = null;
  /** What a run shows on the drawing. @type {Lights} */
  lights = {};
  paused = false;
  /** A pointer is down, so nothing slow should happen. */
  busy = false;
  /** @type {Wet} */
  wet = {};
  /** The result that `board` was made from. @type {unknown} */
  #shown = null;

  /** @param {{domains: Record<string, DomainKinds>, notations?: Record<string, Notation>, readOnly?: boolean, frozenInk?: boolean, limits?: {strokes: number, points: number}}} options */
  constructor({
    domains,
    notations = {},
    readOnly = false,
    frozenInk = false,
    limits = { strokes: Infinity, points: Infinity },
  }) {
    super();
    this.domains = domains;
    this.notations = new Notations(notations);
    this.readOnly = readOnly;
    this.limits = limits;
    this.frozenInk = frozenInk;
    this.tool = this.tools[0];
    this.board = new Board(this.drawing, domains);
    this.drawing.on("offer", () => this.#show());
    this.drawing.on("ink", () => this.#dropErased());
    this.drawing.on("notice", (message) => this.notify(message));
  }

  /** The tools that may be used, the usual one first. @returns {Tool[]} */
  get tools() {
    if (this.readOnly) return ["pan"];
    return this.frozenInk ? ["select", "text", "pan"] : ["pen", "eraser", "select", "text", "pan"];
  }

  /** @param {Tool} tool */
  use(tool) {
    if (this.tools.includes(tool)) this.set({ tool, selection: new Set(), cornering: null });
  }

  /** The diagram that Run and Export act on. */
  get diagram() {
    return this.board.diagrams.at(0);
  }

  /** Whether the drawing has changed since the result that is shown. */
  get outdated() {
    return this.drawing.pending.size > 0 || this.board.rev < this.drawing.rev;
  }

  get view() {
    return this.settings.values.view;
  }

  /** @param {Partial<Pick<Session, "tool" | "selection" | "lifted" | "cornering" | "lights" | "paused" | "busy" | "readOnly">>} changes */
  set(changes) {
    Object.assign(this, changes);
    this.#show();
    this.emit("change");
  }

  /** @param {Wet} wet */
  setWet(wet) {
    this.wet = wet;
    this.emit("wet");
  }

  /** @param {Iterable<string>} ids */
  select(ids) {
    const selection = new Set(ids);
    if (selection.size || this.selection.size) this.set({ selection, cornering: null });
  }

  /** @param {Change[]} changes @param {Change[] | null} [join] See `History.perform`. */
  perform(changes, join) {
    const altersInk = changes.some((change) => "strokes" in change && change.strokes.length > 0);
    return this.readOnly || (this.frozenInk && altersInk) ? null : this.history.perform(changes, join);
  }

  /** @param {string} message @param {{label: string, run: () => void}} [action] */
  notify(message, action) {
    this.emit("notice", { message, action });
  }

  /** The symbol whose ink is exactly the selection. @returns {Part | undefined} */
  get selectedPart() {
    const [first] = this.selection;
    const part = this.board.byStroke.get(first);
    return part?.ids.length === this.selection.size && part.ids.every((id) => this.selection.has(id))
      ? part
      : undefined;
  }

  /** The typed labels, with the room that each takes at the present zoom. */
  get typedLabels() {
    const size = Math.max(9, Math.min(40, 17 * this.camera.zoom)) / this.camera.zoom;
    return this.board.typed.map(({ correction, at }) => {
      const lines = (correction.text ?? "").split("\n");
      const [across, down] = [0.3 * size * Math.max(...lines.map((line) => line.length)), 0.6 * size * lines.length];
      /** @type {Box} */
      const box = grow([at[0] - across, at[1] - down, at[0] + across, at[1] + down], 0.2 * size);
      return { correction, at, size, box };
    });
  }

  /** The box round these strokes and typed labels. @param {Set<string>} ids */
  boxOf(ids) {
    const typed = this.typedLabels.filter(({ correction }) => ids.has(correction.id));
    return union([...this.drawing.pick(ids), ...typed].map((each) => each.box));
  }

  /** The box round all that is shown. */
  get extent() {
    const tidy = this.view === "tidy" ? this.board.result.tidy : undefined;
    const boxes = [...this.drawing.strokes.values(), ...this.typedLabels].map((each) => each.box);
    return union(tidy?.figures.length ? [tidy.box, ...boxes] : boxes);
  }

  /** Shows the newest result, but not while paused, nor under the pen, where redrawing would hold up the ink. */
  #show() {
    const { result } = this.drawing;
    if (this.paused || this.busy || result === this.#shown) return;
    this.#shown = result;
    this.board = new Board(this.drawing, this.domains);
    this.emit("board");
  }

  #dropErased() {
    if (!this.selection.size) return;
    const { strokes, corrections } = this.drawing;
    const left = [...this.selection].filter((id) => strokes.has(id) || corrections.has(id));
    if (left.length < this.selection.size) this.select(left);
  }
}
