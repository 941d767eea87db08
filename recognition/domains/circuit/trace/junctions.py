"""`junction` corrections: what the user said is or is not joined, and saying it for them in an answer.

One names two strokes and a position on each. Either may be a wire's, and the other a wire's, a gate's or a label's.
"""

from dataclasses import dataclass

import numpy as np

from recognition.ink.corrections import Corrections, correction
from recognition.ink.document import Correction, Document, Span, Symbol, stroke_ids
from recognition.ink.plane import line_of, spaced, travelled

SAME_PLACE = 0.45
"""In gate sizes. What is said of two symbols holds for their meeting within this distance, and for no other."""
MOST_STEPS = 2_000


@dataclass(frozen=True)
class Junction:
    symbols: tuple[str, str]
    places: tuple[complex, complex]
    """In gate sizes."""
    joined: bool

    @property
    def is_cut(self) -> bool:
        """A wire that is not joined to itself is cut there."""
        one_place = abs(self.places[0] - self.places[1]) < SAME_PLACE / 8
        return self.symbols[0] == self.symbols[1] and one_place and not self.joined

    def is_at(self, *places: complex) -> bool:
        return any(abs(place - own) < SAME_PLACE for place in places for own in self.places)


def _spans(symbol: Symbol) -> list[Span]:
    spans = symbol.get("spans", [])
    split = {span["stroke"] for span in spans}
    whole: list[Span] = [{"stroke": row, "start": 0, "end": 1} for row in symbol["strokes"] if row not in split]
    return spans + whole


def junctions_of(sketch: Document, corrections: Corrections, unit: float) -> list[Junction]:
    """The newest first, without those that a newer one unsays."""
    if not (given := corrections.of_type("junction")):
        return []
    rows = {name: row for row, name in enumerate(stroke_ids(sketch))}
    holders: dict[int, list[tuple[Span, str]]] = {}
    for symbol in sketch["symbols"]:
        for span in _spans(symbol):
            holders.setdefault(span["stroke"], []).append((span, symbol["id"]))

    def located(name: str, share: float) -> tuple[str, complex]:
        held, line = holders.get(rows[name], []), line_of(sketch["strokes"][rows[name]])
        symbol = min(((max(span["start"] - share, share - span["end"]), own) for span, own in held), default=(0, ""))[1]
        distances = travelled(line)
        return symbol, complex(np.interp(share * distances[-1], distances, line)) / unit

    found: dict[frozenset[str], list[Junction]] = {}
    for said in (resolved.correction for resolved in reversed(given)):
        (first, here), (second, there) = map(located, said["strokes"], said["positions"])
        newer = found.setdefault(frozenset((first, second)), [])
        if not any(other.is_at(here, there) for other in newer):
            newer.append(Junction((first, second), (here, there), said["joined"]))
    return [junction for group in found.values() for junction in group]


def junction(sketch: Document, sides: list[tuple[Symbol, complex]], joined: bool) -> Correction:
    """Between two symbols with ink, each where it is nearest to a place in the ink's coordinates."""
    names, positions = [], []
    for symbol, place in sides:
        nearest = []
        for span in _spans(symbol):
            line = spaced(line_of(sketch["strokes"][span["stroke"]]), 1e-12, MOST_STEPS)
            shares = np.linspace(0, 1, len(line))
            gaps = np.where((span["start"] <= shares) & (shares <= span["end"]), np.abs(line - place), np.inf)
            nearest.append((float(gaps.min()), span["stroke"], round(float(shares[gaps.argmin()]), 4)))
        _, row, share = min(nearest)
        names.append(sketch["strokes"][row].get("id", str(row)))
        positions.append(share)
    return correction("junction", names, positions=positions, joined=joined)
