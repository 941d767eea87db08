"""The SR flip-flop. With both inputs at 1 on an edge, its value is unknown."""

from recognition.domains.circuit.components.component import Logic
from recognition.domains.circuit.components.flip_flop import flip_flop


def _following(logic: Logic) -> str:
    return logic.gate("or", logic.pins["S"], logic.gate("and", logic.stored, logic.gate("not", logic.pins["R"])))


SR_FLIP_FLOP = flip_flop(
    "SR",
    2.5,
    _following,
    verilog="{S} & {R} ? 1'bx : {S} | {Q} & !{R}",
    logisim="S-R Flip-Flop",
    forbidden=lambda logic: logic.gate("and", logic.pins["S"], logic.pins["R"]),
)
