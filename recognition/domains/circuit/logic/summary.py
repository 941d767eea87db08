"""All that follows from a netlist: what is held back, its clock and memory, formulas and truth tables."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import Any, cast

from recognition.domains.circuit.components import unsupported, writing
from recognition.domains.circuit.components.flip_flop import CLOCK_NAMES
from recognition.domains.circuit.logic import evaluation
from recognition.domains.circuit.logic.lowering import lowered
from recognition.domains.circuit.netlist import (
    BUFFER,
    CLOCK,
    FAMILY,
    INVERTING,
    STORES,
    Circuit,
    Gate,
    Memory,
    Port,
    circuit_of,
)
from recognition.ink.boxes import Rect
from recognition.ink.document import Meant, Problem

_RESET_NAMES = re.compile(r"rst|reset|clr|clear")


def summarise(traced: Circuit, problems: Sequence[Problem]) -> tuple[Meant, list[Problem]]:
    """The `circuit`, its `logic` if any output has a table, and the wiring's `problems` with the blocks' after them.

    What an earlier summary added is worked out afresh.
    """
    gates = [gate for gate in traced["gates"] if not gate.get("inner") and gate["output"] != CLOCK]
    gates += [gate for block in traced["blocks"] for gate in lowered(block)]
    inputs = [port.copy() for port in traced["inputs"] if port["net"] != CLOCK]
    circuit: Circuit = {**traced, "gates": gates, "inputs": inputs, "outputs": [p.copy() for p in traced["outputs"]]}
    looped = {gate["output"] for gate in gates} - {gate["output"] for gate in evaluation.in_order(gates)}
    _find_clock(circuit, bool(looped))
    circuit |= {"feedback": bool(looped), "memory": _memory(circuit), "idle": _idle(circuit) if looped else {}}

    faults, spoiled = own_problems(circuit)
    problems = [*problems, *faults]
    held = evaluation.downstream([*circuit["spoiled"], *spoiled], circuit["gates"])
    formulas = evaluation.formulas(circuit)
    circuit["nets"] = [{**net, "held": net["id"] in held} for net in circuit["nets"]]
    for port in circuit["outputs"]:
        # While a wire is broken somewhere, a gate that feeds nothing is more likely its other half than an output.
        port["held"] = port["net"] in held or (not port["named"] and bool(problems))
        port["feedback"] = port["net"] in looped
        port["formula"] = None if port["held"] else formulas.get(port["net"])
    circuit["no_table"] = _why_no_table(circuit)

    meant: Meant = {"circuit": cast(dict[str, Any], circuit)}
    if len(circuit["inputs"]) <= evaluation.MOST_TABLE_INPUTS and (tables := evaluation.truth_tables(circuit)):
        meant["logic"] = {"inputs": [port["name"] for port in circuit["inputs"]], "outputs": tables}
    return meant, problems


def own_problems(circuit: Circuit) -> tuple[list[Problem], list[str]]:
    """Those that a summary adds, and the nets that they are on."""
    problems: list[Problem] = []
    nets: list[str] = []
    for block in circuit["blocks"]:
        if block["fault"] and "box" in block:
            centre = Rect(*block["box"]).centre
            problems.append({"message": block["fault"], "symbols": [block["symbol"]], "at": [centre.real, centre.imag]})
            nets += [lead["net"] for lead in block["leads"] if lead["output"]]
    for port in (*circuit["inputs"], *circuit["outputs"]):
        if unsupported.names_a_bus(port["name"]):
            problems.append({"message": unsupported.BUS, "symbols": port["symbols"], "at": port["at"][0]})
            nets.append(port["net"])
    return problems, nets


def control_nets(circuit: Circuit, *pins: str, kinds: Sequence[str] = STORES) -> list[str]:
    """The nets at these pins of the stores."""
    stores = (gate for gate in circuit["gates"] if gate["kind"] in kinds)
    return [net for gate in stores for pin, net in zip(gate["pins"], gate["inputs"], strict=True) if pin in pins]


def _find_clock(circuit: Circuit, remembers: bool) -> None:
    """The input that is named like one, or else reaches most flip-flops' clocks. One is added if none is drawn."""
    gates, inputs = evaluation.without_stores(circuit["gates"]), circuit["inputs"]
    clocks = set(control_nets(circuit, "clock", kinds=["flip_flop"]))
    reach = Counter(net for clock in clocks for net in evaluation.upstream([clock], gates))
    unwired = any(CLOCK in gate["inputs"] for gate in circuit["gates"])

    def merit(port: Port) -> tuple[bool, int, bool, bool]:
        name = writing.plain(port["name"])
        reaches = 0 if unwired else reach[port["net"]]
        return bool(re.fullmatch(CLOCK_NAMES, name)), reaches, port["net"] in clocks, name.startswith("c")

    likely = sorted((port for port in inputs if remembers and any(merit(port)[:2])), key=merit, reverse=True)
    clock = likely[0] if likely and (len(likely) == 1 or merit(likely[0]) != merit(likely[1])) else None
    taken = {port["name"] for port in (*inputs, *circuit["outputs"]) if port is not clock}
    name = next(name for number in count() if (name := f"clk{number or ''}") not in taken)
    if clock and not clock["named"]:
        clock["name"] = name
    if unwired and clock:
        circuit["gates"].append({"symbol": "", "kind": BUFFER, "inputs": [clock["net"]], "output": CLOCK})
    elif unwired:
        clock = {"name": name, "net": CLOCK, "symbols": [], "at": [], "named": False}
        inputs.append(clock)
    circuit["clock"] = clock["name"] if clock else None


def _source(net: str, drivers: dict[str, Gate]) -> tuple[str, bool]:
    """What a net is a copy of, through buffers and inverters, and whether it is its inverse."""
    inverse, seen = False, set()
    while net not in seen and (gate := drivers.get(net)) and FAMILY.get(gate["kind"]) == "not" and gate["inputs"]:
        seen.add(net)
        net, inverse = gate["inputs"][0], inverse != (gate["kind"] in INVERTING)
    return net, inverse


def _memory(circuit: Circuit) -> list[Memory]:
    """Each bit is named after an output that shows it, or else Q0, Q1… from the left. The highest comes first."""
    drivers = {gate["output"]: gate for gate in circuit["gates"]}
    shown = {_source(port["net"], drivers): port["name"] for port in reversed(circuit["outputs"]) if port["named"]}
    taken = {port["name"].casefold() for port in (*circuit["inputs"], *circuit["outputs"]) if port["named"]}
    free = (name for number in count() if (name := f"Q{number}").casefold() not in taken)
    boxes = {block["symbol"]: block.get("box", []) for block in circuit["blocks"]}
    stores = sorted((g for g in circuit["gates"] if g["kind"] in STORES), key=lambda g: sum(boxes[g["symbol"]]))
    memory: list[Memory] = [
        {"name": shown.get((gate["output"], False)) or next(free), "net": gate["output"], "symbol": gate["symbol"]}
        for gate in stores
    ]
    # An output with no name of its own takes that of the bit that it shows.
    spare = {(bit["net"], inverse): bit["name"] + "'" * inverse for bit in memory for inverse in (False, True)}
    for port in (port for port in circuit["outputs"] if not port["named"]):
        if (name := spare.pop(_source(port["net"], drivers), "")) and name.casefold() not in taken:
            port["name"] = name
    return sorted(memory, key=lambda bit: (bit["name"].rstrip("0123456789"), -_number(bit["name"])))


def _number(name: str) -> int:
    return int(found[0]) if (found := re.search(r"[0-9]+$", name)) else -1


def _idle(circuit: Circuit) -> dict[str, int]:
    drivers = {gate["output"]: gate for gate in circuit["gates"]}
    forcing = dict(_source(net, drivers) for net in control_nets(circuit, "set", "reset", kinds=["flip_flop"]))
    found = {}
    for port in circuit["inputs"]:
        if port["net"] in forcing:
            found[port["name"]] = int(forcing[port["net"]])
        elif circuit["clock"] and _RESET_NAMES.fullmatch(writing.plain(port["name"])):
            found[port["name"]] = int(writing.negated(port["name"]))
    return found


def _why_no_table(circuit: Circuit) -> str | None:
    def listed(flag: str) -> str:
        found = [port["name"] for port in circuit["outputs"] if port.get(flag)]
        return ", ".join(found[:8]) + (" and others" if len(found) > 8 else "")

    if held := listed("held"):
        return f"There is no truth table for {held} until the problems marked on the drawing are fixed."
    if looped := listed("feedback"):
        cause = "a flip-flop or latch" if circuit["memory"] else "a feedback loop"
        return f"There is no truth table for {looped}: {cause} remembers earlier inputs."
    if not circuit["outputs"]:
        return "The circuit has no output yet."
    if (inputs := len(circuit["inputs"])) > evaluation.MOST_TABLE_INPUTS:
        return f"A truth table is offered up to {evaluation.MOST_TABLE_INPUTS} inputs, and this has {inputs}."
    return None


def same_netlist(first: Meant, second: Meant) -> bool:
    """Whether two readings of one sketch have the same parts, joined alike. Names and places do not count."""

    def structure(circuit: Circuit) -> object:
        gates = {
            g["output"]: (g["kind"], g["inputs"] if "pins" in g else sorted(g["inputs"])) for g in circuit["gates"]
        }
        unknown = {
            block["symbol"]: [(lead["net"], lead["pin"], lead["inverted"]) for lead in block["leads"]]
            for block in circuit["blocks"]
            if block["fault"]
        }
        ports = [{port["net"] for port in side} for side in (circuit["inputs"], circuit["outputs"])]
        clock = [port["net"] for port in circuit["inputs"] if port["name"] == circuit["clock"]]
        return (
            gates,
            unknown,
            ports,
            clock,
            {net["id"]: net["constant"] for net in circuit["nets"] if "constant" in net},
        )

    return structure(circuit_of(first)) == structure(circuit_of(second))
