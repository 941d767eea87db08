"""From scored guesses to a label's readings, whose confidences are chances of being right."""

import math

from recognition.domains.base import Role
from recognition.ink.document import Reading
from recognition.ink.validate import MAX_TEXT
from recognition.text.agreement import chances
from recognition.text.search import Guess

READINGS = 6
TEMPERATURE = 1.35
"""Above 1, as the network is surer of itself than it should be."""
COVERAGE = 0.25
"""The power of the probability that the search's guesses hold between them. The rest is readings that it never met."""


def line_readings(guesses: list[Guess], role: Role) -> list[Reading]:
    """Guesses that differ only in spaces, or but for a transition in case, count as one."""
    covered = min(sum(guess.share for guess in guesses), 1.0) ** COVERAGE
    merged: dict[str, Reading] = {}
    for guess, chance in zip(guesses, chances([guess.score / TEMPERATURE for guess in guesses]), strict=True):
        key = (guess.text if role == "transition" else guess.text.lower()).replace(" ", "")
        merged.setdefault(key, {"text": guess.text, "confidence": 0.0})["confidence"] += chance * covered
    return sorted(merged.values(), key=lambda reading: -reading["confidence"]) or _unreadable()


def label_readings(lines: list[list[Reading]]) -> list[Reading]:
    """The best reading of every line, then the likeliest that change one line."""
    if not lines:
        return _unreadable()
    best = [readings[0]["text"] for readings in lines]
    sure = math.prod(readings[0]["confidence"] for readings in lines)
    changes = [
        (other["confidence"] / max(readings[0]["confidence"], 1e-300), row, other["text"])
        for row, readings in enumerate(lines)
        for other in readings[1:]
    ]
    ranked = [(1.0, 0, best[0]), *sorted(changes, key=lambda change: -change[0])[: READINGS - 1]]
    readings: list[Reading] = [
        {"text": "\n".join([*best[:row], text, *best[row + 1 :]]), "confidence": round(sure * odds, 3)}
        for odds, row, text in ranked
    ]
    return [reading for reading in readings if len(reading["text"]) <= MAX_TEXT] or _unreadable()


def _unreadable() -> list[Reading]:
    return [{"text": "?", "confidence": 0.0}]
