// The JSON of docs/document.md and docs/protocol.md, and the few shapes that the editor's modules share.

export type XY = [number, number];
/** Left, top, right, bottom. */
export type Box = [number, number, number, number];

export interface Line {
  x: number[];
  y: number[];
}

export interface Stroke extends Line {
  id: string;
  t?: number[];
  pressure?: number[];
}

/** A stroke where it lies now. A move makes a new one, so identity tells whether it changed. */
export interface Placed extends Stroke {
  box: Box;
  dx: number;
  dy: number;
}

export interface Primitive {
  kind: string;
  start: number;
  end: number;
  geometry?: { d: string };
}

export interface Analysis {
  corners: number[];
  tangents: number[];
  primitives: Primitive[];
  /** The geometry already includes the stroke's offset. */
  absolute?: boolean;
}

export interface Correction extends Partial<Analysis> {
  id: string;
  type: "symbol" | "ends" | "text" | "owner" | "label" | "corners";
  strokes: string[];
  kind?: string;
  source?: string[];
  target?: string[];
  owner?: string[];
  text?: string;
  at?: XY;
  lapsed?: boolean;
}

export type Change =
  | { op: "add"; strokes: Stroke[] }
  | { op: "erase" | "restore"; strokes: string[] }
  | { op: "move"; strokes: string[]; dx: number; dy: number }
  | { op: "correct"; correction: Correction }
  | { op: "uncorrect"; correction: string }
  | { op: "domain"; domain: string };
export type Edit = Change & { id: string };
export type Committed = Edit & { rev: number };

export interface RecognisedSymbol {
  id: string;
  kind: string;
  strokes: number[];
  spans?: { stroke: number; start: number; end: number }[];
  box?: Box;
  confidence?: number;
  alternatives?: { kind: string; confidence: number }[];
  doubtful?: boolean;
  corrected?: boolean;
  source?: string;
  target?: string;
  path?: XY[];
  text?: string;
  readings?: { text: string; confidence: number }[];
  owner?: string;
}

/** A symbol with the ids of its strokes. */
export interface Part extends RecognisedSymbol {
  ids: string[];
}

export interface Problem {
  message: string;
  symbols: string[];
  at?: XY;
}

export interface Figure {
  symbol: string;
  d: string;
  fill: "none" | "paper" | "ink";
  net?: string;
}

export interface Caption {
  symbol: string;
  text: string;
  x: number;
  y: number;
  size: number;
  doubtful?: boolean;
}

export interface Scene {
  box: Box;
  line_width: number;
  figures: Figure[];
  captions: Caption[];
}

interface Findings {
  domain?: string;
  model?: string;
  symbols?: RecognisedSymbol[];
  corrections?: Correction[];
  problems?: Problem[];
  tidy?: Scene;
  logic?: { inputs: string[]; outputs: Record<string, string> };
  automaton?: Automaton;
  circuit?: Circuit;
}

export interface Automaton {
  states: { id: string; name: string; initial: boolean; final: boolean }[];
  alphabet: string[];
  runnable: boolean;
  deterministic: boolean | null;
  complete: boolean | null;
  /** Why it is not deterministic. */
  choices: Problem[];
}

export interface Port {
  name: string;
  net: string;
  at: XY[];
  symbols: string[];
}

export interface Circuit {
  inputs: Port[];
  outputs: (Port & { formula: string | null; held: boolean; feedback: boolean })[];
  nets: { id: string; wires: { symbol: string; path: XY[] }[] }[];
  feedback: boolean;
  /** Why there is no truth table, or why it lacks an output. */
  no_table: string | null;
}

/** Runs the drawing's automaton or circuit. docs/api.md has the requests and answers. */
// biome-ignore lint/suspicious/noExplicitAny: each request has its own answer, which its caller describes.
export type Runner = (request: object) => Promise<any>;

export interface InkDocument extends Findings {
  strokes: (Omit<Stroke, "id"> & Partial<Analysis> & { id?: string })[];
  left_out?: string[];
}

/** A result as the socket sends it. */
export interface Result extends Findings {
  strokes: string[];
  refits?: Record<string, Analysis>;
}

export interface DomainKinds {
  nodes: string[];
  arrows: string[];
  sourceless: string[];
  wires: string[];
  labelled: string[];
}

export interface ExportFormat {
  name: string;
  title: string;
  suffix: string;
  media_type: string;
  domains: string[];
}

export interface PageConfig {
  id: string;
  title: string;
  role: "owner" | "edit" | "view";
  socket: string;
  api: string;
  csrf: string;
  domains: Record<string, DomainKinds>;
  exports: ExportFormat[];
  limits: { strokes: number; points: number; message_bytes: number; upload_bytes: number };
}

/** Where edits go and results come from. See sync/socket.js and sync/local.js. */
export interface Backend {
  /** Listens for the drawing's "submit", and calls its `commit`, `analyse` and `offer`. */
  start(drawing: import("./state/drawing.js").Drawing): void;
  /** Relays the stroke in progress. A stroke with no points withdraws it. */
  relay?(stroke: Stroke): void;
}

export type View = "ink" | "recognised" | "tidy";
export type Tool = "pen" | "eraser" | "select" | "text" | "pan";

/** One position of a pointer. */
export interface Sample {
  screen: XY;
  world: XY;
  time: number;
  pressure: number | null;
}

/** What one press of a pointer does, from its second sample on. */
export interface Gesture {
  move(samples: Sample[]): void;
  /** `tap` says that the pointer hardly moved. */
  end(tap: boolean): void;
  cancel(): void;
}

/** A small badge that is pinned to the drawing. */
export interface Mark {
  key: string;
  type: "tag" | "doubt" | "problem" | "lapsed" | "switch" | "lamp" | "handle";
  at: XY;
  text: string;
  /** A kind's colour, or "on" or "off". */
  tone?: string;
  /** Pixels from a tag's place to the middle of its node's top, which it leaves free for an arrow. */
  room?: number;
  /** A part of the drawing in which a tap counts as one on the badge. */
  area?: Box;
  tap?: () => void;
}
