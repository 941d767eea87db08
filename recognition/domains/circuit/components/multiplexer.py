"""Multiplexers of 2, 4 and 8 inputs. Unless labels say otherwise, input 0 and the highest select bit come first."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from recognition.domains.circuit.components.component import (
    Component,
    Logic,
    LogisimPart,
    Signals,
    Terminal,
    Verilog,
    select_wires,
    spread,
)
from recognition.domains.circuit.components.flip_flop import ENABLE, choose


def _behaviour(bits: int, logic: Logic) -> dict[str, str]:
    level = [logic.pins[f"I{k}"] for k in range(1 << bits)]
    for bit in range(bits):
        level = [choose(logic, logic.pins[f"S{bit}"], *level[k : k + 2]) for k in range(0, len(level), 2)]
    return {"Y": logic.gate("and", logic.pins["en"], level[0]) if "en" in logic.pins else level[0]}


def _choice(pins: Mapping[str, str], bits: int, first: int) -> str:
    if not bits:
        return pins[f"I{first}"]
    high, low = (_choice(pins, bits - 1, first + step) for step in (1 << bits - 1, 0))
    return f"({pins[f'S{bits - 1}']} ? {high} : {low})"


def _verilog(bits: int, signals: Signals) -> Verilog:
    chosen = _choice(signals.pins, bits, 0)
    return Verilog({"Y": f"{signals.pins['en']} & {chosen}" if "en" in signals.pins else chosen[1:-1]})


def _logisim(bits: int, logic: Logic) -> LogisimPart:
    count = 1 << bits
    data = [logic.pins[f"I{k}"] for k in range(count)]
    if "en" in logic.pins:
        # A disabled multiplexer floats in Logisim and gives 0 in Logisim-evolution, so neither's enable is used.
        data = [logic.gate("and", logic.pins["en"], net) for net in data]
    places = [(-30, -10), (-30, 10)] if bits == 1 else [(-40, 10 * k - 5 * count) for k in range(count)]
    wires, splitter = select_wires([logic.pins[f"S{bit}"] for bit in range(bits)], (-20, max(20, 5 * count)))
    wires += [(net, [place]) for net, place in zip(data, places, strict=True)]
    attributes = {"select": str(bits), "enable": "false"}
    return LogisimPart("Plexers", "Multiplexer", wires, {"Y": [(0, 0)]}, attributes, splitter)


def _multiplexer(name: str, bits: int) -> Component:
    count = 1 << bits
    data = [
        Terminal(f"I{k}", 1j * row, rf"([dixw]|in)?{k}|{k:0{bits}b}", shown=str(k))
        for k, row in enumerate(spread(count))
    ]
    selects = [
        Terminal(
            f"S{bit}",
            x + 1j,
            rf"(s|sel|select){bit}{'?' * (bits == 1)}",
            (x + 0j,),
            shown="" if bits == 1 else f"S{bit}",
        )
        for bit, x in zip(reversed(range(bits)), spread(bits), strict=True)
    ]
    size = rf"{count}(:|x|×|to|→|/)?1"
    return Component(
        name=name,
        title="Multiplexer" if bits == 1 else f"{count}:1 multiplexer",
        terminals=(
            *data,
            *selects,
            Terminal("Y", 1 + 0.5j, r"[yzfq]|out", output=True, shown=""),
            replace(ENABLE, at=0.5 + 0j, also=(0.5 + 1j,), unusual=3.0, placeable=False),
        ),
        caption=rf"({size})?(mux|multiplex[eo]r)({size})?\d?|{size}",
        rarity=3.5,
        behaviour=partial(_behaviour, bits),
        verilog=partial(_verilog, bits),
        logisim=partial(_logisim, bits),
        taper=0.2 / bits,
        size=complex(32 + 16 * bits, 48 + 24 * count),
        tone="teal",
        swaps=(((f"S{bits - 1}", "S0"),),) if bits > 1 else (),
    )


MULTIPLEXERS = (_multiplexer("multiplexer", 1), _multiplexer("multiplexer_4", 2), _multiplexer("multiplexer_8", 3))
