"""The search, priors and agreement, on lattices written out by hand."""

import itertools
import math
import re
from collections import Counter

import pytest

from recognition.text.agreement import agree
from recognition.text.confidence import label_readings, line_readings
from recognition.text.priors import PRIORS, Prior, typeset
from recognition.text.search import search
from recognition.text.words import Words, read_levels

WORDS = Words(read_levels())
CIRCLE = {"o": 0.5, "O": 0.3, "0": 0.2}


def guesses(role, *characters):
    lattice = []
    for choices in characters:
        lattice += [(1e-9, list(({choices: 1.0} if isinstance(choices, str) else choices).items())), (1.0, [])]
    return search(lattice, PRIORS[role], WORDS)


def agreed(role, *lines):
    return [line[0].text for line in agree([guesses(role, *line) for line in lines], [role] * len(lines))]


def test_with_no_prior_the_search_sums_over_all_alignments():
    lattice = [(0.2, [("a", 0.5), ("b", 0.3)]), (0.5, [("a", 0.4), ("b", 0.1)]), (0.1, [("a", 0.6), ("b", 0.3)])]
    expected = Counter()
    for path in itertools.product(*([("-", blank), *choices] for blank, choices in lattice)):
        text = re.sub(r"(.)\1+", r"\1", "".join(character for character, _ in path)).replace("-", "")
        expected[text] += math.prod(chance for _, chance in path)
    del expected[""]
    found = search(lattice, Prior({}, {}, {}, unlisted=0, words=0), WORDS)
    assert {guess.text: guess.share for guess in found} == pytest.approx(expected)


def test_the_word_list_settles_a_doubtful_letter_but_not_a_clear_one():
    assert guesses("free", *"ho", {"n": 0.6, "u": 0.4}, *"se")[0].text == "house"
    assert guesses("free", *"ho", {"n": 0.999, "u": 0.001}, *"se")[0].text == "honse"


@pytest.mark.parametrize(
    ("role", "characters", "text"),
    [
        ("transition", [CIRCLE, ",", {"l": 0.7, "1": 0.3}], "0,1"),
        ("transition", [{"E": 0.8, "ε": 0.2}], "ε"),
        ("transition", [{"C": 0.7, "c": 0.3}], "c"),
        ("state", [{"9": 0.7, "q": 0.3}, CIRCLE], "q0"),
        ("branch", [{"W": 0.8, "N": 0.2}, {"0": 0.7, "o": 0.3}], "No"),
        ("port", [{"8": 0.7, "B": 0.3}], "B"),
        ("statement", ["n", "=", CIRCLE], "n = 0"),
    ],
)
def test_the_role_settles_what_the_ink_leaves_open(role, characters, text):
    assert guesses(role, *characters)[0].text == text


def test_a_transition_follows_the_alphabet_of_the_others():
    doubtful = [{"a": 0.5, "0": 0.5}]
    assert agreed("transition", doubtful, "1", "0", "1")[0] == "0"
    assert agreed("transition", doubtful, "b", "a", "b")[0] == "a"


def test_states_share_a_pattern_and_not_a_name():
    assert agreed("state", [{"S": 0.6, "s": 0.4}, "2"], "s0", "s1")[0] == "s2"
    assert agreed("state", ["q", {"1": 0.6, "7": 0.4}], "q0", "q1")[0] == "q7"


def test_ports_share_a_case():
    doubtful = [{"C": 0.5, "c": 0.5}]
    assert (agreed("port", doubtful, "A", "B")[0], agreed("port", doubtful, "a", "b")[0]) == ("C", "c")


def test_a_variable_is_read_as_it_is_elsewhere():
    assert agreed("statement", [{"u": 0.55, "n": 0.45}, *">1"], "n=5", "n=n-1")[0] == "n > 1"


@pytest.mark.parametrize(
    ("role", "raw", "text"),
    [
        ("statement", "i =i+ 1", "i = i + 1"),
        ("statement", "x< =0 ?", "x <= 0?"),
        ("statement", "x=-1", "x = -1"),
        ("statement", "x<-1", "x < -1"),
        ("statement", "i + +", "i++"),
        ("free", " well-known  and/or ", "well-known and/or"),
        ("state", "{ q 1, q2}", "{q1,q2}"),
        ("state", "door open", "door open"),
        ("transition", "a , b", "a,b"),
    ],
)
def test_spacing_is_evened_out(role, raw, text):
    assert typeset(raw, PRIORS[role]) == text


def test_runners_up_change_one_line_and_confidences_multiply():
    lines = [
        line_readings(guesses("free", choices), "free") for choices in ({"2": 0.9, "7": 0.1}, {"3": 0.6, "8": 0.4})
    ]
    readings = label_readings(lines)
    assert [reading["text"] for reading in readings] == ["2\n3", "2\n8", "7\n3"]
    assert readings[0]["confidence"] == pytest.approx(lines[0][0]["confidence"] * lines[1][0]["confidence"], abs=1e-3)


def test_ink_that_is_no_character_is_a_question_mark_with_no_confidence():
    assert line_readings(guesses("free"), "free") == [{"text": "?", "confidence": 0}]
