/** The exercise's panel in the editor: its prompt, Check, and the hand-ins. */

import { counted, fill, h, reason } from "../js/lib/dom.js";
import { config, editor, saved } from "../js/pages/editor.js";
import { byId, call, pause } from "./api.js";
import { answerTo, openHandIn } from "./handing.js";

/** @import { HandIn, Verdict, Work } from "./types.js" */

const LONGEST_WAIT_MS = 15_000;
const LOOKS = { pending: "plain", right: "success", wrong: "error", unsure: "warning" };
const { session, menu } = editor;
const { csrf } = config;
const back = /** @type {HTMLAnchorElement} */ (byId("exercise"));
const api = `/api/exercises/${back.dataset.id}`;
const clock = new Intl.DateTimeFormat("en-GB", {
  ...{ weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" },
  ...{ timeZone: back.dataset.zone, timeZoneName: "short" },
});

const [task, actions, history] = ["fields", "row actions", "fields"].map((name) => h("div", { class: name }));
const outcome = h("div", { class: "fields", role: "status" });
const open = editor.addPanel("Exercise", h("div", { class: "fields exercise" }, task, actions, outcome, history));
/** The revision that the outcome is about, if it is a check's. */
let checked = -1;

/** @param {string} look @param {...import("../js/lib/dom.js").Child} content */
function say(look, ...content) {
  fill(outcome, h("div", { class: `notice ${look}` }, ...content));
  outcome.scrollIntoView({ block: "nearest" });
}

/** @param {Verdict} verdict @param {string} before @param {string} unsure What follows if it is unsure. */
function tell({ verdict, message, request, diagram }, before, unsure) {
  const words = [before, message, verdict === "unsure" && unsure].filter(Boolean).join(" ");
  const step =
    request && h("button", { type: "button", onclick: () => editor.run(request, diagram) }, "Step through it");
  say(LOOKS[verdict ?? "right"], h("span", {}, words), step);
}

/** @param {Work} work */
async function check(work) {
  for (const button of actions.querySelectorAll("button")) button.disabled = true;
  say("plain", "Checking…");
  try {
    await saved();
    const { rev } = session.drawing;
    const verdict = await call(`${api}/check`, { csrf, json: { diagram: answerTo(work)?.id ?? "" } });
    const before = verdict.verdict === "right" ? "Right, but not handed in yet." : "";
    tell(verdict, before, "Look at how it was read, and answer any open question.");
    checked = rev;
  } catch (error) {
    say("error", reason(error));
  }
  await refresh().catch(() => show(work));
}

/** Follows a hand-in until it is marked. @param {HandIn} first */
async function follow(first) {
  checked = -1;
  const stored = `Handed in ${first.late ? "late, " : ""}${clock.format(new Date(first.received))}.`;
  tell(first, stored, "A person will mark it.");
  for (let wait = 500; ; wait = Math.min(1.5 * wait, LONGEST_WAIT_MS)) {
    const last = await refresh().then(
      (work) => work.hand_ins.at(-1),
      () => first,
    );
    if (last?.id !== first.id) return;
    if (last.verdict !== "pending") return checked < 0 && tell(last, stored, "A person will mark it.");
    await pause(wait);
  }
}

/** @param {HandIn} handIn */
function listed({ url, received, late, verdict }) {
  const badge =
    verdict && h("span", { class: `badge ${LOOKS[verdict]}` }, verdict === "pending" ? "being marked" : verdict);
  return h("li", {}, h("a", { href: url }, clock.format(new Date(received))), late ? " late " : " ", badge);
}

async function startAgain() {
  await call(`${api}/work`, { method: "DELETE", csrf });
  await call(config.api, { method: "PATCH", csrf, json: { binned: true } });
  location.assign(`/exercises/${back.dataset.id}/`);
}

/** @param {Work} work */
function show(work) {
  const { closes, attempts_left: attempts, checks_left: checks, hand_ins: handIns } = work;
  const worth = `${typeof work.points === "number" ? `${work.points} of ` : ""}${counted(work.worth, "point")}`;
  const due = closes && `${work.closed ? "Closed" : "Due"} ${clock.format(new Date(closes))}`;
  fill(
    task,
    h("h3", {}, work.title),
    work.prompt && h("p", { class: "prompt" }, work.prompt),
    h("p", { class: "muted small" }, [worth, due].filter(Boolean).join(" · ")),
  );
  /** @param {string} label @param {number | null} left */
  const counting = (label, left) => (left === null ? label : `${label} (${left} left)`);
  // Whether it has closed may have changed since the page was opened.
  const handIn = async () =>
    openHandIn(await Promise.race([refresh().catch(() => work), pause(1000).then(() => work)]), follow);
  fill(
    actions,
    work.feedback !== "none" &&
      h("button", { type: "button", disabled: checks === 0, onclick: () => check(work) }, counting("Check", checks)),
    h(
      "button",
      { type: "button", class: "primary", disabled: attempts === 0, onclick: handIn },
      counting("Hand in", attempts),
    ),
  );
  const again = () => startAgain().catch((error) => say("error", reason(error)));
  fill(
    history,
    handIns.length > 0 && h("ol", { class: "small", "aria-label": "Your hand-ins" }, ...handIns.map(listed)),
    h(
      "p",
      { class: "muted small" },
      `${work.rule} Your last hand-in in time counts. Your teachers can see this drawing.`,
    ),
    h("a", { href: back.href }, `All exercises of ${back.textContent}`),
    "trial" in back.dataset && h("button", { type: "button", onclick: again }, "Start this trial again"),
  );
}

async function refresh() {
  /** @type {Work} */
  const work = await call(`${api}/work`);
  show(work);
  return work;
}

session.drawing.on("submit", () => {
  // A counterexample is still of use while it is being mended, but a verdict on another drawing must not look current.
  if (checked >= 0) outcome.firstElementChild?.setAttribute("class", "notice plain");
  else if (outcome.firstElementChild) say("plain", "You have changed the drawing. What you handed in stays as it was.");
});
menu.add("drawing", "back", "All exercises", back.href);
await refresh().catch((error) => say("error", reason(error)));
open();
