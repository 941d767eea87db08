"""Everything that an end might be attached to, with the measures by which `link_network` weighs it.

Lengths are in gate sizes. A change to any measure needs the network to be trained again.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recognition.domains.circuit.netlist import BUBBLE
from recognition.domains.circuit.trace.links import TAIL, Ends, Link, To
from recognition.domains.circuit.trace.parts import Part
from recognition.domains.circuit.trace.pieces import STEP, Dot, Samples
from recognition.ink.boxes import Indices, Nearby, least_in_groups
from recognition.ink.geometry import Floats
from recognition.ink.plane import Line

SORTS = ("loose", "wire", "input", "bubble", "output", "name", "crossing")
"""Each has measures of its own."""
MEASURES = 34
"""The most that any sort has. Shorter rows are padded."""

AHEAD, BEHIND, ASIDE = 0.7, 0.6, 1.3
"""What a gap counts for in each direction. People stop short or overshoot more than they miss to one side."""
WIRE_REACH, GATE_REACH, NAME_REACH = 0.6, 0.9, 1.9
"""The largest gaps that are looked at."""
MOST_WIRES, MOST_INPUTS, MOST_OUTPUTS, MOST_NAMES = 4, 4, 2, 3
"""For one end."""
FINE = 0.1
"""Lengths well under this are told apart in proportion, and longer ones by their logarithm."""
FAR = 2.0
"""Stands for the distance to something that is not there."""
BATCH = 1000
"""Ends looked at together, which bounds the memory."""


@dataclass(frozen=True)
class Offers:
    """Links of one sort, with a row of measures for each."""

    sort: str
    links: list[Link]
    measures: NDArray[np.float32]


def squashed(lengths: ArrayLike) -> Floats:
    return np.arcsinh(np.clip(lengths, -10 * FAR, 10 * FAR) / FINE) / 2


def offers(sort: str, links: list[Link], columns: list[Any]) -> Offers:
    measures = np.zeros((len(links), MEASURES), np.float32)
    for index, column in enumerate(columns):
        measures[:, index] = column
    return Offers(sort, links, measures)


def cheapest(owners: Indices, gaps: Floats, reach: float, most: int) -> Indices:
    """The rows of each owner's `most` least gaps within `reach`."""
    order = np.lexsort((gaps, owners))
    rank = np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
    return order[(rank < most) & (gaps[order] < reach)]


class Dots:
    def __init__(self, dots: list[Dot]) -> None:
        self.centres = np.array([dot.centre for dot in dots], complex)
        self.traits = np.array([(dot.radius, dot.deliberate) for dot in dots], float).reshape(-1, 2)
        self.nearby = Nearby(self.centres)

    def measures(self, places: Line) -> list[Floats]:
        """The distance to the nearest dot, its radius, and whether it is deliberate."""
        found = np.tile([0.5, 0.0, 0.0], (len(places), 1))
        mine, theirs = self.nearby.pairs(places, 0.5, 2)
        mine, theirs = mine[::-1], theirs[::-1]  # so that the nearest is written last
        found[mine] = np.column_stack([np.abs(places[mine] - self.centres[theirs]), self.traits[theirs]])
        return [squashed(found[:, 0]), squashed(found[:, 1]), found[:, 2]]


class Candidates:
    """`free` lists the ends that are not settled already."""

    def __init__(self, ends: Ends, free: Indices, samples: Samples, dots: Dots, flow: complex) -> None:
        self.ends, self.free, self.samples, self.dots = ends, free, samples, dots
        tips = len(ends) - ends.first_tip
        lengths = np.concatenate([np.repeat(samples.lengths, 2), np.zeros(tips)])
        spans = np.concatenate([np.repeat(samples.spans, 2), np.zeros(tips)])
        along = ends.headings / flow
        self.own = [
            np.arange(len(ends)) >= ends.first_tip,
            np.concatenate([samples.turning_back, np.zeros(tips)]),
            squashed(lengths),
            spans / np.maximum(lengths, STEP),
            along.real,
            np.abs(along.imag),
            *(np.abs(np.angle((ends.places - ends.tails[:, back]) / ends.headings)) for back in (2, TAIL - 1)),
            *dots.measures(ends.places),
        ]

    def _offers(
        self, sort: str, to: To, ends: Indices, targets: Indices, places: Line, gaps: Floats, columns: list[Any]
    ) -> Offers:
        rows = self.ends.nodes[ends], ends, self.ends.places[ends], targets, places, gaps
        links = [Link(to, *row) for row in zip(*(column.tolist() for column in rows), strict=True)]
        return offers(sort, links, [*(column[ends] for column in self.own), squashed(gaps), *columns])

    def loose(self) -> Offers:
        ends = self.free
        return self._offers("loose", "nothing", ends, 0 * ends - 1, self.ends.places[ends], np.zeros(len(ends)), [])

    def to_wires(self) -> list[Offers]:
        return [self._to_wires(self.free[start : start + BATCH]) for start in range(0, len(self.free), BATCH)]

    def _to_wires(self, batch: Indices) -> Offers:
        ends, samples = self.ends, self.samples
        mine, theirs = samples.nearby.pairs(ends.places[batch], WIRE_REACH / AHEAD, 96)
        mine, chains = batch[mine], np.append(samples.chain, np.full(len(ends) - ends.first_tip, -1))
        other = chains[samples.piece[theirs]] != chains[ends.nodes[mine]]
        mine, theirs = mine[other], theirs[other]
        offset = (samples.points[theirs] - ends.places[mine]) / ends.headings[mine]
        gaps = np.hypot(offset.real * np.where(offset.real > 0, AHEAD, BEHIND), ASIDE * offset.imag)
        best = least_in_groups(mine, samples.piece[theirs], gaps)
        best = best[cheapest(mine[best], gaps[best], WIRE_REACH, MOST_WIRES)]
        mine, theirs, offset, gaps = mine[best], theirs[best], offset[best], gaps[best]

        pieces, heading = samples.piece[theirs], ends.headings[mine]
        # From each of the wire's last points to the other wire, which tells an overshoot from a retracing.
        apart = np.abs(ends.tails[mine][:, :, None] - samples.around(theirs, TAIL)[:, None, :]).min(2)
        nearer = 2 * pieces + (theirs - samples.starts[pieces] > samples.starts[pieces + 1] - 1 - theirs)
        between, facing = (ends.places[nearer] - ends.places[mine]) / heading, ends.headings[nearer] / heading
        columns = [
            *map(squashed, (offset.real, np.abs(offset.imag), apart[:, 0], apart[:, 4], apart[:, -1], apart.min(1))),
            apart.argmin(1) / TAIL,
            (samples.tangents[theirs] / heading).real ** 2,
            *map(squashed, (samples.from_end[theirs] * STEP, between.real, np.abs(between.imag))),
            facing.real,
            squashed(samples.lengths[pieces]),
            samples.spans[pieces] / np.maximum(samples.lengths[pieces], STEP),
            samples.turn(theirs),
            samples.turning_back[nearer],
            *self.dots.measures(samples.points[theirs]),
        ]
        return self._offers("wire", "wire", mine, pieces, samples.points[theirs], gaps, columns)

    def to_parts(self, parts: list[Part]) -> list[Offers]:
        """Into a part's back or one of its input bubbles, and out of its tip."""
        if not parts:
            return []
        ends = self.ends
        centre, facing, tip = np.array([(part.centre, part.facing, part.tip) for part in parts]).T
        sizes = np.array([(p.length, p.width, p.rear, p.wanted == 1, p.kind == BUBBLE) for p in parts], float)
        mine, theirs = Nearby(centre).pairs(ends.places[self.free], GATE_REACH / AHEAD + sizes[:, :2].max(), 5)
        mine = self.free[mine]
        mine, theirs = mine[other := mine != ends.first_tip + theirs], theirs[other]
        length, width, rear, single, lone = sizes[theirs].T
        local, heading = (ends.places[mine] - centre[theirs]) / facing[theirs], ends.headings[mine] / facing[theirs]
        # The far end of a short stub is near the gate too.
        far = (ends.places[np.where(mine < ends.first_tip, mine ^ 1, mine)] - centre[theirs]) / facing[theirs]
        inwards = -np.sign(local.imag) * heading.imag
        common = [squashed(length), squashed(width), single, lone, heading.real, inwards, squashed((far - local).real)]

        short, beside = rear - local.real, np.abs(local.imag) - width / 2
        deep = np.maximum(local.real - 0.05 * length, 0)
        gaps = np.hypot(AHEAD * np.maximum(short, 0) + deep, ASIDE * np.maximum(beside, 0)) + 0.1 * (1 - heading.real)
        rows = cheapest(mine, gaps, GATE_REACH, MOST_INPUTS // 2)
        rings = [
            [(part.local(bubble.centre), bubble.width / 2) for bubble in part.input_bubbles[:16]] for part in parts
        ]
        ringed = [
            min((abs(local[row].imag - ring.imag) - radius for ring, radius in rings[theirs[row]]), default=FAR)
            for row in rows
        ]
        inked = [np.abs(parts[theirs[row]].ink - ends.places[mine[row]]).min() for row in rows]
        at_back = [*common, squashed(short), short / length, squashed(beside), np.minimum(beside / width, 2)]
        columns = [*(column[rows] for column in at_back), squashed(ringed), squashed(inked)]
        found = [self._offers("input", "input", mine[rows], theirs[rows], ends.places[mine[rows]], gaps[rows], columns)]

        through = [(row, via, *ring) for row in rows for via, ring in enumerate(rings[theirs[row]])]
        if through:
            rows, vias, middles, radii = (np.array(column) for column in zip(*through, strict=True))
            offset = middles - local[rows]
            gaps = np.hypot(AHEAD * np.maximum(np.abs(offset.real) - radii, 0), ASIDE * offset.imag)
            kept = cheapest(mine[rows], gaps, GATE_REACH, MOST_INPUTS // 2)
            rows, offset, radii = rows[kept], offset[kept], radii[kept]
            columns = [column[rows] for column in at_back]
            columns += [*map(squashed, (offset.real, np.abs(offset.imag), radii, np.abs(offset) - radii))]
            columns += [squashed(np.abs((offset / heading[rows]).imag) - radii), squashed(np.abs(offset.imag) - radii)]
            plain = self._offers(
                "bubble", "input", mine[rows], theirs[rows], ends.places[mine[rows]], gaps[kept], columns
            )
            links = [Link(**{**vars(link), "via": int(via)}) for link, via in zip(plain.links, vias[kept], strict=True)]
            found.append(Offers("bubble", links, plain.measures))

        offset = (ends.places[mine] - tip[theirs]) / facing[theirs]
        ahead = np.where(offset.real > 0, AHEAD * offset.real, np.maximum(-offset.real - 0.2 * length, 0))
        gaps = np.hypot(ahead, offset.imag) + 0.05 * (1 + heading.real) + FAR * (mine >= ends.first_tip)
        rows = cheapest(mine, gaps, GATE_REACH, MOST_OUTPUTS)
        at_tip = [
            squashed(offset.real),
            squashed(np.abs(offset.imag)),
            offset.real / length,
            np.abs(offset.imag) / width,
        ]
        columns = [np.clip(column[rows], -5, 5) for column in (*common, *at_tip)]
        return [
            *found,
            self._offers("output", "output", mine[rows], theirs[rows], tip[theirs[rows]], gaps[rows], columns),
        ]

    def to_names(self, low: Line, high: Line, boxed: Floats, busy: Floats) -> list[Offers]:
        """`low` and `high` are the corners of the tags. `busy` is each end's least gap to a wire or a part."""
        if not len(low):
            return []
        ends, centres = self.ends, (low + high) / 2
        reach = NAME_REACH / BEHIND + min(np.abs(high - low).max(), 10) / 2
        mine, theirs = Nearby(centres).pairs(ends.places[self.free], reach, 6)
        mine = self.free[mine]
        gaps, offset, middle = name_gaps(ends.places[mine], ends.headings[mine], low[theirs], high[theirs])
        # How this end compares with the best other that the tag has, counting what else each touches.
        merits = gaps + np.maximum(0.9 - 3 * busy[mine], 0)
        order = np.lexsort((merits, theirs))
        rank = np.empty(len(order), int)
        rank[order] = np.arange(len(order)) - np.searchsorted(theirs[order], theirs[order])
        best = np.full((2, len(low)), 2 * FAR)
        best[rank[rank < 2], theirs[rank < 2]] = merits[rank < 2]
        rival = best[(rank == 0).astype(int), theirs]
        size = (high - low)[theirs]
        columns = [
            *map(squashed, (offset.real, np.abs(offset.imag), middle.real, np.abs(middle.imag), size.real, size.imag)),
            *map(squashed, (rival, rival - merits)),
            np.minimum(np.abs(offset) / np.maximum(size.imag, FINE), 8) / 4,
            np.cos(np.angle(middle)),
            np.minimum(rank, 3),
            boxed[theirs],
        ]
        rows = cheapest(mine, gaps, NAME_REACH, MOST_NAMES)
        columns = [column[rows] for column in columns]
        return [self._offers("name", "name", mine[rows], theirs[rows], centres[theirs[rows]], gaps[rows], columns)]


def name_gaps(
    places: Line, headings: Line, low: Line, high: Line, off_centre: float = 0.3
) -> tuple[Floats, Line, Line]:
    """The price of each box as the name at an end, and its nearest point and its middle as that end sees them."""
    nearest = np.clip(places.real, low.real, high.real) + 1j * np.clip(places.imag, low.imag, high.imag)
    offset, middle = (nearest - places) / headings, ((low + high) / 2 - places) / headings
    gaps = np.hypot(offset.real * np.where(offset.real > 0, BEHIND, ASIDE), ASIDE * offset.imag)
    return gaps + off_centre * (np.abs(middle.imag) + np.maximum(-middle.real, 0)), offset, middle
