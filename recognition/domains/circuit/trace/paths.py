"""Gives each net its wires' paths and what they are attached to, for the tidy drawing and the canvas."""

from typing import Literal

import numpy as np

from recognition.domains.circuit.netlist import WIRE, Joint
from recognition.domains.circuit.trace.choices import symbols_of
from recognition.domains.circuit.trace.links import Link
from recognition.domains.circuit.trace.nets import Wiring
from recognition.ink.plane import simplify

PATH_TOLERANCE = 0.03
ON_A_WIRE = 0.3
"""A dot that is this near a wire, in gate sizes, belongs to its net."""


class Paths:
    def __init__(self, wiring: Wiring) -> None:
        self.wiring, self.layout, self.place = wiring, wiring.layout, wiring.layout.frame.place
        self.nets = [wiring.nets[wiring.net(node)] for node in range(len(self.layout.pieces))]
        self.ranks: list[int] = []
        """Each piece's index among the wires of its net."""

    def add(self) -> None:
        layout, tracing, count = self.layout, self.wiring.tracing, len(self.nets)
        for piece, net in zip(layout.pieces, self.nets, strict=True):
            self.ranks.append(len(net["wires"]))
            path = [self.place(point) for point in simplify(piece.line, PATH_TOLERANCE)]
            net["wires"].append({"symbol": piece.symbol, "path": path, "ends": [None, None]})
            net["symbols"].append(piece.symbol)
        for end, link in tracing.taken.items():
            if link.node < count:
                self.nets[link.node]["wires"][self.ranks[link.node]]["ends"][end % 2] = self._joint(link)
            elif link.to != "name":
                self._bridge(link.node - count, "output", link.place, self._joint(link), link.node)
        for link in tracing.joins:
            if link.to == "wire":
                wires = [self.ranks[link.node], self.ranks[link.target]]
                self.nets[link.node]["joins"].append({"wires": wires, "at": self.place(link.place)})
            else:
                self._bridge(link.target, "output", link.origin, self._on(link.node), link.node)
        for index, contacts in enumerate(tracing.contacts):
            for contact in (contact for contact in contacts if contact.end is None):
                self._bridge(index, "input", contact.place, self._on(contact.node), contact.node)
        dots = [dot for dot in layout.dots if layout.symbols[dot.symbol]["kind"] == WIRE]
        mine, theirs = layout.samples.nearby.pairs(np.array([dot.centre for dot in dots], complex), ON_A_WIRE, 2)
        for dot, first in zip(*np.unique(mine, return_index=True), strict=True):
            self.nets[layout.samples.piece[theirs[first]]]["symbols"].append(dots[dot].symbol)
        for net in self.wiring.nets.values():
            net["symbols"] = list(dict.fromkeys(net["symbols"]))

    def _on(self, node: int) -> Joint:
        return {"to": "wire", "wire": self.ranks[node]}

    def _terminal(self, part: int, side: str, symbol: str) -> Joint:
        return {"to": "input" if (side == "input") != (part in self.wiring.turned) else "output", "symbol": symbol}

    def _joint(self, link: Link) -> Joint | None:
        if link.to == "wire":
            return self._on(link.target)
        if link.to != "name":
            return self._terminal(link.target, link.to, symbols_of(self.layout, link)[1])
        tag = self.layout.tags[link.target]
        if tag.pin:
            return {"to": "pin", "symbol": tag.pin["id"]}
        return {"to": "name", "symbol": tag.symbols[0]} if tag.name else None

    def _bridge(self, index: int, side: Literal["input", "output"], place: complex, far: Joint | None, on: int) -> None:
        """A wire where none was drawn, from a part's terminal to what it touches. `on` is a node of its net."""
        part = self.layout.parts[index]
        start = part.tip if side == "output" else part.centre + part.rear * part.facing
        outwards = part.facing if side == "output" else -part.facing
        path = [self.place(point) for point in (start - 0.05 * outwards, place + 0.02 * outwards)]
        ends = [self._terminal(index, side, part.symbol["id"]), far]
        self.wiring.nets[self.wiring.net(on)]["wires"].append({"symbol": part.symbol["id"], "path": path, "ends": ends})
