"""Logic circuits: traces wires into nets, works out what they compute, and draws them tidily.

`trace` turns ink into the `netlist`, `components` holds the facts of each part, `logic` runs the netlist and
`draw` draws it. `meaning` puts them together. docs/circuits.md describes the rules.
"""

from recognition.domains.base import Json, Kind, Meaning, Notation
from recognition.domains.circuit.components.catalogue import BLOCK, COMPONENTS, component_kind, gate_kind, ring
from recognition.domains.circuit.components.outlines import FAMILIES
from recognition.domains.circuit.draw.scene import draw
from recognition.domains.circuit.logic import running
from recognition.domains.circuit.logic.checking import check
from recognition.domains.circuit.meaning import interpret, same
from recognition.domains.circuit.netlist import BUBBLE, DRAWN_GATES, PIN, WIRE
from recognition.domains.circuit.subcircuits import link
from recognition.domains.diagrams import run_in
from recognition.ink.document import Document

__all__ = ["NOTATION", "run"]

_GATES = {kind.name: kind for f in FAMILIES.values() for kind in (gate_kind(f, False), gate_kind(f, True))}

NOTATION = Notation(
    name="circuit",
    title="Circuit",
    table=(
        *(_GATES[name] for name in DRAWN_GATES),
        Kind(BUBBLE, "Bubble", tone="pink", outline=ring, size=12 + 12j),
        Kind(PIN, "Port", tone="teal", size=32 + 32j, role="port"),
        Kind(BLOCK, "Block", tone="slate", size=80 + 96j),
        *map(component_kind, COMPONENTS.values()),
        Kind(WIRE, "Wire", "wire", "slate"),
    ),
    meanings={
        "logic": Meaning("logic", "Logic circuit", interpret, same=same, run=running.run, check=check, panel="circuit")
    },
    draw=draw,
    link=link,
    free_role="port",
    specified_by=("formula", "logic"),
)


def run(result: Document, request: Json, diagram: str | None = None) -> Json:
    """Runs the result's circuit, or the one with the id `diagram`. docs/circuits.md has the requests."""
    return run_in({NOTATION.name: NOTATION}, result, request, diagram)
