"""Taking arrows round the nodes that are in their way."""

from itertools import pairwise

from recognition.domains.tidy.parts import Edge, Node
from recognition.ink.boxes import Grid, Rect
from recognition.ink.curves import flatten, spline
from recognition.ink.plane import Polyline, length, simplify

CLEARANCE = 12.0
"""Pixels between a detour and its node."""
_TOUCHING = 3.0
_MOST_DETOURS = 6


def blocker(edge: Edge, obstacles: Grid[Node]) -> tuple[Node, int] | None:
    """A node that the route runs into, and the segment that does. A frame round an end is no obstacle."""
    points = edge.points
    # The box round an elbow may hold half the drawing, and those round its runs hold little.
    parts = [list(run) for run in pairwise(points)] if edge.square else [points]
    near = (node for part in parts for node in obstacles.meeting(Rect.around(part).grown(_TOUCHING)))
    for node in dict.fromkeys(near):
        if node in edge.ends or node.contains(points[0], _TOUCHING) or node.contains(points[-1], _TOUCHING):
            continue
        rect = node.rect.grown(_TOUCHING)
        for index, (a, b) in enumerate(pairwise(points)):
            if inside := rect.clip(a, b):
                enter, leave = inside
                if any(node.contains(a + (b - a) * (enter + (leave - enter) * k / 8), _TOUCHING) for k in range(1, 8)):
                    return node, index
    return None


def go_round(edge: Edge, obstacles: Grid[Node]) -> None:
    """Leaves the route as it is if no clear one is found, since a tangle would be worse than a crossing."""
    if edge.loop is not None or (found := blocker(edge, obstacles)) is None:
        return
    before = edge.points, edge.curve
    for _ in range(_MOST_DETOURS):
        node, index = found
        if not (edge.square and _slide(edge, node, index)) and not _skirt(edge, node):
            break
        if (found := blocker(edge, obstacles)) is None:
            edge.bend = None
            if edge.curve:
                _round_off(edge, obstacles)
            return
    edge.points, edge.curve = before


def _round_off(edge: Edge, obstacles: Grid[Node]) -> None:
    corners = edge.points
    edge.curve = spline(simplify(corners, 4))
    edge.points = flatten(edge.curve)
    if blocker(edge, obstacles):
        edge.points, edge.curve = corners, []


def _slide(edge: Edge, node: Node, index: int) -> bool:
    """Moves a run between two elbows sideways, which adds no elbow."""
    points = edge.points
    if not 0 < index < len(points) - 2:
        return False
    rect = node.rect.grown(CLEARANCE)
    before, a, b, after = points[index - 1 : index + 3]
    if abs(a.imag - b.imag) < abs(a.real - b.real):
        moves = [1j * (rect.top - a.imag), 1j * (rect.bottom - a.imag)]
    else:
        moves = [complex(rect.left - a.real), complex(rect.right - a.real)]
    for move in sorted(moves, key=abs):
        # Neither neighbour may shrink to nothing or turn about.
        if all(
            abs(moved - far) > 8 and ((moved - far) * (old - far).conjugate()).real > 0
            for far, old, moved in ((before, a, a + move), (after, b, b + move))
        ):
            edge.points = [*points[:index], a + move, b + move, *points[index + 2 :]]
            return True
    return False


def _skirt(edge: Edge, node: Node) -> bool:
    """Replaces the stretch inside the node's margin with the shorter way round that margin."""
    points = edge.points
    margin = min(CLEARANCE, node.rect.distance(points[0]) / 2, node.rect.distance(points[-1]) / 2)
    rect = node.rect.grown(margin)
    inside = [(index, a, b, shares) for index, (a, b) in enumerate(pairwise(points)) if (shares := rect.clip(a, b))]
    if margin <= _TOUCHING or not inside:
        return False
    (first, a, b, (enter, _)), (last, c, d, (_, leave)) = inside[0], inside[-1]
    entry, exit = a + (b - a) * enter, c + (d - c) * leave
    corners = min(_ways_round(rect, entry, exit), key=lambda way: length([entry, *way, exit]))
    head, tail = points[: first + 1], points[last + 1 :]
    edge.points = simplify([*head, entry, *corners, exit, *tail] if edge.square else [*head, *corners, *tail], 1e-6)
    return True


def _ways_round(rect: Rect, entry: complex, exit: complex) -> tuple[Polyline, Polyline]:
    """The corners passed on the way from one point of a box's outline to another, clockwise and not."""

    def side(point: complex) -> int:
        gaps = [
            abs(point.imag - rect.top),
            abs(point.real - rect.right),
            abs(point.imag - rect.bottom),
            abs(point.real - rect.left),
        ]
        return gaps.index(min(gaps))

    corners, start, steps = rect.corners, side(entry), (side(exit) - side(entry)) % 4
    return [corners[(start + 1 + k) % 4] for k in range(steps)], [corners[(start - k) % 4] for k in range(4 - steps)]
