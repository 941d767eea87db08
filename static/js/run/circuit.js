/** The run panel for a circuit. */

import { fill, h } from "../lib/dom.js";
import { comparisons } from "./circuit-comparing.js";
import { circuitOf, digit, lightsOf } from "./circuit-lights.js";
import { minimalSums, stateTable, truthTable } from "./circuit-tables.js";
import { Timing } from "./circuit-timing.js";
import { verdict } from "./query.js";

/** @import { Json, RunPanel } from "../types.js" */
/** @import { Bench } from "./bench.js" */
/** @import { Inputs, Levels, Moment } from "./circuit-lights.js" */

export { cardSection } from "./circuit-card.js";
export const STYLES = "circuit.css";

/** Between ticks while the clock plays. */
const TICK_MS = 600;

/** What a circuit is, apart from where it lies. @param {Bench} bench */
function structureOf(bench) {
  const { inputs, outputs, gates } = circuitOf(bench);
  const ports = [...inputs, ...outputs].map(({ name }) => name);
  return JSON.stringify([ports, gates.map(({ kind, inputs, output }) => [kind, inputs, output])]);
}

/** @param {Bench} bench @returns {RunPanel} */
export function createPanel(bench) {
  const circuit = () => circuitOf(bench);
  /** What the user set. @type {Inputs} */
  let set = {};
  /** What flip-flops and latches hold, by net. It outlasts edits, and the server takes what still applies. @type {Levels} */
  let state = {};
  /** Why values are unknown, for as long as any is. @type {string[]} */
  let reasons = [];
  /** The ticks that the next request runs, from the tick of the timing diagram numbered `from`. @type {{from: number, rows: Inputs[]} | null} */
  let ticking = null;
  let structure = "";
  let timer = 0;
  let playing = false;

  /** @returns {Inputs} */
  const inputs = () =>
    Object.fromEntries(circuit().inputs.map(({ name }) => [name, set[name] ?? circuit().idle[name] ?? 0]));
  /** @param {Inputs} levels */
  const withoutClock = (levels) =>
    Object.fromEntries(Object.entries(levels).filter(([name]) => name !== circuit().clock));

  /** Each change must see the state that the one before it left, or a latch would miss a quick pulse. */
  let queue = Promise.resolve();
  /** @param {() => void} change */
  const simulate = (change) => {
    queue = queue.then(async () => {
      change();
      showInputs();
      await simulation.ask();
      ticking = null;
    });
    return queue;
  };
  /** @param {Inputs} levels */
  const choose = (levels) => simulate(() => (set = { ...set, ...levels }));
  /** @param {string} name */
  const flip = (name) => simulate(() => (set = { ...set, [name]: inputs()[name] ? 0 : 1 }));
  const step = () => simulate(() => (ticking = { from: timing.length, rows: [withoutClock(inputs())] }));
  const restart = () => {
    state = {};
    reasons = [];
    set = withoutClock(set);
    timing.clear();
  };

  /** @param {boolean} on */
  const play = (on) => {
    clearTimeout(timer);
    playing = on;
    playButton.textContent = on ? "Pause" : "Play";
    const ticks = timing.length;
    // A tick that is refused stops the clock, so that the reason can be read.
    if (on) timer = setTimeout(() => step().then(() => play(playing && timing.length !== ticks)), TICK_MS);
  };
  /** Shows the run of a witness. @param {Json} request */
  const replay = ({ inputs: levels, ticks }) => {
    play(false);
    if (levels) choose(levels);
    if (!ticks?.length) return;
    simulate(() => {
      restart();
      ticking = { from: 0, rows: ticks };
    });
  };

  const timing = new Timing({
    now: (name) => flip(name),
    rerun: (from, rows, before) =>
      simulate(() => {
        state = { ...state, ...before };
        reasons = [];
        ticking = { from, rows };
      }),
  });
  const playButton = h("button", { type: "button", onclick: () => play(!playing) }, "Play");
  const reset = () => {
    play(false);
    simulate(restart);
  };
  const stepButton = h("button", { type: "button", class: "primary", onclick: step }, "Step");
  const clock = h(
    "div",
    { class: "chips", role: "group", "aria-label": "Clock" },
    stepButton,
    playButton,
    h("button", { type: "button", onclick: reset }, "Reset"),
  );
  const switches = h("div", { class: "chips", role: "group", "aria-label": "Inputs" });
  const truth = truthTable(bench, choose);
  const states = stateTable(bench);
  const sums = minimalSums(bench);
  const comparing = comparisons(bench, replay);

  const showInputs = () => {
    const levels = inputs();
    for (const button of switches.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", String(levels[button.name] === 1));
      button.textContent = `${button.name} = ${levels[button.name]}`;
    }
    truth.point(levels);
  };

  /** @param {Json} answer */
  const show = (answer) => {
    /** @type {Moment} */
    const moment = answer.end ?? answer;
    state = { ...state, ...moment.state };
    if (ticking) {
      timing.record(ticking.from, ticking.rows, answer.trace);
      set = { ...withoutClock(set), ...ticking.rows.at(-1) };
      showInputs();
      // What was set ahead in the timing diagram comes into force before its tick.
      const planned = timing.takePlanned();
      if (planned) choose(planned);
    }
    const unknown = Object.values({ ...moment.memory, ...moment.outputs }).includes(null);
    reasons = [...new Set([...(unknown ? reasons : []), ...moment.reasons])];
    bench.light(lightsOf(bench, inputs(), flip, moment));
    timing.show(circuit(), inputs(), moment);
    states.point(moment.memory, inputs());
    sums.point(inputs());
    return [...lamps(bench, moment), ...reasons.map((reason) => verdict("warning", reason))];
  };
  const simulation = bench.query({
    request: () =>
      !circuit().nets.length
        ? null
        : ticking
          ? { ticks: ticking.rows, state, trace: true }
          : { inputs: inputs(), state },
    show,
    // The switches stay, so that a tap on one never lands as ink.
    clear: () => bench.light(lightsOf(bench, inputs(), flip)),
  });

  const hint = h("p", { class: "muted small" }, "Tap an input, here or on the drawing.");
  return {
    element: h(
      "div",
      { class: "fields circuit" },
      hint,
      switches,
      clock,
      timing.element,
      simulation.element,
      ...[truth, states, sums, comparing].map(({ element }) => element),
    ),
    refresh() {
      const { inputs: ports, clock: clocked, feedback } = circuit();
      fill(
        switches,
        ...ports.map(({ name }) => h("button", { type: "button", name, onclick: () => flip(name) }, name)),
      );
      hint.hidden = !ports.length;
      clock.hidden = !feedback;
      stepButton.hidden = playButton.hidden = timing.element.hidden = !clocked;
      const before = structure;
      structure = structureOf(bench);
      const changed = before !== structure;
      for (const part of [truth, states, sums, comparing]) part.refresh();
      simulate(() => changed && timing.clear());
    },
    stop: () => play(false),
    play: replay,
  };
}

/** Each output's level and what it stands for, and then the stored bits that are no output. @param {Bench} bench @param {Moment} moment */
function lamps(bench, { outputs, memory }) {
  /** @param {string} name @param {0 | 1 | null} level */
  const badge = (name, level) =>
    h("span", { class: `badge ${level ? "success" : "plain"}` }, `${name} = ${digit(level)}`);
  const ports = circuitOf(bench).outputs;
  const stored = {
    ...memory,
    ...Object.fromEntries(ports.filter((p) => p.feedback && !p.held).map((p) => [p.name, outputs[p.name]])),
  };
  const rows = ports
    .filter(({ name }) => !(name in stored))
    .map(({ name, formula, held }) => {
      const meaning = formula ? h("code", {}, formula) : held && "held back by a problem";
      return h("p", { class: "output" }, badge(name, outputs[name]), h("span", { class: "muted" }, meaning));
    });
  const bits = Object.entries(stored).map(([name, level]) => badge(name, level));
  return [bits.length > 0 && h("p", { class: "chips stored" }, ...bits), ...rows];
}
