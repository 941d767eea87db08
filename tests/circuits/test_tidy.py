import re
from itertools import pairwise

import numpy as np
import pytest

from recognition.domains.circuit.components.curves import sampled
from recognition.ink.plane import spaced
from recognition.training.compose import circuit, synthetic
from tests.circuits.bench import Bench, interpreted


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
