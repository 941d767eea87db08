"""Joining the strokes that are in diagrams into groups: by the network's links, then by what stands near."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recognition.board.neighbours import Flags, Indices, box_gaps, hull_of, sizes_of
from recognition.board.settings import SETTINGS
from recognition.board.told import Groups
from recognition.ink.components import leaders
from recognition.ink.geometry import Floats

NEAREST = 4
"""The groups that a stray tries in one round."""


@dataclass(frozen=True)
class Links:
    """Pairs of near strokes, each listed once, and the log-odds that the two belong together."""

    first: Indices
    second: Indices
    odds: Floats

    @staticmethod
    def between(rows: Indices, near: Indices, odds: np.ndarray) -> list["Links"]:
        """One for each column of `odds`. A pair that is seen from both sides gets the mean of the two views."""
        real = near != rows[:, None]
        mine, theirs, count = np.broadcast_to(rows[:, None], near.shape)[real], near[real], rows.max(initial=0) + 1
        pairs, which = np.unique(np.minimum(mine, theirs) * count + np.maximum(mine, theirs), return_inverse=True)
        (first, second), views = np.divmod(pairs, count), np.bincount(which)
        return [Links(first, second, np.bincount(which, column) / views) for column in odds[real].T]

    def where(self, kept: Flags) -> "Links":
        return Links(self.first[kept], self.second[kept], self.odds[kept])

    def among(self, strokes: Flags) -> "Links":
        return self.where(strokes[self.first] & strokes[self.second])

    def leaders(self, count: int) -> Indices:
        """For each of `count` strokes, the first that a chain of these links leads to."""
        return leaders(self.first, self.second, count)

    def best(self, labels: Indices) -> dict[tuple[int, int], float]:
        """The best link between each two labels, the lower label first. The best of them all comes first."""
        across = self.where(labels[self.first] != labels[self.second])
        order = np.argsort(-across.odds, kind="stable")
        ends = labels[across.first[order]], labels[across.second[order]]
        low, high = np.minimum(*ends), np.maximum(*ends)
        best = np.sort(np.unique(low * len(labels) + high, return_index=True)[1])
        pairs = zip(low[best].tolist(), high[best].tolist(), strict=True)
        return dict(zip(pairs, across.odds[order[best]].tolist(), strict=True))


def members(labels: Indices, kept: Flags) -> list[Indices]:
    """The kept strokes of each label, in the order of their first strokes."""
    rows = np.flatnonzero(kept)
    rows = rows[np.argsort(labels[rows], kind="stable")]
    groups = np.split(rows, np.flatnonzero(np.diff(labels[rows])) + 1) if len(rows) else []
    return sorted(groups, key=lambda group: group[0])


def roots_of(labels: Indices, kept: Flags, groups: Groups) -> Indices:
    """Labels are strokes. This gives each the root of its group as it is now."""
    roots, used = np.arange(len(labels)), np.unique(labels[kept])
    roots[used] = [groups.root(label) for label in used.tolist()]
    return roots[labels]


def unit_of(boxes: Floats) -> float:
    sizes = np.sort(sizes_of(boxes))
    return float(sizes[int(SETTINGS.unit_quantile * len(sizes))])


def join_linked(links: Links, inside: Flags, shapes: Flags, groups: Groups) -> Indices:
    """A label for each stroke. The best links are taken first. `shapes` marks the strokes that are not writing.

    Two groups that could each be a diagram are joined only by a firm link between shapes, and never by a label.
    """
    free = inside.copy()
    free[list(groups)] = False
    links = links.where(links.odds > SETTINGS.weak).among(inside)
    firm = links.where((links.odds > SETTINGS.firm) & (shapes[links.first] == shapes[links.second]))
    labels = roots_of(firm.among(free).leaders(len(inside)), inside, groups)
    sizes = np.bincount(labels[inside & shapes], minlength=len(inside))
    bridges = firm.among(shapes).best(labels)
    for pair in [*bridges, *links.best(labels)]:
        first, second = map(groups.root, pair)
        enough = pair in bridges or min(sizes[first], sizes[second]) <= SETTINGS.stray_strokes
        if first != second and enough and groups.merge(first, second):
            sizes[groups.root(first)] = sizes[first] + sizes[second]
    return roots_of(labels, inside, groups)


def join_strays(
    labels: Indices,
    kept: Flags,
    boxes: Floats,
    groups: Groups,
    reach_of: Callable[[Indices], float],
    suits: Callable[[int, int], bool] = lambda first, second: True,
) -> Indices:
    """New labels, after each stray has joined the nearest group that `suits` its label.

    `reach_of` a group's strokes is 0 if it is whole. A stray never makes one of two groups that are whole.
    """
    strays = {int(labels[rows[0]]): (rows, reach) for rows in members(labels, kept) if (reach := reach_of(rows))}
    everyone = np.flatnonzero(kept)
    whole, merged = set(labels[everyone].tolist()) - set(strays), labels
    parts = [rows for rows, _ in strays.values()]
    while parts:
        offers = []
        for rows in parts:
            own, reach = int(labels[rows[0]]), max(strays[label][1] for label in set(labels[rows].tolist()))
            gaps = box_gaps(hull_of(boxes[rows]), boxes[everyone])[0]
            near = np.flatnonzero((gaps <= reach) & (merged[everyone] != merged[rows[0]]))
            near = near[np.argsort(gaps[near], kind="stable")]
            firsts = np.sort(np.unique(merged[everyone[near]], return_index=True)[1])
            able = ((gaps[place], own, int(labels[everyone[place]])) for place in near[firsts])
            able = (offer for offer in able if groups.may_merge(*offer[1:]) and suits(*offer[1:]))
            offers += [offer for offer, _ in zip(able, range(NEAREST), strict=False)]
        changed = False
        for _, first, second in sorted(offers):
            roots = {groups.root(first), groups.root(second)}
            if len(roots) == 2 and not roots <= whole and groups.merge(first, second):
                whole |= {groups.root(first)} if roots & whole else set()
                changed = True
        merged = roots_of(merged, kept, groups)
        parts = [rows for rows in members(merged, kept) if merged[rows[0]] not in whole] if changed else []
    return merged
