/**
 * What all the organiser's pages share.
 *
 * A form with `data-method` is sent to the API at its `action`, and the page is then loaded again.
 * `data-confirm` asks first, `data-done` is shown afterwards, and `data-then` is where to go instead.
 */

import { counted, fill, h, readJson, reason } from "../js/lib/dom.js";
import { request } from "./api.js";
import { copyButton } from "./copy.js";
import { thumbnail } from "./picture.js";

const BATCH_FILES = 50;
const BATCH_BYTES = 10 * 2 ** 20;
const CARRIED = "sketchweb.campaigns.notice";
const notices = /** @type {HTMLElement} */ (document.getElementById("notices"));

/** @param {"success" | "warning" | "error"} level @param {string[]} lines */
function notify(level, [first, ...rest]) {
  const list = rest.length > 0 && h("ul", {}, ...rest.map((line) => h("li", {}, line)));
  fill(notices, h("div", { class: `notice ${level}` }, first, list));
  notices.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} submitter */
function bodyOf(form, submitter) {
  const data = new FormData(form, submitter);
  /** @type {Record<string, unknown>} */
  const body = Object.fromEntries([...data].filter(([, value]) => value !== ""));
  if (typeof body.names === "string") body.names = body.names.split("\n").filter((name) => name.trim());
  return body;
}

/** Sends files a few at a time, since people choose whole folders. @param {string} path @param {File[]} files */
async function upload(path, files) {
  const added = { tasks: 0, notes: /** @type {string[]} */ ([]) };
  let taken = false;
  while (files.length) {
    const batch = new FormData();
    let bytes = 0;
    for (let count = 0; files.length && count < BATCH_FILES; count++) {
      bytes += files[0].size;
      if (count && bytes > BATCH_BYTES) break;
      batch.append("file", /** @type {File} */ (files.shift()));
    }
    try {
      const { tasks, notes } = await request("POST", path, batch);
      taken = true;
      added.tasks += tasks;
      added.notes.push(...notes);
    } catch (error) {
      added.notes.push(reason(error));
    }
  }
  if (!taken) throw new Error(added.notes[0]);
  return added;
}

/** @param {HTMLFormElement} form @param {any} reply @returns {string[]} */
function outcome(form, reply) {
  if (reply?.notes) return [`Added ${counted(reply.tasks, "task")}.`, ...reply.notes];
  if (reply?.reopened !== undefined) return [`Reopened ${counted(reply.reopened, "task")}.`];
  return form.dataset.done ? [form.dataset.done] : [];
}

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const { method, confirm: question, then } = form.dataset;
  if (!method) return;
  event.preventDefault();
  if (form.ariaBusy || (question && !confirm(question))) return;
  form.ariaBusy = "true";
  const files = /** @type {File[]} */ (new FormData(form).getAll("file"));
  try {
    const reply = await (files.length
      ? upload(form.action, [...files])
      : request(method, form.action, bodyOf(form, event.submitter)));
    sessionStorage.setItem(CARRIED, JSON.stringify(outcome(form, reply)));
    if (then) location.assign(then);
    else location.reload();
  } catch (error) {
    form.ariaBusy = null;
    // Otherwise choosing the same file again, once mended, would not be a change.
    if (files.length) form.reset();
    notify("error", [reason(error)]);
  }
});

for (const input of /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll(".drop input"))) {
  input.addEventListener("change", () => input.files?.length && input.form?.requestSubmit());
}
for (const element of document.querySelectorAll("[data-copy]")) element.after(copyButton(element.textContent ?? ""));

const pictures = readJson("pictures");
for (const element of document.querySelectorAll("[data-picture]")) {
  element.prepend(thumbnail(pictures[element.getAttribute("data-picture") ?? ""]));
}

const carried = JSON.parse(sessionStorage.getItem(CARRIED) ?? "[]");
sessionStorage.removeItem(CARRIED);
if (carried.length) notify(carried.length > 1 ? "warning" : "success", carried);
