/** The page of a stored drawing: the editor on the socket, with its title, sharing, imports and exports. */

import { mountEditor } from "../editor.js";
import { h, readJson, reason } from "../lib/dom.js";
import { request, requestJson } from "../lib/http.js";
import { icon, iconButton } from "../lib/icons.js";
import { SocketBackend } from "../sync/socket.js";
import { greeting, playExample } from "./examples.js";
import { openExports } from "./exporting.js";
import { acceptDrops, pickFiles } from "./files.js";
import { importFiles } from "./importing.js";
import { openSharing } from "./sharing.js";
import { statusOf, whenSaved } from "./status.js";
import { titleField } from "./title.js";

/** @import { PageConfig } from "../types.js" */

/** @type {PageConfig} */
export const config = readJson("config");
const { api, csrf } = config;
const root = /** @type {HTMLElement} */ (document.getElementById("editor"));
const links = /** @type {Record<string, string>} */ (root.dataset);

const backend = new SocketBackend(config.id, config.socket);
export const editor = mountEditor(root, {
  backend,
  notations: config.notations,
  limits: config.limits,
  readOnly: config.role === "view",
  runner: (json, diagram) =>
    saved().then(() => requestJson(`${api}/run?${new URLSearchParams({ diagram })}`, { csrf, json })),
});
const { session, menu, slots, shortcuts } = editor;
const owner = config.role === "owner";

/** Resolves when the server has every edit. @type {() => Promise<void>} */
export const saved = () => whenSaved(session, backend);

/** Reports a failure as a notice. @param {() => Promise<unknown>} work */
const guarded = (work) => () => work().catch((error) => session.notify(reason(error)));

/** @param {"share" | "download"} name @param {string} label @param {() => unknown} onclick */
function barButton(name, label, onclick) {
  const attributes = { type: "button", class: "quiet", "aria-label": label, onclick };
  return h("button", attributes, icon(name), h("span", { class: "wide-only" }, label));
}

/** @param {boolean} readOnly */
function lock(readOnly) {
  if (readOnly === session.readOnly) return;
  session.set({ readOnly });
  session.use(session.tools[0]);
}

function fillMenu() {
  const duplicate = async () => {
    await saved();
    location.assign((await requestJson(`${api}/duplicate`, { method: "POST", csrf })).url);
  };
  const bin = async () => {
    await saved();
    await request(api, { method: "PATCH", csrf, json: { binned: true } });
    location.assign(links.gallery);
  };
  menu.add("drawing", "grid", "Your drawings", links.gallery);
  menu.add("drawing", "plus", "New drawing", () => document.forms.namedItem("new-drawing")?.submit());
  if (!session.readOnly) menu.add("drawing", "upload", "Import a file…", () => pickFiles(take));
  menu.add("drawing", "copy", owner ? "Duplicate drawing" : "Make my own copy", guarded(duplicate));
  if (owner) menu.add("drawing", "bin", "Move to the bin", guarded(bin));
  menu.add(
    "account",
    "person",
    links.signup ? "Sign up to keep your drawings" : "Account",
    links.signup ?? links.account,
  );
  if (links.signup) menu.add("account", "next", "Sign in", links.login);
}

const take = (/** @type {File[]} */ files) => importFiles(session, config, files);
const exports = () => openExports(session, config, saved);
const status = statusOf(session, backend, links.login);
const gallery = iconButton("grid", "Your drawings", () => location.assign(links.gallery));
gallery.classList.add("wide-only");

slots.start.append(gallery, titleField(session, backend, config), status.word);
if (owner) slots.end.append(barButton("share", "Share", () => openSharing(config)));
slots.end.append(barButton("download", "Export", exports));
slots.above.prepend(status.banner, greeting(session));
fillMenu();
acceptDrops(take);
session.on("files", take);
shortcuts.push(
  { group: "Edit", label: "Import a file", keys: ["Mod+O"], run: () => pickFiles(take) },
  { group: "Edit", label: "Export", keys: ["Mod+S"], run: exports },
);

backend.on("role", (role) => lock(role === "view"));
backend.on("state", () => backend.connection === "denied" && lock(true));

const example = new URLSearchParams(location.search).get("example") ?? "";
session.drawing.on("loaded", () => {
  if (!session.notations.table[example]) return;
  history.replaceState(null, "", location.pathname);
  if (!session.drawing.size) playExample(session, example);
});

const message = document.getElementById("messages")?.textContent?.trim();
if (message) session.notify(message);

// For the browser's console, and for tests.
Object.assign(window, { sketchweb: editor });
