import { svg } from "../lib/dom.js";
import { icon } from "../lib/icons.js";

/** @import { Kind } from "../types.js" */

/** A small picture of a kind, from its own outline. @param {Kind} kind */
export function glyphOf({ family, sourceless, size: [width, height], outline, pins }) {
  if (family !== "node") return icon(family === "wire" ? "wire" : sourceless ? "entry" : "connector");
  // A kind that is placed small is shown small.
  const margin = Math.max(0.12 * width, (56 - Math.max(width, height)) / 2, 4);
  const leads = pins.map(({ at: [x, y] }) => {
    const out = x <= 0 || x >= 1 ? `h${Math.sign(x - 0.5) * 0.1 * width}` : `v${Math.sign(y - 0.5) * 0.1 * width}`;
    return `M${x * width} ${y * height}${out}`;
  });
  const viewBox = `${-margin} ${-margin} ${width + 2 * margin} ${height + 2 * margin}`;
  return svg(
    "svg",
    { class: "icon glyph", viewBox, "aria-hidden": true },
    svg("path", { d: outline + leads.join("") }),
  );
}
