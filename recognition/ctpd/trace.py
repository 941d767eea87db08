"""A stroke with its units and origin taken out. Points are complex numbers throughout this package."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from recognition.ink.geometry import Floats, Points

Path = NDArray[np.complex128]

COUNT = 128
"""Points in a resampled stroke (§4.1)."""
LAST = COUNT - 1
PLACES = np.arange(COUNT) / LAST


@dataclass(frozen=True, slots=True)
class Trace:
    """Ink that starts at 0, with 1 as the longer side of its box. A dot has `size` and `length` 0."""

    points: Path
    fractions: Floats
    length: float
    origin: complex
    size: float
    diagonal: float

    @classmethod
    def of(cls, line: Points) -> Self:
        points = np.ascontiguousarray(line, dtype=np.float64).view(np.complex128)[:, 0]
        origin = complex(points[0])
        x, y = points.real, points.imag
        width, height = float(x.max() - x.min()), float(y.max() - y.min())
        size = max(width, height)
        along = np.zeros(len(points))
        if size < 1e-300:
            return cls(along.astype(np.complex128), along, 0.0, origin, 0.0, 0.0)
        points = (points - origin) / size
        np.abs(points[1:] - points[:-1]).cumsum(out=along[1:])
        return cls(points, along / along[-1], float(along[-1]), origin, size, math.hypot(width, height) / size)

    def at(self, fractions: Floats) -> Path:
        return np.interp(fractions, self.fractions, self.points)

    def resampled(self) -> Path:
        """`COUNT` points, one unit of arc length apart."""
        return self.at(PLACES) * (LAST / (self.length or 1))


def distances(points: Path, polyline: Path) -> Floats:
    """From each point to the nearest place on the polyline."""
    starts, steps = polyline[:-1], polyline[1:] - polyline[:-1]
    offsets = points[:, None] - starts
    along = (offsets * (steps.conj() / (np.abs(steps) ** 2 + 1e-18))).real
    return np.abs(offsets - np.minimum(np.maximum(along, 0), 1) * steps).min(1)
