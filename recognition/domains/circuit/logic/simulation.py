"""Settles a circuit for one set of inputs. A value is 0, 1 or None, which is unknown.

Gates outside loops act at once. Those of a loop all take one tick, so a race that real gates would
settle by chance, such as releasing both inputs of a latch together, ends unknown and not on a guess.
"""

from recognition.domains.circuit.logic.evaluation import stages
from recognition.domains.circuit.netlist import FAMILY, INVERTING, Circuit, Gate

Values = dict[str, int | None]

TICKS_A_GATE = 16
"""A loop whose gates have changed this often, on average, is oscillating."""


def _value(gate: Gate, values: Values) -> int | None:
    inputs, family = [values[net] for net in gate["inputs"]], FAMILY[gate["kind"]]
    if family == "and" and 0 in inputs:
        value = 0
    elif family in ("or", "not") and 1 in inputs:
        value = 1
    elif None in inputs or not inputs:
        return None
    else:
        value = inputs.count(1) % 2 if family == "xor" else int(family == "and")
    return value ^ (gate["kind"] in INVERTING)


def _settle(loop: list[Gate], values: Values) -> bool:
    readers: dict[str, list[int]] = {}
    for index, gate in enumerate(loop):
        for net in gate["inputs"]:
            readers.setdefault(net, []).append(index)
    due, budget = set(range(len(loop))), TICKS_A_GATE * len(loop)
    while due:
        found = {loop[index]["output"]: _value(loop[index], values) for index in due}
        changed = {net: value for net, value in found.items() if value != values[net]}
        if budget < 0:
            # What still changes is unknown. Values only go that way from here, so this ends.
            changed = {net: None for net in changed if values[net] is not None}
        elif changed:
            budget -= len(changed)
        values.update(changed)
        due = {index for net in changed for index in readers.get(net, [])}
    return budget >= 0


def simulate(circuit: Circuit, inputs: dict[str, int], state: Values) -> tuple[Values, bool]:
    """Every net's value and whether they came to rest, given the inputs by name and the values before."""
    values: Values = {net["id"]: net.get("constant") for net in circuit["nets"]}
    held = {net["id"] for net in circuit["nets"] if net["held"]}
    values |= {port["net"]: inputs.get(port["name"], 0) for port in circuit["inputs"] if port["net"] not in held}
    gates = [gate for gate in circuit["gates"] if gate["output"] not in held]
    values |= {gate["output"]: state.get(gate["output"]) for gate in gates}
    settled = [_settle(stage, values) for stage in stages(gates)]
    return values, all(settled)
