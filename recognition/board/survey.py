"""The board's network over one page, redoing only what changed since the page was last seen.

The answer never depends on what was kept: it is that of a first sight, up to rounding.
"""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from cachetools import TTLCache
from torch import Tensor, nn

from recognition.board.features import (
    NEIGHBOURS,
    PAIR_FEATURES,
    SAMPLES,
    STROKE_FEATURES,
    Samples,
    boxes_of,
    order_offsets,
    pair_features,
    sample,
    stroke_features,
)
from recognition.board.neighbours import SHORTLIST, Flags, Indices, keys_of, shortlists
from recognition.board.network import BoardNetwork, Heads, padding_of
from recognition.ink.geometry import Floats, Points
from recognition.ink.inference import Inference
from recognition.ink.planar import Features

KEPT_STROKES = 10_000
"""Surveys are kept for this many strokes in all, at about 4.5 kB each."""
KEPT_SECONDS = 120
"""The survey of a page that nobody draws on is dropped after this long."""
MOST_NEW = 64
"""With more new strokes than this, a page is surveyed afresh."""
BATCH = 512
"""Strokes that go through a step together, which bounds its memory."""
QUICK_ROWS = 4 * BATCH


@dataclass(frozen=True)
class Survey:
    """Each array has a row for each stroke. `strokes` and `links` are the network's outputs."""

    keys: Indices
    samples: Samples
    boxes: Floats
    listed: Indices
    worst: Floats
    near: Indices
    pairs: Features
    states: Features
    """(strokes, layers + 1, width)"""
    strokes: Features
    links: Features

    def __len__(self) -> int:
        return len(self.keys)


def _zeros(*shape: int) -> Features:
    return np.zeros((2, *shape), np.float32)


def _embedded(network: nn.Module, features: Tensor) -> list[Tensor]:
    return [network(features)]


def _next_states(layer: nn.Module, states: Tensor, rows: Tensor, near: Tensor, pairs: Tensor) -> list[Tensor]:
    return [layer(states, rows, near, pairs, padding_of(rows, near))]


def _batches(rows: Indices) -> list[Indices]:
    return [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]


class Surveyor:
    """Not safe across threads. The network is so small that it stays on the CPU."""

    def __init__(self, network: BoardNetwork) -> None:
        self.network, config = network, network.config
        rows, near = np.zeros(2, np.intp), np.zeros((2, NEIGHBOURS), np.intp)
        step = _zeros(config["width"]), rows, near, _zeros(NEIGHBOURS, config["pair_width"])
        self._shape = Inference(network.shape, _embedded, [_zeros(STROKE_FEATURES)], QUICK_ROWS)
        self._pair = Inference(network.pair, _embedded, [_zeros(NEIGHBOURS, PAIR_FEATURES)], QUICK_ROWS)
        layers = [Inference(layer, _next_states, step, QUICK_ROWS) for layer in network.layers]
        self._heads = Inference(network.heads, Heads.forward, step, QUICK_ROWS)
        self._steps: list[Inference] = [*layers, self._heads]
        self.inferences: list[Inference] = [self._shape, self._pair, *self._steps]
        self._kept: TTLCache[tuple[int, int], Survey] = TTLCache(KEPT_STROKES, KEPT_SECONDS, getsizeof=len)

    @classmethod
    def load(cls, path: Path) -> "Surveyor":
        return cls(BoardNetwork.load(path))

    def forget(self) -> None:
        self._kept.clear()

    def survey(self, lines: list[Points], keys: list[int], placed: Flags) -> Survey:
        """Of at least one stroke, with the `key_of` each. `placed` marks the stand-ins, which come last."""
        names = np.array(keys) ^ placed
        earlier = self._earlier(set(names.tolist()))
        old = _old_rows(earlier, names) if earlier else np.full(len(names), -1)
        if earlier is None or (old < 0).sum() > MOST_NEW:
            earlier, old = self._blank(), np.full(len(names), -1)
        # Ink of no size, or of sizes too unlike for 32 bits, gives features that are not finite.
        with np.errstate(all="ignore"):
            survey = self._updated(earlier, old, lines, names, placed)
        if len(survey) <= KEPT_STROKES:
            self._kept[int(names[0]), int(names[max((~placed).sum() - 1, 0)])] = survey
        return survey

    def _earlier(self, names: set[int]) -> Survey | None:
        """The survey that this page grew from, which it replaces, or else one that begins with a stroke of it."""
        related = [(first, last) for first, last in self._kept if first in names or last in names]
        if grown := [key for key in related if key[1] in names]:
            return self._kept.pop(grown[-1])
        return self._kept[related[-1]] if related else None

    def _blank(self) -> Survey:
        config = self.network.config
        shapes: list[tuple[tuple[int, ...], type]] = [
            ((), np.intp),
            ((SAMPLES,), complex),
            ((4,), float),
            ((SHORTLIST,), np.intp),
            ((), float),
            ((NEIGHBOURS,), np.intp),
            ((NEIGHBOURS, config["pair_width"]), np.float32),
            ((config["layers"] + 1, config["width"]), np.float32),
            ((2 + len(config["notations"]),), np.float32),
            ((NEIGHBOURS, 2), np.float32),
        ]
        return Survey(*(np.zeros((1, *shape), dtype=dtype) for shape, dtype in shapes))

    def _updated(self, earlier: Survey, old: Indices, lines: list[Points], names: Indices, placed: Flags) -> Survey:
        """`old` has each stroke's row in `earlier`, or -1."""
        survey = Survey(*(getattr(earlier, field.name)[old] for field in fields(Survey)))
        everyone, new, stale = np.arange(len(old)), np.flatnonzero(old < 0), old < 0
        moved = np.full(len(earlier), -1)
        moved[old[~stale]] = everyone[~stale]
        offsets = order_offsets(survey.near, old)
        survey.keys[:], survey.listed[:], survey.near[:] = names, moved[survey.listed], moved[survey.near]
        for rows in _batches(new):
            samples = survey.samples[rows] = sample([lines[row] for row in rows])
            survey.boxes[rows] = boxes_of(samples)
            [survey.states[rows, 0]] = self._shape(_finite(stroke_features(samples, placed[rows])))
        if not stale.all():
            stale |= (survey.listed < 0).any(axis=1) | (order_offsets(survey.near, everyone) != offsets).any(axis=1)
            stale |= keys_of(survey.boxes, everyone, new).min(axis=1, initial=np.inf) < survey.worst
        lists = shortlists(survey.boxes, everyone[stale])
        survey.listed[stale], survey.worst[stale] = lists.listed, lists.worst
        for rows in _batches(everyone[stale]):
            survey.near[rows], pairs = pair_features(survey.samples, survey.boxes, rows, survey.listed[rows])
            [survey.pairs[rows]] = self._pair(_finite(pairs))
        self._spread(survey, stale)
        return survey

    def _spread(self, survey: Survey, stale: Flags) -> None:
        """Each layer is run for the strokes that changed, and for those that see one that did."""
        for depth, step in enumerate(self._steps):
            if depth:
                stale = stale | stale[survey.near].any(axis=1)
            for rows in _batches(np.flatnonzero(stale)):
                seen = np.zeros(len(survey), dtype=bool)
                seen[rows] = seen[survey.near[rows]] = True
                local = np.cumsum(seen) - 1
                outputs = step(survey.states[seen, depth], local[rows], local[survey.near[rows]], survey.pairs[rows])
                if step is self._heads:
                    survey.strokes[rows], survey.links[rows] = outputs
                else:
                    [survey.states[rows, depth + 1]] = outputs


def _finite(features: Features) -> Features:
    features[~np.isfinite(features)] = 0
    return features


def _old_rows(earlier: Survey, names: Indices) -> Indices:
    """A stroke that is there twice is new the second time."""
    rows = dict(zip(earlier.keys.tolist(), range(len(earlier)), strict=True))
    return np.array([rows.pop(name, -1) for name in names.tolist()])
