"""Labelled strokes, real and simulated, and their form as training examples."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d

from recognition.ctpd.merge import ANTICLOCKWISE, CLOCKWISE, LINE
from recognition.ctpd.straw import straws, walk
from recognition.ctpd.trace import COUNT, LAST, PLACES, Path, Trace
from recognition.ink.document import Document, Stroke
from recognition.ink.geometry import Floats, points_of
from recognition.training.ctpd.chains import random_chain
from recognition.training.ctpd.hand import Hand

SPREAD = 0.7
"""Standard deviation of a corner's weight, in points."""
CANDIDATE_REACH = 5
INDEX = np.arange(COUNT)

Arrays = tuple[np.ndarray, ...]
"""The fields of `Examples`."""


def labelled_strokes(documents: Iterable[Document]) -> list[Stroke]:
    """The strokes that say where their corners are and which parts are lines. Dots teach nothing."""
    strokes = (stroke for document in documents for stroke in document["strokes"])
    return [s for s in strokes if "corners" in s and s.get("primitives") and Trace.of(points_of(s)).size]


def balanced(documents: Iterable[Document]) -> list[Stroke]:
    """The labelled strokes, with those of the less prolific writers repeated, so that no one hand is all there is."""
    by_writer: dict[str, list[Stroke]] = defaultdict(list)
    for document in documents:
        by_writer[document.get("writer", "")] += labelled_strokes([document])
    most = max(map(len, by_writer.values()), default=0)
    return [s for own in by_writer.values() if own for s in own * min(round(math.sqrt(most / len(own))), 4)]


def simulated_stroke(hand: Hand) -> Stroke:
    chain = random_chain(hand.rng)
    points, cuts = hand.draw(chain)
    joints = list(zip(cuts[1:], chain.links[1:], strict=False))
    return {
        "x": points.real.tolist(),
        "y": points.imag.tolist(),
        "corners": [cut for cut, link in joints if link.kink],
        "tangents": [cut for cut, link in joints if not link.kink],
        "primitives": [
            {"kind": "curve" if link.bend else "line", "start": start, "end": end}
            for link, (start, end) in zip(chain.links, pairwise(cuts), strict=True)
        ],
    }


def varied(stroke: Stroke, hand: Hand) -> Stroke:
    """A real stroke as it might also have been: stretched, turned, cut short, or taken by a coarser device."""
    rng = hand.rng
    trace = Trace.of(points_of(stroke))
    points, places = trace.points / trace.length, trace.fractions
    cuts = [primitive["start"] for primitive in stroke["primitives"][1:]]
    keep = np.ones(len(points), dtype=bool)
    if len(cuts) > 1 and rng.random() < 0.25:
        # A cut is made at a joint, which leaves a bit of the corner as a natural hook.
        keep = places >= cuts[0] if rng.random() < 0.5 else places <= cuts[-1]
    if keep.sum() > (40 if cuts else 12) * (stride := rng.choice([1, 1, 2, 3, 5])):
        keep[1:-1] &= np.arange(1, len(points) - 1) % stride == 0
    if keep.sum() < 8:
        return stroke
    points, places = points[keep], places[keep]
    if rng.random() < 0.3 and len(points) > 30:
        # A faster hand, or a device that smooths.
        points = gaussian_filter1d(points, rng.uniform(0.003, 0.012) * len(points), mode="nearest")
    squash, warp, turn = np.exp(1j * hand.noise.uniform(0, math.tau, 3)).tolist()
    points = points - points.mean()
    points = turn * (points + rng.uniform(0, 0.17) * squash * points.conj() + rng.uniform(0, 0.3) * warp * points**2)
    if keep[0] and keep[-1] and rng.random() < 0.5:
        points, places = hand.hook(points, places, len(cuts) + 1)
    if rng.random() < 0.3:
        points = hand.digitise(points, rng.lognormvariate(6, 0.6), len(cuts) + 2)
    along = np.concatenate([[0], np.abs(np.diff(points)).cumsum()])
    if not along[-1]:
        return stroke

    def moved(fractions: Sequence[float]) -> list[float]:
        return (np.interp(fractions, places, along) / along[-1]).tolist()

    def inner(fractions: Sequence[float]) -> list[float]:
        return [place for place in moved(fractions) if 0.015 < place < 0.985]

    pieces = [piece for piece in stroke["primitives"] if piece["end"] > places[0] and piece["start"] < places[-1]]
    ends = [0.0, *moved([piece["start"] for piece in pieces[1:]]), 1.0]
    return {
        "x": points.real.tolist(),
        "y": points.imag.tolist(),
        "corners": inner(stroke["corners"]),
        "tangents": inner(stroke.get("tangents", [])),
        "primitives": [{"kind": piece["kind"], "start": ends[i], "end": ends[i + 1]} for i, piece in enumerate(pieces)],
    }


def as_arrays(strokes: Sequence[Stroke]) -> Arrays:
    paths = np.array([Trace.of(points_of(stroke)).resampled() for stroke in strokes]).reshape(-1, COUNT)
    kinds, candidates = np.zeros((2, *paths.shape), dtype=np.int8)
    corners = np.zeros(paths.shape, dtype=np.float16)
    for row, (stroke, values) in enumerate(zip(strokes, straws(paths).tolist(), strict=True)):
        for piece in stroke["primitives"]:
            inside = (piece["start"] <= PLACES) & (piece["end"] >= PLACES)
            kinds[row, inside] = LINE if piece["kind"] == "line" else _way(paths[row, inside])
        found = walk(values)
        candidates[row, found] = 1
        if stroke["corners"]:
            places = np.array(stroke["corners"]) * LAST
            weights = np.exp(-0.5 * ((INDEX - places[:, None]) / SPREAD) ** 2)
            corners[row] = (weights / weights.sum(1, keepdims=True)).sum(0).clip(max=1)
            for place in places.tolist():
                nearest = min(found, key=lambda index: abs(index - place), default=-COUNT)
                if abs(nearest - place) <= CANDIDATE_REACH:
                    candidates[row, nearest] = 2
    return paths.astype(np.complex64), kinds, corners, candidates


def _way(points: Path) -> int:
    """Which way a curve turns, by the area that short chords cut off; hooks and jitter hardly count in that."""
    reach = max(len(points) // 6, 1)
    before, after = points[reach:-reach] - points[: -2 * reach], points[2 * reach :] - points[reach:-reach]
    return CLOCKWISE if (after * before.conj()).imag.sum() > 0 else ANTICLOCKWISE


def make_arrays(seed: int, count: int, real: Sequence[Stroke], real_share: float, wobble: Floats) -> Arrays:
    """`count` examples, of which `real_share` are variations of the real strokes and the rest simulated."""
    hand = Hand(seed, wobble)
    real_count = round(count * real_share) if real else 0
    strokes = [varied(stroke, hand) for stroke in hand.rng.choices(real, k=real_count)] if real_count else []
    return as_arrays(strokes + [simulated_stroke(hand) for _ in range(count - real_count)])
