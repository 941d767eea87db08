"""Reading Xournal++ and Xournal notebooks. Pages are set one under another, as on the screen."""

import math
from xml.etree.ElementTree import Element

import numpy as np

from recognition.domains.tidy.parts import text_size
from recognition.formats.findings import PAGE_GAP, Findings, number, pen_of
from recognition.ink.document import Document
from recognition.ink.validate import MAX_POINTS, check_count

ROOTS = ("xournal", "MrWriter")
_A4_HEIGHT, _USUAL_TYPE = 842.0, 12.0
_NOT_INK = {"image": "image", "teximage": "LaTeX formula"}
_WHITE_OUT = "eraser"
"""It paints over ink that stays in the file, and is kept as a highlighter so that nothing unseen is recognised."""


def read(root: Element) -> Document:
    found, top = Findings(), 0.0
    found.make_room(sum(bool(stroke.text and stroke.text.strip()) for stroke in root.iter("stroke")))
    for page in root.iter("page"):
        for element in page.iterfind("layer/*"):
            if element.tag == "stroke" and element.text and not element.text.isspace():
                _add_stroke(found, element, top)
            elif element.tag in ("text", "link") and element.text:
                size = _first(element, "size", _USUAL_TYPE) * text_size(element.text.split("\n"))
                found.add_text(element.text, complex(_first(element, "x"), top + _first(element, "y")) + size / 2)
            elif element.tag in _NOT_INK:
                found.skipped[_NOT_INK[element.tag]] += 1
        if any(background.get("type") in ("pdf", "pixmap") for background in page.iterfind("background")):
            found.skipped["page background"] += 1
        top += _first(page, "height", _A4_HEIGHT) + PAGE_GAP
    return found.document()


def _add_stroke(found: Findings, element: Element, top: float) -> None:
    # Xournal wrote decimal commas in locales that have them.
    words = (element.text or "").replace(",", ".").split()
    check_count(len(words) // 2, MAX_POINTS, "points", f"Stroke {len(found.strokes)}")
    points = np.array([number(word) for word in words] + [np.nan] * (len(words) % 2)).reshape(-1, 2) + np.array(
        [0, top]
    )
    tool = element.get("tool", "pen").replace(_WHITE_OUT, "highlighter")
    found.add_stroke(points, pen_of(element.get("color"), tool, _first(element, "width")))


def _first(element: Element, key: str, otherwise: float = np.nan) -> float:
    value = number(next(iter(element.get(key, "").replace(",", ".").split(maxsplit=1)), None))
    return value if math.isfinite(value) else otherwise
