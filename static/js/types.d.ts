// The JSON of docs/protocol.md, and the few shapes that the editor's modules share.

import type * as Stored from "./document.js";
import type { Box, Correction, InkDocument, Placed, Primitive, RecognisedSymbol, XY } from "./document.js";

export * from "./document.js";

export interface Line {
  x: number[];
  y: number[];
}

/** In the editor every stroke has an id. */
export interface Stroke extends Stored.Stroke {
  id: string;
}

/** A stroke where it lies now, or the line of a placed symbol. A change makes a new one, so identity tells. */
export interface Ink extends Stroke {
  box: Box;
  dx: number;
  dy: number;
  shape?: Shape;
}

/** How a placed symbol looks. */
export interface Shape {
  placed: Placed;
  kind: Kind;
  /** A node's outlines, or a connector's one route. */
  lines: XY[][];
  heads: number;
  dashed: boolean;
}

/** A typed label as it is shown. */
export interface TypedLabel {
  id: string;
  correction: Correction;
  at: XY;
  size: number;
  lines: string[];
  box: Box;
  /** The ids of what it belongs to. None if it is free. */
  owner: string[];
}

export interface Analysis {
  corners: number[];
  tangents: number[];
  primitives: Primitive[];
  /** The geometry already includes the stroke's offset. */
  absolute?: boolean;
}

export type Change =
  | { op: "add"; strokes: Stroke[]; placed?: Placed[] }
  | { op: "erase" | "restore"; strokes: string[] }
  | { op: "move"; strokes: string[]; dx: number; dy: number }
  | { op: "bend"; strokes: [string]; dx: number[]; dy: number[] }
  | { op: "resize"; strokes: [string]; box: Box }
  | { op: "amend"; strokes: [string]; fields: Amendment }
  | { op: "correct"; correction: Correction }
  | { op: "uncorrect"; correction: string }
  | { op: "domain"; domain: string };
export type Edit = Change & { id: string };
/** A null removes a field. */
export type Amendment = { [Key in keyof Placed]?: Placed[Key] | null };
export type Committed = Edit & {
  rev: number;
  withheld?: string[];
  revealed?: { strokes?: Stroke[]; placed?: Placed[]; corrections?: Correction[] };
  reload?: boolean;
};

/** A symbol with the ids of its strokes, or with its own if it is placed. */
export interface Part extends RecognisedSymbol {
  ids: string[];
}

/** Runs one of the drawing's diagrams. docs/api.md has the requests and answers. */
export type Runner = (request: object, diagram: string) => Promise<Stored.Json>;

/** What a module of run/ makes for one diagram. It lives as long as the page, so it may keep state. */
export interface RunPanel {
  element: HTMLElement;
  /** The panel was opened, or a new result is shown. `changed` is false if the diagram means what it did last time. */
  refresh(changed: boolean): void;
  /** The panel was closed, or the drawing is ahead of the result. Its queries and lights are already cleared. */
  stop?(): void;
  /** A page opened Run with this request, such as the witness of a check. It is called after `refresh`. */
  play?(request: Stored.Json): void;
}

/** A result as the socket sends it. */
export interface Result extends Omit<InkDocument, "strokes"> {
  strokes: string[];
  refits?: Record<string, Analysis>;
}

/** As `recognition.domains.describe()` has it. */
export interface Notation {
  title: string;
  kinds: Kind[];
  meanings: { name: string; title: string; panel: string | null }[];
}

export interface Kind {
  name: string;
  title: string;
  family: "node" | "arrow" | "wire";
  tone: string;
  size: XY;
  /** SVG path data at that size, of straight lines only. The first is its boundary. */
  outline: string;
  pins: { name: string; at: XY; output: boolean }[];
  labelled: boolean;
  sourceless: boolean;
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
  notations: Record<string, Notation>;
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
export type Tool = "pen" | "eraser" | "select" | "text" | "shape" | "connector" | "pan";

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

export type Grip =
  { does: "end"; end: "source" | "target" } | { does: "bow" | "connect" } | { does: "resize"; anchor: XY; corner: XY };

/** Ink that lies over the drawing and is no part of it, such as a teacher's comments. */
export interface Overlay {
  strokes: Stroke[];
  /** With these two, the pen and the eraser work on it where the drawing itself is read-only. */
  add?(stroke: Stroke): void;
  erase?(ids: string[]): void;
}

/** A small badge that is pinned to the drawing. */
export interface Mark {
  key: string;
  type:
    | "tag"
    | "reading"
    | "heading"
    | "joint"
    | "doubt"
    | "problem"
    | "lapsed"
    | "switch"
    | "lamp"
    | "handle"
    | "corner"
    | "socket"
    | "junction";
  at: XY;
  text: string;
  /** A kind's colour, or "on" or "off". */
  tone?: string;
  /** Pixels from a tag's place to the middle of its node's top, which it leaves free for an arrow. */
  room?: number;
  /** A unit vector. The badge moves that way by its own radius, to leave its place in sight. */
  away?: XY;
  /** How far it is turned, in radians. */
  turn?: number;
  /** What dragging it does. */
  grip?: Grip;
  /** A part of the drawing in which a tap counts as one on the badge. */
  area?: Box;
  tap?: () => void;
}
