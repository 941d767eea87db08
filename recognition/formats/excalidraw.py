"""Reading an Excalidraw scene or clipboard: free-draw as ink, and shapes, arrows and text as placed symbols."""

import math
from typing import Any

import numpy as np

from recognition.domains.outlines import BOX, CIRCLE, DIAMOND, FRAME, HEXAGON, PARALLELOGRAM, Outline
from recognition.formats.findings import Findings, number, pen_of
from recognition.formats.graphs import HINT, STYLES
from recognition.formats.shapes_in import Link, Shape, place
from recognition.ink.boxes import Rect
from recognition.ink.document import OTHER, Document, InkError
from recognition.ink.plane import Line, simplify, to_points
from recognition.ink.validate import MAX_POINTS, check_count

Element = dict[str, Any]

DECORATION = "decoration"
"""The hint of a line that is only part of another element's outline."""
LABEL_OF = "sketchwebLabelOf"
"""In the custom data of a text that stands beside its arrow, the id of that."""
FREEDRAW_WIDTH = 4.25
"""A free-draw stroke is this many times as thick as its nominal width."""
CLOSED = 8.0
"""Pixels between the ends of a line that Excalidraw takes for a loop."""

_OUTLINES: dict[str, Outline] = {"rectangle": BOX, "diamond": DIAMOND, "ellipse": CIRCLE, "frame": FRAME}
_EXPORTED = {kind: outline for style in STYLES.values() for kind, outline in style.outlines.items()}
_LINES = ("arrow", "line", "draw")


def owns(value: object) -> bool:
    return isinstance(value, dict) and value.get("type") in ("excalidraw", "excalidraw/clipboard")


def read(scene: dict[str, Any]) -> Document:
    elements = scene.get("elements") or []
    if not isinstance(elements, list):
        raise InkError('The Excalidraw file\'s "elements" must be a list of objects.')
    found = Findings()
    shown = [e for e in elements if isinstance(e, dict) and not e.get("isDeleted") and _hint(e) != DECORATION]
    found.make_room(sum(element.get("type") != "text" for element in shown))
    parts: list[tuple[Element, Shape | Link]] = []
    for element in shown:
        kind = str(element.get("type"))
        if kind == "freedraw":
            _add_stroke(found, element)
        elif kind in _OUTLINES:
            parts.append((element, _shape(element, kind)))
        elif kind in _LINES:
            parts.append((element, _line(element, kind)))
        elif kind not in ("text", "selection"):
            found.skipped[f"{kind} element"] += 1
    named = {str(element.get("id")): part for element, part in parts}
    for element in (element for element in shown if element.get("type") == "text"):
        text = str(element.get("originalText") or element.get("text") or "")
        if owner := named.get(str(element.get("containerId") or _field(element, "customData", LABEL_OF) or "")):
            owner.text = text
        else:
            found.add_text(text, _box(element).centre, note=_hint(element) == OTHER)
    links = [(element, part) for element, part in parts if isinstance(part, Link)]
    for element, link in links:
        link.ends = [named.get(str(_field(element, key, "elementId") or "")) for key in ("startBinding", "endBinding")]
    place([part for _, part in parts if isinstance(part, Shape)], [link for _, link in links], found)
    return found.document()


def _field(element: Element, key: str, inner: str) -> object:
    return value.get(inner) if isinstance(value := element.get(key), dict) else None


def _hint(element: Element) -> str | None:
    return hint if isinstance(hint := _field(element, "customData", HINT), str) else None


def _pair(element: Element, across: str, down: str) -> complex:
    return complex(number(element.get(across), 0), number(element.get(down), 0))


def _turned(points: Line, element: Element) -> Line:
    """An element turns about the middle of its points' box."""
    sound, angle = points[np.isfinite(points)], number(element.get("angle"), 0)
    if not angle or not math.isfinite(angle) or not len(sound):
        return points
    middle = Rect.around(sound.tolist()).centre
    with np.errstate(all="ignore"):
        return (points - middle) * np.exp(1j * angle) + middle


def _box(element: Element) -> Rect:
    corner = _pair(element, "x", "y")
    corners = Rect.around([corner, corner + _pair(element, "width", "height")]).corners
    return Rect.around(_turned(np.array(corners), element).tolist())


def _points(element: Element) -> Line:
    given = element.get("points")
    given = given if isinstance(given, list) else []
    check_count(len(given), MAX_POINTS, "points", "A stroke")
    pairs = (point if isinstance(point, list) and len(point) > 1 else [None, None] for point in given)
    points = np.array([complex(number(pair[0]), number(pair[1])) for pair in pairs], complex)
    with np.errstate(all="ignore"):
        return _turned(points, element) + _pair(element, "x", "y")


def _add_stroke(found: Findings, element: Element) -> None:
    if not len(points := _points(element)):
        return
    pressures = element.get("pressures")
    measured = isinstance(pressures, list) and not element.get("simulatePressure")
    kind = "pen" if _hint(element) != OTHER else "highlighter" if number(element.get("opacity")) < 100 else "note"
    pen = pen_of(element.get("strokeColor"), kind, FREEDRAW_WIDTH * number(element.get("strokeWidth")))
    found.add_stroke(to_points(points), pen, np.array([number(each) for each in pressures or []]) if measured else None)


def _shape(element: Element, kind: str) -> Shape:
    exported = _EXPORTED.get(_hint(element) or "")
    outline = exported if exported and exported.excalidraw == kind else _OUTLINES[kind]
    return Shape(_box(element), outline, str(element.get("name") or ""), _hint(element))


def _line(element: Element, kind: str) -> Shape | Link:
    """Excalidraw has only three shapes, so people draw the others as closed lines."""
    points = _points(element)
    points = points[np.isfinite(points)]
    if kind != "arrow" and len(points) > 4 and abs(points[0] - points[-1]) <= CLOSED:
        box = Rect.around(points.tolist())
        return Shape(box, _likest(points - box.corners[0], box.size))
    # An arrow from before there was a choice of heads has one.
    heads = bool(element.get("startArrowhead")), bool(element.get("endArrowhead", kind == "arrow"))
    return Link(points.tolist(), [], heads, element.get("strokeStyle") in ("dashed", "dotted"), hint=_hint(element))


def _likest(points: Line, size: complex) -> Outline:
    corners = np.array(simplify(points, abs(size) / 40))

    def misfit(outline: Outline) -> float:
        gaps = np.abs(corners[:, None] - np.array(outline.corners(size)))
        return float(gaps.min(axis=0).mean() + gaps.min(axis=1).mean())

    return min((BOX, DIAMOND, PARALLELOGRAM, HEXAGON), key=misfit)
