/** What the card offers for a symbol, a typed label, some lassoed ink, or a whole diagram. */

import { copySelection } from "../input/clipboard.js";
import { counted, h } from "../lib/dom.js";
import { icon, iconButton } from "../lib/icons.js";
import { loadedPanel } from "../run/modules.js";
import { deleteSelection } from "../state/commands.js";
import { duplicate } from "../state/copying.js";
import { resettable } from "../state/correcting.js";
import { settingOf, withdraw } from "../state/corrections.js";
import {
  changeKind,
  domainsFor,
  joinDiagrams,
  makeDiagram,
  makeNote,
  saidOf,
  selectDiagram,
  selectedDiagrams,
  settle,
} from "../state/diagrams.js";
import { TEXT } from "../state/notations.js";
import { tidyUp } from "../state/tidying.js";
import { takesLabel, typeOnSelection } from "../state/typing.js";
import { cutOf, setJoined } from "../state/wiring.js";
import { endChoices, group, kindChoices, ownerChoice, readingChoices, selectField, stretchChoices } from "./choices.js";
import { answerButtons } from "./question.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Correction, Diagram, Part } from "../types.js" */
/** @import { Session } from "../state/session.js" */

const MAX_NAME = 60;

/** @param {string} label @param {() => unknown} onclick @param {string} [style] */
const button = (label, onclick, style = "") => h("button", { type: "button", class: style, onclick }, label);

/** @param {Session} session @param {string} title @param {Child} [badge] */
function heading(session, title, badge) {
  return h(
    "header",
    {},
    h("strong", {}, title),
    badge,
    iconButton("close", "Close the card", () => session.select([]), "Esc"),
  );
}

/** @param {Session} session @param {Correction[]} said What Reset withdraws. @param {...Child} first */
function actions(session, said, ...first) {
  const { board, selection, editable } = session;
  return h(
    "footer",
    {},
    ...first,
    said.length > 0 && button("Reset", () => session.perform(withdraw(said)), "quiet"),
    h("span", { class: "push" }),
    editable && iconButton("copy", "Copy", () => copySelection(session), "Ctrl+C"),
    editable && iconButton("duplicate", "Duplicate", () => duplicate(session), "Ctrl+D"),
    (editable || !board.pick(selection).length) &&
      iconButton("bin", "Delete", () => deleteSelection(session), "Delete"),
  );
}

/** @param {Session} session @param {string} label */
const typeButton = (session, label) =>
  h(
    "button",
    { type: "button", class: "quiet", title: "Enter", onclick: () => typeOnSelection(session) },
    icon("text"),
    label,
  );

/** @param {Session} session @param {string} id */
function cornerCard(session, id) {
  const ids = session.drawing.pick(session.selection).map((stroke) => stroke.id);
  const next = () => session.set({ cornering: ids[(ids.indexOf(id) + 1) % ids.length] });
  const help =
    "Tap the stroke to add a corner. Tap that to make it a tangent point, and again to remove it. Drag to slide it.";
  return [
    heading(session, "Corners"),
    h("p", { class: "muted small" }, help),
    stretchChoices(session, id),
    h(
      "div",
      { class: "row" },
      button("Done", () => session.set({ cornering: null }), "primary"),
      ids.length > 1 && button("Next stroke", next),
    ),
  ];
}

/** Corners are offered where they are on show. Those of several strokes are edited a stroke at a time. @param {Session} session */
function cornerButton(session) {
  const { drawing, selection, settings, frozenInk } = session;
  const [first] = drawing.pick(selection);
  const wanted = settings.values.points || drawing.domain === "shapes" || frozenInk;
  return first && wanted && iconButton("points", "Edit corners", () => session.set({ cornering: first.id }));
}

/** @param {Session} session */
function groupingChoices(session) {
  const { drawing, notations, selection } = session;
  const diagrams = selectedDiagrams(session);
  if (drawing.domain !== "auto" && !notations.table[drawing.domain]) return null;
  const kinds = domainsFor(session, selection).map((domain) =>
    button(notations.table[domain].title, () => makeDiagram(session, domain), "chip"),
  );
  const note =
    diagrams.length > 0 && drawing.pick(selection).length > 0 && button("A note", () => makeNote(session), "chip");
  const title = diagrams.length > 1 ? "Join as one" : diagrams.length ? "Split off as" : "Read as";
  return group(title, ...kinds, note);
}

/** @param {Session} session @param {Part} wire */
function wireChoices(session, wire) {
  const cut = () => {
    const place = cutOf(session, wire);
    if (place) setJoined(session, place, false);
  };
  return h(
    "div",
    { class: "fields" },
    h("p", { class: "muted small" }, "Tap a ring to join or part wires there. Drag an end onto what it should reach."),
    cutOf(session, wire) && button("Cut at the red dot", cut),
  );
}

/** @param {Session} session @param {Part} part @param {() => void} redraw */
function symbolCard(session, part, redraw) {
  const { board, notations } = session;
  const diagram = board.diagramOf(part);
  const mine = (/** @type {{symbols: string[]}} */ { symbols }) => symbols.includes(part.id);
  const question = session.outdated ? undefined : diagram?.questions.find(mine);
  const panel = diagram && notations.meaningOf(diagram)?.panel;
  const module = panel ? loadedPanel(panel, redraw) : "";
  const [label, said] = [part.kind === TEXT && !board.isNote(part), resettable(session)];
  const title = board.isNote(part)
    ? "Note"
    : label && part.text
      ? `“${board.wordsOf(part)}”`
      : notations.titleOf(part.kind);
  const wire = board.isWire(part);
  return [
    heading(session, title, said.length > 0 && !part.placed && h("span", { class: "badge success" }, "Set by hand")),
    ...board.problems
      .filter(mine)
      .slice(0, 3)
      .map(({ message }) => h("p", { class: "notice error small" }, message)),
    question ? group(question.message, ...answerButtons(session, question)) : label && readingChoices(session, part),
    label && ownerChoice(session, part),
    board.isArrow(part) && endChoices(session, part),
    wire && wireChoices(session, part),
    diagram && typeof module !== "string" && module.cardSection?.(session, part, diagram),
    board.isNote(part) && groupingChoices(session),
    kindChoices(session, part),
    actions(
      session,
      said,
      (label || takesLabel(session, part)) && typeButton(session, wire ? "Name" : "Edit label"),
      !label && cornerButton(session),
    ),
  ];
}

/** @param {Session} session */
function inkCard(session) {
  const { board, drawing, selection } = session;
  const strokes = drawing.pick(selection).length;
  const diagrams = selectedDiagrams(session);
  const whole = diagrams.length === 1 && board.idsOf(diagrams[0]).every((id) => selection.has(id));
  return [
    heading(session, strokes === selection.size ? counted(strokes, "stroke") : counted(selection.size, "item")),
    strokes > 0 && !board.pick(selection).some(({ shape }) => shape) && kindChoices(session),
    whole
      ? button("Diagram options", () => selectDiagram(session, diagrams[0]))
      : board.pick(selection).length > 0 && groupingChoices(session),
    actions(session, resettable(session), strokes === 1 && cornerButton(session)),
  ];
}

/** @param {Session} session @param {Diagram} diagram */
function diagramCard(session, diagram) {
  const { board, drawing, notations, selection, editable } = session;
  /** @type {HTMLInputElement} */
  const name = h("input", {
    value: settingOf(session, diagram, "name") ?? diagram.name,
    maxlength: MAX_NAME,
    placeholder: "None",
    "aria-label": "Name",
    onchange: () => settle(session, diagram, "name", name.value.trim()),
    onkeydown: (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && name.blur(),
  });
  /** @type {(pairs: string[][]) => [string, string][]} */
  const options = (pairs) => pairs.map(([value, title]) => [value, title]);
  const kinds = options(domainsFor(session, selection).map((domain) => [domain, notations.table[domain].title]));
  const types = options(notations.table[diagram.domain].meanings.map(({ name, title }) => [name, title]));
  const others = board.diagrams.filter(
    (other) => other !== diagram && domainsFor(session, board.idsOf(other)).includes(diagram.domain),
  );
  const joinable = options([
    ["", "Choose…"],
    ...others.map((other, i) => [`${i}`, `${board.diagrams.indexOf(other) + 1}. ${notations.nameOf(other)}`]),
  ]);
  const drawn = drawing.pick(selection).length > 0;
  const tidy = h(
    "button",
    { type: "button", title: "Turn the ink into placed shapes", onclick: () => tidyUp(session, diagram) },
    icon("tidy"),
    "Tidy up",
  );
  return [
    heading(session, notations.nameOf(diagram)),
    h(
      "div",
      { class: "fields" },
      h("label", { class: "field" }, h("span", {}, "Name"), name),
      kinds.length > 1 && selectField("Kind", kinds, diagram.domain, (domain) => changeKind(session, diagram, domain)),
      types.length > 1 && selectField("Type", types, diagram.type, (type) => settle(session, diagram, "type", type)),
      others.length > 0 &&
        selectField("Join with", joinable, "", (i) => joinDiagrams(session, diagram, others[Number(i)])),
    ),
    drawn &&
      h(
        "div",
        { class: "row" },
        editable && tidy,
        button("Make it a note", () => makeNote(session)),
      ),
    h("p", { class: "muted small" }, "To split it, lasso a part."),
    actions(session, saidOf(session, diagram)),
  ];
}

/** @param {Session} session @param {() => void} redraw Called when something that was loading has come. @returns {Child[]} */
export function cardOf(session, redraw) {
  const { cornering, framed, diagram, selectedPart, selectedLabel } = session;
  if (cornering) return cornerCard(session, cornering);
  if (framed && diagram && selectedDiagrams(session).includes(diagram)) return diagramCard(session, diagram);
  const ink = session.board.pick(session.selection);
  if (ink.length && ink.every(({ pen }) => (pen?.kind ?? "pen") !== "pen"))
    return [heading(session, "Note"), actions(session, [])];
  if (selectedPart) return symbolCard(session, selectedPart, redraw);
  if (!selectedLabel) return inkCard(session);
  return [
    heading(session, `“${selectedLabel.lines.join(" ")}”`),
    ownerChoice(session, selectedLabel),
    actions(session, [], typeButton(session, "Edit label")),
  ];
}
