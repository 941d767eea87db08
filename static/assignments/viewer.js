/** A read-only editor for a document that is fetched, with the reading that came with it. */

import { mountEditor } from "../js/editor.js";
import { readJson } from "../js/lib/dom.js";
import { fitAll } from "../js/state/commands.js";
import { LocalBackend } from "../js/sync/local.js";
import { call } from "./api.js";

/** @import { InkDocument } from "../js/types.js" */

/** @param {HTMLElement} root @param {string} api The address that has `/run` under it. */
export function mountViewer(root, api) {
  const editor = mountEditor(root, {
    backend: { start() {} },
    notations: readJson("config").notations,
    readOnly: true,
    runner: (json, diagram) => call(`${api}/run?${new URLSearchParams({ diagram })}`, { json }),
  });
  const { session } = editor;

  /** @param {InkDocument} shown @param {boolean} [fit] */
  const show = async (shown, fit = true) => {
    session.drawing.reset();
    // Ink that has not been read yet is shown as it is, until a later document has its reading.
    const reading = shown.model ? Promise.resolve(shown) : new Promise(() => {});
    new LocalBackend(shown, () => reading).start(session.drawing);
    await new Promise(requestAnimationFrame);
    if (fit) fitAll(session);
  };
  // For the browser's console, and for tests.
  Object.assign(window, { sketchweb: editor });
  return { ...editor, show };
}
