"""The half adder."""

from recognition.domains.circuit.components.component import Component, Logic, LogisimPart, Signals, Terminal, Verilog
from recognition.domains.circuit.components.flip_flop import FLANKS

SUM = Terminal("S", 1 + 0.3j, r"(s|sum|σ|∑)\d*", output=True)
CARRY = Terminal("Cout", 1 + 0.7j, r"c\d*|c[o0](ut)?|carry(out)?|ci\+1", FLANKS[::-1], output=True, shown="Co")
ANY_ADDER = r"add(er)?|\+|σ|∑"


def _behaviour(logic: Logic) -> dict[str, str]:
    a, b = logic.pins["A"], logic.pins["B"]
    return {"S": logic.gate("xor", a, b), "Cout": logic.gate("and", a, b)}


def _verilog(signals: Signals) -> Verilog:
    return Verilog({"S": "{A} ^ {B}".format_map(signals.pins), "Cout": "{A} & {B}".format_map(signals.pins)})


def adder_part(logic: Logic) -> LogisimPart:
    """Logisim takes a carry with no wire for 0."""
    places = {"A": [(-40, -10)], "B": [(-40, 10)], "Cin": [(-20, -20), (-20, -30)]}
    inputs = [(net, places[pin]) for pin, net in logic.pins.items()]
    return LogisimPart("Arithmetic", "Adder", inputs, {"S": [(0, 0)], "Cout": [(-20, 20), (-20, 30)]}, {"width": "1"})


HALF_ADDER = Component(
    name="half_adder",
    title="Half adder",
    terminals=(Terminal("A", 0.3j, r"[ax]\d*"), Terminal("B", 0.7j, r"[by]\d*"), SUM, CARRY),
    caption=rf"(ha|halfadd(er)?|{ANY_ADDER})\d*",
    rarity=4.5,
    behaviour=_behaviour,
    verilog=_verilog,
    logisim=adder_part,
    shown="HA",
    size=112 + 80j,
    tone="orange",
    swaps=((("S", "Cout"),),),
)
