"""A letter's height among the other labels, which the network does not see: `C` against `c`, `0` against `a`."""

import math
import statistics
from functools import lru_cache, partial

from recognition.text.alphabet import FLAT, ZONES
from recognition.text.line import Line

SPREAD = 0.27
"""Of the log size of one hand's letters."""
WEIGHT, FREEDOM = 1.0, 4
"""The scale and degrees of freedom of a t distribution, whose long tails allow for a label squeezed into its place."""
LONGEST = 2
"""Characters in a line that is judged. In a longer one the network compares the letters itself."""
FLAT_HEIGHT = 0.4
"""In small letters, as sloping dashes have it."""


def share_size(lines: list[Line]) -> list[Line]:
    sizes = {
        place: math.log(line.height) - _log_height(line.guesses[0].text)
        for place, line in enumerate(lines)
        if line.height and line.guesses
    }
    agreed = list(lines)
    for role in {line.role for line in lines}:
        # A state's name is written to fill its circle, so each role has a size of its own.
        fellows = {place: size for place, size in sizes.items() if lines[place].role == role}
        if len(fellows) < 3:
            continue
        usual = statistics.median(fellows.values())
        # Where the labels differ much among themselves, size says less.
        scatter = 1.48 * statistics.median(abs(size - usual) for size in fellows.values())
        for place in fellows:
            if len(lines[place].guesses[0].text) <= LONGEST:
                expected = math.log(lines[place].height) - usual
                agreed[place] = lines[place].rescored(partial(_gain, expected, max(SPREAD, scatter)))
    return agreed


def _gain(expected: float, spread: float, text: str) -> float:
    return -WEIGHT * (FREEDOM + 1) / 2 * math.log1p(((_log_height(text) - expected) / spread) ** 2 / FREEDOM)


@lru_cache(maxsize=4096)
def _log_height(text: str) -> float:
    """In small letters."""
    zones = [ZONES.get(character, ZONES["A"]) for character in text if character not in FLAT + " "]
    return math.log(max(top for _, top in zones) - min(bottom for bottom, _ in zones) if zones else FLAT_HEIGHT)
