"""Model labels for the ink that the corpus's homework leaves unlabelled: flip-flop boxes, and words."""

import numpy as np
import shapely
from scipy.sparse.csgraph import connected_components

from recognition.domains.circuit.netlist import GATES, WIRE
from recognition.ink.document import TEXT, Document, Symbol
from recognition.ink.geometry import points_of

TOUCHING = 0.1
"""Strokes this near each other are one shape, as a share of the median gate's size."""
SPECK = 0.15
"""Smaller shapes, by the same measure, stay unlabelled, since many of them are junction dots."""
LEAST_BOX = 0.6
"""A box is at least this large, by the same measure."""
LEAST_FILL = 0.7
"""Of its bounding box, by a box's convex hull."""


def _size(shape: shapely.Geometry) -> float:
    left, top, right, bottom = shape.bounds
    return float(np.hypot(right - left, bottom - top))


def with_the_rest_labelled(document: Document) -> Document:
    """A large boxy shape is a block. What is in a gate, or touches no wire, is writing. The rest stays unlabelled."""
    lines = np.array([shapely.LineString(np.repeat(points_of(stroke), 2, axis=0)) for stroke in document["strokes"]])
    symbols = document["symbols"]
    rest = np.array(sorted(set(range(len(lines))).difference(*(symbol["strokes"] for symbol in symbols))))
    gates = [shapely.multilinestrings(lines[s["strokes"]]).convex_hull for s in symbols if s["kind"] in GATES]
    if not len(rest) or not gates:
        return document
    unit = float(np.median([_size(gate) for gate in gates]))
    wires = shapely.multilinestrings(lines[[row for s in symbols if s["kind"] == WIRE for row in s["strokes"]]])
    count, shapes = connected_components(shapely.dwithin(lines[rest, None], lines[rest], TOUCHING * unit))
    found: list[Symbol] = []
    for rows in (rest[shapes == shape] for shape in range(count)):
        hull = shapely.multilinestrings(lines[rows]).convex_hull
        if (
            _size(hull) > LEAST_BOX * unit
            and hull.area > LEAST_FILL * hull.envelope.area
            and _has_sides(hull, lines[rows])
        ):
            # Pin names may brush the outline. They are small, and a wedge has both its ends on the outline.
            ends = [shapely.points(shapely.get_coordinates(line)[[0, -1]]) for line in lines[rows]]
            held = np.array([shapely.dwithin(pair, hull.boundary, 0.07 * _size(hull)).any() for pair in ends])
            found.append({"id": f"b{rows[0]}", "kind": "block", "strokes": rows[held].tolist()})
        elif _size(hull) > SPECK * unit and (
            any(gate.contains(hull.centroid) for gate in gates) or not hull.dwithin(wires, TOUCHING * unit)
        ):
            found.append({"id": f"t{rows[0]}", "kind": TEXT, "strokes": rows.tolist()})
    return {**document, "symbols": [*symbols, *found]}


def _has_sides(hull: shapely.Geometry, lines: np.ndarray) -> bool:
    """Whether ink runs along nearly all of the hull, as it does not round a word."""
    inked = shapely.multilinestrings(lines).buffer(0.04 * _size(hull))
    return bool(hull.boundary.intersection(inked).length > 0.9 * hull.length)
