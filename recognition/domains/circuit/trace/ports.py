"""Names the nets, joins those that share a name, and tells inputs from outputs."""

from collections import Counter
from itertools import count

import numpy as np

from recognition.domains.circuit.netlist import Output, Port
from recognition.domains.circuit.trace import names
from recognition.domains.circuit.trace.faults import WITH_THE_FLOW
from recognition.domains.circuit.trace.name_tags import Tag
from recognition.domains.circuit.trace.nets import Wiring
from recognition.domains.circuit.trace.parts import LEAD
from recognition.domains.circuit.trace.pieces import STEP
from recognition.ink.boxes import Nearby

SURELY_A_NAME = 0.6
"""Text that is dearer to attach than this, at the other end of a named wire, is a note."""
SHORTEST_RAIL = 1.0
"""A named wire that feeds nothing is an input only if it is this long, and is otherwise an underline or a dash."""
BY_THE_CIRCUIT = 4.0
"""Its name must also be this near a gate, or the name of a wire that is in use."""
DIGITS = frozenset("01ilo")
"""A signal's values, as the reader may give them."""
STRAIGHT_ON = 0.7
"""The cosine past which an end points along a direction."""
CLEAR = 0.34
"""An end that is further than this from any wire or gate was meant to stop where it does."""


def name_nets(wiring: Wiring) -> list[Tag]:
    """Read the names and join the nets that share one. Returns the tags that name something."""
    tracing = wiring.tracing
    tags = [tag for tag in wiring.layout.tags if tag.node is not None]
    groups = [tracing.group(_node(tag)) for tag in tags]
    uses = [
        names.Use(id(group), group.driver is not None, group.feeds > 1 or _on_a_rail(wiring, tag))
        for tag, group in zip(tags, groups, strict=True)
    ]
    names.choose(tags, uses)
    tags = _without_asides(wiring, [tag for tag in tags if _is_port(tag)])
    for tag in tags:
        if tag.label is not None and tag.chosen_owner is None:
            tag.label["owner"] = tag.pin["id"] if tag.pin else wiring.layout.symbol_of(_node(tag))

    overdriven = [tag for tag in tags if _overdriven(wiring, tag)]

    spellings: dict[str, set[str]] = {}
    for tag in filter(names.typed, tags):
        spellings.setdefault(tag.name.casefold(), set()).add(tag.name)
    exact = {name for found in spellings.values() if len(found) > 1 for name in found}
    first: dict[str, Tag] = {}
    for tag in sorted(tags, key=lambda tag: (not names.typed(tag), tracing.group(_node(tag)).driver is None)):
        twin = first.setdefault(names.key(tag, tag.name, exact), tag) if tag.name else tag
        tag.name = twin.name
        drivers = {tracing.group(_node(tag)).driver, tracing.group(_node(twin)).driver}
        if None in drivers or len(drivers) == 1:
            tracing.unite(_node(tag), _node(twin))
    for tag in overdriven:
        group = tracing.group(_node(tag))
        gate = wiring.layout.parts[group.driver or 0].symbol["id"]
        message = f"A gate's output is joined to the input {tag.name or 'here'}: two signals on one net."
        wiring.report(message, [*tag.symbols, gate], tag.centre, wiring.net(_node(tag)))
    return tags


def _on_a_rail(wiring: Wiring, tag: Tag) -> bool:
    """Whether it stands at the end of a long wire that runs across the drawing's flow."""
    layout = wiring.layout
    if tag.end is None or tag.end >= layout.ends.first_tip:
        return False
    line = layout.pieces[tag.end // 2].line
    along = (line[-1] - line[0]) / layout.flow
    return bool(abs(along.imag) > SHORTEST_RAIL + 4 * abs(along.real))


def _is_port(tag: Tag) -> bool:
    """Prose beside a wire is a note."""
    if tag.end is not None:
        return bool(tag.pin or tag.name or tag.unread)
    return bool(tag.pin or (tag.name and (names.typed(tag) or names.is_word(tag.name))))


def _without_asides(wiring: Wiring, tags: list[Tag]) -> list[Tag]:
    """Writing beside a wire is often its value, its formula or a pin's number. It is a name only if it can be."""
    tracing = wiring.tracing
    firm = [tag for tag in tags if tag.end is not None or tag.pin or tag.chosen_owner]
    named = {tracing.root(_node(tag)) for tag in firm}
    live = {tag.name.casefold() for tag in firm if tracing.group(_node(tag)).driver is not None}
    wanted = {tag.name.casefold() for tag in firm} - live
    counts = Counter(tag.name.casefold() for tag in tags if tracing.group(_node(tag)).driver is not None)

    def is_name(tag: Tag) -> bool:
        name = tag.name.casefold()
        if tracing.group(_node(tag)).driver is None:
            return tracing.root(_node(tag)) not in named
        product = len(name) > 1 and set(name) <= wanted | {"'"}
        return counts[name] == 1 and (name in wanted or not (product or set(name) <= DIGITS))

    kept = {id(tag) for tag in firm}
    return [tag for tag in tags if id(tag) in kept or is_name(tag)]


def _overdriven(wiring: Wiring, tag: Tag) -> bool:
    """Whether a name stands where only an input's would, on a wire that a gate drives."""
    layout, group = wiring.layout, wiring.tracing.group(_node(tag))
    if group.source is not tag or group.driver is None or not group.feeds or names.complemented(tag.name):
        return False
    heading = layout.ends.headings[tag.end or 0] / layout.parts[group.driver].facing
    rail = len(layout.pieces[_node(tag)].line) * STEP > 3 * SHORTEST_RAIL
    return tag.cost < SURELY_A_NAME and (heading.real < -STRAIGHT_ON or rail)


def _node(tag: Tag) -> int:
    assert tag.node is not None
    return tag.node


class Ports:
    def __init__(self, wiring: Wiring, tags: list[Tag]) -> None:
        self.wiring, self.layout = wiring, wiring.layout
        self.inputs: list[Port] = []
        self.outputs: list[Output] = []
        self.driven = {gate["output"] for gate in wiring.gates} | wiring.driven
        self.read = {net for gate in wiring.gates for net in gate["inputs"]}
        self.read |= {net for net, part, _ in wiring.feeds if part.kind == LEAD}
        self.used_names = {tag.name.casefold() for tag in tags}
        self.numbers = {"in": count(1), "out": count(1)}
        self.net_of = {tag.name.casefold(): wiring.net(_node(tag)) for tag in tags}
        in_use = [tag.centre for tag in tags if wiring.net(_node(tag)) in self.read]
        self._landmarks = Nearby(np.array(in_use + [part.centre for part in self.layout.parts], complex))
        self.complements: list[tuple[str, str, list[Tag]]] = []
        by_net: dict[str, dict[str, list[Tag]]] = {}
        for tag in sorted(tags, key=lambda tag: tag.cost):
            by_net.setdefault(wiring.net(_node(tag)), {}).setdefault(tag.name, []).append(tag)
        self.named = set(by_net)
        for net, by_name in by_net.items():
            if len(by_name) > 1:
                by_name.pop("", None)
            if net in self.driven:
                self._outputs(net, list(by_name.values()))
            else:
                self._undriven(net, list(by_name.values()))
        self._invert_complements()
        self._same_names()

    def _port(self, role: str, net: str, tags: list[Tag], place: complex = 0j) -> Port:
        name = tags[0].name if tags else ""
        while not name or (not (tags and tags[0].name) and name in self.used_names):
            name = f"{role}{next(self.numbers[role])}"
        return {
            "name": name,
            "net": net,
            "symbols": [symbol for tag in tags for symbol in tag.symbols],
            "at": [self.layout.frame.place(point) for point in [tag.centre for tag in tags] or [place]],
            "named": bool(tags and tags[0].name),
        }

    def _output(self, net: str, tags: list[Tag], place: complex = 0j) -> None:
        self.outputs.append({**self._port("out", net, tags, place), "formula": None, "held": False, "feedback": False})

    def _outputs(self, net: str, groups: list[list[Tag]]) -> None:
        """Each name at an end of its own is an output. A name beside the wire counts if there is none of those."""
        for tags in [tags for tags in groups if tags[0].end is not None or names.typed(tags[0])] or groups[:1]:
            self._output(net, tags)

    def _upstream(self, tag: Tag) -> bool:
        return tag.end is None or (self.layout.ends.headings[tag.end] / self.layout.flow).real < WITH_THE_FLOW

    def _by_the_circuit(self, tag: Tag) -> bool:
        return not self.layout.parts or bool(len(self._landmarks.pairs(np.array([tag.centre]), BY_THE_CIRCUIT, 1)[0]))

    def _undriven(self, net: str, groups: list[list[Tag]]) -> None:
        groups.sort(
            key=lambda tags: (tags[0].chosen_owner is None, tags[0].cost > SURELY_A_NAME, not self._upstream(tags[0]))
        )
        source, others = groups[0], [tags for tags in groups[1:] if tags[0].end is not None]
        tag = source[0]
        if net not in self.read and not others:
            piece = self.layout.pieces[_node(tag)] if _node(tag) < len(self.layout.pieces) else None
            doubtful = bool(tag.label and tag.label.get("doubtful"))
            long = piece is not None and len(piece.line) * STEP > SHORTEST_RAIL * (1 + 1.5 * doubtful)
            if tag.end is None or not (tag.pin or (long and names.is_word(tag.name) and self._by_the_circuit(tag))):
                return
            if not self._upstream(tag):
                self._output(net, source)
                name = self.outputs[-1]["name"]
                self.wiring.report(f"Nothing drives the output {name}.", tag.symbols, tag.centre, net)
                return
        if tag.name.casefold() in names.CONSTANTS:
            self.wiring.nets[net]["constant"] = names.CONSTANTS[tag.name.casefold()]
        elif plain := names.complemented(tag.name):
            self.complements.append((plain, net, source))
        else:
            self.inputs.append(self._port("in", net, source))
        for tags in others:
            if not self._upstream(tags[0]) or net not in self.read:
                self._output(net, tags)
            elif tags[0].cost < SURELY_A_NAME:
                message = f"The inputs {tag.name} and {tags[0].name} are joined on one net."
                self.wiring.report(message, tag.symbols + tags[0].symbols, tags[0].centre, net)

    def _invert_complements(self) -> None:
        """A' on a wire that nothing drives is the inverse of A, which is an input if it is nowhere else."""
        for plain, net, tags in self.complements:
            symbol = tags[0].symbols[0]
            if plain.casefold() not in self.net_of:
                self.net_of[plain.casefold()] = self.wiring.new_net(symbol)
                self.inputs.append({**self._port("in", self.net_of[plain.casefold()], tags), "name": plain})
            source = self.net_of[plain.casefold()]
            self.wiring.gates.append({"symbol": symbol, "kind": "not", "inputs": [source], "output": net})
            self.driven.add(net)

    def _same_names(self) -> None:
        first: dict[str, Output] = {}
        for port in self.outputs:
            twin = first.setdefault(port["name"], port)
            if twin is not port:
                place = complex(*port["at"][0]) / self.layout.frame.unit
                message = f"Two outputs are both named {port['name']}, which puts them on one net."
                self.wiring.report(message, twin["symbols"] + port["symbols"], place, twin["net"], port["net"])
        self.outputs = list(first.values())

    def _leading_off(self) -> set[str]:
        layout = self.layout
        onwards = ((layout.ends.headings / layout.flow).real > STRAIGHT_ON) & (layout.busy > CLEAR)
        return {self.wiring.net(end // 2) for end in self.wiring.tracing.loose_ends() if onwards[end]}

    def add_unnamed(self, explained: set[str]) -> None:
        """Wires with no name. They are inputs while no input has a name, and floating once any has."""
        wiring, layout = self.wiring, self.layout
        loose: dict[str, complex] = {}
        for end in wiring.tracing.loose_ends():
            loose.setdefault(wiring.net(end // 2), complex(layout.ends.places[end]))
        sourced = self.driven | {port["net"] for port in self.inputs}
        sourced |= {net["id"] for net in wiring.nets.values() if "constant" in net}
        anonymous = not self.inputs and not self.complements
        across = 1j * layout.flow
        for net, part, contact in sorted(wiring.feeds, key=lambda feed: (feed[2].place / across).real):
            if net in sourced or net in explained:
                continue
            sourced.add(net)
            if anonymous and net in loose:
                self.inputs.append(self._port("in", net, [], loose[net]))
            else:
                symbols = [wiring.layout.symbol_of(contact.node), part.symbol["id"]]
                message = "This input is floating: its wire has no name and comes from no gate."
                wiring.report(message, symbols, loose.get(net, contact.place), net)
        any_named = bool(self.outputs)
        # With no named output to go by, a wire that leads off downstream is one, though its net also feeds a gate.
        leading_off = set() if any_named else self._leading_off()
        spoken_for = (self.read - leading_off) | self.named | explained
        for index, part in sorted(enumerate(layout.parts), key=lambda item: (item[1].tip / across).real):
            net = wiring.net(len(layout.pieces) + index)
            # Beside named outputs, an inverter that feeds nothing is a rail that was not needed.
            if (
                net not in spoken_for
                and not (part.kind == LEAD and index in wiring.turned)
                and not (part.wanted < 2 and any_named)
            ):
                spoken_for.add(net)
                self._output(net, [], loose.get(net, part.tip))
