"""The likeliest way to join a circuit up, and its runners-up.

A way takes one link of each choice. It costs what its links do, and its faults. The search starts from each choice's
likeliest link and changes one or two at a time, so the changes that it turns down at the end are the runners-up.
"""

from dataclasses import dataclass

import numpy as np

from recognition.domains.circuit.trace.faults import Faults
from recognition.domains.circuit.trace.layout import Layout
from recognition.domains.circuit.trace.links import Choice, Link
from recognition.ink.boxes import Indices
from recognition.ink.geometry import Floats

MARGIN = 5.0
"""Nats. A way that is dearer than the best by more than this is no runner-up."""
MOST_CHANGES = 120
"""Of one link, tried in a round."""
WORK = 30_000
"""Ways times nodes in a round, so that time grows no faster than the drawing."""
MOST_ROUNDS = 7


@dataclass(frozen=True)
class RunnerUp:
    """Each change is a link taken and the one that would replace it. `dearer` is in nats."""

    changes: list[tuple[Link, Link]]
    dearer: float


@dataclass(frozen=True)
class Way:
    """`links` are the surest first, and `cost` includes that of the `faults`.

    `overruled` has the changes back to what the ink alone says, where the faults outweighed it, with that ink's nats.
    """

    links: list[Link]
    cost: float
    faults: float
    runners_up: list[RunnerUp]
    overruled: list[RunnerUp]


class Search:
    def __init__(self, layout: Layout, choices: list[Choice]) -> None:
        self.links = [link for choice in choices for link in choice.links]
        self.costs = np.array([cost for choice in choices for cost in choice.costs], float)
        sizes = [len(choice.links) for choice in choices]
        self.owner = np.repeat(np.arange(len(choices)), sizes)
        self.way: Indices = np.cumsum([0, *sizes])[:-1] + np.array([np.argmin(c.costs) for c in choices], int)
        self.faults = Faults(layout, self.links, self.way)
        # A tag's own choice, of a wire beside it or none, costs nothing once an end has it for a name.
        self.tag_of = np.array(
            [c.links[0].target if c.links[0].to in ("nothing", "beside") else -1 for c in choices], int
        )
        self.most_ways = max(WORK // max(self.faults.count, len(choices), 1), 4)

    def best(self) -> Way:
        if not self.links:
            return Way([], 0.0, 0.0, [], [])
        for left in reversed(range(MOST_ROUNDS)):
            now = self.faults.audit(self.way[None])
            touched = np.column_stack(
                [self.faults.first, self.faults.reached, self.faults.reached[self.way][self.owner]]
            )
            nets = now.nets[0][touched]
            moves = self._moves(nets, now.blame[0][touched])
            ways = np.tile(self.way, (len(moves) + 1, 1))
            np.put_along_axis(ways[1:], self.owner[moves], moves, 1)
            audit = self.faults.audit(ways)
            totals = audit.costs + self._link_costs(ways)
            dearer = totals[1:] - totals[0]
            if not left or not self._improve(moves, dearer, nets):
                break
        seen, runners_up, overruled = {audit.marks[0]}, [], []
        for row in np.argsort(dearer, kind="stable").tolist():
            if audit.marks[row + 1] not in seen:
                seen.add(audit.marks[row + 1])
                changes = [(self.way[self.owner[new]], new) for new in dict.fromkeys(moves[row].tolist())]
                by_ink = sum(self.costs[new] - self.costs[old] for old, new in changes)
                swaps = [(self.links[old], self.links[new]) for old, new in changes]
                if dearer[row] < MARGIN:
                    runners_up.append(RunnerUp(swaps, float(dearer[row])))
                if by_ink < 0 and len(changes) == 1:
                    overruled.append(RunnerUp(swaps, float(by_ink)))
        void = self.faults.claimed(self.way[None])[0, self.tag_of]
        taken = self.way[~void][np.argsort(self.costs[self.way[~void]], kind="stable")]
        links = [self.links[row] for row in taken.tolist() if self.links[row].to != "nothing"]
        return Way(links, float(totals[0]), float(audit.costs[0]), runners_up, overruled)

    def _link_costs(self, ways: Indices) -> Floats:
        return np.where(self.faults.claimed(ways)[:, self.tag_of], 0, self.costs[ways]).sum(1)

    def _moves(self, nets: Indices, blame: Floats) -> Indices:
        """Pairs of links to take instead, of which a single change has one twice. `nets` are those each touches."""
        extra = self.costs - self.costs[self.way][self.owner]
        # At best a change mends all that is wrong with the nets that it touches, and finds a name its wire.
        unclaimed = np.zeros(self.faults.first_slot - self.faults.first_tag + 1)
        unclaimed[self.tag_of] = self.costs[self.way] * ~self.faults.claimed(self.way[None])[0, self.tag_of]
        hope = blame.sum(1) - blame[:, 1] * (nets[:, 1] == nets[:, 0]) - blame[:, 2] * (nets[:, 2] == nets[:, 0])
        hope += np.where(self.faults.tag < 0, 0, unclaimed[self.faults.tag])
        prospects = extra - hope
        prospects[self.way] = np.inf
        singles = np.argsort(prospects, kind="stable")[: min(MOST_CHANGES, self.most_ways // 2)]
        singles = singles[prospects[singles] < MARGIN + 2]
        own = nets[singles]
        related = (own[:, None, :, None] == own[None, :, None, :]).any((2, 3))
        first, second = np.nonzero(np.triu(related & (self.owner[singles, None] != self.owner[singles])))
        first, second = singles[first], singles[second]
        # Two changes share a net, so they mostly hope to mend the same faults.
        both = extra[first] + extra[second] - np.maximum(hope[first], hope[second])
        pairs = np.argsort(both, kind="stable")[: self.most_ways - len(singles)]
        pairs = pairs[both[pairs] < MARGIN]
        return np.column_stack([np.append(singles, first[pairs]), np.append(singles, second[pairs])])

    def _improve(self, moves: Indices, dearer: Floats, nets: Indices) -> bool:
        """Make the best move, and with it the other good ones that touch none of its nets if that is better still."""
        good = [row for row in np.argsort(dearer, kind="stable").tolist() if dearer[row] < -1e-6]
        if not good:
            return False
        ways, busy = np.tile(self.way, (2, 1)), set[int]()
        ways[0, self.owner[moves[good[0]]]] = moves[good[0]]
        for row in good:
            if busy.isdisjoint(touched := nets[moves[row]].ravel().tolist()):
                busy.update(touched)
                ways[1, self.owner[moves[row]]] = moves[row]
        self.way = ways[(self.faults.audit(ways).costs + self._link_costs(ways)).argmin()]
        return True
