"""The tidy drawing of flowcharts and automata."""

from itertools import pairwise

import numpy as np
import pytest

from recognition.domains import automaton, flowchart
from recognition.domains.tidy.layout import lay_out
from recognition.domains.tidy.parts import FONT
from recognition.ink.plane import length, nearest, point_along
from recognition.training.corpus import load
from tests.domains import sketches
from tests.domains.sketches import Sketch, arc, loop


def laid_out(sketch):
    """The nodes and edges by id."""
    document = getattr(sketch, "document", sketch)
    layout = lay_out(document, {"flowchart": flowchart, "automaton": automaton}[document["domain"]].STYLE)
    return {part.id: part for part in layout.nodes + layout.edges}


def is_square(points):
    return all(min(abs((b - a).real), abs((b - a).imag)) < 1e-6 for a, b in pairwise(points))


def on_outline(node, point):
    return node.contains(point, 0.1) and not node.contains(point, -0.1)


def enters(edge, node):
    total = length(edge.points)
    return any(node.contains(point_along(edge.points, total * step / 80)[0], -1) for step in range(81))


def test_nearly_aligned_nodes_line_up_and_others_stay():
    sketch = Sketch("flowchart")
    a, b, c, aside = (sketch.node("process", x, y) for x, y in [(0, 0), (14, 100), (-9, 200), (190, 108)])
    parts = laid_out(sketch)
    assert parts[a].centre.real == parts[b].centre.real == parts[c].centre.real != parts[aside].centre.real
    assert parts[b].centre.imag == parts[aside].centre.imag


def test_nearly_equal_nodes_match_and_a_large_one_stays_large():
    sketch = Sketch("flowchart")
    sizes = [(120, 50), (131, 46), (260, 110)]
    a, b, large = (sketch.node("process", 0, 200 * place, size=size) for place, size in enumerate(sizes))
    parts = laid_out(sketch)
    assert parts[a].size == parts[b].size
    assert abs(parts[large].size) > 2 * abs(parts[a].size)


@pytest.mark.parametrize("kind", [kind for kind in flowchart.NOTATION.nodes if kind != "group"])
@pytest.mark.parametrize("text", ["total = total + price * count", "one\ntwo\nthree", "W" * 30, "word " * 40])
def test_a_label_fits_inside_its_node(kind, text):
    sketch = Sketch("flowchart")
    name = sketch.node(kind, 0, 0, text)
    node = laid_out(sketch)[name]
    assert node.labels[0].font == FONT
    assert all(node.contains(corner, 1) for corner in node.labels[0].rect.corners)


def test_a_long_label_does_not_push_its_node_into_a_neighbour():
    sketch = Sketch("flowchart")
    a, b = sketch.node("process", 0, 0, "a_very_long_identifier_indeed"), sketch.node("process", 160, 0, "b")
    parts = laid_out(sketch)
    assert parts[a].rect.right + 10 < parts[b].rect.left
    assert all(parts[a].contains(corner) for corner in parts[a].labels[0].rect.corners)


def test_arrows_are_square_and_touch_their_outlines():
    edges = [part for part in laid_out(sketches.flowchart()).values() if part.kind == "arrow"]
    assert [len(edge.points) for edge in edges] == [2, 2, 2, 3, 2]
    for edge in edges:
        assert is_square(edge.points) and on_outline(edge.source, edge.points[0])
        assert on_outline(edge.target, (edge.points + edge.lead_out)[-1])


def test_an_arrow_drawn_onto_another_ends_on_it():
    _, host, _, joining, _ = [part for part in laid_out(sketches.flowchart()).values() if part.kind == "arrow"]
    assert nearest(host.points, joining.points[-1]).distance < 1e-6
    assert not joining.target.contains(joining.points[-1], 10)


@pytest.mark.parametrize("path", [[(0, 0), (90, 0)], [(5, 0), (5, 90)]])
def test_a_lone_level_or_upright_arrow_survives(path):
    sketch = Sketch("flowchart")
    sketch.arrow(None, None, path)
    scene = sketch.result()["tidy"]
    left, top, right, bottom = scene["box"]
    assert [figure["fill"] for figure in scene["figures"]] == ["none", "ink"]
    assert 90 <= max(right - left, bottom - top) < 100 and min(right - left, bottom - top) > 2 * scene["line_width"]


@pytest.mark.parametrize("domain, kind", [("flowchart", "process"), ("automaton", "state")])
@pytest.mark.parametrize("step", [(0, 150), (200, 130)])
def test_an_arrow_goes_round_a_node_in_its_way(domain, kind, step):
    sketch, step = Sketch(domain), np.array(step)
    a, between, b = (sketch.node(kind, *(step * k)) for k in range(3))
    arrow = sketch.arrow(a, b, [step * 0.2, step * 1.8])
    parts = laid_out(sketch)
    assert not enters(parts[arrow], parts[between])
    assert on_outline(parts[b], parts[arrow].points[-1])


def test_arrows_follow_a_node_that_was_moved_away_from_them():
    sketch = Sketch("flowchart")
    a, moved = sketch.node("process", 0, 0), sketch.node("process", 500, -200)
    name = sketch.arrow(a, moved, [(0, 26), (0, 80)])
    edge = laid_out(sketch)[name]
    assert (
        is_square(edge.points) and on_outline(edge.source, edge.points[0]) and on_outline(edge.target, edge.points[-1])
    )
    assert not enters(edge, edge.source) and not enters(edge, edge.target)


def test_bends_and_loops_keep_their_side():
    sketch = Sketch("automaton")
    a, b, c = (sketch.node("state", x, 0) for x in (0, 200, 400))
    over, under = sketch.arrow(a, b, arc((25, -18), (175, -18), 35)), sketch.arrow(b, c, arc((225, 18), (375, 18), -35))
    around = sketch.arrow(c, c, loop(400, 0))
    parts = laid_out(sketch)
    assert parts[over].bend > 20 and parts[under].bend < -20 and parts[around].loop == -1j


def test_a_two_way_pair_drawn_straight_is_parted():
    sketch = Sketch("automaton")
    a, b = sketch.node("state", 0, 0), sketch.node("state", 200, 0)
    there, back = sketch.arrow(a, b, [(30, -4), (170, -4)], "a"), sketch.arrow(b, a, [(170, 4), (30, 4)], "b")
    parts = laid_out(sketch)
    assert parts[there].bend == parts[back].bend > 10
    assert not parts[there].labels[0].rect.meets(parts[back].labels[0].rect)


def test_labels_are_type_unless_unread_and_doubtful_ones_are_marked():
    sketch = Sketch("flowchart")
    node = sketch.node("process", 0, 0)
    doubtful, unread = sketch.label("n = 1", 0, 0, node, doubtful=True), sketch.label(None, 200, 0)
    hopeless = sketch.label("?", 300, 0, readings=[{"text": "?", "confidence": 0.0}])
    typed = sketch.add("text", text="typed", owner=node)
    scene = sketch.result()["tidy"]
    assert [(c["symbol"], c.get("doubtful")) for c in scene["captions"]] == [(doubtful, True), (typed, None)]
    assert [figure["symbol"] for figure in scene["figures"]] == [node, unread, hopeless]


def test_a_node_drawn_with_its_arrow_in_one_stroke_uses_its_spans():
    sketch = Sketch("flowchart")
    line = [(0, 50), (0, 0), (100, 0), (100, 50), (0, 50), (0, 150)]
    node = sketch.add("process", line, spans=[{"stroke": 0, "start": 0, "end": 0.75}], box=[0, 0, 100, 50])
    arrow = sketch.add("arrow", spans=[{"stroke": 0, "start": 0.75, "end": 1}], source=node)
    parts = laid_out(sketch)
    assert parts[node].size.real == pytest.approx(2 * parts[node].size.imag)
    assert parts[arrow].points[-1].imag > parts[node].rect.bottom + 50


@pytest.mark.parametrize("make", [sketches.flowchart, sketches.automaton])
def test_the_layout_is_the_same_in_any_units_and_without_paths(make):
    plain, moved = make().document, make().document
    for stroke in moved["strokes"]:
        stroke.update({axis: [value / 1000 - 7 for value in stroke[axis]] for axis in "xy"})
    for symbol in moved["symbols"]:
        symbol.pop("path", None)
    for first, second in zip(laid_out(plain).values(), laid_out(moved).values(), strict=True):
        places = [getattr(part, "points", None) or part.rect.corners for part in (first, second)]
        assert places[0] == pytest.approx(places[1], abs=3)


def test_flowchart_problems_name_their_place():
    sketch = Sketch("flowchart")
    node = sketch.node("process", 0, 0)
    out, into = sketch.arrow(node, None, [(0, 25), (0, 90)]), sketch.arrow(None, node, [(0, -90), (0, -25)])
    blot = sketch.add("other", [(200, 0), (220, 20)])
    sketch.add("other", [(300, 0), (320, 20)], corrected=True)
    assert [(p["message"], p["symbols"], p["at"]) for p in sketch.result()["problems"]] == [
        ("This arrow points at nothing.", [out], [0, 90]),
        ("This arrow comes from nothing.", [into], [0, -90]),
        ("This is no known symbol. Correct it, or mark it as a note.", [blot], [210, 10]),
    ]


def test_real_flowcharts_have_no_joined_arrow_through_a_node(corpus):
    for document in load("flowcharts/fca-train", corpus)[::8]:
        parts = laid_out(document).values()
        nodes = [part for part in parts if part.kind != "arrow"]
        for edge in (part for part in parts if part.kind == "arrow" and part.source and part.target):
            assert not any(enters(edge, node) for node in nodes), (document["id"], edge.id)


def test_a_frame_holds_its_nodes_under_its_name_and_is_no_obstacle():
    sketch = Sketch("flowchart")
    frame = sketch.node("group", 0, 60, "Back end", size=(140, 200))
    a, b, outside = (
        sketch.node("process", 0, 0, "a long first step"),
        sketch.node("database", 0, 120),
        sketch.node("process", 300, 120),
    )
    arrow = sketch.arrow(b, outside, [(62, 120), (238, 120)])
    parts = laid_out(sketch)
    assert parts[a].frame is parts[b].frame is parts[frame] and parts[outside].frame is None
    assert all(parts[frame].contains(corner) for name in (a, b) for corner in parts[name].rect.corners)
    assert parts[frame].labels[0].rect.bottom <= parts[a].rect.top and len(parts[arrow].points) == 2


def test_a_placed_node_stays_as_it_was_put_and_ink_lines_up_with_it():
    sketch = Sketch("flowchart")
    put, drawn = (
        sketch.node("process", 0, 0, "quite a long label for it"),
        sketch.node("process", 12, 100, size=(131, 46)),
    )
    sketch.document["symbols"][0]["placed"] = "p"
    parts = laid_out(sketch)
    assert parts[put].rect == pytest.approx(parts[put].drawn) and parts[drawn].centre.real == parts[put].centre.real
