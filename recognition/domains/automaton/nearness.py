"""Where the symbols of a machine lie, and which is nearest to what."""

from statistics import median

import shapely

from recognition.domains.automaton.draft import Draft
from recognition.domains.graph import box_of
from recognition.ink.boxes import Rect
from recognition.ink.document import Document, Symbol


class Near:
    """Finds the nearest of some symbols."""

    def __init__(self, sketch: Document, symbols: list[Symbol]) -> None:
        self.sketch, self.symbols = sketch, symbols
        self.tree = shapely.STRtree([shape_of(sketch, symbol) for symbol in symbols])

    def to(self, shape: shapely.Geometry, reach: float) -> Symbol | None:
        found = self.tree.query_nearest(shape, max_distance=max(reach, 1e-12))
        return self.symbols[min(found)] if len(found) else None


def rect_of(sketch: Document, symbol: Symbol) -> Rect:
    return Rect(*(box_of(sketch, symbol) or (0, 0, 0, 0)))


def shape_of(sketch: Document, symbol: Symbol) -> shapely.Geometry:
    if len(symbol.get("path", ())) > 1:
        return shapely.LineString(symbol["path"])
    return shapely.envelope(shapely.multipoints([(c.real, c.imag) for c in rect_of(sketch, symbol).corners]))


def span_of(rect: Rect) -> float:
    return max(rect.size.real, rect.size.imag)


def radius_of(draft: Draft) -> float:
    return median([span_of(rect_of(draft.sketch, draft.symbols[state])) / 2 for state in draft.texts] or [0.0])
