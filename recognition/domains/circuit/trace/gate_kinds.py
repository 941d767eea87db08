"""A second look at a gate's kind, with what is known only here: which way it faces."""

import math
from dataclasses import dataclass

import numpy as np

from recognition.domains.circuit.components.outlines import FAMILIES
from recognition.domains.circuit.netlist import FAMILY, INVERTING
from recognition.ink.document import Symbol
from recognition.ink.plane import Line, longer_side, spaced

UNLISTED = 0.01
"""The chance of a kind that the recogniser did not list, and the least that counts as listed."""
TRUST = 0.7
"""The weight of the recogniser's odds beside those of the back, which it has partly seen already."""
MOST_ASSURANCE = 1.5
"""Nats. How much surer a back that agrees with the recogniser may make it."""
FRONT = 0.45
"""The share of a gate's length in which its bubble lies."""
CURL = 4.2
"""Radians. A line that turns further one way at a gate's front is a bubble, and not only its point."""
WIDEST_GAP = 0.55
"""Between an XOR's two back curves, as a share of its length."""
MISMATCH = 0.35
"""The chance that a gate is of the kind that its bubble or its second curve says, where the recogniser disagrees."""

# The depth of a gate's back as a share of its width, and the log odds of OR against AND, counted in training gates.
_DEPTHS, _ODDS = (0.045, 0.075, 0.105, 0.135, 0.165, 0.2), (-4.0, -1.0, 0.7, 1.7, 2.6, 4.0)
_RAGGED = 0.06
_BANDS = 14
# The outer bands are left out, since the sides often run on past the back.
_ACROSS = ((np.arange(_BANDS) + 0.5) / _BANDS * 2 - 1)[2:-2]
_POWERS = np.vander(_ACROSS, 3)
_FIT = np.linalg.pinv(_POWERS)


@dataclass(frozen=True)
class Shape:
    """`depth` is that of its back, or None if that is ragged. See `_has_bubble` and `_second_curve` for the others."""

    depth: float | None
    bubble: bool
    second_curve: float

    @classmethod
    def of(cls, lines: list[Line], facing: complex) -> "Shape":
        squared = _squared(lines, facing)
        return cls(_depth_of_back(np.concatenate(squared)), _has_bubble(squared), _second_curve(squared))


def chance_of(symbol: Symbol, kind: str) -> float:
    if kind == symbol["kind"]:
        return symbol.get("confidence", 1.0)
    return next((other["confidence"] for other in symbol.get("alternatives", []) if other["kind"] == kind), 0.0)


def reweigh(symbol: Symbol, kind: str, share: float) -> None:
    """Give `kind` this share of the chance that it and the symbol's own kind have together. The likelier is taken."""
    own = symbol["kind"]
    both = min(max(chance_of(symbol, own), UNLISTED) + chance_of(symbol, kind), 1.0)
    (first, taken), (second, left) = sorted([(both * (1 - share), own), (both * share, kind)], reverse=True)
    rest = [other for other in symbol.get("alternatives", []) if other["kind"] != kind]
    symbol["kind"], symbol["confidence"] = taken, round(first, 3)
    symbol["alternatives"] = [{"kind": left, "confidence": round(second, 3)}, *rest]
    symbol["alternatives"].sort(key=lambda other: -other["confidence"])


def suspect(symbol: Symbol, kind: str, share: float) -> None:
    """Give `kind` at least this share."""
    if chance_of(symbol, kind) < share * (chance_of(symbol, kind) + chance_of(symbol, symbol["kind"])):
        reweigh(symbol, kind, share)


def _squared(lines: list[Line], facing: complex) -> list[Line]:
    """Facing right, with its back at 0 and its width from 0j to 1j."""
    step = longer_side(np.concatenate(lines)) / 50 or 1.0
    lines = [spaced(line, step, 400) / facing for line in lines]
    ink = np.concatenate(lines)
    return [(line - complex(ink.real.min(), ink.imag.min())) / max(np.ptp(ink.imag), step) for line in lines]


def _depth_of_back(ink: Line) -> float | None:
    """From a parabola through the rearmost ink, or None if the back is too ragged for one."""
    rear = np.full(_BANDS + 1, 9.0)
    np.minimum.at(rear, (ink.imag * _BANDS).astype(int), ink.real)
    profile = rear[2 : _BANDS - 2]
    parabola = _FIT @ profile
    return float(-parabola[0]) if np.abs(_POWERS @ parabola - profile).max() < _RAGGED else None


def _has_bubble(lines: list[Line]) -> bool:
    """Whether a gate's own ink has one: a small stroke at its front, or a curl there."""
    length = max(line.real.max() for line in lines)
    for line in lines:
        ahead = line.real > (1 - FRONT) * length
        if len(lines) > 1 and line.real.min() > 0.4 * length and np.ptp(line.imag) < 0.75:
            # Straight, it is a stub of wire or a side gone over again.
            if len(line) > 3 and np.abs(np.diff(line)).sum() > 1.6 * abs(line[-1] - line[0]):
                return True
        elif ahead.sum() > 4:
            steps = np.diff(line[ahead][::2])
            if np.ptp(np.append(0, np.cumsum(np.angle(steps[1:] * steps[:-1].conj())))) > CURL:
                return True
    return False


def _second_curve(lines: list[Line]) -> float:
    """The share of the heights at which two separate lines stand close together at its back."""
    length, found = max(line.real.max() for line in lines), []
    for height in np.linspace(0.3, 0.7, 5):
        xs = np.sort(np.concatenate([line.real[:-1][np.diff(line.imag > height)] for line in lines]))
        xs = xs[np.diff(xs, prepend=-1) > 0.05 * length]
        found.append(len(xs) > 2 and xs[1] - xs[0] < WIDEST_GAP * length and xs[0] < (1 - FRONT) * length)
    return float(np.mean(found))


def weigh_outline(symbol: Symbol, shape: Shape) -> None:
    """AND has a straight back, OR a hollow one and XOR two. People draw their fronts much alike."""
    if FAMILY[symbol["kind"]] == "not":
        return

    def relative(family: str) -> str:
        return FAMILIES[family].kinds[symbol["kind"] in INVERTING]

    family = FAMILY[symbol["kind"]]
    if family != "xor" and shape.depth is not None:
        twin = relative("or" if family == "and" else "and")
        odds = math.log(max(chance_of(symbol, twin), UNLISTED) / max(symbol["confidence"], UNLISTED))
        by_back = float(np.interp(shape.depth, _DEPTHS, _ODDS)) * (1 if family == "and" else -1)
        reweigh(symbol, twin, 1 / (1 + math.exp(-max(TRUST * odds + by_back, odds - MOST_ASSURANCE))))
    # Gates that touch look like one XOR, but their lines are not side by side.
    if family == "xor" and shape.second_curve < 0.3:
        suspect(symbol, relative("or"), MISMATCH)
    elif family == "or" and shape.second_curve == 1 and symbol["kind"] not in INVERTING:
        suspect(symbol, relative("xor"), MISMATCH)
