"""The shaft of an arrow that has no `path`, as in labelled files that did not come from the recogniser."""

from recognition.ink.boxes import Rect
from recognition.ink.plane import Polyline, dot, length, simplify, unit_vector

_HEAD = 30.0
"""Pixels. A stroke that spans less is taken for part of the head."""


def shaft_of(strokes: list[Polyline], source: Rect | None, target: Rect | None) -> Polyline:
    """From tail to head. The boxes are those of the arrow's nodes."""
    spans = [abs(Rect.around(stroke).size) for stroke in strokes]
    ordered = [stroke for _, stroke in sorted(zip(spans, strokes, strict=True), key=lambda item: -item[0])][:12]
    shaft, rest = ordered[0], ordered[1:]
    if source and target and rest and abs(Rect.around(shaft).size) < 2 * _HEAD:
        # A short arrow's head may be larger than its shaft.
        shaft = min(ordered, key=lambda stroke: min(_gap(stroke, source, target), _gap(stroke[::-1], source, target)))
        rest = [stroke for stroke in ordered if stroke is not shaft]
    while rest:
        joins = [
            (abs(first[-1] - second[0]), index, first, second)
            for index, stroke in enumerate(rest)
            if abs(stroke[-1] - stroke[0]) > max(_HEAD, length(stroke) / 2)
            for first in (shaft, shaft[::-1])
            for second in (stroke, stroke[::-1])
        ]
        gap, index, first, second = min(joins, key=lambda join: join[0], default=(_HEAD, 0, [], []))
        if gap >= _HEAD:
            break
        shaft = first + second
        del rest[index]
    if source != target:
        backwards = _gap(shaft[::-1], source, target) < _gap(shaft, source, target)
    else:
        head = Rect.around(rest[0]).centre if rest else shaft[-1]
        backwards = abs(head - shaft[0]) < abs(head - shaft[-1])
    return _without_barbs(_without_barbs(shaft)[::-1])[:: 1 if backwards else -1]


def _gap(line: Polyline, source: Rect | None, target: Rect | None) -> float:
    return (source.distance(line[0]) if source else 0) + (target.distance(line[-1]) if target else 0)


def _without_barbs(line: Polyline) -> Polyline:
    """Cut where the pen first turns back near the end, as it does to draw a head without lifting."""
    corners = simplify(line, 2.5)
    reach = min(1.5 * _HEAD, 0.7 * abs(Rect.around(line).size))
    for index in range(1, len(corners) - 1):
        before, here, after = corners[index - 1 : index + 2]
        if dot(unit_vector(here - before), unit_vector(after - here)) < -0.2 and all(
            abs(p - here) < reach for p in corners[index:]
        ):
            return corners[: index + 1]
    return corners
