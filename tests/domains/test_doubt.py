"""A diagram is sure unless a plausible runner-up changes what it means."""

import pytest

from recognition import recognize, run
from recognition.domains.doubt.trials import with_corrections
from recognition.domains.flowchart import NOTATION
from recognition.domains.understanding import understand
from tests.domains import sketches


def two_states():
    """And a third with no moves: in a complete DFA, any other reading would be too odd to ask about."""
    sketch = sketches.automaton()
    sketch.arrow("s2", sketch.node("final_state", 460, 104, "q2"), [(312, 104), (428, 104)], "c")
    return sketch, {symbol["id"]: symbol for symbol in sketch.document["symbols"]}


def diagram_of(sketch):
    [diagram] = sketch.result()["diagrams"]
    return diagram


def readings(*pairs):
    return [{"text": text, "confidence": chance} for text, chance in pairs]


def test_a_clear_drawing_is_sure():
    diagram = diagram_of(two_states()[0])
    assert (diagram["sure"], diagram["questions"]) == (True, [])


@pytest.mark.parametrize(
    "name, doubt, message, titles",
    [
        ("s2", {"confidence": 0.7, "alternatives": [{"kind": "state", "confidence": 0.3}]}, "Final state or State?", 2),
        ("s9", {"other_ends": [{"source": "s2", "target": "s2", "confidence": 0.4}]}, "Where does this arrow run?", 2),
        ("s12", {"readings": readings(("b", 0.5), ("a", 0.3), ("c", 0.2))}, "“b” or “a”?", 3),
        ("s6", {"other_owners": [{"owner": "s7", "confidence": 0.49}]}, "Whose label is “a”?", 2),
    ],
)
def test_a_runner_up_that_changes_the_language_is_a_question(name, doubt, message, titles):
    sketch, symbols = two_states()
    symbols[name].update(doubt)
    diagram = diagram_of(sketch)
    [asked] = diagram["questions"]
    assert (diagram["sure"], asked["message"], asked["symbols"]) == (False, message, [name])
    assert len(asked["answers"]) == titles
    assert sum(answer["confidence"] for answer in asked["answers"]) == pytest.approx(1, abs=0.01)
    assert run(sketch.result(), {"word": "b"})["questions"] == [asked["id"]]


@pytest.mark.parametrize(
    "name, doubt",
    [("s1", readings(("q0", 0.5), ("qo", 0.5))), ("s12", readings(("b", 0.99), ("6", 0.01)))],
    ids=["harmless", "implausible"],
)
def test_other_runners_up_are_not_shown(name, doubt):
    sketch, symbols = two_states()
    symbols[name] |= {"readings": doubt, "confidence": 1.0, "doubtful": True}
    result = sketch.result()
    assert result["diagrams"][0]["sure"]
    assert not any(symbol.get("doubtful") for symbol in result["symbols"])


def test_the_likeliest_to_be_wrong_is_asked_first():
    sketch, symbols = two_states()
    symbols["s6"]["readings"] = readings(("a", 0.8), ("b", 0.2))
    symbols["s12"]["readings"] = readings(("b", 0.55), ("a", 0.45))
    assert [asked["symbols"] for asked in diagram_of(sketch)["questions"]] == [["s12"], ["s6"]]


@pytest.mark.parametrize("choice, accepts_a", [(0, False), (1, True)])
def test_an_answer_settles_its_question(choice, accepts_a):
    document = {
        "strokes": [],
        "placed": [
            {"id": "p", "kind": "state", "box": [0, 0, 60, 60]},
            {"id": "q", "kind": "final_state", "box": [200, 0, 260, 60]},
            {"id": "in", "kind": "initial_arrow", "target": "p"},
            {"id": "back", "kind": "arrow", "source": "q", "target": "p", "path": [[130, 10]], "text": "b"},
            {"id": "on", "kind": "arrow", "source": "p", "target": "q", "path": [[130, 50]], "text": "b"},
        ],
        "corrections": [{"id": "typed", "type": "label", "strokes": [], "at": [130, 29], "text": "a"}],
    }
    [asked] = recognize(document)["diagrams"][0]["questions"]
    result = recognize({**document, "corrections": asked["answers"][choice]["corrections"]})
    assert result["diagrams"][0]["sure"]
    assert run(result, {"word": "a"})["accepted"] is accepts_a


def program(*texts):
    """A straight chart whose labels were all read with hardly a doubt."""
    sketch, texts = sketches.Sketch("flowchart"), ["Start", *texts, "End"]
    kinds = ["terminator", *["process"] * (len(texts) - 2), "terminator"]
    nodes = [sketch.node(kind, 100, 100 * row, texts[row]) for row, kind in enumerate(kinds)]
    for row in range(len(nodes) - 1):
        sketch.arrow(nodes[row], nodes[row + 1], [(100, 100 * row + 26), (100, 100 * row + 74)])
    for label in (symbol for symbol in sketch.document["symbols"] if "text" in symbol):
        label["readings"] = readings((label["text"], 0.99))
    return sketch


@pytest.mark.parametrize(
    "texts, titles",
    [
        (["read x", "x = x * Y", "print x"], ["x = x * Y", "x = x * x"]),
        (["n = 7", "print r", "print r + 1"], ["n = 7", "r = 7"]),
    ],
    ids=["used once", "set once"],
)
def test_a_variable_that_is_named_once_is_asked_about_if_one_has_no_value(texts, titles):
    [asked] = diagram_of(program(*texts))["questions"]
    assert [answer["title"] for answer in asked["answers"]] == titles


def test_an_unused_or_typed_variable_is_not_asked_about():
    assert diagram_of(program("read x, y", "print x"))["sure"]
    typed = program("read x", "print x * y")
    for symbol in typed.document["symbols"]:
        symbol.pop("readings", None)
    assert diagram_of(typed)["sure"]


@pytest.mark.parametrize("text", ["7 = x", "y = x * (x + 1", "total,5", "y = size(x) 4"])
def test_a_formula_that_does_not_parse_is_asked_about_until_its_writer_confirms_it(text):
    sketch = program("read x", text, "print x")
    [asked] = diagram_of(sketch)["questions"]
    [as_read] = asked["answers"]
    assert as_read["title"] == text
    assert understand(NOTATION, with_corrections(NOTATION, sketch.result(), as_read["corrections"])).diagram["sure"]


@pytest.mark.parametrize("text", ["Boil the water", "Stir well, 3 times", "Wait 0.5 hours or so"])
def test_prose_is_not_asked_about_for_not_parsing(text):
    assert diagram_of(program("read x", text, "print x"))["sure"]
