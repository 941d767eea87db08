"""One line of writing as the network sees it: levelled, at a standard size, as one evenly sampled path.

Sizes are in *spreads*: the standard deviation of the ink's height, about half a small letter.
Nothing here depends on times or on how densely the device sampled the pen.
"""

import math

import numpy as np
from numpy.typing import NDArray

from recognition.ink.geometry import Floats, Points

Trace = NDArray[np.float32]
"""(n, 4): x, y, 1 where the pen is down, and how far the pen is behind the rightmost ink so far."""

STEP = 0.42
"""Spreads between samples. A letter and the move to the next take about 24."""
LIFT_STEP, LIFT_SAMPLES = 0.7, (2, 9)
"""The same with the pen up. Even the shortest move must show, and a long one says little more."""
DOT_SAMPLES = 3
LEVELLING_DOUBT = 10.0
"""Holds back the levelling of short lines, whose slope is a subscript or a capital and not a tilt."""
MAX_STROKE_SAMPLES = 1500
"""Some sixty joined letters. More is a scribble, and is sampled more thinly."""


def trace(strokes: list[Points]) -> Trace:
    """The path through a line's strokes, which are given in drawing order."""
    counts = np.array([len(stroke) for stroke in strokes])
    points = _normalised(np.concatenate(strokes), counts)
    starts = np.cumsum(counts) - counts
    lefts, rights = np.minimum.reduceat(points[:, 0], starts), np.maximum.reduceat(points[:, 0], starts)
    order = reading_order(lefts.tolist(), rights.tolist())
    if order != list(range(len(order))):
        points = np.concatenate([points[starts[k] : starts[k] + counts[k]] for k in order])
        counts = counts[order]
    return _sampled(points, counts)


def reading_order(lefts: list[float], rights: list[float]) -> list[int]:
    """Drawing order, but with each late stroke (a dot, a bar, an inserted letter) moved back to its place."""
    order: list[int] = []
    for index, (left, right) in enumerate(zip(lefts, rights, strict=True)):
        place, middle = len(order), (left + right) / 2
        while place:
            before = order[place - 1]
            if lefts[before] <= middle + 0.3 or lefts[before] + rights[before] <= 2 * right:
                break
            place -= 1
        order.insert(place, index)
    return order


def _step_lengths(points: Points) -> Floats:
    steps = points[1:] - points[:-1]
    return np.hypot(steps[:, 0], steps[:, 1])


def _normalised(points: Points, counts: NDArray[np.int64]) -> Points:
    points = points - points[0]
    extent = np.abs(points).max()
    if extent == 0:
        return points
    points = points / extent
    weights = _step_lengths(points)
    weights[np.cumsum(counts)[:-1] - 1] = 0
    ink = weights.sum()
    if ink < 1e-6:
        return (points - points.mean(axis=0)) * 4
    weights /= ink
    # Exact moments of the polyline: a segment is a uniform rod, however long it is.
    middles, steps = (points[1:] + points[:-1]) / 2, points[1:] - points[:-1]
    centre = weights @ middles
    middles -= centre
    moments = (middles.T * weights) @ middles + (steps.T * weights) @ steps / 12
    (xx, xy), (_, yy) = moments.tolist()
    across = max(yy - xy * xy / xx, 0.0) if xx > 1e-12 else yy
    # A lone straight stroke has no spread across itself, and would otherwise be turned into a dash.
    angle = math.atan2(xy, xx + LEVELLING_DOUBT * across) if len(counts) > 2 or ink > 8 * math.sqrt(xx + yy) else 0.0
    cos, sin = math.cos(angle), math.sin(angle)
    spread = math.sqrt(max(sin * sin * xx - 2 * sin * cos * xy + cos * cos * yy, 0.0))
    width = points[:, 0].max() - points[:, 0].min()
    if ink < 1.3 * width:  # dashes have no height to go by
        spread = max(spread, ink / len(counts) / 12)
    spread = max(spread, ink / len(counts) * 1e-3)
    return (points - centre) @ (np.array([[cos, -sin], [sin, cos]]) / spread)


def _sampled(points: Points, counts: NDArray[np.int64]) -> Trace:
    along = np.zeros(len(points))
    np.cumsum(_step_lengths(points), out=along[1:])
    ends = np.cumsum(counts)
    # Pieces alternate: a stroke with both its ends, then the move to the next with neither.
    edges = np.empty(2 * len(counts))
    edges[0::2], edges[1::2] = along[ends - counts], along[ends - 1]
    lengths = edges[1:] - edges[:-1]
    samples = np.empty(len(lengths), dtype=np.int64)
    samples[0::2] = np.minimum(np.maximum(lengths[0::2] / STEP + 1.5, DOT_SAMPLES), MAX_STROKE_SAMPLES)
    samples[1::2] = np.minimum(np.maximum(lengths[1::2] / LIFT_STEP, LIFT_SAMPLES[0]), LIFT_SAMPLES[1])
    piece = np.repeat(np.arange(len(samples)), samples)
    lifted = piece & 1
    rank = np.arange(len(piece)) - (np.cumsum(samples) - samples)[piece]
    places = edges[piece] + lengths[piece] * (rank + lifted) / (samples[piece] - 1 + 2 * lifted)
    path = np.empty((len(piece), 4), dtype=np.float32)
    path[:, 0] = x = np.interp(places, along, points[:, 0])
    path[:, 1] = np.interp(places, along, points[:, 1])
    path[:, 2] = 1 - lifted
    path[:, 3] = np.maximum.accumulate(x) - x
    return path
