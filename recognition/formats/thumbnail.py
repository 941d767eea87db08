"""A small picture of a page as it was made: its ink, placed symbols and typed labels. It needs no recognition."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from recognition.domains import DOMAINS
from recognition.formats.xmlio import serialise
from recognition.ink.boxes import Rect
from recognition.ink.corrections import Corrections
from recognition.ink.document import Document, Stroke
from recognition.ink.geometry import Points, points_of
from recognition.ink.plane import to_points
from recognition.placed import stand_ins

WIDTH, HEIGHT = 320, 200
GREY = "#767f8c"
"""It shows on light and on dark."""
MOST_POINTS, MOST_LABELS, MOST_LINES, MOST_LETTERS = 20_000, 200, 4, 40
TYPE_SIZE = 18
"""In the page's units, as the editor sets a typed label."""
SMALLEST_TYPE, LARGEST_TYPE = 4, 16
"""In the picture's pixels."""


def thumbnail(document: Document) -> bytes:
    """An SVG on nothing. Its size is bounded whatever the drawing's."""
    size = {"width": str(WIDTH), "height": str(HEIGHT), "viewBox": f"0 0 {WIDTH} {HEIGHT}"}
    root = Element("svg", size, xmlns="http://www.w3.org/2000/svg")
    placed = stand_ins(document)
    page: Document = {
        "strokes": document["strokes"] + placed.strokes,
        "corrections": placed.corrections + document.get("corrections", []),
    }
    step = 1 + sum(len(stroke["x"]) for stroke in document["strokes"]) // MOST_POINTS
    lines = [_thinned(stroke, step) for stroke in document["strokes"]]
    lines += [*map(points_of, placed.strokes), *_inner_lines(document)]
    labels = list(_labels(page))[:MOST_LABELS]
    if not lines and not labels:
        return serialise(root)

    reaches = [(at, TYPE_SIZE * np.array([0.3 * max(map(len, rows)), 0.6 * len(rows)])) for at, rows in labels]
    points = np.concatenate([*lines, *([at - reach, at + reach] for at, reach in reaches)])
    low, high, frame = points.min(axis=0), points.max(axis=0), np.array([WIDTH, HEIGHT])
    scale = 0.9 / max(((high - low) / frame).max(), 1e-12)

    def half_pixels(line: Points) -> Points:
        return np.rint(2 * (line - (low + high) / 2) * scale + frame).astype(int)

    picture = SubElement(root, "g", transform="scale(.5)")
    style = {"fill": "none", "stroke": GREY, "stroke-width": "2.6", "stroke-linecap": "round"}
    SubElement(picture, "path", style | {"stroke-linejoin": "round"}, d="".join(_path(half_pixels(n)) for n in lines))
    height = round(2 * min(max(TYPE_SIZE * scale, SMALLEST_TYPE), LARGEST_TYPE))
    style = {"fill": GREY, "font-family": "sans-serif", "font-size": str(height), "text-anchor": "middle"}
    captions = SubElement(picture, "g", style)
    for at, rows in labels:
        x, y = half_pixels(at)
        for number, row in enumerate(rows):
            baseline = y + height * (1.2 * (number - len(rows) / 2) + 0.95)
            SubElement(captions, "text", x=str(x), y=f"{baseline:.0f}").text = row
    return serialise(root)


def _thinned(stroke: Stroke, step: int) -> Points:
    return points_of({"x": stroke["x"][::step] + stroke["x"][-1:], "y": stroke["y"][::step] + stroke["y"][-1:]})


def _inner_lines(document: Document) -> Iterator[Points]:
    """A stand-in stroke has only a node's boundary, and not, say, the ring of a final state."""
    kinds = {kind.name: kind for notation in DOMAINS.values() for kind in notation.table if kind.family == "node"}
    for symbol in document.get("placed", ()):
        if "box" in symbol and (kind := kinds.get(symbol["kind"])):
            box = Rect(*symbol["box"])
            yield from (to_points(box.corners[0] + np.array(line)) for line in kind.outline(box.size)[1:])


def _labels(page: Document) -> Iterator[tuple[Points, list[str]]]:
    """The middle and the lines of each typed label. Of those for one symbol, the newest holds."""
    newest = {said.strokes or said.correction["id"]: said for said in Corrections(page).of_type("label")}
    for said in newest.values():
        if rows := [row[:MOST_LETTERS] for row in said.correction["text"].strip().splitlines()[:MOST_LINES]]:
            if said.strokes:
                ink = np.concatenate([points_of(page["strokes"][index]) for index in said.strokes])
                yield (ink.min(axis=0) + ink.max(axis=0)) / 2, rows
            else:
                yield np.array(said.correction["at"], float), rows


def _path(line: Points) -> str:
    """As steps of whole half pixels: most points then vanish, and the rest take two or three characters."""
    steps = np.diff(line, axis=0)
    return f"M{line[0, 0]} {line[0, 1]}l{' '.join(map(str, steps[steps.any(axis=1)].ravel().tolist())) or '0 0'}"
