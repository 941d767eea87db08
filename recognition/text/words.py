"""The English word list, and how much more likely it makes a run of letters."""

import gzip
import json
import math
from bisect import bisect_left
from functools import lru_cache
from pathlib import Path

WORDS_FILE = "text-words.json.gz"
SHIPPED_WORDS = Path(__file__).resolve().parents[1] / "weights" / WORDS_FILE

LEVEL_BONUS = (1.8, 0.8, -0.1, -0.6, -1.0)
"""Nats for a word of each level, before its letters are counted."""
LETTER_BONUS, LETTERS_COUNTED = 0.55, 9
"""The longer a run of letters, the less likely it is to be a word by chance."""
SHORT = {2: 0.5, 3: 0.85}
"""The share of the bonus that words this short get: most pairs of letters are listed, and A must not become At."""
HOPE = 0.95
"""The share of a word's bonus that its first letters get while the search is under way."""


def read_levels(path: Path = SHIPPED_WORDS) -> list[list[str]]:
    """Sorted lower-case words in levels, the commonest level first."""
    return [words.split() for words in json.loads(gzip.decompress(path.read_bytes())).values()]


class Words:
    """Gives a bonus and never a penalty, so that names, identifiers and other languages can still be read."""

    def __init__(self, levels: list[list[str]]) -> None:
        self._levels = levels
        self.bonuses = lru_cache(maxsize=4096)(self._bonuses)

    def _bonuses(self, letters: str) -> tuple[float, float]:
        """Nats for `letters` as the start of a word, and as a whole word."""
        if len(letters) < 2:
            return 0.0, 0.0
        letters, start = letters.lower(), None
        for level, words in zip(LEVEL_BONUS, self._levels, strict=True):
            place = bisect_left(words, letters)
            if place < len(words) and words[place].startswith(letters):
                bonus = math.log1p(math.exp(level + LETTER_BONUS * (min(len(letters), LETTERS_COUNTED) - 2)))
                bonus *= SHORT.get(len(letters), 1.0)
                start = HOPE * bonus if start is None else start
                if words[place] == letters:
                    return start, bonus
        return start or 0.0, 0.0
