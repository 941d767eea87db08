/** The Run button, and the panel that runs the selected diagram. */

import { fill, h, reason, setText } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { successor } from "../state/board.js";
import { findingRows } from "../ui/checks.js";
import { Bench } from "./bench.js";

/** @import { Diagram, RunPanel, Runner } from "../types.js" */
/** @import { Editor } from "../editor.js" */

/** @typedef {{createPanel(bench: Bench): RunPanel, STYLES?: string}} PanelModule */
/** @typedef {{name: string, bench: Bench, panel: RunPanel, meant: string}} Station */

const TITLE = "Run";

/** A panel's module by its name, once its style sheet in css/run/ is there too. @param {string} name */
async function load(name) {
  /** @type {PanelModule} */
  const module = await import(`./${name}.js`);
  if (module.STYLES) {
    const href = new URL(`../../css/run/${module.STYLES}`, import.meta.url).href;
    await new Promise((done) =>
      document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done })),
    );
  }
  return module;
}

/** What a diagram means, apart from where it lies. @param {Diagram} diagram */
function meantBy({ id: _id, box: _box, tidy: _tidy, symbols: _symbols, questions: _questions, sure: _sure, ...meant }) {
  return JSON.stringify(meant, (key, value) => (key === "at" || key === "path" ? undefined : value));
}

/** Keeps a panel for each diagram that was run, and shows that of the selected one. */
class Running {
  #findings = h("div", { class: "findings" });
  #waiting = h("p", { class: "notice plain small", role: "status" });
  #body = h("div", { class: "run" });
  element = h("div", { class: "fields" }, this.#findings, this.#waiting, this.#body);
  /** A string says why a module is not there. @type {Map<string, PanelModule | string>} */
  #modules = new Map();
  /** @type {Station[]} */
  #stations = [];
  /** @type {Station | undefined} */
  #shown;
  /** The board whose findings are listed, and for which diagram. @type {unknown} */
  #listed;
  #editor;
  #run;

  /** @param {Editor} editor @param {Runner} run */
  constructor(editor, run) {
    this.#editor = editor;
    this.#run = run;
  }

  update() {
    const { session, panel } = this.#editor;
    const diagram = panel.showing === TITLE ? session.diagram : undefined;
    const name = diagram && session.notations.meaningOf(diagram)?.panel;
    const module = name ? this.#module(name) : "Draw a diagram that can run, or select one.";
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

  /** @param {string} name */
  #module(name) {
    if (!this.#modules.has(name)) {
      this.#modules.set(name, "Loading…");
      load(name)
        .catch((error) => `This panel could not be loaded. Reload the page to try again. ${reason(error)}`)
        .then((module) => this.#modules.set(name, module))
        .then(() => this.update());
    }
    return this.#modules.get(name) ?? "";
  }

  /** @param {Diagram} diagram @param {string} name @param {PanelModule} module */
  #station(diagram, name, module) {
    const { session } = this.#editor;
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

/** The button that opens the run panel. It shows while the selected diagram can run. @param {Editor} editor @param {Runner} run */
export function runButton(editor, run) {
  const { session, panel, shortcuts } = editor;
  const running = new Running(editor, run);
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
  session.on("run", () => panel.showing === TITLE || toggle());
  shortcuts.push({ group: "View", label: "Run the diagram", keys: ["X"], run: toggle });
  return button;
}
