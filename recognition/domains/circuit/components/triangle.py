"""The buffer and the inverter."""

import operator

from recognition.domains.circuit.components.curves import straight
from recognition.domains.circuit.components.family import GateFamily

TRIANGLE = GateFamily(
    name="not",
    kinds=("buffer", "not"),
    tones=("slate", "pink"),
    combine=operator.or_,
    sign="",
    body=[straight(-0.5j, 1), straight(1, 0.5j), straight(0.5j, -0.5j)],
    verilog=("buf", "not"),
    logisim=("Buffer", "NOT Gate"),
    logisim_lengths=(20, 30),
    circuitikz="buffer port",
)
