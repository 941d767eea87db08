// Generated from recognition/ink/document.py by `python -m tests.js.document_types`. Do not edit.

export type XY = [number, number];
/** Left, top, right, bottom. */
export type Box = [number, number, number, number];
// biome-ignore lint/suspicious/noExplicitAny: each meaning describes its own model.
export type Json = any;

export interface Primitive {
  kind: string;
  start: number;
  end: number;
  geometry?: Record<string, Json>;
}

export interface Pen {
  kind?: "pen" | "highlighter" | "note";
  colour?: string;
  width?: number;
}

export interface Stroke {
  x: number[];
  y: number[];
  id?: string;
  t?: number[];
  pressure?: number[];
  pen?: Pen;
  corners?: number[];
  tangents?: number[];
  primitives?: Primitive[];
}

export interface Placed {
  id: string;
  kind: string;
  box?: Box;
  text?: string;
  source?: string;
  target?: string;
  source_pin?: string;
  target_pin?: string;
  path?: XY[];
  heads?: number;
  dashed?: boolean;
  details?: Record<string, Json>;
}

export interface Alternative {
  kind: string;
  confidence: number;
}

export interface Reading {
  text: string;
  confidence: number;
}

export interface OtherEnds {
  source?: string;
  target?: string;
  confidence: number;
}

export interface OtherOwner {
  owner?: string;
  confidence: number;
}

export interface OtherStyle {
  heads: number;
  dashed: boolean;
  confidence: number;
}

export interface Span {
  stroke: number;
  start: number;
  end: number;
}

export interface RecognisedSymbol {
  id: string;
  kind: string;
  strokes: number[];
  placed?: string;
  spans?: Span[];
  box?: Box;
  confidence?: number;
  alternatives?: Alternative[];
  doubtful?: boolean;
  corrected?: boolean;
  details?: Record<string, Json>;
  source?: string;
  target?: string;
  path?: XY[];
  heads?: number;
  dashed?: boolean;
  other_ends?: OtherEnds[];
  other_styles?: OtherStyle[];
  text?: string;
  readings?: Reading[];
  owner?: string;
  other_owners?: OtherOwner[];
}

export interface Correction {
  id: string;
  type:
    | "symbol"
    | "ends"
    | "text"
    | "owner"
    | "label"
    | "corners"
    | "detail"
    | "junction"
    | "diagram"
    | "note"
    | "setting";
  strokes: string[];
  kind?: string;
  source?: string[];
  target?: string[];
  owner?: string[];
  text?: string;
  at?: XY;
  corners?: number[];
  tangents?: number[];
  primitives?: Primitive[];
  name?: string;
  value?: Json;
  positions?: number[];
  joined?: boolean;
  domain?: string;
  apart?: string[];
  lapsed?: boolean;
}

export interface Problem {
  message: string;
  symbols: string[];
  at?: XY;
}

export interface Answer {
  title: string;
  confidence: number;
  corrections: Correction[];
}

export interface Question {
  id: string;
  message: string;
  at: XY;
  symbols: string[];
  answers: Answer[];
}

export interface Logic {
  inputs: string[];
  outputs: Record<string, string>;
}

export interface Figure {
  symbol: string;
  d: string;
  fill: "none" | "paper" | "ink";
  net?: string;
  dashed?: boolean;
  pen?: Pen;
}

export interface Caption {
  symbol: string;
  text: string;
  x: number;
  y: number;
  size: number;
  colour?: string;
  doubtful?: boolean;
}

export interface Extent {
  box: Box;
  line_width: number;
}

export interface Scene {
  box: Box;
  line_width: number;
  figures: Figure[];
  captions: Caption[];
}

export interface Meant {
  automaton?: Record<string, Json>;
  circuit?: Record<string, Json>;
  logic?: Logic;
  program?: Record<string, Json>;
}

export interface Diagram {
  automaton?: Record<string, Json>;
  circuit?: Record<string, Json>;
  logic?: Logic;
  program?: Record<string, Json>;
  id: string;
  domain: string;
  type: string;
  name?: string;
  box: Box;
  symbols: string[];
  sure: boolean;
  problems: Problem[];
  questions: Question[];
  tidy: Extent;
}

export interface InkDocument {
  automaton?: Record<string, Json>;
  circuit?: Record<string, Json>;
  logic?: Logic;
  program?: Record<string, Json>;
  strokes: Stroke[];
  placed?: Placed[];
  domain?: string;
  version?: number;
  id?: string;
  writer?: string;
  pattern?: string;
  corrections?: Correction[];
  symbols?: RecognisedSymbol[];
  problems?: Problem[];
  diagrams?: Diagram[];
  tidy?: Scene;
  model?: string;
  left_out?: string[];
}
