import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { problemRows } from "../ui/checks.js";
import { automatonRunner } from "./automaton.js";
import { circuitRunner } from "./circuit.js";

/** @import { Runner } from "../types.js" */
/** @import { Editor } from "../editor.js" */

const TITLE = "Run";

/** The button that opens the run panel. It shows while the drawing is something that can run. @param {Editor} editor @param {Runner} run */
export function runButton({ session, panel, shortcuts }, run) {
  /** @type {Record<string, {element: HTMLElement, refresh(): void, stop(): void} | undefined>} */
  const runners = { automaton: automatonRunner(session, run), circuit: circuitRunner(session, run) };
  const problems = h("div", { class: "findings" });
  const body = h("div");
  const toggle = () => panel.toggle(TITLE, h("div", { class: "fields" }, problems, body));
  const button = h(
    "button",
    { type: "button", class: "primary", title: "Run (X)", "aria-label": "Run", hidden: true, onclick: toggle },
    icon("play"),
    h("span", { class: "wide-only" }, "Run"),
  );
  /** @type {(typeof runners)[string]} */
  let active;
  const update = () => {
    const runner = session.diagram.known.size ? runners[session.diagram.domain] : undefined;
    const open = panel.showing === TITLE;
    button.hidden = !runner;
    button.ariaExpanded = String(open);
    const next = open ? runner : undefined;
    const before = active;
    active = next;
    if (next !== before) before?.stop();
    if (!open) return;
    if (!next || next !== before)
      fill(body, next?.element ?? h("p", { class: "empty" }, "Draw an automaton or a circuit to run it."));
    fill(problems, ...problemRows(session, next ? session.diagram.problems : []));
    next?.refresh();
  };
  session.on("diagram", update);
  panel.on("change", update);
  shortcuts.push({ group: "View", label: "Run the automaton or circuit", keys: ["X"], run: toggle });
  return button;
}
