"""Generated strokes for the signs that the corpus lacks. Each is about 1 high, with y pointing down."""

import math
import random
from collections.abc import Sequence

import numpy as np
from scipy.interpolate import CubicSpline

from recognition.ink.geometry import Points

SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "←": "<-", "×": "*"}
"""These signs are read as programmers type them."""
GENERATED = "ελ" + "".join(SPELLINGS)


def generate(sign: str, rng: random.Random) -> list[Points]:
    if sign == "ε":
        return _epsilon(rng)
    if sign == "λ":
        return _lambda(rng)
    if sign in "≤≥":
        bar = rng.choice([[(0, 0.95), (0.8, 0.95)], [(0, 0.65), (0.75, 1.0)]])
        strokes = [_bent([(0.8, 0), (0, 0.35), (0.8, 0.68)], rng), _bent(bar, rng)]
        mirrored = [stroke * (-1, 1) for stroke in strokes]
        return strokes if sign == "≤" else [mirrored[0], mirrored[1][:: rng.choice([1, -1])]]
    if sign == "≠":
        return [_bent(ends, rng) for ends in ([(0, 0.35), (0.9, 0.35)], [(0, 0.65), (0.9, 0.65)], [(0.7, 0), (0.2, 1)])]
    if sign == "←":
        shaft = _bent([(0, 0.5), (rng.uniform(1.1, 2.4), 0.5)], rng)[:: rng.choice([1, -1])]
        return [_bent([(0.55, 0), (0, 0.5), (0.55, 1)], rng), shaft][:: rng.choice([1, -1])]
    crossing = [_bent([(0, 0), (1, 1)], rng), _bent([(1, 0), (0, 1)], rng)[:: rng.choice([1, 1, -1])]]
    return crossing[:: rng.choice([1, -1])]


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
