"""The labels choose the type of machine, in each textbook's form, and what a person would notice is asked."""

from math import cos, sin

import pytest

from recognition import run
from recognition.domains import DOMAINS
from recognition.domains.automaton.model import moves_of, setting_of
from recognition.domains.doubt.trials import with_corrections
from tests.automata.machines import ENDS_IN_B, TWO_ONES, diagram, drawn, sketch_of
from tests.domains import sketches


def rules_of(found):
    return [rule for _, rule in moves_of(found["automaton"])]


def answered(sketch, title):
    """The diagram once the answer with this title is tapped."""
    [asked] = sketch.result()["diagrams"][0]["questions"]
    [chosen] = [answer for answer in asked["answers"] if answer["title"] == title]
    sketch.document = with_corrections(DOMAINS["automaton"], sketch.document, chosen["corrections"])
    return sketch.result()["diagrams"][0]


def symbol_of(sketch, place=0, **keys):
    return [symbol for symbol in sketch.document["symbols"] if keys.items() <= symbol.items()][place]


@pytest.mark.parametrize("form", ["{},{}→{}", "{}, {} -> {}", "{},{};{}", "{},{}/{}", "({},{},{})"])
@pytest.mark.parametrize("empty", "ελe")
def test_pushdown_forms(form, empty):
    rules = [("a", "", "X"), ("b", "X", ""), ("", "", "")]
    first, second, third = (form.format(*(part or empty for part in rule)) for rule in rules)
    found = diagram([(0, f"{first}\n{second}", 0), (0, third, 1)], {1})
    assert (found["type"], found["sure"], rules_of(found)) == ("pushdown", True, rules)


@pytest.mark.parametrize("form", ["{}→{},{}", "{};{},{}", "({},{},{})", "{},{},{}", "{}/{},{}"])
@pytest.mark.parametrize("blank", "⊔□B_")
def test_turing_forms(form, blank):
    found = diagram([(0, form.format("a", "b", "R"), 0), (0, form.format(blank, blank, "L"), 1)], {1})
    assert (found["type"], found["sure"], rules_of(found)) == ("turing", True, [("a", "b", "R"), ("_", "_", "L")])


def test_a_turing_machine_halts_in_states_that_are_named_so():
    result = drawn([(0, "a→R", 1), (0, "b→R", 2), (2, "⊔→R", 1)], (), ["q0", "q_acc", "q_rej"])
    assert [row["accepted"] for row in run(result, {"words": ["a", "b"]})["results"]] == [True, False]


@pytest.mark.parametrize("names", [["A/0", "B/1"], ["A\n0", "B\n1"], ["A | 0", "B | 1"]])
def test_moore_forms(names):
    found = diagram([(0, "0", 0), (0, "1", 1), (1, "0,1", 0)], (), names)
    assert found["type"] == "moore" and found["sure"]
    assert [(state["name"], state["output"]) for state in found["automaton"]["states"]] == [("A", "0"), ("B", "1")]


@pytest.mark.parametrize(
    "first, final, bottom, acceptance",
    [("ε,ε→$", {1}, "", "final"), ("ε,$→$", {1}, "$", "final"), ("ε,$→$", (), "$", "empty")],
)
def test_the_bottom_marker_is_pushed_or_assumed(first, final, bottom, acceptance):
    result = drawn([(0, first, 1), (1, "a,$→ε", 1)], final)
    assert (result["automaton"]["bottom"], result["automaton"]["acceptance"]) == (bottom, acceptance)
    assert run(result, {"word": "a"})["accepted"]


def test_the_whole_diagram_decides_what_a_slash_means():
    acceptor = diagram([(0, "0/1", 0), (0, "1", 1)], {1})
    assert (acceptor["type"], rules_of(acceptor)) == ("finite", [("0",), ("1",), ("1",)])
    assert diagram(*TWO_ONES)["type"] == "mealy"


def test_pairs_that_fit_two_types_are_a_question():
    sketch = sketch_of([(0, "0,1", 1), (1, "0,1", 0)])
    assert answered(sketch, "Mealy machine")["type"] == "mealy"


def test_e_is_empty_unless_the_alphabet_runs_up_to_it_or_the_user_says():
    moves = [(0, "e", 1), (1, "a,b", 1)]
    assert run(drawn(moves, {1}), {"word": "e"})["accepted"] and run(drawn(moves, {1}), {"word": ""})["accepted"]
    assert setting_of(drawn(moves, {1})["automaton"], "e") == "empty"
    assert drawn(moves, {1}, e="letter")["automaton"]["alphabet"] == list("abe")
    assert drawn([(0, "e", 1), (1, "a-d", 1)], {1})["automaton"]["alphabet"] == list("abcde")


@pytest.mark.parametrize("heads", [0, 2])
@pytest.mark.parametrize("title, word", [("From q1 to q0", ""), ("From q0 to q1", "a"), ("Both ways", "aaa")])
def test_a_line_without_one_head_is_a_question(heads, title, word):
    sketch = sketch_of([(0, "a", 1)], {1})
    symbol_of(sketch, kind="arrow")["heads"] = heads
    assert answered(sketch, title)["sure"]
    assert run(sketch.result(), {"word": word or "a"})["accepted"] is bool(word)


def test_with_no_start_arrow_the_likely_state_is_one_tap_away():
    sketch = sketch_of(*ENDS_IN_B)
    sketch.document["symbols"].remove(symbol_of(sketch, kind="initial_arrow"))
    [asked] = sketch.result()["diagrams"][0]["questions"]
    assert asked["answers"][1]["title"] == "Start at q0" and not sketch.result()["automaton"]["runnable"]
    assert answered(sketch, "Start at q0")["sure"] and run(sketch.result(), {"word": "ab"})["accepted"]


def test_an_arrow_that_says_start_and_a_name_outside_its_state():
    sketch = sketches.Sketch("automaton")
    state = sketch.node("final_state", 100, 100)
    sketch.arrow(None, state, [(0, 100), (68, 100)], "Start")
    sketch.arrow(state, state, sketches.loop(100, 100), "0")
    sketch.label("even", 100, 150)
    [found] = sketch.result()["diagrams"]
    assert found["sure"] and [(s["name"], s["initial"]) for s in found["automaton"]["states"]] == [("even", True)]


def test_a_stray_symbol_beside_an_arrow_is_asked_about():
    sketch = sketches.automaton()
    sketch.label("a", 190, 40)
    assert ("a",) in rules_of(answered(sketch, "On the arrow from q0 to q1"))[1:3]


@pytest.mark.parametrize("misread, meant", [("r", "1"), ("0", "1"), ("l", "1")], ids=["stranger", "not a DFA", "alike"])
def test_one_label_that_spoils_a_dfa_is_never_taken_as_sure(misread, meant):
    sketch = sketch_of([(0, "0", 0), (0, "1", 1), (1, "0", 2), (1, "1", 0), (2, "0", 1), (2, misread, 2)], {0})
    sketch.document["symbols"][-1]["readings"] = [{"text": misread, "confidence": 0.99}]
    [found] = sketch.result()["diagrams"]
    offered = [answer["title"] for asked in found["questions"] for answer in asked["answers"]]
    assert meant in offered or rules_of(found)[-1] == (meant,)


def test_a_doubt_that_leaves_the_language_as_it_is_goes_away():
    sketch = sketch_of([(0, "a,b", 0), (0, "b", 1), (1, "b", 1)], {1})
    symbol_of(sketch, -1, kind="arrow")["other_ends"] = [{"source": "s2", "target": "s0", "confidence": 0.5}]
    assert sketch.result()["diagrams"][0]["sure"]


@pytest.mark.parametrize("loop, offered", [("a,b", ["ε", "b"]), ("b", ["b", "ε"])], ids=["NFA", "DFA"])
def test_a_bare_arrow_does_not_run_until_one_tap_labels_it(loop, offered):
    sketch = sketch_of([(0, loop, 0), (0, "a", 1), (1, "a", 1), (1, None, 2)], {2})
    [found] = sketch.result()["diagrams"]
    assert not found["automaton"]["runnable"]
    assert [answer["title"] for answer in found["questions"][0]["answers"][1:]] == offered
    assert answered(sketch, "ε")["sure"] and run(sketch.result(), {"word": "a"})["accepted"]


@pytest.mark.parametrize("first, final, sure", [(None, True, True), ("q0", True, False), ("1", False, True)])
def test_a_lone_zero_in_a_state_is_a_ring_unless_the_states_are_numbered(first, final, sure):
    sketch = sketches.Sketch("automaton")
    start, end = sketch.node("final_state", 100, 100, first), sketch.node("state", 280, 100)
    sketch.label("0", 280, 100, end, readings=[{"text": "0", "confidence": 0.99}])
    sketch.arrow(None, start, [(20, 100), (68, 100)], kind="initial_arrow")
    sketch.arrow(start, end, [(132, 100), (248, 100)], "a")
    result = sketch.result()
    assert (run(result, {"word": "a"})["accepted"], result["diagrams"][0]["sure"]) == (final, sure)
    assert sorted(row for symbol in result["symbols"] for row in symbol["strokes"]) == [*range(len(result["strokes"]))]


@pytest.mark.parametrize("slash, first", [([], "A final state"), ([[(268, 112), (292, 88)]], "A name")])
def test_a_small_ring_among_named_states_is_a_question(slash, first):
    sketch = sketches.Sketch("automaton")
    start = sketch.node("final_state", 100, 100, "A")
    rings = [[(280 + r * cos(turn / 2), 100 + r * sin(turn / 2)) for turn in range(14)] for r in (30, 11)]
    sketch.arrow(start, sketch.add("final_state", *rings, *slash), [(132, 100), (248, 100)], "a")
    sketch.arrow(None, start, [(20, 100), (68, 100)], kind="initial_arrow")
    [found] = sketch.result()["diagrams"]
    assert found["questions"][0]["answers"][0]["title"] == first
    assert found["automaton"]["states"][1]["final"] == (not slash)


def test_rules_whose_arrows_were_misread_do_not_pass_for_lists():
    found = diagram([(0, "a,ε+X", 0), (0, "ε,ε,ε", 1), (1, "b,X,ε", 1)], {1})
    assert found["type"] == "pushdown" and "“a,ε+X” cannot be the label" in found["problems"][0]["message"]


def test_two_parts_that_each_have_a_start_are_one_machine_only_if_the_user_says_so():
    sketch = sketch_of([(0, "a", 0), (1, "b", 1)], {0, 1})
    sketch.arrow(None, "s2", [(150, 110), (150, 32)], kind="initial_arrow")
    [asked] = sketch.result()["diagrams"][0]["questions"]
    [parting] = asked["answers"][1]["corrections"]
    assert (parting["strokes"], parting["apart"]) == (["0", "1", "4", "5", "6"], ["2", "3", "7", "8", "9"])
    assert answered(sketch, "One, with several start arrows")["sure"]
