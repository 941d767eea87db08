"""What a finite automaton means, and running it."""

import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition.domains.automaton import run
from recognition.domains.automaton.alphabet import split_label
from recognition.domains.automaton.expression import parse
from recognition.ink.document import InkError
from tests.domains import sketches
from tests.domains.sketches import machine

ENDS_IN_B = sketches.automaton().result()


@pytest.mark.parametrize(
    "text, symbols",
    [
        *((text, ["a", "b"]) for text in ["a,b", "a, b,", "a b", "a\nb", "a+b", "a | b", "{a,b}", "a;b;a", "a-b"]),
        *((text, [""]) for text in ["ε", "λ", "eps"]),
        ("0..2,ε", ["0", "1", "2", ""]),
        ("+,-", ["+", "-"]),
        (",", [","]),
        ("e", ["e"]),
    ],
)
def test_a_label_is_a_list_of_symbols(text, symbols):
    assert split_label(text) == symbols


def test_the_meaning_of_a_clean_drawing():
    meaning = ENDS_IN_B["automaton"]
    assert ENDS_IN_B["problems"] == []
    assert [(s["name"], s["initial"], s["final"]) for s in meaning["states"]] == [
        ("q0", True, False),
        ("q1", False, True),
    ]
    assert meaning["alphabet"] == ["a", "b"]
    assert meaning["runnable"] and meaning["deterministic"] and meaning["complete"]


def test_unnamed_states_get_names_that_are_free():
    sketch = sketches.automaton()
    sketch.node("state", 500, 100)
    assert [state["name"] for state in sketch.result()["automaton"]["states"]] == ["q0", "q1", "q2"]


def test_each_choice_is_named():
    meaning = machine([(0, "a", 0), (0, "a", 1), (1, "ε", 2)], {2}).result()["automaton"]
    assert meaning["deterministic"] is False and meaning["complete"] is False
    assert [c["message"] for c in meaning["choices"]] == ["q0 goes to 2 states on a.", "q1 has an ε-transition."]


@pytest.mark.parametrize(
    "spoil, message",
    [
        (lambda s: s.arrow("s0", "s2", [(130, 100), (250, 100)]), "no label"),
        (lambda s: s.label(None, 100, 20, "s5"), "unread"),
        (lambda s: s.label("ab", 100, 20, "s5"), "“ab” is not one symbol"),
        (lambda s: s.label("a,b→c", 100, 20, "s5"), "cannot be the label from q0 to q0"),
        (lambda s: s.arrow("s2", None, [(310, 104), (380, 104)], "a"), "points at nothing"),
        (lambda s: s.document["symbols"].pop(4), "no initial state"),
    ],
)
def test_a_problem_holds_back_every_answer_but_not_the_picture(spoil, message):
    sketch = sketches.automaton()
    spoil(sketch)
    result = sketch.result()
    (problem,) = result["problems"]
    assert message in problem["message"] and "at" in problem
    assert not result["automaton"]["runnable"] and result["tidy"]["figures"]
    assert result["automaton"]["deterministic"] is (True if message == "no initial state" else None)
    for request in ({"word": "b"}, {"words": []}, {"regex": "b"}):
        with pytest.raises(InkError, match=message):
            run(result, request)


def test_a_title_and_a_note_spoil_nothing():
    sketch = sketches.automaton()
    sketch.label("Ends in b", 190, 220)
    sketch.add("other", [(0, 0), (20, 20)], corrected=True)
    assert run(sketch.result(), {"word": "ab"})["accepted"]


def test_a_doubtful_label_puts_a_caution_on_the_answer():
    sketch = sketches.automaton()
    name, label = sketch.document["symbols"][1], sketch.document["symbols"][-1]
    name["readings"] = [{"text": "q0", "confidence": 0.6}, {"text": "q6", "confidence": 0.4}]
    assert "caution" not in run(sketch.result(), {"word": "b"}), "a state's name changes no answer"
    label["readings"] = [{"text": "b", "confidence": 0.5}, {"text": "a,b", "confidence": 0.5}]
    assert "“b” or “a,b”?" in run(sketch.result(), {"word": "b"})["caution"]


def test_stepping_lights_the_live_states_and_the_arrows_taken():
    result = machine([(0, "ε", 1), (0, "a", 0), (1, "a", 2)], {2}).result()
    q0, q1, q2 = (state["id"] for state in result["automaton"]["states"])
    empty, stay, onward = (transition["id"] for transition in result["automaton"]["transitions"])
    answer = run(result, {"word": "a x a"})
    assert [(step["read"], set(step["states"]), set(step["arrows"])) for step in answer["steps"]] == [
        (None, {q0, q1}, {empty}),
        ("a", {q0, q1, q2}, {empty, stay, onward}),
        ("x", set(), set()),
        ("a", set(), set()),
    ]
    assert (answer["accepted"], answer["message"]) == (False, "Rejected at symbol 2. No transition reads “x”.")


def test_a_list_of_words_as_people_type_it():
    results = run(ENDS_IN_B, {"words": "ab\r\n\r\n a, a, b \nε\nba\ncb\n"})["results"]
    assert [(row["word"], row["accepted"]) for row in results] == [
        ("ab", True),
        ("aab", True),
        ("", False),
        ("ba", False),
        ("cb", False),
    ]
    assert "“c”" in results[-1]["note"]


@pytest.mark.parametrize("line", ["ab, aab", "ab,aab", "ab; aab;", "{ab, aab}"])
def test_words_may_share_a_line(line):
    assert run(ENDS_IN_B, {"words": line})["results"] == [{"word": word, "accepted": True} for word in ("ab", "aab")]


@pytest.mark.parametrize("line", ["a, b", "ab aab"])
def test_a_line_that_may_be_one_word_or_two_says_how_it_was_read(line):
    [row] = run(ENDS_IN_B, {"words": line})["results"]
    assert "Read as one word" in row["note"] and "Read as one word" in run(ENDS_IN_B, {"word": line})["note"]


ENDS_IN_01 = machine([(0, "0,1", 0), (0, "0", 1), (1, "1", 2)], {2}).result()


@pytest.mark.parametrize(
    "regex",
    ["(0 U 1)*01", "(0+1)*.0.1", "{0,1}*01", "{0, 1}*{01}", "(0,1)*01", "(e+0{0,1}*+1{0,1}*)01", "{00,1,0}*01", ".*01"],
)
def test_expressions_as_students_write_them(regex):
    assert run(ENDS_IN_01, {"regex": regex})["equivalent"]


@pytest.mark.parametrize("regex, note", [("(0+1)*.0.1", "followed by"), ("1{0,1}01", "as a count")])
def test_an_ambiguous_expression_says_how_it_was_read(regex, note):
    assert note in run(ENDS_IN_01, {"regex": regex})["note"]


@pytest.mark.parametrize("signs", ["*" * 499, "*?" * 249, "{1}" * 160 + "*"])
def test_a_heap_of_repetitions_is_one(signs):
    assert len(parse("a" + signs, "ab").automaton["states"]) == 3
    assert run(machine([(0, "a", 0)], {0}).result(), {"regex": "a" + signs})["equivalent"]


def test_several_start_arrows_run_together():
    sketch = machine([(0, "a", 1), (2, "b", 1)], {1})
    sketch.arrow(None, "s4", [(300, 110), (300, 32)], kind="initial_arrow")
    assert sketch.result()["diagrams"][0]["sure"] and run(sketch.result(), {"regex": "a|b"})["equivalent"]


def test_names_can_be_symbols_and_sigma_is_any_of_them():
    result = machine([(0, "coin", 1), (1, "push", 2), (2, "Σ", 2)], {2}).result()
    assert run(result, {"word": "coin, push coin"})["accepted"]
    assert run(result, {"regex": "coin push (coin|push)*"})["equivalent"]


@pytest.mark.parametrize(
    "regex",
    ["(a|b)*b", "(a+b)*b", "(a ∪ b)* · b", "(a*b)+", "[ab]*b", "Σ*b", ".*b{1,}", "^(a*b)^+$", "(ε+∅)(a*b+b)(a*b)*"],
)
def test_spellings_of_the_same_language(regex):
    assert run(ENDS_IN_B, {"regex": regex})["equivalent"]


@pytest.mark.parametrize(
    "regex, word, in_automaton",
    [("(a|b)*", "", False), ("a*b", "bb", True), ("(a|b|c)*b", "cb", False), ("∅", "b", True)],
)
def test_the_shortest_word_on_which_they_differ(regex, word, in_automaton):
    answer = run(ENDS_IN_B, {"regex": regex})
    assert (answer["equivalent"], answer["word"], answer["in_automaton"]) == (False, word, in_automaton)


def test_the_answer_shows_how_a_plus_was_read():
    assert run(ENDS_IN_B, {"regex": "a+b"})["reading"] == "a|b"
    assert run(ENDS_IN_B, {"regex": "a+b+"})["reading"] == "a+b+"


expressions = st.recursive(
    st.sampled_from(["a", "b", "()"]),
    lambda inner: (
        st.builds("{}{}".format, inner, inner)
        | st.builds("({}|{})".format, inner, inner)
        | st.builds("({}){}".format, inner, st.sampled_from(["*", "?", "{1,}", "{0}", "{2}", "{0,2}", "{2,}"]))
    ),
    max_leaves=5,
)
moves = st.lists(st.tuples(st.integers(0, 2), st.sampled_from(["a", "b", "a,b", "ε"]), st.integers(0, 2)), max_size=6)


@given(moves, st.sets(st.integers(0, 2)), expressions)
def test_comparison_agrees_with_trying_every_short_word(moves, final, regex):
    result = machine(moves, final, states=3).result()
    words = ["".join(letters) for size in range(6) for letters in product("ab", repeat=size)]
    rows = run(result, {"words": words})["results"]
    differing = [row["word"] for row in rows if row["accepted"] != bool(re.fullmatch(regex, row["word"]))]
    answer = run(result, {"regex": regex})
    if differing:
        assert answer["word"] == differing[0]
    else:
        assert answer["equivalent"] or len(answer["word"]) > 5


@pytest.mark.parametrize(
    "request_, message",
    [
        ({}, "exactly one"),
        ({"word": 5}, "must be text"),
        ({"word": "\ud800"}, "unprintable"),
        ({"word": "a" * 1001}, "limit is 1,000"),
        ({"words": ["a"] * 1001}, "limit is 1,000"),
        ({"regex": " "}, "Type a regular expression"),
        ({"regex": "(a"}, "never closed"),
        ({"regex": "a)"}, r"no \( before"),
        ({"regex": "*a"}, "nothing before it"),
        ({"regex": "a|"}, "missing"),
        ({"regex": "a{3,1}"}, "ends before it starts"),
        ({"regex": "__import__('os')"}, "neither an operator nor a symbol"),
        ({"regex": "(" * 200 + "a" + ")" * 200}, "levels of brackets"),
        ({"regex": "((a{99}){99}){99}"}, "too large"),
        ({"regex": "(a|b)*b|(a|b)*a(a|b){24}b"}, "no answer"),
    ],
)
def test_a_bad_or_endless_request_is_refused_with_its_cause(request_, message):
    with pytest.raises(InkError, match=message):
        run(ENDS_IN_B, request_)


@given(st.text("ab()|*+?{}[]\\^$.,-12ε∅ ", max_size=12))
def test_any_expression_gets_an_answer_or_a_refusal(regex):
    try:
        assert "equivalent" in run(ENDS_IN_B, {"regex": regex})
    except InkError as error:
        assert str(error).endswith(".")
