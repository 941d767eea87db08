"""A clocked circuit's state table, and its state diagram."""

from itertools import product
from typing import Any, cast

from recognition.domains.automaton.model import Automaton
from recognition.domains.automaton.placing import placed_machine
from recognition.domains.base import Json
from recognition.domains.circuit.logic.behaviour import CircuitBehaviour, Levels, Row
from recognition.domains.circuit.logic.gate_steps import UNKNOWN
from recognition.domains.circuit.netlist import Circuit
from recognition.ink.document import InkError

MOST_TABLE_BITS = 10
"""Stored bits and inputs together."""
MOST_STATES, MOST_INPUTS = 32, 4
"""Of a state diagram that anyone could read."""


def _digits(levels: Levels) -> str:
    return "".join("?" if level in (None, UNKNOWN) else str(level) for level in levels)


def _behaviour(circuit: Circuit) -> tuple[CircuitBehaviour, list[str]]:
    """It shows the stored bits and then the other outputs."""
    bits = [bit["name"] for bit in circuit.get("memory", [])]
    if any(port["held"] for port in circuit["outputs"]) or any(net["held"] for net in circuit["nets"]):
        raise InkError("There is no state table until the problems marked on the drawing are fixed.")
    if not bits:
        raise InkError("A state table needs a flip-flop or a latch.")
    others = [port["name"] for port in circuit["outputs"] if port["name"].removesuffix("'") not in bits]
    return CircuitBehaviour(circuit, bits + others, circuit.get("idle", {})), bits


def state_table(circuit: Circuit) -> Json:
    """Each row has the state, the inputs, the next state and the outputs before the clock rises, as digits."""
    behaviour, bits = _behaviour(circuit)
    count = len(bits)
    if count + len(behaviour.inputs) > MOST_TABLE_BITS:
        raise InkError(f"A state table is offered for up to {MOST_TABLE_BITS} flip-flops and inputs together.")
    rows = []
    for state, row in product(product((0, 1), repeat=count), _rows(behaviour)):
        (before, _, after), _ = behaviour.cycle(state, row)
        rows.append([_digits(state), _digits(row), _digits(after[:count]), _digits(before[count:])])
    reply = {"bits": bits, "inputs": behaviour.inputs, "outputs": behaviour.outputs[count:], "rows": rows}
    return reply | {"resting": behaviour.resting, "reasons": list(behaviour.simulator.reasons)}


def _rows(behaviour: CircuitBehaviour) -> list[Row]:
    return list(product((0, 1), repeat=len(behaviour.inputs)))


def state_machine(circuit: Circuit) -> tuple[dict[str, Any], str]:
    """The `automaton` of the states that can be reached from the start, and a sentence on what its digits are.

    It is a Moore machine unless an output depends on the inputs. With no other output, the stored bits are the output.
    """
    behaviour, bits = _behaviour(circuit)
    count = len(bits)
    if len(behaviour.inputs) > MOST_INPUTS:
        raise InkError(f"A state diagram is offered for up to {MOST_INPUTS} inputs.")
    shown = slice(count, None) if len(behaviour.outputs) > count else slice(count)
    ids, moves = {behaviour.start: "s0"}, []
    for state in (queue := [behaviour.start]):
        for row in _rows(behaviour):
            (before, _, after), following = behaviour.cycle(state, row)
            if None in (*before, *after):
                raise InkError(" ".join(["The circuit reaches a state that is unknown.", *behaviour.simulator.reasons]))
            if following not in ids:
                ids[following] = f"s{len(ids)}"
                queue.append(following)
            if len(ids) > MOST_STATES:
                raise InkError(f"A state diagram is offered for up to {MOST_STATES} states.")
            # A counter has no input, and steps whatever one would be.
            moves += [
                (ids[state], ids[following], s, _digits(before[shown])) for s in ([_digits(row)] if row else "01")
            ]
    outputs = {source: output for source, _, _, output in moves}
    moore = all(outputs[source] == output for source, _, _, output in moves)
    automaton = {
        "type": "moore" if moore else "mealy",
        "states": [
            {"id": name, "name": _digits(state[:count]), "initial": name == "s0", "final": False}
            | ({"output": outputs[name]} if moore else {})
            for state, name in ids.items()
        ],
        "transitions": [
            {"id": f"t{number}", "source": source, "target": target}
            | ({"symbols": [symbol]} if moore else {"rules": [[symbol, output]]})
            for number, (source, target, symbol, output) in enumerate(moves)
        ],
        "alphabet": sorted({symbol for _, _, symbol, _ in moves}),
    }
    inputs = f"its inputs are {' '.join(behaviour.inputs)}" if behaviour.inputs else "it steps on any input"
    return (
        automaton,
        f"A state is {' '.join(bits)}, {inputs}, and its outputs are {' '.join(behaviour.outputs[shown])}.",
    )


def placed_states(circuit: Circuit) -> Json:
    automaton, message = state_machine(circuit)
    return {**placed_machine(cast(Automaton, automaton)), "automaton": automaton, "message": message}
