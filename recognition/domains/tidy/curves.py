"""Arrows that were not drawn along the axes: straight, bent, looped or free."""

import cmath
import math
from collections import defaultdict
from itertools import pairwise

from recognition.domains.tidy.detours import blocker
from recognition.domains.tidy.parts import Edge, Node
from recognition.ink.boxes import Grid
from recognition.ink.curves import flatten, spline
from recognition.ink.plane import Polyline, clamp, cross, length, nearest, point_along, simplify, unit_vector

STRAIGHT = 0.055
"""A line is straight if it strays less than this share of its length, or a few pixels."""
APART = 32.0
"""Degrees between the bends of arrows that join the same two nodes."""
TIKZ_PULL = 0.3915
"""The share of the chord at which TikZ puts a bend's controls. Using the same makes its export agree."""
_LOOP_SPREAD = cmath.rect(1, math.radians(24))
_LEAST_BEND = 10.0
"""Degrees. A lone arrow that bends no more was meant to be straight."""
_MOST_BEND = 80.0


def route_freely(edges: list[Edge], obstacles: Grid[Node]) -> None:
    pairs: defaultdict[frozenset[Node], list[Edge]] = defaultdict(list)
    for edge in edges:
        source, target = edge.ends
        if source and source is target:
            _loop(edge, source)
        elif source and target and (bend := _bend_drawn(edge, source, target)) is not None:
            edge.bend = bend
            pairs[frozenset((source, target))].append(edge)
        else:
            _follow(edge)
    for group in pairs.values():
        _spread(group)
        for edge in group:
            _bend_clear(edge, obstacles)


def _is_straight(line: Polyline) -> bool:
    return len(simplify(line, max(3.0, STRAIGHT * abs(line[-1] - line[0])))) <= 2


def _set_curve(edge: Edge, chain: Polyline) -> None:
    edge.curve, edge.points = chain, flatten(chain)


def _bent(source: Node, target: Node, degrees: float) -> Polyline:
    ahead, left = unit_vector(target.centre - source.centre), cmath.rect(1, -math.radians(degrees))
    start, end = source.outline_at(ahead * left), target.outline_at(-ahead / left)
    pull = TIKZ_PULL * abs(end - start)
    return [start, start + ahead * left * pull, end - ahead / left * pull, end]


def _bend_drawn(edge: Edge, source: Node, target: Node) -> float | None:
    """The bend whose middle is where the ink's is. None if no bend is like the ink."""
    ahead, total = unit_vector(target.drawn.centre - source.drawn.centre), length(edge.drawn)
    bulge = -cross(ahead, point_along(edge.drawn, total / 2)[0] - source.drawn.centre)
    if _is_straight(edge.drawn):
        # Too little to show, but it tells which of two straight arrows lies on which side.
        return clamp(bulge / 100, -0.4, 0.4)
    if len(simplify(edge.drawn, 3.0)) <= len(simplify(edge.drawn, 0.1 * total)) and total > 100:
        return None
    ahead, low, high = unit_vector(target.centre - source.centre), -_MOST_BEND, _MOST_BEND
    for _ in range(7):
        degrees = (low + high) / 2
        a, b, c, d = _bent(source, target, degrees)
        low, high = (
            (degrees, high) if -cross(ahead, (a + 3 * b + 3 * c + d) / 8 - source.centre) < bulge else (low, degrees)
        )
    curve = flatten(_bent(source, target, degrees), 6)
    shift = (source.shift + target.shift) / 2
    strays = (nearest(curve, point_along(edge.drawn, total * share)[0] + shift).distance for share in (0.25, 0.5, 0.75))
    return 5.0 * round(degrees / 5) if max(strays) < 10 + 0.07 * total else None


def _spread(group: list[Edge]) -> None:
    """Parts the arrows between two nodes, keeping their order from side to side."""
    signs = {edge: 1 if edge.source is group[0].source else -1 for edge in group}
    bends = sorted(((edge.bend or 0) * signs[edge], place) for place, edge in enumerate(group))
    if len(group) == 1 and abs(bends[0][0]) <= _LEAST_BEND:
        group[0].bend = 0
        return
    spread = [bends[0][0]]
    for bend, _ in bends[1:]:
        spread.append(max(bend, spread[-1] + APART))
    back = (sum(spread) - sum(bend for bend, _ in bends)) / len(group)
    # A pair that bows both ways by similar amounts becomes symmetric.
    if len(group) == 2 and 0.4 * (spread[1] - back) < back - spread[0] < 2.5 * (spread[1] - back):
        back = (spread[0] + spread[1]) / 2
    for bend, (_, place) in zip(spread, bends, strict=True):
        group[place].bend = clamp(round(bend - back), -90, 90) * signs[group[place]]


def _bend_clear(edge: Edge, obstacles: Grid[Node]) -> None:
    """Bends further, and if that fails the other way, until no node is in the way."""
    source, target, drawn = edge.source, edge.target, edge.bend or 0
    assert source and target
    middle = point_along(edge.drawn, length(edge.drawn) / 2)[0]
    side = math.copysign(1, drawn or -cross(target.drawn.centre - source.drawn.centre, middle - source.drawn.centre))
    tries = [drawn + side * way * extra for extra in (10, 20, 30, 45, 60) for way in ((1,) if drawn else (1, -1))]
    for bend in (drawn, *(bend for bend in tries if abs(bend) <= 90), drawn):
        chain = _bent(source, target, bend)
        edge.bend, edge.curve, edge.points = (bend, chain, flatten(chain)) if bend else (0, [], chain[::3])
        if blocker(edge, obstacles) is None:
            return


def _loop(edge: Edge, node: Node) -> None:
    centre = node.drawn.centre
    far = max(abs(point - centre) for point in edge.drawn)
    total = length(edge.drawn)
    direction = _snapped(
        sum(point_along(edge.drawn, total * share)[0] - centre for share in (0.3, 0.4, 0.5, 0.6, 0.7)), 4, 22
    )
    clockwise = cross(edge.drawn[0] - centre, edge.drawn[-1] - centre) >= 0
    turn = _LOOP_SPREAD if clockwise else _LOOP_SPREAD.conjugate()
    start, end = node.outline_at(direction / turn), node.outline_at(direction * turn)
    radius = abs(node.outline_at(direction) - node.centre)
    # Loops are of one height, unless drawn much taller, as one is round another.
    height = clamp(radius, 24, 40) * (1.1 if far < 3.2 * radius else 1.7)
    edge.loop = direction
    _set_curve(edge, [start, start + 1.55 * height * direction / turn, end + 1.55 * height * direction * turn, end])


def _snapped(vector: complex, ways: int, degrees: float) -> complex:
    """The direction, made the nearest of so many even ways if it is that near to one."""
    step = 2 * math.pi / ways
    angle = cmath.phase(vector)
    near = cmath.rect(1, step * round(angle / step))
    near = complex(round(near.real, 12), round(near.imag, 12))
    return near if abs(cmath.phase(unit_vector(vector) / near)) <= math.radians(degrees) else unit_vector(vector)


def _follow(edge: Edge) -> None:
    """The ink's own course, smoothed, with its ends on their nodes."""
    source, target = edge.ends
    drawn, total = edge.drawn, length(edge.drawn)
    if _is_straight(drawn) or (edge.sourceless and total < 150):
        heading = _snapped(drawn[-1] - drawn[0], 4, 14)
        size = max(abs(drawn[-1] - drawn[0]), 24)
        if target:
            heading = _snapped(heading + unit_vector(target.drawn.centre - drawn[0]), 4, 14)
            edge.points = [target.outline_at(-heading) - heading * size, target.outline_at(-heading)]
        elif source:
            edge.points = [source.outline_at(heading), source.outline_at(heading) + heading * size]
        else:
            edge.points = [drawn[0], drawn[0] + heading * size]
        return
    corners = simplify(drawn, clamp(0.04 * total, 4, 14))
    sharp = len(simplify(drawn, clamp(0.015 * total, 3, 5))) <= len(corners) and all(
        abs(b - a) > 25 for a, b in pairwise(corners)
    )
    for end, node in enumerate((source, target)):
        if node:
            corners[-end] = node.outline_at(corners[-end] - node.drawn.centre)
    inner = [p for p in corners[1:-1] if not any(node and node.contains(p, 10) for node in (source, target))]
    edge.points = [corners[0], *inner, corners[-1]]
    if inner and not sharp:
        _set_curve(edge, spline(edge.points))
