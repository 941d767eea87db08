"""AND and NAND."""

import operator

from recognition.domains.circuit.components.curves import straight
from recognition.domains.circuit.components.family import GateFamily

AND = GateFamily(
    name="and",
    kinds=("and", "nand"),
    tones=("blue", "teal"),
    combine=operator.and_,
    sign=" · ",
    body=[
        straight(-0.5j, 0.5 - 0.5j),
        (0.5 - 0.5j, 0.776 - 0.5j, 1 - 0.276j, 1),
        (1, 1 + 0.276j, 0.776 + 0.5j, 0.5 + 0.5j),
        straight(0.5 + 0.5j, 0.5j),
        straight(0.5j, -0.5j),
    ],
    verilog=("and", "nand"),
    logisim=("AND Gate", "NAND Gate"),
    circuitikz="and port",
)
