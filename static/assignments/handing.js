/** The dialog in which a student sees how their drawing was read, and hands it in. */

import { counted, fill, h, reason, setText } from "../js/lib/dom.js";
import { Unreachable } from "../js/lib/http.js";
import { newId } from "../js/lib/ids.js";
import { config, editor, saved } from "../js/pages/editor.js";
import { findingRows } from "../js/ui/checks.js";
import { openDialog } from "../js/ui/dialog.js";
import { call, pause } from "./api.js";

/** @import { Work } from "./types.js" */

const RETRIES = [1000, 2000, 4000];
const { session, panel } = editor;

/** The diagrams that could be the answer. @param {Work} work */
const candidates = (work) => session.board.diagrams.filter(({ domain }) => domain === work.domain);

/** The selected diagram if it could be the answer, and else the first that could. @param {Work} work */
export const answerTo = (work) => candidates(work).find((each) => each === session.diagram) ?? candidates(work).at(0);

/** The key makes it safe to send again when the answer is lost on its way back. @param {Work} work @param {string} key */
async function send(work, key) {
  await saved();
  // With no reading in the dialog, the student has chosen no diagram.
  const json = { key, revision: session.drawing.rev, diagram: session.outdated ? "" : (answerTo(work)?.id ?? "") };
  for (const wait of [...RETRIES, 0]) {
    try {
      return await call(`/api/exercises/${work.exercise}/hand-ins`, { csrf: config.csrf, json });
    } catch (error) {
      if (!wait || !(error instanceof Unreachable)) throw error;
      await pause(wait);
    }
  }
}

/** @param {Work} work @param {() => void} close */
function reading(work, close) {
  // The button works meanwhile, since a deadline does not wait for the reader.
  if (session.outdated) return [h("p", { class: "notice plain" }, "Your latest changes are still being read.")];
  const [all, answer] = [candidates(work), answerTo(work)];
  if (!answer) return [h("p", { class: "notice warning" }, `No ${work.domain} was found in your drawing.`)];
  const options = all.map((each, n) =>
    h("option", { selected: each === answer }, `${n + 1}. ${session.notations.nameOf(each)}`),
  );
  const onchange = (/** @type {any} */ event) => session.choose(all[event.target.selectedIndex]);
  const src = `${config.api}/export/svg?${new URLSearchParams({ diagram: answer.id, rev: String(session.board.rev) })}`;
  const open = answer.problems.length + answer.questions.length;
  const advice = open
    ? `${counted(open, "thing")} to check first. If you leave ${open > 1 ? "them" : "it"}, a person may have to mark your work.`
    : "This is how your drawing was read. If it is not what you meant, close this and correct it.";
  return [
    all.length > 1 && h("label", {}, "Which diagram is your answer?", h("select", { onchange }, ...options)),
    h("img", { src, alt: "Your drawing as it was read" }),
    h("p", { class: open ? "notice warning" : "muted" }, advice),
    h("div", { class: "findings", onclick: close }, ...findingRows(session, answer)),
  ];
}

/** @param {Work} work @param {(handIn: Work["hand_ins"][number]) => unknown} done */
export function openHandIn(work, done) {
  const key = newId();
  const shown = h("div", { class: "stack handing" });
  const failure = h("p", { class: "notice error", role: "alert", hidden: true });
  const button = h("button", { type: "button", class: "primary" });
  const left = work.attempts_left;
  const terms = [
    work.closed && "It has closed, so this is late and counts only if your teacher accepts it.",
    left !== null && (left === 1 ? "This is your last attempt." : `You have ${left} attempts left.`),
    !work.closed && work.hand_ins.length > 0 && "It replaces your earlier hand-in.",
  ].filter(Boolean);
  const note = terms.length > 0 && h("p", { class: "small" }, terms.join(" "));
  const dialog = openDialog("Hand in", shown, note, failure, button);

  const leave = () => {
    dialog.close();
    panel.close();
  };
  const update = () => {
    if (!dialog.open) return;
    fill(shown, ...reading(work, leave));
    setText(button, answerTo(work)?.sure && !session.outdated ? "Hand it in" : "Hand it in as it is");
  };
  session.on("board diagram", update);
  update();
  button.addEventListener("click", async () => {
    button.disabled = true;
    try {
      const handIn = await send(work, key);
      dialog.close();
      done(handIn);
    } catch (error) {
      Object.assign(failure, { textContent: `The hand-in is not confirmed. ${reason(error)}`, hidden: false });
      button.disabled = false;
    }
  });
}
