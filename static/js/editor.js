/** Puts the editor together. It knows nothing of the server: a back end carries edits out and results in. */

import { listenToClipboard, pasteClipboard } from "./input/clipboard.js";
import { listenToKeys, shortcutsOf } from "./input/keys.js";
import { Pointers } from "./input/pointers.js";
import { Tools } from "./input/tools.js";
import { h } from "./lib/dom.js";
import { Renderer } from "./render/renderer.js";
import { runButton } from "./run/running.js";
import { fitAll } from "./state/commands.js";
import { mendings } from "./state/correcting.js";
import { grow } from "./state/geometry.js";
import { Session } from "./state/session.js";
import { checksButton } from "./ui/checks.js";
import { press } from "./ui/choices.js";
import { Inspector } from "./ui/inspector.js";
import { Menu } from "./ui/menu.js";
import { outline } from "./ui/outline.js";
import { Panel } from "./ui/panel.js";
import { penChooser } from "./ui/pens.js";
import { QuestionBubble } from "./ui/question.js";
import { shapePalette } from "./ui/shape-palette.js";
import { openHelp, openSettings } from "./ui/sheets.js";
import { toasts } from "./ui/toasts.js";
import { addResearchControls, bar, hint, legend, toolBar, viewBar, zoomBar } from "./ui/toolbars.js";
import { labelEditor } from "./ui/typing.js";

/** @import { Backend, Box, Stroke } from "./types.js" */
/** @import { SessionOptions } from "./state/session.js" */

/** @typedef {ReturnType<typeof mountEditor>} Editor */

/** The space that is kept free beside the bars when the drawing is fitted, in pixels. The top holds a frame's title. */
const MARGIN = { side: 28, top: 56, bottom: 28 };

/**
 * Fills an element, which needs a height and css/editor.css, with the canvas and its tools.
 * docs/editor.md shows how a page adds to it.
 * @param {HTMLElement} root
 * @param {SessionOptions & {backend: Backend, keys?: boolean}} options Of several editors on a page, only one should take its `keys`.
 */
export function mountEditor(root, { backend, keys = true, ...options }) {
  const session = new Session(options);
  const renderer = new Renderer(session);
  const surface = renderer.element;
  const pointers = new Pointers(surface, session, new Tools(session, renderer));
  const [menu, panel, card, question] = [new Menu(), new Panel(), new Inspector(session), new QuestionBubble(session)];
  const [palette, pens] = [shapePalette(session, surface), penChooser(session)];

  const shortcuts = shortcutsOf(session);
  const help = () => openHelp(shortcuts);
  const choose = (/** @type {number} */ number) => press(card.element, number) || press(question.element, number);
  shortcuts.push(
    { group: "Tools", label: "Shapes", keys: ["S"], run: () => session.editable && palette.open(true) },
    {
      group: "Correct",
      label: "Give an answer",
      keys: [..."123456789"],
      shown: "1 to 9",
      run: ({ key }) => choose(Number(key)),
    },
    { group: "Correct", label: "It is right as it is read", keys: ["Y"], run: () => press(question.element, 1) },
    { group: "View", label: "This sheet", keys: ["?"], run: help },
  );
  if (keys) listenToKeys(session, pointers, shortcuts);
  if (keys) listenToClipboard(session, pointers);
  if (session.editable) menu.add("editor", "copy", "Paste", () => pasteClipboard(session));
  menu.add("editor", "settings", "Settings", () => openSettings(session.settings));
  menu.add("editor", "help", "Shortcuts and gestures", help);
  addResearchControls(session, menu);

  /** Where a page puts its own controls: beside the menu, at the top right, and above the tools. */
  const slots = {
    start: h("div", { class: "island bar start" }, menu.button),
    end: h("div", { class: "island bar end" }, session.runner && runButton(session, session.runner, panel, shortcuts)),
    above: h("div", { class: "above" }, legend(session), hint(session), toasts(session)),
  };
  const chrome = h(
    "div",
    { class: "chrome" },
    slots.start,
    viewBar(session, surface),
    slots.end,
    h("div", { class: "middle" }, slots.above, card.element, panel.element),
    zoomBar(session),
    toolBar(session, pens.button, palette.button),
    bar("recognition", "Recognition", checksButton(session, panel)),
  );
  surface.append(h("div", { class: "asking-layer" }, question.ring, question.element));
  root.classList.add("editor");
  root.append(
    surface,
    outline(session),
    labelEditor(session, surface),
    chrome,
    menu.element,
    pens.element,
    palette.element,
  );

  session.camera.covered = () => coverOf(root, slots.above);
  renderer.measure();
  // Someone who started to draw before the ink arrived must not have the page pulled from under the pen.
  session.drawing.on("loaded", () => !session.busy && !session.history.canUndo && fitAll(session));
  panel.on("change", () => {
    const box = panel.showing && (session.diagram?.box ?? session.extent);
    if (box) session.camera.reveal(grow(box, 12 / session.camera.zoom));
  });
  session.on("board", () => {
    const changes = session.readOnly || session.outdated ? [] : mendings(session);
    // It is no step of the user's, so it is kept out of the history.
    if (changes.length) session.drawing.submit(changes);
  });
  relayWetInk(session, backend);
  backend.start(session.drawing);

  /** Opens Run on a diagram, by default the selected one, and has its panel play a request. @param {object} [request] @param {string} [diagram] An id. */
  const run = (request, diagram) => {
    session.choose(session.board.diagrams.find(({ id }) => id === diagram));
    session.emit("run", request);
  };
  /** Gives the side panel more content, with a button at the top right. Gives what opens it. @param {string} title @param {HTMLElement} content */
  const addPanel = (title, content) => {
    slots.end.prepend(panel.buttonFor(title, content));
    return () => panel.show(title, content);
  };
  return { root, session, menu, panel, slots, shortcuts, run, addPanel };
}

/** @param {HTMLElement} root @param {HTMLElement} free The element that takes the room left by bars and panel. @returns {Box} */
function coverOf(root, free) {
  const [all, clear] = [root.getBoundingClientRect(), free.getBoundingClientRect()];
  return [
    clear.left - all.left + MARGIN.side,
    clear.top - all.top + MARGIN.top,
    all.right - clear.right + MARGIN.side,
    all.bottom - clear.bottom + MARGIN.bottom,
  ];
}

/** @param {Session} session @param {Backend} backend */
function relayWetInk(session, backend) {
  /** @type {Stroke | undefined} */
  let last;
  session.on("wet", () => {
    const stroke = session.readOnly ? undefined : session.wet.stroke;
    // A tap, a palm or a scribble is never added, so others must be told to drop it.
    if (last && last.id !== stroke?.id && !session.drawing.strokes.has(last.id))
      backend.relay?.({ id: last.id, x: [], y: [] });
    if (stroke) backend.relay?.(stroke);
    last = stroke;
  });
}
