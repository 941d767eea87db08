"""Components that are not plain gates. Each of their leads is traced as a part of its own."""

from dataclasses import dataclass

import numpy as np
import shapely

from recognition.domains.circuit.components.sighting import Lead, Sighting
from recognition.domains.circuit.trace.leads import OUTWARDS, Inked, Outline, Surroundings, sight
from recognition.domains.circuit.trace.parts import LEAD, Part
from recognition.domains.circuit.trace.pieces import Piece
from recognition.ink.boxes import Rect
from recognition.ink.document import Symbol
from recognition.ink.plane import Line

AROUND = 1.0
"""How far from a component its surroundings reach, in gate sizes."""
MOST_AROUND = 64
"""Of each sort of thing, so that piled-up ink stays linear."""
LEAD_SIZE = 0.1
ON_THE_SLANT = 0.12
"""How near a triangle's slanted side an enabling wire ends."""


@dataclass(frozen=True)
class Block:
    """`terminals` has a part for each lead, and `ends` the wire ends at each. `used` symbols are only its details."""

    sighting: Sighting
    terminals: list[Part]
    ends: list[list[int]]
    used: set[str]
    inner_labels: set[str]


class _Index:
    def __init__(self, inks: list[list[Line]]) -> None:
        boxes = [Rect.around(np.concatenate(ink).tolist()) for ink in inks]
        self._tree = shapely.STRtree([shapely.box(*box) for box in boxes])

    def near(self, box: Rect) -> list[int]:
        return sorted(self._tree.query(shapely.box(*box.grown(AROUND))).tolist())[:MOST_AROUND]


def find_blocks(
    bodies: list[tuple[Symbol, list[Line], complex]],
    pieces: list[Piece],
    details: tuple[Inked, Inked, Inked],
    unit: float,
) -> list[Block]:
    """`bodies` come with the way that they face, and `details` are the bubbles, labels and other marks."""
    if not bodies:
        return []
    wires, indexes = _Index([[piece.line] for piece in pieces]), [_Index([ink for _, ink in d]) for d in details]
    named: dict[str, dict[int, str | None]] = {}
    for node, piece in enumerate(pieces):
        for side, bound in enumerate(piece.bound):
            if bound:
                named.setdefault(bound.symbol, {})[2 * node + side] = bound.pin
    blocks, claimed = [], set[str]()
    for symbol, lines, facing in bodies:
        box, own = Rect.around(np.concatenate(lines).tolist()), named.get(symbol["id"], {})
        nodes = {*wires.near(box), *(end // 2 for end in own)}
        bubbles, labels, marks = ([d[k] for k in index.near(box)] for d, index in zip(details, indexes, strict=True))
        labels = [(label, ink) for label, ink in labels if label["id"] not in claimed]
        near = Surroundings({node: pieces[node] for node in sorted(nodes)}, own, bubbles, labels, marks)
        seen = sight(symbol, lines, near, facing, unit)
        inner = {label["id"] for label, ink in labels if box.distance(np.concatenate(ink).mean()) == 0}
        claimed |= inner
        terminals = [_terminal(symbol, lead, unit) for lead in seen.sighting.leads]
        blocks.append(Block(seen.sighting, terminals, seen.ends, seen.used, inner))
    return blocks


def _terminal(symbol: Symbol, lead: Lead, unit: float) -> Part:
    ink = lead.place / unit + LEAD_SIZE * OUTWARDS[lead.side] * np.array([-0.5j, 0.5j, -1 + 0.5j, -1 - 0.5j])
    return Part(symbol, LEAD, ink, OUTWARDS[lead.side])


def has_side_lead(triangle: Part, ends: Line, headings: Line) -> bool:
    """Whether a wire comes in square to a triangle's axis and ends on a slanted side, as a tri-state's does."""
    local, across = (ends - triangle.centre) / triangle.facing, (headings / triangle.facing).imag
    middling = (np.abs(local.real) < 0.25 * triangle.length) & (across * local.imag < -0.85 * np.abs(local.imag))
    if not (middling := middling & (np.abs(local.imag) < triangle.width)).any():
        return False
    outline = Outline([triangle.ink])
    return any(abs(outline.outside(place)) < ON_THE_SLANT for place in ends[middling].tolist())
