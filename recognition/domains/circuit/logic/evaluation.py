"""What a netlist computes: its order of evaluation, truth tables and formulas."""

from collections.abc import Iterable
from functools import reduce

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from recognition.domains.circuit.components.outlines import FAMILIES
from recognition.domains.circuit.netlist import FAMILY, INVERTING, STORES, Circuit, Gate

MOST_TABLE_INPUTS = 12
LONGEST_FORMULA = 600
"""A formula can double in length with each gate, so longer ones are not written out."""


def without_stores(gates: Iterable[Gate]) -> list[Gate]:
    return [gate for gate in gates if gate["kind"] not in STORES]


def in_order(gates: list[Gate]) -> list[Gate]:
    """The gates that no loop or store feeds, each after those that drive it."""
    return [group[0] for group in _sorted([[gate] for gate in gates], loops_pass=False)]


def stages(gates: list[Gate]) -> list[list[Gate]]:
    """All gates, each after those that drive it, with those of one feedback loop together."""
    driver = {gate["output"]: index for index, gate in enumerate(gates)}
    edges = [(driver[net], index) for index, gate in enumerate(gates) for net in gate["inputs"] if net in driver]
    if not edges:
        return [[gate] for gate in gates]
    graph = coo_array((np.ones(len(edges)), tuple(np.array(edges, np.int32).T)), (len(gates), len(gates)))
    groups: dict[int, list[Gate]] = {}
    for gate, label in zip(gates, connected_components(graph, connection="strong")[1].tolist(), strict=True):
        groups.setdefault(label, []).append(gate)
    return _sorted(list(groups.values()), loops_pass=True)


def _sorted(groups: list[list[Gate]], loops_pass: bool) -> list[list[Gate]]:
    driver = {gate["output"]: index for index, group in enumerate(groups) for gate in group}
    waiting, readers = [0] * len(groups), [list[int]() for _ in groups]
    for index, group in enumerate(groups):
        for source in (driver[net] for gate in group for net in gate["inputs"] if net in driver):
            if source != index or not loops_pass:
                waiting[index] += 1
                readers[source].append(index)
        waiting[index] += not loops_pass and group[0]["kind"] in STORES
    ready = [index for index, count in enumerate(waiting) if not count]
    for index in ready:
        for reader in readers[index]:
            waiting[reader] -= 1
            if not waiting[reader]:
                ready.append(reader)
    return [groups[index] for index in ready]


def downstream(nets: Iterable[str], gates: list[Gate]) -> set[str]:
    """These nets and all that they affect."""
    readers: dict[str, list[str]] = {}
    for gate in gates:
        for net in gate["inputs"]:
            readers.setdefault(net, []).append(gate["output"])
    return _closure(nets, readers)


def upstream(nets: Iterable[str], gates: list[Gate]) -> set[str]:
    """These nets and all that affect them."""
    return _closure(nets, {gate["output"]: gate["inputs"] for gate in gates})


def _closure(start: Iterable[str], following: dict[str, list[str]]) -> set[str]:
    found = set(start)
    queue = list(found)
    for net in queue:
        for other in following.get(net, []):
            if other not in found:
                found.add(other)
                queue.append(other)
    return found


def columns(count: int) -> tuple[list[int], int]:
    """Each input's column of a truth table, and a column of ones. Bit r of a column is its value in row r."""
    rows = 1 << count
    runs = [rows >> (index + 1) for index in range(count)]
    return [int(("1" * run + "0" * run) * (rows // run // 2), 2) for run in runs], (1 << rows) - 1


def evaluate(circuit: Circuit, given: dict[str, int], ones: int) -> dict[str, int]:
    """The column of each net that follows from the `given` ones."""
    values = given | {net["id"]: ones * net["constant"] for net in circuit["nets"] if "constant" in net}
    for gate in in_order(circuit["gates"]):
        if gate["inputs"] and all(net in values for net in gate["inputs"]):
            value = reduce(FAMILIES[FAMILY[gate["kind"]]].combine, (values[net] for net in gate["inputs"]))
            values[gate["output"]] = value ^ ones if gate["kind"] in INVERTING else value
    return values


def truth_tables(circuit: Circuit) -> dict[str, str]:
    """The table of each output that is neither held back nor fed by a loop."""
    given, ones = columns(len(circuit["inputs"]))
    nets = [port["net"] for port in circuit["inputs"]]
    values = evaluate(circuit, dict(zip(nets, given, strict=True)), ones)
    sound = (port for port in circuit["outputs"] if not port["held"] and not port["feedback"])
    return {port["name"]: format(values[port["net"]], f"0{ones.bit_length()}b")[::-1] for port in sound}


def formulas(circuit: Circuit) -> dict[str, str]:
    """A formula for each net that has one, gate for gate as it was drawn."""
    # With each text goes its outermost operator, or "" if it needs no brackets anywhere.
    texts = {port["net"]: (port["name"], "") for port in circuit["inputs"]}
    texts |= {net["id"]: (str(net["constant"]), "") for net in circuit["nets"] if "constant" in net}
    for gate in in_order(circuit["gates"]):
        if not gate["inputs"] or any(net not in texts for net in gate["inputs"]):
            continue
        family, operands = FAMILY[gate["kind"]], [texts[net] for net in gate["inputs"]]
        if family == "not":
            text, outermost = operands[0]
        else:
            bare = ("", family, "and")
            text = FAMILIES[family].sign.join(text if inner in bare else f"({text})" for text, inner in operands)
            outermost = family
        if gate["kind"] in INVERTING:
            text, outermost = f"¬({text})" if outermost else f"¬{text}", ""
        if len(text) <= LONGEST_FORMULA:
            texts[gate["output"]] = text, outermost
    return {net: text for net, (text, _) in texts.items()}
