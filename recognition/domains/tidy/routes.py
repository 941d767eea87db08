"""Giving every arrow its route."""

from collections import defaultdict
from itertools import pairwise

from recognition.domains.tidy.curves import route_freely
from recognition.domains.tidy.detours import go_round
from recognition.domains.tidy.elbows import route_squarely, runs_of
from recognition.domains.tidy.parts import Edge, Node
from recognition.ink.boxes import Grid
from recognition.ink.plane import Polyline, clamp, cross, dot, length, nearest, point_along, unit_vector

JOINING = 22.0
"""Pixels within which an end lies on another arrow."""
ADRIFT = 70.0
"""Pixels past which an end says nothing about where the arrow should meet its node."""
_MOST_HOSTS = 12
_MOST_LEAD = 30


def route(edges: list[Edge], obstacles: Grid[Node], elbows: bool) -> None:
    plans = {}
    joins = _find_hosts(edges) if elbows else []
    for edge in edges:
        if _is_adrift(edge):
            edge.drawn = _direct(edge, elbows)
    if elbows:
        plans = {edge: runs for edge in edges if (runs := runs_of(edge.drawn))}
        plans = {edge: runs for edge, runs in plans.items() if len(runs) > 2 or not _is_loop(edge)}
        route_squarely(plans)
    route_freely([edge for edge in edges if edge not in plans], obstacles)
    for edge in edges:
        if edge.square and _crosses_own_node(edge):
            edge.drawn = _direct(edge, elbows)
            if runs := runs_of(edge.drawn):
                route_squarely({edge: runs})
        go_round(edge, obstacles)
    # An arrow may join one that itself joins another, so those nearest their node go first.
    for edge, end, host in joins:
        _join(edge, end, host)
        go_round(edge, obstacles)


def _is_loop(edge: Edge) -> bool:
    return edge.source is not None and edge.source is edge.target


def _is_adrift(edge: Edge) -> bool:
    """Whether its ink is far from a node of its own, as when the user has moved that or reattached the arrow."""
    return any(node and _beyond(node, edge.drawn[-end]) > ADRIFT for end, node in enumerate(edge.ends))


def _crosses_own_node(edge: Edge) -> bool:
    middles = [a + (b - a) * share for a, b in pairwise(edge.points) for share in (0.1, 0.5, 0.9)]
    return any(node.contains(point, -2) for node in edge.ends if node for point in middles)


def _direct(edge: Edge, elbows: bool) -> Polyline:
    """A course to use in place of the ink's."""
    source, target = edge.ends
    start, end = source.drawn.centre if source else edge.drawn[0], target.drawn.centre if target else edge.drawn[-1]
    if source is target or (edge.sourceless and target):
        # Only its direction is of use, so it goes with its node.
        heading = unit_vector(edge.drawn[-1] - edge.drawn[0]) if source is None else 1j
        reach = abs(target.size) if target else 0
        return [end - heading * reach * share for share in ((1, 0.4) if source is None else (0.4, 1, 0.4))]
    step = end - start
    overlap = ((source.size if source else 0j) + (target.size if target else 0j)) / 2
    if not elbows:
        return [start, end]
    if abs(step.real) < 0.7 * overlap.real or abs(step.imag) < 0.7 * overlap.imag:
        upright = abs(step.real) * overlap.imag < abs(step.imag) * overlap.real
        # The narrower node's middle lies within the wider one's side.
        across = 1 if upright else 1j
        narrow = start if not source or (target and dot(source.size, across) < dot(target.size, across)) else end
        return [point + across * dot(narrow - point, across) for point in (start, end)]
    leaving = edge.drawn[1] - edge.drawn[0]
    level = abs(leaving.real) > abs(leaving.imag)
    return [start, complex(end.real, start.imag) if level else complex(start.real, end.imag), end]


def _find_hosts(edges: list[Edge]) -> list[tuple[Edge, int, Edge]]:
    """An end that lies on another arrow with the same node, and not on that node, joins that arrow.

    Returns each such arrow with its end (0 for the tail, 1 for the head) and its host.
    """
    joins = []
    for end in (0, 1):
        sharing: defaultdict[Node, list[Edge]] = defaultdict(list)
        for edge in edges:
            if node := (edge.source, edge.target)[end]:
                sharing[node].append(edge)
        for node, group in sharing.items():
            if len(group) == 1:
                continue
            # Nearest to the node first, so that no two arrows join each other.
            away = {edge: _beyond(node, edge.drawn[-end]) for edge in group}
            group.sort(key=away.__getitem__)
            for place, edge in enumerate(group[1:], 1):
                tip = edge.drawn[-end]
                hosts = {host: nearest(host.drawn, tip).distance for host in group[max(0, place - _MOST_HOSTS) : place]}
                host = min(hosts, key=hosts.__getitem__)
                heading = point_along(edge.drawn[:: 1 - 2 * end], 20)[0] - tip
                passing = not any(
                    node.contains(tip + node.shift - unit_vector(heading) * step) for step in (10, 25, 45)
                )
                gap = hosts[host]
                if gap < JOINING and away[edge] > (max(gap / 2, 5) if passing else max(2 * gap, JOINING)):
                    edge.hosts[end] = host
                    joins.append((edge, end, host))
    return joins


def _beyond(node: Node, point: complex) -> float:
    """How far a point of the ink lies outside the node's ink."""
    offset = point - node.drawn.centre
    return max(node.drawn.distance(point), abs(offset) - abs(node.outline_at(offset) - node.centre))


def _join(edge: Edge, end: int, host: Edge) -> None:
    """Runs the end on, or cuts it back, to where it meets its host."""
    points = edge.points[::-1] if end == 0 else list(edge.points)
    before, tip = points[-2:]
    total = length(host.points)
    crossing = _crossing(before, tip, host.points)
    found = nearest(host.points, edge.drawn[-end] if crossing is None else crossing)
    # Clear of the host's node and of its head, if there is room.
    travelled = clamp(found.travelled, min(6, total / 4), max(total - 15, total / 4))
    if crossing is not None and abs(travelled - found.travelled) < 6:
        travelled = found.travelled
    meeting, host_heading = point_along(host.points, travelled)
    if edge.square:
        heading = unit_vector(tip - before)
        aside = heading * 1j * cross(heading, meeting - before)
        if abs(aside) < 1e-6:
            pass
        elif abs(dot(heading, host_heading)) > 0.7 and abs(aside) > 10:
            points.insert(-1, meeting - aside)
        elif len(points) > 2 and dot(points[-2] + aside - points[-3], points[-2] - points[-3]) > 0:
            points[-2] += aside
        else:
            halfway = before + heading * dot(heading, meeting - before) / 2
            points[-1:-1] = [halfway, halfway + aside]
    points[-1] = meeting
    edge.points = points[::-1] if end == 0 else points
    if edge.curve:
        edge.curve[-end] = meeting
    segment = nearest(host.points, meeting).segment
    if end:
        edge.lead_out = (host.points[segment + 1 :] + host.lead_out)[-_MOST_LEAD:]
    else:
        edge.lead_in = (host.lead_in + host.points[: segment + 1])[:_MOST_LEAD]


def _crossing(before: complex, tip: complex, line: Polyline) -> complex | None:
    heading, found = unit_vector(tip - before), []
    for a, b in pairwise(line):
        if abs(turn := cross(heading, b - a)) > 0.3 * length([a, b]):
            ahead, share = cross(a - before, b - a) / turn, cross(a - before, heading) / turn
            if ahead > 0 and 0 <= share <= 1 and abs(before + heading * ahead - tip) < 4 * JOINING:
                found.append(before + heading * ahead)
    return min(found, key=lambda point: abs(point - tip), default=None)
