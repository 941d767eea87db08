import { fill, h, setText } from "../lib/dom.js";

/** @import { Session } from "../state/session.js" */
/** @import { SocketBackend } from "../sync/socket.js" */

/** Most edits are acknowledged sooner than this, and the word should not flicker with every stroke. */
const SAVING_MS = 300;
const PAUSED = "Recognition is paused.";

/** @param {Session} session @param {SocketBackend} backend @returns {[state: string, text: string]} */
function savingOf({ drawing, readOnly }, { connection, signedOut }) {
  const waiting = drawing.pending.size ? ` · ${drawing.pending.size.toLocaleString("en")} waiting` : "";
  if (connection === "denied") return ["denied", `${signedOut ? "Signed out" : "No access"}${waiting}`];
  if (connection === "offline") return ["offline", `Offline${waiting}`];
  if (connection === "connecting" || !drawing.loaded) return ["connecting", "Opening…"];
  if (drawing.pending.size) return ["saving", "Saving…"];
  return ["saved", readOnly ? "View only" : "Saved"];
}

/** @param {Session} session @param {SocketBackend} backend */
function warningOf({ paused, drawing }, { connection, recognition, durable, signedOut }) {
  if (connection === "denied" && signedOut) return "You are signed out. Your drawing and any waiting edits are safe.";
  if (connection === "denied")
    return "You no longer have access to this drawing. Its link was revoked, it was moved to the bin, or it is another account's.";
  if (connection === "offline" && drawing.pending.size && !durable)
    return "This browser cannot store your edits. Keep the tab open until you are back online.";
  if (connection === "offline")
    return "You are offline. Draw on: your edits are kept on this device and sent when the connection is back.";
  if (recognition.state === "waiting") return "Recognition is waiting for a worker. Your ink is being saved.";
  if (recognition.state === "failed") return `Recognition failed, but your ink is saved. ${recognition.message ?? ""}`;
  return paused ? PAUSED : "";
}

/** The word beside the title, and the banner for what lasts. @param {Session} session @param {SocketBackend} backend @param {string} login Where to sign in and come back. */
export function statusOf(session, backend, login) {
  const word = h("span", { class: "saving", role: "status" });
  const banner = h("p", { class: "banner", role: "status" });
  const signIn = h("a", { href: login }, "Sign in");
  const resume = h("button", { type: "button", onclick: () => session.set({ paused: false }) }, "Resume");
  let warned = "";
  let timer = 0;
  /** @param {boolean} [late] */
  const update = (late) => {
    const [state, text] = savingOf(session, backend);
    const brief = state === "saving" && word.dataset.state === "saved" && late !== true;
    if (brief) timer ||= setTimeout(() => update(true), SAVING_MS);
    else {
      clearTimeout(timer);
      timer = 0;
      word.dataset.state = state;
      setText(word, text);
    }
    const warning = warningOf(session, backend);
    const action = backend.connection === "denied" ? signIn : warning === PAUSED && resume;
    if (warning !== warned) fill(banner, warning || null, action && " ", action);
    warned = warning;
  };
  backend.on("state", update);
  session.on("change", update);
  session.drawing.on("pending loaded", update);
  addEventListener(
    "beforeunload",
    (event) => !backend.durable && session.drawing.pending.size && event.preventDefault(),
  );
  update();
  return { word, banner };
}

/** Resolves when the server has every edit, so that what it makes next shows them. @param {Session} session @param {SocketBackend} backend @returns {Promise<void>} */
export async function whenSaved({ drawing }, backend) {
  while (drawing.pending.size) {
    if (backend.connection === "offline" || backend.connection === "denied") {
      throw new Error("Your latest edits have not reached the server. Try again when you are back online.");
    }
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}
