"""A circuit or a drawn state machine as something to step through, one clock cycle at a time."""

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from itertools import product
from typing import Any, NamedTuple

from recognition.domains.circuit.logic.evaluation import upstream
from recognition.domains.circuit.logic.simulation import Simulator, require_clock
from recognition.domains.circuit.netlist import Circuit
from recognition.ink.document import InkError

Row = tuple[int, ...]
Levels = tuple[int | None, ...]

MOST_WORK = 30_000_000
"""Cycles times the cost of a wave, which is several seconds."""
WAVES_A_CYCLE = 4
MOST_BITS = 8
"""In a machine's input or output."""


class Cycle(NamedTuple):
    """`outputs` before the rising edge, after it, and after the falling one. None is unknown, or left open."""

    outputs: tuple[Levels, Levels, Levels]
    following: Any


class Behaviour(ABC):
    inputs: Sequence[str]
    outputs: Sequence[str]
    start: Any

    @abstractmethod
    def cycle(self, state: Any, row: Row) -> Cycle | None:
        """None if it says nothing about these inputs in this state."""


class TooLargeError(InkError):
    pass


class CircuitBehaviour(Behaviour):
    """`outputs` names outputs or stored bits. The inputs in `resting` stay at those levels, and are not listed."""

    def __init__(self, circuit: Circuit, outputs: Sequence[str], resting: dict[str, int]) -> None:
        require_clock(circuit)
        nets = {each["name"]: each["net"] for each in circuit.get("memory", [])}
        nets |= {port["name"]: port["net"] for port in circuit["outputs"]}
        self.outputs, self.resting, self._nets = outputs, resting, [nets[name] for name in outputs]
        self.inputs = [name for name in inputs_behind(circuit, self._nets) if name not in resting]
        self.simulator = Simulator(circuit, inputs=resting)
        self.start = self.simulator.snapshot()
        self._known: dict[tuple[Hashable, Row], Cycle] = {}

    def levels(self, row: Row) -> dict[str, int]:
        return self.resting | dict(zip(self.inputs, row, strict=True))

    def cycle(self, state: Any, row: Row) -> Cycle:
        if (state, row) not in self._known:
            if len(self._known) * WAVES_A_CYCLE * self.simulator.cost > MOST_WORK:
                raise TooLargeError("The circuit has too many states and inputs to go through them all.")
            self._known[state, row] = self._cycle(state, self.levels(row))
        return self._known[state, row]

    def _cycle(self, state: Any, levels: dict[str, int]) -> Cycle:
        simulator, seen = self.simulator, []
        simulator.restore(state, levels)
        simulator.apply(levels)
        for clock in (0, 1, 0):
            simulator.set_clock(clock)
            seen.append(tuple(map(simulator.level, self._nets)))
        return Cycle((seen[0], seen[1], seen[2]), simulator.snapshot())


def inputs_behind(circuit: Circuit, nets: Sequence[str]) -> list[str]:
    """The inputs that can affect these nets, but for the clock."""
    cone = upstream(nets, circuit["gates"])
    return [port["name"] for port in circuit["inputs"] if port["net"] in cone and port["name"] != circuit.get("clock")]


class MachineBehaviour(Behaviour):
    """A Mealy or Moore machine whose symbols are bits, such as 01 or 1x. A finite one gives 1 while it accepts."""

    def __init__(self, automaton: dict[str, Any]) -> None:
        self.type = automaton.get("type", "finite")
        if self.type not in ("mealy", "moore", "finite"):
            raise InkError("A circuit can be compared with a Mealy machine, a Moore machine or a finite automaton.")
        states = automaton["states"]
        if len(initial := [state["id"] for state in states if state["initial"]]) != 1:
            raise InkError("The machine must have one initial state.")
        self.start = initial[0]
        self._shown = {s["id"]: s.get("output", "") if self.type == "moore" else str(int(s["final"])) for s in states}
        rules = [
            (way["source"], way["target"], *rule)
            for way in automaton["transitions"]
            for rule in way.get("rules") or [(symbol, "") for symbol in way.get("symbols", [])]
        ]
        given = [rule[3] for rule in rules] if self.type == "mealy" else list(self._shown.values())
        self.inputs = [f"input {bit + 1}" for bit in range(_width([rule[2] for rule in rules], "input", 0))]
        self.outputs = [f"output {bit + 1}" for bit in range(_width(given, "output", 1))]
        self._moves: dict[tuple[str, Row], tuple[str, str]] = {}
        for source, target, symbol, output in rules:
            for row in product(*((0, 1) if bit is None else (bit,) for bit in _bits(symbol))):
                if self._moves.setdefault((source, row), (target, output)) != (target, output):
                    raise InkError(f"The machine is not deterministic: a state has two transitions for {symbol}.")
        self.complete = len(self._moves) == len(states) << len(self.inputs)

    def cycle(self, state: Any, row: Row) -> Cycle | None:
        free = (None,) * len(self.outputs)
        if (move := self._moves.get((state, row))) is None:
            # A finite automaton rejects where it has no transition.
            return Cycle((free, free, (0,)), None) if self.type == "finite" else None
        target, output = move
        if self.type == "mealy":
            return Cycle((_bits(output), free, free), target)
        return Cycle((_bits(self._shown[state]), free, _bits(self._shown[target])), target)


def _bits(symbol: str) -> Levels:
    return tuple(int(digit) if digit in "01" else None for digit in symbol.replace(" ", ""))


def _width(symbols: list[str], what: str, least: int) -> int:
    widths = {len(_bits(symbol)) for symbol in symbols} or {least}
    odd = next((symbol for symbol in symbols if not re.fullmatch(r"[01xX\- ]*", symbol)), None)
    if odd is not None or len(widths) > 1 or not least <= max(widths) <= MOST_BITS:
        cause = f", and “{odd[:20]}” is not" if odd else ""
        raise InkError(
            f"The machine's {what}s must be bits, equally many and at most {MOST_BITS}, such as 1 or 01{cause}."
        )
    return max(widths)
