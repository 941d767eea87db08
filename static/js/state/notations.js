/** @import { Diagram, Notation } from "../types.js" */

/** The server's table of notations, with their kinds and meanings. */
export class Notations {
  /** @param {Record<string, Notation>} table */
  constructor(table) {
    this.table = table;
  }

  /** @param {Diagram} diagram */
  meaningOf({ domain, type }) {
    return this.table[domain]?.meanings.find(({ name }) => name === type);
  }
}
