"""What the board's network sees of a stroke and of a near pair. None of it has a unit, a position or a time."""

import numpy as np
from numpy.typing import NDArray

from recognition.board.neighbours import Flags, Indices, remoteness, sizes_of
from recognition.ink.geometry import Floats, Points
from recognition.ink.planar import Features, norm, square, squash, to_line

Samples = NDArray[np.complex128]
"""(strokes, SAMPLES), as x + iy."""

SAMPLES = 25
_EVEN = np.linspace(0, 1, SAMPLES)
# Denser towards the ends, where a long arrow has its small barb.
_PLACES = 0.4 * _EVEN + 0.6 * (1 - np.cos(np.pi * _EVEN)) / 2
_SEEN = np.array([0, 4, 7, 9, 11, 13, 15, 17, 20, 24, 12])[:, None, None]
"""The samples by which a pair is measured: a coarse line, and then the middle."""
_COARSE, _PROBES, _SKETCH = slice(10), [0, 10, 9], [0, 2, 10, 7, 9]
_GAP = 19
"""The place among a pair's features of its gap."""
NEIGHBOURS = 12
ORDER_SPAN = 12
"""Strokes further apart than this in drawing order are just "far"."""
STROKE_FEATURES, PAIR_FEATURES = 4 * SAMPLES + 5, 62


def sample(lines: list[Points]) -> Samples:
    samples = np.empty((len(lines), SAMPLES), dtype=complex)
    for row, line in enumerate(lines):
        points = line[:, 0] + 1j * line[:, 1]
        along = np.zeros(len(points))
        np.cumsum(abs(points[1:] - points[:-1]), out=along[1:])
        samples[row] = np.interp(_PLACES * along[-1], along, points)
    return samples


def key_of(line: Points) -> int:
    """Names a stroke's ink within this process."""
    return hash(line.T.tobytes())


def boxes_of(samples: Samples) -> Floats:
    x, y = samples.real, samples.imag
    return np.stack([x.min(axis=1), y.min(axis=1), x.max(axis=1), y.max(axis=1)], axis=1)


def _squash(ratio: Features) -> Features:
    return squash(np.minimum(np.maximum(ratio, -100), 100))


def gaps_in(pairs: Features, boxes: Floats, near: Indices) -> Floats:
    """The distances between near strokes, read back from the `pair_features` of them all."""
    sizes = sizes_of(boxes)
    gaps: Floats = np.expm1(2 * pairs[..., _GAP]) / 8 * np.maximum(sizes[:, None], sizes[near])
    return gaps


def stroke_features(samples: Samples, placed: Flags) -> Features:
    """(strokes, STROKE_FEATURES). `placed` marks the stand-ins of placed symbols."""
    left, top, right, bottom = boxes_of(samples).T
    size = np.maximum(np.hypot(right - left, bottom - top), 1e-30)
    outline = ((samples - ((left + right) / 2 + 0.5j * (top + bottom))[:, None]) / size[:, None]).astype(np.complex64)
    moves = np.diff(outline)
    lengths = abs(moves)
    heading = moves / (lengths + 1e-4)
    turns = heading[:, 1:] * heading[:, :-1].conj()
    measures = [
        (right - left) / size,
        (bottom - top) / size,
        np.log1p(lengths.sum(axis=1)),
        _squash(abs(outline[:, -1] - outline[:, 0])),
        abs(turns.imag.sum(axis=1)) / 4,
        (1 - turns.real).sum(axis=1) / 6,
        2.0 * placed,
    ]
    parts = [3 * outline.real, 3 * outline.imag, heading.real, heading.imag, np.stack(measures, axis=1)]
    return np.concatenate(parts, axis=1, dtype=np.float32)


def order_offsets(near: Indices, rows: Indices) -> Indices:
    return np.minimum(np.maximum(near - rows[:, None], -ORDER_SPAN), ORDER_SPAN)


def pair_features(samples: Samples, boxes: Floats, rows: Indices, listed: Indices) -> tuple[Indices, Features]:
    """The NEIGHBOURS nearest of each row's shortlist, by their ink, and (rows, NEIGHBOURS, PAIR_FEATURES)."""
    sizes, origin = sizes_of(boxes), samples[rows, :1]
    larger = np.maximum(np.maximum(sizes[rows, None], sizes[listed]), 1e-30)

    def seen(strokes: Indices) -> Features:
        points = samples.take(strokes * SAMPLES + _SEEN) - origin
        return (np.array([points.real, points.imag]) * (1 / larger)).astype(np.float32)

    # Both ways round, side by side.
    ink = np.stack([seen(rows[:, None]), seen(listed)], axis=2)
    steps, segments, _ = to_line(ink[:, _PROBES], ink[:, _COARSE, ::-1])
    steps, segments = steps.swapaxes(1, 2).reshape(2, -1, *listed.shape), np.concatenate(segments.swapaxes(0, 1))
    keys = remoteness(np.sqrt(square(steps).min(axis=0)) * larger, sizes[rows, None], sizes[listed])
    keys[listed == rows[:, None]] = np.inf
    chosen = keys.argsort(axis=1)[:, :NEIGHBOURS] + listed.shape[1] * np.arange(len(rows))[:, None]
    near, larger, steps, segments, sketch = (
        values.reshape(*values.shape[:-2], -1).take(chosen, axis=-1)
        for values in (listed, larger, steps, segments, ink[:, _SKETCH].swapaxes(1, 2))
    )

    mine, theirs = (np.maximum(size / larger, 0.02).astype(np.float32) for size in (sizes[rows, None], sizes[near]))
    unit, smaller = np.sqrt(mine * theirs), np.minimum(mine, theirs)
    corner = np.stack([origin.real, origin.imag] * 2)
    my_box, their_box = (((boxes.T[:, at] - corner) / larger).astype(np.float32) for at in (rows[:, None], near))
    least, most = np.minimum(my_box, their_box), np.maximum(my_box, their_box)
    middle, zoom = (least[:2] + most[2:]) / 2, 3 / (norm(most[2:] - least[:2]) + 0.01)
    sketch = ((sketch - middle[:, None, None]) * zoom).reshape(-1, *near.shape)
    gaps, overlap, offset = norm(steps), least[2:] - most[:2], order_offsets(near, rows)
    gap = gaps.min(axis=0, keepdims=True)
    ratios = [*(steps / unit), gaps / smaller, gap / smaller, gap, overlap / smaller]
    ratios += [(their_box - my_box) / smaller, their_box - my_box]
    order = [offset == -1, offset == 1, abs(offset) <= 4, abs(offset) == ORDER_SPAN, offset / ORDER_SPAN]
    places = (segments + 0.5) * (2 / (_COARSE.stop - 1)) - 1
    parts = [_squash(np.concatenate(ratios)), places, sketch, np.log(theirs / mine)[None], order]
    return near, np.ascontiguousarray(np.concatenate(parts, dtype=np.float32).transpose(1, 2, 0))
