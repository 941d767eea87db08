"""What all flip-flops and latches share: Q and its inverse, the enable, and asynchronous set and reset."""

import re
from collections.abc import Callable, Mapping, Sequence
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
)

CLOCK_NAMES = r"c[l1i]k\d?|clock|ck|cp|φ|ϕ"
ENABLE_NAMES = r"en?|ena|enable|ce|we"
FLANKS = (0.5 + 0j, 0.5 + 1j)

OUTPUTS = (
    Terminal("Q", 1 + 0.25j, r"q\d*", output=True),
    Terminal("Qn", 1 + 0.75j, r"q\d*", output=True, optional=True, inverse=True, shown="Q̄"),
)
ASYNCHRONOUS = (
    Terminal("set", FLANKS[0], r"s|set|pre?|preset|sd", FLANKS[1:], optional=True, unusual=1.2, shown="PRE"),
    Terminal(
        "reset", FLANKS[1], r"r|rst|res|reset|c[l1]r?|clear|rd|cd", FLANKS[:1], optional=True, unusual=1, shown="CLR"
    ),
)
ENABLE = Terminal("en", 0.5j, ENABLE_NAMES, FLANKS, optional=True, unusual=2.0, shown="EN")
ANY_FLIP_FLOP = r"(ff|flipflop|flop)"


def stored_outputs(logic: Logic) -> dict[str, str]:
    return {"Q": logic.stored, "Qn": logic.gate("not", logic.stored)}


def register(signals: Signals, events: Sequence[str], branches: Sequence[tuple[str | None, str]]) -> Verilog:
    """A bit that starts at 0, and on each event takes the value of the first branch whose condition holds."""
    name = signals.register
    lines = [f"reg {name} = 1'b0;", f"always @({' or '.join(events) or '*'})"]
    for rank, (condition, value) in enumerate(branches):
        lines.append(f"  {'else ' * bool(rank)}{f'if ({condition}) ' * bool(condition)}{name} <= {value};")
    return Verilog({"Q": name, "Qn": f"~{name}"}, lines)


def forcing(pins: Mapping[str, str]) -> list[tuple[str, str]]:
    """The branches of a `register` for the asynchronous pins."""
    return [(pins[pin], value) for pin, value in (("reset", "1'b0"), ("set", "1'b1")) if pin in pins]


def memory_part(
    name: str, trigger: str, data: Sequence[str], clock: str | None, set_: str | None, reset: str | None
) -> LogisimPart:
    rows = (20, 0) if len(data) == 1 else (0, 20, 10)
    wires: list[tuple[str | None, Sequence[Offset]]] = [
        (net, [(-40, row)]) for net, row in zip([*data, clock], rows, strict=False)
    ]
    wires += [(set_, [(-30, 30), (-30, 40)]), (reset, [(-10, 30), (-10, 50)])]
    # Logisim-evolution's own appearance has its pins elsewhere.
    attributes = {"trigger": trigger, "appearance": "classic"}
    inputs = [(net, wire) for net, wire in wires if net]
    return LogisimPart("Memory", name, inputs, {"Q": [(0, 0)], "Qn": [(0, 20)]}, attributes)


def choose(logic: Logic, select: str, low: str, high: str) -> str:
    return logic.gate("or", logic.gate("and", logic.gate("not", select), low), logic.gate("and", select, high))


def flip_flop(
    letters: str,
    rarity: float,
    following: Callable[[Logic], str],
    verilog: str,
    logisim: str,
    forbidden: Callable[[Logic], str] | None = None,
) -> Component:
    """One whose data pins are these letters. `following` builds its next value, and `verilog` is that as a template."""
    single = len(letters) == 1
    rows = (0.25,) if single else (0.2, 0.8)
    data = [Terminal(letter, 1j * row, rf"{letter.lower()}\d*") for letter, row in zip(letters, rows, strict=True)]
    clock = Terminal("clk", 0.75j if single else 0.5j, f"c1?|{CLOCK_NAMES}", FLANKS, edge=True, shown="")
    enable = ENABLE if single else replace(ENABLE, at=0.65j)
    spelling = f"({letters}|{letters[::-1]})".lower()
    return Component(
        name=f"{letters.lower()}_flip_flop",
        title=f"{letters} flip-flop",
        terminals=(*data, clock, *OUTPUTS, enable, *ASYNCHRONOUS),
        caption=rf"{spelling}(type)?{ANY_FLIP_FLOP}?\d*|{ANY_FLIP_FLOP}\d*",
        rarity=rarity,
        behaviour=partial(_behaviour, following, forbidden),
        verilog=partial(_verilog, verilog),
        logisim=partial(_logisim, letters, logisim),
        swaps=((("set", "reset"),),),
    )


def _behaviour(
    following: Callable[[Logic], str], forbidden: Callable[[Logic], str] | None, logic: Logic
) -> dict[str, str]:
    pins, value, fault = logic.pins, following(logic), forbidden(logic) if forbidden else None
    if "en" in pins:
        value, fault = choose(logic, pins["en"], logic.stored, value), fault and logic.gate("and", pins["en"], fault)
    logic.store(
        "flip_flop", data=value, clock=pins["clk"], set=pins.get("set"), reset=pins.get("reset"), forbidden=fault
    )
    return stored_outputs(logic)


def _verilog(template: str, signals: Signals) -> Verilog:
    pins, forced = signals.pins, forcing(signals.pins)
    # A pin that is tied to a constant has no edges.
    forcers = [signal for signal, _ in forced if not re.fullmatch("~?1'b[01]", signal)]
    events = [pins["clk"], *forcers]
    if len(forcers) == 2:
        # Otherwise a set that outlasts the reset would have no edge to act on.
        events[2] = f"({pins['set']} & !{pins['reset']})"
    edges = [f"negedge {event[1:]}" if event[0] == "~" else f"posedge {event}" for event in events]
    conditions, before = [signals.started, pins.get("en")], []
    if signals.started and forcers:
        # In a ripple counter that resets itself, the reset must outlast the edge that it causes.
        late = f"{signals.register}$forced"
        before = [f"reg {late} = 1'b0;", f"always @(*) {late} <= {' | '.join(forcers)};"]
        conditions.append(f"!{late}")
    clocked = " && ".join(filter(None, conditions)), template.format(Q=signals.register, **pins)
    form = register(signals, edges, [*forced, clocked])
    return replace(form, statements=[*before, *form.statements])


def _logisim(letters: str, name: str, logic: Logic) -> LogisimPart:
    pins = logic.pins
    data = [pins[letter] for letter in letters]
    # Logisim-evolution's flip-flops have no enable. All but the D keep their value while their inputs are 0.
    if "en" in pins and letters == "D":
        data = [choose(logic, pins["en"], logic.stored, pins["D"])]
    elif "en" in pins:
        data = [logic.gate("and", pins["en"], net) for net in data]
    trigger = "falling" if "clk" in logic.inverted else "rising"
    return memory_part(name, trigger, data, logic.drawn["clk"], pins.get("set"), pins.get("reset"))
