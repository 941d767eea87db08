"""Whole pages of generated ink, split with the shipped weights."""

import numpy as np
import pytest

from recognition import recognize
from recognition.training.board import figures
from recognition.training.board.writing import paragraph
from recognition.training.compose import circuit
from recognition.training.compose.circuit_plans import Plan, Planned
from recognition.training.compose.circuit_sheet import Style
from tests.board.pages import box_of, column, drawing, held, messages, named, put, said, strokes_of, words, writer
from tests.sketrack import ink


def test_each_diagram_among_notes_comes_out_as_it_does_alone():
    strokes = column(
        a=drawing("automaton"),
        p=strokes_of(paragraph(writer(2))),
        f=drawing("flowchart"),
        t=strokes_of(figures.table(writer(3))),
        c=drawing("circuit"),
    )
    result = recognize({"strokes": strokes})
    kinds = {"a": "automaton", "f": "flowchart", "c": "circuit"}
    assert held(result) == [(domain, set(named(strokes, name))) for name, domain in kinds.items()]
    assert sorted(row for symbol in result["symbols"] for row in symbol["strokes"]) == list(range(len(strokes)))
    for name, diagram in zip(kinds, result["diagrams"], strict=True):
        [alone] = recognize({"strokes": [s for s in strokes if s["id"] in named(strokes, name)]})["diagrams"]
        assert {**diagram, "name": ""} == {**alone, "name": ""}


def machine(name, left):
    """Start arrow, state, arrow, state."""
    shapes = [*ink.arrow((-60, 0), (-2, 0)), ring(32, 0, 32), *ink.arrow((66, 0), (158, 0)), ring(192, 0, 32)]
    return put(name, shapes, left, 0)


def test_automata_in_a_row_are_two_unless_the_user_joins_them():
    strokes = machine("a", 0) + machine("b", 284 + 120)
    result = recognize({"strokes": strokes})
    assert held(result) == [("automaton", set(named(strokes, name))) for name in "ab"]
    assert "One diagram or two?" not in messages(result)
    joined = said({"type": "diagram", "strokes": ["a2", "b2"]})
    assert len(recognize({"strokes": strokes, "corrections": joined})["diagrams"]) == 1


def test_started_machines_that_nearly_touch_are_asked_about():
    strokes = machine("a", 0) + put("b", machine("b", 0), 0, 64 + 25)
    result = recognize({"strokes": strokes})
    assert len(result["diagrams"]) == 2 or any(" two" in message for message in messages(result))


def test_two_automata_among_notes_are_two():
    first = put("a", drawing("automaton", 1))
    second = put("b", drawing("automaton", 2), 0, box_of(first)[3] + 70)
    beside = put("n", strokes_of(figures.timing(writer())), max(box_of(first + second)[2], 0) + 60, second[0]["y"][0])
    found = held(recognize({"strokes": first + second + beside}))
    assert found == [("automaton", set(named(part, name))) for part, name in ((first, "a"), (second, "b"))]


@pytest.mark.parametrize("note", [paragraph, figures.table, figures.karnaugh_map, figures.tree, figures.sequence])
def test_notes_stay_as_ink_and_block_nothing(note):
    for seed in range(4):
        result = recognize({"strokes": strokes_of(note(writer(seed)))})
        assert (result["diagrams"], result["problems"], result["tidy"]["captions"]) == ([], [], [])
        assert len(result["tidy"]["figures"]) == len(result["strokes"])


def ring(x, y, radius):
    return ink.stroke(*((x + radius * np.cos(t), y + radius * np.sin(t)) for t in np.linspace(0, 6.35, 30)))


AND = [
    ink.stroke((0, 0), (0, 60)),
    ink.stroke((0, 0), *((30 + 30 * np.sin(t), 30 - 30 * np.cos(t)) for t in np.linspace(0, np.pi, 14)), (0, 60)),
]


@pytest.mark.parametrize(
    "strokes, kind", [([ink.box(0, 0)], "process"), ([ring(0, 0, 32)], "state"), (AND, "and")], ids=lambda _: ""
)
@pytest.mark.parametrize("title", [[], put("t", words("Sheet 2"), -300, -250)], ids=["blank", "titled"])
def test_a_first_symbol_is_recognised(strokes, kind, title):
    result = recognize({"strokes": title + strokes})
    [diagram] = result["diagrams"]
    assert [symbol["kind"] for symbol in result["symbols"] if symbol["id"] in diagram["symbols"]] == [kind]
    assert not (title and diagram["sure"])


def test_a_node_that_waits_for_its_arrow_is_in_the_diagram():
    assert len(recognize({"strokes": [*ink.three_nodes()["strokes"], ink.box(300, 330)]})["diagrams"]) == 1


def test_a_note_that_touches_a_diagram_is_asked_about_and_either_answer_holds():
    chart = put("f", ink.three_nodes()["strokes"])
    strokes = chart + put("n", strokes_of(figures.karnaugh_map(writer(1))), 135, 375)
    [diagram] = recognize({"strokes": strokes})["diagrams"]
    question = next(q for q in diagram["questions"] if q["message"] == "Is this ink part of the diagram?")
    assert not diagram["sure"]
    for answer, belongs in zip(question["answers"], (False, True), strict=True):
        result = recognize({"strokes": strokes, "corrections": answer["corrections"]})
        assert question["id"] not in [q["id"] for q in result["diagrams"][0]["questions"]]
        assert (answer["corrections"][0]["strokes"][0] in held(result)[0][1]) == belongs


def test_a_box_among_notes_is_asked_about_and_each_answer_settles_it():
    strokes = column(n=strokes_of(paragraph(writer(2))), b=[ink.box(0, 0)], gap=150)
    [question] = recognize({"strokes": strokes})["diagrams"][0]["questions"][:1]
    assert question["message"] == "Flowchart or note?"
    chart, note = (
        recognize({"strokes": strokes, "corrections": question["answers"][n]["corrections"]}) for n in (0, -1)
    )
    assert (held(chart), held(note)) == ([("flowchart", {"b0"})], [])
    assert question["message"] not in messages(chart)


def gate(kind, output, inputs="AB"):
    plan = Plan([*inputs], [Planned(kind, [0, 1], name=output)])
    return circuit.draw(plan, writer(4).hand, Style(size=80))["strokes"]


@pytest.mark.parametrize(
    "second, gap, outputs",
    [
        (gate("and", "C"), 110, [["C", "S"]]),
        (gate("and", "C"), 900, [["S"], ["C"]]),
        (gate("and", "S"), 160, [["S"], ["S"]]),
        (gate("and", "F", "DE"), 160, [["S"], ["F"]]),
    ],
    ids=["together", "far apart", "one output", "other inputs"],
)
def test_unconnected_circuits_are_one_if_they_stand_together_share_inputs_and_differ_in_outputs(second, gap, outputs):
    result = recognize({"strokes": column(a=gate("xor", "S"), b=second, gap=gap)})
    assert [sorted(diagram["logic"]["outputs"]) for diagram in result["diagrams"]] == outputs
