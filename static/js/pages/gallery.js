/** The gallery and the bin. The server draws the cards, and this gives their buttons something to do. */

import { counted, fill, h, reason } from "../lib/dom.js";
import { request, requestJson } from "../lib/http.js";
import { waiting } from "../sync/outbox.js";
import { openDialog } from "../ui/dialog.js";
import { acceptDrops, leftOutSentence, pickFiles } from "./files.js";

/** Holds a report across the reload that shows new drawings. */
const REPORT = "sketchweb.report";

const csrf = document.querySelector("[name=csrfmiddlewaretoken]")?.getAttribute("value") ?? "";
const notices = /** @type {HTMLElement} */ (document.getElementById("notices"));

/** @param {[style: string, message: string][]} reports */
function show(reports) {
  fill(notices, ...reports.map(([style, message]) => h("p", { class: `notice ${style}` }, message)));
}

/** @param {[style: string, message: string][]} reports */
function reloadWith(reports) {
  sessionStorage.setItem(REPORT, JSON.stringify(reports));
  location.reload();
}

/** @param {File[]} files */
async function importFiles(files) {
  show([["", `Importing ${counted(files.length, "file")}…`]]);
  /** @type {[string, string][]} */
  const reports = [];
  for (const file of files) {
    try {
      const { drawings, left_out } = await requestJson("/api/import", { csrf, file });
      reports.push([
        "success",
        `Imported ${counted(drawings.length, "drawing")} from ${file.name}.${leftOutSentence(left_out)}`,
      ]);
    } catch (error) {
      reports.push(["error", reason(error)]);
    }
  }
  (reports.some(([style]) => style === "success") ? reloadWith : show)(reports);
}

/** @param {string} title @param {Node} content @param {string} verb @param {() => void} act */
function ask(title, content, verb, act) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    dialog.close();
    act();
  };
  const submit = h("div", { class: "row" }, h("button", { class: "primary push" }, verb));
  const dialog = openDialog(title, h("form", { class: "stack", onsubmit }, content, submit));
}

/** @param {string} action @param {string} id @param {string} title */
function act(action, id, title) {
  /** @param {string} path @param {string} method @param {object | undefined} json @param {string} done */
  const send = (path, method, json, done) =>
    request(`/api/drawings/${id}${path}`, { method, csrf, json }).then(
      () => reloadWith(done ? [["success", done]] : []),
      (error) => show([["error", reason(error)]]),
    );
  if (action === "duplicate") send("/duplicate", "POST", undefined, "");
  if (action === "bin") send("", "PATCH", { binned: true }, `“${title}” is in the bin.`);
  if (action === "restore") send("", "PATCH", { binned: false }, `“${title}” is back among your drawings.`);
  if (action === "delete") {
    const warning = h("p", {}, `“${title}” and its ink will be gone for good.`);
    ask("Delete this drawing?", warning, "Delete for good", () =>
      send("", "DELETE", undefined, `“${title}” was deleted.`),
    );
  }
  if (action === "rename") {
    const field = h("input", { value: title, "aria-label": "Title", required: true, maxlength: 200, autofocus: true });
    ask("Rename", field, "Rename", () => send("", "PATCH", { title: field.value }, ""));
    field.select();
  }
}

for (const card of document.querySelectorAll("article")) {
  const { id = "", title = "" } = card.dataset;
  for (const button of card.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      card.querySelector("details")?.removeAttribute("open");
      act(button.value, id, title);
    });
  }
  waiting(id).then(
    ({ length }) =>
      length &&
      card.append(h("span", { class: "badge warning unsent" }, `${counted(length, "edit")} to send: open it`)),
    () => {},
  );
}
addEventListener("click", ({ target }) => {
  for (const open of document.querySelectorAll("article details[open]")) {
    if (!open.contains(/** @type {Node} */ (target))) open.removeAttribute("open");
  }
});
document.getElementById("import")?.addEventListener("click", () => pickFiles(importFiles));
if (document.getElementById("import")) acceptDrops(importFiles);
show(JSON.parse(sessionStorage.getItem(REPORT) ?? "[]"));
sessionStorage.removeItem(REPORT);
