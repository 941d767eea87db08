/** Loading a meaning's panel by its name. */

import { h, reason } from "../lib/dom.js";

/** @import { Diagram, Part, RunPanel } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/**
 * @typedef {object} PanelModule
 * @property {(bench: import("./bench.js").Bench) => RunPanel} createPanel
 * @property {string} [STYLES] A style sheet in css/run/.
 * @property {(session: Session, part: Part, diagram: Diagram) => HTMLElement | null} [cardSection] Goes on a symbol's card.
 */

/** @type {Map<string, {module: PanelModule | string, loading: Promise<unknown> | null}>} */
const modules = new Map();

/** @param {string} name */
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

/** The module, or a sentence that says why it is not there. @param {string} name @param {() => void} arrived Called later if it is still loading. */
export function loadedPanel(name, arrived) {
  const entry = modules.get(name) ?? { module: "Loading…", loading: null };
  if (!modules.has(name)) {
    modules.set(name, entry);
    entry.loading = load(name)
      .catch((error) => `This panel could not be loaded. Reload the page to try again. ${reason(error)}`)
      .then((module) => Object.assign(entry, { module, loading: null }));
  }
  entry.loading?.then(arrived);
  return entry.module;
}
