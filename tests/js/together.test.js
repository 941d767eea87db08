import assert from "node:assert/strict";
import { test } from "node:test";
import { contains, distance, grow } from "../../static/js/state/geometry.js";
import { ends } from "./cast.js";
import { ARROWS, NODES, opened, play } from "./together.js";

const SEEDS = Array.from({ length: 16 }, (_, i) => i + 1);
const ALL = [...NODES, ...Object.keys(ARROWS)].sort();
const idsOf = ({ board }) => board.items.map(({ id }) => id).sort();

test("two people's moves and undos never add or lose an arrow, nor tear one off", () => {
  for (const seed of SEEDS) {
    const room = opened();
    play(room, seed, 30, { erasing: false, check: (session) => assert.deepEqual(idsOf(session), ALL, `seed ${seed}`) });
    const [{ board, drawing }, other] = room.people;
    assert.deepEqual(drawing.toDocument(), other.drawing.toDocument());
    for (const [arrow, nodes] of Object.entries(ARROWS)) {
      const held = ends(board.pick([arrow])[0]).map((end, i) => contains(grow(board.pick([nodes[i]])[0].box, 12), end));
      assert.deepEqual(held, [true, true], `${arrow}, seed ${seed}`);
    }
  }
});

test("with erasures too, no arrow is added, and when both have undone all, every one is back where it was", () => {
  const start = opened().people[0].board;
  for (const seed of SEEDS) {
    const room = opened();
    play(room, seed, 40, {
      erasing: true,
      check: (session) => assert.ok(idsOf(session).every((id) => ALL.includes(id))),
    });
    for (const { history } of room.people) {
      while (history.canUndo) history.undo();
      room.sync();
    }
    const [session] = room.people;
    assert.deepEqual(idsOf(session), ALL, `seed ${seed}`);
    for (const id of ALL) {
      const [before, after] = [start, session.board].map((board) => ends(board.pick([id])[0]));
      assert.ok(
        before.every((end, i) => distance(end, after[i]) < 1e-6),
        `${id}, seed ${seed}`,
      );
    }
  }
});
