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
    tail_head: float
    """The same, for a second head at the tail."""
    reach: float
    """The size of the shaft, as a share of that of all the strokes."""


def _length(line: Line) -> float:
    return float(np.abs(line[1:] - line[:-1]).sum())


def _heading(line: Line, reach: float) -> complex:
    """The unit direction in which `line` leaves its first point, taken over the distance `reach`."""
    offsets = line - line[0]
    distances = np.abs(offsets)
    offset = complex(offsets[np.argmax(distances >= min(reach, distances.max()))])
    return offset / abs(offset) if offset else 1


def follow(lines: list[Line], tail: tuple[int, int], dashed: bool = False) -> Course:
    """Chain strokes from the tail for as long as they lead on. What is left over at an end must be its head.

    A bent arrow may be several end to end, so the chain goes on past a head on the way.
    """
    rest = dict(enumerate(lines))
    shaft = rest.pop(tail[0])[:: -1 if tail[1] else 1]
    while True:
        tip = None
        if not (onward := _continuation(shaft, rest, dashed)) and (tip := _barb(shaft)) is not None:
            onward = _continuation(shaft[: tip + 1], rest, dashed)
        if not onward:
            break
        shaft = np.concatenate([shaft[: None if tip is None else tip + 1], rest.pop(onward[0])[:: onward[1]]])
    heads: tuple[list[Line], list[Line]] = [], []
    if tip is not None:
        heads[1].append(shaft[tip:])
        shaft = shaft[: tip + 1]
    for line in rest.values():
        gaps = np.abs(line - shaft[[0, -1], None]).min(axis=1)
        if gaps.min() <= 2 * _size(line) or len(rest) == 1:
            heads[int(gaps[1] <= 2 * gaps[0])].append(line)
    reach = (_size(shaft) + 1e-9) / (_size(np.concatenate(lines)) + 1e-9)
    return Course(tail, shaft, _head_confidence(shaft, heads[1]), _head_confidence(shaft[::-1], heads[0]), reach)


def _size(line: Line) -> float:
    return math.hypot(line.real.max() - line.real.min(), line.imag.max() - line.imag.min())


def _continuation(shaft: Line, rest: dict[int, Line], dashed: bool) -> tuple[int, int] | None:
    if not rest:
        return None
    so_far = _length(shaft)
    best, found = math.inf, None
    for index, line in rest.items():
        length = _length(line)
        step = 1 if abs(line[0] - shaft[-1]) <= abs(line[-1] - shaft[-1]) else -1
        line = line[::step]
        gap = abs(line[0] - shaft[-1])
        reach = 0.3 * min(length, so_far)
        # A V meets the shaft with its middle, a tick turns back, and a triangle returns to where it began.
        if gap >= best or gap >= abs(line[len(line) // 2] - shaft[-1]):
            continue
        if not dashed and (gap > 0.35 * length or gap > 0.25 * (length + so_far)):
            continue
        way = -_heading(shaft[::-1], reach)
        if (_heading(line, reach) / way).real < -0.35:
            continue
        if dashed and (((line[-1] - shaft[-1]) / way).real < -0.35 * abs(line[-1] - shaft[-1]) or _turns_back(line)):
            continue
        if abs(line[-1] - line[0]) < 0.35 * length and length < 1.5 * so_far:
            continue
        if length < so_far and _turns_back(line):
            continue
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
