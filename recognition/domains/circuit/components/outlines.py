"""The standard gate symbols, facing right with the body in the box from -0.5j to 1 + 0.5j."""

import numpy as np

from recognition.ink.plane import Line

Curve = tuple[complex, complex, complex, complex]
"""A cubic Bézier."""

XOR_GAP = 0.18
"""How far behind the body an XOR's second curve stands."""
HOLLOW = 0.2
"""How deep an OR's back is."""


def _straight(start: complex, end: complex) -> Curve:
    return start, start + (end - start) / 3, end - (end - start) / 3, end


def _hollow(shift: float) -> Curve:
    """A parabola, so that `back` has a closed form."""
    return shift + 0.5j, shift + HOLLOW * 4 / 3 + 0.5j / 3, shift + HOLLOW * 4 / 3 - 0.5j / 3, shift - 0.5j


_SHIELD: list[Curve] = [(-0.5j, 0.45 - 0.5j, 0.78 - 0.38j, 1), (1, 0.78 + 0.38j, 0.45 + 0.5j, 0.5j), _hollow(0)]
BODIES: dict[str, list[Curve]] = {
    "and": [
        _straight(-0.5j, 0.5 - 0.5j),
        (0.5 - 0.5j, 0.776 - 0.5j, 1 - 0.276j, 1),
        (1, 1 + 0.276j, 0.776 + 0.5j, 0.5 + 0.5j),
        _straight(0.5 + 0.5j, 0.5j),
        _straight(0.5j, -0.5j),
    ],
    "or": _SHIELD,
    "xor": _SHIELD,
    "not": [_straight(-0.5j, 1), _straight(1, 0.5j), _straight(0.5j, -0.5j)],
}
XOR_BACK = _hollow(-XOR_GAP)
CIRCLE: list[Curve] = [(u, u * (1 + 0.5523j), u * (0.5523 + 1j), u * 1j) for u in (1, 1j, -1, -1j)]


def back(family: str, across: float) -> float:
    """Where a wire that comes in at this height meets the symbol."""
    if family in ("and", "not"):
        return 0.0
    return HOLLOW * (1 - 4 * across * across) - (XOR_GAP if family == "xor" else 0)


def sampled(curves: list[Curve]) -> Line:
    t = np.linspace(0, 1, 12)
    return np.concatenate(
        [(1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d for a, b, c, d in curves]
    )


def polylines(family: str, bubble: bool) -> list[Line]:
    """A symbol as people draw it, with a bubble larger than a printed one."""
    lines = [sampled(BODIES[family])]
    if family == "xor":
        lines.append(sampled([XOR_BACK]))
    if bubble:
        lines.append(1.15 + 0.15 * np.exp(1j * np.linspace(-np.pi, np.pi, 16)))
    return lines
