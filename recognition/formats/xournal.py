"""Reading Xournal++ and Xournal notebooks. Pages are set one under another, as on the screen."""

from collections import Counter
from xml.etree.ElementTree import Element

from recognition.formats.leftovers import document_of
from recognition.ink.document import OTHER, Correction, Document, InkError, Stroke
from recognition.ink.validate import MAX_POINTS, MAX_STROKES, check_count

ROOTS = ("xournal", "MrWriter")
_PAGE_GAP = 20.0
_NOT_INK = {"text": "typed text", "image": "image", "teximage": "LaTeX formula", "link": "link"}


def read(root: Element) -> Document:
    """Highlighter and white-out strokes are kept, as notes, so that they are never taken for symbols."""
    drawn: list[tuple[str, float]] = []
    notes: list[Correction] = []
    skipped: Counter[str] = Counter()
    top = 0.0
    for number, page in enumerate(root.iter("page"), 1):
        for element in page.iterfind("layer/*"):
            if element.tag == "stroke" and element.text and not element.text.isspace():
                if element.get("tool") in ("highlighter", "eraser"):
                    name = str(len(drawn))
                    notes.append({"id": f"note:{name}", "type": "symbol", "strokes": [name], "kind": OTHER})
                drawn.append((element.text, top))
            elif element.tag in _NOT_INK:
                skipped[_NOT_INK[element.tag]] += 1
        if any(background.get("type") in ("pdf", "pixmap") for background in page.iterfind("background")):
            skipped["page background"] += 1
        top += sum(_numbers(page.get("height", ""), f"Page {number}'s height")) + _PAGE_GAP
    check_count(len(drawn), MAX_STROKES, "strokes", "The drawing")
    for place, (text, _) in enumerate(drawn):
        if len(text) > 4 * MAX_POINTS:
            check_count(len(text.split()) // 2, MAX_POINTS, "points", f"Stroke {place}")
    document = document_of([_stroke(text, top, f"Stroke {place}") for place, (text, top) in enumerate(drawn)], skipped)
    return {**document, "corrections": notes} if notes else document


def _stroke(text: str, top: float, what: str) -> Stroke:
    values = _numbers(text, what)
    if len(values) % 2:
        raise InkError(f"{what} has an odd number of coordinates.")
    return {"x": values[::2], "y": [y + top for y in values[1::2]]}


def _numbers(text: str, what: str) -> list[float]:
    try:
        # Xournal wrote decimal commas in locales that have them.
        return list(map(float, text.replace(",", ".").split()))
    except ValueError:
        raise InkError(f"{what} has a value that is not a number.") from None
