/** The list of what needs a look: problems, doubtful symbols and lapsed corrections. */

import { fill, h, setText } from "../lib/dom.js";
import { visit } from "../state/commands.js";
import { withdraw } from "../state/corrections.js";
import { lapseOf, visitProblem } from "../state/marks.js";

/** @import { Session } from "../state/session.js" */
/** @import { Panel } from "./panel.js" */

const TITLE = "To check";
/** The most rows of one sort. More appear as these are dealt with. */
const MOST = 100;

/** @param {string} type @param {string} sign @param {string} text @param {() => unknown} onclick */
function row(type, sign, text, onclick) {
  const badge = h("span", { class: `sign ${type}`, "aria-hidden": true }, sign);
  return h("button", { type: "button", class: "quiet finding", onclick }, badge, h("span", {}, text));
}

/** A button for each problem, which goes to its place. @param {Session} session @param {import("../types.js").Problem[]} problems */
export function problemRows(session, problems) {
  return problems
    .slice(0, MOST)
    .map((problem) => row("problem", "!", problem.message, () => visitProblem(session, problem)));
}

/** What stands in the way of running a diagram. @param {Session} session @param {import("../types.js").Diagram} diagram */
export function findingRows(session, diagram) {
  return problemRows(session, diagram.problems);
}

/** @param {Session} session */
function rows(session) {
  const { board } = session;
  const doubts = board.doubts
    .slice(0, MOST)
    .map((part) => row("doubt", "?", `Is this right? ${board.nameOf(part)}`, () => visit(session, part)));
  const lapsed = board.lapsed
    .slice(0, MOST)
    .map((said) => row("lapsed", "×", `${lapseOf(said)} Dismiss it.`, () => session.perform(withdraw([said]))));
  return [
    ...problemRows(session, board.problems),
    ...doubts,
    ...lapsed,
    doubts.length > 0 &&
      h("p", { class: "muted small keys-only" }, h("kbd", {}, "N"), " goes to the next doubtful symbol."),
  ];
}

/** The button that counts them and opens the list. @param {Session} session @param {Panel} panel */
export function checksButton(session, panel) {
  const list = h("div", { class: "findings" });
  const button = h("button", {
    type: "button",
    class: "quiet checks",
    hidden: true,
    onclick: () => panel.toggle(TITLE, list),
  });
  const update = () => {
    const { problems, doubts, lapsed } = session.board;
    const count = problems.length + doubts.length + lapsed.length;
    button.hidden = count === 0;
    button.ariaExpanded = String(panel.showing === TITLE);
    setText(button, `${count} to check`);
    if (panel.showing === TITLE)
      fill(list, ...(count ? rows(session) : [h("p", { class: "empty" }, "Nothing is left to check.")]));
  };
  session.on("board", update);
  panel.on("change", update);
  return button;
}
