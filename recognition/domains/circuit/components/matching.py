"""How well each component explains a sighting, and with which wire at which pin.

Every cost is in nats against a reading, and an unknown block costs nothing.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from recognition.domains.circuit.components import writing
from recognition.domains.circuit.components.catalogue import COMPONENTS
from recognition.domains.circuit.components.component import Component, Terminal
from recognition.domains.circuit.components.sighting import Lead, Sighting
from recognition.domains.circuit.netlist import Side
from recognition.ink.document import Symbol

OUTWARDS: dict[Side, complex] = {"left": -1, "top": -1j, "right": 1, "bottom": 1j}
_TURNED: dict[Side, dict[Side, Side]] = {
    "right": {"left": "left", "top": "top", "right": "right", "bottom": "bottom"},
    "left": {"left": "right", "top": "top", "right": "left", "bottom": "bottom"},
    "bottom": {"left": "bottom", "top": "left", "right": "top", "bottom": "right"},
    "top": {"left": "top", "top": "right", "right": "bottom", "bottom": "left"},
}
"""For each way that a component faces, the side that each of its sides would be if it faced right."""
FACING: dict[Side, float] = {"right": 0.0, "bottom": 1.0, "top": 2.5, "left": 3.0}
"""Of facing this way, unless the drawing flows so."""

OTHER_PLACE, WRONG_SIDE = 0.7, 4.0
ASTRAY = 2.0
"""Times the square of how far along its side a wire is from its pin's place."""
WEDGE, NO_WEDGE, NO_CLOCK = 5.0, 3.0, 5.0
"""For a wedge at the clock, against a clock that has none, and against a flip-flop with neither wedge nor wire."""
LABEL_ODDS, NAME_ODDS, CAPTION_ODDS = 40, 8, 3000
"""How many times likelier the right text is on the right component: at a pin, on its wire, and as a caption."""
WRONG_LABEL, UNREAD_LABEL = 0.06, 0.5
"""The same for a label that is another pin's name, and for one that is no pin's."""
ODD_CAPTION, SPARE_LABEL = 3.5, 2.0
"""Against a word inside that means nothing here, and for the name of a pin that has no wire."""
NO_INPUT, NO_OUTPUT = 3.0, 3.5
AGAINST_THE_SIGNAL = 5.0
TRAPEZIUM = 7.0
OTHER_CONVENTION = 1.1
FORBIDDEN = 1e4
_ANY_PIN = "|".join({f"(?:{t.says})": None for component in COMPONENTS.values() for t in component.terminals})
_INSTANCE = re.compile(r".{0,2}|[a-z]{1,2}\d+")
"""A caption that only tells one part from another, such as U1."""


@dataclass(frozen=True)
class Match:
    """`pins` has a name for each lead."""

    component: Component
    facing: Side
    pins: tuple[str, ...]
    cost: float
    guessed: bool = False
    """Whether something is written at a pin that is not its name, or numbered pins are told only by their places."""


def side_of(at: complex) -> tuple[Side, float]:
    if at.real in (0, 1):
        return "right" if at.real else "left", at.imag
    return "bottom" if at.imag else "top", at.real


def towards(heading: complex) -> Side:
    return max(OUTWARDS, key=lambda side: (heading / OUTWARDS[side]).real)


class Evidence:
    """`picked` has the pin of each lead that the user has settled, and `inside` the captions within the outline."""

    def __init__(
        self, sighting: Sighting, picked: Sequence[str | None], inside: Sequence[Symbol], tapers: bool
    ) -> None:
        self.sighting, self.leads, self.picked, self.tapers = sighting, sighting.leads, picked, tapers
        self.labels = [writing.readings(lead.label) if lead.label_inside else [] for lead in self.leads]
        self.names = [writing.readings(name_on(lead)) for lead in self.leads]
        self.inside = [writing.readings(label) for label in inside]
        self.beside = [writing.readings(label) for label in sighting.captions if label not in inside]
        runs = [inside[k : k + n] for n in (2, 3) for k in range(min(len(inside), 8) - n + 1)]
        self.phrases = [writing.joined(run) for run in runs]

    def matches(self, component: Component) -> Iterator[Match]:
        """The best for each way that it could face, and the near misses of each."""
        if len(self.leads) > len(component.terminals):
            return
        caption, labels = self._caption(component)
        base = component.rarity + caption - TRAPEZIUM * (self.tapers and bool(component.taper))
        wedged = bool(self.sighting.wedges)
        base += wedged * (-WEDGE if component.clocked else WEDGE)
        missing = np.array([self._missing(terminal, wedged) for terminal in component.terminals])
        shape = len(self.leads), len(component.terminals)
        said = np.reshape(
            [self._said(k, t, labels[k], component) for k in range(shape[0]) for t in component.terminals], shape
        )
        flow = towards(self.sighting.facing)
        for facing, cost in FACING.items():
            placed = np.reshape([_placed(lead, t, facing) for lead in self.leads for t in component.terminals], shape)
            start = base + missing.sum() + (min(cost, 0.5) if facing == flow else cost)
            for columns, total in self._assignments(component, said - missing, placed):
                if total < FORBIDDEN / 2:
                    terminals = [component.terminals[column] for column in columns]
                    pins = tuple(terminal.name for terminal in terminals)
                    yield Match(component, facing, pins, start + total, self._guessed(component, terminals, labels))

    def _assignments(
        self, component: Component, said: np.ndarray, placed: np.ndarray
    ) -> Iterator[tuple[list[int], float]]:
        costs = said + placed
        rows, best = linear_sum_assignment(costs)
        total = float(costs[rows, best].sum())
        yield best.tolist(), total
        for column in best:
            # Another choice of pins, but not the same pins in another order: their order is a convention.
            others = np.delete(np.arange(costs.shape[1]), column)
            if len(others) >= len(rows):
                columns = others[linear_sum_assignment(costs[:, others])[1]]
                yield columns.tolist(), float(costs[rows, columns].sum())
        names = list(component.by_name)
        for swap in component.swaps:
            other = {names.index(a): names.index(b) for pair in swap for a, b in (pair, pair[::-1])}
            sides = {OUTWARDS[lead.side] ** 2 for lead, column in zip(self.leads, best, strict=True) if column in other}
            if len(sides) == 1 and other.keys() <= set(best):
                columns = np.array([other.get(column, column) for column in best])
                yield columns.tolist(), total + OTHER_CONVENTION + float((said[rows, columns] - said[rows, best]).sum())

    def _caption(self, component: Component) -> tuple[float, list[writing.Readings]]:
        """What the captions cost, and the leads' labels without any that is really the caption."""
        any_pin = "|".join(f"(?:{terminal.says})" for terminal in component.terminals)
        strays = [
            label if writing.chance_of(component.caption, label) > writing.chance_of(any_pin, label) else []
            for label in self.labels
        ]
        # A single letter beside a box is a wire's name.
        beside = [[reading for reading in label if len(reading[0]) > 1] for label in self.beside]
        found = [*self.inside, *self.phrases, *beside, *strays]
        chance = max((writing.chance_of(component.caption, label) for label in found), default=0.0)
        cost = -math.log1p(CAPTION_ODDS * chance)
        spare = [writing.chance_of(any_pin, label) for label in self.inside]
        cost -= SPARE_LABEL * min(sum(spare), 2)
        odd = any(not _INSTANCE.fullmatch(label[0][0]) and p < 0.1 for label, p in zip(self.inside, spare, strict=True))
        labels = [[] if stray else label for stray, label in zip(strays, self.labels, strict=True)]
        return cost + ODD_CAPTION * (odd and chance < 0.01), labels

    def _missing(self, terminal: Terminal, wedged: bool) -> float:
        if terminal.edge:
            return 0.0 if wedged else NO_CLOCK
        return 0.0 if terminal.optional else NO_OUTPUT if terminal.output else NO_INPUT

    def _said(self, index: int, terminal: Terminal, label: writing.Readings, component: Component) -> float:
        """The cost of a wire at a pin, from all but its place."""
        lead, picked = self.leads[index], self.picked[index]
        if picked in component.by_name:
            return 0.0 if picked == terminal.name else FORBIDDEN
        cost = terminal.unusual
        if label and terminal.says:
            unread = UNREAD_LABEL * (1 - writing.chance_of(_ANY_PIN, label))
            cost -= math.log(WRONG_LABEL + unread + LABEL_ODDS * writing.chance_of(terminal.says, label))
        cost -= math.log1p(NAME_ODDS * writing.chance_of(terminal.says, self.names[index]))
        if lead.wedge:
            cost += -WEDGE if terminal.edge else WEDGE
        elif terminal.edge:
            cost += NO_WEDGE + WEDGE * bool(self.sighting.wedges)
        if terminal.name == "Q" and barred(lead):
            # Q̄ is often drawn with no sign of its own, but Q never with one.
            cost += 2 * WRONG_SIDE
        return cost + AGAINST_THE_SIGNAL * (lead.driven is terminal.output)

    def _guessed(self, component: Component, terminals: list[Terminal], labels: list[writing.Readings]) -> bool:
        free = [(t, label) for t, label, picked in zip(terminals, labels, self.picked, strict=True) if not picked]
        if any(label and t.says and writing.chance_of(t.says, label) < 0.02 for t, label in free):
            return True
        outputs = [terminal for terminal in component.terminals if terminal.output and not terminal.optional]
        return any(t not in terminals for t in outputs) and any(
            t.output and not t.inverse and not label for t, label in free
        )


def name_on(lead: Lead) -> Symbol | None:
    return lead.name if lead.label_inside else lead.label or lead.name


def barred(lead: Lead) -> bool:
    """Whether it has a bubble, or its own label is negated. A drawing with both means one inversion."""
    own = lead.label if lead.label_inside else None
    return lead.bubble or (own is not None and (lead.overbar or writing.negated(own.get("text", ""))))


def _placed(lead: Lead, terminal: Terminal, facing: Side) -> float:
    if lead.wedge and terminal.edge:
        return 0.0
    costs = [
        OTHER_PLACE * bool(rank) + ASTRAY * (lead.along - along) ** 2
        for rank, (side, along) in enumerate(map(side_of, (terminal.at, *terminal.also)))
        if side == _TURNED[facing][lead.side]
    ]
    return min(costs, default=WRONG_SIDE)


def ranked(evidence: Evidence, components: Sequence[Component]) -> list[Match]:
    """Each distinct reading once, the best first."""
    best: dict[tuple[str, tuple[str, ...]], Match] = {}
    for match in sorted((m for c in components for m in evidence.matches(c)), key=lambda match: match.cost):
        terminals = match.component.by_name
        # Pins with no names of their own, such as a gate's inputs, are all alike.
        pins = tuple(pin if terminals[pin].says or terminals[pin].output else "" for pin in match.pins)
        best.setdefault((match.component.name, pins), match)
    return list(best.values())
