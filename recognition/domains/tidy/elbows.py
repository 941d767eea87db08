"""Arrows that were drawn along the axes: level and upright runs, with the elbows where they were drawn."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from recognition.domains.tidy.parts import Edge, Node
from recognition.ink.plane import Polyline, clamp, dot, length, point_along, simplify

SLOPE = 0.45
"""A stretch lies along an axis up to this slope, about 24°."""
SPACING = 14.0
"""Pixels between arrows on one side of a node."""
STUB = 16.0
"""Pixels that an arrow runs from a node before it may turn."""


@dataclass(eq=False)
class Run:
    """A straight stretch. `heading` is 1, i, -1 or -i, and `offset` its y if level or its x if upright."""

    heading: complex
    offset: float
    length: float

    @property
    def across(self) -> complex:
        return 1j if self.heading.real else 1 + 0j

    def at(self, point: complex) -> complex:
        """The point of its line that is abreast of another."""
        return complex(point.real, self.offset) if self.heading.real else complex(self.offset, point.imag)


def runs_of(drawn: Polyline) -> list[Run]:
    """Alternately level and upright. None at all if the line is slanted or curved."""
    total = length(drawn)
    corners = simplify(drawn, clamp(0.06 * total, 5, 7))
    runs: list[Run] = []
    slanted = 0.0
    for a, b in pairwise(corners):
        step = b - a
        small, large = sorted((abs(step.real), abs(step.imag)))
        if small > SLOPE * large + 2:
            slanted += abs(step)
        elif large >= min(10.0, total / 3) and large > 0:
            level = abs(step.real) == large
            run = Run(complex(step.real / large, 0) if level else complex(0, step.imag / large), 0, large)
            run.offset = dot(a + b, run.across) / 2
            if runs and runs[-1].heading == run.heading:
                last = runs[-1]
                last.offset = (last.offset * last.length + run.offset * large) / (last.length + large)
                last.length += large
            elif runs and runs[-1].heading == -run.heading:
                if abs(run.offset - runs[-1].offset) > SPACING:
                    across = run.across * (1 if run.offset > runs[-1].offset else -1)
                    runs += [Run(across, dot(a, 1j if across.real else 1), abs(run.offset - runs[-1].offset)), run]
                elif large > runs[-1].length:
                    runs[-1] = run
            else:
                runs.append(run)
    return runs if slanted <= max(0.22 * total, 14 * (len(runs) > 0)) else []


def route_squarely(plans: dict[Edge, list[Run]]) -> None:
    """Gives each edge its points. They are done together since arrows on one side of a node share it out."""
    ports = _ports(plans)
    for edge, runs in plans.items():
        edge.square = True
        edge.points = _route(edge, runs, ports.get((edge, 0)), ports.get((edge, 1)))


def _ports(plans: dict[Edge, list[Run]]) -> dict[tuple[Edge, int], float]:
    """The offset at which each end meets its node: the middle of the side, unless another arrow is nearer to it."""
    sides: defaultdict[tuple[Node, complex], list[tuple[float, Edge, int]]] = defaultdict(list)
    for edge, runs in plans.items():
        for end, node in enumerate(edge.ends):
            if node:
                run = runs[-end]
                away = dot(edge.drawn[-end] - node.drawn.centre, run.across)
                if _beside(node, run, point_along(edge.drawn[:: 1 - 2 * end], STUB)[0]):
                    continue
                sides[node, run.heading * (1 - 2 * end)].append((away, edge, end))
    ports = {}
    for (node, heading), ends in sides.items():
        across = 1j if heading.real else 1 + 0j
        half = node.outline.half_side(node.size, across)
        ends.sort(key=lambda item: item[0])
        middle = min(range(len(ends)), key=lambda index: abs(ends[index][0]))
        # Two arrows between the same nodes, drawn either side of the middle, stay either side of it.
        even = (
            len(ends) == 2
            and set(ends[0][1].ends) == set(ends[1][1].ends)
            and all(len(plans[e]) == 1 for _, e, _ in ends)
        )
        for index, (away, edge, end) in enumerate(ends):
            rank = index - (0.5 if even else middle)
            if rank > 0:
                away = max(away - ends[middle][0] * (not even), rank * SPACING * (1 + even))
            elif rank < 0:
                away = min(away - ends[middle][0] * (not even), rank * SPACING * (1 + even))
            ports[edge, end] = dot(node.centre, across) + (clamp(away, -half, half) if rank else 0)
    return ports


def _beside(node: Node, run: Run, near_end: complex) -> bool:
    """Whether the run passes the node by, so that it needs one more elbow to meet it."""
    slack = 0 if node.outline.pointed else 8
    return abs(dot(near_end - node.drawn.centre, run.across)) > dot(node.drawn.size, run.across) / 2 + slack


def _route(edge: Edge, runs: list[Run], first: float | None, last: float | None) -> Polyline:
    source, target = edge.ends
    runs = list(runs)
    if last is not None:
        runs[-1].offset = last
    if first is not None:
        runs[0].offset = first
    for end, node, port in ((0, source, first), (1, target, last)):
        if node and port is None:
            outward = runs[-end].across * (1 if runs[-end].offset > dot(node.centre, runs[-end].across) else -1)
            stub = Run(outward * (1 - 2 * end), dot(node.centre, 1j if outward.real else 1), STUB)
            runs.insert(len(runs) * end, stub)
    if source and target and len(runs) == 2:
        runs = _elbow(runs, source, target)
        first, last = runs[0].offset, None if len(runs) == 2 else dot(target.centre, runs[0].across)
    if source and target and len(runs) == 1 and first is not None and last is not None:
        runs = _straight(runs[0], source, target, first, last)
    elif len(runs) > 2 or (len(runs) == 2 and not (source and target)):
        for end, node in enumerate((source, target)):
            if node:
                _clear(runs[1 - 3 * end], node, runs[-end].heading * (1 - 2 * end), STUB)
    tips = [
        node.outline_at(runs[-end].heading * (1 - 2 * end), runs[-end].at(node.centre))
        if node
        else runs[-end].at(edge.drawn[-end])
        for end, node in enumerate((source, target))
    ]
    return [tips[0], *(after.at(before.at(0j)) for before, after in pairwise(runs)), tips[1]]


def _clear(run: Run, node: Node, outward: complex, room: float) -> None:
    """Moves a run out to where it passes that side of the node."""
    sign = outward.real + outward.imag
    run.offset = sign * max(sign * run.offset, dot(node.centre, outward) + abs(dot(node.size, outward)) / 2 + room)


def _elbow(runs: list[Run], source: Node, target: Node) -> list[Run]:
    """One elbow, with room at both nodes. Where tidying has left none, the run that is still needed goes alone."""
    for end, (node, other) in enumerate(((source, target), (target, source))):
        far = runs[1 - end]
        _clear(far, node, runs[end].heading * (1 - 2 * end), 0.75 * STUB)
        if abs(far.offset - dot(other.centre, far.across)) > other.outline.half_side(other.size, far.across):
            return [Run(far.heading, dot(source.centre, far.across), far.length)]
    return runs


def _straight(run: Run, source: Node, target: Node, first: float, last: float) -> list[Run]:
    """One run if the sides of the nodes overlap, and otherwise a step halfway between them."""
    choices = [first, last]
    # The middle of a pointed or narrow node matters most.
    if (target.outline.pointed, -dot(target.size, run.across)) > (
        source.outline.pointed,
        -dot(source.size, run.across),
    ):
        choices.reverse()
    for offset in (*choices, (first + last) / 2):
        if all(
            abs(offset - dot(node.centre, run.across)) <= node.outline.half_side(node.size, run.across) + 1e-6
            for node in (source, target)
        ):
            return [Run(run.heading, offset, run.length)]
    halfway = (source.outline_at(run.heading) + target.outline_at(-run.heading)) / 2
    step = Run(run.across * (1 if last > first else -1), dot(halfway, 1j if run.across.real else 1), abs(last - first))
    return [Run(run.heading, first, run.length), step, Run(run.heading, last, run.length)]
