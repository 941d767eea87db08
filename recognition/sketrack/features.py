"""What the encoder sees of each stroke and each near pair. None of it has a unit, a position or a time."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from recognition.ink.planar import Features, norm, square, squash, to_line
from recognition.sketrack.neighbours import SAMPLES, Indices, Samples, choose_neighbours, shortlist

Array = TypeVar("Array")

WINDOW = 3
"""The recurrent network sees this many strokes before and after each one."""
COARSE = [0, 3, 6, 9, 11, 13, 14, 16, 17, 19, 20, 22, 25, 28, 31]
SHAPE_CHANNELS, STROKE_FEATURES, STEP_FEATURES, PAIR_FEATURES = 7, 11, 8, 84
_PLACES = np.linspace(-1, 1, SAMPLES, dtype=np.float32)[:, None]
_ORDERS = np.array([-3, -2, -1, 1, 2, 3])[:, None, None]


class Graph(NamedTuple, Generic[Array]):
    """One or many drawings, their n strokes laid end to end, as arrays or as tensors."""

    shapes: Array  # (n, SAMPLES, SHAPE_CHANNELS)
    strokes: Array  # (n, STROKE_FEATURES)
    window: Array  # (n, 2 WINDOW + 1) indices, padded with the stroke itself
    steps: Array  # (n, 2 WINDOW + 1, STEP_FEATURES)
    neighbours: Array  # (n, k) indices, padded with the stroke itself
    real: Array  # (n, k), false on padding
    pairs: Array  # (n, k, PAIR_FEATURES)


def _flat(values: Features) -> Features:
    return values.reshape(-1, *values.shape[-2:])


def _joined(parts: list[np.ndarray], *axes: int) -> Features:
    """Features that were the first axis, as the last."""
    return np.ascontiguousarray(np.concatenate(parts, dtype=np.float32).transpose(axes))


def build_graph(samples: Samples) -> Graph[np.ndarray]:
    """Of one drawing."""
    ink, own = np.ascontiguousarray(samples.T), np.arange(len(samples))[:, None]
    low, high = ink.min(axis=1), ink.max(axis=1)
    centre, extent = (low + high) / 2, high - low
    size = norm(extent)
    near = choose_neighbours(ink, size, shortlist(samples))
    real = near != own
    count, roots = real.sum(axis=1, dtype=np.float32), np.sqrt(size)
    # The neighbourhood's scale. A mean of roots is swayed neither by dots nor by one long arrow.
    scale = (((roots[near] * real).sum(axis=1) + roots) / (count + 1)) ** 2 + 1e-5
    size = np.maximum(size, 0.03 * scale)

    outline = (ink - centre[:, None]) / size
    moves = outline[:, 1:] - outline[:, :-1]
    lengths = norm(moves)
    heading = moves / (lengths + 1e-4)
    heading = np.concatenate([heading, heading[:, -1:]], axis=1)
    before = np.concatenate([heading[:, :1], heading[:, :-1]], axis=1)
    bend, turn = 1 - (before * heading).sum(axis=0), before[0] * heading[1] - before[1] * heading[0]
    shapes = _joined([3 * outline, heading, np.array([bend, 2 * turn, _PLACES + 0 * size])], 2, 1, 0)

    measures = [np.log1p(lengths.sum(axis=0)), squash(norm(outline[:, -1] - outline[:, 0])), turn.sum(axis=0) / 4]
    measures += [np.abs(turn).sum(axis=0) / 6, bend.sum(axis=0) / 4, count / near.shape[1]]
    strokes = _joined([np.log(size / scale)[None], squash(extent / scale), extent / size, np.array(measures)], 1, 0)

    window = np.minimum(np.maximum(own + np.arange(-WINDOW, WINDOW + 1), 0), len(own) - 1)
    apart = norm(centre[:, window] - centre[..., None]) > 3 * (size[window] + (size + scale)[:, None])
    window = np.where(apart, own, window)
    theirs, mine = np.concatenate([centre, ink[:, 0], ink[:, -1]]), np.concatenate([centre, ink[:, -1], ink[:, 0]])
    ways = squash((theirs[:, window] - mine[..., None]) / scale[:, None])
    steps = _joined([ways, np.array([_log_ratio(size[window], size[:, None]), window == own], np.float32)], 1, 2, 0)

    pairs = _pair_features(ink, near, np.concatenate([low, high]), size, scale, heading)
    return Graph(shapes, strokes, window, steps, near, real, pairs)


def _log_ratio(theirs: Features, mine: Features) -> Features:
    return np.minimum(np.maximum(np.log(theirs / mine), -5), 5)


def _pair_features(
    ink: Features, near: Indices, boxes: Features, size: Features, scale: Features, heading: Features
) -> Features:
    def both(values: Features) -> tuple[Features, Features]:
        return values[..., None].repeat(near.shape[1], axis=-1), values.take(near, axis=-1)

    unit = scale[:, None]
    my_size, their_size = both(size)
    mine, theirs = both(ink[:, COARSE])
    my_ends, their_ends = mine[:, :: len(COARSE) - 1], theirs[:, :: len(COARSE) - 1]
    (to_them, *their_place), (to_me, *my_place) = to_line(my_ends, theirs), to_line(their_ends, mine)
    end_gaps = np.concatenate([norm(to_them), norm(to_me)])
    end_to_end = _flat(norm(my_ends[:, :, None] - their_ends[:, None]))

    my_box, their_box = both(boxes)
    least, most = np.minimum(my_box, their_box), np.maximum(my_box, their_box)
    middle, zoom = ((least[:2] + most[2:]) / 2)[:, None], 3 / (norm(most[2:] - least[:2]) + 0.03 * unit)
    mine, theirs = mine[:, ::2], theirs[:, ::2]
    inner_gap = np.sqrt(_flat(square(mine[:, 1:-1, None] - theirs[:, None, 1:-1])).min(axis=0))
    gap = np.minimum(inner_gap, end_gaps.min(axis=0))[None]
    lengths = np.concatenate([end_gaps, end_to_end, gap, their_box - my_box, least[2:] - most[:2]])

    # Eq. 1 and 2 over the two strokes' directions: the share that differ, and the Euclidean distance.
    my_way, their_way = both(heading[:, COARSE[::2]])
    agreement = my_way[0] * their_way[0] + my_way[1] * their_way[1]
    p_distance = (agreement < 0.7).sum(axis=0, dtype=np.float32) / len(agreement)
    euclidean = np.sqrt(np.maximum(2 - 2 / len(agreement) * agreement.sum(axis=0), 0))

    offset = near - np.arange(len(near))[:, None]
    parts = [
        _flat((mine - middle) * zoom),
        _flat((theirs - middle) * zoom),
        squash(np.concatenate([_flat(to_them), _flat(to_me), lengths]) / unit),
        squash(lengths / np.minimum(my_size, their_size)) * 0.7,
        np.concatenate([np.add(*their_place), np.add(*my_place)]) * (2 / (len(COARSE) - 1)) - 1,
        np.array([_log_ratio(their_size, my_size), p_distance, euclidean]),
        offset == _ORDERS,
        np.abs(offset)[None] <= 8,
    ]
    return _joined(parts, 1, 2, 0)
