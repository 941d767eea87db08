"""Small real strokes, labelled by the gate that they are part of.

A gate in its usual number of strokes says what each one is: the shorter stroke of an AND is a line, and every stroke
of an OR drawn in three is an arc. Such strokes are some 30 pixels long, so their hooks are large.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from recognition.ctpd.carriers import circle_through
from recognition.ctpd.trace import PLACES, Trace
from recognition.ink.document import Document, Stroke
from recognition.ink.geometry import points_of

SOURCES = tuple(f"circuits/{name}" for name in ("homework", "single-gates", "gate-study", "gate-sheets"))
PARTS: dict[tuple[str, int], tuple[str, ...]] = {
    ("and", 2): ("line",),
    ("or", 2): ("arc",),
    ("or", 3): ("arc",) * 3,
    ("xor", 3): ("arc",) * 2,
    ("xor", 4): ("arc",) * 4,
    ("not", 2): ("line", "vee"),
    ("not", 3): ("line",) * 3,
}
"""By a gate's body and its number of strokes: what they are, shortest first. One that is left out may be anything."""
BUBBLED = {"nand": "and", "nor": "or", "xnor": "xor", "not": "not", "bubble": ""}
HOOK = 0.14
"""The share of a stroke at each end that is not looked at when its label is checked."""
STRAIGHT, BOWED, OFF_CIRCLE = 0.04, 0.05, 0.05
"""Shares of the chord: the most that a line leaves it, the least that an arc does, and how far that is from round."""
ROUND = 0.1
"""How far a bubble may be from a circle, as a share of its size."""
OGEE = math.radians(10), math.radians(50)
"""An arc that bends back by an angle between these has a true inflection. A sharper bend is a hook."""
LEAST_POINTS = 6


def with_gate_strokes(strokes: Sequence[Document], circuits: Iterable[Document]) -> list[Document]:
    """The gate study's writer `gs-N` is the strokes' `hmc-N`. One who is not among `strokes` may be a test writer."""
    known = {document.get("writer", "").replace("hmc-", "gs-") for document in strokes}
    safe = (d for d in circuits if not (writer := d.get("writer", "")).startswith("gs-") or writer in known)
    return [*strokes, *gate_strokes(safe)]


def gate_strokes(documents: Iterable[Document]) -> list[Document]:
    """A document for each stroke whose shape bears out what its gate says of it."""
    return [
        {"writer": document.get("writer", ""), "domain": "shapes", "strokes": [labelled]}
        for document in documents
        for symbol in document.get("symbols", [])
        for part, stroke in _parts(symbol["kind"], [document["strokes"][index] for index in symbol["strokes"]])
        if (labelled := _labelled(part, stroke))
    ]


def _parts(kind: str, strokes: list[Stroke]) -> Iterator[tuple[str, Stroke]]:
    if not strokes or (kind not in BUBBLED and (kind, len(strokes)) not in PARTS):
        return
    if kind in BUBBLED:
        bubble, *strokes = sorted(strokes, key=lambda stroke: Trace.of(points_of(stroke)).size)
        yield "bubble", bubble
    by_length = sorted(strokes, key=lambda stroke: (trace := Trace.of(points_of(stroke))).length * trace.size)
    yield from zip(PARTS.get((BUBBLED.get(kind, kind), len(strokes)), ()), by_length, strict=False)


def _labelled(part: str, stroke: Stroke) -> Stroke | None:
    trace = Trace.of(points_of(stroke))
    if len(trace.points) < LEAST_POINTS or not trace.size:
        return None
    cuts = [0.0, 1.0]
    if part == "vee":
        ink = trace.at(PLACES)
        cuts.insert(1, float(PLACES[(np.abs(ink - ink[0]) + np.abs(ink - ink[-1])).argmax()]))
    spans = list(pairwise(cuts))
    if not all(end - start > 2 * HOOK and _is(part, trace, start, end) for start, end in spans):
        return None
    kind = "curve" if part in ("arc", "bubble") else "line"
    return {
        "x": stroke["x"],
        "y": stroke["y"],
        "corners": cuts[1:-1],
        "tangents": [],
        "primitives": [{"kind": kind, "start": start, "end": end} for start, end in spans],
    }


def _is(part: str, trace: Trace, start: float, end: float) -> bool:
    ink = trace.at(start + (end - start) * np.linspace(HOOK, 1 - HOOK, 24))
    circle, chord = circle_through(ink.tolist()), complex(ink[-1] - ink[0])
    off, length = max(map(circle.distance, ink.tolist())), (end - start) * trace.length * (1 - 2 * HOOK)
    if part == "bubble":
        return trace.length > 2.2 and off < ROUND
    if abs(chord) < 0.7 * length:
        return False
    bow = float(np.abs(((ink - ink[0]) / chord).imag).max())
    if part != "arc":
        return bow < STRAIGHT and abs(chord) > 0.95 * length
    chords = np.diff(trace.at(np.linspace(0.02, 0.98, 9)))
    turns = np.angle(chords[1:] * chords[:-1].conj())
    back = -turns * np.sign(turns[1:-1].sum())
    return bow > BOWED and off < OFF_CIRCLE * abs(chord) and not ((OGEE[0] < back) & (back < OGEE[1])).any()
