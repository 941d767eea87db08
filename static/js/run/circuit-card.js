/** The part of a block's card where the user says which wire is which pin, or which circuit the block stands for. */

import { h } from "../lib/dom.js";
import { detailOf, setDetail } from "../state/corrections.js";
import { circuitOf } from "./circuit-lights.js";

/** @import { Diagram, Part } from "../types.js" */
/** @import { Session } from "../state/session.js" */
/** @import { Lead } from "./circuit-lights.js" */

/** Such as "Left 2 (clk)". @param {Lead} lead @param {Lead[]} leads */
function titleOf(lead, leads) {
  const beside = leads.filter(({ side }) => side === lead.side).toSorted((a, b) => a.along - b.along);
  const place = lead.side[0].toUpperCase() + lead.side.slice(1) + (beside[1] ? ` ${beside.indexOf(lead) + 1}` : "");
  const written = lead.label || lead.name;
  return written ? `${place} (${written})` : place;
}

/** @param {Session} session @param {Part} part @param {Diagram} diagram */
export function cardSection(session, part, diagram) {
  const block = circuitOf({ diagram }).blocks.find(({ symbol }) => symbol === part.id);
  if (!block) return null;
  const { leads, choices } = block;
  const disabled = session.readOnly;

  /** A pin that is taken from another wire is exchanged with it. @param {Lead} lead @param {Partial<Lead>} change */
  const pick = (lead, change) => {
    const pins = leads.flatMap((each) => {
      const pin =
        each === lead ? (change.pin ?? each.pin) : change.pin && each.pin === change.pin ? lead.pin : each.pin;
      if (!pin) return [];
      const inverted = each === lead ? (change.inverted ?? each.inverted) : each.inverted;
      return { side: each.side, along: each.along, pin, output: choices.find((c) => c.pin === pin)?.output, inverted };
    });
    session.perform(setDetail(session.drawing, part, "pins", pins));
  };
  /** @param {Lead} lead */
  const row = (lead) => {
    const title = titleOf(lead, leads);
    const known = choices.some(({ pin }) => pin === lead.pin);
    /** @type {HTMLSelectElement} */
    const pin = h(
      "select",
      { "aria-label": `Pin of ${title}`, disabled, onchange: () => pick(lead, { pin: pin.value }) },
      !known && h("option", { selected: true, disabled: true }, "Pick…"),
      ...choices.map((choice) => h("option", { value: choice.pin, selected: choice.pin === lead.pin }, choice.pin)),
    );
    const onchange = () => pick(lead, { inverted: !lead.inverted });
    const inverted = h("input", { type: "checkbox", checked: lead.inverted, disabled: disabled || !known, onchange });
    return [h("span", {}, title), pin, h("label", {}, inverted, "Inverted")];
  };

  const others = session.board.diagrams.filter((each) => each.circuit && each.name && each.id !== diagram.id);
  const chosen = detailOf(session.drawing, part, "circuit");
  /** @type {HTMLSelectElement} */
  const circuit = h(
    "select",
    {
      "aria-label": "Circuit that it stands for",
      disabled,
      onchange: () => session.perform(setDetail(session.drawing, part, "circuit", circuit.value || undefined)),
    },
    h("option", { value: "" }, chosen || !block.circuit ? "No other circuit" : "As its caption says"),
    ...others.map(({ name }) => h("option", { selected: name === chosen }, name)),
  );
  const standsFor = (block.kind === "block" || block.circuit) && others.length > 0;
  if (!standsFor && !(choices.length && leads.length)) return null;
  return h(
    "div",
    { class: "fields" },
    standsFor && circuit,
    choices.length > 0 && h("div", { class: "pins", role: "group", "aria-label": "Pins" }, ...leads.flatMap(row)),
  );
}
