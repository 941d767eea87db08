"""Random flowcharts on a grid, and the routes of their arrows, before any ink.

A cell is column + i·row. Nodes stand where both are even, and arrows may use the lanes between them.
"""

import heapq
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from recognition.training.compose import wording
from recognition.training.compose.chance import pick, weighted

_STEPS = (1j, 1, -1, -1j)
_BEND, _CROSSING = 2.5, 5.0
"""What a corner and a crossing cost a route, in cells."""


@dataclass(eq=False)
class Node:
    kind: str
    cell: complex
    text: str = ""


@dataclass(eq=False)
class Link:
    source: Node
    target: Node
    text: str = ""
    route: list[complex] = field(default_factory=list)
    """Every cell from the source's to the last. Empty where no way was found."""
    joins: "Link | None" = None
    """The arrow on which this one ends, instead of going on to the target."""


@dataclass(frozen=True)
class Chart:
    nodes: list[Node]
    links: list[Link]


def route(chart: Chart, merge: float, rng: np.random.Generator) -> None:
    """Sort the links, short ones first, and route them. `merge` is the chance that one may end on an earlier one."""
    nodes = {node.cell for node in chart.nodes}
    columns, rows = [cell.real for cell in nodes], [cell.imag for cell in nodes]
    left, right, top, bottom = min(columns) - 1, max(columns) + 1, min(rows) - 1, max(rows) + 1
    used: dict[complex, tuple[Link, complex]] = {}  # with the direction of a straight pass, or 0 at a corner

    def search(link: Link, may_join: bool) -> list[complex]:
        goal, tie = link.target.cell, count()
        heap: list[tuple[float, int, float, complex, list[complex]]] = [(0, 0, 0, 0, [link.source.cell])]
        seen = set()
        while heap:
            _, _, cost, heading, cells = heapq.heappop(heap)
            cell = cells[-1]
            other = used[cell][0] if cell in used else None
            if cell == goal or (may_join and other and other.target is link.target and len(cells) > 2):
                return cells
            if (cell, heading) in seen:
                continue
            seen.add((cell, heading))
            for step in (heading,) if other else _STEPS:
                to = cell + step
                if step == -heading or (to in nodes and to != goal):
                    continue
                if not (left <= to.real <= right and top <= to.imag <= bottom):
                    continue
                price = cost + 1 + _BEND * (heading not in (0, step))
                if to in used:
                    crossed, passing = used[to]
                    if passing in (0, step, -step):
                        continue
                    price += 0 if may_join and crossed.target is link.target else _CROSSING
                ahead = abs((goal - to).real) + abs((goal - to).imag)
                heapq.heappush(heap, (price + ahead, next(tie), price, step, [*cells, to]))
        return []

    chart.links.sort(key=lambda link: abs(link.target.cell - link.source.cell))
    for link in chart.links:
        link.route = cells = search(link, rng.random() < merge)
        if cells and cells[-1] != link.target.cell:
            link.joins = used[cells[-1]][0]
            used[cells[-1]] = (link.joins, 0)
        for before, cell, after in zip(cells, cells[1:], cells[2:], strict=False):
            used[cell] = (link, after - cell if after - cell == cell - before and cell not in used else 0)


def random_chart(rng: np.random.Generator) -> Chart:
    """A main line, from which each decision sends a branch that ends, loops back or rejoins it."""
    length = weighted(rng, {1: 0.5, 2: 1, 3: 2, 4: 3, 5: 3, 6: 2.5, 7: 1.5, 9: 0.8, 14: 0.25})
    onward, aside = (2j, 2 + 0j) if rng.random() < 0.68 else (2 + 0j, 2j)
    ends = weighted(rng, {"terminator": 7, "connection": 1.5, "": 1.5})
    kinds = {"process": 5, "decision": rng.uniform(1, 4), "data": rng.uniform(0.5, 3), "connection": 0.25}
    answers = weighted(rng, wording.BRANCHES)
    nodes: dict[complex, Node] = {}
    links: list[Link] = []

    def add(kind: str, cell: complex, after: Node | None) -> Node:
        nodes[cell] = node = Node(kind, cell, wording.statement(kind, after is None, rng))
        if after:
            links.append(Link(after, node))
        return node

    fold = int(rng.integers(3, 7)) if rng.random() < 0.25 or length > 9 else length
    snake = rng.random() < 0.5
    line: list[Node] = []
    cell, forward = 0j, onward
    for place in range(length):
        kind = ends if ends and length > 1 and place in (0, length - 1) else weighted(rng, kinds)
        if length == 1:
            kind = pick(rng, ("process", "decision", "data", "terminator", "connection"))
        line.append(add(kind, cell, line[-1] if line else None))
        if place % fold == fold - 1:
            cell += aside * pick(rng, (1, 2)) - (0 if snake else forward * (fold - 1))
            forward = -forward if snake else forward
        elif rng.random() < (0.25 if kind == "decision" else 0.08):
            cell += pick(rng, (forward - aside, forward + aside, aside))
        else:
            cell += forward
        while cell in nodes:
            cell += aside

    forks = [(node, place) for place, node in enumerate(line) if node.kind == "decision" and length > 1]
    for fork, place in forks:
        side = aside if rng.random() < 0.7 else -aside
        side = -side if fork.cell + side in nodes or fork.cell + side + onward in nodes else side
        way = onward if place < length - 1 and (place == 0 or rng.random() < 0.6) else -onward
        last, cell = fork, fork.cell + side + way * (rng.random() < 0.35)
        for _ in range(weighted(rng, {0: 2.5, 1: 5, 2: 2, 3: 0.6})):
            if cell in nodes:
                break
            # Decisions within branches are rarer, or large charts would grow into tangles.
            last = add(weighted(rng, kinds | {"decision": 3 / len(forks) ** 2}), cell, last)
            if last.kind == "decision":
                forks.append((last, place))
            cell += way if rng.random() < 0.75 else side
        if way == onward and cell not in nodes and rng.random() < 0.25:
            add(ends or "process", cell, last)
            continue
        later = line[place + 1 + (last is fork) :][:3] if way == onward else []
        goal = pick(rng, later or line[max(1, place - 3) : place + (last is not fork)] or line[:1])
        if goal is not last and not any(link.source is last and link.target is goal for link in links):
            links.append(Link(last, goal))

    for fork, _ in forks:
        exits = [link for link in links if link.source is fork]
        for link, answer in zip(exits, answers[:: pick(rng, (1, -1))], strict=False):
            link.text = answer
    for link in links:
        if link.source.kind != "decision" and rng.random() < 0.025:
            link.text = wording.prose(rng, 1)
    ordered = list(nodes.values())
    if rng.random() < 0.5:
        ordered.sort(key=lambda node: (node.cell / onward).real)
    return Chart(ordered, links)
