"""From a result's symbols to its circuit, truth table and problems."""

from recognition.domains.base import Interpretation
from recognition.domains.circuit.components.catalogue import COMPONENTS
from recognition.domains.circuit.logic.summary import same_netlist, summarise
from recognition.domains.circuit.netlist import Circuit, circuit_of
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

    circuit: Circuit = {
        "inputs": sorted(ports.inputs, key=lambda port: names.natural(port["name"])),
        "outputs": sorted(ports.outputs, key=lambda port: names.natural(port["name"])),
        "gates": wiring.gates,
        "blocks": wiring.blocks,
        "spoiled": sorted(wiring.spoiled),
        "nets": list(wiring.nets.values()),
        "names": [
            {"symbol": tag.label["id"], "text": tag.name or tag.text or "", "at": layout.frame.place(tag.centre)}
            for tag in layout.tags
            if tag.label and tag.text is not None
        ],
        "absorbed": [part.own_bubble.symbol["id"] for part in layout.parts if part.own_bubble]
        + sorted(name for block in layout.blocks if block.identity.kind in COMPONENTS for name in block.used),
        "feedback": False,
        "no_table": None,
        "unit": layout.frame.unit,
    }
    meant, problems = summarise(circuit, wiring.problems)
    return Interpretation(meant, problems, symbols, wiring.doubts, wiring.questions)


def same(first: Meant, second: Meant) -> bool:
    if any(port["held"] or port["feedback"] for port in circuit_of(first)["outputs"]) or "logic" not in first:
        return same_netlist(first, second)
    return first.get("logic") == second.get("logic")
