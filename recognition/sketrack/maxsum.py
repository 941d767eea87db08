"""Structural analysis as a max-sum problem (§4.5, eq. 16): the best hypotheses that use each stroke once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array

from recognition.ink.components import leaders
from recognition.ink.corrections import Group
from recognition.ink.geometry import Floats
from recognition.sketrack import lion
from recognition.sketrack.arrowheads import Course

Overlaps = dict[tuple[int, int], float]
"""The cost of choosing both of two hypotheses (eq. 15)."""


@dataclass(frozen=True)
class Hypothesis:
    """That `strokes` are one symbol. An arrow's ends are strokes, which must then belong to nodes."""

    strokes: Group
    kind: str
    score: float
    is_node: bool = False
    source: int | None = None
    target: int | None = None
    course: Course | None = None

    @property
    def needs(self) -> list[int]:
        return [end for end in (self.source, self.target) if end is not None]


def solve(hypotheses: Sequence[Hypothesis], overlaps: Overlaps, solver: str) -> list[Hypothesis]:
    """Every stroke must be coverable by hypotheses that need nothing. Parts that cannot affect each other
    are solved apart, so that a new stroke changes only its own."""
    if not hypotheses:
        return []
    covering: dict[int, list[int]] = defaultdict(list)
    for index, hypothesis in enumerate(hypotheses):
        for stroke in hypothesis.strokes:
            covering[stroke].append(index)
    certain = {stroke for stroke, indices in covering.items() if all(hypotheses[i].is_node for i in indices)}
    needs = [[stroke for stroke in hypothesis.needs if stroke not in certain] for hypothesis in hypotheses]
    ties = [(index, covering[s][0]) for index, h in enumerate(hypotheses) for s in (*h.strokes, *needs[index])]
    a, b = np.array([*ties, *overlaps]).T
    labels = leaders(a, b, len(hypotheses))
    parts: dict[int, _Part] = defaultdict(lambda: _Part({}, {}, {}))
    for index, label in enumerate(labels.tolist()):
        parts[label].options[index], parts[label].needs[index] = hypotheses[index], needs[index]
    for pair, cost in overlaps.items():
        parts[labels[pair[0]]].overlaps[pair] = cost
    chosen = [
        i for part in parts.values() for i in part.obvious() or (part.lion() if solver == "lion" else part.exact())
    ]
    return sorted((hypotheses[index] for index in chosen), key=lambda hypothesis: hypothesis.strokes)


@dataclass(frozen=True)
class _Part:
    options: dict[int, Hypothesis]
    needs: dict[int, list[int]]
    overlaps: Overlaps

    def obvious(self) -> list[int] | None:
        """If each stroke's own favourite fits with the others', no solution can score more."""
        if len(self.options) == 1:
            return list(self.options)
        favourite: dict[int, int] = {}
        for index in sorted(self.options, key=lambda i: -self.options[i].score / len(self.options[i].strokes)):
            for stroke in self.options[index].strokes:
                favourite.setdefault(stroke, index)
        chosen = set(favourite.values())
        fits = sum(len(self.options[index].strokes) for index in chosen) == len(favourite)
        met = all(self.options[favourite[stroke]].is_node for index in chosen for stroke in self.needs[index])
        return list(chosen) if fits and met and not any(a in chosen and b in chosen for a, b in self.overlaps) else None

    def exact(self) -> list[int]:
        column = {index: place for place, index in enumerate(self.options)}
        covering: dict[int, list[int]] = defaultdict(list)
        for index, option in self.options.items():
            for stroke in option.strokes:
                covering[stroke].append(index)
        rows: list[tuple[dict[int, int], int, int]] = [({column[i]: 1 for i in c}, 1, 1) for c in covering.values()]
        for index, strokes in self.needs.items():
            for stroke in strokes:
                nodes = {column[i]: 1 for i in covering[stroke] if self.options[i].is_node}
                rows.append((nodes | {column[index]: -1}, 0, 1))
        for place, (a, b) in enumerate(self.overlaps, len(column)):
            rows.append(({column[a]: 1, column[b]: 1, place: -1}, -1, 1))
        costs = np.array([*(-option.score for option in self.options.values()), *self.overlaps.values()])
        r, c, values = zip(*((r, c, v) for r, row in enumerate(rows) for c, v in row[0].items()), strict=True)
        matrix = coo_array(
            (np.array(values, dtype=float), tuple(np.array([r, c], dtype=np.int32))), (len(rows), len(costs))
        )
        limits = LinearConstraint(matrix, [row[1] for row in rows], [row[2] for row in rows])
        # The relaxation is several times quicker, and nearly always whole.
        taken = milp(costs, constraints=limits, bounds=Bounds(0, 1)).x
        if np.abs(taken - taken.round()).max() > 1e-6:
            taken = milp(costs, constraints=limits, bounds=Bounds(0, 1), integrality=np.ones(len(costs))).x
        return [index for index, place in column.items() if taken[place] > 0.5]

    def lion(self) -> list[int]:
        """A lion's place gives each hypothesis a priority. They are taken in that order, where they still fit."""
        indices = list(self.options)
        strokes = {stroke for option in self.options.values() for stroke in option.strokes}

        def decode(place: Floats) -> tuple[list[int], float]:
            taken: dict[int, int] = {}
            for index in (indices[i] for i in np.argsort(-place, kind="stable").tolist()):
                option = self.options[index]
                met = all(stroke in taken and self.options[taken[stroke]].is_node for stroke in self.needs[index])
                if met and taken.keys().isdisjoint(option.strokes):
                    taken.update(dict.fromkeys(option.strokes, index))
            chosen = set(taken.values())
            clashes = sum(cost for (a, b), cost in self.overlaps.items() if a in chosen and b in chosen)
            return list(chosen), sum(self.options[i].score for i in chosen) - clashes - 1e6 * (
                len(strokes) - len(taken)
            )

        start = np.array([(o.is_node + np.exp(o.score / len(o.strokes))) / 2 for o in self.options.values()])
        chosen, score = decode(lion.maximise(lambda place: decode(place)[1], len(indices), start=start)[0])
        return chosen if score > -1e6 else self.exact()
