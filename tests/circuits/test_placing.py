"""A drawn circuit, turned into placed symbols, is the same circuit."""

import numpy as np
import pytest

from recognition import recognize, run
from recognition.ink.document import InkError
from recognition.training.compose import circuit, synthetic
from tests.circuits.bench import interpreted, latch
from tests.circuits.test_exports import awkward
from tests.circuits.test_identifying import box


def replaced(result):
    return recognize({"domain": "circuit", "strokes": [], **run(result, {"placed": True})})


def test_gates_bubbles_constants_and_inverted_names_keep_their_table():
    drawings = [circuit.example(), *(synthetic.drawing("circuit", np.random.default_rng(seed)) for seed in range(8))]
    sound = [r for r in [awkward(), *map(interpreted, drawings)] if "logic" in r and not r["problems"]]
    turned = [
        r for r in sound if any(g.get("facing", [1])[0] < 0.9 and g["kind"] != "bubble" for g in r["circuit"]["gates"])
    ]
    assert len(sound) - len(turned) >= 5
    with pytest.raises(InkError, match="face right"):
        replaced(turned[0])
    for result in (result for result in sound if result not in turned):
        tables = [found for diagram in replaced(result)["diagrams"] if (found := diagram.get("logic"))]
        assert tables == [result["logic"]]


@pytest.mark.parametrize(
    ("result", "ticks"),
    [
        (latch, [{"S": 1}, {}, {"R": 1}]),
        (lambda: box(left="a", top=">o clk", right="y"), [{"a": 1}, {"a": 0}, {"a": 1}]),
    ],
)
def test_what_remembers_does_so_as_before(result, ticks):
    drawn = result().result()
    assert run(replaced(drawn), {"ticks": ticks})["outputs"] == run(drawn, {"ticks": ticks})["outputs"]
