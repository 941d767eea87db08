/** The inspector's controls for saying what some ink is. */

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { declare, reattach, relabel, reverse } from "../state/commands.js";
import { cornersOf, say, sayCorners } from "../state/corrections.js";
import { centre, distance } from "../state/geometry.js";
import { titleOf } from "../state/kinds.js";

/** @import { Part } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** A list of nodes offers this many, the nearest first. */
const NEAREST = 25;

/** A button that the number keys reach. @param {string} label @param {() => unknown} onclick @param {number} [confidence] */
function choice(label, onclick, confidence) {
  const share = confidence !== undefined && confidence >= 0.005 && h("small", {}, `${Math.round(100 * confidence)}%`);
  return h("button", { type: "button", class: "choice", "aria-label": label, onclick }, h("span", {}, label), share);
}

/** @param {string} heading @param {...Node} buttons */
function group(heading, ...buttons) {
  const label = h("p", { class: "heading" }, heading);
  return (
    buttons.length > 0 &&
    h("div", { role: "group", "aria-label": heading }, label, h("div", { class: "chips" }, ...buttons))
  );
}

/** Every kind that the selection could be, the runners-up first. @param {Session} session @param {Part} [part] */
export function kindChoices(session, part) {
  const { nodes, arrows, wires } = session.board.kinds;
  if (!nodes.length) return false;
  const chances = new Map(part?.alternatives?.map(({ kind, confidence }) => [kind, confidence]));
  const kinds = [...new Set([...chances.keys(), ...nodes, ...arrows, ...wires, "text", "other"])];
  const buttons = kinds
    .filter((kind) => kind !== part?.kind)
    .map((kind) => choice(titleOf(kind), () => declare(session, kind), chances.get(kind)));
  return group(part ? "Change to" : "Make this one", ...buttons);
}

/** @param {Session} session @param {Part} label */
export function readingChoices(session, label) {
  const others = (label.readings ?? []).filter(({ text }) => text && text !== label.text).slice(0, 4);
  return group(
    "Or it reads",
    ...others.map(({ text, confidence }) => choice(text, () => relabel(session, label, text), confidence)),
  );
}

/**
 * @param {Session} session
 * @param {Part} part The list is sorted by distance from this.
 * @param {string} label
 * @param {(other: Part) => boolean} offered
 * @param {string | undefined} current
 * @param {(chosen: Part | undefined) => void} choose
 */
function partSelect({ board }, part, label, offered, current, choose) {
  const here = centre(board.boxOf(part) ?? [0, 0, 0, 0]);
  const near = board.parts
    .flatMap((other) => {
      const box = offered(other) && board.boxOf(other);
      return box ? { other, gap: other.id === current ? -1 : distance(here, centre(box)) } : [];
    })
    .sort((a, b) => a.gap - b.gap)
    .slice(0, NEAREST);
  /** @type {HTMLSelectElement} */
  const select = h(
    "select",
    { "aria-label": label, onchange: () => choose(board.part(select.value)) },
    h("option", { value: "" }, "Nothing"),
    ...near.map(({ other }) => h("option", { value: other.id, selected: other.id === current }, board.nameOf(other))),
  );
  return h("label", { class: "field" }, h("span", {}, label), select);
}

/** @param {Session} session @param {Part} arrow */
export function endChoices(session, arrow) {
  const { board } = session;
  /** @param {string} label @param {"source" | "target"} end */
  const select = (label, end) =>
    partSelect(
      session,
      arrow,
      label,
      (other) => board.isNode(other),
      arrow[end],
      (node) => reattach(session, arrow, end, node),
    );
  if (board.kinds.sourceless.includes(arrow.kind)) return select("To", "target");
  const turn = h("button", { type: "button", onclick: () => reverse(session, arrow) }, icon("reverse"), "Reverse");
  turn.disabled = arrow.source === arrow.target;
  return h("div", { class: "fields" }, select("From", "source"), select("To", "target"), turn);
}

/** @param {Session} session @param {Part} label */
export function ownerChoice(session, label) {
  const { board, drawing } = session;
  const offered = (/** @type {Part} */ other) => board.kinds.labelled.includes(other.kind) && other.ids.length > 0;
  const choose = (/** @type {Part | undefined} */ owner) =>
    session.perform(say(drawing, { type: "owner", strokes: label.ids, owner: owner?.ids }));
  return board.kinds.labelled.length > 0 && partSelect(session, label, "Label of", offered, label.owner, choose);
}

/** A switch between line and curve for each stretch of a stroke. @param {Session} session @param {string} id */
export function stretchChoices(session, id) {
  const analysis = cornersOf(session.drawing, id);
  const cuts = [0, ...analysis.corners, ...analysis.tangents, 1].sort((a, b) => a - b);
  const buttons = cuts.slice(1).map((end, i) => {
    const line = analysis.primitives.find((primitive) => primitive.end >= (cuts[i] + end) / 2)?.kind === "line";
    return choice(line ? "Line" : "Curve", () => session.perform(sayCorners(session.drawing, id, analysis, i)));
  });
  return group("Stretches, as drawn: tap to switch", ...buttons);
}
