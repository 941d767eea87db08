/** Puts the editor together. It knows nothing of the server: a back end carries edits out and results in. */

import { listenToKeys, shortcutsOf } from "./input/keys.js";
import { Pointers } from "./input/pointers.js";
import { Tools } from "./input/tools.js";
import { h } from "./lib/dom.js";
import { Renderer } from "./render/renderer.js";
import { fitAll } from "./state/commands.js";
import { Session } from "./state/session.js";
import { checksButton } from "./ui/checks.js";
import { Inspector } from "./ui/inspector.js";
import { Menu } from "./ui/menu.js";
import { outline } from "./ui/outline.js";
import { Panel } from "./ui/panel.js";
import { openHelp, openSettings } from "./ui/sheets.js";
import { toasts } from "./ui/toasts.js";
import { legend, recognitionBar, toolBar, viewBar, zoomBar } from "./ui/toolbars.js";
import { labelEditor } from "./ui/typing.js";

/** @import { Backend, Box, DomainKinds, Stroke } from "./types.js" */

/** @typedef {ReturnType<typeof mountEditor>} Editor */

/** The space that is kept free beside the bars when the drawing is fitted, in pixels. */
const MARGIN = 24;

/**
 * Fills an element, which needs a height and css/editor.css, with the canvas and its tools.
 * @param {HTMLElement} root
 * @param {object} options
 * @param {Backend} options.backend
 * @param {Record<string, DomainKinds>} options.domains
 * @param {Record<string, import("./types.js").Notation>} [options.notations]
 * @param {{strokes: number, points: number}} [options.limits]
 * @param {boolean} [options.readOnly]
 * @param {boolean} [options.frozenInk] The ink can be corrected but not changed.
 * @param {boolean} [options.keys] Whether it takes the page's keys. Of several editors on a page, only one should.
 */
export function mountEditor(root, { backend, domains, notations, limits, readOnly, frozenInk, keys = true }) {
  const session = new Session({ domains, notations, limits, readOnly, frozenInk });
  const renderer = new Renderer(session);
  const pointers = new Pointers(renderer.element, session, new Tools(session, renderer));
  const [menu, panel, inspector] = [new Menu(), new Panel(), new Inspector(session)];

  const shortcuts = shortcutsOf(session);
  const help = () => openHelp(shortcuts);
  const choose = (/** @type {KeyboardEvent} */ event) => inspector.choose(Number(event.key));
  shortcuts.push(
    { group: "Correct", label: "Choose a runner-up", keys: [..."123456789"], shown: "1 to 9", run: choose },
    { group: "View", label: "This sheet", keys: ["?"], run: help },
  );
  if (keys) listenToKeys(session, pointers, shortcuts);
  menu.add("editor", "settings", "Settings", () => openSettings(session.settings));
  menu.add("editor", "help", "Shortcuts and gestures", help);

  /** Where a page puts its own controls: beside the menu, at the top right, and above the tools. */
  const slots = {
    start: h("div", { class: "island bar start" }, menu.button, menu.popover),
    end: h("div", { class: "island bar end" }),
    above: h("div", { class: "above" }, legend(session), toasts(session)),
  };
  const middle = h("div", { class: "middle" }, slots.above, panel.element);
  const recognition = recognitionBar(session, checksButton(session, panel));
  const chrome = h(
    "div",
    { class: "chrome" },
    slots.start,
    viewBar(session),
    slots.end,
    middle,
    zoomBar(session),
    toolBar(session),
    recognition,
  );
  root.classList.add("editor");
  root.append(renderer.element, outline(session), inspector.element, labelEditor(session, renderer.element), chrome);

  session.camera.covered = () => coverOf(root, slots.above);
  renderer.measure();
  // Someone who started to draw before the ink arrived must not have the page pulled from under the pen.
  session.drawing.on("loaded", () => !session.busy && !session.history.canUndo && fitAll(session));
  panel.on("change", () => {
    const box = panel.showing && session.extent;
    if (box) session.camera.reveal(box);
  });
  relayWetInk(session, backend);
  backend.start(session.drawing);
  return { root, session, menu, panel, slots, shortcuts };
}

/** @param {HTMLElement} root @param {HTMLElement} free The element that takes the room left by bars and panel. @returns {Box} */
function coverOf(root, free) {
  const [all, clear] = [root.getBoundingClientRect(), free.getBoundingClientRect()];
  return [
    clear.left - all.left + MARGIN / 2,
    clear.top - all.top + MARGIN,
    all.right - clear.right + MARGIN / 2,
    all.bottom - clear.bottom + MARGIN,
  ];
}

/** @param {Session} session @param {Backend} backend */
function relayWetInk(session, backend) {
  /** @type {Stroke | undefined} */
  let last;
  session.on("wet", () => {
    const { stroke } = session.wet;
    // A tap, a palm or a scribble is never added, so others must be told to drop it.
    if (last && last.id !== stroke?.id && !session.drawing.strokes.has(last.id))
      backend.relay?.({ id: last.id, x: [], y: [] });
    if (stroke) backend.relay?.(stroke);
    last = stroke;
  });
}
