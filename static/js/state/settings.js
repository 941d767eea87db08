import { Emitter } from "../lib/emitter.js";

const KEY = "sketchweb.settings";

const DEFAULTS = {
  /** "light", "dark", or "" to follow the system. */
  theme: "",
  /** @type {import("../types.js").View} */
  view: "recognised",
  /** Show corners and tangent points. */
  points: false,
  /** Vary the ink's width with the pen's pressure. */
  pressure: false,
  scribble: true,
  /** Keep drawing with a finger after a pen has been seen. */
  finger: false,
  /** Never draw with a finger, even before a pen has been seen. */
  penOnly: false,
};

/** This browser's preferences. Emits "change". */
export class Settings extends Emitter {
  values = { ...DEFAULTS };

  constructor() {
    super();
    try {
      Object.assign(this.values, JSON.parse(localStorage.getItem(KEY) ?? "{}"));
    } catch {
      // With storage blocked, the defaults hold.
    }
  }

  /** @param {Partial<typeof DEFAULTS>} changes */
  set(changes) {
    Object.assign(this.values, changes);
    try {
      localStorage.setItem(KEY, JSON.stringify(this.values));
    } catch {
      // With storage blocked, the choice lasts until the page closes.
    }
    this.emit("change");
  }
}
