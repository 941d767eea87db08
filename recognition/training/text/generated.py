"""Strokes for the signs that the corpus lacks or has few of: made of real characters, or else generated.

A generated sign is about 1 high, with y pointing down.
"""

import math
import random
from collections.abc import Callable, Sequence

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d

from recognition.ink.geometry import Points
from recognition.text.alphabet import ACUTE, CEDILLA, CIRCUMFLEX, DIAERESIS, GRAVE

GENERATED = "ελ≤≥≠←→×⊔□∈∅Δ√¬⊕¿"
Real = Callable[[str], list[Points] | None]
"""Gives a real example of one of the characters, if there is one."""

_MIRRORED = {"ε": ("3", (-1, 1)), "←": ("→", (-1, 1)), "¿": ("?", (-1, -1)), "≥": ("≤", (-1, 1)), "≤": ("≥", (-1, 1))}
_OVERLAID = {"∅": ("0Oo", "/", 1.35), "⊕": ("Oo", "+", 0.85), "≠": ("=", "/", 1.3), "∈": ("cC", "-", 0.8)}
"""A character, one that is written over it, and the second's size against the first's."""
_OUTLINES = {
    "⊔": ["0,0 0,1 1.4,1 1.4,0"] * 4 + ["0,0 0,1 1.3,1|1.3,0 1.3,1", "0,0 0,1|0,1 1.3,1|1.3,0 1.3,1"],
    "□": [
        "0,0 0,1 1,1 1,0 0,0",
        "0,0 0,1|0,0 1,0 1,1 0,1",
        "0,0 0,1 1,1|0,0 1,0 1,1",
        "0,0 0,1|0,0 1,0 1,1|0,1 1,1",
        "0,0 0,1 0,0 1,0 1,1 0,1",
        "0,0 1,0 1,1 0,1 0,0",
    ],
    "Δ": [
        "0.45,0 0,1 0.9,1 0.45,0",
        "0,1 0.45,0 0.9,1 0,1",
        "0.45,0 0,1 0.45,0 0.9,1 0,1",
        "0.45,0 0,1|0.45,0 0.9,1 0,1",
        "0.45,0 0,1 0.9,1|0.45,0 0.9,1",
        "0,1 0.45,0 0.9,1|0,1 0.9,1",
        "0.45,0 0,1|0.45,0 0.9,1|0,1 0.9,1",
    ],
    "¬": ["0,0 1.6,0 1.6,1"],
    "√": ["0,0.55 0.2,1 0.45,0 0.9,0", "-0.12,0.6 0.03,0.52 0.2,1 0.45,0 0.9,0"],
    "→": ["0,0.5 1.8,0.5|1.3,0 1.85,0.5 1.3,1"] * 3 + ["0,0.5 1.8,0.5 1.3,0 1.85,0.5 1.3,1"],
    "←": [
        "0,0.5 1.8,0.5|0.55,0 0,0.5 0.55,1",
        "0.55,0 0,0.5 0.55,1|0,0.5 1.8,0.5",
        "1.8,0.5 0,0.5|0.55,0 0,0.5 0.55,1",
    ],
    "≤": ["0.8,0 0,0.35 0.8,0.68|0,0.95 0.8,0.95", "0.8,0 0,0.35 0.8,0.68|0,0.65 0.75,1"],
    "≥": ["0,0 0.8,0.35 0,0.68|0,0.95 0.8,0.95", "0,0 0.8,0.35 0,0.68|0.8,0.65 0.05,1"],
    "≠": ["0,0.35 0.9,0.35|0,0.65 0.9,0.65|0.7,0 0.2,1"],
    "×": ["0,0 1,1|1,0 0,1", "1,0 0,1|0,0 1,1", "0,0 1,1|0,1 1,0"],
    "∈": ["0.8,0 0.25,0.08 0,0.5 0.25,0.92 0.8,1|0,0.5 0.7,0.5"],
    "∅": ["0.5,0.15 0.1,0.3 0.1,0.7 0.5,0.85 0.8,0.5 0.5,0.15|0.8,0 0.1,1"],
    "⊕": ["0.5,0 0.1,0.2 0.1,0.8 0.5,1 0.9,0.8 0.9,0.2 0.5,0|0.1,0.5 0.9,0.5|0.5,0 0.5,1"],
    "¿": ["0.35,0.3 0.33,0.5 0,0.75 0.25,1 0.55,0.85|0.35,0 0.38,0.04"],
}
"""Ways to write a sign, as corners. `|` lifts the pen."""
_ACCENTS = {
    ACUTE: "0,1 0.85,0",
    GRAVE: "0,0 0.85,1",
    CIRCUMFLEX: "0,1 0.65,0 1.3,1",
    DIAERESIS: "0,0.6 0.05,0.75|0.9,0.6 0.95,0.75",
    CEDILLA: "0.4,0 0.7,0.5 0,1",
}


def generate(sign: str, real: Real, rng: random.Random) -> list[Points]:
    if sign in _MIRRORED and rng.random() < (0.95 if sign == "¿" else 0.5) and (strokes := real(_MIRRORED[sign][0])):
        return [stroke * _MIRRORED[sign][1] for stroke in strokes]
    if sign in _OVERLAID and (sign != "≠" or rng.random() < 0.7):
        first, second, size = _OVERLAID[sign]
        if (under := real(first)) and (over := real(second)):
            shift = _shaken([(0, 0)], rng, 0.04)
            size *= rng.uniform(0.85, 1.2)
            return _centred(under) + [
                (stroke * size + shift)[:: rng.choice([1, 1, 1, -1])] for stroke in _centred(over)
            ]
    if sign in "ελ":
        return _epsilon(rng) if sign == "ε" else _lambda(rng)
    width = math.exp(rng.gauss(0.05, 0.2))
    return [stroke * (width, 1) for stroke in _outline(rng.choice(_OUTLINES[sign]), rng)]


def accent(mark: str, rng: random.Random) -> list[Points]:
    if mark not in _ACCENTS:
        return [_curve(_shaken([(0, 0.8), (0.45, 0.35), (1.1, 0.8), (1.6, 0.3)], rng, 0.1))]
    return [stroke[:: rng.choice([1, -1] if mark == ACUTE else [1])] for stroke in _outline(_ACCENTS[mark], rng)]


def _centred(strokes: list[Points]) -> list[Points]:
    points = np.concatenate(strokes)
    low, high = points.min(axis=0), points.max(axis=0)
    return [(stroke - (low + high) / 2) / max((high - low).max(), 1e-6) for stroke in strokes]


def _outline(corners: str, rng: random.Random) -> list[Points]:
    strokes = []
    for stroke in corners.split("|"):
        line = _bent([(float(x), float(y)) for x, y in (knot.split(",") for knot in stroke.split())], rng)
        # A quick hand rounds its corners.
        strokes.append(gaussian_filter1d(line, rng.uniform(0.1, 2.5), axis=0, mode="nearest"))
    return strokes


def _shaken(knots: Sequence[tuple[float, float]], rng: random.Random, amount: float) -> Points:
    return np.array([(x + rng.gauss(0, amount), y + rng.gauss(0, amount)) for x, y in knots])


def _curve(knots: Points) -> Points:
    return CubicSpline(np.linspace(0, 1, len(knots)), knots)(np.linspace(0, 1, 5 * len(knots)))


def _bent(knots: Sequence[tuple[float, float]], rng: random.Random) -> Points:
    """Nearly straight runs from knot to knot."""
    corners = _shaken(knots, rng, 0.05)
    middles = (corners[1:] + corners[:-1]) / 2 + _shaken([(0, 0)] * (len(knots) - 1), rng, 0.02)
    return np.concatenate([_curve(np.array(run)) for run in zip(corners, middles, corners[1:], strict=False)])


def _epsilon(rng: random.Random) -> list[Points]:
    width = rng.uniform(0.7, 1.35)
    if rng.random() < 0.2:  # the lunate form: a c with a bar
        angles = np.linspace(rng.uniform(0.6, 1.3), 2 * math.pi - rng.uniform(0.6, 1.3), 7)
        bowl = _curve(_shaken([(0.45 + 0.45 * math.cos(a), 0.5 - 0.5 * math.sin(a)) for a in angles], rng, 0.025))
        return [bowl * (width, 1), _bent([(0.03, 0.5), (0.62, 0.5)], rng) * (width, 1)]
    waist, reach, inset = rng.uniform(0.36, 0.52), rng.uniform(0.35, 0.62), rng.uniform(0, 0.16)
    top = [(0.65, rng.uniform(0, 0.15)), (0.4, 0), (0.08 + inset, waist * 0.42), (0.2 + inset, waist * 0.88)]
    bottom = [(0.18, waist + 0.1), (0, 0.78), (0.28, 1), (rng.uniform(0.6, 0.85), rng.uniform(0.78, 0.98))]
    upper, lower = _shaken([*top, (reach, waist)], rng, 0.025), _shaken([(reach, waist), *bottom], rng, 0.025)
    lower[0] = upper[-1]
    chance = rng.random()
    if chance < 0.4:  # the pen rounds the waist
        return [_curve(np.vstack([upper, lower[1:]])) * (width, 1)]
    halves = [_curve(upper) * (width, 1), _curve(lower) * (width, 1)]
    return halves if chance > 0.92 else [np.vstack(halves)]


def _lambda(rng: random.Random) -> list[Points]:
    spine = [(0.1, 0), (0.25, 0.25), (0.4, 0.5), (0.55, 0.76), (0.7, 1)]
    if rng.random() < 0.5:
        spine = [(-0.03, 0.05), (0.14, 0.02), *spine[1:]]
    if rng.random() < 0.35:
        spine = [*spine, (0.84, 0.95)]
    long = _curve(_shaken(spine, rng, 0.022))
    fork = long[np.abs(long[:, 1] - rng.uniform(0.33, 0.58)).argmin()]
    leg = _bent([(fork[0], fork[1]), (rng.uniform(-0.1, 0.15), 1)], rng)
    chance = rng.random()
    if chance < 0.15:  # down the spine, back up it and down the leg, without lifting
        strokes = [np.vstack([long, long[long[:, 1] > fork[1]][::-1], leg])]
    else:
        strokes = [long, leg[:: rng.choice([1, 1, -1])]][:: 1 if chance < 0.9 else -1]
    width = rng.uniform(0.7, 1.3)
    return [stroke * (width, 1) for stroke in strokes]
