"""Splitting a block of writing into lines.

The valleys in the ink's profile from top to bottom come first, as they hold whenever a line was added
to. Lines too tight to leave a valley are then told apart by the pen's return to the left.
"""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from recognition.ink.geometry import Floats, Points

SLOPES = (0.0, -0.04, 0.04, -0.08, 0.08, -0.13, 0.13, -0.19, 0.19, -0.26, 0.26)
VALLEY = 0.55
"""A valley may hold this share of the ink of the lower peak beside it."""
LOOK = 6
"""Strokes after a return of the pen that must bear out a new line."""
BINS_A_LETTER, MAX_BINS = 8, 4000

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class _Block:
    """Each stroke's measures, once the block is levelled."""

    left: Floats
    right: Floats
    top: Floats
    bottom: Floats
    middle: Floats
    ink: Floats
    letter: float
    stacked: bool

    def letter_height(self, members: Mask) -> float:
        return _typical((self.bottom - self.top)[members], self.ink[members])

    def are_two_lines(self, upper: Mask, lower: Mask) -> bool:
        """As against a letter and its dot, bar or subscript, or the two halves of one sign."""
        if not upper.any() or not lower.any():
            return False
        sides = upper, lower
        small, large = sorted(self.letter_height(side) for side in sides)
        dashes = any(self.ink[side].sum() < 1.3 * (self.right - self.left)[side].sum() for side in sides)
        fewest = min(upper.sum(), lower.sum())
        if dashes or small <= (0.5 if fewest < 3 else 0.22) * max(large, self.letter):
            return False
        if fewest < 3 and small < 0.35 * (self.bottom - self.top)[upper | lower].max():
            return False
        above, below = (np.average(self.middle[side], weights=self.ink[side]) for side in sides)
        lefts, rights = [self.left[side].min() for side in sides], [self.right[side].max() for side in sides]
        narrower, wider = sorted(right - left for left, right in zip(lefts, rights, strict=True))
        if not self.stacked and self.ink.size < 4 and wider < 2 * large:
            return False  # an i, a colon or an exclamation mark
        gap = self.top[lower].min() - self.bottom[upper].max()
        if gap > 0.6 * large:
            return True
        if min(rights) - max(lefts) < 0.4 * narrower - 0.1 * small:
            return False
        if fewest < 3 and narrower < 1.6 * large:
            return bool(gap > 0.15 * large)
        # Several strokes on each side are no parts of letters, so their ascenders and descenders may mingle.
        return bool(below - above > (0.4 if fewest < 3 else 0.33) * (small + large))


def split_lines(strokes: list[Points], stacked: bool = False) -> list[list[Points]]:
    """The lines from the top down, each with its strokes in drawing order.

    `stacked` says that single characters are likely to stand one above another, as a transition's do.
    """
    if len(strokes) < 2:
        return [strokes]
    counts = np.array([len(stroke) for stroke in strokes])
    starts = np.cumsum(counts) - counts
    points = np.concatenate(strokes)
    x, y = (points - points.min(axis=0)).T
    heights = np.maximum.reduceat(y, starts) - np.minimum.reduceat(y, starts)
    if y.max() <= 1.25 * heights.max() or not heights.any():
        return [strokes]
    steps = np.hypot(np.diff(x, prepend=0), np.diff(y, prepend=0))
    steps[starts] = 0
    ink = np.add.reduceat(steps, starts)
    letter = _typical(heights, ink)
    width = max(letter / BINS_A_LETTER, (x.max() + y.max()) / MAX_BINS)

    along = np.cumsum(steps)
    places = np.linspace(0, along[-1], int(min(along[-1] / width, 100_000)) + 2)[1:]
    even_x, even_y = np.interp(places, along, x), np.interp(places, along, y)
    slopes = SLOPES if x.max() > 4 * letter else SLOPES[:1]
    slope = max(
        slopes,
        key=lambda slope: float(np.square(_profile(even_y - slope * even_x, width)).sum()) * (1 - abs(slope) / 4),
    )
    level, even = y - slope * x, even_y - slope * even_x
    top, bottom = np.minimum.reduceat(level, starts), np.maximum.reduceat(level, starts)
    middle = (np.add.reduceat(level * steps, starts) + letter * 1e-6 * top) / (ink + letter * 1e-6 + 1e-300)
    left, right = np.minimum.reduceat(x, starts), np.maximum.reduceat(x, starts)
    block = _Block(left, right, top, bottom, middle, ink + width * 1e-3, letter, stacked)

    cuts = _real_cuts(block, [even.min() + (valley + 0.5) * width for valley in _valleys(_profile(even, width))])
    rows = _with_marks_placed(block, np.searchsorted(cuts, middle), cuts, letter)
    bands: list[list[int]] = [[] for _ in range(len(cuts) + 1)]
    for index, row in enumerate(rows):
        bands[row].append(index)
    return [[strokes[index] for index in line] for band in bands if band for line in _at_returns(block, band)]


def _at_returns(block: _Block, band: list[int]) -> list[list[int]]:
    """Cuts a band where the pen goes back to the left and writes on, lower down."""
    lines: list[list[int]] = [[]]
    reach = -np.inf
    for place, index in enumerate(band):
        line = lines[-1]
        went_back = bool(line) and block.left[index] < min(reach - block.letter, (block.left[line[0]] + reach) / 2)
        if went_back and block.middle[index] > np.median(block.middle[line[-LOOK:]]) + 0.4 * block.letter:
            upper, lower = np.zeros((2, block.ink.size), dtype=np.bool_)
            upper[line[-2 * LOOK :]], lower[band[place : place + LOOK]] = True, True
            if block.are_two_lines(upper, lower):
                lines.append([])
                reach = -np.inf
        lines[-1].append(index)
        reach = max(reach, block.right[index])
    return lines


def _typical(values: Floats, weights: Floats) -> float:
    order = np.argsort(values)
    total = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(total, 0.6 * total[-1])]])


def _profile(heights: Floats, width: float) -> Floats:
    return np.bincount(((heights - heights.min()) / width).astype(np.int64)).astype(np.float64)


def _valleys(profile: Floats) -> list[int]:
    smooth = gaussian_filter1d(profile, BINS_A_LETTER / 6, mode="constant")
    valleys, found = find_peaks(-smooth, prominence=0)
    return [
        int(at)
        for at, depth in zip(valleys, found["prominences"], strict=True)
        if smooth[at] < VALLEY * (smooth[at] + depth)
    ]


def _real_cuts(block: _Block, cuts: list[float]) -> list[float]:
    """Joins the bands that are no lines of their own to a neighbour, the closest pair first."""
    while True:
        rows = np.searchsorted(cuts, block.middle)
        bands = [rows == row for row in range(len(cuts) + 1)]
        false = [
            (block.top[lower].min(initial=np.inf) - block.bottom[upper].max(initial=-np.inf), place)
            for place, (upper, lower) in enumerate(itertools.pairwise(bands))
            if not block.are_two_lines(upper, lower)
        ]
        if not false:
            return cuts
        # One at a time matters only among neighbours; a scribble has hundreds of bands.
        gaps = {place: -np.inf if np.isinf(gap) else gap for gap, place in false}
        joined = {p for p, gap in gaps.items() if gap < gaps.get(p - 1, np.inf) and gap <= gaps.get(p + 1, np.inf)}
        cuts = [cut for place, cut in enumerate(cuts) if place not in joined]


def _with_marks_placed(block: _Block, rows: NDArray[np.intp], cuts: list[float], letter: float) -> list[int]:
    """A dot, comma or underscore near a cut goes with the stroke before it, if that is close by."""
    placed = rows.tolist()
    for index in np.flatnonzero(block.bottom - block.top < 0.5 * letter).tolist():
        if index and abs(placed[index] - placed[index - 1]) == 1:
            cut = cuts[min(placed[index], placed[index - 1])]
            apart = max(block.left[index] - block.right[index - 1], block.left[index - 1] - block.right[index])
            if abs(block.middle[index] - cut) < 0.5 * letter and apart < letter:
                placed[index] = placed[index - 1]
    return placed
