"""Gates and bubbles as things that wires can reach. Lengths are in gate sizes."""

from dataclasses import dataclass, field

import numpy as np

from recognition.domains.circuit.netlist import BUBBLE
from recognition.domains.circuit.trace.facing import DIRECTIONS, facings, mismatch
from recognition.domains.circuit.trace.gate_kinds import weigh_back
from recognition.ink.boxes import Nearby
from recognition.ink.document import Symbol
from recognition.ink.geometry import Floats
from recognition.ink.plane import Line, bounding_corners, longer_side, spaced, unit_vector

BUBBLE_GAP = 0.2
"""A bubble this near a gate belongs to one of its terminals."""
INLET, OUTLET = "inlet", "outlet"
"""The kinds of the parts that stand for a block's leads."""
TRIANGLES = ("not", "buffer")


@dataclass
class Part:
    """A gate, or a bubble that stands alone on a wire. The box and `centre` leave out bubbles that only touch it."""

    symbol: Symbol
    kind: str
    ink: Line
    facing: complex
    input_bubbles: list["Part"] = field(default_factory=list)
    output_bubbles: list["Part"] = field(default_factory=list)
    own_bubble: "Part | None" = None
    """The bubble of an inverter whose triangle has none: the two invert once."""

    def __post_init__(self) -> None:
        self.measure()

    def measure(self) -> None:
        low, high = bounding_corners(self.ink / self.facing)
        self.centre = (low + high) / 2 * self.facing
        self.length, self.width = max((high - low).real, 0.02), max((high - low).imag, 0.02)
        bubbles = [*self.input_bubbles, *self.output_bubbles, *([self.own_bubble] if self.own_bubble else [])]
        whole = np.concatenate([self.ink, *(bubble.ink for bubble in bubbles)])
        self.support: Floats = (whole / DIRECTIONS[:, None]).real.max(1)
        local = (whole - self.centre) / self.facing
        self.rear, front = float(local.real.min()), float(local.real.max())
        nose = local.imag[local.real >= front - 0.08 * self.length]
        self.tip = self.centre + complex(front, float(nose.mean())) * self.facing

    @property
    def wanted(self) -> int:
        """The fewest inputs that it can have."""
        return 0 if self.kind == OUTLET else 1 if self.kind in (*TRIANGLES, BUBBLE, INLET) else 2

    def local(self, place: complex) -> complex:
        return (place - self.centre) / self.facing

    def outside(self, places: Line) -> Floats:
        """Distances from its convex hull, negative within."""
        return ((places[:, None] / DIRECTIONS).real - self.support).max(1)


def _cloud(lines: list[Line]) -> Line:
    step = max(longer_side(np.concatenate(lines)), 1e-3) / 16
    return np.concatenate([spaced(line, step, 200) for line in lines])


def find_parts(inked: list[tuple[Symbol, list[Line]]], ends: Line, headings: Line) -> tuple[list[Part], complex]:
    """The gates and lone bubbles, and the way that the drawing flows."""
    drawn = [(symbol, _cloud(lines)) for symbol, lines in inked if symbol["kind"] != BUBBLE]
    kinds = ["not" if symbol["kind"] in TRIANGLES else symbol["kind"] for symbol, _ in drawn]
    faces, flow = facings([ink for _, ink in drawn], kinds, ends, headings)
    faces = [1 + 0j if "placed" in symbol else face for (symbol, _), face in zip(drawn, faces, strict=True)]
    flow = 1 + 0j if all("placed" in symbol for symbol, _ in drawn) else flow
    for (symbol, lines), face in zip((gate for gate in inked if gate[0]["kind"] != BUBBLE), faces, strict=True):
        weigh_back(symbol, lines, face)
    gates = [Part(symbol, symbol["kind"], ink, face) for (symbol, ink), face in zip(drawn, faces, strict=True)]
    bubbles = [Part(symbol, BUBBLE, _cloud(lines), flow) for symbol, lines in inked if symbol["kind"] == BUBBLE]
    return gates + _attach(bubbles, gates), flow


def _attach(bubbles: list[Part], gates: list[Part]) -> list[Part]:
    """Give each gate the bubbles that touch it, and return the others."""
    if not bubbles:
        return []
    centres = np.array([bubble.centre for bubble in bubbles])
    nearest: dict[int, tuple[float, int]] = {}
    for mine, theirs in zip(*Nearby(np.array([gate.centre for gate in gates])).pairs(centres, 4, 4), strict=True):
        bubble, gate = bubbles[mine], gates[theirs]
        local, radius = gate.local(bubble.centre), (bubble.length + bubble.width) / 4
        if local.real < 0.1 * gate.length and abs(local.imag) < gate.width / 2 + radius:
            gap = float(gate.outside(centres[mine : mine + 1])[0]) - radius
        else:
            gap = abs(bubble.centre - gate.tip) - radius
        if gap < BUBBLE_GAP and (gap, theirs) < nearest.get(mine, (np.inf, 0)):
            nearest[mine] = gap, theirs
    for mine, (_, theirs) in nearest.items():
        bubble, gate = bubbles[mine], gates[theirs]
        bubble.facing = gate.facing
        bubble.measure()
        if gate.local(bubble.centre).real < 0.1 * gate.length:
            gate.input_bubbles.append(bubble)
        elif gate.kind == "not" and not gate.own_bubble and bare_triangle(gate):
            gate.own_bubble = bubble
        else:
            gate.output_bubbles.append(bubble)
    for index in {theirs for _, theirs in nearest.values()}:
        gates[index].measure()
    return [bubble for index, bubble in enumerate(bubbles) if index not in nearest]


def bare_triangle(gate: Part) -> bool:
    if "placed" in gate.symbol:
        return False
    ink = gate.ink / gate.facing
    return bool(mismatch(ink, "not", False)[0] < mismatch(ink, "not", True)[0])


def align_bubbles(parts: list[Part], points: Line, tangents: Line) -> None:
    """Turn each lone bubble along the wire nearest to it. Which side drives it is known only after tracing."""
    bubbles = [part for part in parts if part.kind == BUBBLE]
    if not bubbles:
        return
    mine, theirs = Nearby(points).pairs(np.array([bubble.centre for bubble in bubbles]), 1.0, 6)
    axes = np.zeros(len(bubbles), complex)
    # Squaring makes opposite directions agree.
    np.add.at(axes, mine, tangents[theirs] ** 2)
    for bubble, axis in zip(bubbles, axes.tolist(), strict=True):
        if axis:
            facing = unit_vector(axis) ** 0.5
            bubble.facing = facing if (facing / bubble.facing).real >= 0 else -facing
            bubble.measure()
