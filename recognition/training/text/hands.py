"""Real words and characters, sorted by writer and brought to a size at which a small letter is 1 high."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from recognition.ink.document import TEXT, Document
from recognition.ink.geometry import Points, points_of
from recognition.text.alphabet import ALPHABET, FLAT, ZONES, spelt_out
from recognition.text.layout import split_lines
from recognition.training.text.generated import GENERATED, generate

_KNOWN = frozenset(ALPHABET)
_FORMULA = re.compile(r"[^A-Za-z0-9 '.,!?;:\"&$%#@()/\u0300-\u036f-]|[a-z]\d|\d[a-z]|\w[(]|.-\d|^-")
"""Finds what words and plain numbers do not have."""
MADE_UP = 300
"""Examples of each sign that are generated, or made of real characters."""


@dataclass(frozen=True)
class Piece:
    """Ink with its left edge at x = 0 and its middle height at y = 0."""

    text: str
    strokes: list[Points]
    width: float
    height: float
    joins: tuple[bool, bool] = (False, False)
    """Whether it was cut from the letter before it, and from the one after, in the middle of a stroke."""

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


def unit_of(pieces: list[Piece]) -> float:
    zones = ((piece, zone_of(piece.text)) for piece in pieces if piece.text.isalnum())
    return float(np.median([piece.size / (top - bottom) for piece, (bottom, top) in zones] or [1]))


class Hands:
    """Every label with a text in `documents`, line by line. Labels outside the alphabet are left out."""

    def __init__(self, documents: Iterable[Document], rng: random.Random) -> None:
        by_writer: dict[str, Hand] = defaultdict(Hand)
        self.words: list[Piece] = []
        self.formulas: list[Piece] = []
        self.characters: dict[str, list[tuple[Piece, Hand]]] = defaultdict(list)
        for document in documents:
            hand = by_writer[document.get("writer", "")]
            for piece in _pieces(document):
                if len(piece.text) == 1:
                    hand.characters[piece.text].append(piece)
                    self.characters[piece.text].append((piece, hand))
                elif _FORMULA.search(piece.text):
                    self.formulas.append(piece)
                else:
                    self.words.append(piece)
                    if piece.text.isalpha():
                        hand.words.append(piece)
        if not self.words and not self.formulas and not self.characters:
            raise ValueError("None of the documents has a handwritten label with its text.")
        for hand in by_writer.values():
            hand.character_unit = unit_of([piece for pieces in hand.characters.values() for piece in pieces])
            hand.word_unit = unit_of(hand.words)
        self.hands = list(by_writer.values())
        self.printers = [hand for hand in self.hands if len(hand.characters) >= 20] or self.hands
        self.wordy = [hand for hand in self.hands if hand.words]

        def real(characters: str) -> list[Points] | None:
            found = self.characters.get(rng.choice(characters))
            return rng.choice(found)[0].strokes if found else None

        count = min(MADE_UP, 20 + len(self.words))
        for sign, examples in {sign: [generate(sign, real, rng) for _ in range(count)] for sign in GENERATED}.items():
            bottom, top = ZONES[sign]
            pieces = (Piece.of(sign, strokes) for strokes in examples)
            self.characters[sign] += [(piece, Hand(character_unit=piece.size / (top - bottom))) for piece in pieces]


def _pieces(document: Document) -> Iterable[Piece]:
    for symbol in document.get("symbols", []):
        if symbol["kind"] == TEXT and symbol["strokes"] and symbol.get("text"):
            strokes = [points_of(document["strokes"][index]) for index in symbol["strokes"]]
            texts = [spelt_out(text.strip()) for text in symbol["text"].split("\n")]
            lines = [strokes] if document.get("domain") == "text" and len(texts) == 1 else split_lines(strokes)
            if len(lines) == len(texts):
                yield from (
                    Piece.of(*pair) for pair in zip(texts, lines, strict=True) if pair[0] and set(pair[0]) <= _KNOWN
                )
