"""Comparing machines, and marking one against a specification."""

import pytest
from hypothesis import given

from recognition import InkError, run
from recognition.domains.automaton.budget import Budget
from recognition.domains.automaton.checking import check
from recognition.domains.automaton.comparing import compare
from recognition.domains.automaton.simulators import simulator
from tests.automata.machines import (
    BALANCED,
    ENDS_IN_B,
    INCREMENT,
    LOOPS_ON_B,
    TWO_ONES,
    TWO_ONES_MOORE,
    diagram,
    drawn,
    machines,
    words,
)

GUESSES_THE_END = [(0, "a,b", 0), (0, "b", 1)], {1}
TOO_FEW_ONES = [(0, "0,ε→0", 0), (0, "ε,ε→ε", 1), (1, "1,0→ε", 1)], {1}
FORGETS_THE_CARRY = [(0, "0,1→R", 0), (0, "⊔→L", 1), (1, "1→0,L", 1), (1, "0→1,S\n⊔→⊔,S", 2)], {2}


@given(machines("finite") | machines("mealy") | machines("moore"), machines("finite"), machines("mealy"))
def test_the_word_that_tells_two_machines_apart_is_the_first_that_does(one, acceptor, transducer):
    other = acceptor if one["type"] == "finite" else transducer

    def behaviour(machine, word):
        outcome = simulator(machine).outcome(word, Budget(""))
        return outcome.accepted, (outcome.output or ())[machine["type"] == "moore" :]

    differing = next((word for word in words("ab", 6) if behaviour(one, word) != behaviour(other, word)), None)
    found = compare(one, other)
    assert ("".join(found.word) if found.word is not None and len(found.word) < 7 else None) == differing


@pytest.mark.parametrize(
    "first, second, equivalent, message",
    [
        (ENDS_IN_B, GUESSES_THE_END, True, "They accept the same words."),
        (TWO_ONES, TWO_ONES_MOORE, True, "They give the same output on every word."),
        (TOO_FEW_ONES, BALANCED, False, "They differ on “0”: this one accepts it, and the other rejects it."),
        (INCREMENT, FORGETS_THE_CARRY, False, "this one leaves “1” on the tape, and the other leaves nothing"),
        (LOOPS_ON_B, ([(0, "a", 0), (0, "b", 1)], {0}), None, "No answer yet. The run on “b”"),
    ],
)
def test_two_machines_of_a_page(first, second, equivalent, message):
    page = {"diagrams": [diagram(*first), {**diagram(*second), "id": "other"}]}
    answer = run(page, {"compare": "other"}, "d0")
    assert answer["equivalent"] is equivalent and message in answer["message"]


def test_a_bounded_comparison_states_its_length():
    answer = run(drawn([(0, "a,ε→X", 0)], {0}), {"regex": "a{0,5}", "length": 5})
    assert (answer["equivalent"], answer["exact"], answer["length"]) == (True, False, 5)
    assert "up to length 5" in answer["message"]
    assert run(drawn([(0, "a,ε→X", 0)], {0}), {"regex": "a{0,5}"})["word"] == "aaaaaa"


@pytest.mark.parametrize(
    "machine, specification, verdict, witness",
    [
        (ENDS_IN_B, {"regex": "(a+b)*b"}, "right", None),
        (ENDS_IN_B, {"regex": "a*b"}, "wrong", "bb"),
        (([(0, "b", 1), (1, "b", 1)], {1}), {"regex": "Σ*b", "alphabet": ["a", "b"]}, "wrong", "ab"),
        (ENDS_IN_B, {"accept": ["b", "ab"], "reject": ["", "ba"]}, "right", None),
        (ENDS_IN_B, {"accept": ["abba", "b"], "reject": ["ab"]}, "wrong", "ab"),
        (ENDS_IN_B, {"accept": [""]}, "wrong", ""),
        (GUESSES_THE_END, {"diagram": ENDS_IN_B}, "right", None),
        (GUESSES_THE_END, {"diagram": ENDS_IN_B, "constraints": {"deterministic": True}}, "wrong", None),
        (ENDS_IN_B, {"regex": "(a+b)*b", "constraints": {"deterministic": True, "max_states": 2}}, "right", None),
        (ENDS_IN_B, {"regex": "(a+b)*b", "constraints": {"max_states": 1}}, "wrong", None),
        (ENDS_IN_B, {"regex": "(a+b)*b", "constraints": {"type": "pushdown"}}, "wrong", None),
        (ENDS_IN_B, {"formula": "S = A"}, "wrong", None),
        (TWO_ONES, {"regex": "1*"}, "wrong", None),
        (TWO_ONES, {"runs": [{"input": [0, 1, 1], "output": [0, 0, 1]}]}, "right", None),
        (TWO_ONES, {"runs": [{"input": "110", "output": "000"}, {"input": "11", "output": "11"}]}, "wrong", "11"),
        (TWO_ONES_MOORE, {"runs": [{"input": "11", "output": "01"}, {"input": "11", "output": "001"}]}, "right", None),
        (TWO_ONES_MOORE, {"diagram": TWO_ONES}, "right", None),
        (TWO_ONES, {"diagram": (TWO_ONES[0][:3], ())}, "right", None),
        ((TWO_ONES[0][:3], ()), {"diagram": TWO_ONES}, "wrong", "10"),
        (BALANCED, {"diagram": BALANCED, "length": 6}, "right", None),
        (TOO_FEW_ONES, {"diagram": BALANCED}, "wrong", "0"),
        (INCREMENT, {"runs": [{"input": "11", "output": "100"}]}, "right", None),
        (FORGETS_THE_CARRY, {"diagram": INCREMENT, "length": 4}, "wrong", ""),
        (LOOPS_ON_B, {"accept": ["a"], "reject": ["b"]}, "unsure", "b"),
        (LOOPS_ON_B, {"reject": ["b", "aa"]}, "wrong", "aa"),
        (([(0, None, 1)], {1}), {"regex": "a"}, "unsure", None),
    ],
)
def test_verdicts(machine, specification, verdict, witness):
    if "diagram" in specification:
        specification = {**specification, "diagram": diagram(*specification["diagram"])}
    found = check(diagram(*machine), specification, [])
    assert (found["verdict"], found.get("witness")) == (verdict, witness)
    assert specification.get("regex", "?") not in found["message"] or verdict == "unsure"
    if witness is not None:
        assert run(drawn(*machine), found["request"])["word"] == witness


@pytest.mark.parametrize(
    "specification",
    [
        {"regex": "(a"},
        {"regex": 5},
        {"accept": 5},
        {"accept": []},
        {"diagram": []},
        {"diagram": {"domain": "automaton", "automaton": {"states": [{}]}}},
        {"regex": "a", "alphabet": "ab"},
        {"regex": "a", "constraints": {"max_states": "2"}},
        {"regex": "a", "constraints": {"colour": "red"}},
    ],
)
def test_a_malformed_specification_is_refused(specification):
    with pytest.raises(InkError):
        check(diagram(*ENDS_IN_B), specification, [])
