"""The search and the priors, on lattices written out by hand."""

import itertools
import math
import re
from collections import Counter

import numpy as np
import pytest

from recognition.domains.base import Grammar
from recognition.text.alphabet import ACUTE, CLASSES
from recognition.text.confidence import label_readings, line_readings
from recognition.text.language import Language
from recognition.text.lattice import Lattice
from recognition.text.priors import PRIORS, Prior
from recognition.text.search import search
from recognition.text.spelling import typeset
from tests.text.heard import CIRCLE, WORDS, heard, line


def best(role, *characters):
    return line(role, characters).guesses[0].text


def test_with_no_prior_the_search_and_a_trial_sum_over_all_alignments():
    frames = [{"": 0.2, "a": 0.5, "b": 0.3}, {"": 0.5, "a": 0.4, "b": 0.1}, {"": 0.1, "a": 0.6, "b": 0.3}]
    expected = Counter()
    for path in itertools.product(*(frame.items() for frame in frames)):
        text = re.sub(r"(.)\1+", r"\1", "".join(character or "-" for character, _ in path)).replace("-", "")
        expected[text] += math.prod(chance for _, chance in path)
    del expected[""]
    chances = np.zeros((3, len(CLASSES) + 1), dtype=np.float32)
    chances[:, [0, CLASSES["a"], CLASSES["b"]]] = [list(frame.values()) for frame in frames]
    found = search(Lattice(chances), Language(Prior({}, {}, {}, unlisted=0, words=0), WORDS))
    assert {guess.text: guess.share for guess in found} == pytest.approx(expected, rel=1e-5)
    assert np.exp(Lattice(chances).likelihoods(list(expected))) == pytest.approx(list(expected.values()), rel=1e-4)


@pytest.mark.parametrize("text", ["Output x", "read n", "print sum", "Input a,b"])
def test_a_command_is_parted_from_what_follows_though_no_space_is_heard(text):
    assert best("statement", *text.replace(" ", "")) == text


@pytest.mark.parametrize("text", ["Ready?", "printer", "reading = 5", "inputs = 3", "output1 = 3", "print(x)"])
def test_a_word_that_begins_with_a_command_stays_whole(text):
    assert best("statement", *text.replace(" ", "")) == text


def test_the_word_list_settles_a_doubtful_letter_but_not_a_clear_one():
    assert best("free", *"ho", {"n": 0.6, "u": 0.4}, *"se") == "house"
    assert best("free", *"ho", {"n": 0.9995, "u": 0.0005}, *"se") == "honse"


@pytest.mark.parametrize(
    ("role", "characters", "text"),
    [
        ("transition", [CIRCLE, ",", {"l": 0.7, "1": 0.3}], "0,1"),
        ("transition", [{"E": 0.8, "ε": 0.2}], "ε"),
        ("transition", ["∈"], "ε"),
        ("transition", [{"C": 0.7, "c": 0.3}], "c"),
        ("transition", [*"a→b,", {"c": 0.5, "L": 0.5}], "a→b,L"),
        ("state", [{"9": 0.7, "q": 0.3}, CIRCLE], "q0"),
        ("state", ["A", {"1": 0.6, "/": 0.4}, CIRCLE], "A/0"),
        ("state", ["φ"], "∅"),
        ("branch", [{"W": 0.8, "N": 0.2}, {"0": 0.7, "o": 0.3}], "No"),
        ("branch", ["s", "i", ACUTE], "sí"),
        ("port", [{"8": 0.7, "B": 0.3}], "B"),
        ("port", ["D", {"o": 0.8, "0": 0.2}], "D0"),
        ("statement", ["n", "=", CIRCLE], "n = 0"),
        ("statement", [*"x←x×2"], "x <- x * 2"),
        ("free", [*"x≤x×2"], "x ≤ x × 2"),
    ],
)
def test_the_role_settles_what_the_ink_leaves_open(role, characters, text):
    assert best(role, *characters) == text


def test_a_grammar_brings_out_a_reading_that_the_beam_would_drop():
    muddle = dict.fromkeys("01abk", 0.2)
    lattice = heard([muddle, ",", muddle])
    plain, guided = (Language(PRIORS["transition"], WORDS, grammars) for grammars in ([], [Grammar("k,.")]))
    assert not any(guess.text.startswith("k") for guess in search(lattice, plain))
    assert any(guess.text.startswith("k") for guess in search(lattice, guided))


def test_doubtful_gaps_beside_signs_make_no_readings_of_their_own():
    gap = {" ": 0.4, "": 0.6}
    assert [guess.raw for guess in line("statement", ["a", gap, "=", gap, "b", gap, "+", gap, "1"]).guesses] == [
        "a=b+1"
    ]


@pytest.mark.parametrize(
    ("role", "raw", "text"),
    [
        ("statement", "i =i+ 1", "i = i + 1"),
        ("statement", "x< =0 ?", "x <= 0?"),
        ("statement", "x≠0", "x != 0"),
        ("statement", "x=-1", "x = -1"),
        ("statement", "x<-1", "x < -1"),
        ("statement", "x←-1", "x <- -1"),
        ("statement", "y:=√ x", "y := sqrt(x)"),
        ("statement", "x=2√(a+1)", "x = 2sqrt(a + 1)"),
        ("statement", "print√Δ", "print sqrt(delta)"),
        ("statement", "Δx=2πr", "Δx = 2πr"),
        ("free", "√Δ", "√Δ"),
        ("statement", "i + +", "i++"),
        ("free", " well-known  and/or ", "well-known and/or"),
        ("state", "{ q 1, q2}", "{q1,q2}"),
        ("state", "door open", "door open"),
        ("transition", "a , b", "a,b"),
        ("transition", "a, ε - > $", "a,ε→$"),
        ("port", "> = 1", "≥1"),
    ],
)
def test_spacing_is_evened_out(role, raw, text):
    assert typeset(raw, PRIORS[role]) == text


def test_runners_up_change_one_line_and_confidences_multiply():
    lines = [line_readings(line("free", [choices])) for choices in ({"2": 0.9, "7": 0.1}, {"3": 0.6, "8": 0.4})]
    readings = label_readings(lines)
    assert [reading["text"] for reading in readings] == ["2\n3", "2\n8", "7\n3"]
    assert readings[0]["confidence"] == pytest.approx(lines[0][0]["confidence"] * lines[1][0]["confidence"], abs=1e-3)


def test_ink_that_could_be_many_things_leaves_room_for_none_of_the_readings():
    clear, scrawl = ([choices] * 6 for choices in ("7", dict.fromkeys("2345678", 1 / 7)))
    totals = [sum(reading["confidence"] for reading in line_readings(line("free", ink))) for ink in (clear, scrawl)]
    assert totals[0] > 0.95
    assert totals[1] < 0.5


def test_ink_that_is_no_character_is_a_question_mark_with_no_confidence():
    assert line_readings(line("free", [""])) == [{"text": "?", "confidence": 0}]


def test_a_round_node_is_likelier_to_say_end_than_a_box_is():
    blurred = [{"a": 0.9995, "e": 0.0005}, "n", "d"]
    assert [line(role, blurred).guesses[0].text for role in ("statement", "terminal")] == ["and", "end"]
