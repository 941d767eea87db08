"""Written notes: prose, formulas, the notation of a theory course, and what people draw round such writing."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.random import Generator

from recognition.ink.document import Document
from recognition.ink.plane import Ink, centre_and_size, centred, fractions, line_of, stretched, turn, unit_vector
from recognition.training.board.pieces import Notes
from recognition.training.compose import alphabet, wording
from recognition.training.compose.arrows import ArrowStyle, arrow
from recognition.training.compose.chance import log_uniform, pick, scatter, weighted
from recognition.training.compose.hand import SUBSCRIPT, Hand
from recognition.training.compose.page import Mark

_SIGNS = {
    "→": [[0.55j, 1.2 + 0.55j], [0.85 + 0.25j, 1.25 + 0.55j, 0.85 + 0.85j]],
    "⇒": [[0.4j, 0.9 + 0.4j], [0.7j, 0.9 + 0.7j], [0.7 + 0.1j, 1.2 + 0.55j, 0.7 + 1j]],
    "≡": [[0.3j, 0.7 + 0.3j], [0.6j, 0.7 + 0.6j], [0.9j, 0.7 + 0.9j]],
    "Σ": [[0.7, 0, 0.4 + 0.5j, 1j, 0.7 + 1j]],
    "|": [[0.05 - 0.1j, 1.1j]],
    "⊔": [[0.2j, 1j, 0.7 + 1j, 0.7 + 0.2j]],
    "▷": [[0, 1j], [0, 0.8 + 0.5j, 1j]],
    "□": [[0.2j, 1j, 0.8 + 1j, 0.8 + 0.2j, 0.2j]],
    "⊢": [[0, 1j], [0.5j, 0.7 + 0.5j]],
    "∧": [[1j, 0.3 + 0.3j, 0.6 + 1j]],
}
"""Signs that the alphabet lacks, as corners."""
_RINGED = {"∅": [[0.8 - 0.2j, 0.1 + 1.2j]], "⊕": [[0.5j, 0.9 + 0.5j], [0.45, 0.45 + 1j]]}
_OPERATORS = {"=": 5, "→": 5, ",": 4, "+": 2, "|": 1.5, "⇒": 1, "≡": 0.6, "∈": 1, "≤": 0.7, "×": 0.7, " ": 4, ":": 0.7}


class Maths:
    """Real formulas and signs, about 1 high."""

    def __init__(self, documents: Iterable[Document] = ()) -> None:
        self.formulas: list[Ink] = []
        self.signs: dict[str, list[Ink]] = defaultdict(list)
        for document in documents:
            text, ink = document["symbols"][0].get("text", ""), [line_of(stroke) for stroke in document["strokes"]]
            size = centre_and_size(ink)[1]
            if len(text) > 2 and size.imag > 0:
                self.formulas.append(centred(ink, scale=1.4 / size.imag))
            elif text not in alphabet.GLYPHS and (longest := max(size.imag, 0.8 * size.real)) > 0:
                self.signs[text].append(centred(ink, complex(size.real / longest / 2, 0.5), 1 / longest))


class Writer:
    """A hand that keeps notes. Its ink is in capitals' heights, where the hand's own is in pixels."""

    def __init__(self, hand: Hand, maths: Maths) -> None:
        self.hand, self.maths, self.rng = hand, maths, hand.rng
        self.pixels = log_uniform(self.rng, 14, 34)
        self.arrows = ArrowStyle.random(self.rng, 0.6 * self.pixels)

    def line(self, *points: complex) -> Ink:
        """A smooth path."""
        return [self.hand.hooked(self.hand.line(np.array(points, dtype=complex) * self.pixels)) / self.pixels]

    def corners(self, *points: complex, lifts: float = 0) -> Ink:
        return [line / self.pixels for line in self.hand.polyline(np.array(points, dtype=complex) * self.pixels, lifts)]

    def outline(self, kind: str, at: complex, size: complex) -> Ink:
        return [at + line / self.pixels for line in self.hand.outline(kind, size * self.pixels)]

    def arrow(self, start: complex, end: complex, bend: float = 0) -> Ink:
        steps = fractions(12)
        path = (start + (end - start) * (steps + 4j * bend * steps * (1 - steps))) * self.pixels
        drawn = arrow(self.hand, self.arrows, [self.hand.line(path.astype(complex))], None, Mark("", []))
        return [line / self.pixels for line in drawn.ink]

    def brace(self, start: complex, end: complex) -> Ink:
        along, out = end - start, 1j * unit_vector(end - start) * self.rng.uniform(0.3, 0.8)
        shape = [(0, 0), (0.04, 0.7), (0.12, 1), (0.42, 1), (0.5, 2), (0.58, 1), (0.88, 1), (0.96, 0.7), (1, 0)]
        if self.rng.random() < 0.3:
            return self.corners(start, start + out, end + out, end)
        path = np.array([start + along * a + out * b for a, b in shape])
        return self.line(*path) if self.rng.random() < 0.7 else self.line(*path[:5]) + self.line(*path[4:])

    def words(self, count: int) -> Ink:
        return self.hand.phrase(wording.prose(self.rng, count), 1.0)[1]

    def _sign(self, sign: str) -> Ink:
        if sign in self.maths.signs and self.rng.random() < 0.8:
            return pick(self.rng, self.maths.signs[sign])
        ring = self.outline("circle", 0.45 + 0.5j, 0.9 + 1j) if sign in _RINGED else []
        return ring + [line for path in (_SIGNS | _RINGED).get(sign, _SIGNS["⊢"]) for line in self.corners(*path)]

    def signs(self, text: str) -> Ink:
        """One line, round the origin."""
        ink, x, lowered, gap = [], 0.0, False, self.hand.letter_gap
        for character in text:
            if character not in (" ", SUBSCRIPT):
                glyph = self.hand.glyph(character) if character in alphabet.GLYPHS else self._sign(character)
                scale = (0.6 if lowered else 1.4 if character in "{}[]()" else 1) * self.rng.uniform(0.85, 1.2)
                drop = (1 - scale) / 2 + 0.5 * lowered - 0.5 * (character == "*") + self.rng.normal(0, 0.06)
                ink += [line * scale + complex(x, drop) for line in glyph]
                x += scale * max(line.real.max() for line in glyph) + gap * self.rng.uniform(0.3, 1.6)
            x += 0.6 * (character == " ")
            lowered = character == SUBSCRIPT
        return centred(ink)

    def token(self) -> str:
        """A name, number or sign that could as well be a diagram's label."""
        rng = self.rng
        indexed = pick(rng, "qqqsSpxaDL") + SUBSCRIPT + pick(rng, "0123")
        choices = {indexed: 4, pick(rng, "abcexyw"): 4, pick(rng, "001"): 3, pick(rng, "ABCDEOPQRSXY"): 3}
        return weighted(rng, choices | {pick(rng, "∅∅Σε⊔▷□⊕δφ"): 2, str(rng.integers(100)): 1})

    def term(self) -> str:
        rng = self.rng
        inner = weighted(rng, {",": 3, "": 2, "+": 1}).join(self.token() for _ in range(int(rng.integers(1, 4))))
        return weighted(rng, {"%s": 5, "{%s}": 2, "(%s)": 1.5, "(%s)*": 0.7, "[%s]": 0.5, "f(%s)": 1}) % inner

    def formula(self, terms: int) -> Ink:
        if self.maths.formulas and terms > 1 and self.rng.random() < 0.35:
            return pick(self.rng, self.maths.formulas)
        space = pick(self.rng, ["", " ", " "])
        rest = "".join(space + weighted(self.rng, _OPERATORS) + space + self.term() for _ in range(terms - 1))
        return self.signs(self.term() + rest)

    def row(self, length: int, prose: float) -> Ink:
        """A line of about `length` words or terms, each words by the chance `prose`. It starts at the origin."""
        ink, x = [], 0.0
        while length > 0:
            count = int(self.rng.integers(1, length + 1))
            part = self.words(count) if self.rng.random() < prose else self.formula(count)
            width = centre_and_size(part)[1].real
            ink += centred(part, complex(x + width / 2, self.rng.normal(0, 0.08)))
            x, length = x + width + self.rng.uniform(0.4, 1.3), length - count
        return ink


def scribble(writer: Writer, middle: complex, size: complex) -> Ink:
    """Ink that crosses out a box."""
    rng = writer.rng

    def at(*shares: complex) -> list[complex]:
        return [middle + complex(stretched(np.array(share + scatter(rng, 0.07)), size)) for share in shares]

    if rng.random() < 0.55:
        return writer.line(*at(-0.5 - 0.5j, 0.5 + 0.5j)) + writer.line(*at(0.5 - 0.5j, -0.5 + 0.5j))
    turns, way = int(rng.integers(5, 14)), pick(rng, [1, 1, 1j])
    return writer.corners(*at(*(way * (fractions(turns) - 0.5 + 0.45j * (-1) ** np.arange(turns)))))


def _decorate(notes: Notes, writer: Writer, ink: Ink, style: str) -> None:
    rng, (middle, size) = writer.rng, centre_and_size(ink)
    half, below = size.real / 2, middle + 1j * (size.imag / 2 + rng.uniform(-0.1, 0.4))
    if style == "underline":
        for again in range(weighted(rng, {1: 4, 2: 2, 3: 0.3})):
            left, right = rng.uniform(0.7, 1.15, 2) * half
            notes.draw(writer.line(below - left + 0.25j * again, below + right + 0.25j * again + scatter(rng, 0.12)))
    elif style == "strike":
        notes.draw(writer.line(middle - half, middle + half) if rng.random() < 0.5 else scribble(writer, middle, size))
    elif style == "ring":
        notes.draw(writer.outline(pick(rng, ["circle", "process"]), middle, size + rng.uniform(0.4, 1.2) * (1 + 1j)))
    else:
        end = below + rng.uniform(1.2, 4) * turn(rng.uniform(0.3, 2.2))
        if style == "brace":
            notes.draw(writer.brace(below - half, below + half))
            end = below + 1.4j
        else:
            tail, tip = (below, end)[:: pick(rng, [1, 1, -1])]
            notes.draw(writer.arrow(tail, tip, rng.normal(0, 0.2)))
        remark = writer.row(int(rng.integers(1, 3)), 0.7)
        notes.write(centred(remark, end + 0.9j + centre_and_size(remark)[1].real * rng.uniform(0, 0.55)))


def paragraph(writer: Writer) -> Notes:
    notes, rng = Notes(), writer.rng
    prose, spacing, length = pick(rng, [0, 0, 0.5, 0.9, 1]), rng.uniform(1.3, 2.6), int(rng.integers(1, 6))
    bullet, y = weighted(rng, {"": 8, "number": 1, "circled": 1, "arrow": 0.7}), 0.0
    rows = weighted(rng, {1: 3, 2: 3, 3: 2, 4: 1})
    for number in range(rows):
        at = complex(rng.normal(0, 0.5), y)
        marker = centred(writer.signs(pick(rng, ["%d.", "(%d)", "%d)"]) % (number + 1)), at - 1.5)
        if bullet == "circled":
            marker = centred(writer.signs(str(number + 1)), at - 1.7, 0.8) + writer.outline(
                "circle", at - 1.7, 1.5 + 1.5j
            )
        elif bullet == "arrow":
            marker = writer.arrow(at - rng.uniform(1.5, 3), at - 0.4)
        ink = [line * turn(0.01) + at for line in writer.row(max(1, length + int(rng.integers(-1, 2))), prose)]
        notes.write((marker if bullet else []) + ink)
        y += spacing
        style = weighted(rng, {"": 12, "underline": 1.5, "strike": 0.6, "ring": 0.9, "brace": 0.7, "callout": 1.3})
        if style and (style != "ring" or rows > 1 or len(ink) > 12):
            first = int(rng.integers(len(ink))) * (rng.random() < 0.6)
            _decorate(notes, writer, ink[first : first + int(rng.integers(2, 14))], style)
            y += 4 * (style in ("brace", "callout"))
    if rows > 1 and rng.random() < 0.12:
        middle, size = centre_and_size(notes.ink)
        side = middle + size.real / 2 + 0.3
        framed = rng.random() < 0.4 and len(notes.ink) > 30
        notes.draw(
            writer.outline("process", middle, size + 1 + 1j)
            if framed
            else writer.brace(side + 0.5j * size.imag, side - 0.5j * size.imag)
        )
    return notes


def title(writer: Writer) -> Notes:
    """A heading, or the mark of an exercise's part, or a lone sign."""
    notes, rng = Notes(), writer.rng
    form = weighted(rng, {"words": 5, "mark": 2, "capitals": 1.5, "formula": 1.5, "sign": 0.5})
    if form == "words":
        ink = writer.words(int(rng.integers(1, 4)))
    elif form == "formula":
        ink = writer.formula(2)
    elif form == "mark":
        ink = writer.signs(pick(rng, ["%s)", "(%s)", "%s.", "Q%s:", "Ex %s"]) % pick(rng, "abcd12345i"))
    else:
        ink = writer.signs("".join(rng.choice(list("ABDFMNPT"), 3)) if form == "capitals" else pick(rng, "≡⇒=?"))
    notes.write(ink := centred(ink, scale=log_uniform(rng, 0.9, 1.6)))
    if form in ("words", "capitals") and rng.random() < 0.5:
        _decorate(notes, writer, ink, "underline")
    return notes


def annotation(writer: Writer, rng: Generator, at: complex, away: complex) -> Notes:
    """A remark that stands off a diagram, with an arrow between it and the point `at`."""
    notes, end = Notes(), at + away * rng.uniform(1.5, 4)
    tail, tip = (at, end)[:: pick(rng, [1, 1, 1, -1])]
    notes.draw(writer.arrow(tail, tip, rng.normal(0, 0.2)))
    remark = writer.words(int(rng.integers(2, 4)))
    notes.write(centred(remark, end + complex(stretched(np.array(away), centre_and_size(remark)[1] * 0.55 + 0.5j))))
    return notes
