/** Decides how each stroke looks in the present view. */

import { cornersOf } from "../state/corrections.js";
import { toneOf } from "../state/kinds.js";

/** @import { Session } from "../state/session.js" */
/** @import { Look } from "./pen.js" */

/** The symbols that the tidy view draws. The ink stands in for any that changed since. @param {Session} session */
export function tidied({ board, lifted, view }) {
  const scene = board.result.tidy;
  if (view !== "tidy" || !scene) return new Set();
  const shown = board.parts.filter((part) => board.isCurrent(part) && !part.ids.some((id) => lifted.has(id)));
  return new Set(shown.map((part) => part.id));
}

/** @param {Session} session @returns {Map<string, Look>} */
export function looksOf(session) {
  const { drawing, board, view, selection, lifted, lights, settings } = session;
  const { points, pressure } = settings.values;
  const shapes = view !== "ink" && drawing.domain === "shapes";
  const drawn = tidied(session);
  const looks = new Map();
  for (const stroke of drawing.strokes.values()) {
    if (lifted.has(stroke.id)) continue;
    const part = board.byStroke.get(stroke.id);
    const analysis = points || shapes ? board.analysisOf(stroke) : undefined;
    /** @type {Look} */
    const look = { stroke, tone: "ink", halo: "", pressure };
    const cornering = session.cornering === stroke.id;
    if (shapes && analysis) Object.assign(look, { tone: view === "tidy" ? "" : "ghost", fitted: analysis });
    else if (part && drawn.has(part.id) && !cornering) continue;
    else if (part && view === "recognised") look.tone = toneOf(part.kind);
    if (selection.has(stroke.id)) look.halo = "selected";
    else if (part && lights.symbols?.has(part.id)) look.halo = "lit";
    if (cornering) look.points = cornersOf(drawing, stroke.id);
    else if (points && part?.kind !== "text") look.points = analysis;
    looks.set(stroke.id, look);
  }
  return looks;
}
