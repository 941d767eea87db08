"""Circles and ellipses, for a stroke that is one curve and goes most of the way round."""

import math
from cmath import phase, rect

import numpy as np

from recognition.ctpd.pieces import STRAY, Piece
from recognition.ctpd.primitives import Ellipse
from recognition.ctpd.snap import snap_to_axes
from recognition.ctpd.trace import PLACES, Path

WHOLE = math.radians(300)
"""Ink that goes this far round is a whole circle or ellipse."""
ROUND = 1.25
"""An ellipse with a smaller ratio of its radii is a circle."""


def fit_oval(piece: Piece) -> Ellipse | None:
    if abs(piece.sweep) < 0.8 * WHOLE or piece.length > 16:
        return None
    ink = piece.trace.at(PLACES)
    free = _ellipse(ink[4:-4])
    if free is None or abs(_sweep(free, ink)) < WHOLE:
        return None
    choices = [Ellipse(free.centre, free.major, free.minor, snap_to_axes(free.axis)), free]
    if free.major < ROUND * free.minor:
        radius = (free.major + free.minor) / 2
        choices.insert(0, Ellipse(free.centre, radius, radius))
    return next((oval for oval in choices if _distance(oval, ink) <= STRAY), None)


def _ellipse(ink: Path) -> Ellipse | None:
    """The least-squares conic whose x² and y² terms sum to 2, a constraint that no rotation or shift changes."""
    mean = complex(ink.mean())
    z = ink - mean
    square = z * z
    terms = np.stack([square.real, square.imag, z.real, z.imag, np.ones(len(z))])
    a, b, c, d, e = np.linalg.solve(terms @ terms.T + 1e-12 * np.eye(5), terms @ np.abs(z) ** 2).tolist()
    stretch, pull = complex(a, b), complex(c, d) / 2
    if abs(stretch) > 0.998:
        return None
    centre = (pull + stretch * pull.conjugate()) / (1 - abs(stretch) ** 2)
    level = e + (centre * pull.conjugate()).real
    if level <= 0:
        return None
    major, minor = math.sqrt(level / (1 - abs(stretch))), math.sqrt(level / (1 + abs(stretch)))
    return Ellipse(mean + centre, major, minor, rect(1, phase(stretch) / 2))


def _on_unit_circle(oval: Ellipse, ink: Path) -> Path:
    local = (ink - oval.centre) / oval.axis
    return local.real / oval.major + 1j * local.imag / oval.minor


def _sweep(oval: Ellipse, ink: Path) -> float:
    rays = _on_unit_circle(oval, ink)
    return float(np.angle(rays[1:] * rays[:-1].conj()).sum())


def _distance(oval: Ellipse, ink: Path) -> float:
    """The greatest distance along a ray from the centre, which is never less than the true one."""
    reach = np.maximum(np.abs(_on_unit_circle(oval, ink)), 1e-9)
    return float(np.abs((ink - oval.centre) * (1 - 1 / reach)).max())
