"""Places where two wires cross or touch away from their ends. Lengths are in gate sizes."""

import numpy as np

from recognition.domains.circuit.trace.candidates import Dots, Offers, offers, squashed
from recognition.domains.circuit.trace.links import Link
from recognition.domains.circuit.trace.pieces import STEP, Samples
from recognition.ink.boxes import least_in_groups

TOUCHING = 0.11
AT_AN_END, DOTTED_AT_AN_END = 0.35, 0.12
"""Nearer to an end than this, it is for that end to join them. Under a dot the end may be wanted for a name."""
UNDER_A_DOT = 0.2
MOST_CROSSINGS = 5_000
"""The undotted ones past these are left as crossings."""
SIDE = 5
"""The steps to each side over which a wire is seen to pass through the other or to turn away."""


def crossings(samples: Samples, dots: Dots) -> Offers:
    mine, theirs = samples.nearby.pairs(samples.points, TOUCHING, 10)
    apart = samples.chain[samples.piece[mine]] < samples.chain[samples.piece[theirs]]
    mine, theirs = mine[apart], theirs[apart]
    order = np.lexsort((mine, samples.piece[theirs]))
    mine, theirs = mine[order], theirs[order]
    # One meeting is a run of points of one piece that are all near the other.
    fresh = (np.diff(mine, prepend=-9) > 2) | (np.diff(samples.piece[theirs], prepend=-1) != 0)
    runs = np.cumsum(fresh | (np.diff(samples.piece[mine], prepend=-1) != 0)) - 1
    gaps = np.abs(samples.points[mine] - samples.points[theirs])
    to_an_end = np.full(len(runs), np.inf)
    np.minimum.at(to_an_end, runs, STEP * np.minimum(samples.from_end[mine], samples.from_end[theirs]))
    best = least_in_groups(runs, 0 * runs, gaps)
    breadth = np.bincount(runs)[runs[best]] if len(best) else best
    mine, theirs, gaps, along = mine[best], theirs[best], gaps[best], to_an_end[runs[best]] > 0

    from_ends = STEP * np.sort([samples.from_end[mine], samples.from_end[theirs]], axis=0)
    dotted = dots.measures(samples.points[mine])
    under = dotted[0] < squashed(UNDER_A_DOT)
    kept = np.flatnonzero(along & (from_ends[0] > np.where(under, DOTTED_AT_AN_END, AT_AN_END)))
    kept = kept[np.argsort(~under[kept], kind="stable")[:MOST_CROSSINGS]]
    mine, theirs, gaps = mine[kept], theirs[kept], gaps[kept]

    def passing(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        sides = (samples.around(one, SIDE)[:, [0, -1]] - samples.points[other, None]) / samples.tangents[other, None]
        return np.tanh(100 * sides.imag.prod(1))

    columns = [
        1,
        squashed(gaps),
        np.log(breadth[kept]) / 3,
        (samples.tangents[mine] / samples.tangents[theirs]).real ** 2,
        *squashed(from_ends[:, kept]),
        *np.sort([samples.turn(mine), samples.turn(theirs)], axis=0),
        *np.sort([passing(mine, theirs), passing(theirs, mine)], axis=0),
        *squashed(np.sort([samples.lengths[samples.piece[mine]], samples.lengths[samples.piece[theirs]]], axis=0)),
        *(column[kept] for column in dotted),
    ]
    rows = samples.piece[mine], samples.points[mine], samples.piece[theirs], samples.points[theirs], gaps
    links = [Link("wire", node, None, *rest) for node, *rest in zip(*(row.tolist() for row in rows), strict=True)]
    return offers("crossing", links, columns)
