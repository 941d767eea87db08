/** Saying what a symbol is, and what a label says. */

import { h, svg } from "../js/lib/dom.js";
import { inkStage } from "./picture.js";

/** @import { Answer, Form, Task } from "./types.js" */

const AND = "M5 4h9a8 8 0 0 1 0 16H5z";
const OR = "M5 4q12 0 17 8q-5 8-17 8q5-8 0-16";
const SHIELD = "M1.5 4q5 8 0 16";
const NEGATED = "M22 12a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0";

/** On a grid of 32 by 24, the kinds that their outline does not show: lines, words and gates. @type {Record<string, string>} */
const ICONS = {
  arrow: "M4 12h24m-6-5l6 5-6 5",
  initial_arrow: "M2 12h15m-4-4l4 4-4 4M19 12a6 6 0 1 0 12 0a6 6 0 1 0-12 0",
  and: AND,
  nand: AND + NEGATED,
  or: OR,
  nor: OR + NEGATED,
  xor: OR + SHIELD,
  xnor: OR + SHIELD + NEGATED,
  not: `M7 4l15 8-15 8z${NEGATED}`,
  bubble: "M13 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
  pin: "M8 5h16v14H8zM13 16l3-8 3 8m-5-2h4",
  wire: "M3 17h12V7h14",
  text: "M5 19l5-14 5 14m-8-5h6M20 5v14m0-4.5a4 4.5 0 1 0 8 0a4 4.5 0 1 0-8 0",
  other: "M12 8a4 4 0 1 1 6 3.5q-2 1-2 3.5m0 4v.1",
};

/** A smaller outline is not enlarged, since size is what tells a connector from a start or an end. */
const LEAST_FRAME = 72;

/** For voters who know the shapes but not their names. @param {Task} task @param {string} kind */
function iconOf(task, kind) {
  const outline = task.outlines?.[kind];
  if (kind in ICONS || !outline)
    return svg("svg", { class: "icon", viewBox: "0 0 32 24" }, svg("path", { d: ICONS[kind] ?? "" }));
  const [width, height] = outline.size.map((side) => 1.1 * Math.max(side, LEAST_FRAME));
  const viewBox = `${(outline.size[0] - width) / 2} ${(outline.size[1] - height) / 2} ${width} ${height}`;
  return svg(
    "svg",
    { class: "icon", viewBox },
    svg("path", { d: outline.path, "vector-effect": "non-scaling-stroke" }),
  );
}

/** @param {Task} task @param {() => void} changed @param {Answer} [start] @returns {Form} */
export function symbolForm(task, changed, start) {
  const kinds = task.choices ?? [];
  const keys = [..."1234567890qwertyuiop"].slice(0, kinds.length);
  const history = [start?.kind];
  const show = () => {
    for (const [i, button] of buttons.entries()) button.setAttribute("aria-pressed", `${kinds[i] === history.at(-1)}`);
  };
  /** @param {string} kind */
  const choose = (kind) => {
    history.push(kind);
    show();
    changed();
  };
  const buttons = kinds.map((kind, i) =>
    h(
      "button",
      { type: "button", "aria-label": task.titles?.[kind], onclick: () => choose(kind) },
      iconOf(task, kind),
      task.titles?.[kind],
      keys[i] && h("kbd", {}, keys[i]),
    ),
  );
  show();
  return {
    stage: inkStage(task),
    controls: h(
      "div",
      { class: "controls" },
      h("h2", { class: "step" }, "What is this symbol?"),
      h("div", { class: "kinds" }, ...buttons),
    ),
    answer: () => (history.at(-1) ? { kind: history.at(-1) } : "Choose what the symbol is."),
    press(key) {
      if (keys.includes(key)) choose(kinds[keys.indexOf(key)]);
      return keys.includes(key);
    },
    undo() {
      if (history.length > 1) history.pop();
      show();
    },
  };
}

/** @param {Task} task @param {() => void} changed @param {Answer} [start] @returns {Form} */
export function textForm(task, changed, start) {
  // A phone's corrections would be votes that nobody cast.
  const unaided = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };
  const input = h("input", {
    id: "label-text",
    maxlength: 200,
    value: start?.text,
    ...unaided,
    oninput: () => changed(),
  });
  return {
    stage: inkStage(task),
    controls: h(
      "div",
      { class: "controls" },
      h("label", { class: "step", for: input.id }, "What does this say?"),
      input,
    ),
    answer: () => (input.value.trim() ? { text: input.value } : "Type what the label says."),
    focus: () => input.focus(),
  };
}
