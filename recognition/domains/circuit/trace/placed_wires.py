"""Placed wires, whose ends say what they are attached to."""

import numpy as np

from recognition.domains.circuit.trace.links import Ends, Link
from recognition.domains.circuit.trace.parts import Part
from recognition.domains.circuit.trace.pieces import STEP, Bound, Piece
from recognition.ink.document import Document, Symbol, stroke_ids
from recognition.ink.plane import Line, spaced

MOST_STEPS = 400


def placed_pieces(sketch: Document, wires: list[tuple[Symbol, list[Line]]]) -> list[Piece]:
    if not wires:
        return []
    ids = stroke_ids(sketch)
    holders = {ids[stroke]: symbol["id"] for symbol in sketch["symbols"] for stroke in symbol["strokes"]}

    def bound(wire: Symbol, end: str) -> Bound | None:
        details = wire.get("details", {})
        name, pin = details.get(end), details.get(f"{end}_pin")
        if isinstance(name, str) and name in holders:
            return Bound(holders[name], pin if isinstance(pin, str) else None)
        return None

    return [
        Piece(wire["id"], spaced(ink[0], STEP, MOST_STEPS), bound=(bound(wire, "source"), bound(wire, "target")))
        for wire, ink in wires
    ]


def bound_links(pieces: list[Piece], gates: list[Part], ends: Ends) -> list[Link]:
    """To gates and to other wires. With no pin named, a wire leaves its source's output for its target's input."""
    gate_of = {gate.symbol["id"]: index for index, gate in enumerate(gates)}
    wire_of: dict[str, list[int]] = {}
    for node, piece in enumerate(pieces):
        wire_of.setdefault(piece.symbol, []).append(node)
    links = []
    for end, bound in enumerate(bound for piece in pieces for bound in piece.bound):
        place = complex(ends.places[end])
        if bound and (target := gate_of.get(bound.symbol)) is not None:
            leaves = gates[target].local(place).real > 0.1 * gates[target].length if bound.pin else end % 2 == 0
            links.append(Link("output" if leaves else "input", end // 2, end, place, target, place))
        elif bound and bound.symbol in wire_of:
            nearest = min(wire_of[bound.symbol], key=lambda node: np.abs(pieces[node].line - place).min())
            links.append(Link("wire", end // 2, end, place, nearest, place))
    return links
