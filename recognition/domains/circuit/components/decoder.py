"""Decoders of 1, 2 and 3 bits. Unless labels say otherwise, the highest address bit and output 0 come first."""

from dataclasses import replace
from functools import partial

from recognition.domains.circuit.components.component import (
    Component,
    Logic,
    LogisimPart,
    Offset,
    Signals,
    Terminal,
    Verilog,
    select_wires,
    spread,
)
from recognition.domains.circuit.components.flip_flop import ENABLE


def _behaviour(bits: int, logic: Logic) -> dict[str, str]:
    levels = [(logic.gate("not", logic.pins[f"A{bit}"]), logic.pins[f"A{bit}"]) for bit in range(bits)]
    enable = [logic.pins["en"]] if "en" in logic.pins else []
    return {
        f"Y{k}": logic.gate("and", *(levels[bit][k >> bit & 1] for bit in reversed(range(bits))), *enable)
        for k in range(1 << bits)
    }


def _verilog(bits: int, signals: Signals) -> Verilog:
    address = ", ".join(signals.pins[f"A{bit}"] for bit in reversed(range(bits)))
    enable = f"{signals.pins['en']} && " if "en" in signals.pins else ""
    return Verilog({f"Y{k}": f"{enable}{{{address}}} == {bits}'d{k}" for k in range(1 << bits)})


def _logisim(bits: int, logic: Logic) -> LogisimPart:
    count = 1 << bits
    wires, splitter = select_wires([logic.pins[f"A{bit}"] for bit in range(bits)], (0, 0))
    if enabled := "en" in logic.pins:
        wires.append((logic.pins["en"], [(-10, 0)]))
    places: list[Offset] = [(10, -30), (10, -10)] if bits == 1 else [(20, 10 * (k - count)) for k in range(count)]
    attributes = {"select": str(bits), "tristate": "false", "disabled": "0", "enable": str(enabled).lower()}
    outputs = {f"Y{k}": [place] for k, place in enumerate(places)}
    return LogisimPart("Plexers", "Decoder", wires, outputs, attributes, splitter)


def _decoder(bits: int) -> Component:
    count = 1 << bits
    address = [
        Terminal(f"A{bit}", 1j * row, rf"([adisxw]|in)?{bit}")
        for bit, row in zip(reversed(range(bits)), spread(bits), strict=True)
    ]
    outputs = [
        Terminal(f"Y{k}", 1 + 1j * row, rf"([ydoqm]|out)?{k}|{k:0{bits}b}", output=True, shown=str(k))
        for k, row in enumerate(spread(count))
    ]
    size = rf"{bits}(:|x|×|to|→|/)?{count}(line)?"
    return Component(
        name=f"decoder_{count}",
        title=f"{bits}-to-{count} decoder",
        terminals=(*address, *outputs, replace(ENABLE, at=0.5 + 1j, also=(0.5 + 0j, 0.9j), unusual=1.5)),
        caption=rf"({size})?dec(oder)?({size})?|{size}",
        rarity=4.5,
        behaviour=partial(_behaviour, bits),
        verilog=partial(_verilog, bits),
        logisim=partial(_logisim, bits),
        shown="DEC",
        size=complex(112, 48 + 20 * count),
        tone="teal",
        swaps=(((f"A{bits - 1}", "A0"),),) if bits > 1 else (),
    )


DECODERS = (_decoder(1), _decoder(2), _decoder(3))
