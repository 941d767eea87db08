"""The full adder."""

from recognition.domains.circuit.components.component import Component, Logic, Signals, Terminal, Verilog
from recognition.domains.circuit.components.flip_flop import FLANKS
from recognition.domains.circuit.components.half_adder import ANY_ADDER, CARRY, SUM, adder_part


def _behaviour(logic: Logic) -> dict[str, str]:
    a, b, c = (logic.pins[pin] for pin in ("A", "B", "Cin"))
    pairs = (logic.gate("and", *pair) for pair in ((a, b), (a, c), (b, c)))
    return {"S": logic.gate("xor", a, b, c), "Cout": logic.gate("or", *pairs)}


def _verilog(signals: Signals) -> Verilog:
    forms = {"S": "{A} ^ {B} ^ {Cin}", "Cout": "{A} & {B} | {A} & {Cin} | {B} & {Cin}"}
    return Verilog({pin: form.format_map(signals.pins) for pin, form in forms.items()})


FULL_ADDER = Component(
    name="full_adder",
    title="Full adder",
    terminals=(
        Terminal("A", 0.2j, r"[ax]\d*"),
        Terminal("B", 0.5j, r"[by]\d*"),
        Terminal("Cin", 0.8j, r"c\d*|c[i1l]n?|carryin", FLANKS, shown="Ci"),
        SUM,
        CARRY,
    ),
    caption=rf"(fa|fulladd(er)?|{ANY_ADDER})\d*",
    rarity=4.0,
    behaviour=_behaviour,
    verilog=_verilog,
    logisim=adder_part,
    shown="FA",
    size=112 + 96j,
    tone="orange",
    swaps=((("S", "Cout"),), (("Cin", "Cout"),)),
)
