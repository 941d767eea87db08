"""A second look at a gate's kind, with what is known only here: which way it faces, and its wires."""

import math

import numpy as np

from recognition.domains.circuit.netlist import FAMILY
from recognition.ink.document import Alternative, Symbol
from recognition.ink.plane import Line, longer_side, spaced

UNLISTED = 0.01
"""The chance of a kind that the recogniser did not list, and the least that counts as listed."""
CLOSE_CALL = 0.25
"""A gate with one wire may be only half drawn, so it needs this much chance of being a NOT."""
TRUST = 0.7
"""The weight of the recogniser's odds beside those of the back, which it has partly seen already."""

_TWINS = {"and": "or", "or": "and", "nand": "nor", "nor": "nand"}
# The depth of a gate's back as a share of its width, and the log odds of OR against AND, counted in training gates.
_DEPTHS, _ODDS = (0.045, 0.075, 0.105, 0.135, 0.165, 0.2), (-4.0, -1.0, 0.7, 1.7, 2.6, 4.0)
_BANDS = 14
# The outer bands are left out, since the sides often run on past the back.
_ACROSS = ((np.arange(_BANDS) + 0.5) / _BANDS * 2 - 1)[2:-2]
_POWERS = np.vander(_ACROSS, 3)
_FIT = np.linalg.pinv(_POWERS)


def _chance(symbol: Symbol, kind: str) -> float:
    return next((other["confidence"] for other in symbol.get("alternatives", []) if other["kind"] == kind), 0.0)


def _change(symbol: Symbol, kind: str, confidence: float, former_confidence: float) -> None:
    former: Alternative = {"kind": symbol["kind"], "confidence": round(former_confidence, 3)}
    symbol["alternatives"] = [former, *(other for other in symbol.get("alternatives", []) if other["kind"] != kind)]
    symbol["kind"], symbol["confidence"], symbol["doubtful"] = kind, round(confidence, 3), True


def _depth_of_back(lines: list[Line], facing: complex) -> float | None:
    """From a parabola through the rearmost ink, or None if the back is too ragged for one."""
    step = longer_side(np.concatenate(lines)) / 50 or 1.0
    ink = np.concatenate([spaced(line, step, 400) for line in lines]) / facing
    width = np.ptp(ink.imag)
    if width < step:
        return None
    rear = np.full(_BANDS + 1, 9.0)
    np.minimum.at(rear, ((ink.imag - ink.imag.min()) / width * _BANDS).astype(int), (ink.real - ink.real.min()) / width)
    profile = rear[2 : _BANDS - 2]
    parabola = _FIT @ profile
    return float(-parabola[0]) if np.abs(_POWERS @ parabola - profile).max() < 0.06 else None


def weigh_back(symbol: Symbol, lines: list[Line], facing: complex) -> None:
    """AND has a straight back and OR a hollow one. People draw the two fronts much alike."""
    twin = _TWINS.get(symbol["kind"])
    if twin is None or "confidence" not in symbol or symbol.get("corrected"):
        return
    if (depth := _depth_of_back(lines, facing)) is None:
        return
    own, other = max(symbol["confidence"], UNLISTED), max(_chance(symbol, twin), UNLISTED)
    odds = TRUST * math.log(other / own) + float(np.interp(depth, _DEPTHS, _ODDS)) * (1 if FAMILY[twin] == "or" else -1)
    if odds > 0:
        both, share = min(own + other, 1), 1 / (1 + math.exp(-odds))
        _change(symbol, twin, both * share, both * (1 - share))


def weigh_wires(symbol: Symbol, inputs: int) -> None:
    """A pointed NAND or NOR looks like a blunt NOT, so their wires decide if the recogniser allowed both."""
    if symbol.get("corrected"):
        return
    if symbol["kind"] == "not" and inputs > 1:
        chance, kind = max((_chance(symbol, kind), kind) for kind in ("nand", "nor"))
        if chance >= UNLISTED:
            _change(symbol, kind, chance, symbol.get("confidence", 0.0))
    elif symbol["kind"] in ("nand", "nor") and inputs == 1 and (chance := _chance(symbol, "not")) >= CLOSE_CALL:
        _change(symbol, "not", chance, symbol.get("confidence", 0.0))
