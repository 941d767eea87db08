"""Reading the free-draw elements of an Excalidraw scene or clipboard."""

import math
from collections import Counter
from typing import Any

import numpy as np

from recognition.formats.leftovers import document_of
from recognition.ink.document import Document, InkError, Stroke
from recognition.ink.geometry import points_of
from recognition.ink.validate import MAX_POINTS, MAX_STROKES, check_count, clean_stroke


def owns(value: object) -> bool:
    return isinstance(value, dict) and value.get("type") in ("excalidraw", "excalidraw/clipboard")


def read(scene: dict[str, Any]) -> Document:
    elements = scene.get("elements")
    if not isinstance(elements, list) or not all(isinstance(element, dict) for element in elements):
        raise InkError('The Excalidraw file\'s "elements" must be a list of objects.')
    shown = [element for element in elements if not element.get("isDeleted")]
    drawn = [element for element in shown if element.get("type") == "freedraw" and element.get("points")]
    check_count(len(drawn), MAX_STROKES, "strokes", "The drawing")
    for place, element in enumerate(drawn):
        if isinstance(element["points"], list):
            check_count(len(element["points"]), MAX_POINTS, "points", f"Stroke {place}")
    skipped = Counter(f"{element.get('type')} element" for element in shown if element.get("type") != "freedraw")
    return document_of([_stroke(element, f"Stroke {place}") for place, element in enumerate(drawn)], skipped)


def _stroke(element: dict[str, Any], what: str) -> Stroke:
    try:
        x, y = ([point[axis] for point in element["points"]] for axis in (0, 1))
        left, top, angle = (float(element.get(key) or 0) for key in ("x", "y", "angle"))
        cos, sin = math.cos(angle), math.sin(angle)
    except (TypeError, ValueError, LookupError, OverflowError):
        raise InkError(f"{what} must have numbers for x, y and angle, and pairs of numbers for points.") from None
    points = points_of(clean_stroke({"x": x, "y": y}, what))
    if angle:
        # An element turns about the middle of its points' box.
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        points = (points - middle) @ np.array([[cos, sin], [-sin, cos]]) + middle
    stroke: Stroke = {"x": (points[:, 0] + left).tolist(), "y": (points[:, 1] + top).tolist()}
    pressures = element.get("pressures")
    if not element.get("simulatePressure") and isinstance(pressures, list) and len(pressures) == len(x):
        stroke["pressure"] = pressures
    return stroke
