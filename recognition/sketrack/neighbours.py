"""The sparse neighbour graph (the job of the paper's quadtree and eq. 3).

A cheap test on boxes makes a shortlist for each stroke, and distances between the strokes themselves
choose from it. Nothing here has a unit: all is relative to the sizes of the strokes concerned.
"""

import math
import statistics

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from recognition.ink.geometry import Floats, Points

SAMPLES = 32
_EVEN = np.linspace(0, 1, SAMPLES)
# Denser towards the ends, where a long arrow has its small barb.
PLACES = 0.3 * _EVEN + 0.7 * (1 - np.cos(np.pi * _EVEN)) / 2
ANCHORS = [0, 8, 12, 15, 19, 23, 31]
SPACED = [0, 5, 8, 11, 13, 15, 18, 20, 23, 26, 31]
SHORTLIST = 36
NEIGHBOURS = 16
REACH = 4.0
"""Strokes further apart than this many times the larger one's size never see each other."""
TILE = 192

Samples = NDArray[np.float32]
"""(strokes, SAMPLES, 2)"""
Indices = NDArray[np.intp]


def sample(lines: list[Points]) -> Floats:
    """(lines, SAMPLES, 2). All lines are laid along one axis, each one long, and read off at once."""
    counts = np.array([len(line) for line in lines])
    points, starts = np.concatenate(lines), np.cumsum(counts) - counts
    steps = np.hypot(*np.diff(points, axis=0, prepend=0).T)
    steps[starts] = 0
    lengths = np.add.reduceat(steps, starts)
    steps /= np.repeat(np.where(lengths > 0, lengths, 1), counts)
    steps[starts] = 1
    along = np.cumsum(steps)
    first, last = along[starts, None], along[starts + counts - 1, None]
    places = np.minimum(first + PLACES * (last - first), last)
    return np.stack([np.interp(places, along, points[:, axis]) for axis in (0, 1)], axis=2)


def frame(samples: Floats) -> tuple[Floats, float]:
    """An origin on the ink, and about the median size of its strokes. The page has no part in either.

    The size is a power of two, so one more stroke seldom changes the others' numbers, or the keys made from them.
    """
    sizes = np.hypot(np.ptp(samples[..., 0], axis=1), np.ptp(samples[..., 1], axis=1))
    if not sizes.any():
        return samples[0, 0], float(np.ptp(samples[:, 0], axis=0).max()) or 1.0
    # The second term keeps the squares of coordinates finite, whatever is drawn.
    unit = max(statistics.median(sizes[sizes > 0].tolist()), 1e-9 * float(np.abs(samples - samples[0, 0]).max()))
    return samples[0, 0], 2.0 ** round(math.log2(unit))


def normalise(samples: Floats) -> Samples:
    """The ink in its own frame, where float32 is exact enough."""
    origin, unit = frame(samples)
    return ((samples - origin) / unit).astype(np.float32)


def shortlist(samples: Samples) -> Indices:
    """(strokes, SHORTLIST) strokes that may be near each one, padded with the stroke itself."""
    count = len(samples)
    low, high = samples.min(axis=1), samples.max(axis=1)
    sizes = np.linalg.norm(high - low, axis=1)
    anchors = samples[:, ANCHORS]
    found = np.repeat(np.arange(count)[:, None], SHORTLIST, axis=1)
    for rows, columns in _tiles(anchors):
        x, y = anchors[rows, :, 0].T[:, :, None], anchors[rows, :, 1].T[:, :, None]
        across = np.maximum(np.maximum(low[columns, 0] - x, x - high[columns, 0]), 0)
        down = np.maximum(np.maximum(low[columns, 1] - y, y - high[columns, 1]), 0)
        gaps = np.sqrt((across * across + down * down).min(axis=0))
        mine, theirs = sizes[rows, None], sizes[None, columns]
        # Large strokes count from further off, or a box would be hidden from its label by the letters.
        keys = (gaps + 0.05 * mine) / np.sqrt(theirs + 0.2 * mine + 1e-6)
        keys[np.abs(rows[:, None] - columns) == 1] *= 0.25
        keys[(gaps > REACH * np.maximum(mine, theirs)) | (rows[:, None] == columns)] = np.inf
        order = np.argsort(keys, axis=1)[:, :SHORTLIST]
        usable = np.isfinite(np.take_along_axis(keys, order, axis=1))
        found[rows, : order.shape[1]] = np.where(usable, columns[order], rows[:, None])
    return found


def _tiles(anchors: Samples) -> list[tuple[Indices, Indices]]:
    """Groups of strokes, each with the strokes around it, so that a large drawing is not compared all with all."""
    count, each = anchors.shape[:2]
    everything = np.arange(count)
    if count <= 2 * TILE:
        return [(everything, everything)]
    tree = KDTree(anchors.reshape(-1, 2))
    order = KDTree(anchors.mean(axis=1)).indices
    tiles = []
    for rows in np.array_split(order, count // (TILE // 2)):
        near = tree.query(anchors[rows][:, ::3].reshape(-1, 2), k=3 * SHORTLIST)[1]
        tiles.append((rows, np.union1d(near // each, rows)))
    return tiles


def choose_neighbours(ink: NDArray[np.float32], sizes: NDArray[np.float32], listed: Indices) -> Indices:
    """(strokes, NEIGHBOURS) from the shortlist: the nearest to the whole stroke, and to each of its ends.

    `ink` is (2, SAMPLES, strokes).
    """
    own, (x, y) = np.arange(len(listed))[:, None], ink[:, ANCHORS, :, None]
    their_x, their_y = ink[:, SPACED].take(listed, axis=2)
    squares = np.array(
        [(np.square(their_x - a) + np.square(their_y - b)).min(axis=0) for a, b in zip(x, y, strict=True)]
    )
    gaps, mine = np.sqrt([squares.min(axis=0), squares[0], squares[-1]]), sizes[:, None]
    keys = (gaps + 0.03 * mine) * (
        np.where(abs(listed - own) == 1, 0.4, 1) / np.sqrt(sizes[listed] + 0.2 * mine + 1e-6)
    )
    whole, start, end = np.where(listed == own, np.inf, keys).argsort(kind="stable").argsort()
    merit = np.minimum(whole, 2.5 * np.minimum(start, end) + 0.25) + 0.001 * whole
    return listed[own, merit.argsort()[:, :NEIGHBOURS]]
