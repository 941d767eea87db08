"""Whether a circuit does what a reference does, once their ports are paired, and the shortest run that says not."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations, product
from math import factorial
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from recognition.domains.circuit.components.writing import negated, plain
from recognition.domains.circuit.logic import evaluation
from recognition.domains.circuit.logic.behaviour import Behaviour, CircuitBehaviour, TooLargeError, inputs_behind
from recognition.domains.circuit.netlist import Circuit

MOST_INPUTS, MOST_CLOCKED_INPUTS = 16, 8
MOST_CYCLES = 400_000
MOMENTS = ("before the clock rises", "after the clock rises", "after the clock falls")

Pairing = Sequence[tuple[str | None, str | None]]
"""The circuit's inputs, each with the reference's. An input that the other side lacks is paired with None."""


@dataclass(frozen=True)
class Difference:
    """`rows` are in the circuit's names, and the last shows it. `distance` is less the more nearly they agree."""

    rows: list[dict[str, int]]
    found: int | None
    expected: int
    distance: float
    moment: str = ""


class Rivals(ABC):
    """A circuit and a reference. Each pair of names has the circuit's first."""

    inputs: tuple[Sequence[str], Sequence[str]]
    outputs: tuple[Sequence[str], Sequence[str]]
    most_pairings: int

    @abstractmethod
    def differences(self, pairing: Pairing) -> Mapping[tuple[str, str], Difference]:
        """For each pair of outputs that are not alike."""


@dataclass
class Comparison:
    """`outputs` and `differences` are by the reference's outputs. `thorough` is whether every pairing was tried."""

    inputs: Pairing
    outputs: dict[str, str]
    differences: dict[str, Difference]
    lacking: list[str] = field(default_factory=list)
    thorough: bool = True

    @property
    def equal(self) -> bool:
        return not self.differences and not self.lacking

    def shortest(self) -> tuple[str, Difference]:
        """The circuit's output that differs soonest. A known value that is wrong goes before an unknown one."""
        name, found = min(self.differences.items(), key=lambda item: (item[1].found is None, len(item[1].rows)))
        return self.outputs[name], found


def namesakes(mine: Sequence[str], theirs: Sequence[str]) -> dict[str, str]:
    """The reference's name for each of the circuit's that it shares, case and subscripts aside."""
    found = {name: name for name in mine if name in theirs}
    for name, other in product(mine, theirs):
        alike = (plain(name), negated(name)) == (plain(other), negated(other))
        if alike and name not in found and other not in found.values():
            found[name] = other
    return found


def compare(rivals: Rivals, by_name: bool = True) -> Comparison:
    """Under the pairing of ports that makes them most alike. With `by_name`, namesakes are always paired."""
    fixed = namesakes(*rivals.inputs) if by_name else {}
    free = [
        [name for name in side if name not in used]
        for side, used in zip(rivals.inputs, (fixed, fixed.values()), strict=True)
    ]
    best: tuple[float, Comparison] | None = None
    for pairing in _pairings(free[0], free[1], rivals.most_pairings):
        found = _pair_outputs(rivals, [*fixed.items(), *pairing], by_name)
        distance = sum(difference.distance for difference in found.differences.values())
        if best is None or distance < best[0]:
            best = distance, found
        if not found.differences:
            return found
    assert best is not None
    best[1].thorough = factorial(max(map(len, free))) <= rivals.most_pairings
    return best[1]


def _pairings(mine: list[str], theirs: list[str], most: int) -> Iterator[Pairing]:
    count = max(len(mine), len(theirs))
    first, second = ([*side, *[None] * (count - len(side))] for side in (mine, theirs))
    for _, order in zip(range(most), permutations(second), strict=False):
        yield list(zip(first, order, strict=True))


def _pair_outputs(rivals: Rivals, pairing: Pairing, by_name: bool) -> Comparison:
    mine, theirs = rivals.outputs
    differences = rivals.differences(pairing)
    paired = {other: name for name, other in namesakes(mine, theirs).items()} if by_name else {}
    left, wanted = [name for name in mine if name not in paired.values()], [n for n in theirs if n not in paired]
    costs = [[found.distance if (found := differences.get((name, other))) else 0 for name in left] for other in wanted]
    rows, columns = linear_sum_assignment(np.reshape(costs, (len(wanted), len(left))))
    paired |= {wanted[row]: left[column] for row, column in zip(rows, columns, strict=True)}
    differing = {other: differences[name, other] for other, name in paired.items() if (name, other) in differences}
    return Comparison(pairing, paired, differing, [other for other in theirs if other not in paired])


@dataclass(frozen=True)
class Table:
    """Each output's column, and the rows in which it matters, as `evaluation.columns` numbers them."""

    inputs: Sequence[str]
    outputs: Mapping[str, tuple[int, int]]


def table_of(circuit: Circuit, outputs: Sequence[str]) -> Table:
    nets = {port["name"]: port["net"] for port in circuit["outputs"] if port["name"] in outputs}
    inputs = _few(inputs_behind(circuit, list(nets.values())) + _clock_behind(circuit, nets), MOST_INPUTS)
    columns, ones = evaluation.columns(len(inputs))
    given = {port["net"]: columns[inputs.index(port["name"])] for port in circuit["inputs"] if port["name"] in inputs}
    values = evaluation.evaluate(circuit, given, ones)
    return Table(inputs, {name: (values[net], ones) for name, net in nets.items()})


def _clock_behind(circuit: Circuit, nets: Mapping[str, str]) -> list[str]:
    cone = evaluation.upstream(nets.values(), circuit["gates"])
    return [port["name"] for port in circuit["inputs"] if port["name"] == circuit.get("clock") and port["net"] in cone]


def _few(inputs: list[str], most: int) -> list[str]:
    if len(inputs) > most:
        raise TooLargeError(f"A comparison may involve at most {most} inputs, and this one has {len(inputs)}.")
    return inputs


class TableRivals(Rivals):
    """Two truth tables."""

    def __init__(self, mine: Table, theirs: Table) -> None:
        self.inputs, self.outputs = (mine.inputs, theirs.inputs), (list(mine.outputs), list(theirs.outputs))
        count = max(map(len, self.inputs))
        pairs = max(len(mine.outputs) * len(theirs.outputs), 1)
        self.most_pairings = max(min(5040, (1 << 25 >> count) // pairs), 1)
        self._mine, self._theirs = (_cubes(table, count) for table in (mine, theirs))

    def differences(self, pairing: Pairing) -> dict[tuple[str, str], Difference]:
        mine, theirs = (
            _aligned(cubes, side, [pair[k] for pair in pairing])
            for k, (cubes, side) in enumerate(zip((self._mine, self._theirs), self.inputs, strict=True))
        )
        found = {}
        for (name, (own, _)), (other, (wanted, cared)) in product(*map(zip, self.outputs, (mine, theirs))):
            if len(rows := np.flatnonzero((own != wanted) & cared)):
                bits = [int(rows[0]) >> shift & 1 for shift in reversed(range(len(pairing)))]
                row = {pair[0] or pair[1] or "": bit for pair, bit in zip(pairing, bits, strict=True)}
                found[name, other] = Difference([row], int(own[rows[0]]), int(wanted[rows[0]]), len(rows))
        return found


def _cubes(table: Table, count: int) -> np.ndarray:
    """Shape (outputs, 2, 2, … 2): values and cares, by each input, and then by those that the table lacks."""
    rows, own = 1 << len(table.inputs), len(table.inputs)
    digits = [[list(f"{column:0{rows}b}"[::-1]) for column in output] for output in table.outputs.values()]
    cubes = (np.array(digits) == "1").reshape((len(digits), 2, *[2] * own, *[1] * (count - own)))
    return np.broadcast_to(cubes, (len(digits), 2, *[2] * count))


def _aligned(cubes: np.ndarray, inputs: Sequence[str], order: list[str | None]) -> np.ndarray:
    spare = iter(range(len(inputs), len(order)))
    axes = [2 + (next(spare) if name is None else inputs.index(name)) for name in order]
    return cubes.transpose(0, 1, *axes).reshape(len(cubes), 2, 1 << len(order))


class ClockedRivals(Rivals):
    """Two things with state, taken breadth first through every state that they reach together."""

    most_pairings = 24

    def __init__(self, mine: CircuitBehaviour, theirs: Behaviour) -> None:
        self.inputs, self.outputs = (mine.inputs, theirs.inputs), (mine.outputs, theirs.outputs)
        self._sides, self._cycles = (mine, theirs), 0
        for side in self.inputs:
            _few(list(side), MOST_CLOCKED_INPUTS)

    def differences(self, pairing: Pairing) -> dict[tuple[str, str], Difference]:
        mine, theirs = self._sides
        places = [[[pair[k] for pair in pairing].index(name) for name in side] for k, side in enumerate(self.inputs)]
        rows = [[tuple(row[k] for k in side) for side in places] for row in product((0, 1), repeat=len(pairing))]
        open_ = set(product(range(len(mine.outputs)), range(len(theirs.outputs))))
        found: dict[tuple[str, str], Difference] = {}
        start = mine.start, theirs.start
        came: dict[tuple[Any, Any], tuple[tuple[Any, Any], dict[str, int]] | None] = {start: None}
        queue = deque([start])
        while queue and open_:
            states = queue.popleft()
            self._cycles += len(rows)
            if self._cycles > MOST_CYCLES:
                raise TooLargeError("There are too many states and inputs to go through them all.")
            for own_row, other_row in rows:
                if (wanted := theirs.cycle(states[1], other_row)) is None:
                    continue
                got = mine.cycle(states[0], own_row)
                for moment, own, other in zip(MOMENTS, got.outputs, wanted.outputs, strict=True):
                    for a, b in [(a, b) for a, b in open_ if other[b] not in (None, own[a])]:
                        run, place = [mine.levels(own_row)], states
                        while step := came[place]:
                            place, run = step[0], [step[1], *run]
                        found[mine.outputs[a], theirs.outputs[b]] = Difference(
                            run, own[a], other[b] or 0, 1 / len(run), moment
                        )
                        open_.remove((a, b))
                if (following := (got.following, wanted.following)) not in came:
                    came[following] = states, mine.levels(own_row)
                    queue.append(following)
        return found
