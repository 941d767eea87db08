"""Lines as arrays of complex numbers x + iy, so that to turn and scale one is to multiply it.

y points down, so multiplying by 1j turns clockwise on the page.
"""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from recognition.ink.document import Stroke
from recognition.ink.geometry import Floats, Points

Line = NDArray[np.complex128]
Ink = list[Line]
T = TypeVar("T")


def line_of(stroke: Stroke) -> Line:
    return np.array(stroke["x"]) + 1j * np.array(stroke["y"])


def to_points(line: Line) -> Points:
    return np.column_stack([line.real, line.imag])


def from_points(points: Points) -> Line:
    return points[:, 0] + 1j * points[:, 1]


def along(line: Line) -> Floats:
    """Distance along the line to each point."""
    distances = np.zeros(len(line))
    np.cumsum(abs(line[1:] - line[:-1]), out=distances[1:])
    return distances


def fractions(count: int) -> Floats:
    """`count` equal steps from 0 to 1, several times quicker than `linspace`."""
    return np.arange(count) / (count - 1)


def spaced(line: Line, count: int) -> Line:
    """`count` points at equal steps of arc length."""
    distances = along(line)
    return np.interp(fractions(count) * distances[-1], distances, line)


def extent(ink: Ink) -> tuple[complex, complex]:
    """The centre of the bounding box, and its size as width + i·height."""
    points = np.concatenate(ink)
    x, y = points.real, points.imag
    low, high = complex(x.min(), y.min()), complex(x.max(), y.max())
    return (low + high) / 2, high - low


def centred(ink: Ink, at: complex = 0, scale: complex = 1) -> Ink:
    middle, _ = extent(ink)
    return [(line - middle) * scale + at for line in ink]


def stretched(line: Line, size: complex) -> Line:
    """x times the real part of `size`, y times its imaginary part."""
    return line.real * size.real + line.imag * (1j * size.imag)


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1


def turn(angle: float) -> complex:
    return complex(np.cos(angle), np.sin(angle))


def pick(rng: np.random.Generator, items: Sequence[T]) -> T:
    return items[int(rng.random() * len(items))]


def weighted(rng: np.random.Generator, weights: Mapping[T, float]) -> T:
    left = rng.random() * sum(weights.values())
    for item, weight in weights.items():
        left -= weight
        if left < 0:
            return item
    return item


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()


def scatter(rng: np.random.Generator, spread: float) -> complex:
    return complex(rng.normal(0, spread), rng.normal(0, spread))
