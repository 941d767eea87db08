import assert from "node:assert/strict";
import { test } from "node:test";
import { copied, duplicate, paste } from "../../static/js/state/copying.js";
import { reverse } from "../../static/js/state/correcting.js";
import { makeDiagram } from "../../static/js/state/diagrams.js";
import { contains, lineOf, nearest, overlaps, resample } from "../../static/js/state/geometry.js";
import { wrapped } from "../../static/js/state/labels.js";
import { linesOfPath } from "../../static/js/state/paths.js";
import { connection, endAt, place, snapped } from "../../static/js/state/placing.js";
import { idAt } from "../../static/js/state/shown.js";
import { tidyUp } from "../../static/js/state/tidying.js";
import { typingOf } from "../../static/js/state/typing.js";
import { cutOf, meetingsOf, setJoined } from "../../static/js/state/wiring.js";
import { alone, ends, placedTown, stroke, town } from "./cast.js";

const row = () => alone({}, [], [placedTown("p", 0, 0), placedTown("q", 300, 0), placedTown("z", 600, 0)]);
const join = (session, from, to) => place(session, connection(session, endAt(session, from), endAt(session, to)));

test("a drag makes an arrow, a loop, a way in or a new node, by where it starts and stops", () => {
  const { session } = row();
  const made = [
    [
      [0, 0],
      [300, 0],
    ],
    [
      [0, 0],
      [5, 5],
    ],
    [
      [-200, 0],
      [0, 0],
    ],
    [
      [300, 0],
      [303, 200],
    ],
  ].map(([from, to]) => join(session, from, to));
  assert.deepEqual(
    made.slice(0, 3).map(({ kind, source, target }) => [kind, source, target]),
    [
      ["road", "sp", "sq"],
      ["road", "sp", "sp"],
      ["way_in", undefined, "sp"],
    ],
  );
  assert.deepEqual(
    [made[0].path[0], made[0].path.at(-1)],
    [
      [60, 0],
      [240, 0],
    ],
  );
  assert.deepEqual(session.board.part(made[3].target).box, [240, 172, 360, 228]);
});

test("an arrow goes round a node that is in its way", () => {
  const { session } = row();
  const { path } = join(session, [0, 0], [600, 0]);
  assert.ok(!resample(lineOf(path), 50).some((point) => contains(session.drawing.placed.get("q").box, point)));
});

test("a reversed arrow with a loose end keeps its course", () => {
  const { session } = row();
  session.perform([
    {
      op: "add",
      strokes: [],
      placed: [
        {
          id: "r",
          kind: "road",
          source: "p",
          path: [
            [0, 100],
            [90, 100],
          ],
        },
      ],
    },
  ]);
  const { path } = session.board.part("sr");
  reverse(session, session.board.part("sr"));
  assert.deepEqual(session.board.part("sr").path, path.toReversed());
});

test("a wire runs from an output to the nearest input, whichever way it is dragged", () => {
  const valves = [0, 300].map((x) => placedTown(`v${x}`, x, x / 3, { kind: "valve" }));
  const { room, session } = alone({}, [], valves);
  room.domain = "plumbing";
  room.sync();
  for (const drag of [
    [
      [55, 0],
      [245, 115],
    ],
    [
      [245, 115],
      [55, 0],
    ],
  ]) {
    const { placed } = join(session, ...drag);
    const { id: _, ...wire } = session.drawing.placed.get(placed);
    assert.deepEqual(wire, { kind: "pipe", source: "v0", source_pin: "y", target: "v300", target_pin: "b" });
  }
});

test("a node snaps into line only within a few pixels of the screen", () => {
  assert.deepEqual(snapped([105, 300], [[100, 0]], 1).at, [100, 300]);
  assert.deepEqual(snapped([105, 300], [[100, 0]], 4).at, [105, 300]);
});

test("a typed label wraps within its node and stands clear of its arrow", () => {
  const { session } = row();
  const arrow = join(session, [0, 0], [0, 250]);
  for (const [part, text] of [
    [session.board.part("sq"), "put the kettle on the stove"],
    [arrow, "a long way round"],
  ]) {
    session.perform(typingOf(session, part, [0, 0]).changes(text));
  }
  const [inside, beside] = session.typedLabels;
  assert.ok(inside.lines.length > 1 && inside.box[0] > 240 && inside.box[2] < 360);
  assert.ok(beside.box[0] > 0 && nearest(lineOf(arrow.path), beside.at).gap < 100);
  assert.deepEqual(wrapped("ab cd\nunbreakable e", 5), ["ab cd", "unbreakable", "e"]);
});

test("a copy brings its arrows, labels and pens to another drawing, under new ids and on clear paper", () => {
  const { session } = row();
  const arrow = join(session, [0, 0], [300, 0]);
  join(session, [300, 0], [600, 0]);
  const pen = { kind: "note", colour: "#ff0000" };
  session.perform([
    ...typingOf(session, arrow, [0, 0]).changes("go"),
    { op: "add", strokes: [{ ...town("n", 0, 99), pen }] },
  ]);
  session.select(["p", "q", "n"]);
  const other = alone({}, [town("there", 0, 0)]).session;
  paste(other, copied(session), [0, 0]);
  const [p, q, road, ...more] = other.drawing.placed.values();
  assert.deepEqual([road.source, road.target, more, other.typedLabels[0].owner], [p.id, q.id, [], [road.id]]);
  assert.deepEqual([...other.drawing.strokes.values()][1].pen, pen);
  assert.ok(p.id !== "p" && !overlaps(other.boxOf(other.selection), other.drawing.strokes.get("there").box));
  other.history.undo();
  assert.equal(other.drawing.size, 1);
});

test("an arrow that is copied without its nodes keeps its length, and other text is pasted as a label", () => {
  const { session } = row();
  session.select(join(session, [0, 0], [300, 0]).ids);
  duplicate(session);
  const [[left], [right]] = ends(session.board.pick(session.selection)[0]);
  assert.equal(right - left, 180);
  for (const text of ['{"copied_from": "sketchweb"}', "a\tb\r\nc"]) paste(session, text, [0, 300]);
  assert.equal(session.typedLabels.at(-1).correction.text, "a b\nc");
});

function sketched() {
  const truth = {
    a: { kind: "town" },
    b: { kind: "town" },
    r: { kind: "road", source: "a", target: "b" },
    w: { kind: "text", text: "A", owner: "a" },
  };
  const { room, session } = alone(truth, [
    town("a", 0, 0),
    town("b", 300, 0),
    stroke("r", [60, 0], [150, 80], [240, 0]),
    stroke("w", [0, 0], [9, 9]),
  ]);
  const figures = [
    ["sa", "M-60 -30L60 -30 60 30 -60 30Z"],
    ["sb", "M240 -30L360 -30 360 30 240 30Z"],
    ["sr", "M60 0L240 0"],
  ];
  room.tidy = { box: [0, 0, 0, 0], captions: [], figures: figures.map(([symbol, d]) => ({ symbol, d, fill: "none" })) };
  room.sync();
  return { room, session };
}

test("in the tidy view a pointer finds what is shown, and not the ink that it hides", () => {
  const { session } = sketched();
  const found = () => [idAt(session, [150, 0], 8), idAt(session, [150, 80], 8)];
  assert.deepEqual(found(), [undefined, "r"]);
  session.settings.set({ view: "tidy" });
  assert.deepEqual(found(), ["r", undefined]);
});

test("tidying up waits for answers, then replaces the ink in one step", async () => {
  const { room, session } = sketched();
  room.questions = [{ id: "q", at: [0, 0], symbols: [], answers: [] }];
  room.sync();
  await tidyUp(session, session.diagram);
  assert.deepEqual([session.asked, session.drawing.placed.size], ["q", 0]);
  room.questions = [];
  room.sync();
  await tidyUp(session, session.diagram);
  const [a, b, road] = session.drawing.placed.values();
  assert.deepEqual(
    [a.text, a.box, road.source, road.target, session.drawing.strokes.size],
    ["A", [-60, -30, 60, 30], a.id, b.id, 0],
  );
  session.history.undo();
  assert.deepEqual([session.drawing.strokes.size, session.drawing.placed.size], [4, 0]);
});

test("a part that is split off takes its label, and is apart from the rest", () => {
  const { session } = sketched();
  session.select(["a"]);
  makeDiagram(session, "map");
  const [{ strokes, apart }] = session.drawing.corrections.values();
  assert.deepEqual(
    [strokes, apart],
    [
      ["a", "w"],
      ["b", "r"],
    ],
  );
});

test("each crossing of two wires is joined or parted by itself", () => {
  const pipe = { kind: "pipe" };
  const { session } = alone({ u: pipe, v: pipe }, [
    stroke("u", [0, 0], [400, 0]),
    stroke("v", [100, -50], [100, 50], [300, 50], [300, -50]),
  ]);
  const meetings = () => meetingsOf(session, session.board.part("su"));
  assert.deepEqual(
    meetings().map(({ at }) => Math.round(at[0] / 10)),
    [10, 30],
  );
  for (const [i, joined] of [
    [0, true],
    [1, true],
    [0, false],
  ])
    setJoined(session, meetings()[i], joined);
  assert.deepEqual([meetings().map(({ joined }) => joined), session.drawing.corrections.size], [[false, true], 2]);
  session.spot = [110, 3];
  setJoined(session, cutOf(session, session.board.part("su")), false);
  assert.deepEqual(meetings().at(-1).positions, [0.275, 0.275]);
  assert.equal(session.drawing.corrections.size, 3);
});

test("path data is read through its curves and arcs", () => {
  const [circle, curve] = linesOfPath("M10 0A10 10 0 0 1 0 10A10 10 0 1 1 10 0ZM0 0C0 8 8 8 8 0");
  assert.ok(circle.every(([x, y]) => Math.abs(Math.hypot(x, y) - 10) < 1e-9) && circle.some(([x]) => x < -9));
  assert.deepEqual(curve[4], [4, 6]);
});
