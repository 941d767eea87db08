/** The help sheet and the settings. */

import { h } from "../lib/dom.js";
import { openDialog } from "./dialog.js";

/** @import { Shortcut } from "../input/keys.js" */
/** @import { Settings } from "../state/settings.js" */

const GESTURES = [
  ["Place a shape", "Pick it under Shapes, then tap or drag"],
  ["Connect shapes", "Drag with the arrow tool, or from a selected shape's dots"],
  ["Correct a symbol", "Tap it with the select tool"],
  ["Change a diagram", "Tap the title of its frame"],
  ["Group strokes, or split a diagram", "Lasso with the select tool"],
  ["Type a label", "Double-click a node, an arrow or a blank spot"],
  ["Erase", "Scribble over ink, or turn the pen over"],
  ["Pan and zoom", "Two fingers, or the wheel and Ctrl + wheel"],
];

/** @param {string} title @param {(string | Node)[][]} rows */
function section(title, rows) {
  const entries = rows.map(([term, meaning]) => h("div", {}, h("dt", {}, term), h("dd", {}, meaning)));
  return h("section", {}, h("h3", {}, title), h("dl", {}, ...entries));
}

/** @param {Shortcut[]} shortcuts */
export function openHelp(shortcuts) {
  const modifier = /Mac|iPad|iPhone/.test(navigator.userAgent) ? "⌘" : "Ctrl";
  const groups = [...new Set(shortcuts.map(({ group }) => group))].map((group) => {
    const rows = shortcuts.filter((shortcut) => shortcut.group === group);
    return section(
      group,
      rows.map(({ label, keys, shown }) => [label, h("kbd", {}, (shown ?? keys[0]).replace("Mod", modifier))]),
    );
  });
  openDialog(
    "Shortcuts and gestures",
    section("Gestures", GESTURES),
    h("div", { class: "columns" }, ...groups),
  ).classList.add("help");
}

/** @param {Settings} settings */
export function openSettings(settings) {
  /** @param {"pressure" | "scribble"} name @param {string} label @param {string} hint */
  const toggle = (name, label, hint) => {
    /** @type {HTMLInputElement} */
    const box = h("input", {
      type: "checkbox",
      checked: settings.values[name],
      onchange: () => settings.set({ [name]: box.checked }),
    });
    return h("label", { class: "toggle" }, box, h("span", {}, label, h("span", { class: "helptext" }, hint)));
  };
  const themes = [
    ["", "As the system"],
    ["light", "Light"],
    ["dark", "Dark"],
  ].map(([value, label]) => h("option", { value, selected: value === settings.values.theme }, label));
  const onchange = () => {
    document.documentElement.dataset.theme = theme.value;
    settings.set({ theme: theme.value });
  };
  const theme = h("select", { onchange }, ...themes);
  const { finger, penOnly } = settings.values;
  const fingers = [
    h("option", { value: "" }, "Draws until a pen has been used"),
    h("option", { value: "never", selected: penOnly }, "Never draws: pen only"),
    h("option", { value: "always", selected: finger && !penOnly }, "Always draws"),
  ];
  /** @type {HTMLSelectElement} */
  const touch = h(
    "select",
    { onchange: () => settings.set({ penOnly: touch.value === "never", finger: touch.value === "always" }) },
    ...fingers,
  );
  openDialog(
    "Settings",
    h("label", {}, "Theme", theme),
    h("label", {}, "A finger", touch),
    toggle("pressure", "Show pen pressure", "It is stored either way."),
    toggle("scribble", "Scribble to erase", "A zigzag over ink takes it out."),
  );
}
