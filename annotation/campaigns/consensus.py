"""The consensus rule of CTPD-DL §4.1, as a pure function of one task's votes.

The paper's "over 80%" is read as at least 80%, since it has five voters and four must pass. A stroke
that the paper would remove is `UNDECIDED`: left out of the set, and kept.
"""

import heapq
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from annotation.campaigns import answers
from annotation.campaigns.answers import CURVE, LINE, TOLERANCE, Answer
from recognition.ink.document import Primitive

OPEN, ACCEPTED, UNDECIDED, UNUSABLE = "open", "accepted", "undecided", "unusable"


@dataclass(frozen=True)
class Rule:
    voters: int = 5
    threshold: int = 80
    """Per cent, above 50 so that two opposite decisions cannot both stand."""

    @property
    def needed(self) -> int:
        """The fewest voters who make a decision stand. In integers, for 0.56 * 25 is more than 14 in floats."""
        return -(-self.threshold * self.voters // 100)


@dataclass(frozen=True)
class Point:
    """A place that somebody marked. `verdict` is True if accepted, False if rejected and None if undecided."""

    name: str
    at: float
    voters: frozenset[int]
    against: int
    verdict: bool | None


@dataclass(frozen=True)
class Stretch:
    """The part between two points that were not rejected. `verdict` is its kind, or None if undecided."""

    start: float
    end: float
    line: int
    curve: int
    verdict: str | None


@dataclass(frozen=True)
class Outcome:
    state: str
    answer: Answer | None = None
    points: list[Point] = field(default_factory=list)
    stretches: list[Stretch] = field(default_factory=list)
    choices: Counter[str] = field(default_factory=Counter)
    usable: int = 0
    """How many voters did not call the task unusable."""


def decide(votes: Sequence[Answer], rule: Rule) -> Outcome:
    """The outcome of a task whose first `rule.voters` votes decide it. With fewer it is still open.

    Whoever calls a task unusable is neither for nor against its points and stretches.
    """
    votes = votes[: rule.voters]
    usable = [vote for vote in votes if "unusable" not in vote]
    points: list[Point] = []
    stretches: list[Stretch] = []
    choices: Counter[str] = Counter()
    answer = None
    if usable and "stretches" in usable[0]:
        points = _points(usable, rule.needed)
        stretches = _stretches(usable, points, rule.needed)
        answer = _stroke_answer(points, stretches)
    elif usable:
        choices.update(map(answers.choice, usable))
        answer = _chosen_answer(usable, choices, rule.needed)

    if len(votes) < rule.voters:
        state, answer = OPEN, None
    elif len(votes) - len(usable) >= rule.needed:
        state, answer = UNUSABLE, {"unusable": True}
    else:
        state = ACCEPTED if answer else UNDECIDED
    return Outcome(state, answer, points, stretches, choices, len(usable))


def match_marks(marks: Sequence[Sequence[float]], tolerance: float) -> list[dict[int, float]]:
    """Group the voters' marks into points, each a map from voter to place, with one mark a voter at most.

    Distance is along the stroke, so the two passes of a crossing stay apart. The largest and then tightest
    group is taken first; unlike linking neighbours, that cannot chain two close corners into one.
    """
    free = [set(own) for own in marks]

    def gather(centre: float) -> tuple[tuple[int, float], dict[int, float]]:
        nearest = {voter: min((abs(at - centre), at) for at in own) for voter, own in enumerate(free) if own}
        near = {voter: pair for voter, pair in nearest.items() if round(pair[0], 4) <= tolerance}
        rank = -len(near), round(sum(distance for distance, _ in near.values()), 6)
        return rank, {voter: at for voter, (_, at) in near.items()}

    queue = sorted((gather(centre)[0], centre) for centre in set().union(*free))
    groups = []
    while queue:
        expected, centre = heapq.heappop(queue)
        if not any(centre in own for own in free):
            continue
        # Taking a group can only worsen the others, so a centre that has kept its rank is still the best.
        rank, group = gather(centre)
        if rank != expected:
            heapq.heappush(queue, (rank, centre))
            continue
        groups.append(group)
        for voter, at in group.items():
            free[voter].remove(at)
    return groups


def _points(votes: list[Answer], needed: int) -> list[Point]:
    points = []
    for name, tolerance in TOLERANCE.items():
        for group in match_marks([answers.marks(vote, name) for vote in votes], tolerance):
            against = len(votes) - len(group)
            verdict = True if len(group) >= needed else False if against >= needed else None
            points.append(Point(name, round(median(group.values()), 4), frozenset(group), against, verdict))
    return sorted(points, key=lambda point: point.at)


def _stretches(votes: list[Answer], points: list[Point], needed: int) -> list[Stretch]:
    covers = [answers.primitives(vote) for vote in votes]
    stretches = []
    for start, end in pairwise([0.0, *(point.at for point in points if point.verdict is not False), 1.0]):
        lines = sum(_mostly_line(cover, start, end) for cover in covers)
        curves = len(votes) - lines
        # Two points at one place leave nothing between them to agree on.
        verdict = None if start == end else LINE if lines >= needed else CURVE if curves >= needed else None
        stretches.append(Stretch(start, end, lines, curves, verdict))
    return stretches


def _mostly_line(cover: list[Primitive], start: float, end: float) -> bool:
    """Voters cut the stroke at slightly different places, so each is asked what most of the stretch is."""
    straight = sum(max(0, min(end, part["end"]) - max(start, part["start"])) for part in cover if part["kind"] == LINE)
    return 2 * straight > end - start


def _stroke_answer(points: list[Point], stretches: list[Stretch]) -> Answer | None:
    kinds = [stretch.verdict for stretch in stretches if stretch.verdict]
    if len(kinds) < len(stretches) or any(point.verdict is None for point in points):
        return None
    corners, tangents = ([p.at for p in points if p.verdict and p.name == name] for name in ("corner", "tangent"))
    return {"corners": corners, "tangents": tangents, "stretches": kinds}


def _chosen_answer(votes: list[Answer], choices: Counter[str], needed: int) -> Answer | None:
    best, count = choices.most_common(1)[0]
    if count < needed:
        return None
    # The winners may have spaced the text differently: keep the commonest spelling.
    winners = [vote for vote in votes if answers.choice(vote) == best]
    return max(winners, key=winners.count)
