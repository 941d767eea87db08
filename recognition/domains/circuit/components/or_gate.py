"""OR and NOR."""

import operator

from recognition.domains.circuit.components.curves import hollow
from recognition.domains.circuit.components.family import GateFamily

_DEPTH = 0.2

OR = GateFamily(
    name="or",
    kinds=("or", "nor"),
    tones=("orange", "pink"),
    combine=operator.or_,
    sign=" + ",
    body=[(-0.5j, 0.45 - 0.5j, 0.78 - 0.38j, 1), (1, 0.78 + 0.38j, 0.45 + 0.5j, 0.5j), hollow(_DEPTH)],
    depth=_DEPTH,
    verilog=("or", "nor"),
    logisim=("OR Gate", "NOR Gate"),
    circuitikz="or port",
)
