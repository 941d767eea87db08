"""Points as complex numbers, so that dividing by a direction turns a place into (along, across)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from recognition.ink.document import XY, Document, Symbol
from recognition.ink.geometry import Floats, cut, points_of

Line = NDArray[np.complex128]
Indices = NDArray[np.intp]


def xy(line: Line) -> Floats:
    return np.ascontiguousarray(line, dtype=np.complex128).view(np.float64).reshape(-1, 2)


def direction(step: complex) -> complex:
    return step / abs(step) if step else 1 + 0j


def along(line: Line) -> Floats:
    distances = np.zeros(len(line))
    np.abs(line[1:] - line[:-1]).cumsum(out=distances[1:])
    return distances


def spaced(line: Line, step: float, most: int = 100_000) -> Line:
    """Points about `step` apart, both ends included."""
    distances = along(line)
    steps = int(min(distances[-1] / step, most)) + 1
    return np.interp(np.arange(steps + 1) * (distances[-1] / steps), distances, line)


def corners(line: Line) -> tuple[complex, complex]:
    """The top left and bottom right of the bounding box."""
    return complex(line.real.min(), line.imag.min()), complex(line.real.max(), line.imag.max())


def extent(line: Line) -> float:
    low, high = corners(line)
    return max((high - low).real, (high - low).imag)


def clamped(place: complex, low: complex, high: complex) -> complex:
    """The nearest point of a box."""
    return complex(min(max(place.real, low.real), high.real), min(max(place.imag, low.imag), high.imag))


def simplified(line: Line, tolerance: float) -> list[complex]:
    """Douglas and Peucker's polyline, no further than `tolerance` from the points."""
    kept, open_ = [0], [len(line) - 1]
    while open_:
        first, last = kept[-1], open_[-1]
        if last - first > 1:
            chord = complex(line[last] - line[first])
            local = (line[first:last] - line[first]) / direction(chord)
            # Distance to the segment and not to its line, or a retraced wire would lose its far end.
            errors = np.abs(local - np.minimum(np.maximum(local.real, 0), abs(chord)))
            worst = int(errors.argmax())
            if errors[worst] > tolerance:
                open_.append(first + worst)
                continue
        kept.append(open_.pop())
    return line[kept].tolist()


def ink_of(result: Document, symbol: Symbol) -> list[Line]:
    """A symbol's own ink: whole strokes, and its share of those that are split."""
    spans = symbol.get("spans", [])
    split = {span["stroke"] for span in spans}
    strokes = result["strokes"]
    pieces = [points_of(strokes[index]) for index in symbol["strokes"] if index not in split]
    pieces += [cut(points_of(strokes[span["stroke"]]), span["start"], span["end"]) for span in spans]
    return [np.ascontiguousarray(piece).view(np.complex128).ravel() for piece in pieces if len(piece)]


@dataclass(frozen=True)
class Frame:
    """Tracing measures everything in gate sizes."""

    unit: float

    def place(self, point: complex) -> XY:
        # Significant digits and not decimals, since the ink's units are arbitrary.
        digits = 3 - int(np.floor(np.log10(self.unit)))
        return [round(point.real * self.unit, digits), round(point.imag * self.unit, digits)]


class Nearby:
    """Neighbours among fixed points. Each query has a bounded answer, so that piled-up ink stays linear."""

    def __init__(self, points: Line) -> None:
        self._tree = cKDTree(xy(points), balanced_tree=False, compact_nodes=False) if len(points) else None

    def pairs(self, places: Line, reach: float, most: int) -> tuple[Indices, Indices]:
        """(index of a place, index of a point), for the `most` nearest points within `reach` of each place."""
        if self._tree is None or not len(places):
            return np.zeros(0, np.intp), np.zeros(0, np.intp)
        distances, found = self._tree.query(xy(places), k=max(most, 2), distance_upper_bound=reach)
        rows, columns = np.nonzero(np.isfinite(distances))
        return rows, found[rows, columns]


def least_in_groups(first: Indices, second: Indices, costs: Floats) -> Indices:
    """For each distinct (first, second), the index of its least cost."""
    if not len(costs):
        return np.zeros(0, np.intp)
    groups = first * (int(second.max()) + 1) + second
    order = np.lexsort((costs, groups))
    return order[np.concatenate([[True], groups[order][1:] != groups[order][:-1]])]
