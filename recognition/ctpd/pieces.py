"""Least-squares fits to each piece of a stroke on its own, all pieces of a batch at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from recognition.ctpd.carriers import Carrier, Round, Straight
from recognition.ctpd.primitives import Bezier
from recognition.ctpd.trace import Path, Trace
from recognition.ink.geometry import Floats

SAMPLES = 33
STEPS = np.linspace(0, 1, SAMPLES)
INNER = slice(2, -2)
"""A piece's ends hold hooks and rounded corners, so lines and circles are fitted without them."""

# Distances are shares of the stroke's size.
STRAY = 0.09
"""No fit is farther than this from the ink. Hooks and overshoots may be this share of the diagonal from the fit."""
CLOSE_FIT = 0.03
"""A cubic or a smoothed curve is this near to the ink."""
ARC_FIT = 0.008, 0.025, 0.17
"""Ends aside, an arc's ink is within the first of it, plus the less of these shares of its length and its radius."""
COARSE = 0.16
"""Samples farther apart than this may miss a detour of the ink."""
MAX_CUBICS = 1024


@dataclass(slots=True)
class Piece:
    """A stretch of ink between two cuts, and what it could be: a line or an arc on `carrier`, or else `curve`."""

    trace: Trace
    span: tuple[float, float]
    samples: Path
    start: complex
    end: complex
    tips: tuple[complex, complex]
    """The ends of the fit. A line's or an arc's are as far out as the ink goes, though a hook may double back."""
    carrier: Carrier | None = None
    curve: Bezier | None = None
    sweep: float = 0.0
    """How far the ink goes round its best circle, in radians."""
    error: float = 0.0
    """How far the ink is from the fit at most."""

    @property
    def length(self) -> float:
        return (self.span[1] - self.span[0]) * self.trace.length

    def smoothed(self) -> Bezier:
        """Cubics from end to end of the ink, as few as keep close to it."""
        count = max(2, math.ceil(abs(self.sweep) / 2), math.ceil(self.length))
        while True:
            count = min(count, MAX_CUBICS)
            if count <= 4 and self.length <= COARSE * (SAMPLES - 1):
                ink = self.samples
            else:
                ink = self.trace.at(np.linspace(*self.span, 8 * count + 1))
            controls, error = _spline(ink, count)
            if error <= CLOSE_FIT or count == MAX_CUBICS:
                self.error = error
                return Bezier(tuple(controls.tolist()))
            count += (count + 1) // 2


def fit_pieces(
    traces: Sequence[Trace], cuts: Sequence[Sequence[float]], lines: Sequence[Sequence[bool]]
) -> list[list[Piece]]:
    """For each stroke, its pieces between `cuts` (which include 0 and 1). `lines` says which were judged straight."""
    blocks = []
    for trace, places in zip(traces, cuts, strict=True):
        ends = np.array(places)[:, None]
        blocks.append(trace.at(ends[:-1] + (ends[1:] - ends[:-1]) * STEPS))
    ink = np.concatenate(blocks)
    fits = zip(ink, ink[:, 0].tolist(), ink[:, -1].tolist(), _lines(ink), _circles(ink), _cubics(ink), strict=True)
    strokes = []
    for trace, places, straight in zip(traces, cuts, lines, strict=True):
        pieces = []
        for index, is_line in enumerate(straight):
            samples, start, end, line, circle, (*controls, off_cubic) = next(fits)
            centre, radius, sweep, off_circle, off_inner, first, last = circle
            piece = Piece(trace, (places[index], places[index + 1]), samples, start, end, (start, end), sweep=sweep)
            length = piece.length
            arc_slack = ARC_FIT[0] + min(ARC_FIT[1] * length, ARC_FIT[2] * radius)
            if off_cubic < off_inner / 5:
                # Ink so steady that its leaving the circle is meant.
                arc_slack = ARC_FIT[0]
            if length > COARSE * (SAMPLES - 1):
                piece.curve = piece.smoothed()
            elif is_line and line[2] <= STRAY * trace.diagonal:
                piece.carrier, piece.error, piece.tips = Straight(line[0], line[1]), line[2], line[3:]
            elif 0.1 < abs(sweep) < 6 and off_circle <= STRAY and off_inner <= arc_slack:
                piece.carrier, piece.error = Round(centre, math.copysign(radius, sweep)), off_circle
                piece.tips = piece.carrier.nearest(first), piece.carrier.nearest(last)
            elif off_cubic <= CLOSE_FIT:
                piece.curve, piece.error = Bezier((start, *controls, end)), off_cubic
            else:
                piece.curve = piece.smoothed()
            pieces.append(piece)
        strokes.append(pieces)
    return strokes


def _lines(ink: Path) -> list[tuple[complex, complex, float, complex, complex]]:
    """Total least squares: a point, the direction, the greatest distance, and the two tips."""
    mean = ink[:, INNER].mean(1)
    offsets = ink - mean[:, None]
    direction = np.exp(0.5j * np.angle((offsets[:, INNER] ** 2).sum(1)))
    direction *= np.where(((ink[:, -1] - ink[:, 0]) / direction).real < 0, -1, 1)
    local = offsets * direction.conj()[:, None]
    tips = mean + direction * local.real.min(1), mean + direction * local.real.max(1)
    return list(zip(*(column.tolist() for column in (mean, direction, np.abs(local.imag).max(1), *tips)), strict=True))


def _circles(ink: Path) -> list[tuple[complex, float, float, float, float, complex, complex]]:
    """Kåsa's fit: centre, radius, sweep, the greatest distance with and without the ends, and the outermost ink."""
    mean = ink[:, INNER].mean(1)
    offsets = ink - mean[:, None]
    inner = offsets[:, INNER]
    squares = inner.real**2 + inner.imag**2
    spread, skew, pull = squares.sum(1), (inner * inner).sum(1), (inner * squares).sum(1)
    determinant = spread**2 - np.abs(skew) ** 2
    flat = determinant <= 1e-9 * spread**2
    centre = (pull * spread - pull.conj() * skew) / np.where(flat, 1, determinant)
    rays = offsets - centre[:, None]
    reach = np.abs(rays)
    radius = reach[:, INNER].mean(1)
    turned = np.zeros(ink.shape)
    turned[:, 1:] = np.angle(rays[:, 1:] * rays[:, :-1].conj()).cumsum(1)
    sweep = np.where(flat, 0, turned[:, -1])
    rows, onward = np.arange(len(ink)), turned * np.sign(sweep)[:, None]
    outermost = ink[rows, onward.argmin(1)], ink[rows, onward.argmax(1)]
    error = np.abs(reach - radius[:, None])
    columns = mean + centre, radius, sweep, error.max(1), error[:, INNER].max(1), *outermost
    return list(zip(*(column.tolist() for column in columns), strict=True))


def _cubics(ink: Path) -> list[tuple[complex, complex, float]]:
    """The two inner control points of a cubic between the ink's ends, and the greatest distance."""
    start, end = ink[:, :1], ink[:, -1:]
    offsets, chord = ink[:, ::2] - start, end - start
    t = np.broadcast_to(STEPS[::2], offsets.shape)
    for _ in range(3):
        s = 1 - t
        u, v = 3 * s * s * t, 3 * s * t * t
        rest = offsets - t * t * t * chord
        uu, uv, vv, ur, vr = (product.sum(1, keepdims=True) for product in (u * u, u * v, v * v, u * rest, v * rest))
        determinant = uu * vv - uv * uv + 1e-12
        b, c = (vv * ur - uv * vr) / determinant, (uu * vr - uv * ur) / determinant
        miss = rest - u * b - v * c
        # A cubic's parameter is not its arc length: slide each sample to the nearest point, and fit again.
        speed = 3 * (s * s * b + 2 * s * t * (c - b) + t * t * (chord - c))
        slide = (miss * speed.conj()).real / (speed.real**2 + speed.imag**2 + 1e-12)
        t = (t + (1.5 * slide).clip(-0.06, 0.06)).clip(0, 1)
    handles = (start + b)[:, 0].tolist(), (start + c)[:, 0].tolist()
    return list(zip(*handles, np.abs(miss).max(1).tolist(), strict=True))


def _spline(ink: Path, count: int) -> tuple[Path, float]:
    """Control points of `count` cubics that join smoothly, and their greatest distance from evenly spaced ink."""
    if len(ink) == SAMPLES:
        solve, trace = _spline_matrices(count)
        controls = solve @ ink
        return controls, float(np.abs(trace @ controls - ink).max())
    knots, handles = ink[::8], np.gradient(ink[::2])[::4] * (4 / 3)
    cubics = np.stack([knots[:-1], knots[:-1] + handles[:-1], knots[1:] - handles[1:], knots[1:]], 1)
    drawn = cubics @ _bernstein(np.arange(8) / 8).T
    return np.append(cubics[:, :3], ink[-1]), float(np.abs(drawn.ravel() - ink[:-1]).max())


def _bernstein(t: Floats) -> Floats:
    return np.stack([(1 - t) ** 3, 3 * (1 - t) ** 2 * t, 3 * (1 - t) * t**2, t**3], 1)


@cache
def _spline_matrices(count: int) -> tuple[Path, Path]:
    """From `SAMPLES` points to the least-squares control points with the same ends, and from those back."""
    trace = np.zeros((SAMPLES, 3 * count + 1))
    index = np.minimum((STEPS * count).astype(int), count - 1)
    np.put_along_axis(trace, 3 * index[:, None] + np.arange(4), _bernstein(STEPS * count - index), 1)
    # The handles are free, and each inner knot lies midway between its two.
    smooth = np.eye(3 * count + 1)
    knots = np.arange(3, 3 * count, 3)
    smooth[knots] = (smooth[knots - 1] + smooth[knots + 1]) / 2
    free = smooth[:, np.arange(3 * count + 1) % 3 != 0]
    ends = np.zeros((3 * count + 1, SAMPLES))
    ends[0, 0] = ends[-1, -1] = 1
    solve = ends + free @ np.linalg.pinv(trace @ free) @ (np.eye(SAMPLES) - trace @ ends)
    return solve.astype(np.complex128), trace.astype(np.complex128)
