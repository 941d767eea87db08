"""Turns traced groups into gates and nets with ids, and keeps the list of what is wrong with them."""

from collections import deque
from typing import Literal

from recognition.domains.circuit import netlist
from recognition.domains.circuit.netlist import BUBBLE, Gate, Joint, Net, Wire
from recognition.domains.circuit.trace.blocks import Block
from recognition.domains.circuit.trace.candidates import Link
from recognition.domains.circuit.trace.gate_kinds import weigh_wires
from recognition.domains.circuit.trace.groups import Clash, Contact, Tracing
from recognition.domains.circuit.trace.parts import INLET, OUTLET, Part
from recognition.ink.document import Problem, Question
from recognition.ink.plane import simplify

PATH_TOLERANCE = 0.03


class Wiring:
    """`spoiled` collects the nets that a problem is on; what they feed is spoiled too."""

    def __init__(self, tracing: Tracing) -> None:
        self.tracing, self.layout = tracing, tracing.layout
        self.gates: list[Gate] = []
        self.blocks: list[netlist.Block] = []
        self.nets: dict[str, Net] = {}
        self.problems: list[Problem] = []
        self.spoiled: set[str] = set()
        self.feeds: list[tuple[str, Part, Contact]] = []
        """(net, part, contact) for each wire into a gate."""
        self.driven: set[str] = set()
        """The nets that blocks drive."""
        self.doubts: list[Question] = []
        self.questions: list[Question] = []
        self._ids: dict[int, str] = {}
        self._turned: set[int] = set()
        self._stranded: set[int] = set()
        self._receiver: dict[int, str] = {}

    def report(self, message: str, symbols: list[str], place: complex, *nets: str) -> None:
        symbols = list(dict.fromkeys(symbols))
        self.problems.append({"message": message, "symbols": symbols, "at": self.layout.frame.place(place)})
        self.spoiled.update(nets)

    def symbol(self, node: int) -> str:
        pieces = self.layout.pieces
        return pieces[node].symbol if node < len(pieces) else self.layout.parts[node - len(pieces)].symbol["id"]

    def new_net(self, symbol: str) -> str:
        """Nets are named after a symbol, so that a latch keeps its state while ink is added elsewhere."""
        name = f"n{symbol}"
        if name in self.nets:
            name += f"/{len(self.nets)}"
        self.nets[name] = {"id": name, "symbols": [], "wires": [], "joins": [], "held": False}
        return name

    def net(self, node: int) -> str:
        root = self.tracing.root(node)
        if root not in self._ids:
            driver = self.tracing.groups[root].driver
            self._ids[root] = self.new_net(self.symbol(root if driver is None else len(self.layout.pieces) + driver))
        return self._ids[root]

    def turn_bubbles(self) -> None:
        """Point each lone bubble away from its driven side."""
        tracing, first = self.tracing, len(self.layout.pieces)
        sides: dict[int, list[tuple[int, int]]] = {}
        waiting = {index for index, part in enumerate(self.layout.parts) if part.kind == BUBBLE}
        for index in sorted(waiting):
            if tracing.contacts[index]:
                behind, ahead = tracing.root(tracing.contacts[index][0].node), tracing.root(first + index)
                sides.setdefault(behind, []).append((index, ahead))
                sides.setdefault(ahead, []).append((index, behind))
        driven = [root for root in sides if tracing.groups[root].driver is not None]
        named = [root for root in sides if tracing.groups[root].source]
        for start in (*driven, *named, *sides):
            queue = deque([start])
            while queue:
                for index, far in sides[queue.popleft()]:
                    if index in waiting and tracing.groups[far].driver is None:
                        waiting.remove(index)
                        tracing.groups[far].driver = index
                        if far != tracing.root(first + index):
                            self._turned.add(index)
                        queue.append(far)
        self._stranded = waiting

    def build(self) -> None:
        for index, part in enumerate(self.layout.parts):
            if part.kind not in (INLET, OUTLET):
                self._add_part(index, part)
        index = sum(part.kind not in (INLET, OUTLET) for part in self.layout.parts)
        for block in self.layout.blocks:
            self._add_block(index, block)
            index += len(block.terminals)
        self._add_wires()
        for clash in self.tracing.clashes:
            nets = self.net(clash.first), self.net(clash.second)
            mended = self.tracing.taken.get(clash.end) if clash.end is not None else None
            if nets[0] != nets[1] and not self._rail_ends(clash) and (mended is None or mended.cost > 0.25):
                inputs = all(self.tracing.group(node).driver is None for node in (clash.first, clash.second))
                message = f"Two {'inputs' if inputs else 'outputs'} are joined on one net here."
                self.report(message, [self.symbol(clash.first), self.symbol(clash.second)], clash.place, *nets)

    def _rail_ends(self, clash: Clash) -> bool:
        """Whether it is only the far end of a rail in use, which happens to stop on a wire that crosses it."""
        group = self.tracing.group(clash.first)
        named = group.source is not None and group.source.node == clash.first
        return clash.end is not None and named and group.driver is None and group.feeds > 0 and group.size > 1

    def _gate(self, part: Part, inputs: list[str], output: str, on: Part | None = None, turned: bool = False) -> None:
        frame, facing = self.layout.frame, -part.facing if turned else part.facing
        gate: Gate = {"symbol": part.symbol["id"], "kind": part.kind, "inputs": inputs, "output": output}
        gate["at"], gate["size"] = frame.place(part.centre), frame.place(complex(part.length, part.width))
        gate["facing"] = [round(facing.real, 4), round(facing.imag, 4)]
        if on:
            gate["on"] = on.symbol["id"]
        self.gates.append(gate)

    def _add_part(self, index: int, part: Part) -> None:
        symbol, output = part.symbol["id"], self.net(len(self.layout.pieces) + index)
        contacts = sorted(self._real(part, self.tracing.contacts[index]), key=lambda c: part.local(c.place).imag)
        inputs = [self.net(contact.node) for contact in contacts]
        if index in self._stranded:
            lacking = "has no wire into it" if not inputs else "has an output on each side"
            self.report(f"This bubble {lacking}.", [symbol], part.centre, output, *inputs)
            self._gate(part, inputs[:1], self.new_net(symbol) if inputs else output)
            return
        if index in self._turned:
            self.feeds.append((output, part, Contact(len(self.layout.pieces) + index, part.tip)))
            self._gate(part, [output], inputs[0], turned=True)
            return
        self.feeds += [(net, part, contact) for net, contact in zip(inputs, contacts, strict=True)]
        self._invert_inputs(part, contacts, inputs, output)
        weigh_wires(part.symbol, len(inputs))
        part.kind = part.symbol["kind"]
        back, what = (
            part.centre + part.rear * part.facing,
            "bubble" if part.kind == BUBBLE else f"{part.kind.upper()} gate",
        )
        if len(inputs) < part.wanted:
            lacking = "nothing is wired into it" if not inputs else "only one wire goes into it"
            self.report(f"This {what} has a floating input: {lacking}.", [symbol], back, output)
        elif part.wanted == 1 and len(inputs) > 1:
            self.report(f"This {what} has more than one wire into it.", [symbol], back, output)
        for bubble in part.output_bubbles:
            before = self.new_net(bubble.symbol["id"])
            self._gate(bubble, [before], output, on=part)
            output = before
        self._gate(part, inputs, output)

    def _add_block(self, first: int, block: Block) -> None:
        nets = []
        for index, terminal in enumerate(block.terminals, first):
            if terminal.kind == INLET and (contacts := self.tracing.contacts[index]):
                nets.append(self.net(contacts[0].node))
                self.feeds.append((nets[-1], terminal, contacts[0]))
            else:
                nets.append(self.net(len(self.layout.pieces) + index))
        identity = block.identity
        block.symbol["kind"] = identity.kind
        self.blocks.append(identity.block(nets))
        self.driven.update(net for net, drives in zip(nets, identity.drives, strict=True) if drives)
        self.doubts += identity.doubts
        self.questions += identity.questions

    def _real(self, part: Part, contacts: list[Contact]) -> list[Contact]:
        """Without the slips of the pen and the wires gone over twice, as long as the gate has enough."""
        tracing, pieces = self.tracing, self.layout.pieces
        kept: list[Contact] = []
        seen = set()
        for rank, contact in enumerate(contacts):
            root, group = tracing.root(contact.node), tracing.group(contact.node)
            slip = not group.live and not group.named and group.size == 1 and len(pieces[root].line) < 8
            if (slip or root in seen) and len(kept) + len(contacts) - rank > part.wanted:
                continue
            seen.add(root)
            kept.append(contact)
        return kept

    def _invert_inputs(self, part: Part, contacts: list[Contact], inputs: list[str], output: str) -> None:
        """Put each bubble on the gate's back into the wire that comes in nearest to it."""
        free = set(range(len(contacts)))
        for bubble in part.input_bubbles:
            across = part.local(bubble.centre).imag
            gap, rank = min(((abs(part.local(contacts[k].place).imag - across), k) for k in free), default=(9.0, -1))
            after = self.new_net(bubble.symbol["id"])
            if gap > bubble.width / 2 + 0.25:
                self.report("This bubble has no wire into it.", [bubble.symbol["id"]], bubble.centre, output)
                self._gate(bubble, [], after, on=part)
                continue
            free.remove(rank)
            self._gate(bubble, [inputs[rank]], after, on=part)
            inputs[rank] = after
            if (end := contacts[rank].end) is not None:
                self._receiver[end] = bubble.symbol["id"]

    def _add_wires(self) -> None:
        layout, rank = self.layout, []
        nets = [self.nets[self.net(node)] for node in range(len(layout.pieces))]
        for piece, net in zip(layout.pieces, nets, strict=True):
            rank.append(len(net["wires"]))
            path = [layout.frame.place(point) for point in simplify(piece.line, PATH_TOLERANCE)]
            net["wires"].append({"symbol": piece.symbol, "path": path, "ends": [None, None]})
            net["symbols"].append(piece.symbol)
        joints: dict[int, Joint] = {
            tag.end: {"to": "pin" if tag.pin else "name", "symbol": tag.pin["id"] if tag.pin else tag.symbols[0]}
            for tag in layout.tags
            if tag.end is not None and (tag.pin or tag.name)
        }
        joints |= {end: self._joint(link, rank) for end, link in self.tracing.taken.items() if end < 2 * len(nets)}
        for end, joint in joints.items():
            if end < 2 * len(nets):
                nets[end // 2]["wires"][rank[end // 2]]["ends"][end % 2] = joint
        for first, second, place in self.tracing.joins:
            if max(first, second) < len(nets):
                nets[first]["joins"].append({"wires": [rank[first], rank[second]], "at": layout.frame.place(place)})
            elif min(first, second) < len(nets):
                self._bridge(max(first, second), "output", place, {"to": "wire", "wire": rank[min(first, second)]})
        for end, link in self.tracing.taken.items():
            if end >= 2 * len(nets) and link.end == end:
                self._bridge(layout.ends[end].node, "output", link.place, self._joint(link, rank))
        for index, contacts in enumerate(self.tracing.contacts):
            for contact in (contact for contact in contacts if contact.end is None):
                self._bridge(
                    len(nets) + index, "input", contact.place, {"to": "wire", "wire": rank[contact.node]}, contact.node
                )
        for symbol, node in self.tracing.dots:
            self.nets[self.net(node)]["symbols"].append(symbol)
        for net in self.nets.values():
            net["symbols"] = list(dict.fromkeys(net["symbols"]))

    def _bridge(
        self, node: int, terminal: Literal["input", "output"], place: complex, far: Joint, on: int | None = None
    ) -> None:
        """A wire where none was drawn, from a gate's terminal to what it touches. `on` is a node of its net."""
        index = node - len(self.layout.pieces)
        part = self.layout.parts[index]
        start = part.tip if terminal == "output" else part.centre + part.rear * part.facing
        outwards = part.facing if terminal == "output" else -part.facing
        path = [self.layout.frame.place(point) for point in (start - 0.05 * outwards, place + 0.02 * outwards)]
        near: Joint = {
            "to": "input" if (terminal == "input") != (index in self._turned) else "output",
            "symbol": self.symbol(node),
        }
        wire: Wire = {"symbol": self.symbol(node), "path": path, "ends": [near, far]}
        self.nets[self.net(node if on is None else on)]["wires"].append(wire)

    def _joint(self, link: Link, rank: list[int]) -> Joint:
        if link.to == "wire":
            return {"to": "wire", "wire": rank[link.target]}
        symbol = self._receiver.get(link.end, self.layout.parts[link.target].symbol["id"])
        entering = (link.to == "input") != (link.target in self._turned)
        return {"to": "input" if entering else "output", "symbol": symbol}
