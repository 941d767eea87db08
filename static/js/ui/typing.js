import { h } from "../lib/dom.js";
import { MAX_LABEL, printable } from "../state/copying.js";

/** @import { Typing } from "../state/typing.js" */
/** @import { Session } from "../state/session.js" */

/** The box in which a label is typed. Enter or leaving it keeps the text, and Escape drops it. @param {Session} session @param {HTMLElement} surface */
export function labelEditor(session, surface) {
  /** @type {Typing | null} */
  let typing = null;
  const field = h("textarea", {
    class: "label-editor",
    "aria-label": "Label",
    hidden: true,
    maxlength: MAX_LABEL,
    autocapitalize: "off",
    spellcheck: "false",
    enterkeyhint: "done",
    wrap: "off",
    placeholder: "Label",
  });
  const place = () => {
    if (!typing) return;
    const lines = field.value.split("\n");
    field.rows = lines.length;
    field.style.width = `${Math.max(6, ...lines.map((line) => line.length + 3))}ch`;
    const { camera } = session;
    const [x, y] = camera.toScreen(typing.at);
    const left = Math.max(8, Math.min(camera.width - field.offsetWidth - 8, x - field.offsetWidth / 2));
    field.style.translate = `${left}px ${y - field.offsetHeight / 2}px`;
  };
  /** @param {boolean} keep */
  const close = (keep) => {
    const closed = typing;
    typing = null;
    if (!closed) return;
    const text = printable(field.value);
    if (keep && text !== closed.text) session.perform(closed.changes(text));
    if (document.activeElement === field) surface.focus({ preventScroll: true });
    field.hidden = true;
  };
  field.addEventListener("input", place);
  field.addEventListener("blur", () => close(true));
  field.addEventListener("keydown", (event) => {
    // The field opens by itself on a new shape, and then Undo is meant for that shape.
    if ((event.ctrlKey || event.metaKey) && event.key === "z" && !field.value && !typing?.text) {
      event.preventDefault();
      close(false);
      return session.history.undo();
    }
    if (event.isComposing || (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey))) return;
    event.preventDefault();
    close(event.key === "Enter");
  });
  session.camera.on("change", place);
  session.on("type", (/** @type {Typing} */ next) => {
    if (session.readOnly) return;
    close(true);
    session.select([]);
    typing = next;
    Object.assign(field, { hidden: false, value: next.text });
    place();
    field.focus({ preventScroll: true });
    field.select();
  });
  return field;
}
