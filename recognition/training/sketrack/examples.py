"""A labelled drawing as the arrays that the encoder is trained on."""

from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from recognition.ink.document import Document
from recognition.ink.geometry import points_of
from recognition.sketrack.neighbours import PLACES, Indices, Samples, normalise, sample

UNKNOWN, NOTHING = -1, -2
WIRE = "wire"


@dataclass(frozen=True)
class Example:
    """One row a stroke. Symbols are numbered; UNKNOWN takes no part in the loss."""

    domain: str
    samples: Samples
    kind: Indices
    symbol: Indices
    source: Indices
    target: Indices
    owner: Indices
    tail: NDArray[np.intp]  # (n, 2): 1 where the stroke's start, or end, is an arrow's tail
    split: Indices  # the sample at which the stroke passes to another symbol, or 0
    heads: Indices  # of the stroke's arrow
    dashed: Indices

    def __len__(self) -> int:
        return len(self.kind)

    def rows(self, chosen: Indices) -> "Example":
        return replace(self, **{field.name: getattr(self, field.name)[chosen] for field in fields(self)[1:]})


def make_example(document: Document, kinds: list[str]) -> Example:
    samples = normalise(sample([points_of(stroke) for stroke in document["strokes"]]))
    count = len(samples)
    kind, symbol, source, target, owner, heads, dashed = np.full((7, count), UNKNOWN)
    tail, split = np.full((count, 2), UNKNOWN), np.zeros(count, dtype=np.intp)
    symbols = document["symbols"]
    number = {s["id"]: place for place, s in enumerate(symbols)}
    for place, s in enumerate(symbols):
        rows = s["strokes"]
        if not rows:
            continue
        kind[rows] = kinds.index(s["kind"])
        # People do not agree on where one wire ends, so each stroke of wire stands alone.
        symbol[rows] = len(symbols) + np.array(rows) if s["kind"] == WIRE else place
        if not {"source", "target", "heads", "dashed"}.isdisjoint(s):
            heads[rows], dashed[rows] = s.get("heads", 1), s.get("dashed", False)
        if "source" in s or "target" in s:
            source[rows], target[rows] = (
                number.get(s.get("source", ""), NOTHING),
                number.get(s.get("target", ""), NOTHING),
            )
            ends: list[list[int]] = [
                symbols[n[rows[0]]]["strokes"] if n[rows[0]] >= 0 else [] for n in (source, target)
            ]
            tail[rows] = _tail(samples, rows, *ends)
            if s.get("heads", 1) != 1 and all(ends):
                tail[rows] = np.maximum(tail[rows], _tail(samples, rows, *ends[::-1]))
        if "owner" in s:
            owner[rows] = number.get(s["owner"], UNKNOWN)
        elif document["domain"] != "circuit":
            owner[rows] = NOTHING
    for span in (span for s in symbols for span in s.get("spans", []) if span["start"] > 0):
        row = span["stroke"]
        split[row] = np.clip(np.abs(PLACES - span["start"]).argmin(), 1, len(PLACES) - 2)
        kind[row] = symbol[row] = source[row] = target[row] = tail[row] = heads[row] = dashed[row] = UNKNOWN
    return Example(document["domain"], samples, kind, symbol, source, target, owner, tail, split, heads, dashed)


def _tail(samples: Samples, rows: list[int], source: list[int], target: list[int]) -> NDArray[np.intp]:
    """The stroke end nearest to the source or, with none, furthest from the target. A loop tells nothing."""
    marks = np.zeros((len(rows), 2), dtype=np.intp)
    if source == target:
        return marks + UNKNOWN
    ends = samples[rows][:, [0, -1]]
    gaps = np.linalg.norm(ends[:, :, None] - samples[source or target].reshape(-1, 2), axis=3).min(axis=2)
    marks.flat[gaps.argmin() if source else gaps.argmax()] = 1
    return marks
