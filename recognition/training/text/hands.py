"""Real words and characters, sorted by writer and brought to a size at which a small letter is 1 high."""

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from recognition.ink.document import TEXT, Document
from recognition.ink.geometry import Points, points_of
from recognition.text.layout import split_lines
from recognition.text.network import ALPHABET
from recognition.training.text.generated import GENERATED, generate

ZONES: dict[str, tuple[float, float]] = {
    character: zone
    for characters, zone in {
        ALPHABET: (0, 1.65),
        "acemnorsuvwxzε": (0, 1),
        "bdhkl": (0, 1.75),
        "it": (0, 1.5),
        "f": (-0.25, 1.7),
        "gpqy": (-0.75, 1),
        "j": (-0.7, 1.45),
        "()[]{}|/\\": (-0.25, 1.8),
        "+<>≤≥≠": (0.15, 1.25),
        "*×←": (0.35, 1.2),
        "-=~": (0.2, 1.15),
        "_": (-0.65, 0.5),
        ".": (-0.02, 0.16),
        ",": (-0.4, 0.2),
        ":": (0.05, 1),
        ";": (-0.4, 1),
        "'\"`^": (1.25, 1.85),
    }.items()
    for character in characters
}
"""Where a character's bottom and top usually are, above the baseline. The corpus does not record it."""
FLAT = "-=~_."
"""Sized by their longer side, as their height says nothing."""
_KNOWN = frozenset(ALPHABET)


@dataclass(frozen=True)
class Piece:
    """Ink with its left edge at x = 0 and its middle height at y = 0."""

    text: str
    strokes: list[Points]
    width: float
    height: float

    @classmethod
    def of(cls, text: str, strokes: list[Points]) -> "Piece":
        points = np.concatenate(strokes)
        (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        origin = np.array([left, (top + bottom) / 2])
        return cls(text, [stroke - origin for stroke in strokes], right - left, bottom - top)

    @property
    def size(self) -> float:
        return max(self.height, self.width if self.text in FLAT else 0.2 * self.width, 1e-6)


@dataclass
class Hand:
    characters: dict[str, list[Piece]] = field(default_factory=lambda: defaultdict(list))
    words: list[Piece] = field(default_factory=list)
    character_unit: float = 1.0
    word_unit: float = 1.0


def zone_of(text: str) -> tuple[float, float]:
    return min(ZONES[character][0] for character in text), max(ZONES[character][1] for character in text)


def _unit(pieces: list[Piece]) -> float:
    zones = ((piece, zone_of(piece.text)) for piece in pieces if piece.text.isalnum())
    return float(np.median([piece.size / (top - bottom) for piece, (bottom, top) in zones] or [1]))


class Hands:
    """Every label with a text in `documents`, line by line. Labels outside the alphabet are left out."""

    def __init__(self, documents: Iterable[Document], rng: random.Random) -> None:
        by_writer: dict[str, Hand] = defaultdict(Hand)
        self.words: list[Piece] = []
        self.characters: dict[str, list[tuple[Piece, Hand]]] = defaultdict(list)
        for document in documents:
            hand = by_writer[document.get("writer", "")]
            for piece in _pieces(document):
                if len(piece.text) == 1:
                    hand.characters[piece.text].append(piece)
                    self.characters[piece.text].append((piece, hand))
                else:
                    self.words.append(piece)
                    if piece.text.isalpha():
                        hand.words.append(piece)
        if not self.words and not self.characters:
            raise ValueError("None of the documents has a handwritten label with its text.")
        for hand in by_writer.values():
            hand.character_unit = _unit([piece for pieces in hand.characters.values() for piece in pieces])
            hand.word_unit = _unit(hand.words)
        self.hands = list(by_writer.values())
        self.printers = [hand for hand in self.hands if len(hand.characters) >= 20] or self.hands
        self.wordy = [hand for hand in self.hands if hand.words]
        for sign in GENERATED:
            bottom, top = ZONES[sign]
            hand = Hand(character_unit=1 / (top - bottom))
            self.characters[sign] += [
                (Piece.of(sign, generate(sign, rng)), hand) for _ in range(min(300, 20 + len(self.words)))
            ]


def _pieces(document: Document) -> Iterable[Piece]:
    for symbol in document.get("symbols", []):
        if symbol["kind"] == TEXT and symbol["strokes"] and symbol.get("text"):
            strokes = [points_of(document["strokes"][index]) for index in symbol["strokes"]]
            texts = [text.strip() for text in symbol["text"].split("\n")]
            lines = [strokes] if document.get("domain") == "text" and len(texts) == 1 else split_lines(strokes)
            if len(lines) == len(texts):
                yield from (
                    Piece.of(*pair) for pair in zip(texts, lines, strict=True) if pair[0] and set(pair[0]) <= _KNOWN
                )
