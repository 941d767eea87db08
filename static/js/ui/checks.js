/** The list of what needs a look: questions, problems and lapsed corrections. */

import { fill, h, setText } from "../lib/dom.js";
import { visitQuestion } from "../state/correcting.js";
import { withdraw } from "../state/corrections.js";
import { lapseOf, visitProblem } from "../state/marks.js";

/** @import { Session } from "../state/session.js" */
/** @import { Panel } from "./panel.js" */

const TITLE = "To check";
/** The most rows of one sort. More appear as these are dealt with. */
const MOST = 100;
/** Questions above a run panel, which must stay in sight. */
const MOST_ABOVE_RUN = 3;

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

/** @param {Session} session @param {import("../types.js").Question[]} questions */
function questionRows(session, questions) {
  return questions
    .slice(0, MOST)
    .map((question) => row("doubt", "?", question.message, () => visitQuestion(session, question)));
}

/** What stands in the way of running a diagram, or of trusting its answers. @param {Session} session @param {import("../types.js").Diagram} diagram */
export function findingRows(session, diagram) {
  return [
    ...problemRows(session, diagram.problems),
    ...questionRows(session, diagram.questions.slice(0, MOST_ABOVE_RUN)),
  ];
}

/** @param {Session} session */
function rows(session) {
  const { questions, problems, lapsed } = session.board;
  return [
    ...questionRows(session, questions),
    ...problemRows(session, problems),
    ...lapsed
      .slice(0, MOST)
      .map((said) =>
        row("lapsed", "×", `${lapseOf(session, said)} Dismiss it.`, () => session.perform(withdraw([said]))),
      ),
    questions.length > 0 &&
      h("p", { class: "muted small keys-only" }, h("kbd", {}, "N"), " goes to the next question."),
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
    const { problems, questions, lapsed } = session.board;
    const count = problems.length + questions.length + lapsed.length;
    button.hidden = count === 0;
    button.setAttribute("aria-expanded", String(panel.showing === TITLE));
    setText(button, `${count} to check`);
    if (panel.showing === TITLE)
      fill(list, ...(count ? rows(session) : [h("p", { class: "empty" }, "Nothing is left to check.")]));
  };
  session.on("board", update);
  panel.on("change", update);
  return button;
}
