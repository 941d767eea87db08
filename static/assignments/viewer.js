/** A read-only editor for a document that is fetched, with the reading that came with it. */

import { mountEditor } from "../js/editor.js";
import { readJson } from "../js/lib/dom.js";
import { boxOf, union } from "../js/state/geometry.js";
import { LocalBackend } from "../js/sync/local.js";
import { call } from "./api.js";

/** @import { InkDocument } from "../js/types.js" */

/** More than the editor allows itself, since the back of a room must be able to read it. */
const MOST_ZOOM = 2.5;

/** @param {HTMLElement} root @param {string} api The address that has `/run` under it. */
export function mountViewer(root, api) {
  const editor = mountEditor(root, {
    backend: { start() {} },
    notations: readJson("config").notations,
    readOnly: true,
    runner: (json, diagram) => call(`${api}/run?${new URLSearchParams({ diagram })}`, { json }),
  });
  const { session } = editor;

  /** @param {InkDocument} shown */
  const show = async (shown) => {
    session.drawing.reset();
    // Ink that has not been read yet is shown as it is, until a later document has its reading.
    const reading = shown.model ? Promise.resolve(shown) : new Promise(() => {});
    new LocalBackend(shown, () => reading).start(session.drawing);
    await new Promise(requestAnimationFrame);
    const box = union([...(session.extent ? [session.extent] : []), ...session.overlay.strokes.map(boxOf)]);
    if (box) session.camera.fit(box, MOST_ZOOM);
  };
  // For the browser's console, and for tests.
  Object.assign(window, { sketchweb: editor });
  return { ...editor, show };
}
