import assert from "node:assert/strict";
import { test } from "node:test";
import { Drawing } from "../../static/js/state/drawing.js";
import { alone, placedTown, town } from "./cast.js";

const committed = (...edits) => edits.map((edit, i) => ({ id: `e${i}`, rev: i + 1, ...edit }));

test("every kind of change is undone exactly and redone", () => {
  const road = { id: "r", kind: "road", source: "p", path: [[300, 0]] };
  const { session } = alone({}, [town("a", 0.1, 0.2)], [placedTown("p", 200, 0), road]);
  const count = session.drawing.strokes.get("a").x.length;
  const state = () => structuredClone(session.drawing.toDocument());
  for (const change of [
    { op: "add", strokes: [], placed: [placedTown("q", 0, 0)] },
    { op: "move", strokes: ["a", "p"], dx: 0.7, dy: -3 },
    { op: "bend", strokes: ["a"], dx: Array(count).fill(0.3), dy: Array(count).fill(1e-3) },
    { op: "resize", strokes: ["p"], box: [0, 0, 5, 5] },
    { op: "amend", strokes: ["r"], fields: { source: null, target: "p", dashed: true } },
    { op: "correct", correction: { id: "c", type: "note", strokes: ["a"] } },
    { op: "erase", strokes: ["a", "r"] },
  ]) {
    const before = state();
    session.perform([change]);
    const after = state();
    assert.notDeepEqual(after, before, change.op);
    session.history.undo();
    assert.deepEqual(state(), before, change.op);
    session.history.redo();
    assert.deepEqual(state(), after, change.op);
  }
});

test("what was withheld comes back in its old place, with its moves and its words", () => {
  const drawing = new Drawing();
  const label = { id: "c", type: "label", strokes: ["a"], text: "secret" };
  drawing.commit(
    committed(
      { op: "add", strokes: [], withheld: ["a"] },
      { op: "add", strokes: [town("b", 0, 0)] },
      { op: "correct", correction: { ...label, text: "" } },
      { op: "move", strokes: ["a"], dx: 7, dy: 0 },
      { op: "erase", strokes: ["a"] },
      { op: "restore", strokes: ["a"], revealed: { strokes: [town("a", 60, 0)], corrections: [label] } },
    ),
  );
  assert.deepEqual([...drawing.strokes.keys()], ["a", "b"]);
  assert.equal(drawing.strokes.get("a").x[0], 7);
  assert.equal(drawing.corrections.get("c").text, "secret");
});

test("the log is asked for again if what comes back was reshaped unseen", () => {
  const drawing = new Drawing();
  let asked = 0;
  drawing.on("incomplete", () => asked++);
  const log = committed(
    { op: "add", strokes: [], withheld: ["a"] },
    { op: "bend", strokes: ["a"], dx: [], dy: [], withheld: ["a"] },
    { op: "erase", strokes: ["a"] },
    { op: "restore", strokes: ["a"], revealed: { strokes: [town("a", 0, 0)] } },
  );
  drawing.commit(log.slice(0, 3));
  assert.equal(asked, 0);
  drawing.commit(log);
  assert.equal(asked, 1);
});

test("frozen ink takes corrections but no shapes, and a reader takes nothing", () => {
  const { room } = alone({}, [town("a", 0, 0)]);
  const [reviewer, reader] = [room.join({ frozenInk: true }), room.join({ readOnly: true })];
  const note = { op: "correct", correction: { id: "c", type: "note", strokes: ["a"] } };
  assert.equal(reviewer.perform([{ op: "add", strokes: [], placed: [placedTown("p", 0, 0)] }]), null);
  assert.ok(reviewer.perform([note]));
  assert.equal(reader.perform([note]), null);
});
