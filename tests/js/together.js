/** Two people who move, resize, erase, undo and redo at random, while their edits and results arrive late. */

import { erase } from "../../static/js/state/commands.js";
import { Move } from "../../static/js/state/moving.js";
import { placedTown, Room, stroke, town } from "./cast.js";

export const NODES = ["a", "b", "c", "p"];
/** Straight, elbowed, placed with a bend, and placed with none. */
export const ARROWS = { ab: ["a", "b"], cb: ["c", "b"], pa: ["p", "a"], cp: ["c", "p"] };

function seeded(seed) {
  let state = seed;
  return (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
}

export function opened() {
  const road = (id) => ({ kind: "road", source: ARROWS[id][0], target: ARROWS[id][1] });
  const room = new Room({
    a: { kind: "town" },
    b: { kind: "town" },
    c: { kind: "town" },
    ab: road("ab"),
    cb: road("cb"),
  });
  const [first] = [room.join(), room.join()];
  const strokes = [
    town("a", 0, 0),
    town("b", 400, 0),
    town("c", 400, 400),
    stroke("ab", [62, 0], [338, 0]),
    stroke("cb", [462, 400], [600, 400], [600, 0], [462, 0]),
  ];
  const placed = [
    placedTown("p", 0, 400),
    { id: "pa", ...road("pa"), path: [[-90, 200]] },
    { id: "cp", ...road("cp") },
  ];
  first.drawing.submit([{ op: "add", strokes, placed }]);
  room.sync();
  return room;
}

/** Calls `check` after each step, with whoever took it. */
export function play(room, seed, steps, { erasing, check = () => {} }) {
  const below = seeded(seed);
  const any = (items) => items[below(items.length)];
  const move = (session) => {
    session.select([any(NODES), any(NODES)].slice(below(2)).filter((id) => session.drawing.has(id)));
    session.perform(new Move(session).changes([below(81) - 40, below(81) - 40]));
  };
  const acts = [
    move,
    move,
    (session) => session.history.undo(),
    (session) => session.history.redo(),
    (session) => room.send(session),
    (session) => room.receive(session),
    ...(erasing ? [(session) => erase(session, [any([...NODES, ...Object.keys(ARROWS)])])] : []),
  ];
  for (let step = 0; step < steps; step++) {
    const session = any(room.people);
    any(acts)(session);
    check(session);
  }
  room.sync();
}
