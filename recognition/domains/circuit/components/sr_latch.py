"""The SR latch, plain or gated. With both inputs at 1, its value is unknown."""

from dataclasses import replace

from recognition.domains.circuit.components import flip_flop as shared
from recognition.domains.circuit.components.component import Component, Logic, LogisimPart, Signals, Terminal, Verilog
from recognition.domains.circuit.components.d_latch import GATE_NAMES


def _gated(logic: Logic, pin: str) -> str:
    return logic.gate("and", logic.pins["en"], logic.pins[pin]) if "en" in logic.pins else logic.pins[pin]


def _behaviour(logic: Logic) -> dict[str, str]:
    logic.store("latch", set=_gated(logic, "S"), reset=_gated(logic, "R"))
    return shared.stored_outputs(logic)


def _verilog(signals: Signals) -> Verilog:
    pins = signals.pins
    active = f"{pins['S']} | {pins['R']}"
    value = f"{pins['S']} & {pins['R']} ? 1'bx : {pins['S']}"
    return shared.register(signals, [], [(f"{pins['en']} & ({active})" if "en" in pins else active, value)])


def _logisim(logic: Logic) -> LogisimPart:
    return shared.memory_part("S-R Flip-Flop", "rising", [], None, _gated(logic, "S"), _gated(logic, "R"))


SR_LATCH = Component(
    name="sr_latch",
    title="SR latch",
    terminals=(
        Terminal("S", 0.25j, r"s\d*|set"),
        Terminal("R", 0.75j, r"r\d*|reset"),
        *shared.OUTPUTS,
        replace(shared.ENABLE, says=GATE_NAMES, unusual=1.0),
    ),
    caption=r"(gated)?([s5]r|r[s5])([l1i]atch)?\d*|[l1i]atch\d*",
    rarity=3.5,
    behaviour=_behaviour,
    verilog=_verilog,
    logisim=_logisim,
    swaps=((("S", "R"),),),
)
