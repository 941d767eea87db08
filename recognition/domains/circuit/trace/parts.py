"""Gates and bubbles as things that wires can reach. Lengths are in gate sizes."""

from dataclasses import dataclass, field

import numpy as np

from recognition.domains.circuit.netlist import BUBBLE, INVERTING
from recognition.domains.circuit.trace.facing import DIRECTIONS, FACINGS, facings
from recognition.domains.circuit.trace.gate_kinds import Shape
from recognition.ink.boxes import Nearby
from recognition.ink.document import Symbol
from recognition.ink.geometry import Floats
from recognition.ink.plane import Line, bounding_corners, longer_side, spaced, unit_vector

BUBBLE_GAP = 0.2
"""A bubble this near a gate belongs to one of its terminals."""
LEAD = "lead"
"""The kind of a part that stands for one lead of a block."""
TRIANGLES = ("not", "buffer")


@dataclass
class Part:
    """A gate, or a bubble that stands alone on a wire. The box and `centre` leave out bubbles that only touch it."""

    symbol: Symbol
    kind: str
    ink: Line
    facing: complex
    shape: Shape | None = None
    other_facing: tuple[str, float] | None = None
    """The runner-up, by its name in `FACINGS`, and the nats against it."""
    input_bubbles: list["Part"] = field(default_factory=list)
    output_bubbles: list["Part"] = field(default_factory=list)
    own_bubble: "Part | None" = None
    """The bubble of an inverting gate whose own ink has none: the two invert once."""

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
        return 0 if self.kind == LEAD else 1 if self.kind in (*TRIANGLES, BUBBLE) else 2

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
    drawn = [(symbol, lines, _cloud(lines)) for symbol, lines in inked if symbol["kind"] != BUBBLE]
    kinds = ["not" if symbol["kind"] in TRIANGLES else symbol["kind"] for symbol, *_ in drawn]
    given = [_given_facing(symbol) for symbol, *_ in drawn]
    faces, flow = facings([ink for *_, ink in drawn], kinds, given, ends, headings)
    gates = [
        Part(symbol, symbol["kind"], ink, face, None if "placed" in symbol else Shape.of(lines, face), other)
        for (symbol, lines, ink), (face, other) in zip(drawn, faces, strict=True)
    ]
    bubbles = [Part(symbol, BUBBLE, _cloud(lines), flow) for symbol, lines in inked if symbol["kind"] == BUBBLE]
    return gates + _attach(bubbles, gates), flow


def _given_facing(symbol: Symbol) -> complex | None:
    said = symbol.get("details", {}).get("facing")
    return 1 + 0j if "placed" in symbol else FACINGS.get(said) if isinstance(said, str) else None


def bubble_gap(gate: Part, centre: complex, radius: float) -> float:
    """How far a ring is from the gate's back or from its tip."""
    local = gate.local(centre)
    if local.real < 0.1 * gate.length and abs(local.imag) < gate.width / 2 + radius:
        return float(gate.outside(np.array([centre]))[0]) - radius
    return abs(centre - gate.tip) - radius


def _attach(bubbles: list[Part], gates: list[Part]) -> list[Part]:
    """Give each gate the bubbles that touch it, and return the others."""
    if not bubbles:
        return []
    centres = np.array([bubble.centre for bubble in bubbles])
    nearest: dict[int, tuple[float, int]] = {}
    for mine, theirs in zip(*Nearby(np.array([gate.centre for gate in gates])).pairs(centres, 4, 4), strict=True):
        bubble, gate = bubbles[mine], gates[theirs]
        gap = bubble_gap(gate, bubble.centre, (bubble.length + bubble.width) / 4)
        if gap < BUBBLE_GAP and (gap, theirs) < nearest.get(mine, (np.inf, 0)):
            nearest[mine] = gap, theirs
    for mine, (_, theirs) in nearest.items():
        bubble, gate = bubbles[mine], gates[theirs]
        bubble.facing = gate.facing
        bubble.measure()
        if gate.local(bubble.centre).real < 0.1 * gate.length:
            gate.input_bubbles.append(bubble)
        elif gate.kind in INVERTING and not gate.own_bubble and gate.shape and not gate.shape.bubble:
            gate.own_bubble = bubble
        else:
            gate.output_bubbles.append(bubble)
    for index in {theirs for _, theirs in nearest.values()}:
        gates[index].measure()
    return [bubble for index, bubble in enumerate(bubbles) if index not in nearest]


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
