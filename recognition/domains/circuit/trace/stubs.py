"""Wires beside a gate that the recogniser half took for a gate. Lengths are in gate sizes.

An open stroke is no gate by itself. Such a runner-up says that it may be a piece of its neighbour, which matters only
if the piece would make that another kind.
"""

import numpy as np
import shapely

from recognition.domains.circuit.netlist import DRAWN_GATES, FAMILY, INVERTING, WIRE
from recognition.domains.circuit.trace.gate_kinds import UNLISTED, suspect
from recognition.domains.circuit.trace.layout import Layout
from recognition.domains.circuit.trace.parts import Part
from recognition.ink.boxes import Nearby
from recognition.ink.plane import Line, longer_side, to_points, travelled

BESIDE = 0.3
"""The gap to a gate's outline within which a stroke may be a piece of it."""
SMALLEST_GATE = 0.15
OPEN, THIN = 0.35, 0.02
"""A stroke encloses nothing if its ends are this share of its length apart, or its area this share of the square."""


def weigh_stubs(layout: Layout, gates: list[Part], centres: Nearby) -> None:
    """`centres` has those of the `gates`."""
    for wire in layout.symbols.values():
        rivals = [o for o in wire.get("alternatives", []) if o["kind"] in DRAWN_GATES and o["confidence"] >= UNLISTED]
        if wire["kind"] != WIRE or wire.get("corrected") or not rivals:
            continue
        line = np.concatenate(layout.inks[wire["id"]])
        near = dict.fromkeys(centres.pairs(line[[0, -1]], 4, 3)[1].tolist()) if not _encloses(line) else ()
        beside = [layout.symbols[gates[k].symbol["id"]] for k in near if gates[k].outside(line).min() < BESIDE]
        for rival in rivals:
            if not any(gate["kind"] == rival["kind"] for gate in beside):
                short = [gate for gate in beside if _lacks_a_piece(gate["kind"], rival["kind"])]
                if not short and longer_side(line) > SMALLEST_GATE:
                    continue
                if short and not short[0].get("corrected") and "placed" not in short[0]:
                    suspect(short[0], rival["kind"], rival["confidence"])
            wire["alternatives"] = [other for other in wire["alternatives"] if other is not rival]
            wire["confidence"] = min(round(wire["confidence"] + rival["confidence"], 3), 1.0)


def _encloses(line: Line) -> bool:
    length = float(travelled(line)[-1])
    area = shapely.multipoints(to_points(line)).convex_hull.area
    return bool(abs(line[-1] - line[0]) < OPEN * length and area > THIN * length**2)


def _lacks_a_piece(kind: str, whole: str) -> bool:
    """Whether a bubble or a second back curve would turn the one into the other."""
    alike = FAMILY[kind] == FAMILY[whole] or (FAMILY[kind], FAMILY[whole]) == ("or", "xor")
    return alike and (whole in INVERTING or kind not in INVERTING)
