"""Which strokes meet end to end, and in what order they make an outline."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from recognition.ink.plane import dot

GAP, GAP_SHARE = 0.12, 0.3
"""Two ends meet within this share of the larger stroke's size, if that is within this share of the shorter's length."""
SIDE_BY_SIDE = 0.98
"""The cosine past which two ends point the same way, as those of a double line do, and are not meant to meet."""
NEIGHBOURS = 6
"""The ends that each end is tried against."""


class Open(NamedTuple):
    """A stroke that does not close on itself. `outwards` are the directions in which its two ends point."""

    ends: tuple[complex, complex]
    outwards: tuple[complex, complex]
    size: float
    length: float


class Chain(NamedTuple):
    """Each stroke's index, and whether the outline runs through it backwards."""

    links: list[tuple[int, bool]]
    closed: bool


def chains(strokes: Sequence[Open]) -> list[Chain]:
    """Those of two strokes or more."""
    partners, seen, found = _partners(strokes), set[int](), []
    # End 2i is the start of stroke i, and 2i + 1 its end. Loose ends go first, so that what is left are rings.
    for first in sorted(range(2 * len(strokes)), key=lambda end: end in partners):
        links, end = [], first
        while end >= 0 and end // 2 not in seen:
            seen.add(end // 2)
            links.append((end // 2, bool(end % 2)))
            end = partners.get(end ^ 1, -1)
        if len(links) > 1:
            found.append(Chain(links, end == first))
    return found


def _partners(strokes: Sequence[Open]) -> dict[int, int]:
    """The nearest pairs first. Where three ends meet, one is left over."""
    if len(strokes) < 2:
        return {}
    ends = np.array([(end.real, end.imag) for stroke in strokes for end in stroke.ends])
    gaps, nearest = KDTree(ends).query(ends, min(NEIGHBOURS + 1, len(ends)))
    pairs = []
    for one, (row, others) in enumerate(zip(gaps.tolist(), nearest.tolist(), strict=True)):
        for gap, other in zip(row, others, strict=True):
            a, b = strokes[one // 2], strokes[other // 2]
            near = gap <= min(GAP * max(a.size, b.size), GAP_SHARE * min(a.length, b.length))
            if near and one // 2 != other // 2 and dot(a.outwards[one % 2], b.outwards[other % 2]) < SIDE_BY_SIDE:
                pairs.append((gap, one, other))
    partners: dict[int, int] = {}
    for _, one, other in sorted(pairs):
        if one not in partners and other not in partners:
            partners[one], partners[other] = other, one
    return partners
