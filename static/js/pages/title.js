import { h, reason } from "../lib/dom.js";
import { requestJson, Unreachable } from "../lib/http.js";

/** @import { PageConfig } from "../types.js" */
/** @import { Session } from "../state/session.js" */
/** @import { SocketBackend } from "../sync/socket.js" */

/** A title that the server has not got yet. Like an edit, it outlives the tab. */
class Unsent {
  /** @type {string | null} */
  title = null;
  #key;

  /** @param {string} id The drawing's. */
  constructor(id) {
    this.#key = `sketchweb.title.${id}`;
    try {
      this.title = localStorage.getItem(this.#key);
    } catch {
      // With storage blocked, nothing was kept.
    }
  }

  /** @param {string | null} title */
  set(title) {
    this.title = title;
    try {
      if (title) localStorage.setItem(this.#key, title);
      else localStorage.removeItem(this.#key);
    } catch {
      // With storage blocked, it waits only as long as the page is open.
    }
  }
}

/** The drawing's title, which its owner can change, offline too. @param {Session} session @param {SocketBackend} backend @param {PageConfig} config */
export function titleField(session, backend, config) {
  const owner = config.role === "owner";
  const unsent = new Unsent(config.id);
  const field = h("input", { class: "title", "aria-label": "Title", maxlength: 200, readonly: !owner });
  const shown = () => (owner && unsent.title) || config.title;
  const show = () => {
    document.title = `${shown()} · Sketchweb`;
    if (document.activeElement !== field) field.value = shown();
  };
  const send = async () => {
    const { title } = unsent;
    if (!owner || !title || backend.connection !== "online") return;
    try {
      config.title = (await requestJson(config.api, { method: "PATCH", csrf: config.csrf, json: { title } })).title;
    } catch (error) {
      if (error instanceof Unreachable) return;
      session.notify(reason(error));
    }
    if (unsent.title === title) unsent.set(null);
    show();
  };
  field.addEventListener("change", () => {
    if (field.value.trim()) unsent.set(field.value.trim());
    send();
  });
  field.addEventListener("blur", show);
  field.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") field.value = shown();
    if (key === "Enter" || key === "Escape") field.blur();
  });
  // Every connection begins with the title, so this is also when one that waited is sent.
  backend.on("title", (/** @type {string} */ title) => {
    config.title = title;
    show();
    if (unsent.title !== title) send();
    else unsent.set(null);
  });
  show();
  return field;
}
