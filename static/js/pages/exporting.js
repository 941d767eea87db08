import { canCopyLater, copyLater, copyText } from "../lib/clipboard.js";
import { counted, fill, h, reason } from "../lib/dom.js";
import { request } from "../lib/http.js";
import { iconButton } from "../lib/icons.js";
import { openDialog } from "../ui/dialog.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Diagram, ExportFormat, PageConfig } from "../types.js" */
/** @import { Session } from "../state/session.js" */

const PICTURES = ["svg", "png", "pdf"];
const INK = ["inkml", "json"];
/** For drawings of lines and curves. A diagram has them too, out of the way. */
const CAD = ["dxf"];

/** @param {Blob} blob @param {string} name */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

class Exports {
  note = h("p", { class: "notice", role: "status", hidden: true });
  #session;
  #config;
  #saved;

  /** @param {Session} session @param {PageConfig} config @param {() => Promise<void>} saved */
  constructor(session, config, saved) {
    this.#session = session;
    this.#config = config;
    this.#saved = saved;
  }

  /** @param {string} style @param {...Child} content */
  #say(style, ...content) {
    fill(this.note, ...content);
    Object.assign(this.note, { className: `notice ${style}`, hidden: false });
    this.note.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} name @param {Diagram | undefined} diagram */
  async #fetch(name, diagram) {
    try {
      await this.#saved();
      const query = diagram ? `?${new URLSearchParams({ diagram: diagram.id })}` : "";
      return await (await request(`${this.#config.api}/export/${name}${query}`)).blob();
    } catch (error) {
      // The ink can always be rescued, with no server and no access.
      if (name !== "json") throw error;
      return new Blob([JSON.stringify(this.#session.drawing.toDocument())], { type: "application/json" });
    }
  }

  /** @param {ExportFormat} format @param {Promise<Blob>} file */
  async #copy({ name, title }, file) {
    const done = () => this.#say("success", `Copied ${title} to the clipboard.`);
    if (canCopyLater) return copyLater(name === "png" ? "image/png" : "text/plain", file).then(done);
    const text = await (await file).text();
    // On plain http Safari lets a page copy only within a click, and the first one is over by now.
    const again = h(
      "button",
      { type: "button", onclick: () => copyText(text).then(done, (error) => this.#say("error", reason(error))) },
      "Copy it",
    );
    await copyText(text).then(done, () => this.#say("plain row", `${title} is ready.`, again));
  }

  /** @param {ExportFormat} format @param {() => Diagram | undefined} which With none, the whole page. */
  row(format, which) {
    const { name, title, suffix } = format;
    const fail = (/** @type {unknown} */ error) => this.#say("error", reason(error));
    const save = async () => {
      const diagram = which();
      download(
        await this.#fetch(name, diagram),
        `${diagram?.name ?? this.#config.title}${suffix.startsWith(".") ? "" : "."}${suffix}`,
      );
      this.#say("success", `Downloaded ${title}.`);
    };
    const copyable = name === "png" ? canCopyLater : name !== "pdf";
    return h(
      "div",
      { class: "format" },
      h("span", {}, title),
      copyable && iconButton("copy", `Copy ${title}`, () => this.#copy(format, this.#fetch(name, which())).catch(fail)),
      iconButton("download", `Download ${title}`, () => save().catch(fail)),
    );
  }
}

/** @param {Child} heading @param {HTMLElement[]} rows @param {Child} [warning] */
function section(heading, rows, warning) {
  return (
    rows.length > 0 &&
    h("section", {}, h("p", { class: "heading row" }, heading), warning, h("div", { class: "formats" }, ...rows))
  );
}

/** A file for another program holds the selected diagram. A picture holds that or the page. @param {Session} session @param {PageConfig} config @param {() => Promise<void>} saved */
export function openExports(session, config, saved) {
  const { board, notations, diagram, drawing } = session;
  const exports = new Exports(session, config, saved);
  const domain = diagram?.domain ?? drawing.domain;
  const offered = config.exports.filter(({ domains }) => !domains.length || domains.includes(domain));
  /** @param {(name: string) => boolean} wanted @param {() => Diagram | undefined} [which] */
  const rows = (wanted, which = () => undefined) =>
    offered.filter(({ name }) => wanted(name)).map((format) => exports.row(format, which));

  const alone = !diagram || (board.diagrams.length === 1 && diagram.symbols.length === board.parts.length);
  const name = diagram && notations.nameOf(diagram);
  const scope = h(
    "select",
    { "aria-label": "Picture of" },
    h("option", {}, "the whole page"),
    h("option", { selected: session.selection.size > 0 }, name),
  );
  const pictures = rows(
    (each) => PICTURES.includes(each),
    () => (scope.selectedIndex && !alone ? diagram : undefined),
  );
  const aside = (/** @type {string} */ each) => CAD.includes(each) && drawing.domain !== "shapes";
  // A page's only diagram needs no naming, and its id may change with the edits that are still on their way.
  const programs = rows(
    (each) => !PICTURES.includes(each) && !INK.includes(each) && !aside(each),
    () => (board.diagrams.length > 1 ? diagram : undefined),
  );
  const open = diagram?.questions ?? [];
  const caution =
    open.length > 0 &&
    h(
      "p",
      { class: "notice warning small" },
      `These depend on ${counted(open.length, "open question")}: ${open[0].message}`,
    );
  openDialog(
    "Export",
    section(alone ? "A picture of the tidy drawing" : h("label", {}, "A picture of ", scope), pictures),
    section(alone ? "For another program" : `${name}, for another program`, programs, caution),
    section(
      "The ink itself",
      rows((each) => INK.includes(each)),
    ),
    offered.some(({ name }) => aside(name)) &&
      h(
        "details",
        {},
        h("summary", { class: "muted small" }, "More formats"),
        h("div", { class: "formats" }, ...rows(aside)),
      ),
    exports.note,
  ).classList.add("exports");
}
