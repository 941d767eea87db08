"""The connector detector (§4.4.2): which nodes an arrow candidate could join, and how well."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import log_expit

from recognition.domains.base import Notation
from recognition.ink.cache import Cache, digest
from recognition.ink.corrections import Group
from recognition.sketrack.arrowheads import HEADLESS, Course, follow
from recognition.sketrack.constraints import Ends
from recognition.sketrack.encoder import JOINS, SOURCE, TARGET
from recognition.sketrack.neighbours import Samples
from recognition.sketrack.opinion import Opinion, pooled_chance
from recognition.sketrack.settings import Settings

Evidence = dict[Group, float]
"""For each node near an arrow, the chance that it is at one end."""

LEAST_EVIDENCE = 0.01
LEAST_NODE = 0.02
SURE_TAIL = 6.0
"""Log-odds by which the likeliest tail must lead for no other to be tried."""
LEAST_REACH = 0.6
"""A shaft that spans less than this share of its arrow's ink has lost its way."""
REVERSED = 0.03
"""The share of the evidence for one end that counts for the other, so that a clear head can turn an arrow round."""


@dataclass(frozen=True)
class Connection:
    """`source` and `target` are strokes of the nodes at the ends. `belief` is the encoder's part of the score."""

    kind: str
    source: int | None
    target: int | None
    course: Course
    score: float
    belief: float = 0.0


class _End(NamedTuple):
    """A node at one end: the encoder's log-chance of it, and how well it fits each course."""

    belief: float
    fits: list[float]


class ConnectorDetector:
    """`groups` is the greedy reading of the drawing, which only serves to gather evidence.

    `settled` says of some strokes whether they are part of a node, whatever the encoder thinks.
    """

    def __init__(
        self,
        samples: Samples,
        opinion: Opinion,
        groups: list[Group],
        settled: dict[int, bool],
        domain: Notation,
        settings: Settings,
        cache: Cache,
    ) -> None:
        self.opinion, self.domain, self.settings, self.cache = opinion, domain, settings, cache
        self.lines = samples[..., 0].astype(np.float64) + 1j * samples[..., 1]
        self.low, self.high = samples.min(axis=1).tolist(), samples.max(axis=1).tolist()
        believed = opinion.chance(domain.nodes).tolist()
        self.node_chance = [float(settled.get(stroke, chance)) for stroke, chance in enumerate(believed)]
        self.overruled = {stroke for stroke, is_node in settled.items() if is_node and believed[stroke] < 0.5}
        self.group_of = {stroke: group for group in groups for stroke in group}
        self._evidence: dict[Group, dict[int, Evidence]] = {}
        self._shapes: dict[Group, tuple[float, np.ndarray]] = {}

    def connections(self, arrow: Group, kinds: dict[str, float], told: Ends | None) -> list[Connection]:
        """Every likely reading of the candidate, best first. `kinds` has each kind's log-probability."""
        courses = self._courses(arrow)
        evidence = self._gather(arrow)
        targets, merges = self._targets(arrow, depth=2)
        if told:
            return sorted((self._as_told(kind, told, courses) for kind in kinds), key=lambda c: -c.score)
        tails = self._options(evidence[SOURCE], targets, courses, 0, {})
        tips = self._options(targets, evidence[SOURCE], courses, -1, merges)
        found = []
        for kind, prior in kinds.items():
            loose = self.settings.missing_source if self.domain.sourceless else self.settings.loose_end
            loose = 0 if kind in self.domain.sourceless else loose
            starts = {None: tails[None]} if kind in self.domain.sourceless else tails
            for source, target in product(starts, tips):
                tail, tip = tails[source], tips[target]
                fits = [a + b + course[1] for a, b, course in zip(tail.fits, tip.fits, courses, strict=True)]
                best = max(range(len(fits)), key=fits.__getitem__)
                belief = prior + tail.belief + tip.belief
                cost = loose * (source is None) + self.settings.loose_end * (target is None)
                if source is not None and source == target:
                    cost += self.settings.unexpected_loop * (not self.domain.loops)
                    # A line with no head has both its nodes for source and for target. A loop would leave one out.
                    others = (end.belief for node, end in tips.items() if node is not None and node != target)
                    belief += math.log(max(1 - math.exp(max(others, default=-math.inf)), LEAST_EVIDENCE))
                found.append(Connection(kind, source, target, courses[best][0], belief + fits[best] - cost, belief))
        return sorted(found, key=lambda connection: -connection.score)

    def _courses(self, arrow: Group) -> list[tuple[Course, float]]:
        """The likeliest few ways to run the shaft. The best scores 0: a head may be yet to come."""
        ink, odds = self.lines[list(arrow)], self.opinion.tail[list(arrow)]
        lines = list(ink)
        ranked = [divmod(end, 2) for end in np.argsort(-odds, axis=None, kind="stable")[:3].tolist()]
        dashed = self.opinion.style_of(arrow)[-1] > 0
        key = digest("course", "dashed" * dashed, ink)

        def course_from(tail: tuple[int, int]) -> Course:
            return self.cache.one(key + repr(tail).encode(), lambda: follow(lines, tail, dashed))

        courses = [course_from(ranked[0])]
        first, second = odds[ranked[0]], odds[ranked[1]]
        # A sure tail with a good head at the far end leaves nothing to look for.
        if courses[0].head < 5 * HEADLESS or second > first - SURE_TAIL or courses[0].reach < LEAST_REACH:
            courses += [course_from(tail) for tail in ranked[1:]]
        if max(course.reach for course in courses) < LEAST_REACH:
            longest = max(range(len(lines)), key=lambda place: abs(lines[place][-1] - lines[place][0]))
            courses += [course_from((longest, end)) for end in (0, 1)]
        settings = self.settings
        scores = [
            settings.tail_weight * log_expit(odds[course.tail])
            + settings.head_weight * settings.arrowheads * math.log(course.head)
            + settings.reach_weight * math.log(min(course.reach / LEAST_REACH, 1))
            for course in courses
        ]
        return [(course, float(score - max(scores))) for course, score in zip(courses, scores, strict=True)]

    def _gather(self, arrow: Group) -> dict[int, Evidence]:
        """The encoder's links from the arrow's strokes, pooled over each group that they reach."""
        if arrow not in self._evidence:
            members = list(arrow)
            seen: dict[Group, list[list[float]]] = defaultdict(list)
            links = self.opinion.links[members][..., [SOURCE, TARGET, JOINS]].reshape(-1, 3).tolist()
            for other, chances in zip(self.opinion.neighbours[members].ravel().tolist(), links, strict=True):
                if other not in arrow and other in self.group_of:
                    seen[self.group_of[other]].append(chances)
            pooled: dict[int, Evidence] = {SOURCE: {}, TARGET: {}, JOINS: {}}
            for group, rows in seen.items():
                may_be_node = max(self.node_chance[stroke] for stroke in group) > LEAST_NODE
                for link, column in zip(pooled, zip(*rows, strict=True), strict=True):
                    chance = pooled_chance(column)
                    if chance > LEAST_EVIDENCE and (may_be_node or link == JOINS):
                        pooled[link][group] = chance
                # The encoder links no arrow to what it took for something else, so nearness has to do.
                touches = (
                    not self.overruled.isdisjoint(group)
                    and max(self._gaps(self.lines[members].ravel(), group, [])) > -0.5
                )
                for link in (SOURCE, TARGET) if touches else ():
                    pooled[link][group] = 0.5
            self._evidence[arrow] = pooled
        return self._evidence[arrow]

    def _targets(self, arrow: Group, depth: int) -> tuple[Evidence, dict[Group, list[int]]]:
        """An arrow that ends on another has that arrow's target. Also gives the strokes by which it may get there."""
        evidence = self._gather(arrow)
        targets = dict(evidence[TARGET])
        merges: dict[Group, list[int]] = defaultdict(list)
        # The surer the arrow's own target, the less room there is for an inherited one.
        room = 1 - max(targets.values(), default=0)
        for other, joined in evidence[JOINS].items() if depth and room > 0.03 else ():
            if joined > 0.2:
                for node, chance in self._targets(other, depth - 1)[0].items():
                    targets[node] = max(targets.get(node, 0), evidence[TARGET].get(node, 0) + room * joined * chance)
                    merges[node] += other
        return targets, merges

    def _options(
        self,
        own: Evidence,
        opposite: Evidence,
        courses: list[tuple[Course, float]],
        end: int,
        merges: dict[Group, list[int]],
    ) -> dict[int | None, _End]:
        """Each node that could be at this end, and none."""
        chances = {node: own.get(node, 0) + REVERSED * opposite.get(node, 0) for node in own | opposite}
        nothing = math.log(max(1 - max(own.values(), default=0), LEAST_EVIDENCE))
        options: dict[int | None, _End] = {None: _End(nothing, [0.0] * len(courses))}
        ends = np.array([course.shaft[end] for course, _ in courses])
        for node in sorted(chances, key=lambda node: -chances[node])[:3]:
            gaps = [self.settings.connector_weight * gap for gap in self._gaps(ends, node, merges.get(node, []))]
            options[max(node, key=self.node_chance.__getitem__)] = _End(math.log(min(chances[node], 1)), gaps)
        return options

    def _gaps(self, ends: np.ndarray, node: Group, more: list[int]) -> list[float]:
        """The log of eq. 14. The threshold distance is a third of the node's size."""
        if node not in self._shapes:
            sides = (max(self.high[s][axis] for s in node) - min(self.low[s][axis] for s in node) for axis in (0, 1))
            self._shapes[node] = math.hypot(*sides) + 1e-9, self.lines[list(node)].ravel()
        size, ink = self._shapes[node]
        ink = np.append(ink, self.lines[more]) if more else ink
        return [math.log(0.5) * min(3 * gap / size, 6) for gap in np.abs(ends[:, None] - ink).min(axis=1).tolist()]

    def _as_told(self, kind: str, told: Ends, courses: list[tuple[Course, float]]) -> Connection:
        """The user's ends stand. The shaft keeps its shape, and is turned round if that suits them better."""
        course = max(courses, key=lambda scored: scored[1])[0]
        ends = course.shaft[[0, -1]]
        fit = np.zeros(2)
        for stroke, order in ((told.source, ends), (told.target, ends[::-1])):
            if stroke is not None:
                fit -= np.abs(order[:, None] - self.lines[list(self.group_of[stroke])].ravel()).min(axis=1)
        if fit[1] > fit[0] and told.source != told.target:
            course = replace(course, shaft=course.shaft[::-1])
        sourceless = kind in self.domain.sourceless
        cost = 20.0 * (sourceless != (told.source is None))
        return Connection(kind, None if sourceless else told.source, told.target, course, -cost)
