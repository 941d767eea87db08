import { Emitter } from "../lib/emitter.js";
import { Board, successor } from "./board.js";
import { Camera } from "./camera.js";
import { Drawing } from "./drawing.js";
import { altersInk } from "./fold.js";
import { union } from "./geometry.js";
import { History } from "./history.js";
import { typedLabelsOf } from "./labels.js";
import { Notations } from "./notations.js";
import { Settings } from "./settings.js";

/** @import { Change, Diagram, Ink, Mark, Notation, Overlay, Part, Pen, Result, Runner, Stroke, Tool, TypedLabel, XY } from "../types.js" */

/**
 * What a gesture shows until it ends.
 * @typedef {object} Wet
 * @property {Stroke} [stroke]
 * @property {Stroke} [example] A stroke of an example that is drawing itself.
 * @property {XY[]} [lasso]
 * @property {{at: XY, radius: number}} [eraser]
 * @property {[XY, XY]} [tether] From an arrow's end to the pointer.
 * @property {{strokes: (Stroke | Ink)[], by: XY}[]} [carried]
 * @property {Map<string, XY>} [labels] Where typed labels are carried to.
 * @property {[XY, XY][]} [guides] Lines along which a node has snapped.
 */

/**
 * @typedef {object} Lights
 * @property {Set<string>} [symbols] Live states and the arrows just taken.
 * @property {Set<string>} [nets] The nets that are 1.
 * @property {XY[][]} [wires] Their courses on the ink.
 * @property {Mark[]} [marks] Switches and lamps.
 */

/**
 * @typedef {object} SessionOptions
 * @property {Record<string, Notation>} notations
 * @property {{strokes: number, points: number}} [limits]
 * @property {boolean} [readOnly]
 * @property {boolean} [frozenInk] The ink can be corrected but not changed.
 * @property {Runner} [runner] Without it, nothing can be run.
 */

/**
 * The editor's state, with no DOM. Input changes it, and rendering follows its events:
 * "change" (tool, selection and the like), "board" (another result, or other placed symbols), "diagram" (another is
 * selected), "wet" (the gesture moved), "notice" (a message), "type" (a label is to be typed),
 * "run" (with a request, if any), "files" (some were pasted) and "dismiss" (Escape had nothing else to do).
 */
export class Session extends Emitter {
  drawing = new Drawing();
  history = new History(this.drawing);
  camera = new Camera();
  settings = new Settings();

  /** @type {Tool} */
  tool = "pen";
  /** @type {Pen} */
  pen = {};
  /** What the shape tool places or the connector tool draws. Without one, a connector suits its nodes. @type {string | null} */
  kind = null;
  /** Ids of strokes, placed symbols and typed labels. @type {Set<string>} */
  selection = new Set();
  /** The selection is a diagram, taken by its frame. */
  framed = false;
  /** Where the pointer last went down. @type {XY | undefined} */
  spot;
  /** The id of the question that the user went to. @type {string | null} */
  asked = null;
  /** What a gesture has taken off the page. @type {Set<string>} */
  lifted = new Set();
  /** The stroke whose corners are being edited. @type {string | null} */
  cornering = null;
  /** What a run shows on the drawing. @type {Lights} */
  lights = {};
  /** @type {Overlay} */
  overlay = { strokes: [] };
  paused = false;
  /** A pointer is down, so nothing slow should happen. */
  busy = false;
  /** @type {Wet} */
  wet = {};
  /** The result that `board` was made from. @type {Result | null} */
  #shown = null;
  /** @type {Diagram | undefined} */
  #diagram;
  /** A new stroke or placed symbol, whose diagram is selected once a result has it. @type {string | null} */
  #followed = null;
  /** @type {{from: unknown[], labels: TypedLabel[]}} */
  #typed = { from: [], labels: [] };

  /** @param {SessionOptions} options */
  constructor({
    notations,
    readOnly = false,
    frozenInk = false,
    limits = { strokes: Infinity, points: Infinity },
    runner,
  }) {
    super();
    this.notations = new Notations(notations);
    this.readOnly = readOnly;
    this.limits = limits;
    this.frozenInk = frozenInk;
    this.runner = runner;
    this.tool = this.tools[0];
    this.board = new Board(this.drawing, this.notations, null, -1);
    this.drawing.on("offer", () => this.#show());
    this.drawing.on("ink", () => this.#edited());
    this.drawing.on("notice", (message) => this.notify(message));
  }

  /** The tools that may be used, the usual one first. @returns {Tool[]} */
  get tools() {
    if (this.readOnly) return this.overlay.add ? ["pan", "pen", "eraser"] : ["pan"];
    return this.frozenInk
      ? ["select", "text", "pan"]
      : ["pen", "eraser", "select", "text", "shape", "connector", "pan"];
  }

  /** Whether strokes and placed symbols may be changed. */
  get editable() {
    return !this.readOnly && !this.frozenInk;
  }

  /** @param {Tool} tool @param {string | null} [kind] */
  use(tool, kind = null) {
    if (this.tools.includes(tool)) this.set({ tool, kind, selection: new Set(), framed: false, cornering: null });
  }

  /** The diagram that Run and Export act on: the one last selected or drawn in, or else the first. */
  get diagram() {
    return this.#diagram ?? this.board.diagrams.at(0);
  }

  /** @param {Diagram | undefined} diagram */
  choose(diagram) {
    this.#followed = null;
    if (!diagram || diagram === this.#diagram) return;
    this.#diagram = diagram;
    this.emit("diagram");
  }

  /** Selects the diagram that a stroke or a placed symbol turns out to be in. @param {string} id */
  follow(id) {
    this.#followed = id;
  }

  /** Whether the drawing has changed since the result that is shown. */
  get outdated() {
    return this.drawing.pending.size > 0 || this.board.rev < this.drawing.rev;
  }

  get view() {
    return this.settings.values.view;
  }

  /** @param {Partial<Pick<Session, "tool" | "pen" | "kind" | "selection" | "framed" | "asked" | "lifted" | "cornering" | "lights" | "overlay" | "paused" | "busy" | "readOnly">>} changes */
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

  /** @param {Iterable<string>} ids @param {boolean} [framed] */
  select(ids, framed = false) {
    const selection = new Set(ids);
    const [first] = selection;
    if (first) this.choose(this.board.diagramOf(this.board.byStroke.get(first) ?? this.board.part(`t${first}`)));
    if (first || this.selection.size) this.set({ selection, framed: framed && selection.size > 0, cornering: null });
  }

  /** @param {Change[]} changes @param {Change[] | null} [join] See `History.perform`. */
  perform(changes, join) {
    return this.readOnly || (this.frozenInk && changes.some(altersInk)) ? null : this.history.perform(changes, join);
  }

  /** @param {string} message @param {{label: string, run: () => void}} [action] */
  notify(message, action) {
    this.emit("notice", { message, action });
  }

  /** The symbol whose ink is exactly the selection. @returns {Part | undefined} */
  get selectedPart() {
    const [first] = this.selection;
    const part = this.framed ? undefined : this.board.byStroke.get(first);
    return part?.ids.length === this.selection.size && part.ids.every((id) => this.selection.has(id))
      ? part
      : undefined;
  }

  /** The typed label that is all the selection. */
  get selectedLabel() {
    return this.selection.size === 1 ? this.typedLabels.find(({ id }) => this.selection.has(id)) : undefined;
  }

  /** The typed labels, as the present view and zoom show them. */
  get typedLabels() {
    const from = [this.board, this.drawing.corrections, this.camera.zoom, this.view];
    if (from.some((each, i) => each !== this.#typed.from[i])) this.#typed = { from, labels: typedLabelsOf(this) };
    return this.#typed.labels;
  }

  /** The box round these strokes, placed symbols and typed labels. @param {Set<string>} ids */
  boxOf(ids) {
    const typed = this.typedLabels.filter(({ id }) => ids.has(id));
    return union([...this.board.pick(ids), ...typed].map((each) => each.box));
  }

  /** The box round all that is shown. */
  get extent() {
    const tidy = this.view === "tidy" ? this.board.result.tidy : undefined;
    const boxes = [...this.board.items, ...this.typedLabels].map((each) => each.box);
    return union(tidy?.figures.length ? [tidy.box, ...boxes] : boxes);
  }

  /** Shows the newest result, but not while paused, nor under the pen, where redrawing would hold up the ink. */
  #show() {
    const { result, resultRev } = this.drawing;
    if (this.paused || this.busy || result === this.#shown) return;
    this.#shown = result;
    const board = new Board(this.drawing, this.notations, result, resultRev, this.board);
    this.board = board;
    const followed = board.diagramOf(board.byStroke.get(this.#followed ?? ""));
    if (board.known.has(this.#followed ?? "")) this.#followed = null;
    this.#diagram = followed ?? (this.#diagram && successor(this.#diagram, board.diagrams));
    this.emit("board");
  }

  #edited() {
    const { drawing, board, selection } = this;
    if (drawing.placed.size || board.shapes.size) {
      this.board = new Board(drawing, this.notations, this.#shown, board.rev, board);
      this.emit("board");
    }
    const left = [...selection].filter((id) => drawing.has(id) || this.typedLabels.some((label) => label.id === id));
    if (left.length < selection.size) this.select(left, this.framed);
  }
}
