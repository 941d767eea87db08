"""A piece of a page, with its truth: one diagram, or one block of notes. Capital letters are about 1 high."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.random import Generator

from recognition.board.features import Samples, boxes_of, sample
from recognition.board.neighbours import Flags, Indices, sizes_of
from recognition.domains import DOMAINS
from recognition.ink.document import OTHER, TEXT, Document, InkError
from recognition.ink.geometry import points_of
from recognition.ink.plane import Ink, to_points

NONE = -1


@dataclass(frozen=True)
class Piece:
    """Each array has a row for each stroke, in drawing order. A page is a piece too."""

    samples: Samples
    diagram: Indices
    """Which diagram of the piece it is in, or NONE for a note."""
    notation: Indices
    """Its place in `DOMAINS`, or NONE."""
    writing: Indices
    """1 or 0, or NONE where that is not known."""
    group: Indices
    """Its symbol, line of writing or figure."""
    placed: Flags

    def __len__(self) -> int:
        return len(self.samples)

    def rows(self, chosen: np.ndarray) -> "Piece":
        return Piece(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def as_notes(self) -> "Piece":
        nowhere = np.full(len(self), NONE)
        return replace(self, diagram=nowhere, notation=nowhere, group=np.where(self.writing == 1, self.group + 1, 0))


def together(pieces: list[Piece]) -> Piece:
    """One after another, with their diagrams and groups kept distinct."""
    numbered, diagrams, groups = [], 0, 0
    for piece in pieces:
        diagram = np.where(piece.diagram == NONE, NONE, piece.diagram + diagrams)
        numbered.append(replace(piece, diagram=diagram, group=piece.group + groups))
        diagrams, groups = diagrams + piece.diagram.max() + 1, groups + piece.group.max() + 1
    return Piece(*(np.concatenate([getattr(piece, field.name) for piece in numbered]) for field in fields(Piece)))


class Notes:
    """Notes as they are being composed: lines of writing, and one figure."""

    def __init__(self) -> None:
        self.ink: Ink = []
        self.group: list[int] = []

    def write(self, ink: Ink) -> None:
        self.group += [1 + len(self.ink)] * len(ink)
        self.ink += ink

    def draw(self, ink: Ink) -> None:
        self.group += [0] * len(ink)
        self.ink += ink

    def piece(self) -> Piece:
        group, nowhere = np.array(self.group), np.full(len(self.ink), NONE)
        samples = sample([to_points(line) for line in self.ink])
        return Piece(samples, nowhere, nowhere, (group > 0).astype(int), group, np.zeros(len(group), dtype=bool))


def diagram_piece(document: Document, rng: Generator | None = None) -> Piece:
    """All of a labelled drawing as one diagram. With `rng`, some of its symbols are placed and not drawn."""
    samples, notation = sample([points_of(stroke) for stroke in document["strokes"]]), DOMAINS[document["domain"]]
    count = len(samples)
    writing, group = np.full(count, NONE), np.arange(count) + count
    placed, kept = np.zeros(count, dtype=bool), np.ones(count, dtype=bool)
    node_chance, arrow_chance = (rng.choice([0.5, 1, 1]), rng.choice([0, 0.5, 1])) if rng else (0, 0)
    heights = []
    for number, symbol in enumerate(document.get("symbols") or document.get("hints", [])):  # type: ignore[arg-type, var-annotated]
        if not (rows := symbol["strokes"]):
            continue
        writing[rows], group[rows] = symbol["kind"] == TEXT, number
        if symbol["kind"] == TEXT:
            heights.append(np.ptp(samples[rows].imag))
        elif rng and symbol["kind"] in notation.nodes and rng.random() < node_chance:
            low = complex(samples[rows].real.min(), samples[rows].imag.min())
            size = complex(np.ptp(samples[rows].real), np.ptp(samples[rows].imag))
            outline = low + np.array(notation.by_name[symbol["kind"]].outline(size)[0])
            samples[rows[0]], placed[rows[0]], kept[rows[1:]] = sample([to_points(outline)])[0], True, False
        elif rng and "path" in symbol and rng.random() < arrow_chance:
            samples[rows[0]], placed[rows[0]], kept[rows[1:]] = sample([np.array(symbol["path"])])[0], True, False
    large = float(np.quantile(sizes_of(boxes_of(samples)), 0.85)) or 1.0
    height = float(np.clip(np.quantile(heights, 0.4) if heights else large / 3, large / 9, large))
    place = list(DOMAINS).index(notation.name)
    piece = Piece(
        (samples - samples[0, 0]) / height, np.zeros(count, int), np.full(count, place), writing, group, placed
    )
    return piece.rows(kept)


def page_piece(truth: Document) -> Piece:
    """The ink of a page whose `diagrams` and `symbols` are right. With no `diagrams` key, it is one diagram."""
    if "diagrams" not in truth:
        return diagram_piece(truth)
    count = len(truth["strokes"])
    diagram, notation, writing = np.full((3, count), NONE)
    group, symbols = np.arange(count) + len(truth["symbols"]), truth["symbols"]
    places = {name: place for place, each in enumerate(truth["diagrams"]) for name in each["symbols"]}
    for number, symbol in enumerate(symbols):
        rows = symbol["strokes"]
        writing[rows], group[rows] = symbol["kind"] == TEXT, number
        if (place := places.get(symbol["id"])) is not None:
            diagram[rows], notation[rows] = place, list(DOMAINS).index(truth["diagrams"][place]["domain"])
    samples = sample([points_of(stroke) for stroke in truth["strokes"]])
    letter = float(np.median(sizes_of(boxes_of(samples)))) or 1.0
    return Piece((samples - samples[0, 0]) / letter, diagram, notation, writing, group, np.zeros(count, dtype=bool))


def page_pieces(documents: Sequence[Document]) -> list[Piece]:
    """Of those that have ink and its truth. Raises `InkError` if none has."""
    labelled = [d for d in documents if d["strokes"] and d.get("symbols")]
    if not (pages := [page_piece(d) for d in labelled if "diagrams" in d or d.get("domain") in DOMAINS]):
        raise InkError('No drawing in the data has "symbols", and either "diagrams" or the "domain" of a diagram.')
    return pages


def without_extras(document: Document) -> Document:
    """A composed drawing less its titles and doodles, which a page gets as notes instead."""
    names_stand_free = bool(DOMAINS[document["domain"]].wires)
    symbols = [
        symbol
        for symbol in document["symbols"]
        if symbol["kind"] != OTHER
        and (symbol["kind"] != TEXT or "owner" in symbol or (names_stand_free and len(symbol.get("text", "")) < 5))
    ]
    rows = {old: new for new, old in enumerate(sorted(row for symbol in symbols for row in symbol["strokes"]))}
    return {
        **document,
        "strokes": [document["strokes"][row] for row in rows],
        "symbols": [{**symbol, "strokes": [rows[row] for row in symbol["strokes"]]} for symbol in symbols],
    }
