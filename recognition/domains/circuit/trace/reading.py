"""One reading of a sketch, with its symbols taken as they are: from ink to netlist."""

from dataclasses import dataclass

from recognition.domains.circuit.components.catalogue import COMPONENTS
from recognition.domains.circuit.netlist import Circuit, Name
from recognition.domains.circuit.trace import names
from recognition.domains.circuit.trace.choices import choices
from recognition.domains.circuit.trace.layout import Layout, measure
from recognition.domains.circuit.trace.nets import Wiring
from recognition.domains.circuit.trace.overbars import OVER
from recognition.domains.circuit.trace.paths import Paths
from recognition.domains.circuit.trace.ports import Ports, name_nets
from recognition.domains.circuit.trace.search import Search, Way
from recognition.domains.circuit.trace.tracing import trace
from recognition.domains.circuit.trace.unknown_ink import report_buses, report_unknown
from recognition.ink.document import Document


@dataclass(frozen=True)
class Traced:
    layout: Layout
    way: Way
    wiring: Wiring
    circuit: Circuit


def read(sketch: Document) -> Traced:
    layout = measure(sketch)
    way = Search(layout, choices(layout)).best()
    wiring = Wiring(trace(layout, way.links))
    wiring.identify_blocks()
    wiring.turn_bubbles()
    tags = name_nets(wiring)
    wiring.build()
    Paths(wiring).add()
    ports = Ports(wiring, tags)
    ports.add_unnamed(report_unknown(wiring))
    report_buses(wiring)
    for caption in layout.captions:
        caption.label["owner"] = caption.gates[0].symbol["id"]
    known = zip(layout.blocks, wiring.identities, strict=True)
    circuit: Circuit = {
        "inputs": sorted(ports.inputs, key=lambda port: names.natural(port["name"])),
        "outputs": sorted(ports.outputs, key=lambda port: names.natural(port["name"])),
        "gates": wiring.gates,
        "blocks": wiring.blocks,
        "spoiled": sorted(wiring.spoiled),
        "nets": list(wiring.nets.values()),
        "names": _names(layout),
        "absorbed": [part.own_bubble.symbol["id"] for part in layout.parts if part.own_bubble]
        + [name for name, symbol in layout.symbols.items() if OVER in symbol.get("details", {})]
        + sorted(name for block, identity in known if identity.kind in COMPONENTS for name in block.used),
        "feedback": False,
        "no_table": None,
        "unit": layout.frame.unit,
    }
    return Traced(layout, way, wiring, circuit)


def _names(layout: Layout) -> list[Name]:
    shown: list[Name] = [
        {"symbol": tag.label["id"], "text": tag.name or tag.text or "", "at": layout.frame.place(tag.centre)}
        for tag in layout.tags
        if tag.label and tag.text is not None
    ]
    # A subscript is shown with its letter.
    feet: list[Name] = [
        {"symbol": foot["id"], "text": "", "at": layout.frame.place(tag.high)}
        for tag in layout.tags
        if not tag.pin
        for foot in tag.extra
    ]
    return shown + feet
