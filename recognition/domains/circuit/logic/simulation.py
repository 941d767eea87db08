"""Runs a circuit with three values: 0, 1 and unknown.

Time goes in waves. Some inputs or stored bits change, the gates follow at once, and then every flip-flop and latch
acts on what it saw; the bits that change start the next wave, which is how a ripple counter ripples. What real parts
would settle by their delays ends unknown, with a reason, and never on a guess.
"""

from collections.abc import Mapping
from typing import NamedTuple

from recognition.domains.circuit.logic.evaluation import downstream, upstream, without_stores
from recognition.domains.circuit.logic.gate_steps import SCRATCH, UNKNOWN, ZERO, Plan, Steps
from recognition.domains.circuit.logic.summary import control_nets
from recognition.domains.circuit.netlist import Circuit
from recognition.ink.document import InkError

Values = dict[str, int | None]
Snapshot = tuple[int, ...]

WAVES_A_BIT = 4
"""Stored bits that are still changing after this many waves each are oscillating."""


class _Store(NamedTuple):
    """Slots. A pin with no wire has that of a constant 0."""

    bit: int
    clock: int
    data: int
    set: int
    reset: int
    forbidden: int
    edge: bool
    name: str


def _either(first: int, second: int) -> int:
    return first if first == second else UNKNOWN


class Simulator:
    """Starts from the nets' values in `state`. Otherwise stores are 0, loops unknown, and `inputs` as given."""

    def __init__(self, circuit: Circuit, state: Values | None = None, inputs: Mapping[str, int] | None = None) -> None:
        state, inputs = state or {}, inputs or {}
        self.circuit, self.clock = circuit, circuit.get("clock")
        self.held = downstream((net["id"] for net in circuit["nets"] if net["held"]), circuit["gates"])
        self._gates = without_stores(gate for gate in circuit["gates"] if gate["output"] not in self.held)
        nets = [net["id"] for net in circuit["nets"]] + [port["net"] for port in circuit["inputs"]]
        nets += [net for gate in circuit["gates"] for net in (gate["output"], *gate["inputs"])]
        self.slots = {net: slot for slot, net in enumerate(dict.fromkeys(nets), SCRATCH + 1)}
        self.inputs = {
            port["name"]: self.slots[port["net"]] for port in circuit["inputs"] if port["net"] not in self.held
        }
        self.reasons: dict[str, None] = {}
        """Why values became unknown, in order."""
        self._stores = self._find_stores()
        self._steps = steps = Steps(self._gates, self.slots)
        self.cost = len(steps.everything.steps) + 4 * len(self._stores) + 20
        """Roughly, the table look-ups of one wave."""

        data = [port["net"] for port in circuit["inputs"] if port["name"] != self.clock]
        self._after_data = steps.plan(downstream(data, self._gates))
        clock = [port["net"] for port in circuit["inputs"] if port["name"] == self.clock]
        self._after_clock = steps.plan(downstream(clock, self._gates))
        bits = [bit["net"] for bit in circuit.get("memory", [])]
        self._after_bits = steps.plan(downstream(bits, self._gates))
        controlling = upstream(control_nets(circuit, "clock", "set", "reset"), self._gates)
        self._controls = steps.plan(controlling - steps.looped)
        self.values = [0] + [UNKNOWN] * (len(self.slots) + SCRATCH)
        # An input that can make an edge while the clock is low is a part of the state.
        self.values[self.inputs.get(self.clock or "", SCRATCH)] = 0
        self._controls.run(self.values)
        edges = control_nets(circuit, "clock", kinds=["flip_flop"])
        sensitive = upstream((net for net in edges if self.level(net) is None), self._gates)
        self._kept = [self.slots[net] for net in (*bits, *sorted(steps.looped), *filter(sensitive.__contains__, data))]

        starts: Values = {net["id"]: net["constant"] for net in circuit["nets"] if "constant" in net}
        starts |= {net: state.get(net, 0) for net in bits} | {net: state.get(net) for net in steps.looped}
        for port in circuit["inputs"]:
            before = state.get(port["net"])
            starts[port["net"]] = inputs.get(port["name"], 0) if before is None else before
        for net, value in starts.items():
            if value is not None and net not in self.held:
                self.values[self.slots[net]] = value
        self.restore(self.snapshot())

    def _find_stores(self) -> list[_Store]:
        names = {bit["net"]: bit["name"] for bit in self.circuit.get("memory", [])}
        found = []
        for gate in self.circuit["gates"]:
            if gate["output"] in names and gate["output"] not in self.held:
                wired = {pin: self.slots[net] for pin, net in zip(gate["pins"], gate["inputs"], strict=True)}
                pins = {pin: wired.get(pin, ZERO) for pin in ("clock", "data", "set", "reset", "forbidden")}
                bit, edge = self.slots[gate["output"]], gate["kind"] == "flip_flop"
                found.append(_Store(bit=bit, edge=edge, name=names[gate["output"]], **pins))
        return found

    def level(self, net: str) -> int | None:
        return None if (value := self.values[self.slots[net]]) == UNKNOWN else value

    def nets(self) -> Values:
        return {net: self.level(net) for net in self.slots}

    def outputs(self) -> Values:
        return {port["name"]: None if port["held"] else self.level(port["net"]) for port in self.circuit["outputs"]}

    def bits(self) -> Values:
        return {bit["name"]: self.level(bit["net"]) for bit in self.circuit.get("memory", [])}

    def state(self) -> Values:
        """Enough to start again from here. It leaves out what a problem holds back, which keeps its earlier value."""
        kept = {*self._kept, *self.inputs.values()}
        return {net: self.level(net) for net, slot in self.slots.items() if slot in kept and net not in self.held}

    def snapshot(self) -> Snapshot:
        """The state while the clock is low. It begins with the stored bits, in the order of the circuit's `memory`."""
        return tuple(self.values[slot] for slot in self._kept)

    def restore(self, snapshot: Snapshot, inputs: Mapping[str, int] | None = None) -> None:
        """Goes to a state, with no edge on the way. A snapshot may be only its stored bits."""
        for name, level in (inputs or {}).items():
            self.values[self.inputs.get(name, SCRATCH)] = level
        for slot, value in zip(self._kept, snapshot, strict=False):
            self.values[slot] = value
        self._run(self._steps.everything)
        self._settle({}, Plan())

    def apply(self, inputs: Mapping[str, int]) -> None:
        """Sets every input but the clock. One that is left out is 0."""
        levels = {slot: inputs.get(name, 0) for name, slot in self.inputs.items() if name != self.clock}
        if changes := {slot: level for slot, level in levels.items() if level != self.values[slot]}:
            self._settle(changes, self._after_data)

    def set_clock(self, level: int) -> None:
        if (slot := self.inputs.get(self.clock or "")) and self.values[slot] != level:
            self._settle({slot: level}, self._after_clock)

    def _run(self, plan: Plan) -> None:
        if not plan.run(self.values):
            self.reasons["A loop of gates oscillates, or its inputs race."] = None

    def _settle(self, changes: dict[int, int], plan: Plan) -> None:
        values, waves = self.values, WAVES_A_BIT * (len(self._stores) + 1)
        while True:
            before = values.copy()
            # A clock, set or reset may glitch if it is unknown while the signals that change together are.
            between = before
            if len(changes) > 1 and self._controls.steps:
                between = before.copy()
                for slot in changes:
                    between[slot] = UNKNOWN
                self._controls.run(between)
            for slot, value in changes.items():
                values[slot] = value
            self._run(plan)
            changes = {}
            for store in self._stores:
                bit, clock, _, set_, reset, _, edge, name = store
                calm = not (values[set_] or values[reset] or between[set_] or between[reset])
                if calm and edge and (values[clock] == 0 or before[clock] == 1) and between[clock] != UNKNOWN:
                    continue
                if (value := self._next(store, before, between)) == values[bit]:
                    continue
                if waves > 0:
                    changes[bit] = value
                elif values[bit] != UNKNOWN:
                    # Values only become unknown from here, so this ends.
                    changes[bit] = self._unknown(f"{name} oscillates.")
            if not changes:
                return
            plan, waves = self._after_bits, waves - 1

    def _unknown(self, reason: str) -> int:
        self.reasons[reason] = None
        return UNKNOWN

    def _next(self, store: _Store, before: list[int], between: list[int]) -> int:
        values, name = self.values, store.name
        if values[store.set] == values[store.reset] == 1:
            return self._unknown(f"{name} is set and reset at once.")
        if values[store.reset] == 1 or values[store.set] == 1:
            return UNKNOWN if UNKNOWN in (values[store.set], values[store.reset]) else values[store.set]
        value = self._clocked(store, before, between)
        for pin, slot, forced in (("set", store.set, 1), ("reset", store.reset, 0)):
            if values[slot] == UNKNOWN:
                value = _either(value, forced)
            elif not before[slot] and between[slot] == UNKNOWN and value == 1 - forced:
                value = self._unknown(f"A race: signals that change together may glitch the {pin} of {name}.")
        return value

    def _clocked(self, store: _Store, before: list[int], between: list[int]) -> int:
        values, name = self.values, store.name
        kept, was, now = values[store.bit], before[store.clock], values[store.clock]
        if not store.edge and now == 1:
            return values[store.data]
        acts = (was, now) == ((0, 1) if store.edge else (1, 0))
        glitch = was == now != UNKNOWN and between[store.clock] == UNKNOWN
        unclear = UNKNOWN in (was, now) and not (store.edge and (was == 1 or now == 0))
        # A set or a reset takes longer to let go than the edge that it causes takes to arrive.
        if not (acts or glitch or unclear) or 1 in (before[store.set], before[store.reset]):
            return kept
        taken = values[store.data]
        if acts and {before[store.data], taken} == {0, 1}:
            return self._unknown(f"A race: the input of {name} changes together with its clock.")
        if acts and values[store.forbidden] == 1:
            return self._unknown(f"S and R of {name} are both 1.")
        taken = UNKNOWN if values[store.forbidden] else _either(before[store.data], taken)
        if glitch and {kept, taken} == {0, 1}:
            return self._unknown(f"A race: signals that change together may glitch the clock of {name}.")
        return taken if acts else _either(kept, taken)


def require_clock(circuit: Circuit) -> None:
    if not circuit.get("clock") and control_nets(circuit, "clock", kinds=["flip_flop"]):
        raise InkError("It is not clear which input is the clock. Name it clk.")
