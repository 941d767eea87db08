"""Real ink, cut into parts that the composers lay out afresh."""

import gzip
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from recognition.ink.document import TEXT, Document, Symbol
from recognition.ink.plane import (
    Ink,
    Line,
    centre_and_size,
    centred,
    fractions,
    line_of,
    resampled,
    stretched,
    travelled,
    turn,
    unit_vector,
)
from recognition.training.compose import alphabet
from recognition.training.compose.chance import pick
from recognition.training.compose.hand import Hand
from recognition.training.corpus import corpus_folder

FILES = {
    "flowcharts/fca-train": 1,
    "strokes/real-train": 2,
    "handwriting/characters-train": 3,
    "handwriting/words-train": 17,
    "handwriting/signs-train": 2,
}
"""What `load_pool` reads, taking every nth document: more would add seconds and little variety."""

_NODES = ("process", "decision", "data", "terminator", "connection")
_PLAIN_SHAPES = {"rectangle": "process", "square": "process", "diamond": "decision", "oval": "terminator"}
_ROUNDNESS = {"process": np.inf, "decision": 1, "terminator": 2, "circle": 2}
"""The p for which an upright outline, stretched to a square, is the unit circle of the p-norm."""
_MOST_POINTS = 40


class Pool:
    """Parts of labelled flowcharts, plain shapes and handwriting. Other documents are passed over.

    Whatever it has none of, its hands simulate.
    """

    def __init__(self, documents: Iterable[Document]) -> None:
        self.outlines: dict[str, list[tuple[float, Ink]]] = defaultdict(list)
        """By kind: the aspect ratio as drawn, and the ink stretched to a unit square round the origin."""
        self.heads: list[Ink] = []
        self.barbs: list[Ink] = []
        self.wobbles: list[Line] = []
        self.characters: dict[str, dict[str, list[Ink]]] = defaultdict(dict)
        """By character, then by writer."""
        self.phrases: dict[str, list[tuple[str, Ink]]] = defaultdict(list)
        """By writer: words and flowchart labels, scaled so that capitals are about 1 high."""
        for document in documents:
            if document.get("domain") == "flowchart":
                self._take_flowchart(document)
            elif document.get("domain") == "shapes":
                self._take_shape(document)
            elif document.get("domain") == "text":
                self._take_writing(document)
        self.printers = sorted(self.characters.get("a", {}).keys() | self.characters.get("0", {}).keys())
        # Flowchart writers are few, but theirs is the writing that is found in diagrams.
        self.scribes = [
            writer for writer, phrases in self.phrases.items() for _ in range(min(8, len(phrases) // 8))
        ] or list(self.phrases)

    def hand(self, rng: np.random.Generator) -> Hand:
        return BorrowingHand(self, rng)

    def _take_flowchart(self, document: Document) -> None:
        lines = [_light(line_of(stroke)) for stroke in document["strokes"]]
        symbols = [symbol for symbol in document.get("symbols", []) if symbol["strokes"]]
        inks = {symbol["id"]: [lines[index] for index in symbol["strokes"]] for symbol in symbols}
        labels = [symbol for symbol in symbols if symbol["kind"] == TEXT and symbol.get("text")]
        for symbol in symbols:
            ink = inks[symbol["id"]]
            if symbol["kind"] in _NODES:
                self._take_outline("circle" if symbol["kind"] == "connection" else symbol["kind"], ink)
            elif symbol["kind"] == "arrow":
                self._take_arrow(ink)
        if labels:
            self._take_labels(document.get("writer", ""), labels, inks)

    def _take_labels(self, writer: str, labels: list[Symbol], inks: dict[str, Ink]) -> None:
        # Most labels are one line, so the lower heights are those of a line.
        height = float(np.percentile([centre_and_size(inks[label["id"]])[1].imag for label in labels], 30))
        if height > 0:
            self.phrases[writer] += [(label["text"], centred(inks[label["id"]], scale=1 / height)) for label in labels]

    def _take_shape(self, document: Document) -> None:
        shape = str(document.get("shape"))
        if kind := "circle" if shape == "circle" else _PLAIN_SHAPES.get(shape):
            self._take_outline(kind, [_light(line_of(stroke)) for stroke in document["strokes"]])

    def _take_outline(self, kind: str, ink: Ink) -> None:
        middle, size = centre_and_size(ink)
        if min(size.real, size.imag) <= 0:
            return
        ink = [stretched(line - middle, complex(1 / size.real, 1 / size.imag)) for line in ink]
        if kind in _ROUNDNESS:
            # Tilted shapes and those with a stray stroke would not meet their arrows.
            points = np.concatenate([resampled(line, 16) for line in ink])
            radii = 2 * np.linalg.norm([points.real, points.imag], ord=_ROUNDNESS[kind], axis=0)
            if abs(radii - 1).mean() > 0.14 or radii.min() < 0.55:
                return
        self.outlines[kind].append((size.real / size.imag, ink))

    def _take_arrow(self, ink: Ink) -> None:
        shaft, *rest = sorted(ink, key=lambda line: -travelled(line)[-1])
        length = travelled(shaft)[-1]
        if length == 0:
            return
        if not rest:
            self._take_barb(shaft)
            return
        chord = shaft[-1] - shaft[0]
        if abs(chord) < 0.93 * length:
            return
        self.wobbles.append((resampled(shaft, 48) - shaft[0]) / chord - fractions(48))
        head = [(line - shaft[-1]) / unit_vector(chord) for line in rest]
        middle, size = centre_and_size(head)
        if _straddles(head) and abs(middle) < 0.6 * abs(size) and size.real < 2 * size.imag:
            self.heads.append([line / abs(size) * 1.4 for line in head])

    def _take_barb(self, line: Line) -> None:
        reach = abs(line - line[0])
        turns_back = np.flatnonzero((reach[1:] < reach[:-1]) & (reach[:-1] > 0.8 * reach.max()))
        if len(turns_back) and reach[tip := turns_back[0]] > 0.9 * travelled(line)[tip]:
            barb = (line[tip:] - line[tip]) / unit_vector(line[tip] - line[0])
            size = abs(centre_and_size([barb])[1])
            if _straddles([barb]) and size < reach[tip]:
                self.barbs.append([barb / size * 1.4])

    def _take_writing(self, document: Document) -> None:
        text, writer = document["symbols"][0].get("text", ""), document.get("writer", "")
        if text in alphabet.GLYPHS:
            samples = self.characters[text].setdefault(writer, [])
            if len(samples) < 2 and (glyph := _set_on_line(text, document)):
                samples.append(glyph)
        elif len(text) > 1:
            ink = [_light(line_of(stroke), 14 * len(text)) for stroke in document["strokes"]]
            tall = any(letter not in "acegmnopqrsuvwxyz" for letter in text)
            height = (1 if tall else 0.6) + 0.4 * any(letter in "gjpqy" for letter in text)
            if (drawn := centre_and_size(ink)[1].imag) > 0:
                self.phrases[writer].append((text, centred(ink, scale=height / drawn)))


def _light(line: Line, most: int = _MOST_POINTS) -> Line:
    return line if len(line) <= most else line[np.rint(fractions(most) * (len(line) - 1)).astype(int)]


def _straddles(head: Ink) -> bool:
    """Whether ink lies on both sides of the x axis, as an arrowhead does."""
    y = np.concatenate(head).imag
    return bool(min(y.max(), -y.min()) > 0.2 * np.ptp(y))


def _set_on_line(character: str, document: Document) -> Ink | None:
    """The corpus keeps no baseline, so a character takes the height and place that it has in our alphabet."""
    ink = [_light(line_of(stroke), 24) for stroke in document["strokes"]]
    middle, size = centre_and_size(alphabet.forms(character)[0])
    drawn = centre_and_size(ink)[1]
    if not drawn or len(ink) > 4:
        return None
    scale = min(
        max(size.imag, 0.2 * size.real) / max(drawn.imag, 1e-9), (1.5 * size.real + 0.15) / max(drawn.real, 1e-9)
    )
    return centred(ink, complex(drawn.real * scale / 2, middle.imag), scale)


class BorrowingHand(Hand):
    """Draws with parts from a pool, keeping to one writer's letters where they have them."""

    def __init__(self, pool: Pool, rng: np.random.Generator) -> None:
        super().__init__(rng)
        self.pool = pool
        self.printer = pick(rng, pool.printers) if pool.printers else ""
        self.phrases = pool.phrases[pick(rng, pool.scribes)] if pool.scribes and rng.random() < 0.8 else []
        self._samples: dict[str, list[Ink]] = {}

    def glyph(self, character: str) -> Ink:
        if character not in self._samples:
            writers = self.pool.characters.get(character, {})
            self._samples[character] = writers.get(self.printer) or pick(self.rng, list(writers.values()) or [[]])
        samples = self._samples[character]
        return pick(self.rng, samples) if samples else super().glyph(character)

    def phrase(self, text: str, height: float) -> tuple[str, Ink]:
        if not self.phrases or len(text) < 2 or self.rng.random() < 0.15:
            return super().phrase(text, height)
        rows, ink, top = [], [], 0.0
        for row in text.split("\n"):
            words, written = self._row(len(row))
            tall = centre_and_size(written)[1].imag
            ink += centred(written, complex(self.rng.normal(0, 0.3), top + tall / 2))
            top += tall + self.rng.uniform(0.1, 0.6)
            rows.append(words)
        return "\n".join(rows), centred(ink, scale=height * turn(self.rng.normal(0, 0.03)))

    def _row(self, letters: int) -> tuple[str, Ink]:
        words: list[str] = []
        ink, x = [], 0.0
        while not words or letters > 3:
            offers = [pick(self.rng, self.phrases) for _ in range(2 if letters > 8 else 8)]
            text, written = min(offers, key=lambda offer: abs(len(offer[0]) - letters))
            width = centre_and_size(written)[1].real
            ink += [line + (x + width / 2) for line in written]
            words.append(text)
            x += width + self.rng.uniform(0.4, 0.9)
            letters -= len(text) + 1
        return " ".join(words), ink

    def wobble(self) -> Line:
        if not self.pool.wobbles:
            return super().wobble()
        wobble = pick(self.rng, self.pool.wobbles) * min(1.0, 0.8 * self.mess)
        return wobble.conj() if self.rng.random() < 0.5 else wobble

    def outline(self, kind: str, size: complex) -> Ink:
        outlines = self.pool.outlines.get("circle" if kind == "connection" else kind)
        if not outlines or self.rng.random() < 0.15:
            return super().outline(kind, size)
        offers = [pick(self.rng, outlines) for _ in range(3)]
        _, ink = min(offers, key=lambda offer: abs(np.log(offer[0] * size.imag / size.real)))
        if kind == "circle":
            if self.overshoot and self.rng.random() < 0.5:
                return super().outline(kind, size)
            spin = turn(self.rng.normal(0, 0.6))
            ink = [line * spin for line in ink]
        return [stretched(line, size) for line in ink]

    def head(self, barbed: bool) -> Ink | None:
        heads = self.pool.barbs if barbed else self.pool.heads
        return pick(self.rng, heads) if heads else None


def _sample(path: Path, every: int) -> Iterator[Document]:
    with gzip.open(path, "rb") as lines:
        yield from map(json.loads, islice(lines, 0, None, every))


def load_pool(folder: Path | None = None, keep: Callable[[Document], bool] = lambda _: True) -> Pool:
    """A pool from the corpus's training files. `keep` leaves out, say, the writers that are set aside."""
    root = folder or corpus_folder()
    return Pool(
        document
        for name, every in FILES.items()
        for document in _sample(root / f"{name}.jsonl.gz", every)
        if keep(document)
    )
