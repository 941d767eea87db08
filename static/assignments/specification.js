/** The part of the exercise's form that says what is right. The server judges what it makes. */

import { byId } from "./api.js";
import { RunList } from "./run-list.js";
import { MOST_INPUTS, namesIn, TruthTable } from "./truth-table.js";

/** @typedef {Record<string, any>} Specification */
/** @typedef {{keys: string[], domain?: string, read: () => Specification, write: (given: Specification) => unknown}} Kind */

const field = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));
const put = (/** @type {string} */ id, /** @type {unknown} */ value) =>
  Object.assign(field(id), { value: value ?? "" });
const linesOf = (/** @type {string} */ text) => text.split("\n").flatMap((line) => line.trim() || []);
const gates = [.../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("[data-gate]"))];
const [table, runs] = [new TruthTable(byId("table")), new RunList(byId("runs"))];

/** The teacher's drawing as it is stored, with whatever was said about it through the API. @type {Specification} */
let drawn = {};

/** @type {Record<string, Kind>} */
const KINDS = {
  regex: {
    keys: ["regex", "alphabet"],
    domain: "automaton",
    read() {
      const alphabet = namesIn(field("alphabet").value);
      return { regex: field("regex").value, ...(alphabet.length ? { alphabet } : {}) };
    },
    write: ({ regex, alphabet }) => [put("regex", regex), put("alphabet", alphabet?.join(", "))],
  },
  words: {
    keys: ["accept", "reject"],
    domain: "automaton",
    read: () => ({ accept: linesOf(field("accept").value), reject: linesOf(field("reject").value) }),
    write: (given) =>
      ["accept", "reject"].map((key) =>
        put(key, given[key]?.map((/** @type {string} */ word) => word || "ε").join("\n")),
      ),
  },
  formula: {
    keys: ["formula"],
    domain: "circuit",
    read: () => ({ formula: field("formula").value }),
    write: ({ formula }) => put("formula", formula),
  },
  table: {
    keys: ["logic"],
    domain: "circuit",
    read: () => ({ logic: table.value }),
    write: ({ logic }) => Object.assign(table, { value: logic }),
  },
  outputs: {
    keys: ["runs"],
    domain: "automaton",
    // Constraints, even with none in them, say that the runs are a machine's.
    read: () => ({ runs: runs.value, constraints: {} }),
    write: writeRuns,
  },
  runs: {
    keys: ["runs"],
    read: () => ({ runs: runs.value.map(({ input, output }) => ({ input: linesOf(input), output: linesOf(output) })) }),
    write: writeRuns,
  },
  drawing: {
    keys: [],
    read() {
      if (field("solution").value) return {};
      if (!drawn.diagram) throw new Error("Choose one of your drawings.");
      return drawn;
    },
    write({ constraints: _, ...given }) {
      drawn = given;
    },
  },
  json: {
    keys: [],
    read: () => JSON.parse(field("json").value),
    write: (given) => put("json", JSON.stringify(given, null, 2)),
  },
};

/** @param {Specification} given */
function writeRuns(given) {
  const text = (/** @type {unknown} */ value) => [value ?? ""].flat().join("\n");
  runs.value = given.runs.map((/** @type {any} */ run) => ({ input: text(run.input), output: text(run.output) }));
}

/** The kind whose fields can show all of it. @param {Specification} given */
function kindOf({ constraints, ...given }) {
  if (given.diagram) return "drawing";
  const oddGate = constraints?.only?.some(
    (/** @type {string} */ gate) => !gates.some((box) => box.dataset.gate === gate),
  );
  const oddWords = [given.accept, given.reject].some((words) => words && !Array.isArray(words));
  if (oddGate || oddWords || given.logic?.inputs.length > MOST_INPUTS) return "json";
  const fits = (/** @type {string} */ name) => Object.keys(given).every((key) => KINDS[name].keys.includes(key));
  return Object.keys(KINDS).find((name) => fits(name) && (name !== "outputs" || constraints)) ?? "json";
}

function domain() {
  const chosen = /** @type {HTMLSelectElement} */ (byId("solution")).selectedOptions[0];
  const own = chosen?.value ? chosen.dataset.domain : drawn.diagram?.domain;
  return field("kind").value === "drawing" ? own : KINDS[field("kind").value].domain;
}

function constraints() {
  const only = gates.filter(({ checked }) => checked).map(({ dataset }) => dataset.gate);
  const count = (/** @type {string} */ id) => field(id).value !== "" && Number(field(id).value);
  /** @type {Record<string, object>} */
  const given = {
    automaton: {
      type: field("type").value || false,
      deterministic: field("deterministic").checked,
      max_states: count("max_states"),
    },
    circuit: { only: only.length > 0 && only, max_gates: count("max_gates") },
  };
  const set = Object.entries(given[domain()] ?? {}).filter(([, value]) => value !== false);
  return set.length ? { constraints: Object.fromEntries(set) } : {};
}

function showFields() {
  const shown = [field("kind").value, domain()];
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-for]"))) {
    part.hidden = !part.dataset.for?.split(" ").some((name) => shown.includes(name));
  }
}

/** The keys of the API's exercise that say what is right. */
export function readSpecification() {
  const [kind, solution] = [field("kind").value, field("solution").value];
  const specification = { ...KINDS[kind].read(), ...constraints() };
  const own = kind === "drawing" &&
    solution && { solution_drawing: solution, solution_diagram: field("diagram").value };
  return { specification, ...own };
}

/** @param {Specification} given */
export function writeSpecification(given) {
  const [kind, limits] = [kindOf(given), given.constraints ?? {}];
  put("kind", kind);
  KINDS[kind].write(given);
  for (const id of ["type", "max_states", "max_gates"]) put(id, limits[id]);
  field("deterministic").checked = Boolean(limits.deterministic);
  for (const box of gates) box.checked = Boolean(limits.only?.includes(box.dataset.gate));
  showFields();
}

for (const id of ["kind", "solution"]) byId(id).addEventListener("change", showFields);
showFields();
