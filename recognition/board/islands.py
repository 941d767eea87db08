"""A large board as islands of ink with clear space between them.

Each island is recognised alone, so a new stroke costs what its own island does, and changes no other.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet

from recognition.ink.geometry import Floats, Points

Indices = NDArray[np.intp]

SMALL_BOARD = 200
"""Strokes. A drawing of no more is one island, since all of it is context and it is quick anyway."""
SMALL_PART = 100
"""Nor is a part of no more divided further."""
GUTTER = 2.5
"""The least clear space between islands, in median strokes of either. In a labelled diagram those are letters."""
FEW = 20
"""Fewer strokes may be a label, or a node that its arrow stops short of, so they need twice the space."""


def find_islands(lines: list[Points], ties: Iterable[Sequence[int]] = ()) -> list[list[int]]:
    """The strokes of each island, in order. The strokes of each of `ties` stay together.

    The board is cut along clear rows and columns, and each part again.
    """
    if len(lines) <= SMALL_BOARD:
        return [list(range(len(lines)))]
    points, starts = np.concatenate(lines), np.cumsum([0, *map(len, lines[:-1])])
    low, high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    sizes = np.hypot(*(high - low).T)
    waiting, parts = [np.arange(len(lines))], []
    while waiting:
        part = waiting.pop()
        cuts = (_cut(part, low[:, axis], high[:, axis], sizes) for axis in (0, 1) if len(part) > SMALL_PART)
        if runs := next((runs for runs in cuts if len(runs) > 1), None):
            waiting += runs
        else:
            parts.append(part.tolist())
    return sorted(_tied(parts, ties))


def _cut(part: Indices, low: Floats, high: Floats, sizes: Floats) -> list[Indices]:
    order = part[np.argsort(low[part], kind="stable")]
    gaps = low[order[1:]] - np.maximum.accumulate(high[order[:-1]])
    places = np.flatnonzero(gaps > GUTTER * _median(sizes[part]))
    runs = np.split(order, places + 1)
    needed = np.array([GUTTER * _median(sizes[run]) * (1 + (len(run) < FEW)) for run in runs])
    return np.split(order, places[gaps[places] > np.maximum(needed[:-1], needed[1:])] + 1)


def _median(sizes: Floats) -> float:
    return float(np.partition(sizes, len(sizes) // 2)[len(sizes) // 2])


def _tied(parts: list[list[int]], ties: Iterable[Sequence[int]]) -> list[list[int]]:
    part_of = {stroke: number for number, part in enumerate(parts) for stroke in part}
    joined = DisjointSet(range(len(parts)))
    for strokes in ties:
        for stroke in strokes[1:]:
            joined.merge(part_of[strokes[0]], part_of[stroke])
    return [sorted(stroke for number in subset for stroke in parts[number]) for subset in joined.subsets()]
