"""From scored guesses to a label's readings, whose confidences are chances of being right."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

from recognition.domains.base import Role
from recognition.ink.document import Reading
from recognition.ink.validate import MAX_TEXT
from recognition.text.line import Line, chances, sense

READINGS = 6


@dataclass(frozen=True)
class Calibration:
    """`recognition.training.text.calibrate` fits these."""

    temperature: float
    """Above 1 where the scores are surer than they should be."""
    missed: float
    """The log odds that none of a line's guesses is right, before its `signs_of_a_miss` are weighed."""


CALIBRATIONS: dict[Role, Calibration] = {
    "statement": Calibration(1.31, -3.0),
    "terminal": Calibration(1.0, -3.0),
    "branch": Calibration(1.0, -3.0),
    "state": Calibration(1.04, -3.0),
    "transition": Calibration(1.18, -3.0),
    "port": Calibration(1.12, -1.74),
    "free": Calibration(1.15, -1.54),
}
MISS_WEIGHTS = (0.54, 0.17, 0.25)
"""Of each of the `signs_of_a_miss`."""


def signs_of_a_miss(line: Line) -> tuple[float, float, float]:
    """The odds that the network heard what no guess says, how little it likes the best guess, and that one's length."""
    best = line.guesses[0]
    unmet = max(1 - sum(guess.share for guess in line.guesses), 0.0)
    liked = sum(guess.share for guess in line.guesses if sense(guess.text) == sense(best.text))
    return math.log((unmet + 1e-3) / (1 - unmet + 1e-3)), -math.log(liked + 1e-3), math.log(len(best.text))


def line_readings(line: Line) -> list[Reading]:
    if not line.guesses:
        return _unreadable()
    calibration = CALIBRATIONS[line.role]
    odds = calibration.missed + sum(w * sign for w, sign in zip(MISS_WEIGHTS, signs_of_a_miss(line), strict=True))
    found = 1 / (1 + math.exp(odds))
    merged: dict[Hashable, Reading] = {}
    shares = chances([guess.score / calibration.temperature for guess in line.guesses])
    for guess, share in zip(line.guesses, shares, strict=True):
        reading = merged.setdefault(line.identity(guess.text), {"text": guess.text, "confidence": 0.0})
        reading["confidence"] += share * found
    return sorted(merged.values(), key=lambda reading: -reading["confidence"])


def label_readings(lines: list[list[Reading]]) -> list[Reading]:
    """The best reading of every line, then the likeliest that change one line."""
    if not lines:
        return _unreadable()
    best = [readings[0]["text"] for readings in lines]
    sure = math.prod(readings[0]["confidence"] for readings in lines)
    changes = [
        (other["confidence"] / max(readings[0]["confidence"], 1e-300), row, other["text"])
        for row, readings in enumerate(lines)
        for other in readings[1:READINGS]
    ]
    ranked = [(1.0, 0, best[0]), *sorted(changes, key=lambda change: -change[0])[: READINGS - 1]]
    readings: list[Reading] = [
        {"text": "\n".join([*best[:row], text, *best[row + 1 :]]), "confidence": round(sure * odds, 3)}
        for odds, row, text in ranked
    ]
    return [reading for reading in readings if len(reading["text"]) <= MAX_TEXT] or _unreadable()


def _unreadable() -> list[Reading]:
    return [{"text": "?", "confidence": 0.0}]
