"""Upright rectangles, and finding what is near a place without looking at everything."""

import math
from collections import defaultdict
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from recognition.ink.geometry import Floats
from recognition.ink.plane import Line, Polyline, to_points

T = TypeVar("T")
Indices = NDArray[np.intp]


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(points: Polyline) -> "Rect":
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
    def corners(self) -> Polyline:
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


class Nearby:
    """Neighbours among fixed points. Each query has a bounded answer, so that piled-up ink stays linear."""

    def __init__(self, points: Line) -> None:
        self._tree = cKDTree(to_points(points), balanced_tree=False, compact_nodes=False) if len(points) else None

    def pairs(self, places: Line, reach: float, most: int) -> tuple[Indices, Indices]:
        """(index of a place, index of a point), for the `most` nearest points within `reach` of each place."""
        if self._tree is None or not len(places):
            return np.zeros(0, np.intp), np.zeros(0, np.intp)
        distances, found = self._tree.query(to_points(places), k=max(most, 2), distance_upper_bound=reach)
        rows, columns = np.nonzero(np.isfinite(distances))
        return rows, found[rows, columns]


def least_in_groups(first: Indices, second: Indices, costs: Floats) -> Indices:
    """For each distinct (first, second), the index of its least cost."""
    if not len(costs):
        return np.zeros(0, np.intp)
    groups = first * (int(second.max()) + 1) + second
    order = np.lexsort((costs, groups))
    return order[np.concatenate([[True], groups[order][1:] != groups[order][:-1]])]
