"""What is written on a component, in the plain form that its patterns are for."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches

from recognition.ink.document import Symbol

Readings = Sequence[tuple[str, float]]
"""Plain texts with their probabilities."""

_NEGATION = re.compile(r"^[~!¬/]|^n(?=q|c[l1]r|rst|reset|pre|set|en)|['’′`\u0304\u0305#]|(?<=q)(n|b|bar)$|(?<=\w\w)_n$")
_LOOKALIKES = {"0": "dq", "o": "0dq", "a": "q", "9": "q", "2": "q", "p": "d", "5": "s", "l": "1", "i": "1", "|": "1"}
_LOOKALIKES |= {"7": "t", "+": "t", "8": "&"}
_WORDS = ("latch", "flipflop", "multiplexer", "decoder", "adder")
LOOKALIKE = 0.25
"""How much a handwritten letter or word counts for one that it resembles. The reader knows nothing of pins."""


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
        found += [(word, LOOKALIKE * chance) for text, chance in found[:3] for word in _respelt(text)]
    return found


def _respelt(text: str) -> list[str]:
    """A caption with its last word as the one that it nearly spells, as "dlatoh" does "dlatch"."""
    cuts = [(text[:cut], text[cut:]) for cut in range(min(len(text) - 3, 5))] if len(text) < 20 else []
    return [head + word for head, tail in cuts for word in get_close_matches(tail, _WORDS, 1, 0.7) if word != tail]


def joined(labels: Sequence[Symbol]) -> Readings:
    """Several labels as one caption, as "full" above "adder", or "=" beside "1"."""
    found: Readings = [("", 1.0)]
    for label in labels:
        longer = [(a + b, p * q) for a, p in found for b, q in readings(label)]
        found = sorted(longer, key=lambda reading: -reading[1])[:8]
    return found


def chance_of(pattern: str, found: Readings) -> float:
    return min(1.0, sum(chance for text, chance in found if text and re.fullmatch(pattern, text)))
