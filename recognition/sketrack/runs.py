"""Runs of writing, and the outlines round them, found by geometry alone."""

from typing import NamedTuple

import numpy as np
import shapely

from recognition.ink.document import Box
from recognition.ink.geometry import Floats, Points, union

REACH = 1.5
"""The widest gap within a run, in heights of its tallest stroke so far."""
OUTLINE_STROKES = 4
CLOSED = (0.9, 1.4)
"""An outline's ink, as a share of the way round it. Less is open, and more is a scribble."""
_DIRECTIONS = np.exp(1j * np.linspace(0, 2 * np.pi, 16, endpoint=False)).view(np.float64).reshape(-1, 2)


class Run(NamedTuple):
    """Letters that were written one after another, close together, with no other ink between them."""

    strokes: list[int]
    box: Box
    outline: int | None
    """The longest stroke of the outline round it."""


def find_runs(lines: list[Points], letters: list[int]) -> list[Run]:
    """`letters` are strokes, in order. All others are walls."""
    counts = np.array([len(line) for line in lines])
    points, starts = np.concatenate(lines), np.cumsum(counts) - counts
    boxes = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)])[letters]
    is_wall = counts > 1
    is_wall[letters] = False
    walls = _Walls(np.flatnonzero(is_wall), points[np.repeat(is_wall, counts)], counts[is_wall])
    parted = walls.parting((boxes[:, :2] + boxes[:, 2:]) / 2)
    runs: list[list[int]] = []
    extents: list[Box] = []
    tallest = 0.0
    for place, (letter, box) in enumerate(zip(letters, boxes.tolist(), strict=True)):
        if not place or place in parted or _gap(box, extents[-1]) > REACH * tallest:
            runs.append([])
            extents.append(box)
            tallest = 0.0
        runs[-1].append(letter)
        extents[-1], tallest = union(extents[-1], box), max(tallest, box[3] - box[1])
    outlines = walls.round(np.array(extents).reshape(-1, 2, 2).mean(axis=1))
    return [Run(run, box, outlines.get(place)) for place, (run, box) in enumerate(zip(runs, extents, strict=True))]


def _gap(a: Box, b: Box) -> float:
    return max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3])


class _Walls(NamedTuple):
    """Their `points` are laid end to end."""

    strokes: np.ndarray
    points: Points
    counts: np.ndarray

    def parting(self, middles: Floats) -> set[int]:
        """The places of the `middles` that a wall parts from the one before."""
        if not len(self.counts) or len(middles) < 2:
            return set()
        steps = shapely.linestrings(np.stack([middles[:-1], middles[1:]], axis=1))
        walls = shapely.linestrings(self.points, indices=np.repeat(np.arange(len(self.counts)), self.counts))
        return set((shapely.STRtree(steps).query(walls, "intersects")[1] + 1).tolist())

    def round(self, middles: Floats) -> dict[int, int]:
        """By the places of the `middles` that lie in an outline, the longest stroke of the smallest such."""
        longest, reaches = self._outlines() if len(self.counts) else ([], np.zeros(0))
        if not longest:
            return {}
        right, bottom, left, top = reaches[:, :: len(_DIRECTIONS) // 4].T
        middle, outline = shapely.STRtree(shapely.box(-left, -top, right, bottom)).query(shapely.points(middles))
        inside = (middles[middle] @ _DIRECTIONS.T < reaches[outline]).all(axis=1)
        pairs = zip(
            reaches[outline[inside]].sum(axis=1), middle[inside].tolist(), outline[inside].tolist(), strict=True
        )
        return {place: longest[own] for _, place, own in sorted(pairs, reverse=True)}

    def _outlines(self) -> tuple[list[int], Floats]:
        """The fewest walls in a row that close, each with its longest and how far it reaches in each direction."""
        starts = np.cumsum(self.counts) - self.counts
        steps = np.append(0, np.hypot(*(self.points[1:] - self.points[:-1]).T))
        steps[starts] = 0
        lengths = np.add.reduceat(steps, starts)
        # Row k of the nth of these is about the walls from k to k + n.
        inks, reaches = [lengths], [np.maximum.reduceat(_DIRECTIONS @ self.points.T, starts, axis=1).T]
        for more in range(1, min(OUTLINE_STROKES, len(starts))):
            inks.append(inks[-1][:-1] + lengths[more:])
            reaches.append(np.maximum(reaches[-1][:-1], reaches[0][more:]))
        found, free = [], [True] * len(starts)
        for more, (ink, reach) in enumerate(zip(inks, reaches, strict=True)):
            way_round = 2 * np.pi * reach.mean(axis=1)  # of the convex hull, by Cauchy's formula
            for first in np.flatnonzero((CLOSED[0] * way_round < ink) & (ink < CLOSED[1] * way_round)).tolist():
                if all(free[own := slice(first, first + more + 1)]):
                    free[own] = [False] * (more + 1)
                    found.append((int(self.strokes[first + lengths[own].argmax()]), reach[first]))
        return [stroke for stroke, _ in found], np.array([reach for _, reach in found])
