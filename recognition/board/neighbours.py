"""Which strokes may be near each other, by their boxes. Distances are relative to the two strokes' own sizes.

A stroke's shortlist is the best few under a key that depends on the pair alone. So it is the same whatever else is
on the page, and new ink changes only the shortlists whose worst key it beats.
"""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from recognition.ink.geometry import Floats, Points

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

SHORTLIST = 22
REACH = 6.0
"""Strokes further apart than this many times the larger one's size never see each other."""
TILE = 128
"""Strokes whose shortlists are made together, so that a large page is not compared all with all."""


@dataclass(frozen=True)
class Shortlists:
    listed: Indices
    """(strokes, SHORTLIST), padded with the stroke itself."""
    worst: Floats
    """The key that a new stroke must beat to be listed. Infinite while a list has room."""


def sizes_of(boxes: Floats) -> Floats:
    """The diagonals of (n, 4) boxes."""
    return np.hypot(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1])


def hull_of(boxes: Floats) -> Floats:
    """(1, 4): the box round them all."""
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])[None]


def box_gaps(first: Floats, second: Floats) -> Floats:
    """(n, m) distances between two lists of boxes."""
    across = np.maximum(np.maximum(second[:, 0] - first[:, 2:3], first[:, 0:1] - second[:, 2]), 0)
    down = np.maximum(np.maximum(second[:, 1] - first[:, 3:4], first[:, 1:2] - second[:, 3]), 0)
    return np.sqrt(across * across + down * down)


def shape_of(line: Points) -> shapely.Geometry:
    return shapely.linestrings(line) if np.ptp(line, axis=0).any() else shapely.points(line[0])


def within(reach: Floats, first: Indices, second: Indices, lines: list[Points], boxes: Floats) -> Flags:
    """Whether the ink of each pair of strokes comes within that pair's `reach`."""
    found = np.maximum(boxes[first, :2] - boxes[second, 2:], boxes[second, :2] - boxes[first, 2:]).max(axis=1) <= reach
    near = np.flatnonzero(found)
    shapes = {row: shape_of(lines[row]) for row in {*first[near].tolist(), *second[near].tolist()}}
    found[near] = [shapely.dwithin(shapes[first[n]], shapes[second[n]], reach[n]) for n in near]
    return found


def remoteness(gaps: Floats, mine: Floats, theirs: Floats) -> Floats:
    """Large strokes count from further off, or a box would be hidden from its label by the other letters."""
    return (gaps + 0.05 * mine) / np.sqrt(theirs + 0.2 * mine + 1e-30)


def keys_of(boxes: Floats, rows: Indices, columns: Indices) -> Floats:
    """(rows, columns): the lower, the better a neighbour. Infinite beyond reach."""
    first, second = boxes[rows], boxes[columns]
    gaps, mine, theirs = box_gaps(first, second), sizes_of(first)[:, None], sizes_of(second)
    # Boxes that overlap have no gap, so their corners break the tie.
    offsets = abs(first[:, 0:1] - second[:, 0]) + 1.1 * abs(first[:, 1:2] - second[:, 1])
    keys = remoteness(gaps + 0.02 * offsets, mine, theirs)
    keys[(gaps >= REACH * np.maximum(mine, theirs)) | (rows[:, None] == columns)] = np.inf
    return keys


def shortlists(boxes: Floats, rows: Indices) -> Shortlists:
    """Of these rows, among all the boxes."""
    listed, worst = np.repeat(rows[:, None], SHORTLIST, axis=1), np.full(len(rows), np.inf)
    for places in _tiles(boxes[rows]):
        tile = rows[places]
        columns = _within_reach(boxes, tile) if len(boxes) > 2 * TILE else np.arange(len(boxes))
        keys = keys_of(boxes, tile, columns)
        count = min(SHORTLIST, len(columns))
        best = keys.argpartition(count - 1, axis=1)[:, :count]
        keys = np.take_along_axis(keys, best, axis=1)
        listed[places, :count] = np.where(np.isfinite(keys), columns[best], tile[:, None])
        if count == SHORTLIST:
            worst[places] = keys.max(axis=1)
    return Shortlists(listed, worst)


def _tiles(boxes: Floats) -> list[Indices]:
    if len(boxes) <= 2 * TILE:
        return [np.arange(len(boxes))] if len(boxes) else []
    return np.array_split(KDTree(boxes).indices, len(boxes) // TILE)


def _within_reach(boxes: Floats, tile: Indices) -> Indices:
    """The strokes that could be on a shortlist of the tile: no others can beat those that it has within itself."""
    own, sizes = boxes[tile], sizes_of(boxes)
    gaps = box_gaps(hull_of(own), boxes)[0]
    largest, bound = sizes[tile].max(), np.inf
    if len(tile) > SHORTLIST:
        bound = np.partition(keys_of(boxes, tile, tile), SHORTLIST - 1, axis=1)[:, SHORTLIST - 1].max()
    able = (gaps < REACH * np.maximum(largest, sizes)) & (gaps <= bound * np.sqrt(sizes + 0.2 * largest + 1e-30))
    able[tile] = True
    return np.flatnonzero(able)
