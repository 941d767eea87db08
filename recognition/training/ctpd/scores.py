"""CTPD-DL's measures: eq. 2 for points, eq. 3 and 4 for corners, and all-or-nothing for strokes."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from recognition.ctpd.trace import COUNT
from recognition.ink.document import Stroke
from recognition.ink.geometry import points_of

if TYPE_CHECKING:
    from recognition.ctpd.detector import Detector

CORNER_TOLERANCE, TANGENT_TOLERANCE = 0.04, 0.06
"""How far a point may be from the true one, as a share of the arc length."""

HEADS = ("Points right", "Corner precision", "Corner recall", "Corners right", "All-or-nothing")
"""Titles for the fields of `Scores`."""

Labels = Mapping[str, Any]


class Scores(NamedTuple):
    """Percentages. One with nothing to count is 100."""

    points: float
    corner_precision: float
    corner_recall: float
    corners_right: float
    all_or_nothing: float


def matches(true: Sequence[float], found: Sequence[float], tolerance: float) -> int:
    """The most pairs within the tolerance. On a line, pairing from one end is optimal."""
    a, b, count = sorted(true), sorted(found), 0
    while a and b:
        if abs(a[-1] - b[-1]) <= tolerance:
            a.pop()
            b.pop()
            count += 1
        else:
            (a if a[-1] > b[-1] else b).pop()
    return count


def _same(true: Sequence[float], found: Sequence[float], tolerance: float) -> bool:
    return len(true) == len(found) == matches(true, found, tolerance)


def wholly_right(true: Labels, found: Labels) -> bool:
    corners = _same(true["corners"], found["corners"], CORNER_TOLERANCE)
    return corners and _same(true.get("tangents", []), found["tangents"], TANGENT_TOLERANCE)


def _on_line(stroke: Labels) -> set[int]:
    lines = (piece for piece in stroke["primitives"] if piece["kind"] == "line")
    return {point for piece in lines for point in range(round(piece["start"] * COUNT), round(piece["end"] * COUNT))}


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 100.0


def compare(truth: Sequence[Labels], answers: Sequence[Labels]) -> Scores:
    pairs = list(zip(truth, answers, strict=True))
    hits = sum(matches(true["corners"], found["corners"], CORNER_TOLERANCE) for true, found in pairs)
    return Scores(
        percent(sum(COUNT - len(_on_line(true) ^ _on_line(found)) for true, found in pairs), COUNT * len(pairs)),
        percent(hits, sum(len(found["corners"]) for found in answers)),
        percent(hits, sum(len(true["corners"]) for true in truth)),
        percent(sum(_same(true["corners"], found["corners"], CORNER_TOLERANCE) for true, found in pairs), len(pairs)),
        percent(sum(wholly_right(true, found) for true, found in pairs), len(pairs)),
    )


def measure(detector: "Detector", strokes: Sequence[Stroke]) -> Scores:
    return compare(strokes, detector.analyse([points_of(stroke) for stroke in strokes]))
