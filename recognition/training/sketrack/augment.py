"""Variations on a labelled drawing. `restyle` changes how the pen moved, and is slow; `vary` is quick."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from recognition.ink.document import OTHER, TEXT, Document, Symbol
from recognition.ink.geometry import Points, cut, length, points_of, resample, stroke_of
from recognition.sketrack.neighbours import SAMPLES, Indices, Samples, normalise, sample
from recognition.training.sketrack.examples import UNKNOWN, Example

OUTLINES = ("process", "data", "decision", "terminator", "preparation", "document")
SKIMMED = 0.65
"""The share of flowcharts whose nodes keep only a few strokes of their writing."""


def restyle(document: Document, rng: Generator) -> Document:
    """The drawing with the pen lifted in other places, and perhaps from a coarser device."""
    lines = [points_of(stroke) for stroke in document["strokes"]]
    if any("spans" in symbol for symbol in document["symbols"]):
        return document
    size = float(np.median([np.linalg.norm(np.ptp(line, axis=0)) for line in lines])) or 1.0
    pieces = [[line] for line in lines]
    joining, breaking = rng.choice([0, 0, 0.5, 1.0]), rng.choice([0, 0, 0.04, 0.15])
    rolling = rng.choice([0, 0, 0.15, 0.6])
    for symbol in document["symbols"]:
        if symbol["kind"] != TEXT and not symbol.get("dashed"):
            _lift_elsewhere(symbol, pieces, joining, breaking, rng)
        drawn = [row for row in symbol["strokes"] for _ in pieces[row]]
        if symbol["kind"] in OUTLINES and len(drawn) == 1 and rng.random() < rolling:
            pieces[drawn[0]] = [_begun_elsewhere(pieces[drawn[0]][0], rng)]
    lines = [line for piece in pieces for line in piece]
    first = np.cumsum([0, *map(len, pieces)]).tolist()
    style = rng.random()
    if style < 0.15:
        pixel = size / rng.uniform(12, 50)
        lines = [np.round(line / pixel) * pixel for line in lines]
    elif style < 0.3:
        step = size / rng.uniform(4, 12)
        lines = [resample(line, int(np.clip(length(line) / step, 7, 60))) for line in lines]
    symbols: list[Symbol] = [
        {**symbol, "strokes": [new for old in symbol["strokes"] for new in range(first[old], first[old + 1])]}
        for symbol in document["symbols"]
    ]
    return {**document, "strokes": [stroke_of(line, 5) for line in lines], "symbols": symbols}


def _lift_elsewhere(
    symbol: Symbol, pieces: list[list[Points]], joining: float, breaking: float, rng: Generator
) -> None:
    rows = sorted(symbol["strokes"])
    if symbol["kind"] in OUTLINES:
        for row in rows[1:]:
            head, line = pieces[rows[0]][0], pieces[row][0]
            ways = [(a, b) for a in (head, head[::-1]) for b in (line, line[::-1])]
            a, b = min(ways, key=lambda way: float(np.linalg.norm(way[0][-1] - way[1][0])))
            if rng.random() < joining and np.linalg.norm(a[-1] - b[0]) < 0.12 * min(length(a), length(b)):
                pieces[rows[0]], pieces[row] = [np.vstack([a, b])], []
    for row in rows:
        if pieces[row] and rng.random() < breaking:
            place, slip = rng.uniform(0.25, 0.75), rng.uniform(-0.02, 0.02)
            pieces[row] = [cut(pieces[row][0], 0, place), cut(pieces[row][0], place + slip, 1)]


def _begun_elsewhere(line: Points, rng: Generator) -> Points:
    """Most people begin a box at a corner and an oval at its top, which must not be how the two are told apart."""
    even = resample(line, 120)
    gaps = np.linalg.norm(even[:12, None] - even[-20:], axis=2)
    first, last = np.unravel_index(gaps.argmin(), gaps.shape)
    if gaps.min() > 0.04 * length(line):
        return line
    ring = np.roll(even[first : last + 101], rng.integers(100), axis=0)
    return np.tile(ring, (2, 1))[: len(ring) + rng.integers(-2, 7)]


def vary(example: Example, kinds: list[str], rng: Generator) -> Example:
    """Part or all of the drawing, distorted, in another order and with strokes reversed."""
    writing = example.kind == kinds.index(TEXT)
    group = np.where(example.symbol >= 0, example.symbol, example.symbol.max() + 1 + np.arange(len(example)))
    example = replace(example, samples=_distort(example.samples, group, writing, example.domain, rng))
    if rng.random() < 0.6:
        example = _reverse(example, ~writing & (rng.random(len(example)) < rng.choice([0.15, 0.3, 0.5, 0.5])))
    order = _part(group, writing, _reorder(group, writing, rng), rng)
    if example.domain == "flowchart" and rng.random() < SKIMMED:
        order = _skimmed(example, order, rng)
    # Part of a final state is a state, and part of a NAND an AND, so an unfinished symbol's kind is not taught.
    unfinished = (np.bincount(group[order], minlength=group.max() + 1) < np.bincount(group))[group]
    keeps_kind = writing | (example.kind == kinds.index(OTHER)) | (example.target != UNKNOWN)
    kind = np.where(unfinished & ~keeps_kind, UNKNOWN, example.kind)
    heads, dashed = (np.where(unfinished, UNKNOWN, style) for style in (example.heads, example.dashed))
    return replace(example, kind=kind, heads=heads, dashed=dashed).rows(order)


def _distort(samples: Samples, group: Indices, writing: np.ndarray, domain: str, rng: Generator) -> Samples:
    count, groups = len(samples), group.max() + 1
    points = samples[..., 0] + 1j * samples[..., 1]
    middles = points[:, 8:24].mean(axis=1)
    members = np.maximum(np.bincount(group), 1)
    centres = ((np.bincount(group, middles.real) + 1j * np.bincount(group, middles.imag)) / members)[group, None]
    sizes = np.abs(points - middles[:, None]).max(axis=1, keepdims=True)

    def noise(*shape: int) -> np.ndarray:
        return rng.standard_normal((*shape, 2), dtype=np.float32).view(np.complex64)[..., 0]

    # Labels change size on their own; every stroke slips and bows a little.
    growth = np.exp(rng.normal(-0.05, 0.12) + rng.normal(0, 0.06, groups))[group, None]
    points = np.where(writing[:, None], centres + (points - centres) * growth, points)
    shake = rng.uniform(0, 0.035)
    bows = noise(count, 4) @ _WAVES
    points = points + shake * np.minimum(sizes, 1.5) * (bows + noise(count, 1))

    turned = points
    if rng.random() < 0.3:
        turned, centres_after = _turn(points, centres, domain, rng)
        turned = np.where(writing[:, None], points - centres + centres_after, turned)
    # Shear stays small: it is all that tells a process from data.
    stretch, shear = np.exp(rng.normal(0, 0.13)), rng.normal(0, 0.025 if domain == "flowchart" else 0.07)
    points = (turned.real * stretch + shear * turned.imag + 1j * turned.imag) * np.exp(1j * rng.normal(0, 0.05))
    return np.stack([points.real, points.imag], axis=2).astype(np.float32)


_WAVES = np.array([np.cos(np.linspace(0, np.pi * k, SAMPLES)) / k for k in range(1, 5)], dtype=np.float32)


def _turn(points: np.ndarray, centres: np.ndarray, domain: str, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Mirror or turn the drawing. A flowchart's boxes stay wide."""
    turn = rng.choice([1, -1] if domain == "flowchart" else [1, 1, -1, 1j, -1j])
    if turn == 1 or rng.random() < 0.5:
        points, centres = points.conj(), centres.conj()
    return points * turn, centres * turn


def _reverse(example: Example, chosen: np.ndarray) -> Example:
    return replace(
        example,
        samples=np.where(chosen[:, None, None], example.samples[:, ::-1], example.samples),
        tail=np.where(chosen[:, None], example.tail[:, ::-1], example.tail),
        split=np.where(chosen & (example.split > 0), SAMPLES - 1 - example.split, example.split),
    )


def _reorder(group: Indices, writing: np.ndarray, rng: Generator) -> Indices:
    count, style = len(group), rng.random()
    when = np.arange(count) / count
    if style < 0.3:
        when = rng.random(group.max() + 1)[group] + when * 1e-3
    elif style < 0.38:
        when = when + writing
    elif style < 0.42:
        when = np.where(writing, when, rng.random(count))
    if rng.random() < 0.45:
        when = np.where(rng.random(count) < rng.uniform(0, 0.06), rng.uniform(0.5, 2.5, count), when)
    return np.argsort(when, kind="stable")


def _part(group: Indices, writing: np.ndarray, order: Indices, rng: Generator) -> Indices:
    style, kept = rng.random(), order
    if style < 0.12:
        kept = order[: rng.integers(1, len(order) + 1)]
    elif style < 0.3:
        start = rng.integers(len(order))
        kept = order[np.isin(group[order], group[order[start : start + rng.choice([1, 1, 3, 6, 15])]])]
    if rng.random() < 0.12:
        erased = rng.random(group.max() + 1) < rng.choice([0.3, 1.0])
        kept = kept[~(writing & erased[group])[kept]]
    if rng.random() < 0.25 and len(kept):
        kept = _just_begun(group, kept, rng)
    return kept if len(kept) else order


def _skimmed(example: Example, order: Indices, rng: Generator) -> Indices:
    """Without most of the writing in nodes, but for each label's first strokes. Letters are many, and teach little."""
    in_node = np.isin(example.owner[order], example.symbol[(example.target == UNKNOWN) & (example.symbol >= 0)])
    labels = example.symbol[order]
    earlier = np.tril(labels[:, None] == labels, -1).sum(axis=1)
    return order[~in_node | (earlier < rng.integers(1, 4)) | (rng.random(len(order)) < rng.choice([0, 0.1, 0.3]))]


def _just_begun(group: Indices, order: Indices, rng: Generator) -> Indices:
    """Up to a symbol's first stroke, which must not be taken for an addition to the symbol before it.

    Some earlier symbols are left begun too, and much of the past is dropped, so that a batch has many such moments.
    """
    firsts = np.sort(np.unique(group[order], return_index=True)[1])
    last = rng.integers(len(firsts))
    begun = rng.random(group.max() + 1) < rng.choice([0, 0, 0.15])
    keep = ~begun[group[order]]
    keep[firsts] = True
    keep &= np.isin(group[order], group[order[firsts[max(0, last - rng.choice([2, 4, 8, 50])) : last + 1]]])
    return order[: firsts[last] + 1][keep[: firsts[last] + 1]]


def distorted(document: Document, rng: Generator) -> Document:
    """The drawing stretched, tilted and shaken as `vary` would, but still a document."""
    samples = sample([points_of(stroke) for stroke in document["strokes"]])
    group, writing = np.zeros(len(samples), dtype=np.intp), np.zeros(len(samples), dtype=bool)
    for number, symbol in enumerate(document["symbols"]):
        group[symbol["strokes"]], writing[symbol["strokes"]] = number, symbol["kind"] == TEXT
    lines = _distort(normalise(samples), group, writing, document["domain"], rng).astype(np.float64)
    return {**document, "strokes": [stroke_of(line, 5) for line in lines]}
