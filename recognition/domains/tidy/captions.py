"""Placing the labels of arrows beside them, clear of everything else."""

import math
from collections.abc import Iterator
from itertools import pairwise

from recognition.domains.tidy.parts import Edge, Label, Layout, Node
from recognition.ink.boxes import Grid, Rect
from recognition.ink.plane import clamp, cross, length, nearest, point_along

MARGIN = 4.0
"""Pixels between a label and its arrow."""


def place_labels(layout: Layout, nodes: Grid[Node], centred: bool) -> None:
    """A label keeps the side on which it was written and, unless `centred`, its place along the arrow."""
    edges: Grid[Edge] = Grid()
    for edge in layout.edges:
        edges.add(Rect.around(edge.points), edge)
    taken: Grid[Label] = Grid()
    for label in layout.free_labels:
        taken.add(label.rect, label)
    for edge in layout.edges:
        for label in edge.labels:
            best = (math.inf, 0j)
            for centre in _places(edge, label, centred and len(edge.labels) == 1):
                # Letters do not fill the line's height.
                rect = Rect.centred(centre, label.size - 0.25j * label.font)
                clashes = 2 * len(taken.meeting(rect.grown(2))) + _clashes(rect, nodes, edges)
                if clashes < best[0]:
                    best = clashes, centre
                if not clashes:
                    break
            label.centre = best[1]
            taken.add(label.rect, label)


def _clashes(rect: Rect, nodes: Grid[Node], edges: Grid[Edge]) -> int:
    probes = [*rect.corners, rect.centre]
    covered = sum(any(node.contains(point, 1) for point in probes) for node in nodes.meeting(rect, 8))
    return 2 * covered + sum(any(rect.clip(a, b) for a, b in pairwise(edge.points)) for edge in edges.meeting(rect, 8))


def _places(edge: Edge, label: Label, centred: bool) -> Iterator[complex]:
    """Centres for the label, the most fitting first."""
    total = length(edge.points)
    start, side = total / 2, 0.0
    if label.drawn is not None:
        written = nearest(edge.drawn, label.drawn)
        side = cross(point_along(edge.drawn, written.travelled)[1], label.drawn - written.point)
        if not centred:
            start = clamp(nearest(edge.points, label.drawn).travelled, min(14, total / 2), max(total - 14, total / 2))
    point, heading = point_along(edge.points, start)
    if edge.loop is not None:
        side = cross(heading, edge.loop)
    elif edge.bend and (centred or not side):
        side = -edge.bend
    elif not side:
        side = cross(heading, 0.3 - 1j)
    if edge.sourceless:
        backwards = -point_along(edge.points, 0)[1]
        yield edge.points[0] + backwards * _reach(label, backwards)
    for shifts in ((0, 12, -12), (24, -24, 44, -44)):
        for way in (1, -1):
            for shift in shifts:
                point, heading = point_along(edge.points, clamp(start + shift, 0, total))
                outward = heading * 1j * math.copysign(1, side) * way
                yield point + outward * _reach(label, outward)


def _reach(label: Label, outward: complex) -> float:
    """From a line to the centre of the label beside it."""
    size = label.size
    return (abs(outward.real) * (size.real + MARGIN) + abs(outward.imag) * size.imag) / 2 + MARGIN * 0.75
