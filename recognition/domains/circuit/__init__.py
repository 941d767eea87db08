"""Logic circuits: traces wires into nets, works out what they compute, and draws them tidily.

`trace` turns ink into the `netlist`, `components` holds the facts of each part, `logic` runs the netlist and
`draw` draws it. `meaning` puts them together. docs/circuits.md describes the rules.
"""

from recognition.domains.base import Json, Kind, Meaning, Notation
from recognition.domains.circuit.draw.scene import draw
from recognition.domains.circuit.logic import running
from recognition.domains.circuit.meaning import interpret, same
from recognition.domains.circuit.netlist import BUBBLE, GATES, PIN, WIRE
from recognition.domains.diagrams import run_in
from recognition.ink.document import Document

__all__ = ["NOTATION", "run"]

_TONES = {"nand": "teal", "or": "orange", "nor": "pink", "xor": "purple", "xnor": "purple", "not": "pink"}

NOTATION = Notation(
    name="circuit",
    title="Circuit",
    table=(
        *(Kind(name, name.upper(), tone=_TONES.get(name, "blue"), size=64 + 56j) for name in GATES),
        Kind(BUBBLE, "Bubble", tone="pink", size=12 + 12j),
        Kind(PIN, "Port", tone="teal", size=32 + 32j, role="port"),
        Kind("block", "Unknown block", tone="slate", size=80 + 96j),
        Kind("multiplexer", "Multiplexer", tone="teal", size=48 + 96j),
        Kind(WIRE, "Wire", "wire", "slate"),
    ),
    meanings={"logic": Meaning("logic", "Logic circuit", interpret, same=same, run=running.run, panel="circuit")},
    draw=draw,
    free_role="port",
)


def run(result: Document, request: Json, diagram: str | None = None) -> Json:
    """Runs the result's circuit, or the one with the id `diagram`. docs/circuits.md has the requests."""
    return run_in({NOTATION.name: NOTATION}, result, request, diagram)
