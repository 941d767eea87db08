"""How well pages are split, and how steadily a drawing is split while it grows. Symbols and meanings are left aside."""

from collections.abc import Iterable, Sequence

import numpy as np

from recognition.board.split import Split, split
from recognition.board.survey import Surveyor
from recognition.domains import DOMAINS
from recognition.ink.corrections import Corrections
from recognition.ink.document import Document
from recognition.ink.plane import to_points
from recognition.training.board.pieces import NONE, Piece
from recognition.training.metrics import Tally
from recognition.training.tables import table

MEASURES = {
    "strokes": "strokes rightly in a diagram or a note",
    "whole": "diagrams with exactly their strokes",
    "shapes": "diagrams with exactly their strokes, writing aside",
    "notation": "diagrams whose notation is the likeliest",
    "no phantom": "pages with no diagram made of notes",
}
UPSETS = {"kind": "changed the notation", "count": "split or joined diagrams", "lost": "turned a diagram into a note"}
SETTLED = 8
"""Strokes. A drawing's first ring may rightly be a state and then a terminator, so notations count from here."""


def split_of(page: Piece, surveyor: Surveyor) -> Split:
    """Of a page with no placed symbols."""
    blank: Document = {"strokes": [{"x": [], "y": []}] * len(page)}
    return split(blank, [*map(to_points, page.samples)], Corrections(blank), None, len(page), surveyor)


def count(page: Piece, found: Split, tally: Tally) -> None:
    owners = np.full(len(page), NONE)
    for place, part in enumerate(found.parts):
        owners[list(part.strokes)] = place
    for right in ((owners == NONE) == (page.diagram == NONE)).tolist():
        tally.add("strokes", right)
    for number in np.unique(page.diagram[page.diagram != NONE]):
        own = page.diagram == number
        best = int(np.bincount(owners[own] + 1)[1:].argmax()) if (owners[own] != NONE).any() else None
        wrong = own != (owners == best)
        chances = {} if best is None else found.parts[best].chances
        tally.add("whole", not wrong.any())
        tally.add("shapes", not wrong[page.writing != 1].any())
        tally.add("notation", max(chances, key=chances.__getitem__, default="") == [*DOMAINS][page.notation[own][0]])
    tally.add("no phantom", all((page.diagram[list(part.strokes)] != NONE).any() for part in found.parts))


def replay(drawing: Piece, surveyor: Surveyor, tally: Tally) -> None:
    """Adds one diagram's strokes one at a time, and counts those that upset what was shown before."""
    before: list[str] = []
    for size in range(1, len(drawing) + 1):
        parts = split_of(drawing.rows(np.arange(size)), surveyor).parts
        now = [max(part.chances, key=part.chances.__getitem__) for part in parts]
        tally.add("kind", size > SETTLED and bool(now and before) and now[0] != before[0])
        tally.add("count", max(len(now), 1) != max(len(before), 1))
        tally.add("lost", bool(before) and not now)
        before = now


def report(surveyor: Surveyor, pages: Iterable[Piece], drawings: Sequence[Piece]) -> str:
    tally = Tally()
    for page in pages:
        count(page, split_of(page, surveyor), tally)
    for drawing in drawings:
        replay(drawing, surveyor, tally)
    rows = [(title, tally.percent(name)) for name, title in MEASURES.items()]
    rows += [(f"new strokes that {title}", tally.percent(name)) for name, title in UPSETS.items() if drawings]
    return table(("share of", "%"), rows)
