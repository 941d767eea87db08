"""The vote merge, with the worked examples of the paper's §5.3."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition.ctpd.corners import Corner, pick, remove_false
from recognition.ctpd.merge import Stretch, Votes, merge
from recognition.ctpd.settings import DEFAULT, PAPER

FIGURE_9 = [1, 4, 4, 2, 1, 1, 1, 1, 2, 11, 3, 2, 6, 1, 1, 13, 2, 6, 3, 4]
FIGURE_13 = [14, 9, 1, 4, 16, 13, 12, 1, 2, 17, 22]


def votes(*runs):
    """Each run is (points, probability of a line, degrees that the pen turns at each point)."""
    line = [p for count, p, _ in runs for _ in range(count)]
    bends = np.radians([bend for count, _, bend in runs for _ in range(count)])
    path = np.exp(1j * (bends.cumsum() - bends)).cumsum()
    return Votes(path.tolist(), line, [(1 - p) * np.sign(bend) for p, bend in zip(line, bends, strict=True)])


def alternating(lengths, line_first):
    """A gentle arc whose points were classified in runs of these lengths."""
    runs = [(count, float((index % 2 == 0) == line_first), 2) for index, count in enumerate(lengths)]
    return Stretch(votes(*runs), 0, sum(lengths), PAPER)


def sizes(stretch):
    return [len(segment) for segment in stretch.segments]


def test_table_1():
    stretch = alternating(FIGURE_9, line_first=True)
    assert sizes(stretch) == FIGURE_9
    stretch.merge_case_1()
    # The paper prints this row and the next with a stray 4 in front, which would make 73 points of 69.
    assert sizes(stretch) == [5, 4, 24, 6, 15, 2, 6, 3, 4]
    stretch.merge_case_2()
    assert sizes(stretch) == [5, 4, 24, 6, 30]
    stretch.merge_long()
    assert sizes(stretch) == [69]
    assert not stretch.segments[0].line


def test_table_2():
    stretch = alternating(FIGURE_9, line_first=True)
    order = stretch.long_segments()
    numbers = {segment: number for number, segment in enumerate(sorted(order, key=lambda s: s.start), 1)}
    steps = []
    for segment in order:
        stretch.grow(segment)
        steps.append((numbers[segment], len(segment)))
    assert steps == [(5, 15), (3, 24), (6, 6), (4, 6), (1, 5), (7, 4), (2, 4)]


def test_table_3():
    stretch = alternating(FIGURE_13, line_first=False)
    stretch.merge_case_1()
    assert sizes(stretch) == [14, 9, 1, 4, 16, 13, 12, 20, 22]
    stretch.merge_case_2()
    assert sizes(stretch) == [14, 14, 16, 13, 12, 20, 22]
    stretch.merge_long()
    assert sizes(stretch) == [14, 14, 16, 13, 12, 20, 22]
    outline = merge(stretch.votes, [], PAPER)
    assert (outline.corners, len(outline.tangents)) == ([], 6)


def test_with_no_long_segment_the_majority_decides():
    assert merge(votes(*[(3, 1, 0), (1, 0, 1)] * 20), [], PAPER).lines == [True]
    assert merge(votes(*[(1, 1, 0), (3, 0, 1)] * 20), [], PAPER).lines == [False]


@pytest.mark.parametrize("settings", [PAPER, DEFAULT])
class TestCase2:
    def test_a_short_line_in_one_curve_vanishes(self, settings):
        assert merge(votes((40, 0, 3), (3, 1, 0), (40, 0, 3)), [], settings) == ([], [], [False])

    def test_a_short_line_between_opposite_curves_goes_to_the_nearer_circles(self, settings):
        # The pen really changes its way of turning after the first of the three points.
        outline = merge(votes((40, 0, 6), (3, 1, -6), (40, 0, -6)), [], settings)
        assert outline == ([], [pytest.approx(40, abs=0.5)], [False, False])
        outline = merge(votes((40, 0, 6), (3, 1, 6), (40, 0, -6)), [], settings)
        assert outline.tangents == [pytest.approx(42, abs=0.5)]

    def test_a_short_curve_between_collinear_lines_vanishes(self, settings):
        assert merge(votes((40, 1, 0), (3, 0, 2), (40, 1, 0)), [], settings) == ([], [], [True])

    def test_a_short_curve_between_other_lines_is_a_corner(self, settings):
        outline = merge(votes((40, 1, 0), (3, 0, 30), (40, 1, 0)), [], settings)
        assert outline == ([pytest.approx(41, abs=0.5)], [], [True, True])


def test_case_3_merges_below_a_quarter_of_the_longest():
    assert merge(votes((30, 1, 0), (9, 0, 10), (40, 1, 0)), [], PAPER) == ([pytest.approx(34, abs=1)], [], [True] * 2)
    assert merge(votes((30, 1, 0), (10, 0, 9), (40, 1, 0)), [], PAPER) == ([], [29.5, 39.5], [True, False, True])


def test_case_4_merges_below_three_tenths_of_the_neighbour():
    assert merge(votes((14, 0, 4), (50, 1, 0)), [], PAPER) == ([], [], [True])
    assert merge(votes((15, 0, 4), (50, 1, 0)), [], PAPER) == ([], [14.5], [False, True])


def test_a_small_fillet_stays_if_the_network_is_sure_of_it():
    assert merge(votes((50, 1, 0), (6, 0.02, 15), (50, 1, 0)), []).tangents == [49.5, 55.5]
    assert merge(votes((50, 1, 0), (6, 0.45, 15), (50, 1, 0)), []).tangents == []


def test_every_inflection_is_found_with_no_line_between():
    outline = merge(votes((30, 0, 5), (30, 0, -5), (30, 0, 5), (30, 0, -5)), [])
    assert outline == ([], [29.5, 59.5, 89.5], [False] * 4)


def test_a_flicker_in_the_way_of_turning_is_no_inflection():
    assert merge(votes((2, 0, -5), (30, 0, 5), (2, 0, -5), (30, 0, 5), (2, 0, -5)), []).tangents == []


def test_segments_are_not_merged_across_a_corner():
    assert merge(votes((8, 0, 5), (60, 1, 0)), [7.2], PAPER) == ([7.2], [], [False, True])


def test_without_the_merge_every_slip_is_a_tangent_point():
    assert len(merge(alternating(FIGURE_9, line_first=True).votes, [], None).tangents) == 19


@given(
    st.lists(st.tuples(st.integers(1, 15), st.floats(0, 1), st.integers(-60, 60)), min_size=3, max_size=25),
    st.sets(st.floats(0.05, 0.6), max_size=4),
    st.sampled_from([PAPER, DEFAULT, None]),
)
def test_any_votes_give_one_piece_between_each_two_cuts(runs, corners, settings):
    cast = votes(*runs)
    outline = merge(cast, sorted(corner * len(cast.path) for corner in corners), settings)
    cuts = [0, *sorted(outline.corners + outline.tangents), len(cast.path) - 1]
    assert len(outline.lines) == len(cuts) - 1
    assert all(a < b for a, b in pairwise(cuts))


def test_the_angle_ratio_keeps_a_corner_and_removes_a_point_on_a_curve():
    corner, curve = votes((60, 1, 0), (1, 1, 70), (67, 1, 0)).path, votes((128, 0, 5)).path
    assert remove_false(corner, [Corner(60, 0.6)], PAPER) == [Corner(60, 0.6)]
    assert remove_false(curve, [Corner(60, 1.0)], PAPER) == []
    assert remove_false(curve, [Corner(60, 0.52)], DEFAULT) == []


def test_a_doubtful_corner_beside_an_end_or_a_better_corner_goes():
    path = votes(*[run for count in (5, 34, 4, 37) for run in ((count, 1, 0), (1, 1, 80))], (44, 1, 0)).path
    corners = [Corner(5, 0.6), Corner(40, 0.95), Corner(45, 0.6), Corner(83, 0.6)]
    assert [corner.place for corner in remove_false(path, corners, DEFAULT)] == [40, 83]


@pytest.mark.parametrize(
    ("probabilities", "places"),
    [
        ([0.2, 0.4, 0.2], [11]),
        ([0.1, 0.2, 0.1], []),
        ([0.15] * 5, [12]),
        ([0.2, 0.6, 0.25, 0.25, 0.6, 0.2], [11, 14]),
        ([0.6, 0.02, 0.02, 0.6], [10, 13]),
    ],
)
def test_a_heap_of_probability_is_weighed_as_a_whole(probabilities, places):
    found = pick(range(10, 10 + len(probabilities)), probabilities, 0.5)
    assert [corner.place for corner in found] == pytest.approx(places, abs=0.2)
