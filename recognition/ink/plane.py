"""Points as complex numbers. To turn and scale is to multiply; to divide by a direction gives (along, across).

y points down, so multiplying by 1j turns clockwise on the page. `geometry` has the same ink as (n, 2) arrays.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from recognition.ink.document import Document, Stroke, Symbol
from recognition.ink.geometry import Floats, Points, arc_lengths, cut, points_of

Line = NDArray[np.complex128]
Ink = list[Line]
Polyline = list[complex]
"""A line of few points, where plain Python beats numpy."""


def line_of(stroke: Stroke) -> Line:
    return np.array(stroke["x"]) + 1j * np.array(stroke["y"])


def to_points(line: Line) -> Points:
    return np.ascontiguousarray(line, dtype=np.complex128).view(np.float64).reshape(-1, 2)


def ink_of(result: Document, symbol: Symbol) -> Ink:
    """A symbol's own ink: whole strokes, and its share of those that are split."""
    spans = symbol.get("spans", [])
    split = {span["stroke"] for span in spans}
    strokes = result["strokes"]
    pieces = [points_of(strokes[index]) for index in symbol["strokes"] if index not in split]
    pieces += [cut(points_of(strokes[span["stroke"]]), span["start"], span["end"]) for span in spans]
    return [np.ascontiguousarray(piece).view(np.complex128).ravel() for piece in pieces if len(piece)]


def unit_vector(vector: complex) -> complex:
    """Pointing right if it has no length."""
    return vector / abs(vector) if abs(vector) > 1e-12 else 1 + 0j


def turn(angle: float) -> complex:
    return complex(np.cos(angle), np.sin(angle))


def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


def cross(a: complex, b: complex) -> float:
    """Positive if b lies clockwise of a on the screen."""
    return a.real * b.imag - a.imag * b.real


def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(high, value))


def clamped(place: complex, low: complex, high: complex) -> complex:
    """The nearest point of a box."""
    return complex(min(max(place.real, low.real), high.real), min(max(place.imag, low.imag), high.imag))


def travelled(line: Line) -> Floats:
    """Distance along the line to each point."""
    return arc_lengths(to_points(line))


def length(line: Polyline) -> float:
    return sum(abs(b - a) for a, b in pairwise(line))


def point_along(line: Polyline, distance: float) -> tuple[complex, complex]:
    """The point this far from the start, and the direction there."""
    direction = 1 + 0j
    for a, b in pairwise(line):
        if a != b:
            direction = unit_vector(b - a)
            if distance <= abs(b - a):
                return a + direction * max(distance, 0), direction
            distance -= abs(b - a)
    return line[-1], direction


class Nearest(NamedTuple):
    distance: float
    point: complex
    segment: int
    travelled: float


def nearest(line: Polyline, point: complex) -> Nearest:
    best, covered = (abs(point - line[0]), line[0], 0, 0.0), 0.0
    for index, (a, b) in enumerate(pairwise(line)):
        if (size := abs(b - a)) > 1e-12:
            share = clamp(((point - a) / (b - a)).real, 0, 1)
            foot = a + share * (b - a)
            if abs(point - foot) < best[0]:
                best = abs(point - foot), foot, index, covered + share * size
            covered += size
    return Nearest(*best)


def fractions(count: int) -> Floats:
    """`count` equal steps from 0 to 1, several times quicker than `linspace`."""
    return np.arange(count) / (count - 1)


def resampled(line: Line, count: int) -> Line:
    """`count` points at equal steps of arc length."""
    distances = travelled(line)
    return np.interp(fractions(count) * distances[-1], distances, line)


def spaced(line: Line, step: float, most: int = 100_000) -> Line:
    """Points about `step` apart, both ends included."""
    distances = travelled(line)
    steps = int(min(distances[-1] / step, most)) + 1
    return np.interp(np.arange(steps + 1) * (distances[-1] / steps), distances, line)


def simplify(line: Line | Polyline, tolerance: float) -> Polyline:
    """Douglas and Peucker's polyline, no further than `tolerance` from the points. A retraced stretch stays."""
    if len(line) < 3:
        return [complex(point) for point in line]
    kept = shapely.simplify(shapely.linestrings(to_points(np.asarray(line))), tolerance, preserve_topology=False)
    return shapely.get_coordinates(kept).view(np.complex128).ravel().tolist() or [complex(line[0]), complex(line[-1])]


def bounding_corners(line: Line) -> tuple[complex, complex]:
    """The top left and bottom right of the bounding box."""
    return complex(line.real.min(), line.imag.min()), complex(line.real.max(), line.imag.max())


def longer_side(line: Line) -> float:
    low, high = bounding_corners(line)
    return max((high - low).real, (high - low).imag)


def centre_and_size(ink: Ink) -> tuple[complex, complex]:
    """The centre of the bounding box, and its size as width + i·height."""
    low, high = bounding_corners(np.concatenate(ink))
    return (low + high) / 2, high - low


def centred(ink: Ink, at: complex = 0, scale: complex = 1) -> Ink:
    middle, _ = centre_and_size(ink)
    return [(line - middle) * scale + at for line in ink]


def stretched(line: Line, size: complex) -> Line:
    """x times the real part of `size`, y times its imaginary part."""
    return line.real * size.real + line.imag * (1j * size.imag)
