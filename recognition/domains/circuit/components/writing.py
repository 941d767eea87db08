"""What is written on a component, in the plain form that its patterns are for."""

import re
import unicodedata
from collections.abc import Sequence

from recognition.ink.document import Symbol

Readings = Sequence[tuple[str, float]]
"""Plain texts with their probabilities."""

_NEGATION = re.compile(r"^[~!¬/]|^n(?=q|c[l1]r|rst|reset|pre|set|en)|['’′`\u0304\u0305#]|(?<=q)(n|b|bar)$|(?<=\w\w)_n$")
_LOOKALIKES = {"0": "dq", "o": "0dq", "a": "q", "9": "q", "2": "q", "p": "d", "5": "s", "l": "1", "i": "1", "|": "1"}
_LOOKALIKES |= {"7": "t", "+": "t", "8": "&"}
LOOKALIKE = 0.25
"""How much a single handwritten letter counts for one that it resembles. The reader knows nothing of pins."""


def plain(text: str) -> str:
    """Without case, spaces, joining marks or any sign of negation."""
    return re.sub(r"[\s_\-–.]", "", _NEGATION.sub("", _folded(text)))


def negated(text: str) -> bool:
    return bool(_NEGATION.search(_folded(text)))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKD", text).casefold().strip()


def texts(label: Symbol) -> Readings:
    """Each reading of a label as it is spelt."""
    text, read = label.get("text", ""), label.get("readings", [])
    if label.get("corrected") or not read:
        return [(text, 1.0)]
    return [(reading["text"], reading["confidence"]) for reading in read]


def readings(label: Symbol | None) -> Readings:
    if label is None:
        return []
    found = [(plain(text), chance) for text, chance in texts(label)]
    if label["strokes"] and not label.get("corrected"):
        found += [(other, LOOKALIKE * chance) for text, chance in found for other in _LOOKALIKES.get(text, "")]
    return found


def joined(labels: Sequence[Symbol]) -> Readings:
    """Several labels as one caption, as "full" above "adder", or "=" beside "1"."""
    found: Readings = [("", 1.0)]
    for label in labels:
        longer = [(a + b, p * q) for a, p in found for b, q in readings(label)]
        found = sorted(longer, key=lambda reading: -reading[1])[:8]
    return found


def chance_of(pattern: str, found: Readings) -> float:
    return min(1.0, sum(chance for text, chance in found if text and re.fullmatch(pattern, text)))
