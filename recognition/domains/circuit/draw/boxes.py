"""The tidy symbol of a block: its outline where it was drawn, with a wedge, bubble and name at each pin."""

from dataclasses import dataclass

from recognition.domains.circuit.components.catalogue import COMPONENTS, WEDGE, corners
from recognition.domains.circuit.components.component import Component
from recognition.domains.circuit.components.matching import OUTWARDS, side_of
from recognition.domains.circuit.draw.stamps import BUBBLE_RADIUS
from recognition.domains.circuit.netlist import FAMILY, Block, BlockLead, Circuit
from recognition.ink.boxes import Rect
from recognition.ink.plane import Polyline

PIN_TYPE, TITLE_TYPE = 0.17, 0.3
"""Sizes of type, in shorter sides of the box."""
CORNER = 0.08
"""No pin is nearer to the end of its side than this share of it."""

Text = tuple[str, complex, float]
"""With its centre and size."""


@dataclass
class BoxStamp:
    """`component` is None if the block keeps the labels and marks that it was drawn with."""

    block: Block
    component: Component | None
    unit: float

    def __post_init__(self) -> None:
        self.symbol, drawn = self.block["symbol"], Rect(*self.block["box"])
        # A dot or a line that the user calls a block still needs room for its type.
        self.box = drawn if min(drawn.size.real, drawn.size.imag) > 0 else drawn.grown(self.unit / 4)
        self.short = min(self.box.size.real, self.box.size.imag)
        self.radius = min(BUBBLE_RADIUS * self.unit, self.short / 10)
        self.taper = self.component.taper if self.component else 0.0
        turned = ((corner - 0.5 - 0.5j) * OUTWARDS[self.block["facing"]] + 0.5 + 0.5j for corner in corners(self.taper))
        self.outline = [self._place(corner) for corner in turned]

    def _place(self, shares: complex) -> complex:
        return self.box.corners[0] + complex(shares.real * self.box.size.real, shares.imag * self.box.size.imag)

    def foot(self, lead: BlockLead) -> complex:
        """Where a lead meets the outline."""
        outwards, ahead = OUTWARDS[lead["side"]], OUTWARDS[self.block["facing"]]
        margin = CORNER + self.taper * (outwards == ahead)
        along = min(max(lead["along"], margin), 1 - margin) - 0.5
        shares = outwards / 2 + along * (1j if outwards.real else 1)
        if not (outwards / ahead).real:
            shares -= outwards * self.taper * ((shares / ahead).real + 0.5)
        return self._place(shares + 0.5 + 0.5j)

    def has_bubble(self, lead: BlockLead) -> bool:
        return lead["inverted"] if self.component else lead["bubble"]

    def terminal(self, net: str, near: complex) -> tuple[complex, complex] | None:
        """The end for a wire of this net that comes in about there, and the way that it heads."""
        leads = [lead for lead in self.block["leads"] if lead["net"] == net]
        if not leads:
            return None
        lead = min(leads, key=lambda lead: abs(complex(*lead["at"]) - near))
        outwards = OUTWARDS[lead["side"]]
        return self.foot(lead) + 2 * self.radius * self.has_bubble(lead) * outwards, -outwards

    def bubbles(self) -> list[complex]:
        leads = filter(self.has_bubble, self.block["leads"] if self.component else [])
        return [self.foot(lead) + self.radius * OUTWARDS[lead["side"]] for lead in leads]

    def wedges(self) -> list[Polyline]:
        if not self.component or not self.component.clocked:
            return []
        places = [(self.foot(lead), -OUTWARDS[lead["side"]]) for lead in self.block["leads"] if lead["pin"] == "clk"]
        if not places:
            at = self.component.by_name["clk"].at
            taken = any(lead["side"] == "left" and abs(lead["along"] - at.imag) < WEDGE for lead in self.block["leads"])
            places = [(self._place(0.5), 1j) if taken else (self._place(at), -OUTWARDS[side_of(at)[0]])]
        depth = WEDGE * self.short
        return [[at + depth * inwards * step for step in (-0.7j, 1, 0.7j)] for at, inwards in places]

    def texts(self) -> list[Text]:
        if not self.component:
            return []
        leads = self.block["leads"]
        busiest = max([sum(lead["side"] == side for lead in leads) for side in OUTWARDS]) + 1
        size = min(
            PIN_TYPE * self.short * (1 + 3 * self.taper), 0.8 * max(self.box.size.real, self.box.size.imag) / busiest
        )
        found: list[Text] = []
        for lead in leads:
            terminal, outwards = self.component.by_name.get(lead["pin"] or ""), OUTWARDS[lead["side"]]
            if text := terminal and (terminal.name if terminal.shown is None else terminal.shown):
                reach = 0.3 * len(text.replace("\u0304", "")) + 0.35 if outwards.real else 0.8
                inside = self.foot(lead) - outwards * reach * size
                # A trapezium is too narrow to hold the names on its slanted sides.
                slanted = self.taper and not (outwards / OUTWARDS[self.block["facing"]]).real
                beside = self.foot(lead) + outwards * size + (0.7j if outwards.real else 0.8) * size
                found.append((text, beside if slanted else inside, 0.8 * size if slanted else size))
        if title := self.component.shown:
            found.append((title, self.box.centre, min(TITLE_TYPE, 0.45 / len(title) + 0.05) * self.short))
        return found


def boxes_of(circuit: Circuit) -> dict[str, BoxStamp]:
    """Of each block but a tri-state gate, which stays as it was drawn."""
    return {
        block["symbol"]: BoxStamp(block, COMPONENTS.get(block["kind"]), circuit["unit"])
        for block in circuit["blocks"]
        if "box" in block and block["kind"] not in FAMILY
    }
