import { h, svg } from "./dom.js";

/** Outlines on a grid of 20 by 20. */
const PATHS = {
  pen: "M3.5 16.5l.9-3.7 9-9a2 2 0 0 1 2.8 2.8l-9 9zM12 5.2L14.8 8",
  eraser: "M7.5 16.5l-4-4a1.4 1.4 0 0 1 0-2l7-7a1.4 1.4 0 0 1 2 0l4 4a1.4 1.4 0 0 1 0 2l-7 7M6.5 7.5l6 6M7.5 16.5h9",
  select: "M4.5 3.5l11.5 5.5-5 1.8-2 5.2z",
  pan: "M10 2.5v15M2.5 10h15M8 4.5l2-2 2 2M8 15.5l2 2 2-2M4.5 8l-2 2 2 2M15.5 8l2 2-2 2",
  text: "M4.5 6V4h11v2M10 4v12M7.5 16h5",
  undo: "M7 4.5L3.5 8 7 11.5M3.5 8H12a4 4 0 0 1 0 8H9",
  redo: "M13 4.5L16.5 8 13 11.5M16.5 8H8a4 4 0 0 0 0 8h3",
  menu: "M3.5 5.5h13M3.5 10h13M3.5 14.5h13",
  plus: "M10 4.5v11M4.5 10h11",
  minus: "M4.5 10h11",
  fit: "M3.5 7.5v-4h4M12.5 3.5h4v4M16.5 12.5v4h-4M7.5 16.5h-4v-4",
  points: "M4 16V9.5M6 7h4.5a5.5 5.5 0 0 1 5.5 5.5V16M2 5h4v4H2zM14.2 16a1.8 1.8 0 1 0 3.6 0a1.8 1.8 0 1 0-3.6 0",
  pause: "M7 4.5v11M13 4.5v11",
  play: "M6 4l10 6-10 6z",
  help: "M2.5 10a7.5 7.5 0 1 0 15 0a7.5 7.5 0 1 0-15 0M7.9 8a2.1 2.1 0 1 1 3.2 1.8c-.7.4-1.1.8-1.1 1.5M10 13.9v.1",
  share:
    "M8.5 11.5a3.2 3.2 0 0 0 4.5 0l3-3A3.2 3.2 0 0 0 11.5 4l-.8.8M11.5 8.5a3.2 3.2 0 0 0-4.5 0l-3 3A3.2 3.2 0 0 0 8.5 16l.8-.8",
  download: "M10 3v9.5M6.5 9l3.5 3.5L13.5 9M3.5 13.5v3h13v-3",
  upload: "M10 12.5V3M6.5 6.5L10 3l3.5 3.5M3.5 13.5v3h13v-3",
  copy: "M7.5 7.5h9v9h-9zM12.5 4.5v-1h-9v9h1",
  bin: "M3.5 5.5h13M8 5.5v-2h4v2M5 5.5l.8 11h8.4l.8-11M8.5 9v4.5M11.5 9v4.5",
  close: "M5 5l10 10M15 5L5 15",
  check: "M4.5 10.5L8 14l7.5-8",
  reverse: "M3.5 7h13l-3-3M16.5 13h-13l3 3",
  back: "M12 4.5L6.5 10l5.5 5.5",
  next: "M8 4.5l5.5 5.5L8 15.5",
  grid: "M3.5 3.5h5v5h-5zM11.5 3.5h5v5h-5zM3.5 11.5h5v5h-5zM11.5 11.5h5v5h-5z",
  flag: "M4.5 17V3.5h11L13 7.5l2.5 4h-11",
  person: "M7 6.5a3 3 0 1 0 6 0a3 3 0 1 0-6 0M4 17a6 5 0 0 1 12 0",
  settings:
    "M3.5 6.5h7M14.5 6.5h2M3.5 13.5h2M9.5 13.5h7M10.5 6.5a2 2 0 1 0 4 0a2 2 0 1 0-4 0M5.5 13.5a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
  down: "M5.5 8l4.5 4.5L14.5 8",
  shapes: "M7 11.5H3v-8h8v4M8.5 12.5a4.2 4.2 0 1 0 8.4 0a4.2 4.2 0 1 0-8.4 0",
  connector: "M4 16L16 4M9 4h7v7",
  entry: "M2 10h8M7 7l3 3-3 3M11 10a3.8 3.8 0 1 0 7.6 0a3.8 3.8 0 1 0-7.6 0",
  wire: "M2.5 14.5H10v-9h7.5",
  line: "M3 10h14",
  head: "M3 10h14M13 6l4 4-4 4",
  heads: "M3 10h14M13 6l4 4-4 4M7 6l-4 4 4 4",
  dashed: "M3 10h2.5M8.7 10h2.6M14.5 10H17",
  duplicate: "M7.5 7.5h9v9h-9zM12.5 4.5v-1h-9v9h1M12 10v4M10 12h4",
  tidy: "M3.5 16.5l9-9M14 3v2.5M17 6h-2.5M16.5 3.5l-1 1M10 3.5v1M16.5 10h-1",
  list: "M7.5 5.5h9M7.5 10h9M7.5 14.5h9M3.5 5.5h.1M3.5 10h.1M3.5 14.5h.1",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 20 20", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
}

/**
 * A button that shows only an icon.
 * @param {IconName} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {string} [shortcut] Named in the tooltip.
 */
export function iconButton(name, label, onclick, shortcut) {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return h("button", { type: "button", class: "quiet square", "aria-label": label, title, onclick }, icon(name));
}
