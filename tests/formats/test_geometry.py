"""Properties of the polyline functions that readers, writers and the recogniser rest on."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from recognition.ink import boxes, geometry, plane

coordinates = st.integers(-3, 3) | st.floats(-1e4, 1e4).map(lambda value: round(value, 3))
polylines = st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=12).map(
    lambda p: np.array(p, dtype=float)
)
fractions = st.floats(0, 1)


def as_complex(points):
    return [complex(x, y) for x, y in points]


@given(polylines)
def test_length_grows_along_a_line_and_ignores_its_direction(points):
    along = geometry.arc_lengths(points)
    assert along[0] == 0 and (np.diff(along) >= 0).all()
    assert geometry.length(points[::-1]) == approx(along[-1])


@given(polylines, st.integers(2, 40))
def test_resampling_keeps_the_ends_and_stays_on_the_line(points, count):
    even = geometry.resample(points, count)
    assert even.shape == (count, 2) and even[[0, -1]] == approx(points[[0, -1]], abs=1e-6)
    assert max(plane.nearest(as_complex(points), point).distance for point in as_complex(even)) < 1e-6


@given(polylines, fractions, fractions)
def test_a_cut_has_its_share_of_the_length(points, a, b):
    start, end = sorted((a, b))
    assert geometry.length(geometry.cut(points, start, end)) == approx(
        (end - start) * geometry.length(points), abs=1e-6
    )


@given(polylines, fractions, st.floats(0.01, 100))
def test_a_fraction_is_the_same_place_in_any_units_and_from_either_end(points, fraction, scale):
    place = geometry.at_fractions(points, [fraction])
    assert (geometry.at_fractions(points[::-1] * scale + 5, [1 - fraction]) - 5) / scale == approx(place, abs=1e-5)


@given(polylines)
def test_bounds_hold_every_point_and_a_stroke_gives_its_points_back(points):
    left, top, right, bottom = geometry.bounds([points[:1], points])
    assert ((points >= (left, top)) & (points <= (right, bottom))).all()
    assert geometry.points_of(geometry.stroke_of(points, 3)) == approx(points)


@given(polylines, st.floats(0, 50))
def test_a_simplified_line_stays_within_its_tolerance(points, tolerance):
    line = as_complex(points)
    simple = plane.simplify(line, tolerance)
    assert (simple[0], simple[-1]) == (line[0], line[-1])
    assert max(plane.nearest(simple, point).distance for point in line) <= tolerance + 1e-6


@given(st.lists(polylines, min_size=1, max_size=30))
def test_the_grid_finds_what_a_search_of_everything_finds(shapes):
    rects = [boxes.Rect.around(as_complex(points / 20)) for points in shapes]
    grid = boxes.Grid()
    for place, rect in enumerate(rects):
        grid.add(rect, place)
    assert grid.meeting(rects[0]) == [place for place, rect in enumerate(rects) if rect.meets(rects[0])]
