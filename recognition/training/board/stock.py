"""Where the pieces of training pages come from, and in what shares."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np
from numpy.random import Generator

from recognition.domains import DOMAINS
from recognition.ink.document import Document
from recognition.ink.plane import centre_and_size, unit_vector
from recognition.training.board.figures import NOTES
from recognition.training.board.pieces import Notes, Piece, diagram_piece, together, without_extras
from recognition.training.board.writing import Maths, Writer, annotation, scribble
from recognition.training.compose import automata, synthetic
from recognition.training.compose.chance import log_uniform, pick, weighted
from recognition.training.compose.hand import Simulated, Source
from recognition.training.compose.machines import random_machine
from recognition.training.compose.order import Habits, drawing_order
from recognition.training.compose.page import random_thinning
from recognition.training.compose.pool import load_pool
from recognition.training.corpus import load

REAL = {
    "flowcharts/fca": 11,
    "circuits/homework": 7,
    "circuits/gate-study": 3,
    "circuits/single-gates": 3,
    "circuits/formulas": 6,
}
"""The corpus's training files and their weights."""
SHEETS, SHEETS_WEIGHT = "circuits/gate-sheets-train", 1.5
COMPOSED = {"flowchart": 15, "automaton": 44, "circuit": 15}
"""The weights of composed diagrams. Automata have no real ones to learn from."""
FIRST = 12
"""The weight of symbols alone."""
NEVER_FIRST = {"connection", "pin", "bubble"}
"""Nobody begins with one of these, so a lone ring is a state and a lone square a process."""
STOCK = 7000
"""Composed diagrams, and as many notes, for a full training."""
WIDE, PLACED, CROSSED_OUT, ANNOTATED = 0.65, 0.06, 0.03, 0.08
"""Shares of the composed diagrams."""


@dataclass(frozen=True)
class Stock:
    """Shelves of diagrams, each with its weight, and notes."""

    diagrams: list[tuple[float, list[Piece]]]
    notes: list[Piece]

    def diagram(self, rng: Generator) -> Piece:
        shelf = weighted(rng, {place: weight for place, (weight, pieces) in enumerate(self.diagrams) if pieces})
        return pick(rng, self.diagrams[shelf][1])

    def all_drawn(self) -> "Stock":
        """Without the diagrams that have placed symbols."""
        shelves = [(weight, [piece for piece in pieces if not piece.placed.any()]) for weight, pieces in self.diagrams]
        return Stock(shelves, self.notes)


def _hasty_automaton(source: Source, rng: Generator) -> Document:
    """As in lecture notes: states hardly larger than letters, often unnamed, with labels far from their arrows."""
    machine, height = random_machine(rng), log_uniform(rng, 0.5, 1.9)
    named, started = height < 1.2 and rng.random() < 0.7, rng.random() < 0.7
    states = [replace(s, name=s.name * named, initial=s.initial and started) for s in machine.states]
    style = automata.Style.random(rng)
    style = replace(
        style,
        arrows=replace(style.arrows, size=style.arrows.size * rng.uniform(1, 1.9)),
        spacing=rng.uniform(3.2, 6) + height,
        label_height=height,
        label_gap=log_uniform(rng, 0.1, 0.9),
        oval=log_uniform(rng, 0.95, 1.6),
        inner=style.inner if named else rng.uniform(0.35, 0.75),
    )
    page = automata.draw(replace(machine, states=states), source.hand(rng), style)
    return page.document(drawing_order(page.marks, Habits.random(rng, nodes_first=0.3), rng), random_thinning(rng))


def _composer(name: str) -> ModuleType:
    return import_module(f"{synthetic.__package__}.{synthetic.COMPOSERS[name]}")


def _composed(name: str, source: Source, maths: Maths, rng: Generator) -> Piece:
    hasty = name == "automaton" and rng.random() < 0.3
    document = (
        _hasty_automaton(source, rng) if hasty else _composer(name).compose(source, rng, wide=rng.random() < WIDE)
    )
    piece = diagram_piece(without_extras(document), rng if rng.random() < PLACED else None)
    fate = weighted(rng, {"crossed out": CROSSED_OUT, "annotated": ANNOTATED, "": 1 - CROSSED_OUT - ANNOTATED})
    writer, (middle, size) = Writer(source.hand(rng), maths), centre_and_size(list(piece.samples))
    if fate == "crossed out" and not piece.placed.any():
        cross = Notes()
        cross.draw(scribble(writer, middle, size))
        return together([piece.as_notes(), cross.piece()])
    if fate == "annotated":
        points = piece.samples[piece.writing == 0].ravel()
        away = unit_vector(complex(*rng.normal(size=2)))
        at = points[(points / away).real.argmax()] + away * rng.uniform(0, 0.8)
        return together([piece, annotation(writer, rng, at, away).piece()])
    return piece


def first_symbols(count: int, source: Callable[[], Source], rng: Generator) -> list[Piece]:
    """Symbols alone, such as people begin a page with, out of `count` composed diagrams."""
    pieces = []
    for name in np.resize([*DOMAINS], count).tolist():
        document, notation = _composer(name).compose(source(), rng), DOMAINS[name]
        # A lone arrow is taken for a flowchart's.
        kinds = {*notation.nodes, *(() if notation.sourceless else notation.arrows)} - NEVER_FIRST
        whole, symbols = (
            diagram_piece(document),
            [s for s in document["symbols"] if s["kind"] in kinds and s["strokes"]],
        )
        pieces += [whole.rows(np.array(symbols[place]["strokes"])) for place in rng.permutation(len(symbols))[:3]]
    return pieces


def _gates_apart(sheet: Document) -> Piece:
    """Each gate of a sheet, with the stubs of wire that are nearest to it, is a diagram."""
    piece, nodes = diagram_piece(sheet), DOMAINS[sheet["domain"]].nodes
    gates = [s["strokes"] for s in sheet["symbols"] if s["kind"] in set(nodes) - NEVER_FIRST and s["strokes"]]
    middles = np.array([piece.samples[rows].mean() for rows in gates] or [0])
    return replace(piece, diagram=abs(piece.samples[..., None] - middles).min(axis=1).argmin(axis=1))


def make_stock(count: int, rng: Generator, pool: Source | None = None, maths: Maths | None = None) -> Stock:
    """About `count` composed diagrams, and as many notes. With no `pool` of real ink, all of it is simulated."""
    maths = maths or Maths()

    def source() -> Source:
        return pool if pool and rng.random() < 0.85 else Simulated("pen" if rng.random() < 0.6 else "mouse")

    weights: dict[str, float] = {name: COMPOSED.get(name, min(COMPOSED.values())) for name in DOMAINS}
    shelves = [
        (
            weight,
            [_composed(name, source(), maths, rng) for _ in range(1 + int(count * weight / sum(weights.values())))],
        )
        for name, weight in weights.items()
    ]
    shelves.append((FIRST, first_symbols(1 + count // 10, source, rng)))
    return Stock(shelves, [weighted(rng, NOTES)(Writer(source().hand(rng), maths)).piece() for _ in range(count)])


def corpus_stock(count: int, rng: Generator, keep: Callable[[Document], bool], folder: Path | None = None) -> Stock:
    """Real diagrams by the writers that `keep` accepts, with others and notes composed from their ink."""
    maths = Maths(filter(keep, load("handwriting/formulas-train", folder) + load("handwriting/signs-train", folder)))
    stock = make_stock(count, rng, load_pool(folder, keep), maths)
    real: list[tuple[float, list[Piece]]] = [
        (weight, [*map(diagram_piece, filter(keep, load(f"{name}-train", folder)))]) for name, weight in REAL.items()
    ]
    real.append((SHEETS_WEIGHT, [*map(_gates_apart, filter(keep, load(SHEETS, folder)))]))
    return Stock(stock.diagrams + real, stock.notes)
