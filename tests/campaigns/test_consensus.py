import random
from collections import Counter
from fractions import Fraction

import krippendorff
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.campaigns import alpha, answers
from annotation.campaigns.consensus import Rule, decide, match_marks
from annotation.campaigns.organising import fewest_more
from recognition import InkError
from tests.campaigns.cast import BENT, ROUND, UNUSABLE


def marked(*corners, tangents=(), kinds=None):
    stretches = kinds.split() if kinds else ["line"] * (len(corners) + len(tangents) + 1)
    return {"corners": list(corners), "tangents": list(tangents), "stretches": stretches}


@pytest.mark.parametrize(
    ("votes_for", "state", "corners"),
    [
        (5, "accepted", [0.5]),
        (4, "accepted", [0.5]),
        (3, "undecided", None),
        (2, "undecided", None),
        (1, "accepted", []),
        (0, "accepted", []),
    ],
)
def test_four_of_five_decide_a_corner_either_way(votes_for, state, corners):
    outcome = decide([marked(0.5)] * votes_for + [marked()] * (5 - votes_for), Rule())
    assert (outcome.state, outcome.answer and outcome.answer["corners"]) == (state, corners)


def test_the_count_needed_is_exact_for_every_rule():
    for voters in range(1, 51):
        for threshold in range(51, 101):
            least = next(n for n in range(voters + 1) if Fraction(n, voters) >= Fraction(threshold, 100))
            assert Rule(voters, threshold).needed == least


def test_four_equal_votes_do_not_close_a_task_that_wants_five():
    assert decide([BENT] * 4, Rule()).state == "open"


def test_an_undecided_stretch_leaves_the_stroke_out():
    outcome = decide([marked(0.5)] * 3 + [marked(0.5, kinds="line curve")] * 2, Rule())
    assert outcome.state == "undecided"
    assert [stretch.verdict for stretch in outcome.stretches] == ["line", None]


def test_different_voters_may_slip_on_different_decisions():
    votes = [marked(0.3), marked(0.7), marked(0.3, 0.5, 0.7), marked(0.3, 0.7, kinds="curve line line")]
    assert decide([*votes, marked(0.3, 0.7)], Rule()).answer == marked(0.3, 0.7)


def test_imprecise_marks_meet_at_their_median():
    assert decide([marked(at) for at in (0.47, 0.49, 0.505, 0.51, 0.53)], Rule()).answer == marked(0.505)


def test_marks_far_apart_along_the_stroke_are_different_points():
    # On a figure of eight these two would be the same spot on the page.
    assert decide([marked(0.25)] * 3 + [marked(0.75)] * 2, Rule()).state == "undecided"


def test_two_close_corners_stay_two():
    votes = [marked(0.50 + shift, 0.53 + shift) for shift in (-0.005, 0, 0, 0.004, 0.006)]
    assert decide(votes, Rule()).answer["corners"] == [0.5, 0.53]


def test_one_voter_cannot_make_a_majority_by_tapping_often():
    assert decide([marked(0.49, 0.5, 0.51, 0.52)] + [marked()] * 4, Rule()).answer == marked()


def test_a_corner_and_a_tangent_point_are_different_claims():
    smooth = marked(tangents=[0.5])
    assert decide([marked(0.5)] * 3 + [smooth] * 2, Rule()).state == "undecided"
    assert decide([marked(0.5)] + [smooth] * 4, Rule()).answer == smooth


@pytest.mark.parametrize(("count", "state"), [(1, "accepted"), (2, "undecided"), (3, "undecided"), (4, "unusable")])
def test_unusable_is_a_decision_like_any_other(count, state):
    assert decide([UNUSABLE] * count + [ROUND] * (5 - count), Rule()).state == state


def test_labels_agree_whatever_their_spaces_but_not_their_case():
    def said(*texts):
        return decide([answers.clean("text", {"text": text}) for text in texts], Rule()).answer

    assert said("n=1", " n = 1", "n = 1", "n  =\u00a01", "m = 1") == {"text": "n = 1"}
    assert said("é", "é", "e\u0301", "e\u0301", "e") == {"text": "é"}
    assert said("q0", "q0", "q0", "Q0", "Q0") is None


places = st.lists(st.integers(1, 999).map(lambda n: n / 1000), max_size=6, unique=True).map(sorted)


@given(st.lists(places, min_size=1, max_size=7))
def test_matching_uses_every_mark_once(marks):
    groups = match_marks(marks, 0.04)
    assert Counter(pair for group in groups for pair in group.items()) == Counter(
        (voter, at) for voter, own in enumerate(marks) for at in own
    )
    assert all(max(group.values()) - min(group.values()) < 0.0801 for group in groups)


@given(places, st.lists(places, min_size=1, max_size=1), st.randoms(use_true_random=False))
def test_the_order_of_votes_does_not_matter(common, odd, rng):
    votes = [marked(*own) for own in [common] * 4 + odd]
    before = decide(votes, Rule()).answer
    rng.shuffle(votes)
    assert decide(votes, Rule()).answer == before
    assert before is None or answers.clean("stroke", before) == before


@pytest.mark.parametrize(
    "answer",
    [
        [],
        {},
        {"unusable": False},
        marked(0.0),
        marked(1.0),
        marked(0.00001),
        marked(float("nan")),
        marked(float("inf")),
        marked("0.5"),
        marked(True),
        marked(0.5, 0.5),
        marked(0.5, tangents=[0.5]),
        marked(0.5, kinds="line"),
        marked(kinds="wiggle"),
        {**ROUND, "stretches": [["line"]]},
        marked(*(n / 100 for n in range(1, 50))),
    ],
)
def test_a_malformed_answer_is_refused(answer):
    with pytest.raises(InkError):
        answers.clean("stroke", answer)


def test_alpha_is_the_published_packages():
    rng = random.Random(1)
    counts = [[rng.choice([0, 0, 1, 2, 5]) for _ in range(3)] for _ in range(200)]
    tallies = Counter(alpha.tally({"m": [dict(zip("abc", unit, strict=True))]}) for unit in counts)
    expected = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
    assert alpha.alphas(tallies.items())["m"] == pytest.approx(expected)


def test_alpha_has_no_value_while_only_one_answer_was_given():
    assert alpha.alphas([(alpha.tally({"m": [{"line": 5, "curve": 0}]}), 3)]) == {"m": None}


def test_alphas_units_are_the_candidates_and_the_marked_places():
    outcome = decide([marked(0.5)] * 3 + [marked(tangents=[0.51])] * 2, Rule())
    assert alpha.units(outcome, [0.2, 0.49])["points"] == [
        {"corner": 3, "tangent": 2, "neither": 0},
        {"corner": 0, "tangent": 0, "neither": 5},
    ]


def test_three_to_two_takes_five_more_votes_and_unanimity_cannot_be_mended():
    assert fewest_more(Rule(5, 80)) == 5
    assert fewest_more(Rule(5, 100)) is None
