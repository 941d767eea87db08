import { canCopyPictures, copyPicture, copyText } from "../lib/clipboard.js";
import { h, reason } from "../lib/dom.js";
import { request } from "../lib/http.js";
import { iconButton } from "../lib/icons.js";
import { openDialog } from "../ui/dialog.js";

/** @import { ExportFormat, PageConfig } from "../types.js" */
/** @import { Session } from "../state/session.js" */

/** The formats that are not listed here are for other programs. @type {Record<string, string[]>} */
const GROUPS = { "A picture of the tidy diagram": ["svg", "png", "pdf"], "The ink itself": ["inkml", "json"] };
const FOR_PROGRAMS = "For another program";

/** @param {Blob} blob @param {string} name */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {Session} session @param {PageConfig} config @param {() => Promise<void>} saved */
export function openExports(session, config, saved) {
  const note = h("p", { class: "notice", role: "status", hidden: true });
  /** @param {() => Promise<unknown>} work @param {string} done */
  const attempt = async (work, done) => {
    const [style, textContent] = await work().then(
      () => ["success", done],
      (error) => ["error", reason(error)],
    );
    Object.assign(note, { className: `notice ${style}`, textContent, hidden: false });
    note.scrollIntoView({ block: "nearest" });
  };
  /** @param {ExportFormat} format */
  const row = ({ name, title, suffix }) => {
    const fetched = async () => {
      try {
        await saved();
        return await (await request(`${config.api}/export/${name}`)).blob();
      } catch (error) {
        // The ink can always be rescued, with no server and no access.
        if (name !== "json") throw error;
        return new Blob([JSON.stringify(session.drawing.toDocument())], { type: "application/json" });
      }
    };
    const save = async () => download(await fetched(), `${config.title}${suffix.startsWith(".") ? "" : "."}${suffix}`);
    const copy = async () => {
      const blob = fetched();
      if (name !== "png") return copyText(await (await blob).text());
      await Promise.all([blob, copyPicture(blob).catch((error) => blob.then(() => Promise.reject(error)))]);
    };
    const copyable = name === "png" ? canCopyPictures : name !== "pdf";
    return h(
      "div",
      { class: "format" },
      h("span", {}, title),
      copyable && iconButton("copy", `Copy ${title}`, () => attempt(copy, `Copied ${title} to the clipboard.`)),
      iconButton("download", `Download ${title}`, () => attempt(save, `Downloaded ${title}.`)),
    );
  };
  const domain = session.drawing.result?.domain ?? session.drawing.domain;
  const offered = config.exports.filter(({ domains }) => !domains.length || domains.includes(domain));
  const groupOf = (/** @type {ExportFormat} */ { name }) =>
    Object.keys(GROUPS).find((group) => GROUPS[group].includes(name)) ?? FOR_PROGRAMS;
  const [pictures, ink] = Object.keys(GROUPS);
  const sections = [pictures, FOR_PROGRAMS, ink].map((group) => {
    const rows = offered.filter((format) => groupOf(format) === group).map(row);
    return (
      rows.length > 0 && h("section", {}, h("p", { class: "heading" }, group), h("div", { class: "formats" }, ...rows))
    );
  });
  openDialog("Export", ...sections, note).classList.add("exports");
}
