"""Random chains of lines, arcs and splines, whose corners and tangent points are known by construction.

A chain is told as a turtle would draw it. Drawings are not uniformly random: they repeat and mirror their
parts, favour right angles and half turns, and often close. So do these, with no list of shapes.
"""

import math
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from recognition.ctpd.trace import Path
from recognition.ink.geometry import Floats

DENSE = 512
"""Steps in a traced chain."""
LEAST_CORNER, LEAST_BEND = math.radians(28), math.radians(38)
"""Less than this, and nobody could tell a corner or a curve from a hand's wobble."""
LEAST_SIDE, LEAST_SMOOTH = 0.02, 0.036
"""The shortest piece between corners, and beside a tangent point, as shares of the chain."""


@dataclass(frozen=True)
class Link:
    """A line, or a curve that turns through `bend` radians. It starts with a corner of `kink` radians, or smoothly."""

    length: float
    bend: float = 0.0
    kink: float = 0.0
    swell: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """Depth, cycles and phase of a wave in the logarithm of the curvature. With any depth an arc is a spline."""


@dataclass(frozen=True)
class Chain:
    """`DENSE` + 1 evenly spaced points, 1 long in all. Piece i lies between cuts i and i + 1."""

    points: Path
    cuts: list[float]
    links: list[Link]


def random_chain(rng: Random) -> Chain:
    make = rng.choices([_wander, _repeat, _mirror, _polygon, _oval], [30, 18, 24, 22, 6])[0]
    while True:
        links = _tidy(make(rng))
        if links and _legible(links):
            return trace_chain(links)


def trace_chain(links: list[Link]) -> Chain:
    lengths = np.array([link.length for link in links])
    cuts = np.concatenate([[0], lengths.cumsum() / lengths.sum()])
    stops = np.round(cuts * DENSE).astype(int).tolist()
    headings, heading = [], -links[0].kink
    for link, start, stop in zip(links, stops, stops[1:], strict=False):
        headings.append(heading + link.kink + _turning(link, stop - start))
        heading += link.kink + link.bend
    points = np.concatenate([[0], np.exp(1j * np.concatenate(headings)).cumsum() / DENSE])
    return Chain(points, [stop / DENSE for stop in stops], links)


def _turning(link: Link, steps: int) -> Floats:
    t = (np.arange(steps) + 0.5) / steps
    depth, cycles, offset = link.swell
    if not depth:
        return link.bend * t
    curvature = np.exp(depth * np.cos(math.tau * cycles * t + offset))
    return link.bend * (curvature.cumsum() - curvature / 2) / curvature.sum()


def _angle(rng: Random, common: list[float], low: float, high: float) -> float:
    return math.radians(rng.choice(common) if rng.random() < 0.55 else rng.uniform(low, high))


def _links(rng: Random, count: int) -> list[Link]:
    """Links in one style: how often they curve, join smoothly and turn the same way is drawn once for all."""
    curves, smooth, way = (
        rng.choice([0, 0.3, 0.5, 0.5, 0.7, 1]),
        rng.choice([0, 0.5, 0.8, 1]),
        rng.choice([0.5, 0.8, 1]),
    )
    splines, radius, spread = rng.choice([0, 0, 0.7]), rng.uniform(0.2, 0.8), rng.uniform(0.1, 0.7)
    links: list[Link] = []
    for _ in range(count):
        sign = 1 if rng.random() < way else -1
        tangent = rng.random() < smooth
        kink = _angle(rng, [90, 90, 90, 90, 45, 60, 120, 135, 178], 30, 175) * (1 if rng.random() < way else -1)
        before = links[-1].bend if links else 1.0
        if rng.random() < curves or (tangent and not before and curves):
            if tangent and links and before:
                sign = -1 if before > 0 else 1
            bend = _angle(rng, [90, 90, 90, 180, 180, 180, 270], 40, rng.choice([140, 200, 330]))
            swell = (rng.uniform(0.2, 1), rng.uniform(0.4, 1.2), rng.uniform(0, math.tau))
            length = radius * rng.lognormvariate(0, spread) * max(bend, 1.5)
            links.append(
                Link(length, sign * bend, 0 if tangent else kink, swell if rng.random() < splines else (0, 0, 0))
            )
        else:
            links.append(Link(rng.lognormvariate(0, spread), 0, 0 if tangent and before else kink))
    return links


def _wander(rng: Random) -> list[Link]:
    return _links(rng, rng.choice([1, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10, 13]))


def _repeat(rng: Random) -> list[Link]:
    """A motif several times over: in a row, flipped each time, or round a centre."""
    motif = _links(rng, rng.choice([1, 2, 2, 2, 3, 4]))
    times = rng.choice([2, 2, 3, 3, 4, 4, 5, 6, 8])
    layout = rng.random()
    if layout < 0.3:
        flipped = [replace(link, bend=-link.bend, kink=-link.kink) for link in motif]
        return [link for index in range(times) for link in (flipped if index % 2 else motif)][: rng.randint(3, 16)]
    if layout < 0.5:
        return _turned(motif, 0) * times
    return _begin_anywhere(rng, _turned(motif, math.tau / times) * times)


def _turned(links: list[Link], total: float) -> list[Link]:
    """The links with one corner, or else their last curve, changed so that they turn through `total`."""
    missing = total - sum(link.bend + link.kink for link in links)
    for index, link in enumerate(links):
        if link.kink:
            return [
                *links[:index],
                replace(link, kink=math.remainder(link.kink + missing, math.tau)),
                *links[index + 1 :],
            ]
    index = max(range(len(links)), key=lambda i: (bool(links[i].bend), i))
    link = links[index]
    length = link.length * min(abs(1 + missing / (link.bend or 1)), 2)
    return [*links[:index], replace(link, bend=link.bend + missing, length=length), *links[index + 1 :]]


def _mirror(rng: Random) -> list[Link]:
    """Some links, a middle one, and the first again backwards; often closed by a line or an arc."""
    *half, middle = _links(rng, rng.choice([2, 2, 2, 3, 3, 4, 5]))
    kinks = [link.kink for link in [*half[1:], middle]]
    back = [
        replace(link, kink=kink, swell=(link.swell[0], link.swell[1], -link.swell[2] - math.tau * link.swell[1]))
        for link, kink in zip(half, kinks, strict=True)
    ]
    links = [*half, middle, *reversed(back)]
    if rng.random() < 0.45 or min(link.length for link in links) < 0.01 * sum(link.length for link in links):
        return links
    gap = -complex(trace_chain(links).points[-1]) * sum(link.length for link in links)
    heading = sum(link.bend + link.kink for link in links) - links[0].kink
    kink = math.remainder(math.atan2(gap.imag, gap.real) - heading, math.tau)
    if rng.random() < 0.4 and 0.4 < abs(kink) < 2.6:
        last = Link(abs(gap) * kink / math.sin(kink), 2 * kink)
    else:
        last = Link(abs(gap), 0, kink)
    return _begin_anywhere(rng, [replace(links[0], kink=last.kink), *links[1:], last])


def _polygon(rng: Random) -> list[Link]:
    """A polygon or a part of one, with some corners filleted and some sides bowed."""
    if rng.random() < 0.55:
        width, height = 1.0, math.exp(-rng.uniform(*rng.choice([(0, 1), (0, 1), (0, 1.5), (1, 2.4), (2.4, 3.15)])))
        lean = rng.choice([0, 0, 0, rng.uniform(-0.7, 0.7)]) * height
        taper = rng.choice([0, 0, 0, rng.uniform(0, 0.3)])
        corners = [0j, complex(width), complex(width + lean - taper, height), complex(lean + taper, height)]
        if rng.random() < 0.25:
            x, y = rng.uniform(0.3, 0.7) * width, rng.uniform(0.3, 0.7) * height
            corners = [0j, complex(width), complex(width, y), complex(x, y), complex(x, height), complex(0, height)]
    else:
        count, squash, jitter = rng.choice([3, 3, 4, 5, 6, 7, 8]), rng.uniform(0.5, 1), rng.choice([0, 0.1, 0.25])
        angles = [(index + rng.gauss(0, jitter)) * math.tau / count for index in range(count)]
        corners = [complex(math.cos(a), squash * math.sin(a)) * rng.lognormvariate(0, jitter) for a in angles]
    sides = [b - a for a, b in zip(corners, corners[1:] + corners[:1], strict=True)]
    kinks = [float(np.angle(side / sides[index - 1])) for index, side in enumerate(sides)]
    filleted, bowed = rng.choice([0, 0, 0.3, 0.6, 1, 1]), rng.choice([0, 0, 0.3])
    radius = min(map(abs, sides)) * rng.choice([0.5, rng.uniform(0.15, 0.45), rng.uniform(0.15, 0.7)])
    trims = [radius * abs(math.tan(kink / 2)) * (rng.random() < filleted) for kink in kinks]
    links, owed = [], 0.0
    for index, side in enumerate(sides):
        trim, next_trim = trims[index], trims[(index + 1) % len(sides)]
        kink, length = kinks[index], abs(side) - trim - next_trim
        if trim:
            links.append(Link(radius * abs(kink), kink))
            kink = 0
        if not trim and not next_trim and index < len(sides) - 1 and rng.random() < bowed:
            bend = _angle(rng, [180, 180, 90], 50, 200) * rng.choice([1, 1, -1])
            links.append(Link(length * bend / 2 / math.sin(bend / 2), bend, _corner(kink + owed - bend / 2)))
            owed = -bend / 2
        elif abs(length) > 1e-6:
            links.append(Link(length, 0, _corner(kink + owed)))
            owed = 0
    links = _begin_anywhere(rng, links)
    return links[: rng.randint(2, len(links))] if len(links) > 2 and rng.random() < 0.3 else links


def _corner(kink: float) -> float:
    kink = math.remainder(kink, math.tau)
    return kink if abs(kink) > 1e-6 else 0.0


def _oval(rng: Random) -> list[Link]:
    """One long curve: most of an ellipse or more than all of it, a loop or a spiral."""
    turns = rng.choice([rng.uniform(0.85, 1.2), rng.uniform(0.85, 1.2), rng.uniform(0.4, 1), rng.uniform(1, 3)])
    if rng.random() < 0.75:
        swell = (rng.uniform(0, rng.choice([0.3, 1.3])), 2 * turns, rng.uniform(0, math.tau))
    else:
        swell = (rng.uniform(0.3, 1), rng.choice([0.4, turns]), rng.choice([0, math.pi]))
    return [Link(1, math.tau * turns, 0, swell)]


def _begin_anywhere(rng: Random, links: list[Link]) -> list[Link]:
    """Start a closed chain at any joint or inside a link, and stop a little early or late."""
    start = rng.randrange(len(links))
    first, *rest = links[start:] + links[:start]
    if rng.random() < 0.2:
        share = rng.uniform(0.3, 0.7)
        links = [_part(first, share), *rest, _part(first, 1 - share)]
    else:
        links = [first, *rest]
    total = sum(link.length for link in links)
    extra = rng.gauss(0, 0.015) * total * rng.choice([0, 1, 1])
    return [*links[:-1], _part(links[-1], max(1 + extra / links[-1].length, 0.6))] if links[-1].length > 0 else []


def _part(link: Link, share: float) -> Link:
    return replace(link, length=link.length * share, bend=link.bend * share)


def _tidy(links: list[Link]) -> list[Link]:
    """Join what runs on with no tangent point: two lines, or two curves that turn the same way."""
    tidy = links[:1]
    for link in links[1:]:
        last = tidy[-1]
        if not link.kink and (last.bend * link.bend > 0 or last.bend == link.bend):
            tidy[-1] = replace(last, length=last.length + link.length, bend=last.bend + link.bend)
        else:
            tidy.append(link)
    return tidy


def _legible(links: list[Link]) -> bool:
    total = sum(link.length for link in links)
    box = len(links) == 4 and all(not link.bend and abs(link.kink - math.pi / 2) < 0.3 for link in links)
    for index, link in enumerate(links):
        smooth = [other for other in links[max(index, 1) : index + 2] if not other.kink]
        least = LEAST_SMOOTH if smooth or link.bend else LEAST_SIDE
        if index in (0, len(links) - 1) and not box:
            # Anything shorter at an end is a hook, unless it closes a thin box.
            least = max(least, 0.05 if smooth or link.bend else 0.04)
        if link.length <= 0 or link.length < least * total or 0 < abs(link.bend) < LEAST_BEND:
            return False
        if (index and 0 < abs(link.kink) < LEAST_CORNER) or abs(link.bend) * total > 45 * link.length:
            return False
        if smooth and not link.bend:
            # A short line that runs into a wide curve is lost in the wobble.
            curves = [other for other in links[max(index - 1, 0) : index + 2] if other.bend]
            if curves and link.length < 0.4 * min(other.length / abs(other.bend) for other in curves):
                return False
    return True
