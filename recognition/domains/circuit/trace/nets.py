"""Turns traced groups into gates and nets with ids, and keeps the list of what is wrong with them."""

from collections import Counter, deque
from dataclasses import replace

from recognition.domains.circuit import netlist
from recognition.domains.circuit.components.identify import Identity, Lead, identify
from recognition.domains.circuit.netlist import BUBBLE, Gate, Net
from recognition.domains.circuit.trace.faults import ONE_PLACE, WITH_THE_FLOW
from recognition.domains.circuit.trace.parts import LEAD, Part
from recognition.domains.circuit.trace.tracing import Clash, Contact, Tracing
from recognition.ink.document import Problem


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
        self.identities: list[Identity] = []
        self.turned: set[int] = set()
        """The parts whose tip is where their signal comes in: lone bubbles that face the other way, and input leads."""
        self._ids: dict[int, str] = {}
        self._stranded: set[int] = set()

    def report(self, message: str, symbols: list[str], place: complex, *nets: str) -> None:
        symbols = list(dict.fromkeys(symbols))
        self.problems.append({"message": message, "symbols": symbols, "at": self.layout.frame.place(place)})
        self.spoiled.update(nets)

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
            self._ids[root] = self.new_net(
                self.layout.symbol_of(root if driver is None else len(self.layout.pieces) + driver)
            )
        return self._ids[root]

    def identify_blocks(self) -> None:
        """Say what each block is, now that its wires are known, and let its outputs drive them."""
        tracing, layout = self.tracing, self.layout
        index = sum(part.kind != LEAD for part in layout.parts)
        shared = Counter(
            tracing.root(len(layout.pieces) + k) for k, p in enumerate(layout.parts) if p.kind in (LEAD, BUBBLE)
        )
        named = sorted((tag for tag in layout.tags if tag.label and tag.node is not None), key=lambda tag: -tag.cost)
        labels = {tracing.root(tag.node or 0): tag.label for tag in named}
        for block in layout.blocks:
            nodes = range(first := len(layout.pieces) + index, first + len(block.terminals))
            # Whoever places a block picks its kind, so its wires' names are no evidence of that.
            known = {} if "placed" in block.sighting.symbol else labels
            leads = [
                replace(lead, driven=self._driven(lead, node, shared), name=known.get(tracing.root(node)))
                for node, lead in zip(nodes, block.sighting.leads, strict=True)
            ]
            self.identities.append(identity := identify(replace(block.sighting, leads=leads), layout.sketch))
            for node, drives in zip(nodes, identity.drives, strict=True):
                group = tracing.group(node)
                if not drives:
                    group.feeds += 1
                    self.turned.add(index)
                elif group.driver is None:
                    group.driver = index
                else:
                    tracing.clashes.append(Clash(node, len(layout.pieces) + group.driver, layout.parts[index].tip))
                index += 1
        own = {label for identity in self.identities for label in identity.labels}
        for tag in layout.tags:
            if tag.symbols[0] in own:
                tag.node = tag.end = None

    def _driven(self, lead: Lead, node: int, shared: Counter[int]) -> bool | None:
        """Whether a lead's wire has another source, if that is known. `shared` counts each net's leads and bubbles."""
        group, layout = self.tracing.group(node), self.layout
        if group.driver is not None:
            return True
        if group.source is None:
            return False if group.feeds and shared[self.tracing.root(node)] == 1 else None
        # A name at the upstream end of a wire is an input's, unless the box says otherwise or it is a flip-flop's Q.
        upstream = (layout.ends.headings[group.source.end or 0] / layout.flow).real < -WITH_THE_FLOW
        return True if upstream and not lead.label_inside and not group.source.key.startswith("q") else None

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
                            self.turned.add(index)
                        queue.append(far)
        self._stranded = waiting

    def build(self) -> None:
        layout = self.layout
        gates = [part for part in layout.parts if part.kind != LEAD]
        for index, part in enumerate(gates):
            self._add_part(index, part)
        first = len(gates)
        for block, identity in zip(layout.blocks, self.identities, strict=True):
            self._add_block(len(layout.pieces) + first, block.terminals, identity)
            first += len(block.terminals)
        for clash in self.tracing.clashes:
            nodes = clash.first, clash.second
            inputs = all(self.tracing.group(node).driver is None for node in nodes)
            message = f"Two {'inputs' if inputs else 'outputs'} are joined on one net here."
            self.report(message, [*map(layout.symbol_of, nodes)], clash.place, *map(self.net, nodes))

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
        contacts = self._real(part, self.tracing.contacts[index])
        inputs = [self.net(contact.node) for contact in contacts]
        if index in self._stranded:
            lacking = "has no wire into it" if not inputs else "has an output on each side"
            self.report(f"This bubble {lacking}.", [symbol], part.centre, output, *inputs)
            self._gate(part, inputs[:1], self.new_net(symbol) if inputs else output)
            return
        if index in self.turned:
            self.feeds.append((output, part, Contact(len(self.layout.pieces) + index, part.tip)))
            self._gate(part, [output], inputs[0], turned=True)
            return
        self.feeds += [(net, part, contact) for net, contact in zip(inputs, contacts, strict=True)]
        self._invert_inputs(part, contacts, inputs, output)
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

    def _add_block(self, first: int, terminals: list[Part], identity: Identity) -> None:
        nets = [self.net(first + rank) for rank in range(len(terminals))]
        for rank, (net, terminal, drives) in enumerate(zip(nets, terminals, identity.drives, strict=True)):
            if drives:
                self.driven.add(net)
            else:
                self.feeds.append((net, terminal, Contact(first + rank, terminal.tip)))
        self.blocks.append(block := identity.block(nets))
        self.layout.symbols[block["symbol"]]["kind"] = identity.kind
        for label in identity.labels:
            self.layout.symbols[label]["owner"] = block["symbol"]

    def _real(self, part: Part, contacts: list[Contact]) -> list[Contact]:
        """In order across its back, without the wires that were gone over twice as long as it has enough."""
        kept: list[Contact] = []
        for rank, contact in enumerate(sorted(contacts, key=lambda contact: part.local(contact.place).imag)):
            last, root = kept[-1] if kept else None, self.tracing.root
            again = last and root(last.node) == root(contact.node) and last.via == contact.via
            close = last and abs(((contact.place - last.place) / part.facing).imag) < ONE_PLACE
            if not (again and (close or part.wanted == 1) and len(kept) + len(contacts) - rank > part.wanted):
                kept.append(contact)
        return kept

    def _invert_inputs(self, part: Part, contacts: list[Contact], inputs: list[str], output: str) -> None:
        """Put each bubble on the gate's back into its wire."""
        for via, bubble in enumerate(part.input_bubbles):
            symbol, ranks = bubble.symbol["id"], [rank for rank, contact in enumerate(contacts) if contact.via == via]
            after = self.new_net(symbol)
            if len(ranks) != 1:
                message = f"This bubble has {'more than one' if ranks else 'no'} wire into it."
                self.report(message, [symbol], bubble.centre, output)
            self._gate(bubble, [inputs[rank] for rank in ranks[:1]], after, on=part)
            if ranks:
                inputs[ranks[0]] = after
