"""Chains of cubic Béziers: a start, then two controls and an end for each."""

import math
from collections.abc import Iterator
from itertools import pairwise

from recognition.ink.plane import Polyline, dot, unit_vector


def spline(line: Polyline, stray: float = math.inf) -> Polyline:
    """Cubic Béziers through the points, as start, then two controls and an end for each.

    A turn stays a corner if it is sharp, or if rounding it would take the curve about `stray` off the line.
    """
    steps = [b - a for a, b in pairwise(line)]
    leaving, arriving = [unit_vector(step) for step in steps], [unit_vector(step) for step in steps]
    smooth = [
        dot(unit_vector(a), unit_vector(b)) > -0.1
        and abs(unit_vector(a) - unit_vector(b)) * max(abs(a), abs(b)) < 8 * stray
        for a, b in pairwise(steps)
    ]
    for index, (before, after) in enumerate(pairwise(steps)):
        if smooth[index]:
            # The tangent of the circle through three points.
            arriving[index] = leaving[index + 1] = unit_vector(
                unit_vector(before) * abs(after) + unit_vector(after) * abs(before)
            )
    if smooth:
        # An end's tangent mirrors its neighbour's in their chord, which continues that circle.
        leaving[0] = unit_vector(steps[0]) ** 2 / arriving[0]
        arriving[-1] = unit_vector(steps[-1]) ** 2 / leaving[-1]
    chain = line[:1]
    for start, step, out, into in zip(line, steps, leaving, arriving, strict=False):
        chain += [start + out * abs(step) / 3, start + step - into * abs(step) / 3, start + step]
    return chain


def cubics(chain: Polyline) -> Iterator[Polyline]:
    return (chain[index : index + 4] for index in range(0, len(chain) - 1, 3))


def flatten(chain: Polyline, steps: int = 10) -> Polyline:
    points = chain[:1]
    for a, b, c, d in cubics(chain):
        for step in range(1, steps + 1):
            t = step / steps
            points.append((1 - t) ** 3 * a + 3 * (1 - t) * t * ((1 - t) * b + t * c) + t**3 * d)
    return points
