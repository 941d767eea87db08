"""Sizing and lining up nodes, and setting their labels inside them."""

import statistics
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from recognition.domains.outlines import Outline
from recognition.domains.tidy.parts import FONT, Edge, Node, text_size
from recognition.ink.boxes import Grid, Rect
from recognition.ink.plane import clamp, dot

ALIKE = 1.35
"""Sides within this ratio of each other become equal. Circles are matched more freely."""
ALIKE_ROUND = 1.6
IN_LINE = 0.3
"""Centres line up if they differ by less than this share of the nodes' mean side."""
GAP = 26.0
"""Pixels kept between neighbours for an arrow, where the ink left that much."""
FRAME_MARGIN = 8.0
"""Pixels between a frame and its label, and the least between it and its nodes."""
_NEIGHBOURHOOD = 200.0
_AXES = (1 + 0j, 1j)


def largest_font(outline: Outline, size: complex, lines: list[str]) -> float:
    """At which the lines fit into such a node."""
    needed = outline.holding(text_size(lines), size)
    return min(size.real / needed.real, size.imag / needed.imag)


def wrapped(text: str, outline: Outline, size: complex, font: float) -> list[str]:
    """Long lines are broken at spaces, as little as lets them fit."""
    best = lines = text.split("\n")
    longest = max(map(len, lines))
    for parts in (2, 3, 4, 6, 9, 14):
        if longest < 8 * parts or largest_font(outline, size, best) >= 0.8 * font:
            break
        width = longest // parts + 4
        broken = [part for line in lines for part in textwrap.wrap(line, width, break_long_words=False) or [""]]
        if largest_font(outline, size, broken) > largest_font(outline, size, best):
            best = broken
    return best


def arrange(nodes: list[Node], edges: list[Edge]) -> None:
    """Nodes stay near their ink, so that the tidy drawing can lie over it and stays calm while it grows."""
    frames = sorted((node for node in nodes if node.outline.frame), key=lambda frame: abs(frame.size))
    plain = [node for node in nodes if not node.outline.frame]
    drawn = [node for node in plain if not node.placed]
    if drawn:
        neighbours = list(_neighbours(plain))
        _match_sizes(drawn)
        joined = [
            (a, b) for e in edges if (a := e.source) and (b := e.target) and not (a.outline.frame or b.outline.frame)
        ]
        for axis in _AXES:
            _line_up(plain, joined, neighbours, axis)
        for first, second in neighbours:
            _keep_apart(first, second)
    if frames:
        _fill(frames, nodes)
    for node in nodes:
        _set_labels(node)


def _fill(frames: list[Node], nodes: list[Node]) -> None:
    """Gives each frame, the smallest first, the nodes that were drawn in it, and grows it round them."""
    grid: Grid[Node] = Grid()
    for node in nodes:
        grid.add(node.drawn, node)
    for frame in frames:
        held = [
            node
            for node in grid.meeting(frame.drawn)
            if not node.frame
            and abs(node.drawn.size) < abs(frame.drawn.size)
            and not frame.drawn.distance(node.drawn.centre)
        ]
        for node in held:
            node.frame = frame
        if not frame.placed:
            corners = [corner for node in held for corner in node.rect.grown(FRAME_MARGIN).corners]
            whole = Rect.around([*frame.rect.corners, *corners])
            headroom = FONT * text_size(_lines(frame)).imag + FRAME_MARGIN if frame.labels else 0
            rise = max([0, *(whole.top + headroom - corner.imag for corner in corners)])
            frame.centre, frame.size = whole.centre - 0.5j * rise, whole.size + 1j * rise


def _lines(node: Node) -> list[str]:
    return [line for label in node.labels for line in label.lines]


def _neighbours(nodes: list[Node]) -> Iterator[tuple[Node, Node]]:
    grid: Grid[Node] = Grid()
    for node in nodes:
        for other in grid.meeting(node.drawn.grown(_NEIGHBOURHOOD)):
            yield other, node
        grid.add(node.drawn, node)


def _match_sizes(nodes: list[Node]) -> None:
    alike: defaultdict[Outline | None, list[Node]] = defaultdict(list)
    for node in nodes:
        alike[None if node.outline.round else node.outline].append(node)
    for outline, group in alike.items():
        least = [FONT * n.outline.holding(text_size(_lines(n)), n.size) if n.labels else 0j for n in group]
        widths, heights = (
            _matched(
                [dot(node.size, axis) for node in group],
                [dot(size, axis) for size in least],
                ALIKE if outline else ALIKE_ROUND,
            )
            for axis in _AXES
        )
        for node, width, height in zip(group, widths, heights, strict=True):
            node.size = complex(width, height)


def _matched(drawn: list[float], least: list[float], ratio: float) -> list[float]:
    """Splits the sorted sides at their widest gap until each run is within the ratio."""
    sides = [max(pair) for pair in zip(drawn, least, strict=True)]
    waiting = [sorted(range(len(sides)), key=sides.__getitem__)]
    while waiting:
        run = waiting.pop()
        if sides[run[-1]] > ratio * sides[run[0]]:
            # Cuts near the middle are favoured, which also keeps evenly spread sides from costing n².
            cut = max(
                range(1, len(run)), key=lambda k: (sides[run[k]] / sides[run[k - 1]] - 1) * min(k, len(run) - k) ** 0.5
            )
            waiting += [run[:cut], run[cut:]]
        else:
            common = max(statistics.fmean(sides[index] for index in run), *(least[index] for index in run))
            for index in run:
                sides[index] = common
    return sides


@dataclass(eq=False)
class _Row:
    """Nodes in line, the range of their drawn centres and the sum of their sides."""

    nodes: list[Node]
    low: float
    high: float
    sides: float


def _line_up(
    nodes: list[Node], joined: list[tuple[Node, Node]], neighbours: list[tuple[Node, Node]], axis: complex
) -> None:
    """Merges rows or columns, first those that an arrow joins, as long as no node has to move far."""
    place = {node: dot(node.drawn.centre, axis) for node in nodes}
    side = {node: min(dot(node.size, axis), 2.2 * node.size.imag) for node in nodes}
    rows = {node: _Row([node], place[node], place[node], side[node]) for node in nodes}
    for pairs, ease in ((joined, 1.5), (neighbours, 1.0)):
        for first, second in sorted(pairs, key=lambda pair: abs(place[pair[0]] - place[pair[1]])):
            offset, apart = abs(place[first] - place[second]), abs(first.drawn.centre - second.drawn.centre)
            if offset > ease * IN_LINE * (side[first] + side[second]) / 2 or offset > 0.45 * apart:
                continue
            small, large = sorted((rows[first], rows[second]), key=lambda row: len(row.nodes))
            low, high, sides = min(small.low, large.low), max(small.high, large.high), small.sides + large.sides
            if small is not large and high - low <= 2.5 * IN_LINE * sides / (len(small.nodes) + len(large.nodes)):
                large.nodes += small.nodes
                large.low, large.high, large.sides = low, high, sides
                rows.update(dict.fromkeys(small.nodes, large))
    for row in dict.fromkeys(rows.values()):
        middle = statistics.median(place[node] for node in [n for n in row.nodes if n.placed][:1] or row.nodes)
        for node in (node for node in row.nodes if not node.placed):
            node.centre = complex(middle, node.centre.imag) if axis == 1 else complex(node.centre.real, middle)


def _keep_apart(first: Node, second: Node) -> None:
    """Takes back growth that would crowd a neighbour. The label's type then gives way instead."""
    round_pair = first.outline.round and second.outline.round
    step, sizes = first.centre - second.centre, first.size + second.size
    if _gap(step, sizes, round_pair)[0] >= GAP:
        return
    before, axis = _gap(first.drawn.centre - second.drawn.centre, first.drawn.size + second.drawn.size, round_pair)
    # Nodes that were drawn one inside the other are meant to overlap.
    if before < -GAP / 2:
        return
    now = _gap(step, sizes, True)[0] if round_pair else abs(dot(step, axis)) - dot(sizes, axis) / 2
    lacking = clamp(0.8 * before, 4, GAP) - now
    spare = [0 if node.placed else max(dot(node.size - 0.8 * node.drawn.size, axis), 0) for node in (first, second)]
    if lacking > 0 and sum(spare) > 0:
        for node, own in zip((first, second), spare, strict=True):
            loss = min(own * min(1, 2 * lacking / sum(spare)), 0.95 * dot(node.size, axis))
            node.size -= loss * (1 + 1j if node.outline.round else axis)


def _gap(step: complex, sizes: complex, round_pair: bool) -> tuple[float, complex]:
    """Between two nodes whose centres are a step apart and whose sizes add up so, and the axis that it lies on."""
    if round_pair:
        return abs(step) - (sizes.real + sizes.imag) / 4, 1 + 0j
    across, down = abs(step.real) - sizes.real / 2, abs(step.imag) - sizes.imag / 2
    return (across, 1 + 0j) if across > down else (down, 1j)


def _set_labels(node: Node) -> None:
    if not node.labels:
        return
    font = min(FONT, largest_font(node.outline, node.size, _lines(node)))
    # Rounding must not make one label a hair smaller than the rest.
    font = FONT if font > 0.97 * FONT else font
    block = font * text_size(_lines(node))
    if node.outline.frame:
        top = node.rect.corners[0] + block.real / 2 + FRAME_MARGIN * (1 + 0.5j)
    else:
        top = node.centre + node.outline.label_offset(node.size) - 0.5j * block.imag
    for label in node.labels:
        label.font = font
        label.centre = top + 0.5j * label.size.imag
        top += 1j * label.size.imag
