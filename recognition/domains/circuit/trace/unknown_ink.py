"""Ink that may change what a circuit means, but that was not understood."""

import re

import numpy as np

from recognition.domains.circuit.components.unsupported import BUS
from recognition.domains.circuit.trace.nets import Wiring
from recognition.ink.boxes import Nearby
from recognition.ink.plane import bounding_corners, longer_side, spaced

SMALLEST_UNKNOWN = 0.2
"""A smaller mark is a slip of the pen."""
AT_AN_END, ON_A_WIRE = 0.4, 0.08
"""How near to it a wire stops, or passes, if it leads to it or runs through it."""
LARGEST_GATE = 2.0
SLASH = (0.15, 0.9)
"""The least and the greatest length of a bus's slash."""
WIDTH_REACH = 1.0
"""How far from the slash its number stands."""
_WIDTH = re.compile(r"/?\s*([2-9]|[1-9]\d|[nN])\s*/?")


def report_unknown(wiring: Wiring) -> set[str]:
    """Report each unknown symbol that a wire leads to or runs through. Returns the nets that end at one."""
    layout, tracing = wiring.layout, wiring.tracing
    if not layout.unknown:
        return set()
    loose = np.array(tracing.loose_ends(), int)
    loose_nearby = Nearby(layout.ends.places[loose])
    explained: set[str] = set()
    for symbol, lines in layout.unknown:
        ink = np.concatenate([spaced(line, 0.1, 200) for line in lines])
        if longer_side(ink) < SMALLEST_UNKNOWN:
            continue
        ending = set((loose[loose_nearby.pairs(ink, AT_AN_END, 4)[1]] // 2).tolist())
        crossed = set(layout.samples.piece[layout.samples.nearby.pairs(ink, ON_A_WIRE, 2)[1]].tolist())
        # A ring round part of a drawing is a note, but something of a gate's size on a wire may be a gate.
        through = crossed - ending if longer_side(ink) < LARGEST_GATE else set()
        if ending or through:
            explained.update(wiring.net(node) for node in ending)
            spoiled = [wiring.net(node) for node in through]
            spoiled += [wiring.net(node) for node in ending if not tracing.group(node).live]
            message = "This is not a known gate. Say what it is, or mark it as a note."
            wiring.report(message, [symbol["id"]], sum(bounding_corners(ink)) / 2, *spoiled)
    return explained


def report_buses(wiring: Wiring) -> None:
    """A slash across a wire, with a number beside it."""
    layout, samples = wiring.layout, wiring.layout.samples
    if not (widths := [tag for tag in layout.tags if tag.label and _WIDTH.fullmatch(tag.written)]):
        return
    numbers = Nearby(np.array([tag.centre for tag in widths]))
    for name, line in ((name, line) for name, lines in layout.inks.items() for line in lines):
        span, middle = complex(line[-1] - line[0]), np.array([(line[0] + line[-1]) / 2])
        if not SLASH[0] < abs(span) < SLASH[1] or not len(near := numbers.pairs(middle, WIDTH_REACH, 2)[1]):
            continue
        for point in samples.nearby.pairs(middle, abs(span) / 3, 16)[1].tolist():
            node, slant = int(samples.piece[point]), abs((span / abs(span) / samples.tangents[point]).real)
            if layout.pieces[node].symbol != name and samples.from_end[point] > 2 and 0.15 < slant < 0.9:
                wiring.report(BUS, [name, *widths[near[0]].symbols], complex(middle[0]), wiring.net(node))
                break
