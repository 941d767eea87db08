/** The bars round the canvas: tools, views, zoom and recognition. */

import { h, setText } from "../lib/dom.js";
import { iconButton } from "../lib/icons.js";
import { fitAll } from "../state/commands.js";
import { titleOf } from "../state/kinds.js";

/** @import { Tool, View } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** @type {[Tool, string, string][]} */
const TOOLS = [
  ["pen", "Pen", "P"],
  ["eraser", "Eraser", "E"],
  ["select", "Select", "V"],
  ["text", "Type a label", "T"],
  ["pan", "Pan", "H"],
];

/** @type {[View, string][]} */
const VIEWS = [
  ["ink", "I"],
  ["recognised", "R"],
  ["tidy", "D"],
];

/** @param {string} name @param {string} label @param {...Node} children */
const bar = (name, label, ...children) =>
  h("div", { class: `island bar ${name}`, role: "group", "aria-label": label }, ...children);

const rule = () => h("span", { class: "rule" });

/** @param {Session} session */
export function toolBar(session) {
  const { history } = session;
  const tools = TOOLS.map(([tool, label, key]) => iconButton(tool, label, () => session.use(tool), key));
  const undo = iconButton("undo", "Undo", () => history.undo(), "Ctrl+Z");
  const redo = iconButton("redo", "Redo", () => history.redo(), "Ctrl+Shift+Z");
  const element = bar("tools", "Tools", ...tools, rule(), undo, redo);
  const update = () => {
    for (const [i, button] of tools.entries()) {
      button.ariaPressed = String(TOOLS[i][0] === session.tool);
      button.hidden = !session.tools.includes(TOOLS[i][0]);
    }
    undo.disabled = !history.canUndo;
    redo.disabled = !history.canRedo;
    element.hidden = session.readOnly;
  };
  session.on("change", update);
  history.on("change", update);
  update();
  return element;
}

/** @param {Session} session */
export function viewBar(session) {
  const { settings, drawing } = session;
  const views = VIEWS.map(([view, key]) => {
    const onclick = () => settings.set({ view });
    return h("button", { type: "button", class: "quiet", title: `${titleOf(view)} (${key})`, onclick }, titleOf(view));
  });
  const names = new Set(["auto", ...Object.keys(session.domains), "shapes", "text"]);
  const options = [...names].map((name) => h("option", { value: name }, titleOf(name)));
  const onchange = () => {
    session.perform([{ op: "domain", domain: domain.value }]);
    if (session.view === "ink") settings.set({ view: "recognised" });
  };
  const domain = h("select", { "aria-label": "Kind of diagram", onchange }, ...options);
  const update = () => {
    for (const [i, button] of views.entries()) button.ariaPressed = String(VIEWS[i][0] === session.view);
    const found = drawing.domain === "auto" && drawing.strokes.size > 0 && session.board.domain !== "auto";
    setText(options[0], found ? `Auto: ${session.board.domain}` : titleOf("auto"));
    if (domain.value !== drawing.domain) domain.value = drawing.domain;
    domain.disabled = session.readOnly;
  };
  settings.on("change", update);
  session.on("board change", update);
  drawing.on("ink", update);
  update();
  return bar("views", "View", ...views, rule(), domain);
}

/** @param {Session} session */
export function zoomBar(session) {
  const { camera } = session;
  const onclick = () => camera.zoomBy(1 / camera.zoom);
  const level = h("button", { type: "button", class: "quiet level wide-only", title: "Zoom to 100%", onclick });
  camera.on("change", () => setText(level, `${Math.round(100 * camera.zoom)}%`));
  const out = iconButton("minus", "Zoom out", () => camera.zoomBy(0.8), "-");
  const closer = iconButton("plus", "Zoom in", () => camera.zoomBy(1.25), "+");
  for (const button of [out, closer]) button.classList.add("wide-only");
  return bar(
    "zoom",
    "Zoom",
    out,
    level,
    closer,
    iconButton("fit", "Fit the drawing", () => fitAll(session), "F"),
  );
}

/** @param {Session} session @param {HTMLElement} checks The button that opens the list of doubts. */
export function recognitionBar(session, checks) {
  const { settings } = session;
  const togglePoints = () => settings.set({ points: !settings.values.points });
  const points = iconButton("points", "Show corners and tangent points", togglePoints, "C");
  const pause = iconButton("pause", "Pause recognition", () => session.set({ paused: !session.paused }), "L");
  const update = () => {
    points.ariaPressed = String(settings.values.points);
    pause.ariaPressed = String(session.paused);
  };
  settings.on("change", update);
  session.on("change", update);
  update();
  return bar("recognition", "Recognition", checks, points, pause);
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
