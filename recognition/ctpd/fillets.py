"""Fillets too small for the networks, which see 128 points and so take one for a corner or a chamfer.

They are looked for in the ink itself. A hurried hand rounds a quarter of its corners as widely, so a stroke's
roundings are fillets only if, taken together, they are drawn steadily. Lengths are shares of the stroke's size.
"""

import math
from cmath import phase
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np

from recognition.ctpd.carriers import Straight, line_through
from recognition.ctpd.fit import MAX_JOINED, Division
from recognition.ctpd.trace import Trace
from recognition.ink.plane import dot, unit_vector

LEAST_RADIUS = 0.04
"""A little under a twentieth, since a radius is measured only so well."""
WITNESS_RADIUS = 0.028
"""A rounding this wide is no fillet, but it still shows how the hand takes its corners."""
TURNS = math.radians(40), math.radians(140)
LEAST_SIDE, LONGEST = 0.1, 0.2
"""The shortest line that is a side, and the longest stretch between two sides that may be one fillet."""
NEAR = 0.2
"""How much of each side says where it was heading."""
EXACT, CAREFUL, STEADY = 0.06, 0.1, 0.18
"""Mean roughness below which roundings are fillets: in any case; if the pen did not slow as at a corner; and if, too,
it kept its pace or there are several."""
PACED, MOST_SLOWING, SEVERAL = 1.5, 2.2, 3
"""A pen slows up to twofold round a fillet, and threefold or more at a corner."""

Span = tuple[float, float]


class _Rounding(NamedTuple):
    span: Span
    radius: float
    roughness: float
    """How far the ink is from the arc and from the sides, as a share of the depth by which the arc cuts the corner."""
    slowing: float
    """How much closer the ink's points are in the arc than along the sides."""


def with_fillets(stroke: Division) -> Division:
    """The same object if it has none."""
    found = _roundings(stroke) if 2 <= len(stroke.lines) <= MAX_JOINED else []
    fillets = [each.span for each in found if each.radius >= LEAST_RADIUS and each.roughness < 2 * STEADY]
    if not fillets:
        return stroke
    slowing = fmean(each.slowing for each in found)
    limit = EXACT if slowing > MOST_SLOWING else STEADY if slowing < PACED or len(found) >= SEVERAL else CAREFUL
    if fmean(each.roughness for each in found) > limit:
        return stroke

    def outside(place: float) -> bool:
        return not any(start <= place <= end for start, end in fillets)

    corners = list(filter(outside, stroke.corners))
    tangents = sorted([*filter(outside, stroke.tangents), *(place for fillet in fillets for place in fillet)])
    middles = [(start + end) / 2 for start, end in pairwise([0.0, *sorted(corners + tangents), 1.0])]
    lines = [outside(middle) and stroke.lines[int(np.searchsorted(stroke.cuts, middle)) - 1] for middle in middles]
    return Division(stroke.trace, corners, tangents, lines)


def _roundings(stroke: Division) -> list[_Rounding]:
    trace, spans = stroke.trace, zip(pairwise(stroke.cuts), stroke.lines, strict=True)
    sides = [(start, end) for (start, end), line in spans if line and (end - start) * trace.length > LEAST_SIDE]
    found: list[_Rounding] = []
    for (first, start), (end, last) in pairwise(sides):
        if (end - start) * trace.length <= LONGEST and any(start <= corner <= end for corner in stroke.corners):
            before = max(first, found[-1].span[1] if found else 0.0), start
            if rounding := _rounding(trace, before, (end, last)):
                found.append(rounding)
    return found


def _rounding(trace: Trace, before: Span, after: Span) -> _Rounding | None:
    """The arc that leaves the side `before` and meets the side `after`, if there is room for one."""
    middle, half = (before[1] + after[0]) / 2, LEAST_RADIUS / trace.length
    # The sides are fitted clear of the arc, whose length is known only from the sides.
    for _ in range(3):
        first, _ = _side(trace, middle - half, before[0], 0.6, NEAR)
        second, _ = _side(trace, middle + half, after[1], 0.6, NEAR)
        turn = abs(phase(-second.direction / first.direction))
        if not TURNS[0] <= turn <= TURNS[1]:
            return None
        [corner], inward = first.crossings(second), unit_vector(first.direction + second.direction)
        places = np.linspace(middle - half, middle + half, 33)
        local = (trace.at(places) - corner) / inward
        apex = int(np.abs(local.imag).argmin())
        depth = float(local[apex].real)
        radius = depth / (1 / math.cos(turn / 2) - 1)
        middle, half = float(places[apex]), radius * turn / 2 / trace.length
        if radius < WITNESS_RADIUS or middle - half <= before[0] or middle + half >= after[1]:
            return None
    start, end = min(round(middle - half, 4), before[1]), max(round(middle + half, 4), after[0])
    far, reach = trace.at(np.array([before[0], after[1]])).tolist(), radius * math.tan(turn / 2)
    if (
        start <= before[0]
        or min(dot(first.direction, far[0] - corner), dot(second.direction, far[1] - corner)) < 1.3 * reach
    ):
        return None
    off_arc = np.abs(trace.at(np.linspace(start, end, 17)) - corner - inward * (radius + depth)) - radius
    off_sides = _side(trace, start, before[0], 0.8)[1] + _side(trace, end, after[1], 0.8)[1]
    roughness = (math.sqrt(float(np.mean(off_arc**2))) + off_sides / 2) / depth
    along = min(_density(trace, (side + middle) / 2, 0.02) for side in (before[0], after[1]))
    return _Rounding((start, end), radius, roughness, _density(trace, middle, half) / along)


def _side(trace: Trace, near: float, far: float, share: float, most: float = math.inf) -> tuple[Straight, float]:
    """The line of a side's nearer `share`, pointing away, and the ink's root mean square distance from it.

    The far end is left out, since it may be in the next fillet.
    """
    reach = math.copysign(min(most / trace.length, share * abs(far - near)), far - near)
    ink = trace.at(np.linspace(near, near + reach, 20)).tolist()
    line = line_through(ink)
    return line, math.sqrt(fmean(line.distance(point) ** 2 for point in ink))


def _density(trace: Trace, place: float, reach: float) -> float:
    """A device reports points at even times, so they crowd where the pen is slow."""
    first, last = np.interp([place - reach, place + reach], trace.fractions, np.arange(len(trace.points))).tolist()
    return (last - first) / reach + 1e-9
