"""What the user says about a page holds, whatever the network thinks."""

import pytest

from recognition import recognize
from recognition.training.board.writing import paragraph
from tests.board.pages import column, drawing, held, named, said, strokes_of, words, writer
from tests.sketrack import ink

PAGE = column(a=drawing("automaton"), n=strokes_of(paragraph(writer(1))), f=drawing("flowchart"), gap=150)
A, N, F = (named(PAGE, name) for name in "anf")


def after(*corrections, strokes=PAGE, **more):
    return recognize({"strokes": strokes, "corrections": said(*corrections), **more})


def test_one_diagram_changes_its_kind_and_keeps_it_as_it_grows():
    result = after({"type": "diagram", "strokes": A[:12], "domain": "circuit"})
    assert held(result) == [("circuit", set(A)), ("flowchart", set(F))]


def test_a_domain_is_that_of_every_diagram_and_leaves_notes_alone():
    assert held(after(domain="automaton")) == [("automaton", set(A)), ("automaton", set(F))]


def test_two_diagrams_are_joined():
    result = after({"type": "diagram", "strokes": A + F, "domain": "flowchart"})
    assert held(result) == [("flowchart", {*A, *F})]


def test_a_split_outlasts_an_older_change_of_kind_and_gives_way_to_a_newer_join():
    strokes, top, bottom = ink.three_nodes()["strokes"], ["k0", "k1", "k2"], ["k3", "k4", "k5", "k6"]
    whole = {"type": "diagram", "strokes": top + bottom, "domain": "automaton"}
    cut = {"type": "diagram", "strokes": top, "apart": bottom}
    assert held(after(whole, cut, strokes=strokes)) == [("automaton", set(top)), ("automaton", set(bottom))]
    assert held(after(cut, whole, strokes=strokes)) == [("automaton", {*top, *bottom})]


def test_the_later_of_note_and_diagram_holds():
    note, diagram = {"type": "note", "strokes": A}, {"type": "diagram", "strokes": A}
    assert held(after(diagram, note)) == [("flowchart", set(F))]
    assert held(after(note, diagram)) == held(after())


def test_notes_are_made_a_diagram():
    result = after({"type": "diagram", "strokes": N, "apart": A + F, "domain": "circuit"})
    assert held(result)[1] == ("circuit", set(N))


@pytest.mark.parametrize("kind", ["note", "highlighter"])
def test_ink_of_a_note_pen_changes_no_diagram_and_keeps_its_look(kind):
    pen, strokes = {"kind": kind, "colour": "#ffcc00"}, ink.three_nodes()["strokes"]
    result = after(strokes=[*strokes, {"id": "x", **ink.box(20, 20), "pen": pen}])
    assert result["diagrams"] == after(strokes=strokes)["diagrams"]
    assert [figure["symbol"] for figure in result["tidy"]["figures"] if figure.get("pen") == pen] == ["sx"]


def test_naming_a_symbol_among_notes_makes_a_diagram_of_that_notation():
    result = after({"type": "symbol", "strokes": N[:1], "kind": "nand"})
    assert [domain for domain, strokes in held(result) if N[0] in strokes] == ["circuit"]


def test_a_symbol_called_other_is_one_note_and_joins_nothing():
    result = after({"type": "symbol", "strokes": [A[-1], F[-1]], "kind": "other"})
    assert held(result) == [("automaton", set(A[:-1])), ("flowchart", set(F[:-1]))]
    assert next(s for s in result["symbols"] if s["id"] == f"s{A[-1]}")["strokes"] == [len(A) - 1, len(PAGE) - 1]


def test_a_kind_that_the_domain_lacks_lapses():
    result = after({"type": "symbol", "strokes": F[:1], "kind": "nand"}, domain="flowchart")
    assert result["corrections"][0]["lapsed"]


def test_a_written_title_names_its_diagram_until_the_user_says_otherwise():
    strokes = column(t=words("Even"), a=drawing("automaton"), gap=60)
    typed = {"type": "text", "strokes": named(strokes, "t"), "text": "Odd"}
    setting = {"type": "setting", "strokes": named(strokes, "a"), "name": "name", "value": "M"}
    names = [after(*each, strokes=strokes)["diagrams"][0]["name"] for each in ([], [typed], [typed, setting])]
    assert names == ["Even", "Odd", "M"]
