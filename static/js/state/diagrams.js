/** Saying which ink is a diagram, of what kind, and which is a note. */

import { about, say, setSetting, withdraw } from "./corrections.js";
import { withLabels } from "./following.js";

/** @import { Change, Diagram } from "../types.js" */
/** @import { Session } from "./session.js" */

/** Selects all of a diagram, as by its frame. @param {Session} session @param {Diagram} diagram */
export function selectDiagram(session, diagram) {
  const own = new Set(diagram.symbols);
  const typed = session.typedLabels.filter(({ id, correction }) => correction.at && own.has(`t${id}`));
  session.select([...session.board.idsOf(diagram), ...typed.map(({ id }) => id)], true);
  session.choose(diagram);
}

/** The diagrams that the selection has a part of. @param {Session} session */
export function selectedDiagrams({ board, selection }) {
  return [...new Set([...selection].flatMap((id) => board.diagramOf(board.byStroke.get(id)) ?? []))];
}

/** The selection's strokes and placed symbols, with their written labels. @param {Session} session */
const selectedInk = (session) => [...withLabels(session, session.selection)].filter((id) => session.drawing.has(id));

/** Withdraws the kinds that a notation lacks, and the type, which was another notation's. @param {Session} session @param {string[]} ids @param {string} domain */
function foreign({ drawing, notations }, ids, domain) {
  const own = new Set(notations.kindsOf(domain).map(({ name }) => name));
  const types = new Set(notations.table[domain].meanings.map(({ name }) => name));
  return withdraw(
    about(drawing, ids).filter(({ type, kind = "", name, value }) =>
      type === "symbol"
        ? notations.kind(kind) && !own.has(kind)
        : type === "setting" && name === "type" && !types.has(value),
    ),
  );
}

/** The notations in which some ids can be read. A placed symbol has no other reading. @param {Session} session @param {Iterable<string>} ids */
export function domainsFor({ drawing, notations }, ids) {
  const kinds = [...ids].flatMap((id) => drawing.placed.get(id)?.kind ?? []);
  const has = (/** @type {string} */ domain) =>
    kinds.every((kind) => notations.kindsOf(domain).some(({ name }) => name === kind));
  return Object.keys(notations.table).filter(has);
}

/** @param {Session} session @param {string[]} strokes @param {string | undefined} domain @param {string[]} [apart] @returns {Change[]} */
function sayDiagram(session, strokes, domain, apart = []) {
  const said = say(session.drawing, { type: "diagram", strokes, domain, ...(apart.length > 0 && { apart }) });
  return [...(domain ? foreign(session, strokes, domain) : []), ...said];
}

/** @param {Session} session @param {Diagram} diagram @param {string} domain */
export function changeKind(session, diagram, domain) {
  const ids = session.board.idsOf(diagram);
  const apart = about(session.drawing, ids).findLast(({ type }) => type === "diagram")?.apart;
  session.perform(
    sayDiagram(
      session,
      ids,
      domain,
      apart?.filter((id) => !ids.includes(id)),
    ),
  );
}

/** @param {Session} session @param {Diagram} diagram @param {"type" | "name"} name @param {string} value Empty leaves it to the recogniser. */
export function settle(session, diagram, name, value) {
  session.perform(setSetting(session, diagram, name, value || undefined));
}

/** Makes the selection one diagram, apart from whatever it leaves of others. That splits one, or joins several. @param {Session} session @param {string} [domain] */
export function makeDiagram(session, domain) {
  const strokes = selectedInk(session);
  const own = new Set(strokes);
  const rest = selectedDiagrams(session).flatMap((diagram) => session.board.idsOf(diagram));
  if (!strokes.length) return;
  session.perform(
    sayDiagram(
      session,
      strokes,
      domain,
      rest.filter((id) => !own.has(id)),
    ),
  );
  session.select([]);
  session.follow(strokes[0]);
}

/** @param {Session} session @param {Diagram} diagram @param {Diagram} other It is read in the first one's notation. */
export function joinDiagrams(session, diagram, other) {
  session.perform(
    sayDiagram(
      session,
      [diagram, other].flatMap((each) => session.board.idsOf(each)),
      diagram.domain,
    ),
  );
  session.select([]);
}

/** @param {Session} session */
export function makeNote(session) {
  const strokes = selectedInk(session).filter((id) => session.drawing.strokes.has(id));
  const overruled = about(session.drawing, strokes).filter(({ type }) => type === "symbol" || type === "ends");
  if (strokes.length) session.perform([...withdraw(overruled), ...say(session.drawing, { type: "note", strokes })]);
  session.select([]);
}

/** What the user said of a diagram as a whole, but for its name. @param {Session} session @param {Diagram} diagram */
export function saidOf({ drawing, board }, diagram) {
  return about(drawing, board.idsOf(diagram)).filter(
    ({ type, name }) => type === "diagram" || (type === "setting" && name === "type"),
  );
}
