"""Plane geometry on complex numbers. A diagram's lines have few points, where plain Python beats numpy."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
Line = list[complex]


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(points: Line) -> "Rect":
        xs, ys = [point.real for point in points], [point.imag for point in points]
        return Rect(min(xs), min(ys), max(xs), max(ys))

    @staticmethod
    def centred(centre: complex, size: complex) -> "Rect":
        low, high = centre - size / 2, centre + size / 2
        return Rect(low.real, low.imag, high.real, high.imag)

    @property
    def centre(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    @property
    def size(self) -> complex:
        return complex(self.right - self.left, self.bottom - self.top)

    @property
    def corners(self) -> Line:
        """Clockwise from the top left."""
        left, top, right, bottom = self
        return [complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom)]

    def grown(self, margin: float) -> "Rect":
        return Rect(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def meets(self, other: "Rect") -> bool:
        return self[0] <= other[2] and other[0] <= self[2] and self[1] <= other[3] and other[1] <= self[3]

    def distance(self, point: complex) -> float:
        """Zero inside."""
        x, y = point.real, point.imag
        return math.hypot(max(self.left - x, 0, x - self.right), max(self.top - y, 0, y - self.bottom))

    def clip(self, start: complex, end: complex) -> tuple[float, float] | None:
        """The shares of a segment between which it is strictly inside."""
        enter, leave, step = 0.0, 1.0, end - start
        for origin, change, low, high in (
            (start.real, step.real, self[0], self[2]),
            (start.imag, step.imag, self[1], self[3]),
        ):
            if change:
                first, second = sorted(((low - origin) / change, (high - origin) / change))
                enter, leave = max(enter, first), min(leave, second)
            elif not low < origin < high:
                return None
        return (enter, leave) if enter < leave else None


class Grid(Generic[T]):
    """Finds the things near a place without looking at all the others."""

    _CELL = 250.0
    _MOST_CELLS = 64

    def __init__(self) -> None:
        self._items: list[tuple[Rect, T]] = []
        self._cells: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        self._large: list[int] = []

    def add(self, rect: Rect, item: T) -> None:
        cells = self._covered(rect, self._MOST_CELLS)
        for members in [self._large] if cells is None else (self._cells[cell] for cell in cells):
            members.append(len(self._items))
        self._items.append((rect, item))

    def meeting(self, rect: Rect, most: int = 40) -> list[T]:
        """In the order of adding. `most` bounds the work where things are piled on one spot."""
        cells = self._covered(rect, len(self._items) // 4)
        if cells is None:
            return list(islice((item for own, item in self._items if own.meets(rect)), most))
        near = {index for cell in cells for index in self._cells.get(cell, ())[:most]}.union(self._large[:most])
        return [self._items[index][1] for index in sorted(near) if self._items[index][0].meets(rect)][:most]

    def _covered(self, rect: Rect, most: int) -> list[tuple[int, int]] | None:
        left, top, right, bottom = (math.floor(side / self._CELL) for side in rect)
        if (right - left + 1) * (bottom - top + 1) > most:
            return None
        return [(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)]


def unit(vector: complex) -> complex:
    """Pointing right if it has no length."""
    return vector / abs(vector) if abs(vector) > 1e-12 else 1 + 0j


def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


def cross(a: complex, b: complex) -> float:
    """Positive if b lies clockwise of a on the screen."""
    return a.real * b.imag - a.imag * b.real


def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(high, value))


def length(line: Line) -> float:
    return sum(abs(b - a) for a, b in pairwise(line))


def along(line: Line, distance: float) -> tuple[complex, complex]:
    """The point this far from the start, and the direction there."""
    direction = 1 + 0j
    for a, b in pairwise(line):
        if a != b:
            direction = unit(b - a)
            if distance <= abs(b - a):
                return a + direction * max(distance, 0), direction
            distance -= abs(b - a)
    return line[-1], direction


class Nearest(NamedTuple):
    distance: float
    point: complex
    segment: int
    travelled: float


def nearest(line: Line, point: complex) -> Nearest:
    best, travelled = (abs(point - line[0]), line[0], 0, 0.0), 0.0
    for index, (a, b) in enumerate(pairwise(line)):
        if (size := abs(b - a)) > 1e-12:
            share = clamp(((point - a) / (b - a)).real, 0, 1)
            foot = a + share * (b - a)
            if abs(point - foot) < best[0]:
                best = abs(point - foot), foot, index, travelled + share * size
            travelled += size
    return Nearest(*best)


def simplify(line: Line, tolerance: float) -> Line:
    """Ramer, Douglas and Peucker's method, measured to the segment so that a retraced stretch stays."""
    kept, waiting = {0, len(line) - 1}, [(0, len(line) - 1)]
    while waiting:
        first, last = waiting.pop()
        if last - first < 2:
            continue
        origin, size, turn = line[first], abs(line[last] - line[first]), unit(line[last] - line[first]).conjugate()
        turned = [(point - origin) * turn for point in line[first + 1 : last]]
        away = [abs(p) if p.real < 0 else abs(p - size) if p.real > size else abs(p.imag) for p in turned]
        if (worst := max(away)) > tolerance:
            split = first + 1 + away.index(worst)
            kept.add(split)
            waiting += [(first, split), (split, last)]
    return [line[index] for index in sorted(kept)]


def spline(line: Line, stray: float = math.inf) -> Line:
    """Cubic Béziers through the points, as start, then two controls and an end for each.

    A turn stays a corner if it is sharp, or if rounding it would take the curve about `stray` off the line.
    """
    steps = [b - a for a, b in pairwise(line)]
    leaving, arriving = [unit(step) for step in steps], [unit(step) for step in steps]
    smooth = [
        dot(unit(a), unit(b)) > -0.1 and abs(unit(a) - unit(b)) * max(abs(a), abs(b)) < 8 * stray
        for a, b in pairwise(steps)
    ]
    for index, (before, after) in enumerate(pairwise(steps)):
        if smooth[index]:
            # The tangent of the circle through three points.
            arriving[index] = leaving[index + 1] = unit(unit(before) * abs(after) + unit(after) * abs(before))
    if smooth:
        # An end's tangent mirrors its neighbour's in their chord, which continues that circle.
        leaving[0] = unit(steps[0]) ** 2 / arriving[0]
        arriving[-1] = unit(steps[-1]) ** 2 / leaving[-1]
    chain = line[:1]
    for start, step, out, into in zip(line, steps, leaving, arriving, strict=False):
        chain += [start + out * abs(step) / 3, start + step - into * abs(step) / 3, start + step]
    return chain


def cubics(chain: Line) -> Iterator[Line]:
    return (chain[index : index + 4] for index in range(0, len(chain) - 1, 3))


def flatten(chain: Line, steps: int = 10) -> Line:
    points = chain[:1]
    for a, b, c, d in cubics(chain):
        for step in range(1, steps + 1):
            t = step / steps
            points.append((1 - t) ** 3 * a + 3 * (1 - t) * t * ((1 - t) * b + t * c) + t**3 * d)
    return points
