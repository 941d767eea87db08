"""Candidate corners from the straw graph (§4.1, eq. 1)."""

from collections.abc import Sequence

import numpy as np

from recognition.ctpd.trace import LAST, Path, Trace
from recognition.ink.geometry import Floats, Points

REACH = 2
"""Points on each side that a straw spans."""
ENTRY = 0.995
"""The walk enters a dip below this straw value."""


def straws(paths: Path) -> Floats:
    """Chord over arc length at each point of resampled strokes (..., COUNT). A straight run is 1, as are the ends."""
    values = np.ones(paths.shape)
    values[..., REACH:-REACH] = np.abs(paths[..., 2 * REACH :] - paths[..., : -2 * REACH]) / (2 * REACH)
    return values


def walk(values: Sequence[float]) -> list[int]:
    """The lowest point of each dip. A dip ends where the graph has climbed to eq. 1's exit value."""
    found = []
    lowest, leave, place = ENTRY, 2.0, -1
    for index, value in enumerate(values):
        if value < lowest:
            lowest, leave, place = value, 0.4 * value + 0.6, index
        elif value >= leave:
            # A dip that is entered on the way out of a deeper one has no minimum of its own.
            if place == 0 or values[place - 1] >= lowest:
                found.append(place)
            lowest, leave, place = ENTRY, 2.0, -1
    return found if place < 0 else [*found, place]


def candidates(points: Points) -> list[float]:
    """Where a stroke may have corners, as fractions of its arc length."""
    trace = Trace.of(points)
    return [round(index / LAST, 4) for index in walk(straws(trace.resampled()).tolist())] if trace.size else []
