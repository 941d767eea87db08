import re
from itertools import pairwise

import numpy as np
import pytest
import shapely

from recognition.domains.circuit.components.curves import sampled
from recognition.ink.plane import spaced
from recognition.training.compose import circuit, synthetic
from tests.circuits.bench import Bench, interpreted
from tests.circuits.parts import built
from tests.circuits.test_identifying import box


def points(figure):
    return (np.array(re.findall(r"-?[\d.]+", figure["d"]), float).reshape(-1, 2) @ [1, 1j]).tolist()


def line(figure):
    found = points(figure)
    curved = "C" in figure["d"]
    return spaced(sampled([found[k : k + 4] for k in range(0, len(found) - 1, 3)]) if curved else np.array(found), 1)


def test_the_example_has_square_wires_a_dot_at_each_branch_and_its_names():
    scene = interpreted(circuit.example())["tidy"]
    wires = [points(figure) for figure in scene["figures"] if figure["fill"] == "none" and "net" in figure]
    assert len(wires) >= 6
    assert all(min(abs((b - a).real), abs((b - a).imag)) < 0.1 for wire in wires for a, b in pairwise(wire))
    assert sum(figure["fill"] == "ink" for figure in scene["figures"]) == 2
    assert sorted(caption["text"] for caption in scene["captions"]) == ["A", "B", "C", "S"]


@pytest.mark.parametrize("seed", range(6))
def test_every_gate_is_touched_by_a_wire_of_each_of_its_nets(seed):
    result = interpreted(synthetic.drawing("circuit", np.random.default_rng(seed)))
    figures = [(figure, line(figure)) for figure in result["tidy"]["figures"]]
    wired = {figure["net"] for figure, _ in figures if "net" in figure}
    for gate in result["circuit"]["gates"]:
        body = np.concatenate(
            [ink for figure, ink in figures if figure["symbol"] == gate["symbol"] and "net" not in figure]
        )
        for net in wired & {*gate["inputs"], gate["output"]}:
            wires = np.concatenate([ink for figure, ink in figures if figure.get("net") == net])
            assert np.abs(body[:, None] - wires).min() < 1.5


def test_ink_that_was_not_understood_stays_in_the_picture():
    bench = Bench()
    doodle = bench.add("other", [[300j, 80 + 380j, 380j]])
    assert [figure["symbol"] for figure in bench.result()["tidy"]["figures"]] == [doodle]


def shared_length(scene, gap):
    """How far two nets run together: within `gap` of each other, and parallel."""
    runs = [
        (figure["net"], a, b)
        for figure in scene["figures"]
        if "net" in figure and figure["fill"] == "none"
        for a, b in pairwise(points(figure))
        if abs(b - a) > gap
    ]
    lines = [shapely.LineString([(a.real, a.imag), (b.real, b.imag)]) for _, a, b in runs]
    near = shapely.STRtree(lines).query(lines, "dwithin", distance=gap).T if lines else []
    return sum(
        lines[i].intersection(lines[j].buffer(gap, cap_style="flat")).length
        for i, j in near
        if runs[i][0] != runs[j][0]
        and abs(np.sin(np.angle((runs[i][2] - runs[i][1]) / (runs[j][2] - runs[j][1])))) < 0.1
    )


def crossed_latch(width, height):
    """Its feedback wires cross in an X between the gates."""
    bench = Bench()
    for y, side, given, taken in ((0, 1, "R", "Q"), (300, -1, "S", "Q'")):
        bench.gate("nor", 1j * y)
        bench.input(given, -200 + 1j * (y - 30 * side), 1j * (y - 30 * side))
        bench.output(taken, 130 + 1j * y, 300 + 1j * y)
        far, left, rise = 300 - y - 30 * side, 180 - width, side * height / 2
        bench.wire(180 + 1j * y, 180 + 1j * (150 - rise), left + 1j * (150 + rise), left + 1j * far, 1j * far)
    return bench.result()


def test_no_two_nets_share_a_line():
    rng = np.random.default_rng(0)
    results = [crossed_latch(width, height) for width in (230, 300) for height in (12, 30, 60, 110)]
    results += [interpreted(synthetic.drawing("circuit", rng)) for _ in range(8)]
    for _ in range(25):
        # Placed wires take the same few columns, however many there are.
        signals, parts = ["a", "b", "c"], {}
        for name in "uvwxy":
            parts[name] = "nand", {pin: str(rng.choice([*signals, "y"])) for pin in "AB"}
            signals.append(name)
        results.append(built(signals[:3], parts, {"p": "x", "q": "y"}))
    for result in results:
        unit = result["diagrams"][0]["circuit"]["unit"]
        assert shared_length(result["tidy"], 0.035 * unit) < 0.04 * unit


def test_wires_that_are_moved_apart_still_reach_their_gates():
    result = built(
        ["a", "b"], {"u": ("and", {"A": "b", "B": "a"}), "v": ("or", {"A": "b", "B": "a"})}, {"p": "u", "q": "v"}
    )
    for net in result["circuit"]["nets"]:
        figures = [f for f in result["tidy"]["figures"] if f.get("net") == net["id"] and f["fill"] != "ink"]
        shapes = [shapely.LineString([(p.real, p.imag) for p in points(f) * (1 + ("Z" in f["d"]))]) for f in figures]
        assert shapely.union_all([shape.buffer(1) for shape in shapes]).geom_type == "Polygon"


def test_a_flip_flop_is_drawn_with_its_pins_names_a_wedge_and_its_bubble():
    result = box(left="a, >o k", right="y, Q:z").result()
    [name] = [block["symbol"] for block in result["circuit"]["blocks"]]
    assert sorted(caption["text"] for caption in result["tidy"]["captions"]) == ["D", "Q", "Q̄", "a", "k", "y", "z"]
    assert [f["fill"] for f in result["tidy"]["figures"] if "net" not in f] == ["paper", "none", "paper"]
    assert {f["symbol"] for f in result["tidy"]["figures"] if "net" not in f} == {name}
