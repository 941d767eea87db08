"""XOR and XNOR. With three inputs or more, XOR is odd parity."""

import operator

from recognition.domains.circuit.components.family import GateFamily
from recognition.domains.circuit.components.or_gate import OR

XOR = GateFamily(
    name="xor",
    kinds=("xor", "xnor"),
    tones=("purple", "purple"),
    combine=operator.xor,
    sign=" ⊕ ",
    body=OR.body,
    depth=OR.depth,
    gap=0.18,
    verilog=("xor", "xnor"),
    logisim=("XOR Gate", "XNOR Gate"),
    logisim_lengths=(40, 50),
    # Unless told, Logisim's XOR means "exactly one", which differs from three inputs on.
    logisim_attributes={"xor": "odd"},
    circuitikz="xor port",
)
