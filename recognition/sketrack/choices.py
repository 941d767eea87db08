"""What else each chosen symbol might have been, with the evidence for each option."""

import math
from collections import defaultdict
from dataclasses import dataclass

from recognition.ink.corrections import Group
from recognition.ink.document import TEXT
from recognition.sketrack.arrowheads import HEADLESS, Course
from recognition.sketrack.calibration import Choice, Choices
from recognition.sketrack.clustering import weakest_link
from recognition.sketrack.connectors import Connection
from recognition.sketrack.hypotheses import ARROW, NODE, Scorer
from recognition.sketrack.labels import Block
from recognition.sketrack.maxsum import Hypothesis
from recognition.sketrack.opinion import SUREST

RIVALS = 3
"""The most runners-up of one choice."""
LEAST = math.exp(-SUREST)
"""No evidence makes an option less likely than this."""

Ends = tuple[Group | None, Group | None]


@dataclass(frozen=True)
class Finding:
    """A symbol. `choices` has what no user has settled about it, and options name other symbols by their strokes."""

    symbol: Hypothesis
    choices: Choices
    ends: Ends = (None, None)
    owner: Group | None = None


def _log(chance: float) -> float:
    return math.log(chance + LEAST)


def _odds(chance: float) -> float:
    return _log(chance) - _log(max(1 - chance, 0))


def _whether(*evidence: float) -> Choice:
    return Choice([True, False], [(1.0, *evidence), (0.0,) * (1 + len(evidence))])


class Chooser:
    def __init__(self, scorer: Scorer, drawn: list[Hypothesis]) -> None:
        self.scorer, self.opinion, self.domain = scorer, scorer.opinion, scorer.domain
        self.node_at = {stroke: symbol.strokes for symbol in drawn if symbol.is_node for stroke in symbol.strokes}
        self.family = {kind: family for family, kinds in scorer.families.items() for kind in kinds}
        self.chances = self.opinion.kinds.tolist()
        self.columns = {kind: self.opinion.names.index(kind) for kind in self.domain.kinds}

    def drawn(self, symbol: Hypothesis) -> Finding:
        group, family, ends = symbol.strokes, self.family[symbol.kind], self._ends_of(symbol)
        settled = group in self.scorer.constraints.symbols
        choices: Choices = {}
        second: dict[str, float] = {}
        if family == NODE and not settled:
            verdict = self.scorer.verdicts[group]
            cohesion = self._cohesion(group, NODE)
            # The MSVM takes the grouping for granted. A ring alone is surely a state, but it may not be alone.
            doubt = 1 / (1 + math.exp(min(cohesion)))
            second = {kind: _log(doubt + (1 - doubt) * math.exp(log)) for kind, log in verdict.kinds.items()}
            choices["node"] = _whether(*cohesion, _odds(verdict.whole), verdict.novelty)
        if family == ARROW:
            connections = self.scorer.connections[group]
            second = _kinds_by(connections)
            if not settled:
                choices["arrow"] = _whether(*self._cohesion(group, ARROW), float(ends[1] is None))
            if self.scorer.told.keys().isdisjoint(group):
                choices["ends"] = self._ends(ends, [c for c in connections if c.kind == symbol.kind])
            if symbol.course:
                choices["heads"], choices["dashed"] = self._style(group, symbol.course)
        if not settled:
            choices["kind"] = self._kind(group, symbol.kind, second)
        return Finding(symbol, choices, ends)

    def written(self, block: Block) -> Finding:
        choices: Choices = {"owner": block.owners} if len(block.owners.options) > 1 else {}
        if block.strokes not in self.scorer.constraints.symbols:
            weakest, apart, text = self._cohesion(block.strokes, TEXT, spaced=block.in_node)
            choices["label"] = _whether(weakest, apart, text, math.log(len(block.strokes)))
            choices["kind"] = self._kind(block.strokes, TEXT, {})
        return Finding(Hypothesis(block.strokes, TEXT, 0), choices, owner=block.owners.options[0])

    def _cohesion(self, group: Group, family: str, spaced: bool = False) -> tuple[float, float, float]:
        """Log-odds: that its weakest link holds, that no other stroke belongs, and that all are of its family."""
        affinity, members = self.opinion.affinity, set(group)
        outside = max((odds for a in group for b, odds in affinity[a].items() if b not in members), default=-SUREST)
        weakest = SUREST if spaced or len(group) == 1 else _odds(weakest_link(group, affinity))
        return weakest, -outside, _odds(min(self.scorer.chance[family][stroke] for stroke in group))

    def _kind(self, group: Group, kind: str, second: dict[str, float]) -> Choice:
        """Taken; the strokes' mean log-chance; the log of their mean chance; a second opinion; another family.

        `second` has the log-chances within the family, from the MSVM or the connector detector.
        """
        logs, rows = self.scorer.mean_logs(group), [self.chances[stroke] for stroke in group]
        sums = rows[0] if len(rows) == 1 else list(map(sum, zip(*rows, strict=True)))

        def merit(name: str) -> float:
            return sums[self.columns[name]] / len(rows) + (math.exp(second[name]) if name in second else 0)

        def evidence(name: str) -> tuple[float, ...]:
            column, other = self.columns[name], self.family[name] != self.family[kind]
            mean = _log(sums[column] / len(rows))
            return float(name == kind), logs[column], mean, max(second.get(name, 0.0), -SUREST), float(other)

        options = [kind, *sorted((name for name in self.columns if name != kind), key=merit, reverse=True)[:RIVALS]]
        return Choice(options, list(map(evidence, options)))

    def _ends_of(self, arrow: Hypothesis | Connection) -> Ends:
        source, target = (None if end is None else self.node_at.get(end) for end in (arrow.source, arrow.target))
        return source, target

    def _ends(self, taken: Ends, connections: list[Connection]) -> Choice:
        """Taken; the encoder's belief; the fit of the shaft; turned round; the number of loose ends."""
        evidence: dict[Ends, tuple[float, ...]] = {}
        for connection in connections:
            ends = self._ends_of(connection)
            if ends not in evidence and (len(evidence) < RIVALS or ends in (taken, taken[::-1])):
                turned = ends != taken and ends == taken[::-1]
                fit = connection.score - connection.belief
                evidence[ends] = (float(ends == taken), connection.belief, fit, float(turned), ends.count(None))
        first = evidence.pop(taken, (1.0, 0.0, 0.0, 0.0, taken.count(None)))
        return Choice([taken, *evidence], [first, *evidence.values()])

    def _style(self, group: Group, course: Course) -> tuple[Choice, Choice]:
        """Heads: the encoder's log-chance; none; two; for none, a head seen at the tip; for two, one at the tail.

        Dashed: the encoder's log-odds; dashed; the log of the number of strokes.
        """
        none, one, two, dashed = self.opinion.style_of(group)
        tip, tail = math.log(course.head / HEADLESS), math.log(course.tail_head / HEADLESS)
        return (
            Choice([1, 0, 2], [(one, 0, 0, 0, 0), (none, 1, 0, tip, 0), (two, 0, 1, 0, tail)]),
            Choice([False, True], [(0, 0, 0), (dashed, 1, math.log(len(group) / 3))]),
        )


def _kinds_by(connections: list[Connection]) -> dict[str, float]:
    """The log-chance of each kind of arrow."""
    best: dict[str, float] = defaultdict(lambda: -math.inf)
    for connection in connections:
        best[connection.kind] = max(best[connection.kind], connection.score)
    top = max(best.values())
    total = top + math.log(sum(math.exp(score - top) for score in best.values()))
    return {kind: score - total for kind, score in best.items()}
