"""How placed symbols are joined where no arrow or wire names its ends. None of it is a guess of the network's."""

import math

import numpy as np
import shapely

from recognition.board.clusters import join_strays, roots_of, unit_of
from recognition.board.neighbours import Flags, Indices, sizes_of
from recognition.board.settings import SETTINGS
from recognition.board.told import Told
from recognition.domains import DOMAINS
from recognition.ink.geometry import Floats, Points

LOOSE_END = 0.25
"""In sizes of a typical node: an arrow or a wire that ends this near another symbol is in its diagram."""
MOST_MET = 12
"""Symbols that one end is joined to, which bounds the work where they are piled up."""

_JOINERS = {kind for notation in DOMAINS.values() for kind in (*notation.arrows, *notation.wires)}


def join_touching(rows: Indices, lines: list[Points], boxes: Floats, told: Told) -> None:
    """Of the stand-ins in `rows`: a node and what it overlaps or frames, and a line and what its ends meet."""
    joiner = np.array([told.kinds.get(row) in _JOINERS for row in rows.tolist()], dtype=bool)
    nodes, joiners = rows[~joiner], rows[joiner]
    shapes = np.empty(len(rows), dtype=object)
    shapes[~joiner], shapes[joiner] = shapely.box(*boxes[nodes].T), [shapely.LineString(lines[row]) for row in joiners]
    tree, covered = shapely.STRtree(shapes[~joiner]), np.zeros(len(nodes), dtype=bool)
    for place in np.argsort(-sizes_of(boxes[nodes]), kind="stable"):
        if not covered[place]:
            met = tree.query(tree.geometries[place])
            for other in nodes[met].tolist():
                told.groups.merge(int(nodes[place]), other)
            covered[met] = True
    reach = LOOSE_END * float(np.median(sizes_of(boxes[nodes if len(nodes) else rows])))
    tree, ends = shapely.STRtree(shapes), dict[tuple[float, ...], int]()
    for row in joiners.tolist():
        for end in map(tuple, lines[row][[0, -1]].tolist()):
            if end in ends:
                told.groups.merge(row, ends[end])
                continue
            ends[end], point = row, shapely.Point(end)
            met = tree.query(point, "dwithin", distance=reach)[:MOST_MET]
            met = met[rows[met] != row]
            gaps = shapely.distance(point, shapes[met])
            # An end that lies on its own node must not reach over to the next diagram's.
            for other in rows[met[gaps <= gaps.min(initial=reach) + 0.05 * reach]].tolist():
                told.groups.merge(row, other)


def join_unconnected(labels: Indices, inside: Flags, drawn: int, boxes: Floats, told: Told) -> Indices:
    """New labels. Placed nodes with no line join the diagram beside them.

    In a notation with start arrows, whatever has none joins the nearest placed diagram however far off that is, since
    a machine's file may hold states that nothing reaches.
    """

    def beside(rows: Indices) -> float:
        lone = rows[0] >= drawn and not any(told.kinds.get(row) in _JOINERS for row in rows.tolist())
        return lone * SETTINGS.stray_reach * unit_of(boxes[rows])

    def unstarted(rows: Indices) -> float:
        notations = [DOMAINS[name] for name in told.groups.notations(int(rows[0]))]
        kinds = {told.kinds.get(row) for row in rows.tolist()}
        return math.inf if all(each.sourceless and kinds.isdisjoint(each.sourceless) for each in notations) else 0

    labels = join_strays(labels, inside, boxes, told.groups, beside)
    all_placed = inside & ~np.isin(labels, labels[:drawn][inside[:drawn]])
    return roots_of(join_strays(labels, all_placed, boxes, told.groups, unstarted), inside, told.groups)
