"""The T flip-flop, which toggles while T is 1."""

from recognition.domains.circuit.components.flip_flop import flip_flop

T_FLIP_FLOP = flip_flop(
    "T", 3.8, lambda logic: logic.gate("xor", logic.pins["T"], logic.stored), verilog="{Q} ^ {T}", logisim="T Flip-Flop"
)
