"""Wire ink as pieces that each carry one signal, and junction dots. Lengths are in gate sizes."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from recognition.domains.circuit.netlist import BUBBLE
from recognition.domains.circuit.trace.parts import Part
from recognition.ink.boxes import Indices, Nearby
from recognition.ink.geometry import Floats
from recognition.ink.plane import Line, bounding_corners, spaced, travelled, unit_vector

STEP = 0.05
MOST_POINTS = 60_000
"""Beyond this the step grows, so that a tiny gate beside long wires cannot exhaust memory."""
HEADING = 6
"""The steps over which an end's direction is taken: enough to ignore a pen-down hook."""
HAIRPIN = 2.1
"""The turn, in radians, at which a wire is doubling back."""
FLICK = 0.55
"""A shorter leg at either end of a stroke is only the pen coming down or lifting."""
MOST_LEGS = 24
"""A stroke that doubles back more often is a scribble, and stays one piece."""
CUT = 3
"""The steps that are taken out on each side of a place where the user cuts a wire."""
SPECK, BLOT = 0.09, 0.45
"""Any mark smaller than the first is a dot, and so is a scribble smaller than the second."""


@dataclass(frozen=True)
class Bound:
    """The symbol, and perhaps the pin of it, that a placed wire's end names."""

    symbol: str
    pin: str | None


@dataclass
class Piece:
    symbol: str
    line: Line
    follows: bool = False
    """Whether the pen came straight from the piece before, turning back on itself."""
    bound: tuple[Bound | None, Bound | None] = (None, None)

    def end(self, side: int) -> tuple[complex, complex]:
        """The place of the first (0) or last (1) point, and the direction out of the wire there."""
        line = self.line[::-1] if side else self.line
        return complex(line[0]), unit_vector(complex(line[0] - line[min(HEADING, len(line) - 1)]))


@dataclass(frozen=True)
class Dot:
    symbol: str
    centre: complex
    radius: float
    deliberate: bool
    """A scribble or a ring. A mere speck may be a slip of the pen."""


class Samples:
    """The points of all pieces, with the piece and the direction of each."""

    def __init__(self, pieces: list[Piece]) -> None:
        counts = [len(piece.line) for piece in pieces]
        self.points: Line = np.concatenate([piece.line for piece in pieces] or [np.zeros(0, complex)])
        self.piece: Indices = np.repeat(np.arange(len(pieces)), counts)
        self.starts: Indices = np.concatenate([[0], np.cumsum(counts)]).astype(np.intp)
        index = np.arange(len(self.points))
        first, last = self.starts[self.piece], self.starts[self.piece + 1] - 1
        steps = self.points[np.minimum(index + 2, last)] - self.points[np.maximum(index - 2, first)]
        self.tangents: Line = steps / np.maximum(np.abs(steps), 1e-12)
        self.from_end: Indices = np.minimum(index - first, last - index)
        self.nearby = Nearby(self.points)
        self.lengths: Floats = np.array([np.abs(piece.line[1:] - piece.line[:-1]).sum() for piece in pieces], float)
        self.spans: Floats = np.array([abs(piece.line[-1] - piece.line[0]) for piece in pieces], float)
        follows = np.array([piece.follows for piece in pieces], bool)
        self.chain: Indices = np.cumsum(~follows)
        """For each piece, a number that it shares with those drawn in one go."""
        self.turning_back = np.column_stack([follows, np.roll(follows, -1)]).ravel()
        """For each end, whether the pen went on from it."""

    def around(self, indices: Indices, steps: int) -> Line:
        """A row for each point, of those up to `steps` before and after it on its piece."""
        first, last = self.starts[self.piece[indices], None], self.starts[self.piece[indices] + 1, None] - 1
        return self.points[np.clip(indices[:, None] + np.arange(-steps, steps + 1), first, last)]

    def turn(self, indices: Indices) -> Floats:
        """How far the wire bends at each point, in radians."""
        before, here, after = self.around(indices, HEADING - 2)[:, :: HEADING - 2].T
        return np.abs(np.angle((after - here) * (here - before).conj()))


def pieces_and_dots(inked: list[tuple[str, Line]]) -> tuple[list[Piece], list[Dot]]:
    lengths = [float(travelled(line)[-1]) for _, line in inked]
    step = max(STEP, sum(lengths) / MOST_POINTS)
    pieces, dots = [], []
    for (symbol, line), length in zip(inked, lengths, strict=True):
        low, high = bounding_corners(line)
        size = abs(high - low)
        scribbled = length > 1.9 * size
        if (
            size < SPECK * (1 + (length > 1.3 * size))
            or (size < BLOT and scribbled)
            or (size < 1.5 * BLOT and length > 4 * size)
        ):
            dots.append(Dot(symbol, (low + high) / 2, size / 2.8, scribbled and size > 0.04))
            continue
        line = spaced(line, step)
        if length > 1.02 * size:
            line, blots = _without_blots(line, step)
            dots += [Dot(symbol, centre, 0.08, True) for centre in blots]
            legs = _legs(line)
        else:
            legs = [line]
        pieces += [Piece(symbol, leg, follows=rank > 0) for rank, leg in enumerate(legs)]
    return pieces, dots


def _legs(line: Line) -> list[Line]:
    """A wire split where it doubles back, since each such turn is an end. A flick as the pen lifts is left off."""
    span = 3
    turns = (line[2 * span :] - line[span:-span]) * (line[span:-span] - line[: -2 * span]).conj()
    sharpness = np.abs(np.angle(turns))
    places = [0]
    for index in np.flatnonzero(sharpness > HAIRPIN).tolist():
        if sharpness[index] == sharpness[max(index - span, 0) : index + span + 1].max() and index >= places[-1]:
            places.append(index + span)
        if len(places) > MOST_LEGS:
            return [line]
    legs: list[Line] = []
    for start, stop in pairwise([*places, len(line) - 1]):
        legs.append(line[start : stop + 1])
        if len(legs) > 2 and (whole := _resumed(*legs[-3:])) is not None:
            legs[-3:] = [whole]
    for side, inner in ((0, 1), (-1, -2)):
        if len(legs) > 1 and len(legs[side]) * STEP < FLICK and 1.5 * len(legs[side]) < len(legs[inner]):
            del legs[side]
    return legs


def _resumed(forth: Line, back: Line, again: Line) -> Line | None:
    """The one wire that these legs are, if the pen only went back over it and then carried on."""
    gaps = np.abs(again - forth[-1])
    passing = int(gaps.argmin())
    if np.abs(forth[-2 * len(back) :] - back[-1]).min() > 0.12 or (gaps[passing] > 0.12 and passing < len(again) - 1):
        return None
    return np.concatenate([forth, again[passing + 1 :]])


def _without_blots(line: Line, step: float) -> tuple[Line, list[complex]]:
    """A wire with any dot that was scribbled without lifting the pen drawn in to its centre."""
    window = 12
    if len(line) <= window + 2 or step > STEP:
        return line, []
    windows = np.lib.stride_tricks.sliding_window_view(line, window)
    knotted = np.abs(windows - windows.mean(1, keepdims=True)).max(1) < 0.11
    if not knotted.any():
        return line, []
    inside = np.convolve(knotted, np.ones(window)) > 0
    edges = np.flatnonzero(np.diff(np.concatenate([[0], inside, [0]])))
    line, blots = line.copy(), []
    for start, stop in edges.reshape(-1, 2):
        centre = complex(line[start:stop].mean())
        offsets = line[start:stop] - centre
        # Going to and fro along the wire is a stutter, and only a knot with some breadth is a dot.
        if abs((offsets**2).sum()) < 0.8 * (np.abs(offsets) ** 2).sum():
            blots.append(centre)
        line[start:stop] = centre
    return spaced(line, step), blots


def severed(pieces: list[Piece], cuts: list[tuple[str, complex]]) -> list[Piece]:
    """Each cut is a wire's symbol and a place on it."""
    pieces = list(pieces)
    for symbol, place in cuts:
        own = [(np.abs(piece.line - place).min(), k) for k, piece in enumerate(pieces) if piece.symbol == symbol]
        if own:
            piece = pieces[index := min(own)[1]]
            at = int(np.abs(piece.line - place).argmin())
            if CUT < at < len(piece.line) - CUT - 1:
                halves = Piece(symbol, piece.line[: at - CUT + 1], piece.follows), Piece(symbol, piece.line[at + CUT :])
                pieces[index : index + 1] = halves
    return pieces


def cut_at_parts(pieces: list[Piece], samples: Samples, parts: list[Part]) -> list[Piece]:
    """Take off what overshoots into a gate, and split a wire that a gate or a bubble was drawn over."""
    if not pieces or not parts:
        return pieces
    dropped = np.zeros(len(samples.points), bool)
    radius = max(abs(complex(part.length, part.width)) for part in parts)
    mine, theirs = samples.nearby.pairs(np.array([part.centre for part in parts]), radius, 128)
    starts = np.searchsorted(mine, np.arange(len(parts) + 1))
    for index, part in enumerate(parts):
        near = np.sort(theirs[starts[index] : starts[index + 1]])
        inside = near[part.outside(samples.points[near]) < 0].tolist()
        for first, last in _runs(inside, samples.piece):
            at_start, at_end = samples.from_end[first] == 0, samples.from_end[last] == 0
            if at_start and at_end and first != last:
                continue
            if at_start or at_end:
                # The point of entry stays, so that the end still touches the gate.
                dropped[first + (not at_start) : last + bool(at_end)] = True
            elif _runs_through(part, complex(samples.points[first]), complex(samples.points[last])):
                dropped[first : last + 1] = True
    if not dropped.any():
        return pieces
    kept = []
    for index, piece in enumerate(pieces):
        gone = dropped[samples.starts[index] : samples.starts[index + 1]]
        if not gone.any() or any(piece.bound):
            kept.append(piece)
            continue
        edges = np.flatnonzero(np.diff(np.concatenate([[True], gone, [True]]))).reshape(-1, 2)
        lines = [piece.line[start:stop] for start, stop in edges if stop - start > 1]
        follows = piece.follows and bool(kept) and kept[-1].symbol == piece.symbol
        kept += [Piece(piece.symbol, line, follows and not rank) for rank, line in enumerate(lines)]
    return kept


def _runs(indices: list[int], piece: Indices) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for index in indices:
        if runs and runs[-1][1] == index - 1 and piece[index] == piece[index - 1]:
            runs[-1] = runs[-1][0], index
        else:
            runs.append((index, index))
    return runs


def _runs_through(part: Part, entry: complex, exit_: complex) -> bool:
    rear, front = sorted([part.local(entry), part.local(exit_)], key=lambda place: place.real)
    if part.kind == BUBBLE:
        return True
    return front.real - rear.real > 0.7 * part.length and abs(front - part.local(part.tip)) < 0.25 * part.width + STEP
