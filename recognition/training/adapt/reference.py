"""The fixed reference set: generated ink that stands for everybody who has reported nothing."""

from functools import cache
from typing import Any

import numpy as np

from recognition.domains import DOMAINS
from recognition.domains.circuit.trace.choices import symbols_of
from recognition.domains.circuit.trace.junctions import junction
from recognition.domains.circuit.trace.reading import read
from recognition.ink.document import OTHER, Correction, Document
from recognition.ink.geometry import stroke_of
from recognition.ink.plane import to_points
from recognition.pipeline import AUTO, SHAPES
from recognition.training.board.pages import compose_page
from recognition.training.board.pieces import NONE, Piece
from recognition.training.board.stock import make_stock
from recognition.training.compose import synthetic
from recognition.training.ctpd.examples import simulated_stroke
from recognition.training.ctpd.hand import Hand
from recognition.training.junctions import bears_out

SEED = 2**40
"""Training takes small seeds, so it never draws these."""
DRAWINGS, STROKES = 24, 400
"""Of each domain, half by pen and half by mouse; and single strokes."""
PAGES, PIECES = 12, 3
"""Whole pages, and the diagrams or blocks of notes on each."""
LETTER = 20
"""The height of a capital on those pages."""


@cache
def reference_set() -> list[Document]:
    documents = [
        synthetic.drawing(domain, np.random.default_rng([SEED, number]), tool="mouse" if number % 2 else "pen")
        for domain in DOMAINS
        for number in range(DRAWINGS)
    ]
    for circuit in (document for document in documents if document["domain"] == "circuit"):
        circuit["corrections"] = _junctions(circuit)
    hand, rng = Hand(SEED), np.random.default_rng(SEED)
    stock = make_stock(2 * PAGES, rng)
    documents += [_page(compose_page(stock, rng, PIECES)) for _ in range(PAGES)]
    return documents + [{"domain": SHAPES, "strokes": [simulated_stroke(hand)]} for _ in range(STROKES)]


def _junctions(truth: Document) -> list[Correction]:
    """Where its wires meet or cross, as the shipped weights trace them when they are given the true symbols."""
    traced = read(truth)
    layout, found = traced.layout, []
    result: Any = {**truth, "circuit": traced.circuit}
    for link in dict.fromkeys(link for link in (*traced.way.links, *layout.crossings.links) if link.to == "wire"):
        first, second = (layout.symbols[name] for name in symbols_of(layout, link))
        if first is not second:
            sides = [(first, link.origin * layout.frame.unit), (second, link.place * layout.frame.unit)]
            said = junction(truth, sides, True)
            found.append(said if bears_out(result, truth, said) else junction(truth, sides, False))
    return found


def _page(piece: Piece) -> Document:
    """Only its split is known, so each diagram is given as one symbol."""
    piece = piece.rows(~piece.placed)
    extents = {str(number): np.flatnonzero(piece.diagram == number) for number in set(piece.diagram) - {NONE}}
    diagrams: list[Any] = [
        {"domain": [*DOMAINS][piece.notation[rows[0]]], "symbols": [name]} for name, rows in extents.items()
    ]
    return {
        "domain": AUTO,
        "strokes": [stroke_of(LETTER * to_points(line)) for line in piece.samples],
        "symbols": [{"id": name, "kind": OTHER, "strokes": rows.tolist()} for name, rows in extents.items()],
        "diagrams": diagrams,
    }
