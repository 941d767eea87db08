"""A circuit as a file that both Logisim 2.7 and Logisim-evolution open.

Logisim joins wires wherever one ends on another, so a sketch's own routes could short on its grid. The
circuit is laid out afresh: each part has rows of its own and each net an upright trunk of its own.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

from recognition.domains.circuit.components.component import Component, LogisimPart, Offset
from recognition.domains.circuit.components.outlines import FAMILIES
from recognition.domains.circuit.logic.evaluation import upstream
from recognition.domains.circuit.logic.lowering import Builder, lowered
from recognition.domains.circuit.netlist import BUFFER, FAMILY, INVERTING, Block, Circuit, Gate
from recognition.formats.netlists import identifiers, parts_behind_outputs, sound_circuit_of, warning_of
from recognition.formats.reserved_words import VERILOG, VHDL
from recognition.formats.xmlio import serialise
from recognition.ink.document import Document, InkError

GRID = 10
GATE_SIZE = 30
MOST_INPUTS = 32
"""Logisim's limit for one gate."""
VERSION = "2.7.2"
"""Logisim-evolution warns of anything earlier."""
_LIBRARIES = ("Wiring", "Gates", "Plexers", "Arithmetic", "Memory", "I/O", "Base")
_COLUMN = 10 * GRID
"""The room for a part, whose place is three grid steps from the right of it."""
_PART_NAMES = {"pin", "clock", "constant", "splitter", "multiplexer", "decoder", "adder", "main"}
"""Logisim-evolution erases a label that is a keyword, or the name of a part or of the circuit."""


@dataclass(frozen=True)
class _Part:
    """`outputs` has the net of each of the form's outputs that is wired."""

    form: LogisimPart
    outputs: Mapping[str, str]


def _gate(gate: Gate) -> _Part:
    family, inverting, count = FAMILIES[FAMILY[gate["kind"]]], gate["kind"] in INVERTING, len(gate["inputs"])
    if count > MOST_INPUTS:
        raise InkError(f"Logisim allows a gate {MOST_INPUTS} inputs, and one here has {count}.")
    attributes = {"size": str(GATE_SIZE), "inputs": str(count)} if family.sign else {}
    steps = [rank - count // 2 for rank in range(count)]
    places = [(-family.logisim_lengths[inverting], GRID * (step + (count % 2 == 0 and step >= 0))) for step in steps]
    wires = [(net, [place]) for net, place in zip(gate["inputs"], places, strict=True)]
    form = LogisimPart(
        "Gates", family.logisim[inverting], wires, {"Y": [(0, 0)]}, attributes | family.logisim_attributes
    )
    return _Part(form, {"Y": gate["output"]})


def _block(block: Block, component: Component) -> Iterator[_Part]:
    if not component.logisim:
        yield from map(_gate, lowered(block))
        return
    builder = Builder(block)
    form = component.logisim(builder)
    used = upstream([net for net, _ in form.inputs], builder.gates)
    yield from (_gate(gate) for gate in builder.gates if gate["output"] in used)
    # A part that feeds on its own value has that on a net of ours, and its wire gets a copy.
    outputs, after = {"Q": builder.stored} if builder.stored in used else {}, []
    for lead in (lead for lead in block["leads"] if lead["output"]):
        pin = lead["pin"] or ""
        if lead["inverted"] or pin in outputs:
            net = outputs.setdefault(pin, f"{block['symbol']}:{pin}")
            kind = "not" if lead["inverted"] else BUFFER
            after.append(_gate({"symbol": block["symbol"], "kind": kind, "inputs": [net], "output": lead["net"]}))
        else:
            outputs[pin] = lead["net"]
    yield from (_Part(form, outputs), *after)


def _ordered(parts: list[_Part], sources: list[str]) -> list[tuple[int, _Part]]:
    """Each part with its column. A part follows its drivers, and a loop is broken at a flip-flop if it can be."""
    depths, waiting, found = dict.fromkeys(sources, 0), dict(enumerate(parts)), []
    while waiting:
        ready = [key for key, part in waiting.items() if all(net in depths for net, _ in part.form.inputs)]
        stores = [key for key, part in waiting.items() if part.form.library == "Memory"]
        for part in map(waiting.pop, ready or stores[:1] or [min(waiting)]):
            depth = 1 + max((depths.get(net, 0) for net, _ in part.form.inputs), default=0)
            depths |= dict.fromkeys(part.outputs.values(), depth)
            found.append((depth, part))
    return found


class _Sheet:
    """A net that is read before it is driven has a second trunk on the far left, joined to its own along the bottom."""

    def __init__(self, element: Element, sources: list[str], parts: list[tuple[int, _Part]], left: int) -> None:
        self.element, self.y = element, 3 * GRID
        depths = dict.fromkeys(sources, 0) | {net: depth for depth, part in parts for net in part.outputs.values()}
        returning = {net: None for depth, part in parts for net, _ in part.form.inputs if depths[net] >= depth}
        by_depth: dict[int, list[tuple[str, bool]]] = {0: [(net, True) for net in returning]}
        for net, depth in depths.items():
            by_depth.setdefault(depth, []).append((net, False))
        self.trunks: dict[tuple[str, bool], int] = {}
        self.columns, x = {}, left
        for depth in range(max(depth for depth, _ in [*parts, (0, None)]) + 1):
            x += _COLUMN * bool(depth)
            self.columns[depth] = x - 3 * GRID
            for trunk in by_depth.get(depth, []):
                self.trunks[trunk] = x = x + 2 * GRID
        self.right = x + 4 * GRID
        self.taps: dict[tuple[str, bool], set[int]] = {trunk: set() for trunk in self.trunks}

    def put(self, library: str, name: str, at: Offset, attributes: Mapping[str, str]) -> None:
        number = str(_LIBRARIES.index(library))
        element = SubElement(self.element, "comp", lib=number, loc=f"({at[0]},{at[1]})", name=name)
        for key, value in attributes.items():
            SubElement(element, "a", name=key, val=value)

    def wire(self, places: Sequence[Offset]) -> None:
        for (x0, y0), (x1, y1) in pairwise(places):
            SubElement(self.element, "wire", {"from": f"({x0},{y0})", "to": f"({x1},{y1})"})

    def tap(self, net: str, places: Sequence[Offset], reads: bool = False) -> None:
        """A wire through these places and then level to the net's trunk."""
        x, y = places[-1]
        trunk = net, reads and self.trunks[net, False] > x
        self.wire([*places, (self.trunks[trunk], y)])
        self.taps[trunk].add(y)

    def source(self, name: str, net: str, left: int, attributes: Mapping[str, str]) -> None:
        self.put("Wiring", name, (left, self.y), attributes)
        self.tap(net, [(left, self.y)])
        self.y += 3 * GRID

    def part(self, part: _Part, depth: int) -> dict[str, int]:
        """Returns the row of each net that it drives."""
        form = part.form
        rows = [dy for wire in (*(wire for _, wire in form.inputs), *form.outputs.values()) for _, dy in wire]
        x, y = self.columns[depth], self.y + 2 * GRID - min(rows)
        self.y = y + max(rows) + GRID
        self.put(form.library, form.name, (x, y), form.attributes)
        if form.splitter:
            (dx, dy), bits = form.splitter
            self.put(
                "Wiring", "Splitter", (x + dx, y + dy), {"facing": "west", "fanout": str(bits), "incoming": str(bits)}
            )
        for net, wire in form.inputs:
            self.tap(net, [(x + dx, y + dy) for dx, dy in wire], reads=True)
        for pin, net in part.outputs.items():
            self.tap(net, [(x + dx, y + dy) for dx, dy in form.outputs[pin]])
        return {net: y + form.outputs[pin][-1][1] for pin, net in part.outputs.items()}

    def finish(self) -> None:
        for net in (net for net, returning in self.trunks if returning):
            self.y += 2 * GRID
            self.taps[net, True].add(self.y)
            self.tap(net, [(self.trunks[net, True], self.y)])
        for trunk, heights in self.taps.items():
            self.wire([(self.trunks[trunk], height) for height in sorted(heights)])


def _project() -> tuple[Element, Element]:
    project, base = Element("project", source=VERSION, version="1.0"), str(_LIBRARIES.index("Base"))
    for number, library in enumerate(_LIBRARIES):
        SubElement(project, "lib", desc=f"#{library}", name=str(number))
    SubElement(project, "main", name="main")
    # A file brings its own toolbar and mouse buttons, and without them could not be poked or edited.
    SubElement(SubElement(project, "mappings"), "tool", lib=base, map="Button3", name="Menu Tool")
    toolbar = SubElement(project, "toolbar")
    for name in ("Poke Tool", "Edit Tool", "Text Tool"):
        SubElement(toolbar, "tool", lib=base, name=name)
    return project, SubElement(project, "circuit", name="main")


def _parts(circuit: Circuit) -> list[_Part]:
    gates, blocks = parts_behind_outputs(circuit)
    return [*map(_gate, gates), *(part for block, component in blocks for part in _block(block, component))]


def write(result: Document) -> bytes:
    circuit = sound_circuit_of(result)
    inputs, outputs = circuit["inputs"], circuit["outputs"]
    constants = [net for net in circuit["nets"] if "constant" in net]
    names = [port["name"] for port in (*inputs, *outputs)]
    labels = identifiers(names, VERILOG | VHDL | _PART_NAMES, "_pin", str.lower)
    left, sources = GRID * (4 + max(map(len, labels))), [port["net"] for port in inputs] + [n["id"] for n in constants]
    parts = _ordered(_parts(circuit), sources)
    project, element = _project()
    sheet = _Sheet(element, sources, parts, left)

    for port, label in zip(inputs, labels, strict=False):
        clock = port["name"] == circuit.get("clock")
        sheet.source(
            "Clock" if clock else "Pin", port["net"], left, {"label": label} | ({} if clock else {"tristate": "false"})
        )
    for constant in constants:
        sheet.source("Constant", constant["id"], left, {"value": hex(constant["constant"])})
    rows = {net: row for depth, part in parts for net, row in sheet.part(part, depth).items()}
    taken: set[int] = set()
    for port, label in zip(outputs, labels[len(inputs) :], strict=True):
        # A pin is two grid steps high, and a decoder's outputs are one apart.
        if (row := rows.get(port["net"])) is None or row in taken:
            row = sheet.y = sheet.y + 3 * GRID
        taken |= {row - GRID, row, row + GRID}
        attributes = {"facing": "west", "output": "true", "label": label, "labelloc": "east"}
        sheet.put("Wiring", "Pin", (sheet.right, row), attributes)
        sheet.tap(port["net"], [(sheet.right, row)])
    sheet.finish()
    if warning := warning_of(result):
        sheet.put("Base", "Text", (left, sheet.y + 4 * GRID), {"text": warning, "halign": "left"})
    return serialise(project)
