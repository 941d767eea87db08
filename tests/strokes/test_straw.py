import numpy as np
import pytest

from recognition.ctpd.straw import candidates, straws, walk
from recognition.ctpd.trace import Trace
from recognition.ink.geometry import points_of
from recognition.training.corpus import load
from recognition.training.ctpd.scores import matches
from tests.strokes.figures import exact, line, rectangle


def test_a_straight_run_has_a_straw_of_one_and_no_candidate():
    points = np.array([[0.0, 0], [30, 40]])
    assert straws(Trace.of(points).resampled()) == pytest.approx(1)
    assert candidates(points) == []


@pytest.mark.parametrize(
    ("values", "found"),
    [
        ([1, 0.996, 1], []),
        ([1, 0.99, 1], [1]),
        # From a minimum of 0.5, eq. 1 leaves at 0.8.
        ([1, 0.5, 0.79, 0.6, 1], [1]),
        ([1, 0.5, 0.81, 0.6, 1], [1, 3]),
        # The exit value follows the minimum down: 0.85 does not end the dip at 0.9, but does the one at 0.5.
        ([1, 0.9, 0.95, 0.5, 0.85, 0.7, 1], [3, 5]),
        ([1, 0.5, 0.85, 0.9, 0.97, 1], [1]),
        ([1, 0.9, 0.8], [2]),
    ],
)
def test_the_walk_follows_equation_1(values, found):
    assert walk(values) == found


@pytest.mark.parametrize("links", [rectangle(3, 1), [line(1), line(2, 30)], [line(1), line(1, 178), line(1, -120)]])
def test_each_corner_of_a_polyline_is_a_candidate(links):
    stroke = exact(links, degrees=20)
    assert candidates(points_of(stroke)) == pytest.approx(stroke["corners"], abs=0.006)


@pytest.mark.parametrize("points", [[[3, 4]], [[3, 4]] * 5, [[0, 0], [0, 0], [1, 1]]])
def test_a_dot_or_a_dash_has_no_candidates(points):
    assert candidates(np.array(points)) == []


def test_hardly_a_real_corner_is_missed(corpus):
    strokes = [document["strokes"][0] for document in load("strokes/real-test", corpus)]
    found = sum(matches(stroke["corners"], candidates(points_of(stroke)), 0.04) for stroke in strokes)
    assert found >= 0.998 * sum(len(stroke["corners"]) for stroke in strokes)
