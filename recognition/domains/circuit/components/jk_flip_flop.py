"""The JK flip-flop: J sets, K resets, and both together toggle."""

from recognition.domains.circuit.components.component import Logic
from recognition.domains.circuit.components.flip_flop import choose, flip_flop


def _following(logic: Logic) -> str:
    j, keep = logic.pins["J"], logic.gate("not", logic.pins["K"])
    # The second term adds nothing to the logic, but sets a flip-flop whose value is unknown.
    return logic.gate("or", choose(logic, logic.stored, j, keep), logic.gate("and", j, keep))


JK_FLIP_FLOP = flip_flop("JK", 1.5, _following, verilog="{Q} ? !{K} : {J}", logisim="J-K Flip-Flop")
