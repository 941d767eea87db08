"""Straightens the drawn wires and attaches their ends, keeping the route that each one took."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from recognition.domains.circuit.netlist import Circuit, Net
from recognition.domains.circuit.plane import clamped, direction, simplified
from recognition.domains.circuit.stamps import Stamp

WOBBLE = 0.17
"""Bends smaller than this, in gate sizes, are the hand's and not the wire's. So are hops."""
SNAP = 0.2
SLANT = 0.6
"""A run whose slope is below this was meant to be level."""

Pins = dict[str, tuple[complex, complex]]


@dataclass
class Routes:
    """(symbol, net, points) and (symbol, net, centre)"""

    lines: list[tuple[str, str, list[complex]]] = field(default_factory=list)
    dots: list[tuple[str, str, complex]] = field(default_factory=list)


def _level(step: complex) -> bool:
    return abs(step.real) >= abs(step.imag)


def _squared(points: list[complex], unit: float) -> list[complex]:
    """The path as level and upright runs in turn, but for long slants, which stay."""
    runs: list[list[complex]] = []
    kinds: list[bool | None] = []
    for start, stop in pairwise(points):
        step = stop - start
        short, long = sorted([abs(step.real), abs(step.imag)])
        kind = None if short > SLANT * long and long > 1.2 * unit else _level(step)
        if runs and kind is not None and kind == kinds[-1] and (step / direction(start - runs[-1][0])).real > 0:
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
        heading = direction(stop - start)
        found.append((start + min(max(((place - start) / heading).real, 0), abs(stop - start)) * heading, heading))
    return min(found, key=lambda item: abs(item[0] - place))


def _attach_to_gates(net: Net, paths: list[list[complex]], stamps: dict[str, Stamp], pins: Pins, unit: float) -> None:
    for wire, path in zip(net["wires"], paths, strict=True):
        fixed = False
        # A tip is one point, while a gate's back takes a wire at any height, so tips go first.
        for side, joint in sorted(enumerate(wire["ends"]), key=lambda end: not end[1] or end[1]["to"] != "output"):
            if joint is None or joint["to"] == "wire":
                continue
            if not side:
                path.reverse()
            if joint["to"] == "pin":
                path.append(clamped(path[-1], *pins[joint["symbol"]]))
            else:
                stamp = stamps[joint["symbol"]]
                if joint["to"] == "output":
                    _reach(path, stamp.tip, -stamp.facing, fixed, unit)
                else:
                    drawn = complex(*wire["path"][-side])
                    # Straightening may have moved the wire up to its neighbour, and then its drawn height is kept.
                    moved = abs(((path[-1] - drawn) / stamp.facing).imag) > 0.22 * stamp.width
                    _reach(path, stamp.inlet(drawn if moved else path[-1]), stamp.facing, fixed, unit)
                fixed = True
            if not side:
                path.reverse()


def _attach_to_wires(net: Net, paths: list[list[complex]], unit: float) -> list[complex]:
    """Returns the places where wires now meet."""
    meetings, kept = [], set()
    for index, (wire, path) in enumerate(zip(net["wires"], paths, strict=True)):
        for side, joint in enumerate(wire["ends"]):
            if joint is None or joint["to"] != "wire" or (index, side) in kept:
                continue
            other = paths[joint["wire"]]
            if not side:
                path.reverse()
            heading = direction(path[-1] - path[-2])
            place, along = _nearest(path[-1], other)
            if abs((along / heading).imag) > 0.5:
                crossing = path[-1] + heading * ((place - path[-1]) / along).imag / (heading / along).imag
                place = _nearest(crossing, other)[0]
                path[-1] = crossing
                for far in (0, 1):
                    mutual = net["wires"][joint["wire"]]["ends"][far] in (None, {"to": "wire", "wire": index})
                    if mutual and abs(other[-far] - crossing) < SNAP * unit and abs(other[-far] - place) < SNAP * unit:
                        if abs(((crossing - other[-far]) / along).imag) < 1e-6 * unit and not kept & {
                            (joint["wire"], 2)
                        }:
                            other[-far] = place = crossing
                            kept.add((joint["wire"], far))
            else:
                path[-1] = _onto(place, path[-1], heading)
                for far in (0, 1):
                    if net["wires"][joint["wire"]]["ends"][far] == {"to": "wire", "wire": index}:
                        if abs(other[-far] - place) < 3 * SNAP * unit:
                            kept.add((joint["wire"], far))
            path.append(place)
            if not side:
                path.reverse()
            kept.add((joint["wire"], 2))
            meetings.append(place)
            path[:] = _distinct(path, unit)
    return meetings


def _distinct(path: list[complex], unit: float) -> list[complex]:
    kept = [path[0], *(b for a, b in pairwise(path) if abs(b - a) > 1e-6 * unit)]
    return kept if len(kept) > 1 else kept * 2


def _branches(place: complex, paths: list[list[complex]], unit: float) -> int:
    """In how many directions wires leave a place."""
    found = set()
    for path in paths:
        for start, stop in pairwise(path):
            heading = direction(stop - start)
            local = (place - start) / heading
            if abs(local.imag) < 0.02 * unit and -0.02 * unit < local.real < abs(stop - start) + 0.02 * unit:
                for room, way in ((local.real, -heading), (abs(stop - start) - local.real, heading)):
                    if room > 0.1 * unit:
                        found.add((round(way.real * 2), round(way.imag * 2)))
    return len(found)


def route(circuit: Circuit, stamps: dict[str, Stamp], pins: Pins) -> Routes:
    routes, unit = Routes(), circuit["unit"]
    drawn = [gate for gate in circuit["gates"] if "at" in gate]
    driver = {gate["output"]: stamps[gate["symbol"]] for gate in drawn}
    for net in circuit["nets"]:
        lines = [np.array([complex(*point) for point in wire["path"]]) for wire in net["wires"]]
        paths = [_distinct(_squared(simplified(line, WOBBLE * unit), unit), unit) for line in lines]
        _attach_to_gates(net, paths, stamps, pins, unit)
        paths = [_distinct(path, unit) for path in paths]
        meetings = _attach_to_wires(net, paths, unit)
        routes.lines += [(wire["symbol"], net["id"], path) for wire, path in zip(net["wires"], paths, strict=True)]
    return routes
