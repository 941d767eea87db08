"""The D latch, which follows D while its enable is 1."""

from recognition.domains.circuit.components import flip_flop as shared
from recognition.domains.circuit.components.component import Component, Logic, LogisimPart, Signals, Terminal, Verilog

GATE_NAMES = f"[cg]|le|{shared.ENABLE_NAMES}|{shared.CLOCK_NAMES}"


def _behaviour(logic: Logic) -> dict[str, str]:
    pins = logic.pins
    logic.store("latch", data=pins["D"], clock=pins["en"], set=pins.get("set"), reset=pins.get("reset"))
    return shared.stored_outputs(logic)


def _verilog(signals: Signals) -> Verilog:
    return shared.register(signals, [], [*shared.forcing(signals.pins), (signals.pins["en"], signals.pins["D"])])


def _logisim(logic: Logic) -> LogisimPart:
    pins, trigger = logic.pins, "low" if "en" in logic.inverted else "high"
    return shared.memory_part(
        "D Flip-Flop", trigger, [pins["D"]], logic.drawn["en"], pins.get("set"), pins.get("reset")
    )


D_LATCH = Component(
    name="d_latch",
    title="D latch",
    terminals=(
        Terminal("D", 0.25j, r"d\d*"),
        Terminal("en", 0.75j, GATE_NAMES, shared.FLANKS, shown="EN"),
        *shared.OUTPUTS,
        *shared.ASYNCHRONOUS,
    ),
    caption=r"(gated)?d?(type)?[l1i]atch\d*",
    rarity=3.5,
    behaviour=_behaviour,
    verilog=_verilog,
    logisim=_logisim,
    swaps=((("set", "reset"),), (("D", "en"),)),
)
