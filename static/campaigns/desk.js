/** A contributor's tasks and unsent answers. Answers go out behind the scenes, so the next task shows at once. No DOM. */

import { ApiError, request } from "./api.js";

/** @import { Answer, DeskState, Task } from "./types.js" */
/** @typedef {{path: string, body?: object, task?: Task}} Message */
/** @typedef {(message: Message) => Promise<DeskState>} Send */

const LONGEST_WAIT_MS = 15_000;

export class Desk {
  /** @type {DeskState | null} */
  state = null;
  /** Why the server is not answering, while that lasts. */
  trouble = "";
  /** Why the latest answer was not taken. */
  refusal = "";
  /** @type {Message[]} */
  #outbox = [];

  /** @param {Send} send @param {() => void} changed */
  constructor(send, changed) {
    this.send = send;
    this.changed = changed;
  }

  get busy() {
    return this.#outbox.length > 0;
  }

  /** The answers that the server does not have yet. */
  get unsent() {
    return this.#outbox.flatMap(({ task, body }) => (task && body ? [task] : []));
  }

  get next() {
    return this.state?.tasks.find(({ id }) => !this.#outbox.some(({ task }) => task?.id === id));
  }

  refresh() {
    this.#post({ path: "tasks" });
  }

  finishTutorial() {
    this.#post({ path: "tutored" });
  }

  /** @param {Task} task @param {Answer} answer */
  answer(task, answer) {
    this.refusal = "";
    if (task.kind === "draw")
      this.#post({ task, path: "drawings", body: { round: task.round, shape: task.shape, ...answer } });
    else this.#post({ task, path: `tasks/${task.id}/vote`, body: { answer } });
  }

  /** @param {Task} task */
  skip(task) {
    this.#post({ task, path: `tasks/${task.id}/skip` });
  }

  /** @param {Message} message */
  #post(message) {
    if (this.#outbox.push(message) === 1) this.#drain();
    this.changed();
  }

  /** One at a time and in order. Sending again is safe, for the server counts a vote once. */
  async #drain() {
    let wait = 500;
    while (this.busy) {
      const [message] = this.#outbox;
      try {
        this.state = await this.send(message);
      } catch (error) {
        if (!(error instanceof ApiError) || error.passing) {
          this.trouble = "No connection to the server. Keep this page open: your answers will be sent when it is back.";
          this.changed();
          await new Promise((resolve) => setTimeout(resolve, wait));
          wait = Math.min(2 * wait, LONGEST_WAIT_MS);
          continue;
        }
        this.refusal = error.message;
        this.state = null;
        if (message.task) this.#outbox.push({ path: "tasks" });
      }
      this.trouble = "";
      this.#outbox.shift();
      // A listener may post, and with the outbox empty that starts another drain.
      const last = !this.busy;
      this.changed();
      if (last) return;
    }
  }
}

/** @param {string} token @returns {Send} */
export function toServer(token) {
  return ({ path, body }) => request("POST", `/api/contribute/${path}`, body, token);
}

/**
 * Plays the server's part for an organiser's preview, so that nothing is stored.
 * @param {Pick<DeskState, "tasks" | "completion_code" | "return_url">} preview @returns {Send}
 */
export function toNowhere(preview) {
  let { tasks } = preview;
  const done = { answered: 0, drawn: 0, tutored: false, may_return: false };
  return async ({ task, body }) => {
    tasks = tasks.filter((other) => other !== task);
    if (task && body) done[task.kind === "draw" ? "drawn" : "answered"] += 1;
    const to_draw = tasks.filter(({ kind }) => kind === "draw").length;
    const expected = done.answered + tasks.length - to_draw;
    return { ...preview, ...done, tasks, to_draw, expected, state: tasks.length ? "working" : "finished" };
  };
}
