/** A case's page: the canvas with its ink frozen, the differences that follow from it, and the decision. */

import { mountEditor } from "../js/editor.js";
import { fill, h, readJson, reason } from "../js/lib/dom.js";
import { requestJson } from "../js/lib/http.js";
import { say } from "../js/state/corrections.js";
import { LocalBackend } from "../js/sync/local.js";
import { openDialog } from "../js/ui/dialog.js";
import { enlargeOnClick, redraw } from "./parts.js";

/** @import { Correction, InkDocument, Mark, Notation } from "../js/types.js" */

/**
 * @type {{revision: number, accepted: boolean, asked: string, result: InkDocument, marked: string[][], notations: Record<string, Notation>,
 *   crowd: {key: string, strokes: string[], correction: Correction | null, disputed: boolean}[],
 *   csrf: string, try: string, decide: string, links: {queue: string, previous: string | null, next: string | null}}}
 */
const config = readJson("case");
const { csrf, links } = config;
const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const form = /** @type {HTMLFormElement} */ (byId("decision"));
const buttons = [...form.querySelectorAll("button")];

/** All that a reviewer can change. @param {InkDocument} document */
const draftOf = ({ domain, corrections = [] }) => ({
  domain,
  corrections: corrections.map(({ lapsed: _, ...correction }) => correction),
});
/** A result's own domain is only that of its largest diagram. */
const opening = { ...config.result, domain: config.asked };
const stored = JSON.stringify(draftOf(opening));
let { marked, crowd } = config;
let leaving = false;
const storedParts = [...document.querySelectorAll("[data-live]")].map((part) => part.outerHTML).join("");

/** Until something is changed the stored result is shown, whichever model is active by now. @param {InkDocument} asked */
async function recognise(asked) {
  const json = draftOf(asked);
  const trial =
    JSON.stringify(json) === stored ? { ...config, html: storedParts } : await requestJson(config.try, { csrf, json });
  ({ marked, crowd } = trial);
  redraw(trial.html);
  return trial.result;
}

const backend = new LocalBackend(opening, recognise);
const editor = mountEditor(byId("editor"), { backend, notations: config.notations, frozenInk: true });
const { session } = editor;
const { drawing } = session;
const changed = () => JSON.stringify(draftOf(drawing.toDocument())) !== stored;

/** A reviewer vouches for every kind, so all are written out. @returns {Mark[]} */
function tags() {
  const { board } = session;
  return board.parts.flatMap((part) => {
    const named = part.kind === "other" || board.isNode(part);
    const box = named && part.ids.length > 0 && session.view === "recognised" && board.boxOf(part);
    const text = session.notations.titleOf(part.kind);
    const tap = () => session.select(part.ids);
    if (!box) return [];
    const room = ((box[2] - box[0]) * session.camera.zoom) / 2;
    return {
      key: part.id,
      type: "tag",
      at: [box[0], box[1]],
      text,
      tone: session.notations.toneOf(part.kind),
      room,
      tap,
    };
  });
}

function markDifferences() {
  const symbols = new Set(marked.flat().flatMap((id) => session.board.byStroke.get(id)?.id ?? []));
  /** @type {Mark[]} */
  const marks = marked.flatMap((ids, i) => {
    const box = session.boxOf(new Set(ids));
    const tap = () => session.select(ids);
    return box
      ? { key: `d${i}`, type: "problem", tone: "difference", at: [box[0], box[3]], text: `${i + 1}`, tap }
      : [];
  });
  session.set({ lights: { symbols, marks: [...tags(), ...marks] } });
}

/** @param {string} action @param {string} [campaign] */
async function decide(action, campaign) {
  if (form.inert) return;
  const accepting = action === "accept" || (action === "save" && config.accepted);
  const overrule = accepting ? crowd.filter(({ disputed }) => disputed).map(({ key }) => key) : [];
  if (
    overrule.length &&
    !confirm(`The canvas differs from ${overrule.length} of the crowd’s answers. Overrule the crowd?`)
  )
    return;
  form.inert = true;
  const comment = new FormData(form).get("comment");
  const seen = drawing.resultRev === drawing.rev ? drawing.result?.model : undefined;
  const edits = changed() && { draft: draftOf(drawing.toDocument()), model: seen };
  try {
    await requestJson(config.decide, {
      csrf,
      json: { action, campaign, comment, overrule, revision: config.revision, ...edits },
    });
    leaving = true;
    if (action === "save" || action === "reopen") location.reload();
    else location.assign(links.next ?? links.queue);
  } catch (error) {
    const look = h("a", { href: location.href, target: "_blank" }, "See it as it is now");
    fill(byId("refusal"), `${reason(error)} Your corrections are still on this page. `, look);
    byId("refusal").hidden = false;
    byId("refusal").scrollIntoView({ block: "nearest" });
    form.inert = false;
  }
}

function chooseCampaign() {
  const dialog = openDialog(
    "Send to a campaign",
    /** @type {HTMLTemplateElement} */ (byId("sending")).content.cloneNode(true),
  );
  const select = dialog.querySelector("select");
  select?.focus();
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    dialog.close();
    decide("send", select?.value);
  });
}

const act = (/** @type {string} */ action) => (action === "send" ? chooseCampaign() : decide(action));
const go = (/** @type {string | null} */ link) => () =>
  link ? location.assign(link) : session.notify("There is no other case that way.");

for (const button of buttons) button.addEventListener("click", () => act(button.value));
form.addEventListener("submit", (event) => event.preventDefault());
editor.shortcuts.push(
  { group: "Review", label: "Accept", keys: ["Shift+A"], run: () => act("accept") },
  { group: "Review", label: "Reject", keys: ["Shift+R"], run: () => act("reject") },
  { group: "Review", label: "Send to a campaign", keys: ["Shift+C"], run: () => act("send") },
  { group: "Review", label: "Save the corrections", keys: ["Mod+S"], run: () => act("save") },
  { group: "Review", label: "Next case", keys: ["J"], run: go(links.next) },
  { group: "Review", label: "Previous case", keys: ["K"], run: go(links.previous) },
);

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  const { difference, answer } = button?.dataset ?? {};
  const said = answer ? crowd[Number(answer)] : null;
  if (said?.correction && button?.classList.contains("use")) session.perform(say(drawing, said.correction));
  const ids = said?.strokes ?? (difference ? marked[Number(difference)] : []);
  const box = session.boxOf(new Set(ids));
  if (!box) return;
  editor.root.scrollIntoView({ block: "nearest" });
  session.camera.reveal(box);
  session.select(ids);
});
session.on("board", markDifferences);
session.settings.on("change", markDifferences);
drawing.on("ink", () => {
  byId("unsaved").hidden = !changed();
});
addEventListener("beforeunload", (event) => !leaving && changed() && event.preventDefault());
enlargeOnClick();

// For the browser's console, and for tests.
Object.assign(window, { sketchweb: editor });
