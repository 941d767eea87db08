import { copyText } from "../lib/clipboard.js";
import { fill, h, reason } from "../lib/dom.js";
import { request, requestJson } from "../lib/http.js";
import { openDialog } from "../ui/dialog.js";

/** @import { PageConfig } from "../types.js" */

/** @typedef {{id: string, role: "view" | "edit", url: string}} Link */

/** The dialog in which the owner makes and revokes links. @param {PageConfig} config */
export function openSharing({ api, csrf }) {
  const list = h("div", { class: "fields" });
  const note = h("p", { class: "muted small", role: "status" });
  /** @param {() => Promise<unknown>} work @param {string} done */
  const attempt = async (work, done) => {
    note.textContent = await work().then(() => done, reason);
  };
  /** @param {Link} link */
  const row = ({ id, role, url }) => {
    const label = role === "edit" ? "Can edit" : "Can view";
    /** @type {HTMLInputElement} */
    const field = h("input", {
      readonly: true,
      value: url,
      "aria-label": `Link: ${label.toLowerCase()}`,
      onfocus: () => field.select(),
    });
    const copy = () => attempt(() => copyText(url), "Link copied.");
    const revoke = () =>
      attempt(
        () => request(`${api}/links/${id}`, { method: "DELETE", csrf }).then(load),
        "Revoked. Those who came by that link are disconnected.",
      );
    return h(
      "div",
      { class: "link" },
      h("span", { class: `badge ${role === "edit" ? "warning" : ""}` }, label),
      field,
      h("button", { type: "button", onclick: copy }, "Copy"),
      h("button", { type: "button", class: "quiet danger", onclick: revoke }, "Revoke"),
    );
  };
  const load = async () => fill(list, ...(await requestJson(`${api}/links`)).map(row));
  /** @param {Link["role"]} role */
  const maker = (role) => {
    const onclick = () => attempt(() => request(`${api}/links`, { csrf, json: { role } }).then(load), "");
    return h("button", { type: "button", onclick }, `New ${role} link`);
  };
  openDialog(
    "Share",
    h(
      "p",
      { class: "muted" },
      "This drawing is private until you make a link. Anyone who has the link can open it, with no account, until you revoke it.",
    ),
    list,
    h("div", { class: "row" }, maker("view"), maker("edit")),
    note,
  );
  attempt(load, "");
}
