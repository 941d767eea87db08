"""The order in which a person might draw a page's strokes."""

from dataclasses import dataclass

import numpy as np

from recognition.ink.document import OTHER, TEXT
from recognition.training.compose.chance import weighted
from recognition.training.compose.page import Mark, Order


@dataclass(frozen=True)
class Habits:
    """The defaults are a methodical writer's. The numbers are chances for each symbol."""

    nodes_first: bool = False
    """All nodes, then all arrows. Otherwise the drawing grows from its first node."""
    arrow_leads: float = 1
    """An arrow is drawn before the node that it points at."""
    name_leads: float = 0
    """A node's label is written before its outline."""
    names_last: bool = False
    labels_last: bool = False
    head_leads: float = 0
    afterthought: float = 0
    """An arrowhead, second ring or touch-up is added much later."""
    straggler: float = 0
    """A whole symbol is drawn much later, as when it is erased and redrawn."""

    @classmethod
    def random(cls, rng: np.random.Generator, nodes_first: float) -> "Habits":
        return cls(
            nodes_first=rng.random() < nodes_first,
            arrow_leads=weighted(rng, {0.1: 1, 0.5: 1, 0.95: 2}),
            name_leads=weighted(rng, {0.0: 5, 0.3: 2, 0.95: 3}),
            names_last=rng.random() < 0.12,
            labels_last=rng.random() < 0.3,
            head_leads=weighted(rng, {0.0: 7, 0.1: 2.5, 0.7: 0.5}),
            afterthought=weighted(rng, {0.0: 5, 0.1: 4, 0.6: 1}),
            straggler=weighted(rng, {0.0: 5, 0.06: 4, 0.5: 0.7}),
        )


def drawing_order(marks: list[Mark], habits: Habits, rng: np.random.Generator) -> Order:
    """Nodes keep the order that they have in `marks`, where a label must follow its owner."""
    nodes = [mark for mark in marks if mark.kind not in (TEXT, OTHER) and mark.target is None]
    rank = {node: place for place, node in enumerate(nodes)}
    end = 2.0 * len(nodes) + 1
    times: dict[Mark, float] = {}
    strokes: list[tuple[float, int, Mark, int]] = []
    for mark in marks:
        if mark in rank:
            time: float = rank[mark]
        elif mark.target is not None:
            source, target = rank[mark.source or mark.target], rank[mark.target]
            if (not mark.source or (source < target and not habits.nodes_first)) and rng.random() < habits.arrow_leads:
                time = target - rng.uniform(0.2, 0.4)
            else:
                time = (len(nodes) + source if habits.nodes_first else max(source, target)) + rng.uniform(0.2, 0.5)
        elif mark.owner is None:
            time = weighted(rng, {-1.0: 1, end + 1: 2, rng.uniform(0, end): 1})
        elif habits.names_last if mark.owner in rank else habits.labels_last:
            time = end + times[mark.owner] / end
        else:
            leads = rng.random() < (habits.name_leads if mark.owner in rank else 0.04)
            time = times[mark.owner] + (-1e-6 if leads else 1e-6)
        if rng.random() < habits.straggler:
            time = rng.uniform(time, end + 2)
        times[mark] = later = time
        if mark.afterthoughts and rng.random() < habits.afterthought:
            later = rng.uniform(time, end + 3)
        elif mark.afterthoughts and rng.random() < habits.head_leads:
            later = time - 1e-7
        body = len(mark.ink) - mark.afterthoughts
        for index in range(len(mark.ink)):
            strokes.append((time if index < body else later, len(strokes), mark, index))
    return [(mark, index) for _, _, mark, index in sorted(strokes)]
