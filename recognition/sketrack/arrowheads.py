"""Shafts and arrowheads (§4.4.2): the ways in which some strokes could be an arrow."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Line = NDArray[np.complex128]
"""Points as x + iy."""

HEADLESS = 0.03
"""The confidence of an end with no head, which every arrow has until its head is drawn."""


@dataclass(frozen=True)
class Course:
    """A shaft from tail to tip. `tail` is the stroke, and its end (0 or 1), where it starts."""

    tail: tuple[int, int]
    shaft: Line
    head: float
    """Eq. 13."""


def _length(line: Line) -> float:
    return float(np.abs(line[1:] - line[:-1]).sum())


def _heading(line: Line, reach: float) -> complex:
    """The unit direction in which `line` leaves its first point, taken over the distance `reach`."""
    offsets = line - line[0]
    distances = np.abs(offsets)
    offset = complex(offsets[np.argmax(distances >= min(reach, distances.max()))])
    return offset / abs(offset) if offset else 1


def follow(lines: list[Line], tail: tuple[int, int]) -> Course:
    """Chain strokes from the tail for as long as they lead on. What is left over must be the head."""
    rest = dict(enumerate(lines))
    shaft = rest.pop(tail[0])[:: -1 if tail[1] else 1]
    while onward := _continuation(shaft, rest):
        shaft = np.concatenate([shaft, rest.pop(onward[0])[:: onward[1]]])
    head = list(rest.values())
    if (tip := _barb(shaft)) is not None:
        head.append(shaft[tip:])
        shaft = shaft[: tip + 1]
    return Course(tail, shaft, _head_confidence(shaft, head))


def _continuation(shaft: Line, rest: dict[int, Line]) -> tuple[int, int] | None:
    so_far = _length(shaft)
    best, found = math.inf, None
    for index, line in rest.items():
        length = _length(line)
        step = 1 if abs(line[0] - shaft[-1]) <= abs(line[-1] - shaft[-1]) else -1
        line = line[::step]
        gap = abs(line[0] - shaft[-1])
        reach = 0.3 * min(length, so_far)
        # A V meets the shaft with its middle, a tick turns back, and a triangle returns to where it began.
        if gap > 0.35 * length or gap > 0.25 * (length + so_far) or gap >= abs(line[len(line) // 2] - shaft[-1]):
            continue
        if (_heading(line, reach) / -_heading(shaft[::-1], reach)).real < -0.35:
            continue
        if abs(line[-1] - line[0]) < 0.35 * length and length < 1.5 * so_far:
            continue
        if length < so_far and _turns_back(line):
            continue
        if gap < best:
            best, found = gap, (index, step)
    return found


def _turns_back(line: Line) -> bool:
    middle = line[len(line) // 2]
    return abs(line[-1] - line[0]) < 0.68 * (abs(middle - line[0]) + abs(line[-1] - middle))


def _barb(shaft: Line) -> int | None:
    """Where the pen first turns back to draw a head without lifting, if it does so near the end."""
    along = np.concatenate([[0], np.abs(shaft[1:] - shaft[:-1]).cumsum()])
    total = along[-1]
    if not total:
        return None
    reach = np.minimum(0.07 * total, total - along)
    before, after = np.interp(along - reach, along, shaft), np.interp(along + reach, along, shaft)
    back = ((after - shaft) * (shaft - before).conj()).real < -0.35 * np.abs(after - shaft) * np.abs(shaft - before)
    for place in np.flatnonzero(back & (along > 0.22 * total) & (total - along > 0.012 * total)).tolist():
        if np.abs(shaft[place:] - shaft[place]).max() < 0.75 * along[place]:
            return int(place)
    return None


def _head_confidence(shaft: Line, head: list[Line]) -> float:
    """Eq. 13, in the frame of the shaft's end. `shapeConf` is exp(-|z - h| / (z + h)), which is bounded."""
    if not head:
        return HEADLESS
    length = _length(shaft)
    points = (np.concatenate(head) - shaft[-1]) / -_heading(shaft[::-1], 0.15 * length)
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    z, h = (high - low).real, (high - low).imag
    if not z + h:
        return HEADLESS
    shape = math.exp(-abs(z - h) / (z + h))
    distance = 0.5 ** (abs(low + high) / 2 / (0.6 * min(abs(high - low), length) + 1e-12))
    # A pen-up hook is not a head, and a head is hardly longer than its shaft.
    size = min(1, abs(high - low) / (0.06 * length + 1e-12)) * min(1, 1.3 * length / abs(high - low)) ** 2
    return max(shape * distance * size, HEADLESS / 3)
