"""From strokes to lines and paths."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition.ink.geometry import resample
from recognition.text.fractions import in_line
from recognition.text.layout import split_lines
from recognition.text.trace import MAX_STROKE_SAMPLES, reading_order, trace
from tests.text.conftest import write

coordinates = st.one_of(st.integers(-3, 3), st.floats(-1e6, 1e6))
strokes = st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=6).map(lambda p: np.array(p, float))
inks = st.lists(strokes, min_size=1, max_size=8)


def moved(ink, dx, dy):
    return [stroke + np.array([dx, dy]) for stroke in ink]


@given(inks)
def test_any_ink_has_a_finite_path_of_bounded_length(ink):
    path = trace(ink)
    assert np.isfinite(path).all()
    assert len(ink) <= len(path) <= len(ink) * (MAX_STROKE_SAMPLES + 10)


@given(inks, st.booleans())
def test_every_stroke_is_in_exactly_one_line(ink, stacked):
    lines = split_lines(ink, stacked)
    assert all(lines)
    assert sorted(id(stroke) for line in lines for stroke in line) == sorted(map(id, ink))


@pytest.mark.parametrize("scale", [1e-4, 1e4])
def test_the_path_does_not_depend_on_size_or_place(scale):
    ink = write("Total")
    assert trace([(stroke - 1000) * scale for stroke in ink]) == pytest.approx(trace(ink), abs=1e-3)


def test_the_path_does_not_depend_on_how_densely_the_pen_was_sampled():
    corner = np.array([[0.0, 0], [0, 10], [10, 10]])
    assert trace([corner]) == pytest.approx(trace([resample(corner, 101)]), abs=1e-3)


def test_a_tilted_line_is_levelled():
    path = trace([stroke @ np.array([[0.96, 0.28], [-0.28, 0.96]]) for stroke in write("some common sense")])
    assert abs(np.polyfit(path[:, 0], path[:, 1], 1)[0]) < 0.03


def test_a_late_dot_goes_back_to_its_letter():
    assert reading_order(lefts=[0, 2, 5, 0.2], rights=[0.5, 4, 7, 0.3]) == [0, 3, 1, 2]


@pytest.mark.parametrize("text", ["i = i + 1", "i", "=", "!", ":", "x <= 0?", "a_b", "Typing", "E"])
def test_dots_and_bars_are_not_lines(text):
    assert len(split_lines(write(text))) == 1


@pytest.mark.parametrize("pitch", [26, 34, 90])
def test_lines_come_top_down_whichever_was_written_first(pitch):
    lines = [moved(write(text), 0, pitch * row) for row, text in enumerate(["sum = 0", "n = 10", "read all"])]
    found = split_lines(lines[2] + lines[0] + lines[1])
    assert [list(map(id, line)) for line in found] == [list(map(id, line)) for line in lines]


def test_short_lines_that_nearly_touch_are_two():
    upper, lower = ([stroke * (0.5, 1) for stroke in write(text)] for text in ("a=b", "b=t"))
    pitch = np.concatenate(upper)[:, 1].max() - np.concatenate(lower)[:, 1].min() + 1
    assert list(map(len, split_lines(upper + moved(lower, 0, pitch)))) == [len(upper), len(lower)]


def test_stacked_symbols_are_lines_in_a_transition():
    assert len(split_lines(write("0") + moved(write("1"), 0, 28), stacked=True)) == 2


def test_a_fraction_is_put_in_line_but_an_underlined_heading_is_not():
    bar = [np.array([[-45.0, 0], [45, 1]])]
    fraction = moved(write("a + b"), 0, -17) + bar + moved(write("2"), 0, 17)
    assert len(split_lines(in_line(fraction))) == 1
    heading = moved(write("Notes"), 0, -13) + bar + moved(write("first"), 0, 30)
    assert in_line(heading) is heading
