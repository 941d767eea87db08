"""Gates as a flat list of look-ups in three-valued tables, which is what makes the simulator fast.

Gates outside loops act at once. Those of a loop all take one tick, so a race that real gates would settle by chance,
such as releasing both inputs of a latch together, never settles here.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache

from recognition.domains.circuit.components.outlines import FAMILIES
from recognition.domains.circuit.logic.evaluation import stages
from recognition.domains.circuit.netlist import FAMILY, INVERTING, Gate

UNKNOWN = 2
ZERO, SCRATCH = 0, 1
"""The two slots that are no net's."""
TICKS_A_GATE = 16
"""A loop whose gates have changed this often, on average, is oscillating."""

Table = tuple[tuple[int, ...], ...]
Step = tuple[Table, int, int, int]
"""A table, the slots of its two operands, and that of the result."""


@cache
def _table(family: str, inverting: bool) -> Table:
    def value(first: int, second: int) -> int:
        could_be = ((0,), (1,), (0, 1))
        results = {FAMILIES[family].combine(a, b) ^ inverting for a in could_be[first] for b in could_be[second]}
        return results.pop() if len(results) == 1 else UNKNOWN

    return tuple(tuple(value(first, second) for second in range(3)) for first in range(3))


def _steps(gate: Gate, slots: Mapping[str, int], result: int) -> list[Step]:
    family, operands = FAMILY[gate["kind"]], [slots[net] for net in gate["inputs"]]
    if len(operands) == 1:
        family, operands = "not", operands * 2
    steps = [(_table(family, False), SCRATCH if k else operands[0], b, SCRATCH) for k, b in enumerate(operands[1:])]
    return [*steps[:-1], (_table(family, gate["kind"] in INVERTING), *steps[-1][1:3], result)]


def _follow(steps: list[Step], values: list[int]) -> None:
    for table, first, second, result in steps:
        values[result] = table[values[first]][values[second]]


class _Loop:
    def __init__(self, gates: list[Gate], slots: Mapping[str, int]) -> None:
        self.steps = {slots[gate["output"]]: _steps(gate, slots, SCRATCH) for gate in gates}
        self.readers: dict[int, list[int]] = {}
        for gate in gates:
            for net in gate["inputs"]:
                self.readers.setdefault(slots[net], []).append(slots[gate["output"]])

    def settle(self, values: list[int]) -> bool:
        due, budget = set(self.steps), TICKS_A_GATE * len(self.steps)
        while due:
            changed = {}
            for slot in due:
                _follow(self.steps[slot], values)
                # Past the budget, what still changes is unknown. Values only go that way from there, so this ends.
                if values[SCRATCH] != values[slot] and (budget >= 0 or values[slot] != UNKNOWN):
                    changed[slot] = values[SCRATCH] if budget >= 0 else UNKNOWN
            budget -= len(changed)
            for slot, value in changed.items():
                values[slot] = value
            due = {reader for slot in changed for reader in self.readers.get(slot, [])}
        return budget >= 0


@dataclass
class Plan:
    """Steps in order, and the loops among them, each with the number of steps that come before it."""

    steps: list[Step] = field(default_factory=list)
    loops: list[tuple[int, _Loop]] = field(default_factory=list)

    def run(self, values: list[int]) -> bool:
        """Returns whether every loop came to rest."""
        done, settled = 0, True
        for place, loop in self.loops:
            _follow(self.steps[done:place], values)
            done, settled = place, loop.settle(values) and settled
        _follow(self.steps[done:] if done else self.steps, values)
        return settled


class Steps:
    """`looped` has the outputs of the gates in loops."""

    def __init__(self, gates: list[Gate], slots: Mapping[str, int]) -> None:
        self.looped: set[str] = set()
        self._stages: list[tuple[str, list[Step] | _Loop]] = []
        for stage in stages([gate for gate in gates if gate["inputs"]]):
            first, net = stage[0], stage[0]["output"]
            if len(stage) > 1 or net in first["inputs"]:
                self.looped.update(gate["output"] for gate in stage)
                self._stages.append((net, _Loop(stage, slots)))
            else:
                self._stages.append((net, _steps(first, slots, slots[net])))
        self.everything = self.plan(slots)

    def plan(self, nets: Collection[str]) -> Plan:
        """For the gates that drive these nets."""
        plan = Plan()
        for stage in (stage for net, stage in self._stages if net in nets):
            if isinstance(stage, _Loop):
                plan.loops.append((len(plan.steps), stage))
            else:
                plan.steps += stage
        return plan
