"""The place and size of each standard symbol in the tidy drawing, and where its terminals are."""

from dataclasses import dataclass

from recognition.domains.circuit.components.outlines import FAMILIES
from recognition.domains.circuit.netlist import BUBBLE, FAMILY, INVERTING, Circuit, Gate
from recognition.ink.boxes import Rect
from recognition.ink.plane import unit_vector

BUBBLE_RADIUS = 0.085
"""In gate sizes."""


@dataclass
class Stamp:
    """`origin` is the middle of the body's back. A bubble has only a `radius`, and a plain gate has none."""

    symbol: str
    family: str
    origin: complex
    facing: complex
    length: float
    width: float
    radius: float
    beyond: float = 0.0
    """The room that separate bubbles take at the tip."""

    @property
    def tip(self) -> complex:
        return self.origin + (self.length + 2 * self.radius + self.beyond) * self.facing

    @property
    def box(self) -> Rect:
        across = max(self.width / 2, self.radius) * self.facing * 1j
        return Rect.around([end + side for end in (self.origin, self.tip) for side in (across, -across)])

    def inlet(self, near: complex) -> complex:
        """The point on the back for a wire that comes in about there."""
        if self.family == "not":
            return self.origin
        across = min(max(((near - self.origin) / self.facing).imag / self.width, -0.42), 0.42)
        return (
            self.origin + complex(FAMILIES[self.family].back(across) * self.length, across * self.width) * self.facing
        )


def _stamp(gate: Gate, unit: float) -> Stamp:
    family, facing = FAMILY[gate["kind"]], unit_vector(complex(*gate["facing"]))
    centre, (length, width) = complex(*gate["at"]), gate["size"]
    if gate["kind"] == BUBBLE:
        radius = BUBBLE_RADIUS * unit
        return Stamp(gate["symbol"], family, centre - radius * facing, facing, 0, 0, radius)
    length, width = max(length, 0.1 * unit), max(width, 0.1 * unit)
    radius = min(BUBBLE_RADIUS * unit, length / 7) * (gate["kind"] in INVERTING)
    behind = FAMILIES[family].gap
    # Standard proportions, as far as they fit in the room that the sketch took.
    body = min((length - 2 * radius) / (1 + behind), width * (1.0 if family == "not" else 1.25))
    width = min(width, body * (1.15 if family == "not" else 1.7))
    return Stamp(
        gate["symbol"], family, centre + (body * (behind - 1) / 2 - radius) * facing, facing, body, width, radius
    )


def stamps_of(circuit: Circuit) -> dict[str, Stamp]:
    drawn = [gate for gate in circuit["gates"] if "at" in gate]
    stamps = {gate["symbol"]: _stamp(gate, circuit["unit"]) for gate in drawn}
    for gate in drawn:
        if gate.get("on") in stamps:
            bubble, host = stamps[gate["symbol"]], stamps[gate["on"]]
            if ((complex(*gate["at"]) - host.origin) / host.facing).real > 0.6 * host.length:
                bubble.origin = host.tip
                host.beyond += 2 * bubble.radius
            else:
                bubble.origin = host.inlet(bubble.origin) - 2 * bubble.radius * host.facing
    return stamps
