import assert from "node:assert/strict";
import { test } from "node:test";
import { deleteSelection, erase, nudge } from "../../static/js/state/commands.js";
import { mendings, reverse } from "../../static/js/state/correcting.js";
import { distance, pointsOf } from "../../static/js/state/geometry.js";
import { Move } from "../../static/js/state/moving.js";
import { alone, ends, placedTown, stroke, town } from "./cast.js";

const near = (point, wanted, slack = 1) => assert.ok(distance(point, wanted) <= slack, `${point} is not at ${wanted}`);
const TOWN = { kind: "town" };

function pair(...course) {
  const truth = { a: TOWN, b: TOWN, r: { kind: "road", ids: ["r", "head"], source: "a", target: "b" } };
  const [x, y] = course.at(-1);
  return alone(truth, [
    town("a", 0, 0),
    town("b", 0, 200),
    stroke("r", ...course),
    stroke("head", [x - 6, y - 8], [x, y], [x + 6, y - 8]),
  ]);
}

function drag(session, ids, by, scale) {
  session.select(ids);
  session.perform(new Move(session).changes(by, scale));
}

test("an arrow follows its node through nudges that no result has caught up with", () => {
  const { session } = pair([0, 32], [0, 168]);
  session.select(["b"]);
  for (let i = 0; i < 6; i++) nudge(session, [8, 8]);
  const [tail, tip] = ends(session.drawing.strokes.get("r"));
  near(tail, [0, 32], 4);
  near(tip, [48, 216], 4);
  assert.equal(session.drawing.strokes.size, 4);
});

for (const by of [
  [90, 0],
  [-90, 0],
  [0, 120],
  [70, -110],
]) {
  test(`an elbowed loop keeps its right angles and its room when its node moves by ${by}`, () => {
    const { session } = pair([62, 0], [160, 0], [160, 200], [62, 200]);
    drag(session, ["b"], by);
    const points = pointsOf(session.drawing.strokes.get("r"));
    const [start, first, second, end] = [0, 11, 22, 33].map((i) => points[i]);
    near(start, [62, 0]);
    near(end, [62 + by[0], 200 + by[1]]);
    near([first[1], second[0]], [0, first[0]], 6);
    assert.ok(Math.abs(second[1] - end[1]) < 6 && first[0] > Math.max(start[0], end[0]) + 40);
  });
}

test("a move keeps a sure reading without calling it the user's, and leaves a doubtful one open", () => {
  const { room, session } = pair([0, 32], [0, 168]);
  drag(session, ["b"], [30, 0]);
  assert.deepEqual(
    [...session.drawing.corrections.values()].map(({ type }) => type),
    ["ends"],
  );
  erase(session, ["b"]);
  room.sync();
  assert.deepEqual(session.board.lapsed, []);

  const unsure = pair([0, 32], [0, 168]).session;
  unsure.board.part("sr").doubtful = true;
  drag(unsure, ["b"], [30, 0]);
  assert.equal(unsure.drawing.corrections.size, 0);
});

test("a reversed arrow is held to a node that is drawn again, and to the old one if that is undone", () => {
  const { room, session } = pair([0, 32], [0, 168]);
  reverse(session, session.board.part("sr"));
  erase(session, ["b"]);
  session.perform([{ op: "add", strokes: [town("c", 0, 200)] }]);
  Object.assign(room.truth, { c: TOWN, r: { ...room.truth.r, target: "c" } });
  room.sync();
  const [{ correction }] = mendings(session);
  assert.deepEqual([correction.source, correction.target], [["b", "c"], ["a"]]);
});

test("what was said of an arrow goes with its shaft", () => {
  const { session } = pair([0, 32], [0, 168]);
  reverse(session, session.board.part("sr"));
  erase(session, ["head"]);
  assert.equal(session.drawing.corrections.size, 1);
  session.history.undo();
  erase(session, ["r"]);
  assert.equal(session.drawing.corrections.size, 0);
});

test("typed labels go with what they stand in or beside, even ink that is not read yet", () => {
  const { session } = pair([0, 32], [0, 168]);
  const typed = (id, at) => ({ op: "correct", correction: { id, type: "label", strokes: [], text: id, at } });
  session.perform([
    { op: "add", strokes: [town("new", 500, 0)] },
    typed("in", [5, 205]),
    typed("by", [20, 100]),
    typed("late", [500, 0]),
    typed("far", [300, 300]),
  ]);
  drag(session, ["a", "b", "new"], [10, 10]);
  const places = Object.fromEntries(session.typedLabels.map(({ id, at }) => [id, at]));
  assert.deepEqual(places, { in: [15, 215], by: [30, 110], late: [510, 10], far: [300, 300] });
});

test("resizing scales ink and boxes about a corner, and the arrow's end stays on its node", () => {
  const { session } = pair([0, 32], [0, 168]);
  session.perform([{ op: "add", strokes: [], placed: [placedTown("p", 300, 200)] }]);
  drag(session, ["b", "p"], [60, -230], [2, 2]);
  assert.deepEqual(session.drawing.strokes.get("b").box.map(Math.round), [-60, 110, 180, 230]);
  assert.deepEqual(session.drawing.placed.get("p").box, [540, 114, 780, 226]);
  assert.ok(Math.abs(ends(session.drawing.strokes.get("r"))[1][1] - 110) < 6);
});

test("deleting a placed node takes its arrows and labels, and one undo brings them back", () => {
  const road = { id: "r", kind: "road", source: "p", target: "q", text: "go" };
  const { session } = alone({}, [], [placedTown("p", 0, 0, { text: "P" }), placedTown("q", 300, 0), road]);
  session.select(["p"]);
  deleteSelection(session);
  assert.deepEqual([[...session.drawing.placed.keys()], session.typedLabels], [["q"], []]);
  session.history.undo();
  assert.deepEqual(
    session.typedLabels.map(({ lines }) => lines),
    [["P"], ["go"]],
  );
});
