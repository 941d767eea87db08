import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition.domains.circuit import NOTATION, run
from recognition.ink.document import InkError
from recognition.training.compose import synthetic
from tests.circuits.bench import Bench, interpreted


def only_problem(bench, words, near):
    """The spoiled output y is held back everywhere, while the sound output z still has its table."""
    bench.simple("or", 900j, inputs="pq", output="z")
    result = bench.result()
    assert [words in problem["message"] for problem in result["problems"]] == [True]
    assert math.dist(result["problems"][0]["at"], (near.real, near.imag)) < 40
    assert list(result["logic"]["outputs"]) == ["z"]
    assert "y" in result["circuit"]["no_table"]
    assert run(result, {"inputs": {}})["outputs"]["y"] is None
    with pytest.raises(InkError, match="problems"):
        run(result, {"formula": "p", "output": "y"})


def test_a_gate_with_one_wire():
    bench = Bench()
    bench.simple("and", inputs=["a", ""])
    only_problem(bench, "floating input", 0j)


def test_a_wire_from_nowhere():
    bench = Bench()
    bench.simple("and", inputs=["a", ""])
    bench.wire(-60 + 150j, -60 + 30j, 30j)
    only_problem(bench, "floating", -60 + 150j)


def test_a_rail_with_no_name_does_not_borrow_the_wire_that_crosses_it():
    bench = Bench()
    bench.name("a", -40j)
    bench.wire(0, 400j)
    bench.wire(70, 70 + 400j)
    bench.simple("and", 300 + 50j, inputs=[])
    bench.wire(20j, 300 + 20j)
    bench.wire(70 + 80j, 300 + 80j)
    only_problem(bench, "floating", 70)


def test_two_outputs_on_one_net():
    bench = Bench()
    bench.simple("and")
    bench.simple("or", 200j, output="")
    bench.wire(100 + 200j, 180 + 200j, 180)
    only_problem(bench, "Two outputs", 180)


def test_two_outputs_with_one_name():
    bench = Bench()
    bench.simple("and")
    bench.simple("or", 200j)
    only_problem(bench, "both named y", 285 + 200j)


def test_two_inputs_on_one_net():
    bench = Bench()
    bench.simple("and")
    bench.wire(-60 - 30j, -60 + 30j)
    only_problem(bench, "Two inputs", -60)


def test_an_output_wired_back_onto_an_input():
    bench = Bench()
    bench.simple("and")
    bench.simple("or", -500 - 200j, inputs="cd", output="")
    bench.wire(-400 - 200j, -60 - 200j, -60 - 30j)
    only_problem(bench, "joined to the input a", -155 - 30j)


def test_an_inverter_with_two_wires():
    bench = Bench()
    bench.simple("not")
    only_problem(bench, "more than one wire", 0j)


def test_an_output_that_nothing_drives():
    bench = Bench()
    bench.output("y", 700j, 200 + 700j)
    only_problem(bench, "Nothing drives", 235 + 700j)


def test_an_unknown_symbol_on_a_wire_unless_it_is_said_to_be_a_note():
    bench = Bench()
    bench.simple("and")
    bench.add("other", [[150 - 30j, 210 - 30j, 210 + 30j, 150 + 30j, 150 - 30j]])
    only_problem(bench, "not a known gate", 180)
    bench.marks[7][2]["corrected"] = True
    assert bench.tables().keys() == {"y", "z"}


def test_a_doodle_and_a_title_are_no_problem():
    bench = Bench()
    bench.simple("and")
    bench.add("other", [[300j, 80 + 380j, 380j, 80 + 300j]])
    bench.name("My first circuit", 100 - 120j)
    assert bench.tables() == {"y": "0001"}


@pytest.mark.parametrize("count", [12, 13])
def test_a_table_is_offered_up_to_twelve_inputs(count):
    bench = Bench()
    for index in range(count):
        bench.simple("not", 200j * index, [f"x{index}"], f"y{index}")
    result = bench.result()
    assert ("logic" in result) == (count == 12)
    assert [port["name"] for port in result["circuit"]["inputs"]] == [f"x{index}" for index in range(count)]
    assert run(result, {"formula": "y11 = x11'"})["equal"]


def assert_whole(result):
    json.dumps(result, allow_nan=False)
    ids = {symbol["id"] for symbol in result["symbols"]}
    assert all(set(problem["symbols"]) <= ids for problem in result["problems"])
    assert run(result, {"inputs": {}})["nets"].keys() >= {net["id"] for net in result["circuit"]["nets"]}


@pytest.mark.parametrize("seed", range(3))
def test_a_circuit_can_be_interpreted_after_every_symbol(seed):
    drawing = synthetic.drawing("circuit", np.random.default_rng(seed))
    for count in range(len(drawing["symbols"])):
        assert_whole(interpreted(drawing | {"symbols": drawing["symbols"][:count]}))


places = st.builds(complex, st.integers(-6, 6).map(lambda n: 25 * n), st.integers(-4, 4).map(lambda n: 25 * n))
marks = st.tuples(
    st.sampled_from([*NOTATION.kinds, "wire", "wire", "wire", "text"]),
    st.lists(st.lists(places, min_size=1, max_size=5), min_size=1, max_size=2),
    st.sampled_from([{}, *({"text": text} for text in ("", "a", "a'", "b", "ab", "1", "=", "a\nb"))]),
)


@given(st.lists(marks, max_size=25))
def test_nonsense_gives_a_whole_result(nonsense):
    bench = Bench()
    for kind, lines, extra in nonsense:
        bench.add(kind, lines, **extra)
    assert_whole(bench.result())
