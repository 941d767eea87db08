"""Circles and ellipses, for a stroke that is one curve and goes most of the way round."""

import math
from cmath import phase, rect

import numpy as np

from recognition.ctpd.pieces import STRAY, Piece
from recognition.ctpd.primitives import Ellipse
from recognition.ctpd.snap import snap_to_axes
from recognition.ctpd.trace import PLACES, Path
from recognition.ink.geometry import Floats

WHOLE = math.radians(300)
"""Ink that goes this far round is a whole circle or ellipse."""
ROUND = 1.3
"""An ellipse with a smaller ratio of its radii is a circle."""
TAIL = 0.25
"""How far, as a share of the stroke's size, the pen may curl away from an oval that it has gone all round."""


def fit_oval(piece: Piece) -> Ellipse | None:
    if abs(piece.sweep) < 0.8 * WHOLE or piece.length > 16:
        return None
    ink = piece.trace.at(PLACES)
    # A hook, or an overshoot that curls inwards, would drag the fit: leave out more of the ends until one holds.
    for body in (ink[4:-4], ink[4:-18], ink[18:-4]):
        free = _ellipse(body)
        if free is None or abs(_sweep(free, ink)) < WHOLE:
            return None
        choices = [Ellipse(free.centre, free.major, free.minor, snap_to_axes(free.axis)), free]
        if free.major < ROUND * free.minor:
            radius = (free.major + free.minor) / 2
            choices.insert(0, Ellipse(free.centre, radius, radius))
        for oval in choices:
            off = _distances(oval, ink)
            if off.max() <= STRAY:
                return oval
            tidy = off[18:-18].max() <= STRAY * piece.trace.diagonal and off.max() <= TAIL
            if tidy and _covered(oval, ink[off <= STRAY]):
                return oval
    return None


def _covered(oval: Ellipse, near: Path) -> bool:
    """Whether the ink that is near the oval goes all the way round it, but for a small gap."""
    angles = np.sort(np.angle(_on_unit_circle(oval, near)))
    return len(near) > 0 and bool(np.sort(np.diff(angles, append=angles[0] + math.tau))[-2:].sum() < 0.6)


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
    local.real, local.imag = local.real / oval.major, local.imag / oval.minor
    return local


def _sweep(oval: Ellipse, ink: Path) -> float:
    rays = _on_unit_circle(oval, ink)
    return float(np.angle(rays[1:] * rays[:-1].conj()).sum())


def _distances(oval: Ellipse, ink: Path) -> Floats:
    """Along rays from the centre, so never less than the true distances."""
    reach = np.maximum(np.abs(_on_unit_circle(oval, ink)), 1e-9)
    return np.abs((ink - oval.centre) * (1 - 1 / reach))
