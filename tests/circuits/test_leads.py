"""What the tracer reports of a box, and placed symbols."""

import numpy as np
import pytest

from recognition import recognize, run
from recognition.domains.circuit.components.identify import identify
from recognition.domains.circuit.trace import nets
from tests.circuits.bench import Bench

BOX = [0, 160, 160 + 200j, 200j, 0]


@pytest.fixture
def sightings(monkeypatch):
    """What the tracer reports."""
    seen = []

    def spy(sighting, sketch):
        seen.append(sighting)
        return identify(sighting, sketch)

    monkeypatch.setattr(nets, "identify", spy)
    return seen


def flip_flop(wedge, wedge_kind):
    bench = Bench()
    bench.add("block", [BOX, *(wedge if wedge_kind == "block" else [])])
    for line in wedge if wedge_kind != "block" else []:
        bench.add(wedge_kind, [line])
    bench.input("a", -150 + 40j, -15 + 40j)
    bench.input("clk", -150 + 160j, 8 + 160j)
    bench.output("x", 160 + 40j, 300 + 40j)
    bench.bubble(171 + 160j)
    bench.output("y", 182 + 160j, 300 + 160j)
    for text, place in (("D", 30 + 40j), ("Q", 130 + 40j), ("Q", 130 + 165j), ("FF", 80 + 100j)):
        bench.name(text, place)
    bench.wire(115 + 137j, 145 + 137j)
    return bench


@pytest.mark.parametrize("kind", ["block", "wire", "other"])
@pytest.mark.parametrize("wedge", [[[140j, 30 + 160j, 180j]], [[140j, 30 + 160j], [180j, 29 + 161j]]])
def test_a_box_is_reported_with_its_leads_wedge_bubble_labels_and_overbar(sightings, wedge, kind):
    flip_flop(wedge, kind).result()
    leads = sightings[0].leads
    assert [(lead.side, round(lead.along, 1)) for lead in leads] == [
        (s, a) for s in ("left", "right") for a in (0.2, 0.8)
    ]
    assert [lead.wedge for lead in leads] == [False, True, False, False]
    assert [lead.bubble for lead in leads] == [lead.overbar for lead in leads] == [False, False, False, True]
    assert [lead.label and lead.label["text"] for lead in leads] == ["D", None, "Q", "Q"]
    assert sightings[0].captions[0]["text"] == "FF"


def test_a_components_leads_are_traced_to_their_names(sightings):
    result = flip_flop([], "wire").result()
    assert run(result, {"ticks": [{"a": 1}, {"a": 0}]})["outputs"] == [{"x": 1, "y": 0}, {"x": 0, "y": 1}]


def test_a_triangle_with_a_wire_on_its_side_is_reported_with_three_leads(sightings):
    bench = Bench()
    bench.add("not", [[-50j, 100, 50j, -50j]])
    bench.input("a", -120, 0)
    bench.output("y", 100, 220)
    bench.wire(50 - 140j, 50 - 26j)
    bench.result()
    assert [lead.side for lead in sightings[0].leads] == ["left", "top", "right"]


def placed(name, kind, x, y, **more):
    return {"id": name, "kind": kind, "box": [x, y, x + 60, y + 50], **more}


def test_placed_wires_join_what_they_name_and_nothing_that_they_cross():
    ports = [
        placed(name, "pin", x, y, text=name)
        for name, x, y in (("A", 0, 0), ("B", 0, 70), ("S", 400, 70), ("C", 400, 0))
    ]
    pairs = ["Ax", "Bx", "An", "Bn", "xS", "nC"]
    wires = [{"id": pair, "kind": "wire", "source": pair[0], "target": pair[1]} for pair in pairs]
    result = recognize(
        {"strokes": [], "placed": [*ports, placed("x", "xor", 200, 0), placed("n", "nand", 200, 70), *wires]}
    )
    assert result["logic"] == {"inputs": ["A", "B"], "outputs": {"C": "1110", "S": "0110"}}
    assert result["diagrams"][0]["sure"]


def test_ink_wires_attach_to_placed_gates_and_ports():
    lines = [np.linspace(a, b, 20) for a, b in ((62 + 25j, 197 + 60j), (62 + 125j, 198 + 88j), (263 + 75j, 398 + 75j))]
    strokes = [{"id": f"w{n}", "x": line.real.tolist(), "y": line.imag.tolist()} for n, line in enumerate(lines)]
    said = [{"id": f"c{n}", "type": "symbol", "strokes": [f"w{n}"], "kind": "wire"} for n in range(3)]
    ports = [placed(name, "pin", x, y, text=name) for name, x, y in (("A", 0, 0), ("B", 0, 100), ("Y", 400, 50))]
    result = recognize({"strokes": strokes, "corrections": said, "placed": [*ports, placed("g", "nor", 200, 50)]})
    assert result["logic"] == {"inputs": ["A", "B"], "outputs": {"Y": "1000"}}
