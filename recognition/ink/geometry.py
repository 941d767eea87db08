"""Polylines as (n, 2) float arrays. Every function accepts one point and repeated points."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from recognition.ink.document import Box, Stroke

Points = NDArray[np.float64]
Floats = NDArray[np.float64]


def points_of(stroke: Stroke) -> Points:
    return np.array([stroke["x"], stroke["y"]], dtype=np.float64).T


def stroke_of(points: Points, decimals: int = 2) -> Stroke:
    x, y = np.round(points, decimals).T.tolist()
    return {"x": x, "y": y}


def arc_lengths(points: Points) -> Floats:
    """Distance along the line to each point; the first is 0."""
    steps = points[1:] - points[:-1]
    along = np.zeros(len(points))
    np.cumsum(np.hypot(steps[:, 0], steps[:, 1]), out=along[1:])
    return along


def length(points: Points) -> float:
    return float(arc_lengths(points)[-1])


def at_fractions(points: Points, fractions: Floats | Sequence[float]) -> Points:
    """The points at these fractions of the arc length."""
    along = arc_lengths(points)
    places = np.asarray(fractions) * along[-1]
    found = np.empty((len(places), 2))
    found[:, 0] = np.interp(places, along, points[:, 0])
    found[:, 1] = np.interp(places, along, points[:, 1])
    return found


def resample(points: Points, count: int) -> Points:
    """`count` points at equal steps of arc length, both ends included."""
    return at_fractions(points, np.arange(count) / max(count - 1, 1))


def cut(points: Points, start: float, end: float) -> Points:
    """The part between two fractions of the arc length."""
    along = arc_lengths(points)
    inner = points[(along > start * along[-1]) & (along < end * along[-1])]
    first, last = at_fractions(points, [start, end])
    return np.vstack([first, inner, last])


def bounds(lines: Iterable[Points]) -> Box:
    points = np.concatenate(list(lines))
    return [*points.min(axis=0).tolist(), *points.max(axis=0).tolist()]


def union(a: Box, b: Box) -> Box:
    return [min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])]
