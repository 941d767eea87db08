"""Symbol candidates from the affinity graph (§4.3)."""

import heapq
from collections.abc import Iterable, Iterator

import numpy as np
from scipy.linalg import qr
from scipy.special import expit, logit

from recognition.ink.corrections import Group
from recognition.sketrack.opinion import Affinity
from recognition.sketrack.settings import Settings


def components(strokes: Iterable[int], affinity: Affinity, least: float) -> list[Group]:
    """The sets of `strokes` that are joined by log-odds above `least`."""
    unseen = dict.fromkeys(strokes)
    found = []
    while unseen:
        members = [unseen.popitem()[0]]
        for member in members:
            reached = [other for other, odds in affinity[member].items() if odds > least and other in unseen]
            for other in reached:
                del unseen[other]
            members += reached
        found.append(tuple(sorted(members)))
    return sorted(found)


def weakest_link(group: Group, affinity: Affinity) -> float:
    """The chance of the least sure link that the group needs in order to hang together."""
    unseen, queue, weakest = set(group), [(-np.inf, group[0])], np.inf
    while unseen and queue:
        doubt, stroke = heapq.heappop(queue)
        if stroke in unseen:
            unseen.remove(stroke)
            weakest = min(weakest, -doubt)
            for other in unseen.intersection(affinity[stroke]):
                heapq.heappush(queue, (-affinity[stroke][other], other))
    return 0.0 if unseen else float(expit(weakest))


def greedy_groups(strokes: Iterable[int], affinity: Affinity) -> list[Group]:
    """Merge the two groups with the most evidence between them, for as long as it is in favour."""
    return sorted(group for part in components(strokes, affinity, 0) for group in _contract(part, affinity))


def _contract(part: Group, affinity: Affinity) -> list[Group]:
    members = {stroke: [stroke] for stroke in part}
    between = {a: {b: odds for b, odds in affinity[a].items() if b in members} for a in part}
    if all(min(row.values(), default=1) > 0 for row in between.values()):
        return [part]
    queue = [(-odds, a, b) for a, row in between.items() for b, odds in row.items() if a < b and odds > 0]
    heapq.heapify(queue)
    while queue:
        odds, a, b = heapq.heappop(queue)
        if a not in members or between[a].get(b) != -odds:
            continue
        members[a] += members.pop(b)
        for other, more in between.pop(b).items():
            del between[other][b]
            if other != a:
                total = between[a][other] = between[other][a] = between[a].get(other, 0) + more
                if total > 0:
                    heapq.heappush(queue, (-total, a, other))
    return [tuple(sorted(group)) for group in members.values()]


def spectral_candidates(strokes: Iterable[int], affinity: Affinity, settings: Settings) -> list[Group]:
    """The clusters of each component at several k. They overlap; structural analysis chooses among them."""
    found: dict[Group, None] = {}
    for part in components(strokes, affinity, logit(settings.least_affinity)):
        if len(part) <= settings.largest_component:
            found.update(dict.fromkeys(_clusters(part, affinity, settings)))
    return list(found)


def _clusters(part: Group, affinity: Affinity, settings: Settings) -> Iterator[Group]:
    yield part
    odds = [[affinity[a].get(b, -np.inf) for b in part] for a in part]
    weakest = min((value for row in odds for value in row if value > -np.inf), default=np.inf)
    if weakest > -logit(settings.least_affinity):
        return
    weights = expit(odds) + np.eye(len(part))
    roots = weights.sum(axis=1) ** -0.5
    # Eq. 4 and 5: the eigenvectors of the normalised Laplacian, smallest eigenvalue first.
    vectors = np.linalg.eigh(np.eye(len(part)) - roots[:, None] * weights * roots)[1]
    for k in range(2, min(len(part), settings.most_clusters) + 1):
        # Eq. 6, with the rows assigned by pivoted QR (Damle, Minden and Ying), which needs no seed.
        rows = vectors[:, :k]
        left, _, right = np.linalg.svd(rows[qr(rows.T, pivoting=True, mode="r")[1][:k]].T)
        labels = np.abs(rows @ left @ right).argmax(axis=1).tolist()
        for label in sorted(set(labels)):
            yield tuple(stroke for stroke, own in zip(part, labels, strict=True) if own == label)
