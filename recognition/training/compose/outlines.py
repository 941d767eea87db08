"""The rarer outlines of a flowchart, which the corpus has none of, and frames round groups of nodes."""

import numpy as np

from recognition.ink.plane import Ink, Line, fractions, stretched, unit_vector
from recognition.training.compose.arrows import dashes
from recognition.training.compose.chance import scatter, weighted
from recognition.training.compose.hand import Hand


def rounded(corners: Line, radius: float, points: int = 7) -> Line:
    """A path whose inner corners are cut by curves of so many points."""
    t = fractions(points)
    parts = [corners[:1]]
    for before, corner, after in zip(corners, corners[1:], corners[2:], strict=False):
        start, end = (
            corner + unit_vector(far - corner) * min(radius, 0.48 * abs(far - corner)) for far in (before, after)
        )
        parts.append((1 - t) ** 2 * start + 2 * t * (1 - t) * corner + t**2 * end)
    return np.concatenate([*parts, corners[-1:]])


def _drawn(hand: Hand, sides: list[Line], lifts: float) -> Ink:
    """Sides that follow on from each other, with the pen lifted between two by the chance `lifts`."""
    ink: Ink = []
    for side in sides:
        line = hand.line(side)
        if ink and hand.rng.random() >= lifts:
            ink[-1] = np.concatenate([ink[-1], line[1:]])
        else:
            ink.append(line + scatter(hand.rng, 1.2 * hand.mess))
    return [hand.hooked(line[::-1] if hand.rng.random() < 0.25 else line) for line in ink]


def _document(hand: Hand, size: complex) -> Ink:
    rng, x, y, t = hand.rng, size.real / 2, size.imag / 2, fractions(20)
    swell = min(size.imag, size.real) * rng.uniform(0.08, 0.2) * weighted(rng, {1: 4, -1: 1})
    turns = weighted(rng, {rng.uniform(0.75, 1.1): 5, rng.uniform(1.4, 2.2): 1})
    wave = x * (2 * t - 1) + 1j * (y - abs(swell) + swell * np.sin(2 * np.pi * turns * t))
    wave -= 1j * t * size.imag * rng.uniform(0, 0.15)
    left, right = (complex(side, -y) + scatter(rng, 1.5 * hand.mess) for side in (-x, x))
    sides = [np.array([left, wave[0]]), wave, np.array([wave[-1], right]), np.array([right, left])]
    first = weighted(rng, {0: 3, 1: 0.5, 2: 3, 3: 1})
    sides = sides[first:] + sides[:first]
    if first == 2 and rng.random() < 0.6:
        return _drawn(hand, sides[:3], hand.lifts) + _drawn(hand, sides[3:], 0)
    return _drawn(hand, sides, hand.lifts)


def _database(hand: Hand, size: complex) -> Ink:
    rng, x, y = hand.rng, size.real / 2, size.imag / 2
    cap = min(size.imag * rng.uniform(0.08, 0.17), 0.5 * x)
    sag = stretched(-np.exp(-1j * np.pi * fractions(12)), complex(x, cap))
    top, bottom = 1j * (cap - y), 1j * (y - cap)
    floor = stretched(sag, complex(1, rng.uniform(0.5, 1.2))) + bottom
    body = [np.array([top - x, floor[0]]), floor, np.array([floor[-1], top + x])]
    lid = [hand.ring(complex(size.real, 2 * cap)) + top]
    if rng.random() < 0.25:
        lid = _drawn(hand, [sag.conj() + top, sag[::-1] + top], 1)
    walls = _drawn(hand, body, hand.lifts)
    bands = [hand.line(sag + top + 1j * cap * (band + 1) * 0.9) for band in range(weighted(rng, {0: 7, 1: 1, 2: 1}))]
    if rng.random() < 0.08:
        bands.append(hand.line(sag.conj() + bottom))
    return (lid + walls if rng.random() < 0.8 else walls + lid) + bands


def _subroutine(hand: Hand, size: complex) -> Ink:
    rng = hand.rng
    inset = min(size.imag * rng.uniform(0.12, 0.3), 0.16 * size.real)
    bars = [
        hand.line(side * (size.real / 2 - inset) + 0.5j * size.imag * rng.uniform(0.85, 1.05, 2) * [-1, 1])
        + scatter(rng, 0.08 * inset * hand.mess)
        for side in (-1, 1)
    ]
    return hand.outline("process", size) + bars


def _preparation(hand: Hand, size: complex) -> Ink:
    x, y = size.real / 2, size.imag / 2
    flat = x - min(size.imag * hand.rng.uniform(0.28, 0.65), 0.55 * x)
    corners = [complex(-flat, -y), -x, complex(-flat, y), complex(flat, y), x, complex(flat, -y)]
    if hand.rng.random() < 0.25:
        parts = [corners[:3], [corners[0], corners[5]], [corners[2], corners[3]], corners[:2:-1]]
        return [line + scatter(hand.rng, hand.mess) for part in parts for line in hand.polyline(np.array(part))]
    return hand.polygon(np.array(corners), 0.8 * size.imag)


_RARE = {"document": _document, "database": _database, "subroutine": _subroutine, "preparation": _preparation}
RARE_KINDS = tuple(_RARE)


def outline(hand: Hand, kind: str, size: complex) -> Ink:
    """Any node of a flowchart, round the origin."""
    return _RARE[kind](hand, size) if kind in _RARE else hand.outline(kind, size)


def frame(hand: Hand, size: complex) -> Ink:
    """A square, rounded or dashed frame round the origin."""
    corners = stretched(np.array([-1 - 1j, -1 + 1j, 1 + 1j, 1 - 1j]), size / 2)
    style = weighted(hand.rng, {"square": 6, "rounded": 2.5, "dashed": 1.5})
    if style == "square":
        return hand.polygon(corners, 70)
    start = corners[0] + hand.rng.uniform(0.1, 0.5) * size.real
    path = rounded(np.array([start, *corners, start + scatter(hand.rng, 4)]), hand.rng.uniform(8, 45))
    path = path[::-1] if hand.clockwise else path
    if style == "dashed":
        return dashes(hand, path, hand.rng.uniform(14, 28), most=36)
    return [np.concatenate([hand.line(part) for part in np.array_split(path, 4)])]
