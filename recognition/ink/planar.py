"""Measuring many pairs of strokes at once, for the networks.

Arrays have x and y on their first axis and strokes on their last: a last axis of two is several times slower.
"""

import numpy as np
from numpy.typing import NDArray

Features = NDArray[np.float32]


def squash(ratio: Features) -> Features:
    """Linear near zero and logarithmic beyond, so that both a hair's gap and a long way register."""
    return np.copysign(0.5 * np.log(1 + 8 * np.abs(ratio)), ratio)


def square(vectors: Features) -> Features:
    return vectors[0] * vectors[0] + vectors[1] * vectors[1]


def norm(vectors: Features) -> Features:
    return np.sqrt(square(vectors))


def to_line(probes: Features, lines: Features) -> tuple[Features, Features, Features]:
    """From (2, p, ...) probes, the step to the nearest place on (2, m, ...) lines, its segment, and how far along."""
    moves = (lines[:, 1:] - lines[:, :-1])[:, :, None]
    starts = lines[:, :-1, None] - probes[:, None]
    along = (starts[0] * moves[0] + starts[1] * moves[1]) * (-1 / (square(moves) + 1e-12))
    np.minimum(np.maximum(along, 0, out=along), 1, out=along)
    starts += along * moves
    best = square(starts).argmin(axis=0)
    chosen = best * best.size + np.arange(best.size).reshape(best.shape)
    return starts.reshape(2, -1).take(chosen, axis=1), best.astype(np.float32), along.take(chosen)
