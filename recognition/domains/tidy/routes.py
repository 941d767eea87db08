"""Giving every arrow its route."""

from collections import defaultdict
from itertools import pairwise

from recognition.domains.tidy.curves import route_freely
from recognition.domains.tidy.detours import go_round
from recognition.domains.tidy.elbows import route_squarely, runs_of
from recognition.domains.tidy.lines import Grid, Line, cross, dot, length, nearest, unit
from recognition.domains.tidy.parts import Edge, Node

JOINING = 22.0
"""Pixels within which an end lies on another arrow."""
_MOST_HOSTS = 12


def route(edges: list[Edge], obstacles: Grid[Node], elbows: bool) -> None:
    plans = {}
    if elbows:
        _find_hosts(edges)
        plans = {edge: runs for edge in edges if (runs := runs_of(edge.drawn))}
        plans = {edge: runs for edge, runs in plans.items() if len(runs) > 2 or not _is_loop(edge)}
        route_squarely(plans)
    route_freely([edge for edge in edges if edge not in plans], obstacles)
    for edge in edges:
        go_round(edge, obstacles)
    for edge in edges:
        for end, host in enumerate(edge.hosts):
            if host:
                _join(edge, end, host)


def _is_loop(edge: Edge) -> bool:
    return edge.source is not None and edge.source is edge.target


def _find_hosts(edges: list[Edge]) -> None:
    """An end that lies on another arrow with the same node, and not on that node, joins that arrow."""
    for end in (0, 1):
        sharing: defaultdict[Node, list[Edge]] = defaultdict(list)
        for edge in edges:
            if node := (edge.source, edge.target)[end]:
                sharing[node].append(edge)
        for node, group in sharing.items():
            # Nearest to the node first, so that no two arrows join each other.
            group.sort(
                key=lambda edge: (
                    abs(node.outline_at(edge.drawn[-end] - node.drawn.centre) - node.shift - edge.drawn[-end])
                    if len(group) > 1
                    else 0
                )
            )
            for place, edge in enumerate(group[1:], 1):
                tip = edge.drawn[-end]
                hosts = group[max(0, place - _MOST_HOSTS) : place]
                gap, host = min(
                    ((nearest(other.drawn, tip).distance, other) for other in hosts), key=lambda pair: pair[0]
                )
                heading = unit(tip - edge.drawn[1 - 3 * end])
                sideways = abs(dot(heading, unit(node.drawn.centre - tip))) < 0.6
                away = node.drawn.distance(tip)
                if gap < JOINING and (away > max(2 * gap, JOINING) or (sideways and away > max(gap / 2, 5))):
                    edge.hosts[end] = host


def _join(edge: Edge, end: int, host: Edge) -> None:
    """Runs the end on, or cuts it back, to where it meets its host."""
    points = edge.points[::-1] if end == 0 else list(edge.points)
    before, tip = points[-2:]
    meeting = _crossing(before, tip, host.points)
    if meeting is None:
        # The nodes have moved, and the host no longer passes here. A level or upright last run moves with it.
        meeting = nearest(host.points, tip).point
        if edge.square:
            heading = unit(tip - before)
            aside = heading * 1j * cross(heading, meeting - before)
            if len(points) > 2:
                points[-2] += aside
            else:
                points.insert(-1, meeting - aside)
    points[-1] = meeting
    edge.points = points[::-1] if end == 0 else points
    if edge.curve:
        edge.curve[-end] = meeting
    segment = nearest(host.points, meeting).segment
    if end:
        edge.lead_out = host.points[segment + 1 :] + host.lead_out
    else:
        edge.lead_in = host.lead_in + host.points[: segment + 1]


def _crossing(before: complex, tip: complex, line: Line) -> complex | None:
    heading, found = unit(tip - before), []
    for a, b in pairwise(line):
        if abs(turn := cross(heading, b - a)) > 0.3 * length([a, b]):
            ahead, share = cross(a - before, b - a) / turn, cross(a - before, heading) / turn
            if ahead > 0 and 0 <= share <= 1 and abs(before + heading * ahead - tip) < 4 * JOINING:
                found.append(before + heading * ahead)
    return min(found, key=lambda point: abs(point - tip), default=None)
