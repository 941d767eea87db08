import { counted, h, setText } from "../lib/dom.js";
import { Keyed } from "../render/keyed.js";
import { titleOf } from "../state/kinds.js";

/** @import { Part } from "../types.js" */
/** @import { Diagram } from "../state/diagram.js" */
/** @import { Session } from "../state/session.js" */

/** The outline waits for a pause in drawing, so that a screen reader does not announce every stroke. */
const SETTLE_MS = 400;

/** @param {Diagram} diagram @param {Part} part */
function sentenceOf(diagram, part) {
  const doubt = part.doubtful || diagram.labelsOf(part).some((label) => label.doubtful) ? " (doubtful)" : "";
  if (!diagram.isArrow(part)) return `${diagram.nameOf(part)}${doubt}`;
  const [source, target] = [part.source, part.target]
    .map((id) => diagram.part(id))
    .map((node) => (node ? diagram.nameOf(node) : "nothing"));
  const words = diagram.wordsOf(part);
  const from = diagram.kinds.sourceless.includes(part.kind) ? "" : ` from ${source}`;
  return `${titleOf(part.kind)}${words && ` “${words}”`}${from} to ${target}${doubt}`;
}

/** @param {Session} session @returns {{key: string, kind: string, text: string}[]} */
function linesOf({ diagram, drawing }) {
  const { parts, result, problems } = diagram;
  const loose = parts.filter((part) => part.kind === "other" || (part.kind === "text" && !part.owner));
  const listed = [
    ...parts.filter((part) => diagram.isNode(part)),
    ...parts.filter((part) => diagram.isArrow(part)),
    ...loose,
  ];
  const shapes = diagram.domain === "shapes" ? drawing.pick(result.strokes) : [];
  return [
    ...listed.map((part) => ({ key: part.id, kind: part.kind, text: sentenceOf(diagram, part) })),
    ...shapes.map((stroke, i) => {
      const kinds = diagram.analysisOf(stroke)?.primitives.map(({ kind }) => kind) ?? [];
      return { key: stroke.id, kind: "shape", text: `Shape ${i + 1}: ${kinds.join(", ")}` };
    }),
    ...(result.circuit?.inputs ?? []).map(({ name }) => ({ key: name, kind: "input", text: `Input ${name}` })),
    ...(result.circuit?.outputs ?? []).map(({ name, formula }) => ({
      key: name,
      kind: "output",
      text: `Output ${name}${formula ? ` = ${formula}` : ""}`,
    })),
    ...problems.map(({ message }, i) => ({ key: `${i}`, kind: "problem", text: `Problem: ${message}` })),
  ];
}

/** The diagram in words, for screen readers. @param {Session} session */
export function outline(session) {
  const summary = h("p", { role: "status" });
  const lines = new Keyed(
    h("ul"),
    (/** @type {ReturnType<typeof linesOf>[0]} */ { key, text }) => `${key} ${text}`,
    ({ kind, text }) => h("li", { "data-kind": kind }, text),
  );
  const update = () => {
    if (session.busy) return schedule();
    const { diagram } = session;
    const nodes = counted(diagram.parts.filter((part) => diagram.isNode(part)).length, "node");
    const arrows = diagram.kinds.arrows.length
      ? `, ${counted(diagram.parts.filter((part) => diagram.isArrow(part)).length, "arrow")}`
      : "";
    const contents = diagram.kinds.nodes.length ? nodes + arrows : counted(diagram.known.size, "stroke");
    setText(summary, diagram.known.size ? `${titleOf(diagram.domain)}: ${contents}.` : "The drawing is empty.");
    lines.update(linesOf(session));
  };
  let timer = 0;
  const schedule = () => {
    clearTimeout(timer);
    timer = setTimeout(update, SETTLE_MS);
  };
  session.on("diagram", schedule);
  return h(
    "section",
    { class: "outline visually-hidden", "aria-label": "Outline of the diagram" },
    summary,
    lines.parent,
  );
}
