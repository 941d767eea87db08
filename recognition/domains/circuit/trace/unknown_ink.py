"""Ink that may change what a circuit means, but that was not understood."""

import numpy as np

from recognition.domains.circuit.trace.nets import Wiring
from recognition.ink.boxes import Nearby
from recognition.ink.plane import bounding_corners, longer_side, spaced

SMALLEST_UNKNOWN = 0.2
"""A smaller mark is a slip of the pen."""


def report_unknown(wiring: Wiring) -> set[str]:
    """Report each unknown symbol that a wire leads to or runs through. Returns the nets that end at one."""
    layout, tracing = wiring.layout, wiring.tracing
    if not layout.unknown:
        return set()
    named = {tag.end for tag in layout.tags}
    loose = [end for index, end in enumerate(layout.ends) if index not in tracing.taken and index not in named]
    loose_nearby = Nearby(np.array([end.place for end in loose], complex))
    explained: set[str] = set()
    for symbol, lines in layout.unknown:
        ink = np.concatenate([spaced(line, 0.1, 200) for line in lines])
        if longer_side(ink) < SMALLEST_UNKNOWN:
            continue
        ending = {loose[index].node for index in loose_nearby.pairs(ink, 0.4, 4)[1].tolist()}
        crossed = set(layout.samples.piece[layout.samples.nearby.pairs(ink, 0.08, 2)[1]].tolist())
        # A ring round part of a drawing is a note, but something of a gate's size on a wire may be a gate.
        through = crossed - ending if longer_side(ink) < 2 else set()
        if ending or through:
            explained.update(wiring.net(node) for node in ending)
            spoiled = [wiring.net(node) for node in through]
            spoiled += [wiring.net(node) for node in ending if not tracing.group(node).live]
            message = "This is not a known gate. Say what it is, or mark it as a note."
            wiring.report(message, [symbol["id"]], sum(bounding_corners(ink)) / 2, *spoiled)
    return explained
