/** The contributor's page: drawing, the tutorial, tasks, and the completion code. */

import { counted, fill, h, readJson, setText } from "../js/lib/dom.js";
import { icon } from "../js/lib/icons.js";
import { copyButton } from "./copy.js";
import { Desk, toNowhere, toServer } from "./desk.js";
import { TaskView } from "./task-view.js";
import { runTutorial } from "./tutorial.js";

/** @import { Child } from "../js/lib/dom.js" */
/** @import { DeskState, Task } from "./types.js" */

const POLL_MS = 20_000;

const config = readJson("config");
const [main, count, notice] = ["work", "count", "trouble"].map(
  (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);
const bar = /** @type {HTMLProgressElement} */ (document.getElementById("bar"));
const help = /** @type {HTMLDialogElement} */ (document.getElementById("help"));
const desk = new Desk(config.preview ? toNowhere(config.preview) : toServer(config.token), render);

/** What is on the screen stays until it is answered, whatever the server says meanwhile. @type {TaskView | null} */
let view = null;
/** @type {"due" | "running" | "done"} */
let tutorial = "due";

function render() {
  setText(notice, desk.trouble || desk.refusal);
  if (tutorial === "running") return;
  const { state, next } = desk;
  if (state) showProgress(state);
  if (view) return;
  if (next && next.kind !== "draw" && tutorial === "due" && !state?.tutored) teach(next);
  else if (next) show(viewOf(next));
  else if (desk.busy) tell(h("p", { class: "muted" }, desk.unsent.length ? "Saving…" : "Loading…"));
  else if (!state) tell(h("h1", {}, "This page cannot go on"), h("p", {}, desk.refusal));
  else if (state.state === "paused") {
    tell(
      h("h1", {}, "This campaign is paused"),
      h("p", {}, "Your answers are saved. Your link will bring you back here."),
    );
  } else if (state.state === "waiting") {
    tell(
      h("h1", {}, "Others are doing the last tasks"),
      h("p", {}, "One may come free within ten minutes. Keep this page open, and it will show by itself."),
    );
  } else if (state.answered || state.drawn) tell(...farewell(state));
  else tell(...noWork(state));
}

/** @param {Task} task */
function viewOf(task) {
  /** @param {() => void} act */
  const leave = (act) => {
    view = null;
    act();
  };
  return new TaskView(task, {
    submit: (answer) => leave(() => desk.answer(task, answer)),
    skip: task.kind === "draw" ? undefined : () => leave(() => desk.skip(task)),
  });
}

/** @param {TaskView} next */
function show(next) {
  view = next;
  fill(main, next.element);
  next.form.focus?.();
}

/** @param {...Child} content */
function tell(...content) {
  fill(main, h("div", { class: "ending" }, ...content));
}

/** @param {Task} task */
async function teach(task) {
  tutorial = "running";
  try {
    await runTutorial(task.kind, config.domain, (lesson, step, steps) => {
      setProgress(`Practice ${step + 1} of ${steps}`, step, steps);
      show(lesson);
    });
  } catch {
    tell(h("p", {}, "The tutorial could not be loaded."), h("button", { onclick: () => teach(task) }, "Try again"));
    return;
  }
  view = null;
  tutorial = "done";
  desk.finishTutorial();
}

/** @param {DeskState} state */
function showProgress(state) {
  const drawings = desk.unsent.filter(({ kind }) => kind === "draw").length;
  const answered = state.answered + desk.unsent.length - drawings;
  if (state.state === "finished" && (state.answered || state.drawn)) setProgress("Finished", 1, 1);
  else if (state.to_draw) {
    const [drawn, all] = [state.drawn + drawings, state.drawn + state.to_draw];
    setProgress(`${drawn} of ${all} drawn`, drawn, all);
  } else if (state.expected) setProgress(`${answered} of ${state.expected} done`, answered, state.expected);
  else setProgress(`${answered} done`, 0, 0);
}

/** @param {string} text @param {number} value @param {number} max */
function setProgress(text, value, max) {
  setText(count, text);
  Object.assign(bar, { max: max || 1, value, hidden: !max });
}

/** @param {DeskState} state @returns {Child[]} */
function farewell({ answered, drawn, may_return, completion_code, return_url }) {
  const work = [drawn && `drew ${counted(drawn, "shape")}`, answered && `answered ${counted(answered, "task")}`];
  const did = work.filter(Boolean).join(" and ");
  return [
    h("span", { class: "tick" }, icon("check")),
    h("h1", {}, "Thank you"),
    h("p", {}, did && `You ${did}. `, may_return ? "There are no more tasks for you just now." : "That is all."),
    completion_code && h("p", { class: "muted" }, "Your completion code is"),
    completion_code && h("p", { class: "code" }, h("code", {}, completion_code), copyButton(completion_code)),
    return_url && h("a", { class: "button primary", href: return_url, rel: "noreferrer" }, "Return to the study"),
    may_return && lookAgain(),
  ];
}

/** @param {DeskState} state @returns {Child[]} */
function noWork({ may_return }) {
  return [
    h("h1", {}, "There are no tasks left for you"),
    h(
      "p",
      {},
      "You have answered none, so there is no completion code. If a platform sent you, give up your place there.",
    ),
    may_return && lookAgain(),
  ];
}

function lookAgain() {
  return h("button", { type: "button", class: "quiet", onclick: () => desk.refresh() }, "Look for more tasks");
}

document.addEventListener("keydown", (event) => help.open || view?.press(event));
document.getElementById("show-help")?.addEventListener("click", () => help.showModal());
// The dialog hands the focus back to its button, where Enter would open it again.
help.addEventListener("close", () => {
  document.getElementById("show-help")?.blur();
  view?.form.focus?.();
});
addEventListener("beforeunload", (event) => desk.unsent.length && event.preventDefault());
setInterval(() => ["paused", "waiting"].includes(desk.state?.state ?? "") && !desk.busy && desk.refresh(), POLL_MS);
desk.refresh();
