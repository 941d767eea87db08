"""The judge of meaning, on placed diagrams whose reading is not in doubt."""

import pytest

from recognition.training.meaning.pages import has_phantom
from recognition.training.meaning.taps import Taps, taps
from recognition.training.meaning.truth import is_right, truths
from tests.domains import sketches
from tests.formats import boards

ENDS_IN_B = {
    "type": "finite",
    "initial": ["s"],
    "finals": ["t"],
    "transitions": [["s", "s", "a"], ["s", "s", "b"], ["s", "t", "b"]],
}


def test_an_automaton_is_right_by_its_language():
    [diagram] = boards.machine()["diagrams"]
    assert is_right(ENDS_IN_B, diagram)
    assert not is_right({**ENDS_IN_B, "finals": ["s"]}, diagram) and not is_right(
        {**ENDS_IN_B, "type": "mealy"}, diagram
    )


@pytest.mark.parametrize("text, right", [("X=X+1", True), ("x = x - 1", False)])
def test_a_flowchart_is_right_by_its_graph_and_its_letters(text, right):
    [truth] = truths(sketches.flowchart(text).document)
    assert is_right(truth, sketches.flowchart("x = x + 1").result()["diagrams"][0]) == right


@pytest.mark.parametrize("table, right", [("0010", True), ("0100", True), ("0001", False)])
def test_a_circuit_is_right_whatever_the_order_of_its_inputs(table, right):
    found = {"logic": {"inputs": ["p", "q"], "outputs": {"inner": "1100", "y": "0010"}}}
    assert is_right({"type": "logic", "inputs": ["a", "b"], "outputs": {"z": table}}, found) == right


def test_a_sure_diagram_where_there_is_none_is_a_phantom():
    diagrams = boards.machine()["diagrams"]
    assert has_phantom({"truth": []}, diagrams)
    assert not has_phantom({"truth": [], "partial": [[0, 0, 200, 200]]}, diagrams)


@pytest.mark.parametrize(
    "needed, expected", [("", Taps(0, 3)), ("b1", Taps(2, 3)), ("a1 c1", Taps(3, 3)), ("d1", None)]
)
def test_taps_are_counted_in_the_order_of_the_questions(needed, expected):
    def read(given):
        said = {correction["id"] for correction in given}
        questions = [
            {"answers": [{"confidence": 0.5, "corrections": [{"id": name + way}]} for way in "01"]}
            for name in "abc"
            if not said & {name + "0", name + "1"}
        ]
        return {name for name in said if name[1] == "1"} == set(needed.split()), questions

    assert taps(read) == expected
