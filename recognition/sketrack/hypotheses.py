"""Scores candidates as nodes, arrows, wires, text or notes, ready for the max-sum.

A hypothesis scores the log-probability that its strokes are of its family and belong together, plus what
the MSVM (for a node) or the connector detector (for an arrow) adds.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree
from scipy.special import logit

from recognition.domains.base import Notation
from recognition.ink.cache import Cache
from recognition.ink.corrections import Group
from recognition.ink.document import OTHER, TEXT
from recognition.ink.geometry import Floats
from recognition.sketrack.clustering import greedy_groups, spectral_candidates
from recognition.sketrack.connectors import Connection, ConnectorDetector
from recognition.sketrack.constraints import Constraints
from recognition.sketrack.descriptor import describe
from recognition.sketrack.maxsum import Hypothesis, Overlaps
from recognition.sketrack.msvm import Msvm
from recognition.sketrack.neighbours import Samples
from recognition.sketrack.opinion import Opinion
from recognition.sketrack.settings import Settings

FLOOR = 1e-3
"""Added to every probability, so that no one stage has a veto."""
PLAIN = 0.98
"""A stroke this sure of its family is offered to no other."""
NODE, ARROW = "node", "arrow"


@dataclass(frozen=True)
class Verdict:
    """The MSVM's, of a candidate: each kind's log-chance, the chance that it is a whole node, and the cost of its
    strangeness."""

    kinds: dict[str, float]
    whole: float
    novelty: float


def _log_sigmoid(odds: float) -> float:
    return -math.log1p(math.exp(-odds))


def _score(hypothesis: Hypothesis) -> float:
    return hypothesis.score


class Scorer:
    def __init__(
        self, samples: Samples, opinion: Opinion, domain: Notation, constraints: Constraints, settings: Settings
    ) -> None:
        self.samples, self.opinion, self.domain, self.settings = samples, opinion, domain, settings
        self.constraints = constraints
        self.families = {NODE: domain.nodes, ARROW: domain.arrows, TEXT: (TEXT,), OTHER: (OTHER,)}
        self.families |= {wire: (wire,) for wire in domain.wires}
        self.chance = {name: opinion.chance(kinds).tolist() for name, kinds in self.families.items() if kinds}
        self.log_kinds = np.log(opinion.kinds + FLOOR / 10).tolist()
        self.told = {stroke: ends for ends in constraints.ends for stroke in ends.strokes}
        self.required = {s: NODE for ends in constraints.ends for s in (ends.source, ends.target) if s is not None}
        self.required |= dict.fromkeys(self.told, ARROW)
        fixed = {stroke for group in constraints.symbols for stroke in group}
        free = [stroke for stroke in range(len(samples)) if stroke not in fixed]
        self.free = set(free)
        self.writing = [s for s in free if self.chance[TEXT][s] > PLAIN and s not in self.required]
        drawn = sorted(self.free.difference(self.writing))
        self.greedy = greedy_groups(drawn, opinion.affinity)
        unsure = sorted(stroke for group in self.greedy if not self._beyond_doubt(group) for stroke in group)
        proposed = spectral_candidates(unsure, opinion.affinity, settings) if settings.clustering else []
        self.candidates = list(dict.fromkeys([*self.greedy, *proposed]))
        self.singles = [(stroke,) for stroke in unsure]
        self.verdicts: dict[Group, Verdict] = {}
        self.connections: dict[Group, list[Connection]] = {}
        """These two keep the evidence on each candidate that `hypotheses` scores."""

    def _beyond_doubt(self, group: Group) -> bool:
        """Most symbols are: no other grouping of their strokes would come within the margin, so none is tried."""
        least = -logit(self.settings.least_affinity)
        return (
            self.required.keys().isdisjoint(group)
            and any(min(self.chance[f][s] for s in group) > PLAIN for f in (NODE, ARROW) if f in self.chance)
            and all(
                (odds if b in group else -odds) > least for a in group for b, odds in self.opinion.affinity[a].items()
            )
        )

    def hypotheses(self, summaries: Floats, msvm: Msvm | None, cache: Cache) -> list[Hypothesis]:
        """For every stroke but those in `writing`."""
        plausible = self.plausible()
        found = list(self._nodes([h for h in plausible if h.kind == NODE], summaries, msvm, cache))
        found += [h for h in plausible if h.kind not in (NODE, ARROW)]
        arrows = [h for h in plausible if h.kind == ARROW]
        for group, kind in self.constraints.symbols.items():
            fixed = Hypothesis(group, kind, 0, kind in self.domain.nodes)
            (arrows if kind in self.domain.arrows else found).append(fixed)
        if arrows:
            groups = [*self.greedy, *self.constraints.symbols]
            settled = {stroke: family == NODE for stroke, family in self.required.items()}
            ends = set(self.domain.nodes).difference(self.domain.frames)
            settled = {s: kind in ends for group, kind in self.constraints.symbols.items() for s in group} | settled
            detector = ConnectorDetector(self.samples, self.opinion, groups, settled, self.domain, self.settings, cache)
            found += [hypothesis for arrow in arrows for hypothesis in self._arrows(arrow, detector)]
        return found

    def plausible(self) -> list[Hypothesis]:
        """Hypotheses whose kind is only a family as yet. Those far worse than the greedy reading are left out."""
        readings = {group: list(self._families(group)) for group in dict.fromkeys([*self.candidates, *self.singles])}
        best = {group: max((h for h, _ in found), key=_score) for group, found in readings.items() if found}
        baseline: dict[int, Hypothesis] = {single[0]: best[single] for single in self.singles}
        for group in self.greedy:
            apart = sum(baseline[stroke].score for stroke in group) if group[0] in baseline else -math.inf
            if group in best and best[group].score > apart:
                baseline.update(dict.fromkeys(group, best[group]))
        found = []
        for group, hypotheses in readings.items():
            least = sum(baseline[s].score / len(baseline[s].strokes) for s in group) - self.settings.margin
            # A link that the baseline keeps costs as much again on its far side, wherever that stroke ends up.
            broken = {other for stroke in group for other in baseline[stroke].strokes}.difference(group)
            found += [h for h, cuts in hypotheses if h.score + sum(cuts.get(other, 0) for other in broken) > least]
        return found

    def _families(self, group: Group) -> Iterator[tuple[Hypothesis, dict[int, float]]]:
        """Each comes with the part of its score that is owed to each neighbour. A link is shared by its two ends."""
        required = {self.required[stroke] for stroke in group if stroke in self.required}
        links = [
            (other, _log_sigmoid(odds if other in group else -odds))
            for stroke in group
            for other, odds in self.opinion.affinity[stroke].items()
            if (odds > -5 or other in group) and other in self.free
        ]
        for family, chances in self.chance.items():
            grouped = family in (NODE, ARROW, OTHER)
            if (required and required != {family}) or (len(group) > 1 and not grouped):
                continue
            owed: dict[int, float] = {}
            for other, log in links:
                # Letters and wires are joined later, so a link from one to another is not being cut here.
                log *= 1 if grouped else 1 - chances[other]
                owed[other] = owed.get(other, 0) + self.settings.affinity_weight * log / 2
            own = sum(math.log(min(chances[stroke] + FLOOR, 1)) for stroke in group)
            yield Hypothesis(group, family, own + sum(owed.values())), owed

    def mean_logs(self, group: Group) -> list[float]:
        """The mean over the strokes of each kind's log-probability."""
        rows = [self.log_kinds[stroke] for stroke in group]
        return rows[0] if len(rows) == 1 else [sum(column) / len(rows) for column in zip(*rows, strict=True)]

    def _kinds(self, group: Group, kinds: tuple[str, ...]) -> list[float]:
        """The encoder's log-probability of each of `kinds`, given that the group is one of them."""
        every = self.mean_logs(group)
        logs = [every[self.opinion.names.index(kind)] for kind in kinds]
        total = math.log(sum(map(math.exp, logs)))
        return [log - total for log in logs]

    def _nodes(
        self, nodes: list[Hypothesis], summaries: Floats, msvm: Msvm | None, cache: Cache
    ) -> Iterator[Hypothesis]:
        if not nodes:
            return
        settings = self.settings
        logs = np.array([self._kinds(node.strokes, self.domain.nodes) for node in nodes])
        own, whole, novelty = logs, np.ones(len(nodes)), np.zeros(len(nodes))
        if msvm and settings.msvm:
            chances, distances = msvm.predict(
                describe([n.strokes for n in nodes], self.samples, summaries, self.opinion, cache)
            )
            whole, novelty = 1 - chances[:, -1], settings.novelty_weight * np.maximum(distances - 1, 0)
            own = np.log(chances[:, :-1] + FLOOR / 10)
            own -= np.logaddexp.reduce(own, axis=1, keepdims=True)
            logs = (1 - settings.kind_weight) * logs + settings.kind_weight * own
            logs -= np.logaddexp.reduce(logs, axis=1, keepdims=True)
        rows = zip(nodes, logs, own.tolist(), whole.tolist(), novelty.tolist(), strict=True)
        for node, row, second, accepted, strange in rows:
            self.verdicts[node.strokes] = Verdict(dict(zip(self.domain.nodes, second, strict=True)), accepted, strange)
            kind, best = self.domain.nodes[row.argmax()], float(row.max())
            fit = best + settings.reject_weight * math.log(accepted + FLOOR) - strange
            unknown = strange > settings.unknown_symbol / 2 and self.required.keys().isdisjoint(node.strokes)
            score = node.score
            if len(self.samples) - 1 in node.strokes:
                # The newest stroke's node may be only begun. If that cost much, it would join the symbol before it.
                score += max(0, min(-fit, settings.unknown_symbol if unknown else math.inf) - settings.unfinished)
            if unknown:
                yield Hypothesis(node.strokes, OTHER, score - settings.unknown_symbol)
            yield Hypothesis(node.strokes, kind, score + fit, is_node=True)

    def _arrows(self, arrow: Hypothesis, detector: ConnectorDetector) -> Iterator[Hypothesis]:
        kinds = self.domain.arrows if arrow.kind == ARROW else (arrow.kind,)
        told = next((self.told[stroke] for stroke in arrow.strokes if stroke in self.told), None)
        prior = dict(zip(kinds, self._kinds(arrow.strokes, kinds), strict=True))
        connections = self.connections[arrow.strokes] = detector.connections(arrow.strokes, prior, told)
        # The last needs no node, so that a solution always exists.
        loose = next((c for c in connections if c.source is c.target is None), None)
        loose = loose or replace(connections[0], source=None, target=None, score=-100)
        likely = [
            c for c in connections[:4] if c.score > connections[0].score - self.settings.margin and c is not loose
        ]
        for c in (*likely, loose):
            yield Hypothesis(arrow.strokes, c.kind, arrow.score + c.score, False, c.source, c.target, c.course)

    def overlaps(self, hypotheses: list[Hypothesis]) -> Overlaps:
        """Eq. 15, for nodes that share no stroke and much of their boxes. A frame is meant to hold others."""
        nodes = [index for index, h in enumerate(hypotheses) if h.is_node and h.kind not in self.domain.frames]
        if len(nodes) < 2:
            return {}
        low, high = self.samples.min(axis=1), self.samples.max(axis=1)
        members = [list(hypotheses[index].strokes) for index in nodes]
        low, high = np.array([low[m].min(axis=0) for m in members]), np.array([high[m].max(axis=0) for m in members])
        centres, areas = (low + high) / 2, (high - low).prod(axis=1) + 1e-12
        # Only the nearest few, so that a heap of circles is no quadratic problem.
        near = KDTree(centres).query(centres, k=min(len(nodes), 8))[1]
        common = np.maximum(np.minimum(high[:, None], high[near]) - np.maximum(low[:, None], low[near]), 0).prod(axis=2)
        shares = common / np.minimum(areas[:, None], areas[near])
        found: Overlaps = {}
        # A bubble lies in its gate's box, and is too small to be a rival.
        for a, place in np.argwhere(
            (shares > 0.5) & (common > 0.15 * np.maximum(areas[:, None], areas[near]))
        ).tolist():
            b = int(near[a, place])
            if set(members[a]).isdisjoint(members[b]):
                found[nodes[min(a, b)], nodes[max(a, b)]] = self.settings.overlap_weight * float(shares[a, place])
        return found
