/** Copy, cut and paste. The browser's own events carry the text, since they also work on plain http. */

import { copyText } from "../lib/clipboard.js";
import { deleteSelection } from "../state/commands.js";
import { copied, paste } from "../state/copying.js";

/** @import { Session } from "../state/session.js" */
/** @import { Pointers } from "./pointers.js" */

/** A page may not read the clipboard unasked, so the tab keeps its own copy for the Paste button. */
const KEY = "sketchweb.copied";

/** @param {string} text */
function remember(text) {
  try {
    sessionStorage.setItem(KEY, text);
  } catch {
    // It is too large, or storage is blocked. The system's clipboard still has it.
  }
}

/** For a button. @param {Session} session */
export function copySelection(session) {
  const text = copied(session);
  remember(text);
  const done = () => session.notify("Copied. Paste it in this drawing or another.");
  copyText(text).then(done, done);
}

/** For a button. @param {Session} session */
export async function pasteClipboard(session) {
  const system = await navigator.clipboard?.readText?.().catch(() => "");
  const text = system || sessionStorage.getItem(KEY);
  if (text) paste(session, text);
  else session.notify("Nothing has been copied.");
}

/** Whether the event is about text in a field, a dialog or a panel. @param {Event} event */
function isAboutText({ type }) {
  if (document.querySelector("dialog[open], :is(input, textarea):focus")) return true;
  return type !== "paste" && getSelection()?.isCollapsed === false;
}

/** @param {Session} session @param {Pointers} pointers */
export function listenToClipboard(session, pointers) {
  // Safari offers Copy with no text selected only if this is cancelled.
  for (const name of ["beforecopy", "beforecut"]) {
    document.addEventListener(
      name,
      (event) => session.selection.size > 0 && !isAboutText(event) && event.preventDefault(),
    );
  }
  for (const name of /** @type {const} */ (["copy", "cut"])) {
    document.addEventListener(name, (event) => {
      const text = isAboutText(event) ? "" : copied(session);
      if (!text) return;
      event.preventDefault();
      event.clipboardData?.setData("text/plain", text);
      remember(text);
      if (name === "cut") deleteSelection(session);
    });
  }
  document.addEventListener("paste", (event) => {
    if (isAboutText(event) || session.busy || !event.clipboardData) return;
    event.preventDefault();
    const { files } = event.clipboardData;
    if (files.length) session.emit("files", [...files]);
    else paste(session, event.clipboardData.getData("text/plain"), pointers.hovering);
  });
}
