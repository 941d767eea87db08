"""Fractions written over and under a bar, moved into one line so that they read `(a + b)/2`."""

import numpy as np

from recognition.ink.geometry import Floats, Points, bounds, length

MAX_STROKES = 200
"""Larger blocks are paragraphs or scribbles, and are not searched."""


def in_line(strokes: list[Points]) -> list[Points]:
    """The same strokes if there is no fraction. Only the widest one is rewritten, and only in a block of one line."""
    if not 3 <= len(strokes) <= MAX_STROKES:
        return strokes
    starts = np.cumsum([0, *map(len, strokes[:-1])])
    points = np.concatenate(strokes)
    low, high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    (widths, heights), (xs, ys) = (high - low).T, (low + high).T / 2
    bar = int(np.argmax(np.where(heights < 0.2 * widths, widths, 0)))
    letter = float(np.sort(heights)[-1 - len(strokes) // 4])
    if heights[bar] >= 0.2 * widths[bar] or widths[bar] < 1.5 * letter or length(strokes[bar]) > 1.25 * widths[bar]:
        return strokes
    slack = 0.3 * letter
    before, after = xs < low[bar, 0] - slack, xs > high[bar, 0] + slack
    within = ~before & ~after & (np.arange(len(strokes)) != bar)
    over, under = within & (ys < ys[bar]), within & (ys > ys[bar])
    if not all(side.any() and heights[side].max() > 0.4 * letter for side in (over, under)):
        return strokes
    # Letters cross a t's bar, and an underlined heading has no neighbours level with its line.
    crossing = within & (low[:, 1] < low[bar, 1] - slack) & (high[:, 1] > high[bar, 1] + slack)
    beside = (before | after) & (heights > 0.4 * letter)
    if crossing.any() or (beside.any() and np.abs(ys[beside] - ys[bar]).max() > 1.1 * letter):
        return strokes
    if (
        not beside.any()
        and min(over.sum(), under.sum()) > 4
        and ys[bar] - high[over, 1].max() < 0.5 * (low[under, 1].min() - ys[bar])
    ):
        return strokes

    def taken(mask: np.ndarray) -> list[Points]:
        return [strokes[index] for index in np.flatnonzero(mask)]

    slash = np.array([[0.3, -0.75], [-0.3, 0.75]]) * letter
    parts = [*_bracketed(taken(over), letter), [slash], *_bracketed(taken(under), letter)]
    line, x = taken(before), float(low[bar, 0])
    for part in parts:
        left, top, right, bottom = bounds(part)
        line += [stroke + np.array([x - left, ys[bar] - (top + bottom) / 2]) for stroke in part]
        x += right - left + 0.25 * letter
    return line + [stroke + np.array([x - high[bar, 0], 0]) for stroke in taken(after)]


def _bracketed(part: list[Points], letter: float) -> list[list[Points]]:
    left, top, right, bottom = bounds(part)
    # A sum has two terms and a sign.
    if len(part) < 3 or right - left < 2.5 * (bottom - top):
        return [part]
    heights: Floats = np.linspace(-1, 1, 12)
    opening = np.column_stack([0.45 * heights**2, heights]) * 0.65 * max(letter, bottom - top)
    return [[opening], part, [opening * (-1, 1)]]
