"""The curves that gates are drawn with. A gate faces right, with its body in the box from -0.5j to 1 + 0.5j."""

import numpy as np

from recognition.ink.plane import Line

Curve = tuple[complex, complex, complex, complex]
"""A cubic Bézier."""

CIRCLE: list[Curve] = [(u, u * (1 + 0.5523j), u * (0.5523 + 1j), u * 1j) for u in (1, 1j, -1, -1j)]


def straight(start: complex, end: complex) -> Curve:
    return start, start + (end - start) / 3, end - (end - start) / 3, end


def hollow(depth: float, shift: float = 0.0) -> Curve:
    """A gate's curved back. It is a parabola, so that where a wire meets it has a closed form."""
    return shift + 0.5j, shift + depth * 4 / 3 + 0.5j / 3, shift + depth * 4 / 3 - 0.5j / 3, shift - 0.5j


def sampled(curves: list[Curve]) -> Line:
    t = np.linspace(0, 1, 12)
    return np.concatenate(
        [(1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d for a, b, c, d in curves]
    )
