"""Marking a circuit, and comparing it with another diagram."""

import pytest

from recognition import run
from recognition.domains.circuit.logic.checking import check
from recognition.domains.circuit.logic.formula import names_in
from recognition.domains.circuit.logic.states import state_machine
from recognition.ink.document import InkError
from tests.circuits.bench import Bench
from tests.circuits.parts import built, counter, netlist

HALF_ADDER = ["A", "B"], {"x": ("xor", {"A": "A", "B": "B"}), "n": ("and", {"A": "A", "B": "B"})}, {"S": "x", "C": "n"}


def marked(result, **specification):
    return check(result["diagrams"][0], specification, result["diagrams"])


def inhibit(first, second, output="y"):
    """first · ¬second, in handwriting."""
    bench = Bench()
    bench.simple("not", -400 + 30j, [second], "")
    bench.wire(-270 + 30j, 30j)
    bench.simple("and", 0, [first, ""], output)
    return bench.result()


@pytest.mark.parametrize(
    "specification",
    [
        {"formula": "S = A ^ B; C = AB"},
        {"formula": "s = a'b + ab'"},
        {"formula": "F(x, y) = xy, G(x, y) = x ^ y"},
        {"formula": "(A nand B) nand 1"},
        {"logic": {"inputs": ["B", "A"], "outputs": {"Sum": "0110", "Carry": "00x1"}}},
        {
            "diagram": netlist(["A", "B"], {"h": ("half_adder", {"A": "A", "B": "B"})}, {"S": "h.S", "C": "h.Cout"})[
                "diagrams"
            ][0]
        },
    ],
)
def test_a_right_circuit_is_right_whatever_else_it_shows(specification):
    assert marked(built(*HALF_ADDER), **specification)["verdict"] == "right"


def test_a_wrong_one_gets_a_row_that_its_own_run_shows():
    result = built(*HALF_ADDER)
    verdict = marked(result, formula="S = A + B")
    assert verdict["verdict"] == "wrong" and verdict["message"] == "With A = 1, B = 1, S is 0, and should be 1."
    assert run(result, verdict["request"])["outputs"]["S"] == verdict["witness"]["found"] == 0


@pytest.mark.parametrize(
    ("names", "expected"),
    [(("a", "b"), "right"), (("a", "h", "v"), "right"), (("b", "a"), "unsure"), (("h", "a"), "unsure")],
)
def test_a_name_that_may_be_misread_never_makes_it_wrong(names, expected):
    assert marked(inhibit(*names), formula="y = ab'")["verdict"] == expected
    assert marked(inhibit(*names), formula="y = ab")["verdict"] == "wrong"


def test_typed_names_are_taken_at_their_word():
    assert marked(built(*HALF_ADDER), formula="C = A ^ B; S = AB")["verdict"] == "wrong"
    assert marked(built(*HALF_ADDER), formula="S = A ^ B; C = AB; D = A + B")["verdict"] == "wrong"


def test_a_named_inner_wire_does_not_stand_in_for_a_wrong_output():
    result = netlist(["a", "b"], {"x": ("xor", {"A": "a", "B": "b"}), "n": ("not", {"A": "x"})}, {"p": "x", "q": "n"})
    assert [marked(result, formula=text)["verdict"] for text in ("y = a ^ b", "p = a ^ b")] == ["unsure", "right"]


def test_an_input_too_many_may_be_one_name_read_in_two_ways():
    assert marked(inhibit("a", "d"), formula="y = aa'")["verdict"] == "unsure"


def test_a_problem_is_neither_right_nor_wrong():
    bench = Bench()
    bench.simple("and", inputs=["a", ""])
    verdict = marked(bench.result(), formula="y = ab")
    assert verdict["verdict"] == "unsure" and "floating" in verdict["message"]
    bench.simple("and", 400j, output="z")
    assert marked(bench.result(), formula="y = ab")["verdict"] == "unsure"


@pytest.mark.parametrize(
    ("constraints", "words"),
    [
        ({"only": ["NAND"]}, "only NAND"),
        ({"max_gates": 1}, "2 gates"),
        ({"only": ["and", "xor"], "max_gates": 2}, "asked"),
    ],
)
def test_constraints(constraints, words):
    verdict = marked(built(*HALF_ADDER), formula="S = A ^ B", constraints=constraints)
    assert words in verdict["message"] and (verdict["verdict"] == "right") == (words == "asked")


def test_an_or_with_a_bubble_at_each_input_counts_as_one_nand():
    bench = Bench()
    bench.gate("or")
    for name, y in (("a", -30j), ("b", 30j)):
        bench.bubble(y - 2)
        bench.input(name, y - 140, y - 13)
    bench.output("y", 100, 220)
    assert marked(bench.result(), formula="(ab)'", constraints={"only": ["nand"], "max_gates": 1})["verdict"] == "right"


@pytest.mark.parametrize(
    "specification",
    [
        {"formula": 3},
        {"formula": "a +"},
        {"formula": "y = a; y = b"},
        {"logic": {"inputs": ["a"], "outputs": {"y": "011"}}},
        {"logic": {"inputs": ["a", "a"], "outputs": {"y": "0110"}}},
        {"diagram": {"domain": "circuit"}},
        {"formula": "a", "constraints": {"only": ["nandy"]}},
        {"formula": "a", "constraints": {"max_states": 3}},
    ],
)
def test_a_malformed_specification_is_refused(specification):
    with pytest.raises(InkError):
        marked(netlist(*HALF_ADDER), **specification)


@pytest.mark.parametrize(
    ("text", "names"),
    [("AB + ACin", ["A", "B", "Cin"]), ("x1x2' + sel", ["sel", "x1", "x2"]), ("door & !alarm", ["alarm", "door"])],
)
def test_the_inputs_of_a_formula_alone(text, names):
    assert names_in([text]) == names


def synchronous(second):
    parts = {
        "f0": ("t_flip_flop", {"T": "1", "clk": "CK"}),
        "f1": ("t_flip_flop", {"T": second, "clk": "CK", "~reset": "r"}),
    }
    return netlist(["CK", "r"], parts, {"Q0": "f0.Q", "Q1": "f1.Q"})


def test_a_clocked_circuit_is_marked_by_what_it_does_and_not_how():
    teachers = netlist(*counter())["diagrams"][0]
    assert marked(synchronous("f0.Q"), diagram=teachers)["verdict"] == "right"
    down = synchronous("f0.Qn")
    verdict = marked(down, diagram=teachers)
    assert verdict["verdict"] == "wrong" and verdict["request"] == {"ticks": [{"r": 1}]}
    assert run(down, verdict["request"])["outputs"] == [{"Q0": 1, "Q1": 1}]


def detector(gate="and"):
    """y is 1 while x is and was on the tick before."""
    return netlist(["x"], {"f": ("d_flip_flop", {"D": "x"}), "g": (gate, {"A": "x", "B": "f.Q"})}, {"y": "g"})


def compared(result, automaton):
    machine = {"id": "m", "domain": "automaton", "problems": [], "questions": [], "automaton": automaton}
    return run({**result, "diagrams": [*result["diagrams"], machine]}, {"compare": "m"}, "d")


def mealy(*rules):
    return {
        "type": "mealy",
        "states": [{"id": name, "name": name, "initial": name == "a", "final": False} for name in "abc"],
        "transitions": [{"id": rule, "source": rule[0], "target": rule[3], "rules": [[*rule[1:3]]]} for rule in rules],
    }


def test_a_mealy_machine_is_told_apart_by_the_shortest_sequence():
    assert compared(detector(), mealy("a00a", "a10b", "b00a", "b11c", "c00a", "c11b"))["equal"]
    reply = compared(detector(), mealy("a00a", "a10b", "b00a", "b11c", "c00a", "c10b"))
    assert not reply["equal"] and reply["request"] == {"ticks": [{"x": 1}] * 3}
    assert "tick 3, before the clock rises, y is 1, and the machine gives 0" in reply["message"]
    with pytest.raises(InkError, match="must be bits"):
        compared(detector(), mealy("ap0a"))


@pytest.mark.parametrize(("result", "type_", "states"), [(detector(), "mealy", 2), (netlist(*counter(3)), "moore", 8)])
def test_a_circuit_agrees_with_its_own_state_diagram_and_no_other_does(result, type_, states):
    automaton, _ = state_machine(result["circuit"])
    assert (automaton["type"], len(automaton["states"])) == (type_, states)
    assert compared(result, automaton)["equal"] and not compared(detector("or"), automaton)["equal"]


@pytest.mark.parametrize(("formula", "expected"), [("S' = (A xor B)'", "right"), ("S' = A xor B", "wrong")])
def test_a_prime_on_a_specification_s_output_is_honoured(formula, expected):
    assert marked(built(*HALF_ADDER), formula=formula)["verdict"] == expected
