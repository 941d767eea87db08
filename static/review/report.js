/** The canvas's part of the loop: reporting a mistake, and sharing corrections for those who chose to. */

import { h, reason } from "../js/lib/dom.js";
import { csrfToken, request, requestJson } from "../js/lib/http.js";
import { config, editor, saved } from "../js/pages/editor.js";
import { openDialog } from "../js/ui/dialog.js";

/** @import { Edit } from "../js/types.js" */

/** Corrections come in bursts, and a burst is shared once. */
const SETTLE_MS = 3000;
const REPORTS = "/reports/";
const { api, csrf } = config;
const { session, menu } = editor;

/** It is asked each time, as another tab may have changed it. @returns {Promise<boolean>} */
const isSharing = async () => (await requestJson("/api/sharing")).sharing;

/** @param {HTMLElement} failure */
function sharingSwitch(failure) {
  const box = h("input", { type: "checkbox", disabled: true });
  const show = (/** @type {boolean} */ on) => Object.assign(box, { checked: on, disabled: false });
  const fail = (/** @type {unknown} */ error) => Object.assign(failure, { textContent: reason(error), hidden: false });
  box.addEventListener("change", () =>
    request("/api/sharing", { method: "PUT", csrf, json: { sharing: box.checked } }).catch((error) => {
      show(!box.checked);
      fail(error);
    }),
  );
  isSharing().then(show, fail);
  return h("label", { class: "joined small" }, box, "From now on, also share each drawing that I correct");
}

function openReport() {
  const note = h("textarea", { rows: 3, maxlength: 2000, autofocus: true });
  const failure = h("p", { class: "notice error", role: "alert", hidden: true });
  const send = h("button", { class: "primary" }, "Send the report");
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    send.disabled = true;
    try {
      await saved();
      const { id } = await requestJson(`${api}/report`, { csrf, json: { note: note.value } });
      dialog.close();
      session.notify("Thank you. The report is with the reviewers.", { label: "Withdraw", run: () => withdraw(id) });
    } catch (error) {
      Object.assign(failure, { textContent: reason(error), hidden: false });
      send.disabled = false;
    }
  };
  const dialog = openDialog(
    "Report a mistake",
    h(
      "form",
      { class: "stack", onsubmit },
      h(
        "p",
        { class: "muted" },
        "This hands over a copy of the strokes that you drew here, what was recognised, and your corrections. " +
          "Reviewers may ask others to label it, and train on it. They do not get your name, the title, " +
          "or anybody else’s ink, and you can withdraw it.",
      ),
      h("label", {}, "What went wrong? (optional)", note),
      sharingSwitch(failure),
      failure,
      h("div", { class: "row" }, send, h("a", { class: "push small", href: REPORTS }, "Your reports")),
    ),
  );
}

/** @param {number} id */
function withdraw(id) {
  request(`/api/cases/${id}`, { method: "DELETE", csrf }).then(
    () => session.notify("The report is withdrawn."),
    (error) => session.notify(reason(error)),
  );
}

/** @type {ReturnType<typeof setTimeout> | undefined} */
let due;
let corrected = false;

async function share() {
  due = undefined;
  try {
    if (!(await isSharing())) return;
    await saved();
    await request(`${api}/share-corrections`, { method: "POST", csrf });
  } catch {
    // Nobody is waiting for this, and the next correction tries again.
  }
}

/** A page that is closing has time for one request. The server refuses it unless the user shares. */
function shareNow() {
  if (due === undefined) return;
  clearTimeout(due);
  due = undefined;
  fetch(`${api}/share-corrections`, { method: "POST", headers: { "X-CSRFToken": csrfToken(csrf) }, keepalive: true });
}

if (!session.readOnly) {
  menu.add("feedback", "flag", "Report a mistake…", openReport);
  session.drawing.on("submit", (/** @type {Edit[]} */ edits) => {
    // Imports and copies bring corrections along with their ink, and nobody has corrected anything by that.
    corrected ||= edits.every(({ op }) => op === "correct" || op === "uncorrect");
    // The server drops a shared copy that holds erased ink, so what is left is shared again.
    if (!corrected || !edits.every(({ op }) => ["correct", "uncorrect", "erase"].includes(op))) return;
    clearTimeout(due);
    due = setTimeout(share, SETTLE_MS);
  });
  addEventListener("pagehide", shareNow);
}
menu.add("feedback", "list", "Your reports and sharing", REPORTS);
