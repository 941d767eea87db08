import pytest

from recognition.domains.circuit import run
from recognition.ink.document import InkError
from recognition.training.compose import circuit
from tests.circuits.bench import Bench, interpreted, latch


@pytest.fixture(scope="module")
def majority_half():
    """y = a·b + cin"""
    bench = Bench()
    bench.simple("and", -400 - 200j, output="")
    bench.wire(-300 - 200j, -60 - 200j, -60 - 30j, -30j)
    bench.simple("or", inputs=["", "Cin"])
    return bench.result()


def test_the_example_adds_and_lights_its_wires():
    result = interpreted(circuit.example())
    assert {port["name"]: port["formula"] for port in result["circuit"]["outputs"]} == {"S": "A ⊕ B", "C": "A · B"}
    reply = run(result, {"inputs": {"A": 1}})
    assert reply["outputs"] == {"S": 1, "C": 0} and reply["stable"]
    assert sorted(reply["nets"].values()) == [0, 0, 1, 1]
    assert {figure["net"] for figure in result["tidy"]["figures"] if "net" in figure} == reply["nets"].keys()


def test_a_latch_remembers_and_has_no_table():
    result, state, seen = latch().result(), {}, []
    assert "logic" not in result and result["problems"] == [] and "feedback" in result["circuit"]["no_table"]
    for inputs in ({}, {"S": 1}, {}, {"R": 1}, {}, {"R": 1, "S": 1}, {}):
        reply = run(result, {"inputs": inputs, "state": state})
        state = reply["nets"]
        seen.append(reply["outputs"]["Q"])
    assert seen == [None, 1, 1, 0, 0, 0, None]
    assert not reply["stable"]
    with pytest.raises(InkError, match="feedback"):
        run(result, {"formula": "S", "output": "Q"})


def test_a_latch_with_no_names_still_has_two_inputs_and_two_outputs():
    bench = latch()
    bench.marks = [mark for mark in bench.marks if mark[0] != "text"]
    assert run(bench.result(), {"inputs": {"in1": 0, "in2": 1}})["outputs"] == {"out1": 1, "out2": 0}


def test_a_gate_that_feeds_itself_oscillates():
    bench = Bench()
    bench.simple("nand", inputs=["a", ""])
    bench.wire(190, 190 + 120j, -60 + 120j, -60 + 30j, 30j)
    result = bench.result()
    resting = run(result, {"inputs": {"a": 0}})
    assert (resting["outputs"], resting["stable"]) == ({"y": 1}, True)
    ringing = run(result, {"inputs": {"a": 1}, "state": resting["nets"]})
    assert (ringing["outputs"], ringing["stable"]) == ({"y": None}, False)


@pytest.mark.parametrize(
    "text",
    [
        "ab + cin",
        "Y = A*B | Cin",
        "a and b or cin",
        "(a && b) || cin",
        "((ab)'cin')'",
        "¬(¬a ∨ ¬b) ∨ Cin",
        "(a nand b) nand !cin",
        "ab ^ cin ^ abcin",
        "[a.b + cin](1 + 0)",
        "((ab)’cin’)’",
    ],
)
def test_a_formula_may_be_typed_in_any_usual_notation(majority_half, text):
    reply = run(majority_half, {"formula": text})
    assert reply["equal"] and run(majority_half, {"formula": reply["read_as"]})["equal"]


def test_our_own_formula_reads_back(majority_half):
    text = majority_half["circuit"]["outputs"][0]["formula"]
    assert text == "a · b + Cin" and run(majority_half, {"formula": text})["equal"]


def test_a_different_formula_gets_the_first_row_that_differs(majority_half):
    reply = run(majority_half, {"formula": "a(b + cin)"})
    assert (reply["equal"], reply["row"], reply["drawn"], reply["typed"]) == (False, {"a": 0, "b": 0, "Cin": 1}, 1, 0)


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"formula": ""}, "Type a formula"),
        ({"formula": "a +"}, "at its end"),
        ({"formula": "(a"}, "never closed"),
        ({"formula": "a)"}, "never opened"),
        ({"formula": "a % b"}, "no meaning"),
        ({"formula": "a + q"}, "“q” is not an input"),
        ({"formula": "print(a)"}, "not an input"),
        ({"formula": "a nand b nand cin"}, "brackets"),
        ({"formula": "(" * 900 + "a"}, "deep"),
        ({"formula": "a" * 3000}, "at most"),
        ({"formula": "a", "output": "z"}, "which output"),
        ({"formula": 5}, "must be text"),
        ({"inputs": {"q": 1}}, "not an input"),
        ({"inputs": {"a": [2]}}, "0 or 1"),
        ({"inputs": {}, "state": [1]}, "earlier reply"),
        ({}, "either"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(majority_half, request_, words):
    with pytest.raises(InkError, match=words):
        run(majority_half, request_)
