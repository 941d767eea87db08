"""Logic circuits: traces wires into nets, works out what they compute, and draws them tidily.

`layout` measures the symbols, `tracing` joins them, `wiring` and `ports` make the netlist, and
`meaning` adds its logic and problems to the result. docs/circuits.md describes the rules.
"""

from recognition.domains.base import Domain
from recognition.domains.circuit.meaning import interpret
from recognition.domains.circuit.netlist import BUBBLE, GATES, PIN, WIRE
from recognition.domains.circuit.running import run
from recognition.domains.circuit.tidy import draw

DOMAIN = Domain(
    name="circuit",
    nodes=(*GATES, BUBBLE, PIN),
    wires=(WIRE,),
    labelled=(PIN,),
    role=lambda owner: "port",
    interpret=interpret,
    draw=draw,
)

__all__ = ["DOMAIN", "run"]
