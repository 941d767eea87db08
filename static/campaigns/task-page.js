/** One task for its organiser: the votes drawn on the ink, and the editor for a gold answer or an overruling. */

import { fill, h, readJson, reason, svg } from "../js/lib/dom.js";
import { request } from "./api.js";
import { fit } from "./line.js";
import { marksOf } from "./marking.js";
import { clearOf, direction, inkPath, inkStage, markShape, stage, thumbnail } from "./picture.js";
import { TaskView } from "./task-view.js";

/** @import { Answer, StretchKind, Task } from "./types.js" */

/**
 * @type {{
 *   question: Task, result: Answer | null, voters: number,
 *   points: {name: string, at: number, for: number, verdict: boolean | null}[],
 *   stretches: {start: number, end: number, verdict: StretchKind | null}[],
 *   votes: {answer: Answer, status: string}[],
 * }}
 */
const task = readJson("task");
const { question } = task;
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("editor"));
/** @type {TaskView | null} */
let view = null;

/** Every counted vote's marks stand off the stroke in that voter's own lane, so equal ones stack up. */
function votesStage() {
  const counted = task.votes.filter((vote) => vote.status === "counted" || vote.status === "gold");
  const lane = Math.min(9, 45 / Math.max(counted.length, 1));
  return stage("The stroke with its votes", (width, height) => {
    const line = fit(question.strokes, width, height, 80)(question.strokes[0]);
    // One side for a whole point, or its voters' marks could scatter to both.
    const outward = (/** @type {number} */ at, /** @type {number} */ offset) => {
      const [point] = [...task.points].sort((a, b) => Math.abs(a.at - at) - Math.abs(b.at - at));
      const [[x, y], [px, py], [qx, qy]] = [line.at(at), line.at(point?.at ?? at), clearOf(line, point?.at ?? at, 30)];
      return /** @type {[number, number]} */ ([x + ((qx - px) * offset) / 30, y + ((qy - py) * offset) / 30]);
    };
    const tallies = task.points.map((point) => {
      const [[cx, cy], [x, y]] = [line.at(point.at), outward(point.at, 26 + lane * counted.length)];
      const verdict = point.verdict === null ? "undecided" : point.verdict ? "accepted" : "rejected";
      return svg(
        "g",
        { class: `tally ${verdict}` },
        svg("circle", { cx, cy, r: 6 }),
        svg("text", { x, y }, `${point.for}/${task.voters}`),
      );
    });
    return [
      inkPath(line),
      ...task.stretches.map(({ start, end, verdict }) =>
        svg("path", { class: `stretch ${verdict ?? "unset"}`, d: line.path(start, end) }),
      ),
      ...direction(line),
      ...counted.flatMap(({ answer }, i) =>
        marksOf(answer).map(({ name, at }) => markShape(name, outward(at, 13 + lane * i), 4)),
      ),
      ...tallies,
    ];
  }).element;
}

/** What the voters have not rejected, so that only the disputed parts are left to settle. @returns {Answer | null} */
function soFar() {
  const places = (/** @type {string} */ name) =>
    task.points.filter((point) => point.name === name && point.verdict !== false).map((point) => point.at);
  const stretches = task.stretches.map((stretch) => stretch.verdict);
  return stretches.length ? { corners: places("corner"), tangents: places("tangent"), stretches } : null;
}

/** @param {HTMLElement} button */
function edit({ dataset: { edit: path = "", title = "" } }) {
  const note = h("input", { maxlength: 500, placeholder: "Reason, for the record (optional)", "aria-label": "Reason" });
  /** @param {Answer} answer */
  const submit = (answer) =>
    request("PUT", path, { answer, reason: note.value }).then(
      () => location.reload(),
      (error) => view?.say(reason(error)),
    );
  const ruling = path.endsWith("ruling");
  const aside = ruling ? note : undefined;
  const start = task.result ?? (ruling ? soFar() : null);
  view = new TaskView(question, { submit, submitLabel: "Save", start, aside });
  const cancel = h("button", { type: "button", class: "quiet", onclick: () => dialog.close() }, "Cancel");
  fill(dialog, h("header", {}, h("h2", {}, title), cancel), view.element);
  dialog.showModal();
  // The dialog would focus Cancel, and Enter must save.
  dialog.focus();
  view.form.focus?.();
}

document.getElementById("picture")?.append(question.kind === "stroke" ? votesStage() : inkStage(question));
for (const element of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-answer]"))) {
  const index = element.dataset.answer;
  const answer = index === "result" ? task.result : task.votes[Number(index)].answer;
  if (question.kind === "stroke") element.prepend(thumbnail({ strokes: question.strokes, answer }));
}
for (const button of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-edit]"))) {
  button.addEventListener("click", () => edit(button));
}
dialog.addEventListener("keydown", (event) => view?.press(event));
