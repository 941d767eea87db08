/** Choosing the pen's kind, colour and width. */

import { fill, h, keepingFocus } from "../lib/dom.js";
import { Popup } from "./popup.js";

/** @import { Pen } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** Each can be read on light and on dark paper. With none, ink has the theme's colour, or its kind's. */
const INKS = {
  Automatic: undefined,
  Blue: "#2f7bf0",
  Red: "#e5383b",
  Green: "#2b9e4b",
  Orange: "#e8800c",
  Purple: "#a64be0",
};
const MARKERS = { Yellow: "#ffd21f", Green: "#4cd964", Blue: "#4dabf7", Pink: "#ff6fb1" };
const LINES = { Thin: 1.2, Medium: undefined, Thick: 4.4 };

/** @type {{title: string, hint: string, pen: Pen, colours: Record<string, string | undefined>, widths: Record<string, number | undefined>}[]} */
const PENS = [
  { title: "Diagram pen", hint: "Its ink is recognised.", pen: {}, colours: INKS, widths: LINES },
  {
    title: "Note pen",
    hint: "Recognition ignores it.",
    pen: { kind: "note", colour: INKS.Red },
    colours: INKS,
    widths: LINES,
  },
  {
    title: "Highlighter",
    hint: "Recognition ignores it.",
    pen: { kind: "highlighter", colour: MARKERS.Yellow, width: 16 },
    colours: MARKERS,
    widths: { Thin: 9, Medium: 16, Thick: 26 },
  },
];

/** @param {Pen} pen @param {number} [size] In pixels. */
function dotOf({ colour }, size = 16) {
  const dot = h("i", { class: "dot" });
  Object.assign(dot.style, { background: colour ?? "", width: `${size}px`, height: `${size}px` });
  return dot;
}

/** @param {Session} session */
export function penChooser(session) {
  const button = h("button", {
    type: "button",
    class: "quiet square",
    "aria-label": "Pen style",
    title: "Colour, width, note pen and highlighter",
  });
  const element = h("div", { class: "pens fields", role: "group", "aria-label": "Pen style" });
  /** Each kind of pen keeps its own colour and width. */
  const pens = PENS.map(({ pen }) => pen);
  /** @param {number} index @param {Pen} [changes] */
  const take = (index, changes) => {
    pens[index] = Object.fromEntries(Object.entries({ ...pens[index], ...changes }).filter(([, value]) => value));
    session.set({ pen: pens[index] });
    session.use("pen");
    keepingFocus(element, show);
  };
  const show = () => {
    const { pen } = session;
    const index = PENS.findIndex((each) => each.pen.kind === pen.kind);
    const { hint, colours, widths } = PENS[index];
    /** @param {string} name @param {boolean} pressed @param {Pen} changes @param {Node} dot */
    const swatch = (name, pressed, changes, dot) =>
      h(
        "button",
        {
          type: "button",
          class: "quiet square",
          "aria-label": name,
          title: name,
          "aria-pressed": pressed,
          onclick: () => take(index, changes),
        },
        dot,
      );
    const kinds = PENS.map(({ title }, i) =>
      h("button", { type: "button", class: "quiet", "aria-pressed": i === index, onclick: () => take(i) }, title),
    );
    const inks = Object.entries(colours).map(([name, colour]) =>
      swatch(name, colour === pen.colour, { colour }, dotOf({ colour })),
    );
    const lines = Object.entries(widths).map(([name, width], i) =>
      swatch(name, width === pen.width, { width }, dotOf(pen, 4 + 4 * i)),
    );
    fill(
      element,
      ...[kinds, inks].map((row) => h("div", { class: "options" }, ...row)),
      h("div", { class: "options" }, ...lines, h("span", { class: "muted small push" }, hint)),
    );
    fill(button, dotOf(pen));
    button.dataset.pen = pen.kind ?? "pen";
  };
  show();
  return new Popup(button, element);
}
