"""Everything that a wire's end or a gate's tip might be attached to, and what each reading costs.

A cost is a gap in gate sizes. It counts for less straight ahead of the end, where people stop short
or overshoot, than to one side.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from recognition.domains.circuit.netlist import BUBBLE
from recognition.domains.circuit.trace.parts import Part
from recognition.domains.circuit.trace.pieces import STEP, Dot, Piece, Samples
from recognition.ink.boxes import Nearby, least_in_groups
from recognition.ink.plane import Line

AHEAD, BEHIND, ASIDE = 0.7, 0.6, 1.3
REACH = 0.75
RESUMED = 0.12


@dataclass(frozen=True)
class End:
    """`node` numbers the pieces and then the parts, whose tips are ends too. A tip has no `side`."""

    node: int
    side: int | None
    place: complex
    heading: complex


@dataclass(frozen=True)
class Link:
    """`target` is a piece for a `wire` link, and otherwise a part."""

    cost: float
    end: int
    to: Literal["wire", "input", "output"]
    target: int
    place: complex
    overshoot: float = 0.0
    at_end: bool = False
    """Whether it meets the other wire at an end of that too."""


def ends_of(pieces: list[Piece], parts: list[Part]) -> list[End]:
    ends = [End(node, side, *piece.end(side)) for node, piece in enumerate(pieces) for side in (0, 1)]
    return ends + [End(len(pieces) + index, None, part.tip, part.facing) for index, part in enumerate(parts)]


def wire_links(ends: list[End], samples: Samples) -> list[Link]:
    places, headings = np.array([end.place for end in ends]), np.array([end.heading for end in ends])
    nodes = np.array([end.node for end in ends])
    mine, theirs = samples.nearby.pairs(places, 0.8 * REACH, 64)
    other = samples.piece[theirs] != nodes[mine]
    mine, theirs = mine[other], theirs[other]
    if not len(mine):
        return []
    offset = (samples.points[theirs] - places[mine]) / headings[mine]
    aside = np.maximum(np.abs(offset.imag) - STEP / 2, 0)
    # Wires run side by side, as rails do, far more often than one continues the other from beside it.
    parallel = (samples.tangents[theirs] / headings[mine]).real ** 2
    aside *= ASIDE + 6 * parallel * np.clip(aside - np.maximum(offset.real, 0) / 2 - 0.05, 0, 0.25)
    costs = np.hypot(offset.real * np.where(offset.real > 0, AHEAD, BEHIND), aside)
    best = least_in_groups(mine, samples.piece[theirs], costs)
    best = best[costs[best] < 0.6 * REACH]
    mine, theirs, costs = mine[best], theirs[best], costs[best]
    pieces, at_end = samples.piece[theirs], samples.from_end[theirs] <= 4
    # A wire that is taken up again where it crosses another goes on, and does not stop on the other.
    middles = samples.points[(samples.starts[pieces] + samples.starts[pieces + 1]) // 2]
    goes_on = (
        at_end & (parallel[best] > 0.7) & (costs < RESUMED) & (((middles - places[mine]) / headings[mine]).real > 0)
    )
    costs += RESUMED * (np.isin(mine, mine[goes_on]) & ~goes_on)
    columns = costs, mine, pieces, samples.points[theirs], np.maximum(-offset.real[best], 0), at_end
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return [Link(cost, end, "wire", *rest) for cost, end, *rest in rows]


def part_links(ends: list[End], parts: list[Part], first_part: int) -> list[Link]:
    if not parts:
        return []
    places: Line = np.array([end.place for end in ends])
    reach = REACH / AHEAD + max(max(part.length, part.width) for part in parts)
    mine, theirs = Nearby(np.array([part.centre for part in parts])).pairs(places, reach, 4)
    links = []
    for index, target in zip(mine.tolist(), theirs.tolist(), strict=True):
        end, part = ends[index], parts[target]
        if end.node == first_part + target:
            continue
        local, heading = part.local(end.place), end.heading / part.facing
        if (cost := _input_cost(part, local, heading)) < REACH:
            links.append(Link(cost, index, "input", target, end.place))
        if end.side is not None and (cost := _output_cost(part, local, heading)) < REACH:
            links.append(Link(cost, index, "output", target, part.tip))
    return links


def _input_cost(part: Part, local: complex, heading: complex) -> float:
    short = max(part.rear - local.real, 0)
    beside = max(abs(local.imag) - part.width / 2, 0)
    deep = max(local.real - 0.05 * part.length, 0)
    # A wire that runs past the gate, or away from it, is going somewhere else.
    astray = (1 - heading.real) ** 2
    return abs(complex(AHEAD * short + 1.5 * deep, 1.8 * beside)) + 0.12 * astray + 0.5 * short * min(astray, 1)


def _output_cost(part: Part, local: complex, heading: complex) -> float:
    offset = local - part.local(part.tip)
    ahead = AHEAD * offset.real if offset.real > 0 else max(-offset.real - 0.2 * part.length, 0)
    aside = max(abs(offset.imag) - 0.15 * part.width, 0)
    return abs(complex(ahead, aside)) + 0.1 * max(heading.real + 0.3, 0) ** 2


def not_from_rails(links: list[Link], pieces: list[Piece]) -> list[Link]:
    """A rail runs on past the wires that cross it. Its ends are not overshoots, even while it has no name."""
    tapped = {link.target for link in links if link.to == "wire" and link.cost < 0.12}
    attached = {
        link.end // 2 for link in links if link.overshoot < STEP and link.cost < (0.08 if link.to == "wire" else 0.3)
    }
    rails = set()
    for node in tapped - attached:
        line = pieces[node].line
        if abs(line[-1] - line[0]) > max(2.0, 0.9 * STEP * (len(line) - 1)):
            rails.add(node)
    return [link for link in links if link.end // 2 not in rails or (link.cost < 0.2 and link.overshoot < STEP)]


def not_across_bubbles(links: list[Link], ends: list[End], parts: list[Part]) -> list[Link]:
    """The wires on the two sides of a bubble look like one wire with a gap, and are not."""
    to_bubbles = (link for link in links if link.to != "wire" and parts[link.target].kind == BUBBLE)
    near = {link.end: parts[link.target] for link in sorted(to_bubbles, key=lambda link: -link.cost)}

    def crosses(link: Link, bubble: Part) -> bool:
        here, there = bubble.local(ends[link.end].place), bubble.local(link.place)
        return here.real * there.real <= 0 and abs(here.imag + there.imag) < bubble.width + 0.2

    return [link for link in links if not (link.to == "wire" and link.end in near and crosses(link, near[link.end]))]


def dotted(dots: list[Dot], samples: Samples) -> list[list[tuple[float, int]]]:
    """For each dot, (gap, piece) for the pieces that it is on, nearest first."""
    found: list[list[tuple[float, int]]] = [[] for _ in dots]
    if not dots:
        return found
    centres, radii = np.array([dot.centre for dot in dots]), np.array([dot.radius for dot in dots])
    mine, theirs = samples.nearby.pairs(centres, 0.4, 48)
    gaps = np.abs(samples.points[theirs] - centres[mine])
    for index in least_in_groups(mine, samples.piece[theirs], gaps):
        if gaps[index] < radii[mine[index]] + 0.1:
            found[mine[index]].append((float(gaps[index]), int(samples.piece[theirs[index]])))
    return [sorted(touched) for touched in found]
