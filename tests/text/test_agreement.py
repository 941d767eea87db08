"""A drawing's lines decided together, on lattices written out by hand."""

import pytest

from recognition.domains.base import Grammar
from recognition.text.agreement import agree
from recognition.text.confidence import line_readings
from recognition.text.language import Language
from recognition.text.line import Line
from recognition.text.priors import PRIORS
from tests.text.heard import WORDS, line

FINITE, MEALY = Grammar(r".(,.)*"), Grammar(r".(,.)*/.")


def decided(lines, grammars=(), vocabulary=()):
    agreed = agree(lines, lambda role: Language(PRIORS[role], WORDS, grammars), vocabulary)
    return [line_readings(each) for each in agreed]


def first(role, *lines, grammars=()):
    """The readings of the first line."""
    return decided([line(role, characters, grammars) for characters in lines], grammars)[0]


def text(role, *lines, grammars=()):
    return first(role, *lines, grammars=grammars)[0]["text"]


def test_a_transition_follows_the_alphabet_of_the_others():
    doubtful = [{"a": 0.5, "0": 0.5}]
    assert text("transition", doubtful, "1", "0", "1") == "0"
    assert text("transition", doubtful, "b", "a", "b") == "a"


@pytest.mark.parametrize(
    ("stranger", "others"),
    [("r", "01011"), ("r", "01"), ("7", "0101"), ("a", "01010"), ("6", "abab"), ("r", "r0101101"), ("0,r", "0101")],
)
def test_a_stranger_to_the_alphabet_is_read_as_written_and_is_never_sure(stranger, others):
    best, rival, *_ = first("transition", stranger, *others)
    assert best["text"] == stranger
    assert best["confidence"] < 0.75
    assert rival["confidence"] > 0.15
    assert rival["text"][-1] in others


@pytest.mark.parametrize(
    ("symbol", "others"),
    [
        ("2", "0101"),
        ("c", "abab"),
        ("ε", "0101"),
        ("1", "000"),
        ("t", "cad"),
        ("ε,ε→$", ["0,ε→0", "1,0→ε"]),
        ("⊔→x,L", ["0→0,R", "1→0,R"]),
        ("b/1", ["a/0", "a/0"]),
    ],
)
def test_a_symbol_that_belongs_is_sure_although_it_is_used_once(symbol, others):
    best = first("transition", symbol, *others)[0]
    assert best["text"] == symbol
    assert best["confidence"] > 0.95


def test_the_meaning_that_fits_the_others_settles_a_line():
    doubtful, rivals = ["0", {",": 0.3, "/": 0.7}, "1"], [FINITE, MEALY]
    assert text("transition", doubtful, "1/0", "1/1", grammars=rivals) == "0/1"
    assert text("transition", doubtful, "1", "0", grammars=rivals) == "0,1"
    assert text("transition", "0;1", "1", "0", grammars=rivals) == "0;1"


def test_a_line_that_parses_is_preferred():
    doubtful, even = ["x", "=", {"3": 0.6, "8": 0.4}], Grammar(".*", parses=lambda text: text == "x = 8")
    assert (text("statement", doubtful), text("statement", doubtful, grammars=[even])) == ("x = 3", "x = 8")


def test_typed_labels_have_a_say():
    doubtful = line("transition", [{"a": 0.3, "0": 0.7}])
    assert decided([doubtful, Line.typed("transition", "a"), Line.typed("transition", "b")])[0][0]["text"] == "a"


@pytest.mark.parametrize(
    ("role", "doubtful", "vocabulary", "unguided", "guided"),
    [
        ("transition", [{"a": 0.3, "0": 0.7}], ["a", "b"], "0", "a"),
        ("port", [{"S": 0.2, "J": 0.05, "B": 0.75}, "'"], ["S", "R"], "B'", "S'"),
        ("statement", [{"u": 0.6, "n": 0.4}, *">1"], ["n"], "u > 1", "n > 1"),
        ("port", "X", ["A", "B", "名"], "X", "X"),
        ("transition", "2", ["0", "1"], "2", "2"),
    ],
)
def test_a_vocabulary_settles_doubt_and_leaves_clear_writing_alone(role, doubtful, vocabulary, unguided, guided):
    texts = [[best["text"] for best, *_ in decided([line(role, doubtful)], (), words)] for words in ((), vocabulary)]
    assert texts == [[unguided], [guided]]


def test_states_share_a_pattern_and_not_a_name():
    assert text("state", [{"S": 0.6, "s": 0.4}, "2"], "s0", "s1") == "s2"
    assert text("state", ["q", {"1": 0.6, "2": 0.4}], "q0", "q1") == "q2"
    assert text("state", ["q", {"7": 0.7, "1": 0.3}], "q0", "q2") == "q1"


def test_ports_share_a_case_and_come_in_series():
    doubtful = [{"C": 0.5, "c": 0.5}]
    assert (text("port", doubtful, "A", "B"), text("port", doubtful, "a", "b")) == ("C", "c")
    assert text("port", ["D", {"o": 0.99, "0": 0.01}], "D1", "D2") == "D0"


def test_size_among_the_others_tells_what_shape_does_not():
    others = [
        line("transition", symbol, height=height) for symbol, height in zip("ab01", (10, 17, 16, 17), strict=True)
    ]
    doubtful = [{"a": 0.5, "0": 0.5}]
    texts = [decided([line("transition", doubtful, height=height), *others])[0][0]["text"] for height in (10, 17)]
    assert texts == ["a", "0"]


def test_a_variable_is_read_as_it_is_elsewhere():
    assert text("statement", [{"u": 0.55, "n": 0.45}, *">1"], "n=5", "n=n-1") == "n > 1"


def test_a_variable_has_one_case():
    small_s, large_s = {"s": 0.8, "S": 0.2}, {"s": 0.1, "S": 0.9}
    small_x, large_x = {"x": 0.8, "X": 0.2}, {"x": 0.1, "X": 0.9}
    statement = [small_s, "=", large_s, "+", large_x, "*", small_x]
    assert text("statement", statement, [small_s, *"=0"], [*"read ", small_x]) == "s = s + x * x"
    assert text("statement", statement) in {f"{s} = {s} + {x} * {x}" for s in "sS" for x in "xX"}


@pytest.mark.parametrize(
    ("written", "read"),
    [("x=xxx", "x = x * x"), ("x=x x x", "x = x * x"), ("x=max", "x = max"), ("next x", "next x"), ("x=2x", "x = 2x")],
)
def test_an_x_between_operands_is_a_times_sign(written, read):
    assert text("statement", written, "read x", "print x") == read


def test_variables_that_clearly_differ_in_case_stay_apart():
    assert text("statement", "n<N", "n=n+1", "read N") == "n < N"


def test_a_common_variable_does_not_swallow_a_rarer_one():
    remainder = [*"r=", {"m": 0.6, "n": 0.4}, *"%m"]
    assert text("statement", remainder, "read n", "read m", "m=r", "print m") == "r = n % m"


def test_a_name_that_the_search_never_met_is_offered():
    offered = [reading["text"] for reading in first("statement", "print k", "n=n+1", "read n")]
    assert offered[:2] == ["print k", "print n"]


def test_the_order_of_labels_does_not_matter():
    lines = [line("transition", each) for each in ([{"a": 0.5, "0": 0.5}], [{"b": 0.4, "6": 0.6}], "b", "a,b")]
    forwards, backwards = decided(lines), decided(lines[::-1])[::-1]
    for one, other in zip(forwards, backwards, strict=True):
        assert (one[0]["text"], one[0]["confidence"]) == (other[0]["text"], pytest.approx(other[0]["confidence"]))
