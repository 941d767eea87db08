/** The Run button, and the panel that runs the selected diagram. */

import { fill, h, setText } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { successor } from "../state/board.js";
import { findingRows } from "../ui/checks.js";
import { Bench } from "./bench.js";
import { loadedPanel } from "./modules.js";

/** @import { Diagram, RunPanel, Runner } from "../types.js" */
/** @import { Shortcut } from "../input/keys.js" */
/** @import { Session } from "../state/session.js" */
/** @import { Panel } from "../ui/panel.js" */
/** @import { PanelModule } from "./modules.js" */

/** @typedef {{name: string, bench: Bench, panel: RunPanel, meant: string}} Station */

const TITLE = "Run";

/** What a diagram means, apart from where it lies. @param {Diagram} diagram */
function meantBy({ id: _id, box: _box, tidy: _tidy, symbols: _symbols, questions: _questions, sure: _sure, ...meant }) {
  return JSON.stringify(meant, (key, value) => (key === "at" || key === "path" ? undefined : value));
}

/** Keeps a panel for each diagram that was run, and shows that of the selected one. */
class Running {
  #findings = h("div", { class: "findings" });
  #waiting = h("p", { class: "notice plain small", role: "status" });
  #body = h("div", { class: "run" });
  #name = h("p", { class: "muted small" });
  element = h("div", { class: "fields" }, this.#name, this.#findings, this.#waiting, this.#body);
  /** A request that the panel is to play once it is live. @type {object | undefined} */
  request;
  /** @type {Station[]} */
  #stations = [];
  /** @type {Station | undefined} */
  #shown;
  /** The board whose findings are listed, and for which diagram. @type {unknown} */
  #listed;
  #session;
  #panel;
  #run;

  /** @param {Session} session @param {Runner} run @param {Panel} panel */
  constructor(session, run, panel) {
    this.#session = session;
    this.#panel = panel;
    this.#run = run;
  }

  update() {
    this.#refresh();
    const { request } = this;
    if (!request || !this.#shown?.bench.live) return;
    this.request = undefined;
    this.#shown.panel.play?.(request);
  }

  #refresh() {
    const [session, panel] = [this.#session, this.#panel];
    const diagram = panel.showing === TITLE ? session.diagram : undefined;
    const name = diagram && session.notations.meaningOf(diagram)?.panel;
    const module = name ? loadedPanel(name, () => this.update()) : "Draw a diagram that can run, or select one.";
    const station = diagram && name && typeof module !== "string" ? this.#station(diagram, name, module) : undefined;
    const { outdated, paused } = session;
    const before = this.#shown;
    this.#shown = station;
    if (before?.bench.live && (before !== station || outdated)) {
      before.bench.rest();
      before.panel.stop?.();
    }
    if (typeof module === "string") fill(this.#body, h("p", { class: "empty" }, module));
    else if (station !== before) fill(this.#body, station?.panel.element);
    this.#name.hidden = !diagram || session.board.diagrams.length < 2;
    setText(this.#name, diagram ? session.notations.nameOf(diagram) : "");
    this.#body.classList.toggle("outdated", outdated);
    this.#waiting.hidden = !(outdated && (paused || session.drawing.pending.size > 1));
    setText(this.#waiting, paused ? "The drawing has changed. Resume recognition to run it." : "Reading the changes…");
    if (this.#listed !== diagram) fill(this.#findings, ...(diagram ? findingRows(session, diagram) : []));
    this.#listed = diagram;
    if (!diagram || !station || outdated || (station.bench.live && station.bench.diagram === diagram)) return;
    const meant = meantBy(diagram);
    const changed = meant !== station.meant;
    station.meant = meant;
    Object.assign(station.bench, { diagram, live: true });
    station.panel.refresh(changed);
  }

  /** @param {Diagram} diagram @param {string} name @param {PanelModule} module */
  #station(diagram, name, module) {
    const session = this.#session;
    const kept = this.#stations.find(
      (station) => station.name === name && successor(station.bench.diagram, session.board.diagrams) === diagram,
    );
    if (kept) return kept;
    const bench = new Bench(session, this.#run, diagram);
    const station = { name, bench, panel: module.createPanel(bench), meant: "" };
    this.#stations.push(station);
    return station;
  }
}

/** The button that opens the run panel. It shows while the selected diagram can run. @param {Session} session @param {Runner} run @param {Panel} panel @param {Shortcut[]} shortcuts */
export function runButton(session, run, panel, shortcuts) {
  const running = new Running(session, run, panel);
  const toggle = () => panel.toggle(TITLE, running.element);
  const button = h(
    "button",
    { type: "button", class: "primary", title: "Run (X)", "aria-label": "Run", hidden: true, onclick: toggle },
    icon("play"),
    h("span", { class: "wide-only" }, "Run"),
  );
  const update = () => {
    button.hidden = !session.diagram || !session.notations.meaningOf(session.diagram)?.panel;
    button.setAttribute("aria-expanded", String(panel.showing === TITLE));
    running.update();
  };
  session.on("board diagram", update);
  session.drawing.on("ink pending", update);
  panel.on("change", update);
  session.on("run", (/** @type {object | undefined} */ request) => {
    running.request = request;
    panel.show(TITLE, running.element);
  });
  shortcuts.push({ group: "View", label: "Run the diagram", keys: ["X"], run: toggle });
  return button;
}
