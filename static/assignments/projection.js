/** One student's drawing as it grows, for the whole room. Nothing on this page has their name. */

import { h, reason } from "../js/lib/dom.js";
import { byId, poll } from "./api.js";
import { mountViewer } from "./viewer.js";

const LOOK_MS = 1500;
const root = byId("editor");
const api = `/api/works/${root.dataset.id}`;
const { session, slots, show } = mountViewer(root, api);

let [tag, held] = ["", false];
const hold = h("button", { type: "button", class: "quiet", "aria-pressed": false, title: "Stop following it" }, "Hold");
hold.addEventListener("click", () => {
  held = !held;
  hold.setAttribute("aria-pressed", String(held));
});
slots.start.append(h("a", { class: "button quiet", href: root.dataset.wall }, "Wall"), hold);

async function look() {
  if (held) return;
  const response = await fetch(`${api}/document`, { headers: { "If-None-Match": tag } });
  if (response.status === 304) return;
  const body = await response.json();
  if (!response.ok) throw new Error(body.detail);
  tag = response.headers.get("ETag") ?? "";
  await show(body);
}

let said = "";
poll(LOOK_MS, look, (error) => {
  if (reason(error) !== said) session.notify(reason(error));
  said = reason(error);
});
