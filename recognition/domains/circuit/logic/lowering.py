"""Builds each block from gates and stores, so that the rest of the logic need know only those."""

from collections.abc import Mapping, Sequence

from recognition.domains.circuit.components.catalogue import COMPONENTS
from recognition.domains.circuit.components.component import Component, Store
from recognition.domains.circuit.netlist import BUFFER, CLOCK, Block, Gate


def component_of(block: Block) -> Component | None:
    """What it works as, unless it is faulty, unknown or another circuit."""
    return None if block["fault"] or "circuit" in block else COMPONENTS.get(block["kind"])


def drawn_inputs(block: Block) -> dict[str, str]:
    """The net at each input pin, outside any bubble."""
    found = {lead["pin"] or "": lead["net"] for lead in block["leads"] if not lead["output"]}
    return ({"clk": CLOCK} if COMPONENTS[block["kind"]].clocked else {}) | found


class Builder:
    """The `Logic` that a component is given. Its nets are named after the block, so a bit outlasts other edits."""

    pins: Mapping[str, str]
    drawn: Mapping[str, str]
    inverted: Sequence[str]

    def __init__(self, block: Block) -> None:
        self.symbol, self.stored = block["symbol"], f"{block['symbol']}:q"
        self.gates: list[Gate] = []
        self.drawn = drawn_inputs(block)
        self.inverted = [lead["pin"] or "" for lead in block["leads"] if lead["inverted"]]
        self.pins = {pin: self.gate("not", net) if pin in self.inverted else net for pin, net in self.drawn.items()}
        self._outputs = [lead for lead in block["leads"] if lead["output"]]

    def gate(self, kind: str, *inputs: str) -> str:
        if len(inputs) == 1 and kind != "not":
            return inputs[0]
        return self._add(kind, list(inputs), f"{self.symbol}:{len(self.gates)}")["output"]

    def store(self, kind: Store, **pins: str | None) -> None:
        wired = {pin: net for pin, net in pins.items() if net}
        self._add(kind, list(wired.values()), self.stored)["pins"] = list(wired)

    def finish(self, outputs: dict[str, str]) -> list[Gate]:
        """All its gates, once each output's signal is led to its wire."""
        for lead in self._outputs:
            self._add("not" if lead["inverted"] else BUFFER, [outputs[lead["pin"] or ""]], lead["net"])
        used = {net for gate in self.gates for net in gate["inputs"]} | {lead["net"] for lead in self._outputs}
        return [gate for gate in self.gates if gate["output"] in used or gate["output"] == self.stored]

    def _add(self, kind: str, inputs: list[str], output: str) -> Gate:
        self.gates.append({"symbol": self.symbol, "kind": kind, "inputs": inputs, "output": output, "inner": True})
        return self.gates[-1]


def lowered(block: Block) -> list[Gate]:
    if (component := component_of(block)) is None:
        return []
    builder = Builder(block)
    return builder.finish(dict(component.behaviour(builder)))
