import { counted, h, setText } from "../lib/dom.js";
import { Keyed } from "../render/keyed.js";
import { capitalised, OTHER, TEXT } from "../state/notations.js";

/** @import { Diagram, Part } from "../types.js" */
/** @import { Board } from "../state/board.js" */
/** @import { Session } from "../state/session.js" */

/** The outline waits for a pause in drawing, so that a screen reader does not announce every stroke. */
const SETTLE_MS = 400;

/** @param {Board} board @param {Part} part */
function sentenceOf(board, part) {
  const doubt = part.doubtful || board.labelsOf(part).some((label) => label.doubtful) ? " (doubtful)" : "";
  if (!board.isArrow(part)) return `${board.nameOf(part)}${doubt}`;
  const [source, target] = [part.source, part.target]
    .map((id) => board.part(id))
    .map((node) => (node ? board.nameOf(node) : "nothing"));
  const words = board.wordsOf(part);
  const from = board.kindOf(part)?.sourceless ? "" : ` from ${source}`;
  return `${board.notations.titleOf(part.kind)}${words && ` “${words}”`}${from} to ${target}${doubt}`;
}

/** @param {Session} session @returns {{key: string, kind: string, text: string}[]} */
function linesOf({ board, drawing }) {
  const { parts, result, problems, questions } = board;
  const loose = parts.filter((part) => part.kind === OTHER || (part.kind === TEXT && !part.owner));
  const listed = [
    ...parts.filter((part) => board.isNode(part)),
    ...parts.filter((part) => board.isArrow(part)),
    ...loose,
  ];
  /** @param {string} side @returns {{name: string, formula?: string}[]} */
  const portsOf = (side) => board.diagrams.flatMap(({ circuit }) => circuit?.[side] ?? []);
  const shapes = board.domain === "shapes" ? drawing.pick(result.strokes) : [];
  return [
    ...listed.map((part) => ({ key: part.id, kind: part.kind, text: sentenceOf(board, part) })),
    ...shapes.map((stroke, i) => {
      const kinds = board.analysisOf(stroke)?.primitives.map(({ kind }) => kind) ?? [];
      return { key: stroke.id, kind: "shape", text: `Shape ${i + 1}: ${kinds.join(", ")}` };
    }),
    ...portsOf("inputs").map(({ name }) => ({ key: name, kind: "input", text: `Input ${name}` })),
    ...portsOf("outputs").map(({ name, formula }) => ({
      key: name,
      kind: "output",
      text: `Output ${name}${formula ? ` = ${formula}` : ""}`,
    })),
    ...questions.map(({ id, message }) => ({ key: id, kind: "question", text: `Question: ${message}` })),
    ...problems.map(({ message }, i) => ({ key: `${i}`, kind: "problem", text: `Problem: ${message}` })),
  ];
}

/** @param {Board} board @param {Diagram} diagram */
function summaryOf(board, diagram) {
  const parts = diagram.symbols.flatMap((id) => board.part(id) ?? []);
  const [nodes, arrows] = [parts.filter((part) => board.isNode(part)), parts.filter((part) => board.isArrow(part))];
  return `${board.notations.nameOf(diagram)}: ${counted(nodes.length, "node")}${arrows.length ? `, ${counted(arrows.length, "arrow")}` : ""}.`;
}

/** The board in words, for screen readers. @param {Session} session */
export function outline(session) {
  const summary = h("p", { role: "status" });
  const lines = new Keyed(
    h("ul"),
    (/** @type {ReturnType<typeof linesOf>[0]} */ { key, text }) => `${key} ${text}`,
    ({ kind, text }) => h("li", { "data-kind": kind }, text),
  );
  const update = () => {
    if (session.busy) return schedule();
    const { board } = session;
    const bare = board.known.size
      ? `${capitalised(board.notations.table[board.domain] ? "notes" : board.domain)}: ${counted(board.known.size, "stroke")}.`
      : "The drawing is empty.";
    setText(summary, board.diagrams.map((diagram) => summaryOf(board, diagram)).join(" ") || bare);
    lines.update(linesOf(session));
  };
  let timer = 0;
  const schedule = () => {
    clearTimeout(timer);
    timer = setTimeout(update, SETTLE_MS);
  };
  session.on("board", schedule);
  return h(
    "section",
    { class: "outline visually-hidden", "aria-label": "Outline of the diagram" },
    summary,
    lines.parent,
  );
}
