"""Symbols weighed again by their shapes and places, with what is known only once the gates' facings are.

A symbol that is changed here keeps its runner-up, and so is asked about if that is close.
"""

import numpy as np

from recognition.domains.circuit.components.outlines import FAMILIES
from recognition.domains.circuit.netlist import BUBBLE, BUFFER, FAMILY, INVERTING, WIRE
from recognition.domains.circuit.trace.barred_names import weigh_bars
from recognition.domains.circuit.trace.gate_kinds import reweigh, suspect, weigh_outline
from recognition.domains.circuit.trace.layout import Layout
from recognition.domains.circuit.trace.parts import BUBBLE_GAP, LEAD, Part, bubble_gap
from recognition.domains.circuit.trace.rings import ring_of, spokes
from recognition.domains.circuit.trace.stubs import weigh_stubs
from recognition.ink.boxes import Nearby
from recognition.ink.corrections import Corrections
from recognition.ink.document import OTHER, TEXT, Symbol, stroke_ids
from recognition.ink.geometry import bounds, points_of
from recognition.ink.plane import Line

# The chance that a ring is a bubble, by where it is.
AT_A_TERMINAL, ON_A_WIRE, AT_A_JUNCTION = 0.93, 0.35, 0.3
SMALLEST_BUBBLE = 0.055
"""A radius, in gate sizes. On a wire, a smaller ring that was taken for a dot is one."""
BARE_IS_A_BUFFER = 0.4
"""A triangle with no bubble is a buffer by the book, but most people who draw one mean NOT."""
INSIDE = 0.12
"""A ring this near a gate's middle, as a share of its length, is a letter."""
LETTERS = 3.0
"""So is one that has other writing within this many radii."""
AT_THE_BACK = 0.25
"""A ring this far into a gate, as a share of its length, is on an input."""


def weighed(layout: Layout) -> list[Symbol]:
    """The layout's symbols, revised. A bubble that was taken for a part of its gate is added after them."""
    gates = [part for part in layout.parts if part.kind not in (BUBBLE, LEAD)]
    added = []
    for gate in gates:
        symbol = layout.symbols[gate.symbol["id"]]
        if not symbol.get("corrected") and "placed" not in symbol:
            _weigh_gate(symbol, gate, layout.inks[symbol["id"]])
        added += _split_bubbles(symbol, gate, layout)
    written = (layout.inks[name] for name, symbol in layout.symbols.items() if symbol["kind"] in (TEXT, OTHER))
    marks = Nearby(np.array([line.mean() for lines in written for line in lines if not ring_of(line)], complex))
    centres = Nearby(np.array([gate.centre for gate in gates], complex))
    for symbol in layout.symbols.values():
        lines = layout.inks[symbol["id"]]
        open_ = "confidence" in symbol and not symbol.get("corrected") and symbol["id"] not in layout.used
        if open_ and symbol["kind"] in (WIRE, TEXT, OTHER, BUBBLE) and len(lines) == 1 and (ring := ring_of(lines[0])):
            # One letter of a word has others beside it.
            if symbol["kind"] in (TEXT, OTHER) and len(marks.pairs(np.array(ring[:1]), LETTERS * ring[1], 2)[0]):
                continue
            _weigh_ring(symbol, *ring, [gates[k] for k in centres.pairs(np.array(ring[:1]), 4, 3)[1]], layout)
    weigh_stubs(layout, gates, centres)
    weigh_bars(layout)
    if added:
        # These symbols are ours, so what is said of their strokes has reached none of them yet.
        held = {tuple(symbol["strokes"]): symbol for symbol in (*layout.symbols.values(), *added)}
        for said in Corrections(layout.sketch).of_type("symbol"):
            if (own := held.get(said.strokes)) and not own.get("corrected"):
                own |= {"kind": said.correction["kind"], "corrected": True, "confidence": 1.0}
    return [*layout.symbols.values(), *added]


def _weigh_gate(symbol: Symbol, gate: Part, lines: list[Line]) -> None:
    if gate.shape is None:
        return
    if "confidence" in symbol:
        weigh_outline(symbol, gate.shape)
    bare = not gate.shape.bubble and not gate.own_bubble
    if symbol["kind"] == "not" and bare:
        suspect(symbol, BUFFER, BARE_IS_A_BUFFER)
    elif symbol["kind"] in INVERTING and bare and "confidence" in symbol:
        suspect(symbol, FAMILIES[FAMILY[symbol["kind"]]].kinds[0], BARE_IS_A_BUFFER)
    elif symbol["kind"] not in INVERTING and "confidence" in symbol and len(lines) > 1:
        rings = (ring for line in lines if (ring := ring_of(line)))
        if any(abs(centre - gate.tip) < 2 * radius < 0.5 * gate.width for centre, radius in rings):
            suspect(symbol, FAMILIES[FAMILY[symbol["kind"]]].kinds[1], 1 - BARE_IS_A_BUFFER)


def _weigh_ring(symbol: Symbol, centre: complex, radius: float, gates: list[Part], layout: Layout) -> None:
    wires = spokes(centre, radius, layout.samples.points, layout.samples.nearby)
    touched = [gate for gate in gates if bubble_gap(gate, centre, radius) < BUBBLE_GAP / 2]
    if symbol["kind"] != BUBBLE and any(abs(gate.local(centre).real) < INSIDE * gate.length for gate in touched):
        return
    if symbol["kind"] == BUBBLE:
        if wires > 2 and all(bubble_gap(gate, centre, radius) > BUBBLE_GAP for gate in gates):
            suspect(symbol, WIRE, 1 - AT_A_JUNCTION)
    elif touched and wires and (symbol["kind"] != TEXT or symbol.get("text", "o") in "oO0.°σ"):
        suspect(symbol, BUBBLE, AT_A_TERMINAL if wires < 3 else ON_A_WIRE)
    elif wires == 2 and symbol["kind"] != TEXT and radius > SMALLEST_BUBBLE:
        suspect(symbol, BUBBLE, ON_A_WIRE if symbol["kind"] == WIRE else AT_A_TERMINAL)
    elif wires and symbol["kind"] == OTHER:
        reweigh(symbol, WIRE, AT_A_TERMINAL)


def _split_bubbles(symbol: Symbol, gate: Part, layout: Layout) -> list[Symbol]:
    """The rings on its back that the recogniser took for strokes of a gate."""
    if len(symbol["strokes"]) < 2 or "spans" in symbol:
        return []
    rows = [
        row
        for row, line in zip(symbol["strokes"], layout.inks[symbol["id"]], strict=True)
        if (ring := ring_of(line)) and ring[1] < AT_THE_BACK * gate.width
        if gate.local(ring[0]).real < (AT_THE_BACK - 0.5) * gate.length
    ]
    strokes, ids = layout.sketch["strokes"], stroke_ids(layout.sketch) if rows else []
    if (
        not rows
        or len(rows) == len(symbol["strokes"])
        or (FAMILY[gate.kind] == "not" and not (gate.shape and gate.shape.bubble))
    ):
        return []
    symbol["strokes"] = [row for row in symbol["strokes"] if row not in rows]
    symbol["box"] = bounds([points_of(strokes[row]) for row in symbol["strokes"]])
    return [
        {
            "id": f"b{ids[row]}",
            "kind": BUBBLE,
            "strokes": [row],
            "box": bounds([points_of(strokes[row])]),
            "confidence": AT_A_TERMINAL,
            "alternatives": [],
        }
        for row in rows
    ]
