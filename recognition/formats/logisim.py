"""A circuit as a Logisim 2.7 file.

Logisim joins wires wherever one ends on another, so a sketch's own routes could short on its grid. The
circuit is laid out afresh: each gate has a row of its own and each net an upright trunk of its own.
"""

from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

from recognition.domains.circuit.logic.evaluation import stages, upstream
from recognition.domains.circuit.netlist import FAMILY, INVERTING, Gate
from recognition.formats.netlists import identifiers, sound_circuit_of
from recognition.formats.xmlio import serialise
from recognition.ink.document import Document, InkError

GRID = 10
GATE_SIZE = 30
MOST_INPUTS = 32
"""Logisim's limit for one gate."""
_LIBRARIES = ("Wiring", "Gates", "Plexers", "Arithmetic", "Memory", "I/O", "Base")
_WIRING, _GATES, _BASE = "0", "1", "6"
_COLUMN = 90

Place = tuple[int, int]


class _Sheet:
    def __init__(self, circuit: Element, trunks: dict[str, int]) -> None:
        self.circuit, self.trunks = circuit, trunks
        self.taps: dict[str, set[int]] = {net: set() for net in trunks}

    def part(self, library: str, name: str, at: Place, **attributes: str) -> None:
        element = SubElement(self.circuit, "comp", lib=library, loc=f"({at[0]},{at[1]})", name=name)
        for key, value in attributes.items():
            SubElement(element, "a", name=key, val=value)

    def wire(self, *places: Place) -> None:
        for (x0, y0), (x1, y1) in pairwise(places):
            SubElement(self.circuit, "wire", {"from": f"({x0},{y0})", "to": f"({x1},{y1})"})

    def tap(self, net: str, *places: Place) -> None:
        """A wire through these places and then level to the net's trunk."""
        self.wire(*places, (self.trunks[net], places[-1][1]))
        self.taps[net].add(places[-1][1])

    def gate(self, gate: Gate, left: int, y: int) -> Place:
        """Returns the place of its output."""
        family, count = FAMILY[gate["kind"]], len(gate["inputs"])
        if count > MOST_INPUTS:
            raise InkError(f"Logisim allows a gate {MOST_INPUTS} inputs, and one here has {count}.")
        if family == "not":
            tip = left + GATE_SIZE, y
            self.part(_GATES, "NOT Gate", tip)
        else:
            tip = left + GATE_SIZE + GRID * ((family == "xor") + (gate["kind"] in INVERTING)), y
            # Unless told, Logisim's XOR means "exactly one", which differs from three inputs on.
            parity = {"xor": "odd"} if family == "xor" else {}
            self.part(_GATES, f"{gate['kind'].upper()} Gate", tip, size=str(GATE_SIZE), inputs=str(count), **parity)
        for rank, net in enumerate(gate["inputs"]):
            step = rank - count // 2
            self.tap(net, (left, y + GRID * (step + (count % 2 == 0 and step >= 0))))
        return tip


def _project() -> tuple[Element, Element]:
    project = Element("project", source="2.7.1", version="1.0")
    for number, library in enumerate(_LIBRARIES):
        SubElement(project, "lib", desc=f"#{library}", name=str(number))
    SubElement(project, "main", name="main")
    # A file brings its own toolbar and mouse buttons, and without them could not be poked or edited.
    SubElement(SubElement(project, "mappings"), "tool", lib=_BASE, map="Button3", name="Menu Tool")
    toolbar = SubElement(project, "toolbar")
    for name in ("Poke Tool", "Edit Tool", "Text Tool"):
        SubElement(toolbar, "tool", lib=_BASE, name=name)
    return project, SubElement(project, "circuit", name="main")


def _columns(gates: list[Gate], sources: list[str], left: int) -> tuple[dict[str, int], dict[str, int], int]:
    """The x of each net's trunk, of each gate by its output, and of the output pins."""
    depths = dict.fromkeys(sources, 0)
    returning: dict[str, None] = {}
    for gate in gates:
        returning |= {net: None for net in gate["inputs"] if net not in depths}
        depths[gate["output"]] = 1 + max(0 if net in returning else depths[net] for net in gate["inputs"])
    by_depth: dict[int, list[str]] = {}
    for net, depth in depths.items():
        by_depth.setdefault(depth, []).append(net)
    trunks: dict[str, int] = {}
    lefts: dict[str, int] = {}
    x = left
    for depth in range(max(by_depth) + 1):
        nets = by_depth.get(depth, [])
        if depth:
            lefts |= dict.fromkeys(nets, x + 2 * GRID)
            x += _COLUMN - 2 * GRID
        for net in [net for net in nets if net not in returning] + ([] if depth else list(returning)):
            trunks[net] = x = x + 2 * GRID
    return trunks, lefts, x + 4 * GRID


def write(result: Document) -> bytes:
    circuit = sound_circuit_of(result)
    inputs, outputs = circuit["inputs"], circuit["outputs"]
    needed = upstream([port["net"] for port in outputs], circuit["gates"])
    gates = [gate for stage in stages(circuit["gates"]) for gate in stage if gate["output"] in needed]
    constants = [net for net in circuit["nets"] if "constant" in net]
    labels = identifiers([port["name"] for port in (*inputs, *outputs)], set())
    left, y = GRID * (4 + max(map(len, labels))), 3 * GRID
    trunks, lefts, right = _columns(gates, [port["net"] for port in inputs] + [net["id"] for net in constants], left)
    project, element = _project()
    sheet = _Sheet(element, trunks)

    for port, label in zip(inputs, labels, strict=False):
        sheet.part(_WIRING, "Pin", (left, y), tristate="false", label=label)
        sheet.tap(port["net"], (left, y))
        y += 3 * GRID
    for constant in constants:
        sheet.part(_WIRING, "Constant", (left, y), value=hex(constant["constant"]))
        sheet.tap(constant["id"], (left, y))
        y += 3 * GRID
    rows: dict[str, int] = {}
    for gate in gates:
        net, half = gate["output"], GRID * (len(gate["inputs"]) // 2 + 1)
        y += half
        tip = sheet.gate(gate, lefts[net], y)
        if trunks[net] > tip[0]:
            sheet.tap(net, tip)
            rows[net] = y
        else:
            sheet.tap(net, tip, (tip[0] + GRID, y), (tip[0] + GRID, y + half + GRID))
            y += 2 * GRID
        y += half
    for port, label in zip(outputs, labels[len(inputs) :], strict=True):
        if (row := rows.pop(port["net"], None)) is None:
            row = y = y + 3 * GRID
        sheet.part(_WIRING, "Pin", (right, row), facing="west", output="true", label=label, labelloc="east")
        sheet.tap(port["net"], (right, row))
    for net, heights in sheet.taps.items():
        sheet.wire(*((trunks[net], height) for height in sorted(heights)))
    return serialise(project)
