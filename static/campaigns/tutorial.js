/** Practice tasks with feedback. A wrong answer is explained and the right one shown, and then tried again. */

import { fill, h, reason } from "../js/lib/dom.js";
import { request } from "./api.js";
import { thumbnail } from "./picture.js";
import { TaskView } from "./task-view.js";

/** @import { Answer, Task } from "./types.js" */

/** After this many wrong answers a person may go on regardless. */
const TRIES = 3;

/**
 * Resolves when the last practice task is done.
 * @param {string} kind @param {string} domain
 * @param {(view: TaskView, step: number, steps: number) => void} show
 */
export async function runTutorial(kind, domain, show) {
  const query = `?${new URLSearchParams({ domain })}`;
  /** @type {Task[]} */
  const lessons = await request("GET", `/api/contribute/tutorials/${kind}${query}`);
  for (const [step, lesson] of lessons.entries()) {
    await new Promise((done) => {
      const task = { ...lesson, id: `practice-${step}` };
      show(
        practice(task, `/api/contribute/tutorials/${kind}/${step}${query}`, () => done(null)),
        step,
        lessons.length,
      );
    });
  }
}

/** @param {Task} task @param {string} path @param {() => void} done */
function practice(task, path, done) {
  const aside = h("div", { class: "advice notice", role: "status" }, h("p", {}, task.advice));
  let tries = 0;
  let passed = false;

  /** @param {Answer} answer */
  async function submit(answer) {
    if (passed) return done();
    try {
      const marked = await request("POST", path, { answer });
      passed = marked.right || ++tries >= TRIES;
      aside.className = `advice notice ${marked.right ? "success" : "warning"}`;
      const solution = !marked.right && marked.answer.stretches && thumbnail({ ...task, answer: marked.answer });
      fill(aside, h("p", {}, marked.feedback, !passed && " Try again."), solution);
      if (passed) view.submitButton.textContent = "Continue";
    } catch (error) {
      view.say(reason(error));
    }
  }

  const view = new TaskView(task, { submit, submitLabel: "Check", aside });
  return view;
}
