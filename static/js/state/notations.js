/** @import { Diagram, Kind, Notation } from "../types.js" */

/** The two kinds that every notation has, as recognition/ink/document.py names them. */
export const TEXT = "text";
export const OTHER = "other";

/** @type {Record<string, string>} */
const TITLES = { [TEXT]: "Text", [OTHER]: "Note" };

/** @param {string} name */
export const capitalised = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/** The server's table of notations, with their kinds and meanings. No other module names a kind. */
export class Notations {
  /** @type {Map<string, Kind>} */
  #kinds;

  /** @param {Record<string, Notation>} table */
  constructor(table) {
    this.table = table;
    this.#kinds = new Map(Object.values(table).flatMap(({ kinds }) => kinds.map((kind) => [kind.name, kind])));
  }

  /** @param {string} name */
  kind(name) {
    return this.#kinds.get(name);
  }

  /** @param {string | undefined} domain @returns {Kind[]} */
  kindsOf(domain) {
    return this.table[domain ?? ""]?.kinds ?? [];
  }

  /** The first notation that has a kind. @param {string} name */
  domainOf(name) {
    return Object.keys(this.table).find((domain) => this.kindsOf(domain).some((kind) => kind.name === name));
  }

  /** @param {string} name A kind's. */
  titleOf(name) {
    return TITLES[name] ?? this.kind(name)?.title ?? capitalised(name);
  }

  /** A CSS variable, `--tone-<tone>`. @param {string} name A kind's. */
  toneOf(name) {
    return this.kind(name)?.tone ?? "ink";
  }

  /** @param {Diagram} diagram */
  meaningOf({ domain, type }) {
    return this.table[domain]?.meanings.find(({ name }) => name === type);
  }

  /** Its type where its notation has several, and else its notation. @param {Diagram} diagram */
  sortOf(diagram) {
    const notation = this.table[diagram.domain];
    const meaning = notation?.meanings.length > 1 ? this.meaningOf(diagram) : undefined;
    return meaning?.title ?? notation?.title ?? capitalised(diagram.domain);
  }

  /** @param {Diagram} diagram */
  nameOf(diagram) {
    return diagram.name ?? this.sortOf(diagram);
  }
}
