"""The D flip-flop, which is what a box with a clock wedge and one input is unless it says otherwise."""

from recognition.domains.circuit.components.flip_flop import flip_flop

D_FLIP_FLOP = flip_flop("D", 0.3, lambda logic: logic.pins["D"], verilog="{D}", logisim="D Flip-Flop")
