/** A hand-in's page: the frozen ink beside its reading, and the marker's pen. */

import { readJson, reason } from "../js/lib/dom.js";
import { byId, call } from "./api.js";
import { additions } from "./forms.js";
import { mountViewer } from "./viewer.js";

/** @import { Stroke } from "../js/types.js" */

/** @type {{handIn: {id: number, ink?: Stroke[], request?: object, diagram?: string}, marking: boolean}} */
const { handIn, marking } = readJson("config");
const api = `/api/hand-ins/${handIn.id}`;
const { session, show, run } = mountViewer(byId("paper"), api);

let strokes = handIn.ink ?? [];
let stored = strokes;
let saving = Promise.resolve();

/** One request at a time, so that an older set of strokes never lands on a newer. */
function save() {
  const step = async () => {
    const ink = strokes;
    if (ink !== stored) await call(api, { method: "PATCH", json: { ink } });
    stored = ink;
  };
  saving = saving.then(step, step);
  return saving;
}

/** @param {Stroke[]} changed */
function write(changed) {
  strokes = changed;
  const add = (/** @type {Stroke} */ stroke) => write([...strokes, stroke]);
  const erase = (/** @type {string[]} */ ids) => write(strokes.filter(({ id }) => !ids.includes(id)));
  session.set({ overlay: marking ? { strokes, add, erase } : { strokes } });
  save().catch((error) => session.notify(`Your ink is not saved yet. ${reason(error)}`));
}

write(strokes);
addEventListener("beforeunload", (event) => strokes !== stored && event.preventDefault());
document.getElementById("step")?.addEventListener("click", () => {
  byId("paper").scrollIntoView({ block: "nearest" });
  run(handIn.request, handIn.diagram);
});

if (marking) {
  const form = /** @type {HTMLFormElement} */ (byId("remarks"));
  additions.set(form, () => save().then(() => ({})));
  for (const button of form.querySelectorAll("[data-points]")) {
    const value = String(Number(button.getAttribute("data-points")));
    button.addEventListener("click", () => Object.assign(byId("override"), { value }));
  }
}

try {
  const paper = await call(`${api}/document`);
  await show(paper);
  if (paper.diagrams?.length) {
    byId("reading").hidden = false;
    byId("reading").querySelector("img")?.setAttribute("src", `${api}/reading`);
  }
} catch (error) {
  session.notify(reason(error));
}
