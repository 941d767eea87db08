"""From a result's symbols to its circuit, truth table and problems."""

from typing import Any, cast

from recognition.domains.base import Interpretation
from recognition.domains.circuit.logic import evaluation
from recognition.domains.circuit.netlist import Circuit
from recognition.domains.circuit.trace import names, unknown_ink
from recognition.domains.circuit.trace.layout import measure
from recognition.domains.circuit.trace.nets import Wiring
from recognition.domains.circuit.trace.ports import Ports, name_nets
from recognition.domains.circuit.trace.tracing import trace
from recognition.ink.document import Document, Meant


def interpret(sketch: Document) -> Interpretation:
    """The `circuit`, and `logic` if any output has a truth table. Port names get their `owner`."""
    symbols = [symbol.copy() for symbol in sketch["symbols"]]
    layout = measure({**sketch, "symbols": symbols})
    wiring = Wiring(trace(layout))
    wiring.turn_bubbles()
    tags = name_nets(wiring)
    wiring.build()
    ports = Ports(wiring, tags)
    ports.add_unnamed(unknown_ink.report_unknown(wiring))

    held = evaluation.downstream(wiring.spoiled, wiring.gates)
    for net in held:
        wiring.nets[net]["held"] = True
    looped = {gate["output"] for gate in wiring.gates} - {gate["output"] for gate in evaluation.in_order(wiring.gates)}
    circuit: Circuit = {
        "inputs": sorted(ports.inputs, key=lambda port: names.natural(port["name"])),
        "outputs": sorted(ports.outputs, key=lambda port: names.natural(port["name"])),
        "gates": wiring.gates,
        "nets": list(wiring.nets.values()),
        "names": [
            {"symbol": tag.label["id"], "text": tag.name or tag.text or "", "at": layout.frame.place(tag.centre)}
            for tag in layout.tags
            if tag.label and tag.text is not None
        ],
        "absorbed": [part.own_bubble.symbol["id"] for part in layout.parts if part.own_bubble]
        + sorted(name for block in layout.blocks if not block.identity.problems for name in block.used),
        "feedback": bool(looped),
        "no_table": None,
        "unit": layout.frame.unit,
    }
    formulas = evaluation.formulas(circuit)
    for port in circuit["outputs"]:
        # While a wire is broken somewhere, a gate that feeds nothing is more likely its other half than an output.
        port["held"] = port["net"] in held or (not port["named"] and bool(wiring.problems))
        port["feedback"] = port["net"] in looped
        port["formula"] = None if port["held"] else formulas.get(port["net"])
    circuit["no_table"] = _why_no_table(circuit)

    meant: Meant = {"circuit": cast(dict[str, Any], circuit)}
    if len(circuit["inputs"]) <= evaluation.MOST_TABLE_INPUTS and (tables := evaluation.truth_tables(circuit)):
        meant["logic"] = {"inputs": [port["name"] for port in circuit["inputs"]], "outputs": tables}
    return Interpretation(meant, wiring.problems, symbols, wiring.doubts, wiring.questions)


def same(first: Meant, second: Meant) -> bool:
    return first.get("logic") == second.get("logic")


def _why_no_table(circuit: Circuit) -> str | None:
    def listed(flag: str) -> str:
        found = [port["name"] for port in circuit["outputs"] if port.get(flag)]
        return ", ".join(found[:8]) + (" and others" if len(found) > 8 else "")

    if held := listed("held"):
        return f"There is no truth table for {held} until the problems marked on the drawing are fixed."
    if looped := listed("feedback"):
        return f"There is no truth table for {looped}: a feedback loop remembers earlier inputs."
    if not circuit["outputs"]:
        return "The circuit has no output yet."
    if (inputs := len(circuit["inputs"])) > evaluation.MOST_TABLE_INPUTS:
        return f"A truth table is offered up to {evaluation.MOST_TABLE_INPUTS} inputs, and this has {inputs}."
    return None
