"""Runs of writing, and the outlines round them, found by geometry alone."""

from typing import NamedTuple

import numpy as np
import shapely

from recognition.ink.corrections import Group
from recognition.ink.document import Box
from recognition.ink.geometry import Floats, Points, union

REACH = 1.0
"""The widest gap within a run, in heights of its tallest stroke so far."""
OUTLINE_STROKES = 4
CLOSED = (0.9, 1.4)
"""An outline's ink, as a share of the way round it. Less is open, and more is a scribble."""
ROUND = 0.84
"""An outline's area, as a share of a circle's that is as far round. Only its writing tells what so round a node is."""
_TURN = 2 * np.pi / 16
_DIRECTIONS = np.exp(1j * _TURN * np.arange(16)).view(np.float64).reshape(-1, 2)


class Run(NamedTuple):
    """Letters that were written one after another, close together, with no other ink among them."""

    strokes: list[int]
    box: Box
    outline: Group
    """The strokes of the outline round it, if any."""


def find_runs(lines: list[Points], letters: list[int]) -> list[Run]:
    """`letters` are strokes, in order, and all others are walls.

    Writing that a wall gets into is in no run, and nor is that in a round outline.
    """
    counts = np.array([len(line) for line in lines])
    points, starts = np.concatenate(lines), np.cumsum(counts) - counts
    boxes = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)])
    middles, is_wall = (boxes[:, :2] + boxes[:, 2:]) / 2, counts > 1
    is_wall[letters] = False
    walls = _Walls(np.flatnonzero(is_wall), points[np.repeat(is_wall, counts)], counts[is_wall])
    parted = walls.parting(middles[letters])
    runs: list[list[int]] = []
    extents: list[Box] = []
    tallest, left_out = 0.0, set()
    for place, (letter, box) in enumerate(zip(letters, boxes[letters].tolist(), strict=True)):
        if not place or _gap(box, extents[-1]) > REACH * tallest:
            runs.append([])
            extents.append(box)
            tallest = 0.0
        elif place in parted:
            left_out.add(len(runs) - 1)
        runs[-1].append(letter)
        extents[-1], tallest = union(extents[-1], box), max(tallest, box[3] - box[1])
    corners = np.array(extents)
    run, _ = shapely.STRtree(shapely.box(*boxes[is_wall].T)).query(shapely.box(*corners.T), "contains")
    left_out.update(run.tolist())
    outlines = walls.outlines_at((corners[:, :2] + corners[:, 2:]) / 2)
    left_out.update(place for place, outline in outlines.items() if not outline)
    return [Run(runs[k], extents[k], outlines.get(k, ())) for k in range(len(runs)) if k not in left_out]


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

    def outlines_at(self, middles: Floats) -> dict[int, Group]:
        """By the place of each middle in an outline, the strokes of the smallest such, or none if it is round."""
        groups, reaches = self._outlines() if len(self.counts) else ([], np.zeros(0))
        if not groups:
            return {}
        right, bottom, left, top = reaches[:, :: len(_DIRECTIONS) // 4].T
        middle, outline = shapely.STRtree(shapely.box(-left, -top, right, bottom)).query(shapely.points(middles))
        inside = (middles[middle] @ _DIRECTIONS.T < reaches[outline]).all(axis=1)
        sides = (np.roll(reaches, 1, axis=1) + np.roll(reaches, -1, axis=1) - 2 * np.cos(_TURN) * reaches) / np.sin(
            _TURN
        )
        ways_round = sides.sum(axis=1)
        angular = (2 * np.pi * (sides * reaches).sum(axis=1) < ROUND * ways_round**2).tolist()
        pairs = zip(ways_round[outline[inside]], middle[inside].tolist(), outline[inside].tolist(), strict=True)
        return {place: groups[own] * angular[own] for _, place, own in sorted(pairs, reverse=True)}

    def _outlines(self) -> tuple[list[Group], Floats]:
        """The fewest walls in a row that close, and how far each such outline reaches in each direction."""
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
            way_round = _TURN * reach.sum(axis=1)  # of the convex hull, by Cauchy's formula
            for first in np.flatnonzero((CLOSED[0] * way_round < ink) & (ink < CLOSED[1] * way_round)).tolist():
                if all(free[own := slice(first, first + more + 1)]):
                    free[own] = [False] * (more + 1)
                    found.append((tuple(self.strokes[own].tolist()), reach[first]))
        return [group for group, _ in found], np.array([reach for _, reach in found])
