import { fill, h } from "../lib/dom.js";

/** @import { Session } from "../state/session.js" */

/** Shows the session's notices one at a time, each for as long as it takes to read. @param {Session} session */
export function toasts(session) {
  const element = h("div", { class: "toasts", role: "status" });
  let timer = 0;
  session.on("notice", ({ message, action }) => {
    const act = () => {
      fill(element);
      action.run();
    };
    const button = action && h("button", { type: "button", onclick: act }, action.label);
    fill(element, h("div", { class: "toast" }, h("span", {}, message), button));
    clearTimeout(timer);
    timer = setTimeout(() => fill(element), (action ? 5000 : 2500) + 55 * message.length);
  });
  return element;
}
