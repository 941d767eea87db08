"""Making exact what is nearly horizontal, vertical, parallel, square or of one radius."""

import math
from cmath import phase, rect
from collections.abc import Sequence

from recognition.ctpd.carriers import Carrier, Round, Straight
from recognition.ink.plane import cross, dot

SNAP = math.radians(7)
"""How far a line may be turned."""
SHORT_SNAP, SHORT_SHIFT = math.radians(20), 0.015
"""A short line is drawn less truly: it may turn this far, if its ends move less than this share of the stroke."""
SAME_RADIUS = 1.35
"""Fillets are made equal if the largest is at most this many times the smallest."""


def _off_square(direction: complex, reference: complex) -> float:
    """The angle from the nearest direction that is parallel or at right angles to the reference."""
    return phase((direction / reference) ** 4) / 4


def _squared(direction: complex, reference: complex) -> complex:
    return reference * (1, 1j, -1, -1j)[round(phase(direction / reference) / (math.pi / 2)) % 4]


def snap_to_axes(direction: complex) -> complex:
    return _squared(direction, 1) if abs(_off_square(direction, 1)) <= SNAP else direction


def snap_lines(carriers: list[Carrier | None], lengths: Sequence[float]) -> None:
    """Turn lines about their middles. Those that are square to each other turn as a family, so they stay so."""
    lines = {index: carrier for index, carrier in enumerate(carriers) if isinstance(carrier, Straight)}
    slack = {index: min(max(SNAP, 2 * SHORT_SHIFT / (lengths[index] + 1e-9)), SHORT_SNAP) for index in lines}
    waiting = sorted(lines, key=lambda index: -lengths[index])
    while waiting:
        leader = lines[waiting[0]].direction
        offsets = {index: _off_square(lines[index].direction, leader) for index in waiting}
        # Each may turn by its slack towards their mean, so two may differ by nearly twice that.
        family: list[int] = []
        for index in waiting:
            # Two lines that meet at a sharp tip would never meet if they were parallel.
            beside = (lines[other] for other in (index - 1, index + 1) if other in family)
            tip = any(abs(dot(line.direction, lines[index].direction)) > 0.8 for line in beside)
            if abs(offsets[index]) <= slack[index] + 0.7 * SNAP and not tip:
                family.append(index)
        weight = sum(lengths[index] for index in family) + 1e-12
        mean = leader * rect(1, sum(offsets[index] * lengths[index] for index in family) / weight)
        if abs(_off_square(mean, 1)) <= slack[waiting[0]]:
            mean = 1
        for index in family:
            carriers[index] = Straight(lines[index].point, _squared(lines[index].direction, mean))
            waiting.remove(index)


def equal_fillets(carriers: list[Carrier | None], fillets: Sequence[int]) -> None:
    """Give one radius to the arcs at `fillets`, which touch the lines on both sides, if theirs are alike."""
    found = {}
    for index in fillets:
        before, arc, after = carriers[index - 1], carriers[index], carriers[(index + 1) % len(carriers)]
        if isinstance(before, Straight) and isinstance(arc, Round) and isinstance(after, Straight):
            sine = cross(before.direction, after.direction)
            # Between parallels the radius is already fixed, and a sharp tip would move far if it changed.
            if abs(sine) > 0.5 and dot(before.direction, after.direction) > -0.6:
                found[index] = before, arc, after
    radii = [abs(arc.radius) for _, arc, _ in found.values()]
    if len(radii) < 2 or max(radii) > SAME_RADIUS * min(radii):
        return
    for index, (before, arc, after) in found.items():
        radius = math.copysign(sum(radii) / len(radii), arc.radius)
        first, second = (
            Straight(line.point + line.direction * 1j * radius, line.direction) for line in (before, after)
        )
        carriers[index] = Round(first.crossings(second)[0], radius)
