"""Straightens the drawn wires and attaches their ends, keeping the route that each one took."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from recognition.domains.circuit.draw.boxes import BoxStamp
from recognition.domains.circuit.draw.separating import Course, Crowd, separate
from recognition.domains.circuit.draw.stamps import Stamp
from recognition.domains.circuit.netlist import Circuit, Net, Wire
from recognition.ink.plane import simplify, unit_vector

WOBBLE = 0.17
"""Bends smaller than this, in gate sizes, are the hand's and not the wire's. So are hops."""
SNAP = 0.2
SLANT = 0.6
"""A run whose slope is below this was meant to be level."""
SHALLOW = 0.13
"""The same for a net that would otherwise run along another, as in a shallow X."""
MOST_FORKED = 40
"""In a net of more wires than this, only those that end on one another get a dot."""

Stamps = Mapping[str, Stamp | BoxStamp]


@dataclass
class Routes:
    """(symbol, net, points) and (symbol, net, centre)"""

    lines: list[tuple[str, str, list[complex]]] = field(default_factory=list)
    dots: list[tuple[str, str, complex]] = field(default_factory=list)
    ports: dict[str, list[tuple[complex, complex]]] = field(default_factory=dict)
    """By pin or label: the wire ends that it stands at, and their headings."""


def _level(step: complex) -> bool:
    return abs(step.real) >= abs(step.imag)


def _squared(points: list[complex], slant: float, unit: float) -> list[complex]:
    """The path as level and upright runs in turn, but for long slants, which stay."""
    runs: list[list[complex]] = []
    kinds: list[bool | None] = []
    for start, stop in pairwise(points):
        step = stop - start
        short, long = sorted([abs(step.real), abs(step.imag)])
        kind = None if short > slant * long and long > 1.2 * unit else _level(step)
        if runs and kind is not None and kind == kinds[-1] and (step / unit_vector(start - runs[-1][0])).real > 0:
            runs[-1].append(stop)
        else:
            runs.append([start, stop])
            kinds.append(kind)
    path = [points[0]]
    for run, kind in zip(runs, kinds, strict=True):
        if kind is None:
            path.append(run[-1])
            continue
        weights = [abs(b - a) + 1e-12 * unit for a, b in pairwise(run)]
        mean = sum(weight * (a + b) / 2 for weight, (a, b) in zip(weights, pairwise(run), strict=True)) / sum(weights)
        turn = 1 if kind else 1j
        if len(path) > 1 and abs(((path[-1] - path[-2]) / turn).imag) < 1e-9 * unit:
            mean = path[-1]
        path[-1] = _onto(path[-1], mean, turn)
        path.append(_onto(run[-1], mean, turn))
    return path


def _onto(point: complex, through: complex, heading: complex) -> complex:
    """The nearest point of an endless line."""
    return through + ((point - through) / heading).real * heading


def _reach(path: list[complex], target: complex, heading: complex, fixed_far_end: bool, unit: float) -> None:
    """Make the last point `target`, arriving along `heading`."""
    step = (path[-1] - path[-2]) / heading
    if abs(step.imag) > 0.2 * abs(step.real) or step.real <= 0:
        path[-1] = _onto(path[-1], target, heading)
        path.append(target)
        return
    aside = abs(((path[-2] - target) / heading).imag)
    if (len(path) > 2 or not fixed_far_end) and aside < 3 * SNAP * unit:
        path[-2:] = _onto(path[-2], target, heading), target
    else:
        middle = (path[-2] + target) / 2
        path[-1:] = _onto(middle, path[-2], heading), _onto(middle, target, heading), target


def _nearest(place: complex, path: list[complex]) -> tuple[complex, complex]:
    """The nearest point of a path, and the path's direction there."""
    found = []
    for start, stop in pairwise(path):
        heading = unit_vector(stop - start)
        found.append((start + min(max(((place - start) / heading).real, 0), abs(stop - start)) * heading, heading))
    return min(found, key=lambda item: abs(item[0] - place))


def _attach_to_gates(net: Net, paths: list[list[complex]], stamps: Stamps, unit: float) -> None:
    for wire, path in zip(net["wires"], paths, strict=True):
        fixed = False
        # A tip is one point, while a gate's back takes a wire at any height, so tips go first.
        for side, joint in sorted(enumerate(wire["ends"]), key=lambda end: not end[1] or end[1]["to"] != "output"):
            if joint is None or joint["to"] not in ("input", "output") or joint["symbol"] not in stamps:
                continue
            if not side:
                path.reverse()
            stamp = stamps[joint["symbol"]]
            if isinstance(stamp, BoxStamp):
                if terminal := stamp.terminal(net["id"], path[-1]):
                    _reach(path, *terminal, fixed, unit)
            elif joint["to"] == "output":
                _reach(path, stamp.tip, -stamp.facing, fixed, unit)
            else:
                drawn = complex(*wire["path"][-side])
                # Straightening may have moved the wire up to its neighbour, and then its drawn height is kept.
                moved = abs(((path[-1] - drawn) / stamp.facing).imag) > 0.22 * stamp.width
                _reach(path, stamp.inlet(drawn if moved else path[-1]), stamp.facing, fixed, unit)
            fixed = True
            if not side:
                path.reverse()


def _round_bodies(wire: Wire, path: list[complex], stamps: Stamps, unit: float) -> list[complex]:
    """A placed wire that leads back would pass behind the parts at its ends, and goes round above them instead."""
    ends = [stamps.get(joint["symbol"]) for joint in wire["ends"] if joint and joint["to"] in ("input", "output")]
    bodies = [stamp.box for stamp in ends if stamp]
    if len(bodies) < 2 or not any(
        body.grown(-0.3 * min(body.size.real, body.size.imag)).clip(*step) for body in bodies for step in pairwise(path)
    ):
        return path
    first, last = (
        end + 2 * SNAP * unit * ((1 if away.real > 0 else -1) if _level(away) else 1j if away.imag > 0 else -1j)
        for end, body in zip((path[0], path[-1]), bodies, strict=True)
        for away in [complex((end - body.centre).real / body.size.real, (end - body.centre).imag / body.size.imag)]
    )
    top = min(body.top for body in bodies) - 2 * SNAP * unit
    return [path[0], first, complex(first.real, top), complex(last.real, top), last, path[-1]]


def _line_up(net: Net, paths: list[list[complex]], unit: float) -> None:
    """Where one stroke continues another, the later takes the earlier one's line, so that there is no step."""
    for index, (wire, path) in enumerate(zip(net["wires"], paths, strict=True)):
        for side, joint in enumerate(wire["ends"]):
            if joint and joint["to"] == "wire" and joint["wire"] < index:
                end, inner = -side, 1 - 3 * side
                place, along = _nearest(path[end], paths[joint["wire"]])
                parallel = abs((unit_vector(path[end] - path[inner]) / along).imag) < 0.01
                if parallel and abs(((path[end] - place) / along).imag) < 1.5 * SNAP * unit:
                    path[end], path[inner] = _onto(path[end], place, along), _onto(path[inner], place, along)


def _attach_to_wires(net: Net, paths: list[list[complex]], unit: float) -> list[tuple[int, int, complex]]:
    """Returns the two wires and the place of each meeting."""
    meetings, settled, met = [], set(), set()
    for index, (wire, path) in enumerate(zip(net["wires"], paths, strict=True)):
        for side, joint in enumerate(wire["ends"]):
            if joint is None or joint["to"] != "wire" or (index, side) in settled:
                continue
            target = joint["wire"]
            other = paths[target]
            if not side:
                path.reverse()
            heading = unit_vector(path[-1] - path[-2])
            place, along = _nearest(path[-1], other)
            if abs((along / heading).imag) > 0.5:
                path[-1] += heading * ((place - path[-1]) / along).imag / (heading / along).imag
                place = _nearest(path[-1], other)[0]
            elif ((place - path[-2]) / heading).real > 0:
                path[-1] = _onto(place, path[-1], heading)
            for far, answer in enumerate(net["wires"][target]["ends"]):
                mutual = answer == {"to": "wire", "wire": index}
                if (target, far) in settled or abs(other[-far] - place) > (3 if mutual else 0.7) * SNAP * unit:
                    continue
                in_line = (
                    abs(((path[-1] - other[-far]) / unit_vector(other[-far] - other[1 - 3 * far])).imag) < 1e-6 * unit
                )
                if (mutual or answer is None) and in_line and target not in met:
                    # Two ends that nearly make a corner make it exactly.
                    other[-far] = place = path[-1]
                if mutual:
                    settled.add((target, far))
            path[:] = _distinct([*path, place], unit)[:: 1 if side else -1]
            settled.add((index, side))
            met.add(target)
            meetings.append((index, target, place))
    return meetings


def _distinct(path: list[complex], unit: float) -> list[complex]:
    kept = [path[0], *(b for a, b in pairwise(path) if abs(b - a) > 1e-6 * unit)]
    return kept if len(kept) > 1 else kept * 2


def _branches(place: complex, paths: list[list[complex]], unit: float) -> int:
    """In how many directions wires leave a place."""
    found = set()
    for path in paths:
        for start, stop in pairwise(path):
            heading = unit_vector(stop - start)
            local = (place - start) / heading
            if abs(local.imag) < 0.02 * unit and -0.02 * unit < local.real < abs(stop - start) + 0.02 * unit:
                for room, way in ((local.real, -heading), (abs(stop - start) - local.real, heading)):
                    if room > 0.1 * unit:
                        found.add((round(way.real * 2), round(way.imag * 2)))
    return len(found)


def _course(net: Net, stamps: Stamps, slant: float, unit: float) -> Course:
    course = Course(net["id"])
    lines = [np.array([complex(*point) for point in wire["path"]]) for wire in net["wires"]]
    paths = [_distinct(_squared(simplify(line, WOBBLE * unit), slant, unit), unit) for line in lines]
    _line_up(net, paths, unit)
    _attach_to_gates(net, paths, stamps, unit)
    paths = [_distinct(_round_bodies(w, p, stamps, unit), unit) for w, p in zip(net["wires"], paths, strict=True)]
    meetings = _attach_to_wires(net, paths, unit)
    for wire, path in zip(net["wires"], paths, strict=True):
        for side, joint in enumerate(wire["ends"]):
            if joint and joint["to"] != "wire":
                course.fixed.append(path[-side])
            if joint and joint["to"] in ("pin", "name"):
                course.ports.append((joint["symbol"], path[-side], unit_vector(path[-side] - path[1 - 3 * side])))
    symbols = [wire["symbol"] for wire in net["wires"]]
    for join in net["joins"]:
        first, second = join["wires"]
        there = _nearest(_nearest(complex(*join["at"]), paths[first])[0], paths[second])[0]
        here = _nearest(there, paths[first])[0]
        if abs(here - there) > 0.01 * unit:
            course.lines.append((symbols[first], [here, there]))
        meetings.append((first, second, there))
    course.lines += zip(symbols, paths, strict=True)
    # Wires that meet in one place are taken together: three ends make a junction, though no two of them do.
    together: dict[tuple[int, int], tuple[complex, set[int]]] = {}
    for first, second, place in meetings:
        cell = round(place.real / unit * 8), round(place.imag / unit * 8)
        together.setdefault(cell, (place, set()))[1].update((first, second))
    # Placed wires that leave one pin run together until they part, at a corner of one of them.
    for path in paths if 1 < len(paths) <= MOST_FORKED else []:
        for place in path[1:-1]:
            cell = round(place.real / unit * 8), round(place.imag / unit * 8)
            dotted = any(abs(place - other) < SNAP * unit for other, _ in together.values())
            if not dotted and _branches(place, paths, unit) > 2:
                together[cell] = place, set(range(len(paths)))
    for place, wires in together.values():
        if _branches(place, [paths[index] for index in wires], unit) > 2:
            course.dots.append((symbols[min(wires)], place))
    return course


def route(circuit: Circuit, stamps: Stamps) -> Routes:
    routes, unit = Routes(), circuit["unit"]
    nets = [net for net in circuit["nets"] if net["wires"]]
    courses = [_course(net, stamps, SLANT, unit) for net in nets]
    crowd = Crowd(courses, unit)
    for index, overlap in enumerate([crowd.overlap(course) for course in courses]):
        if overlap and crowd.overlap(slanted := _course(nets[index], stamps, SHALLOW, unit)) < overlap / 2:
            courses[index] = slanted
            crowd.replace(slanted)
    for course in separate(courses, crowd):
        routes.lines += [(symbol, course.net, line) for symbol, line in course.lines]
        routes.dots += [(symbol, course.net, place) for symbol, place in course.dots]
        for symbol, end, heading in course.ports:
            routes.ports.setdefault(symbol, []).append((end, heading))
    return routes
