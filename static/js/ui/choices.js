/** The card's controls for saying what a symbol is. */

import { h } from "../lib/dom.js";
import { icon, iconButton } from "../lib/icons.js";
import { declare, reattach, relabel, restyle, reverse } from "../state/correcting.js";
import { cornersOf, detailOf, say, sayCorners } from "../state/corrections.js";
import { centre, distance } from "../state/geometry.js";
import { OTHER, TEXT } from "../state/notations.js";
import { endOn, reroute } from "../state/placing.js";
import { giveTyped } from "../state/typing.js";
import { glyphOf } from "./glyphs.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Kind, Part, TypedLabel, XY } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** A list of nodes offers this many, the nearest first. */
const NEAREST = 25;
/** Kinds are tiles: with their titles if they are few, and only the first of many, with the rest in a list. */
const TILES = { worded: 4, most: 12, first: 7 };
/** @type {[import("../lib/icons.js").IconName, string][]} */
const HEADS = [
  ["line", "No head"],
  ["head", "One head"],
  ["heads", "Two heads"],
];

/** A button that the number keys reach. @param {string} label @param {() => unknown} onclick @param {number} [confidence] */
export function choice(label, onclick, confidence) {
  const share = confidence !== undefined && confidence >= 0.005 && h("small", {}, `${Math.round(100 * confidence)}%`);
  return h("button", { type: "button", class: "choice", "aria-label": label, onclick }, h("span", {}, label), share);
}

/** Shows the number key of each choice. @param {HTMLElement} element */
export function numbered(element) {
  for (const [i, button] of [...element.querySelectorAll("button.choice")].slice(0, 9).entries()) {
    button.prepend(h("kbd", { class: "keys-only", "aria-hidden": true }, i + 1));
  }
}

/** Presses the choice with a number, and says whether there is one. @param {HTMLElement} element @param {number} number From 1. */
export function press(element, number) {
  const button = element.hidden ? undefined : element.querySelectorAll("button.choice")[number - 1];
  if (button instanceof HTMLElement) button.click();
  return button !== undefined;
}

/** @param {string} heading @param {...Child} buttons */
export function group(heading, ...buttons) {
  const label = h("p", { class: "heading" }, heading);
  return (
    buttons.some(Boolean) &&
    h("div", { role: "group", "aria-label": heading }, label, h("div", { class: "chips" }, ...buttons))
  );
}

/** @param {string} label @param {[value: string, title: string][]} options @param {string | undefined} current @param {(value: string) => unknown} choose */
export function selectField(label, options, current, choose) {
  /** @type {HTMLSelectElement} */
  const select = h(
    "select",
    { "aria-label": label, onchange: () => choose(select.value) },
    ...options.map(([value, title]) => h("option", { value, selected: value === current }, title)),
  );
  return h("label", { class: "field" }, h("span", {}, label), select);
}

/** Every kind that the selection could be in its notation. A placed symbol keeps its family. @param {Session} session @param {Part} [part] */
export function kindChoices(session, part) {
  const { board, notations, selection } = session;
  const first = part ?? board.byStroke.get([...selection][0]);
  const all = notations.kindsOf(board.domainOf(first) ?? session.diagram?.domain ?? board.domain);
  const kinds = part?.placed ? all.filter(({ family }) => family === board.kindOf(part)?.family) : all;
  /** @param {string} name @param {Kind} [kind] */
  const tile = (name, kind) => {
    const title = notations.titleOf(name);
    const worded = !kind || kinds.length <= TILES.worded;
    const attributes = {
      "aria-label": title,
      title,
      "aria-pressed": name === part?.kind,
      onclick: () => declare(session, name),
    };
    return h(
      "button",
      { type: "button", class: `quiet kind ${worded ? "" : "square"}`, ...attributes },
      kind && glyphOf(kind),
      worded && title,
    );
  };
  const many = kinds.length > TILES.most;
  const shown = many ? kinds.filter(({ family }, i) => i < TILES.first || family !== "node") : kinds;
  /** @type {[string, string][]} */
  const rest = kinds.filter((kind) => !shown.includes(kind)).map(({ name, title }) => [name, title]);
  const plain = part?.placed ? [] : [TEXT, OTHER];
  if (!kinds.length || kinds.length + plain.length < 2) return null;
  return h(
    "div",
    { class: "fields" },
    group(
      part ? "Kind" : "Make this one symbol",
      ...shown.map((kind) => tile(kind.name, kind)),
      ...plain.map((name) => tile(name)),
    ),
    many && selectField("More", [["", "Choose…"], ...rest], part?.kind, (name) => name && declare(session, name)),
  );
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
 * @param {string} label
 * @param {(other: Part) => boolean | undefined} offered
 * @param {string | undefined} current
 * @param {(chosen: Part | undefined) => void} choose
 */
function partSelect(session, label, offered, current, choose) {
  const { board } = session;
  const here = centre(session.boxOf(session.selection) ?? [0, 0, 0, 0]);
  /** @param {Part} part */
  const nameOf = (part) => {
    const [source, target] = [part.source, part.target]
      .map((id) => board.part(id))
      .map((node) => node && (board.wordsOf(node) || board.nameOf(node)));
    return source && target ? `${source} → ${target}` : board.nameOf(part);
  };
  const near = board.parts
    .flatMap((other) => {
      const box = (offered(other) || other.id === current) && board.boxOf(other);
      return box ? { other, gap: other.id === current ? -1 : distance(here, centre(box)) } : [];
    })
    .sort((a, b) => a.gap - b.gap)
    .slice(0, NEAREST)
    .map(({ other }) => /** @type {[string, string]} */ ([other.id, nameOf(other)]));
  return selectField(label, [["", "Nothing"], ...near], current, (id) => choose(board.part(id)));
}

/** @param {Session} session @param {Part} arrow */
export function endChoices(session, arrow) {
  const { board } = session;
  /** @param {string} label @param {"source" | "target"} end */
  const select = (label, end) => {
    const at = (end === "source" ? arrow.path?.[0] : arrow.path?.at(-1)) ?? /** @type {XY} */ ([0, 0]);
    /** @param {Part | undefined} node */
    const choose = (node) =>
      arrow.placed
        ? reroute(session, arrow, end, node ? endOn(session, node, at) : { at })
        : reattach(session, arrow, end, node);
    return partSelect(session, label, (other) => board.isNode(other), arrow[end], choose);
  };
  if (board.kindOf(arrow)?.sourceless) return select("To", "target");
  return h("div", { class: "fields" }, select("From", "source"), select("To", "target"), styleChoices(session, arrow));
}

/** @param {Session} session @param {Part} arrow */
function styleChoices(session, arrow) {
  /** @param {HTMLElement} button @param {boolean} pressed */
  const toggled = (button, pressed) => {
    button.setAttribute("aria-pressed", String(pressed));
    return button;
  };
  const count = detailOf(session.drawing, arrow, "heads") ?? arrow.heads ?? 1;
  const dashed = detailOf(session.drawing, arrow, "dashed") ?? arrow.dashed ?? false;
  const heads = HEADS.map(([name, label], i) =>
    toggled(
      iconButton(name, label, () => restyle(session, arrow, "heads", i)),
      i === count,
    ),
  );
  const dashes = toggled(
    iconButton("dashed", "Dashed", () => restyle(session, arrow, "dashed", !dashed)),
    dashed,
  );
  const turn = h(
    "button",
    { type: "button", class: "quiet push", onclick: () => reverse(session, arrow) },
    icon("reverse"),
    "Reverse",
  );
  turn.disabled = Boolean(arrow.source) && arrow.source === arrow.target;
  return h("div", { class: "options" }, ...heads, dashes, turn);
}

/** @param {Session} session @param {Part | TypedLabel} label */
export function ownerChoice(session, label) {
  const { board, drawing } = session;
  const offered = (/** @type {Part} */ other) => board.kindOf(other)?.labelled;
  const current = "correction" in label ? board.byStroke.get(label.owner[0])?.id : label.owner;
  /** @param {Part | undefined} owner */
  const choose = (owner) =>
    "correction" in label
      ? giveTyped(session, label, owner)
      : session.perform(say(drawing, { type: "owner", strokes: label.ids, owner: owner?.ids }));
  return board.parts.some(offered) && partSelect(session, "Label of", offered, current, choose);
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
