/** The bars round the canvas: tools, views and zoom. */

import { h, setText } from "../lib/dom.js";
import { iconButton } from "../lib/icons.js";
import { fitAll } from "../state/commands.js";
import { capitalised } from "../state/notations.js";

/** @import { Tool, View } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** @type {[View, string][]} */
const VIEWS = [
  ["ink", "I"],
  ["recognised", "R"],
  ["tidy", "D"],
];

/** @param {string} name @param {string} label @param {...Node} children */
export const bar = (name, label, ...children) =>
  h("div", { class: `island bar ${name}`, role: "group", "aria-label": label }, ...children);

const rule = () => h("span", { class: "rule" });

/** @param {Element} button @param {boolean} pressed */
const setPressed = (button, pressed) => button.setAttribute("aria-pressed", String(pressed));

/** @param {Session} session @param {HTMLElement} pens @param {HTMLElement} palette The buttons that open those. */
export function toolBar(session, pens, palette) {
  /** @param {Exclude<Tool, "shape">} tool @param {string} label @param {string} key @returns {[Tool, HTMLElement]} */
  const entry = (tool, label, key) => [tool, iconButton(tool, label, () => session.use(tool), key)];
  /** @type {[Tool, HTMLElement][]} */
  const tools = [
    entry("select", "Select", "V"),
    entry("pan", "Pan", "H"),
    entry("pen", "Pen", "P"),
    ["pen", pens],
    entry("eraser", "Eraser", "E"),
    ["shape", palette],
    entry("connector", "Arrow or wire", "A"),
    entry("text", "Type a label", "T"),
  ];
  const element = bar("tools", "Tools", ...tools.map(([, button]) => button));
  const update = () => {
    for (const [tool, button] of tools) {
      if (button !== pens) setPressed(button, tool === session.tool);
      button.hidden = !session.tools.includes(tool);
    }
    element.hidden = session.tools.length < 2;
  };
  session.on("change", update);
  update();
  return element;
}

/** @param {Session} session @param {HTMLElement} surface */
export function viewBar(session, surface) {
  const { settings, drawing, notations } = session;
  const views = VIEWS.map(([view, key]) => {
    const onclick = () => settings.set({ view });
    return h(
      "button",
      { type: "button", class: "quiet", title: `${capitalised(view)} (${key})`, onclick },
      capitalised(view),
    );
  });
  const titles = Object.entries(notations.table).map(([name, { title }]) => [name, `Only ${title.toLowerCase()}`]);
  const options = [["auto", "Any diagram"], ...titles, ["shapes", "Lines and curves"], ["text", "Handwriting"]];
  let pointed = false;
  const onchange = () => {
    session.perform([{ op: "domain", domain: domain.value }]);
    if (session.view === "ink") settings.set({ view: "recognised" });
    // One who steps through the list by its keys keeps the focus. Otherwise the next key is meant for the canvas.
    if (pointed) surface.focus({ preventScroll: true });
  };
  /** @param {Event} event */
  const used = ({ type }) => {
    pointed = type === "pointerdown";
  };
  const domain = h(
    "select",
    {
      "aria-label": "Kind of diagram",
      title: "How the whole page is read",
      onchange,
      onpointerdown: used,
      onkeydown: used,
    },
    ...options.map(([value, title]) => h("option", { value }, title)),
  );
  const update = () => {
    for (const [i, button] of views.entries()) setPressed(button, VIEWS[i][0] === session.view);
    if (domain.value !== drawing.domain) domain.value = drawing.domain;
    domain.disabled = session.readOnly;
  };
  settings.on("change", update);
  session.on("change", update);
  drawing.on("ink", update);
  update();
  return bar("views", "View", ...views, rule(), domain);
}

/** Zoom, and undo and redo. @param {Session} session */
export function zoomBar(session) {
  const { camera, history } = session;
  const onclick = () => camera.zoomBy(1 / camera.zoom);
  const level = h("button", { type: "button", class: "quiet level wide-only", title: "Zoom to 100%", onclick });
  camera.on("change", () => setText(level, `${Math.round(100 * camera.zoom)}%`));
  const out = iconButton("minus", "Zoom out", () => camera.zoomBy(0.8), "-");
  const closer = iconButton("plus", "Zoom in", () => camera.zoomBy(1.25), "+");
  for (const button of [out, closer]) button.classList.add("wide-only");
  const undo = iconButton("undo", "Undo", () => history.undo(), "Ctrl+Z");
  const redo = iconButton("redo", "Redo", () => history.redo(), "Ctrl+Shift+Z");
  const steps = [rule(), undo, redo];
  const update = () => {
    undo.disabled = !history.canUndo;
    redo.disabled = !history.canRedo;
    for (const each of steps) each.hidden = session.readOnly;
  };
  session.on("change", update);
  history.on("change", update);
  update();
  return bar(
    "zoom",
    "Zoom and history",
    out,
    level,
    closer,
    iconButton("fit", "Fit the drawing", () => fitAll(session), "F"),
    ...steps,
  );
}

/** What only those who study the recogniser need. @param {Session} session @param {import("./menu.js").Menu} menu */
export function addResearchControls(session, menu) {
  const { settings } = session;
  const points = menu.add("research", "points", "Show corners and tangent points", () =>
    settings.set({ points: !settings.values.points }),
  );
  const pause = menu.add("research", "pause", "Pause recognition", () => session.set({ paused: !session.paused }));
  const update = () => {
    setPressed(points, settings.values.points);
    setPressed(pause, session.paused);
  };
  settings.on("change", update);
  session.on("change", update);
  update();
}

/** Says how the tool in hand is used, where that is not plain. @param {Session} session */
export function hint(session) {
  const element = h("p", { class: "hint" });
  session.on("change", () => {
    const { tool, notations, kind, pen } = session;
    /** @type {Partial<Record<Tool, string | false>>} */
    const hints = {
      shape: `${notations.titleOf(kind ?? "")}: tap to place it, or drag to size it.`,
      connector: "Drag from one shape to another. Tap a shape for a loop.",
      pen: pen.kind === "note" && "Note pen: recognition ignores this ink.",
    };
    setText(element, hints[tool] || "");
  });
  return element;
}

/** Says what the fitted lines and the points mean, while they are shown. @param {Session} session */
export function legend(session) {
  /** @param {string} name @param {string} label */
  const entry = (name, label) => h("span", {}, h("i", { class: `key ${name}` }), label);
  const shapes = [entry("line", "Line"), entry("curve", "Curve")];
  const points = [entry("corner", "Corner"), entry("tangent", "Tangent point")];
  const element = h("div", { class: "legend" }, ...shapes, ...points);
  const update = () => {
    for (const each of shapes) each.hidden = session.drawing.domain !== "shapes" || session.view === "ink";
    for (const each of points) each.hidden = !session.settings.values.points && !session.cornering;
  };
  session.settings.on("change", update);
  session.on("change", update);
  session.drawing.on("ink", update);
  update();
  return element;
}
