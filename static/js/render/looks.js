/** Decides how each stroke and placed symbol looks in the present view. */

import { cornersOf } from "../state/corrections.js";
import { TEXT } from "../state/notations.js";
import { tidied } from "../state/shown.js";
import { netTones } from "../state/wiring.js";

/** @import { Session } from "../state/session.js" */
/** @import { Look } from "./pen.js" */

/** @param {Session} session @returns {Map<string, Look>} */
export function looksOf(session) {
  const { drawing, board, view, selection, lifted, lights, settings, notations, framed } = session;
  const { points, pressure } = settings.values;
  const shapes = view !== "ink" && drawing.domain === "shapes";
  const drawn = tidied(session);
  const nets = netTones(board);
  const looks = new Map();
  for (const stroke of board.items) {
    if (lifted.has(stroke.id)) continue;
    const part = board.byStroke.get(stroke.id);
    const analysis = (points || shapes) && !stroke.shape ? board.analysisOf(stroke) : undefined;
    /** @type {Look} */
    const look = { stroke, tone: "ink", halo: "", pressure };
    const cornering = session.cornering === stroke.id;
    if (shapes && analysis) Object.assign(look, { tone: view === "tidy" ? "" : "ghost", fitted: analysis });
    else if (part && drawn.has(part.id) && !cornering) continue;
    else if (part && view === "recognised" && !stroke.shape)
      look.tone = (board.isWire(part) && nets.get(part.id)) || notations.toneOf(part.kind);
    if (selection.has(stroke.id) && !framed) look.halo = "selected";
    else if (part && lights.symbols?.has(part.id)) look.halo = "lit";
    if (cornering) look.points = cornersOf(drawing, stroke.id);
    else if (points && part?.kind !== TEXT) look.points = analysis;
    looks.set(stroke.id, look);
  }
  return looks;
}
