"""The tidy drawing as SVG, and the ink as a thumbnail."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from recognition.formats.page import DOUBT, INK, PAPER, Page, page_of
from recognition.formats.xmlio import serialise
from recognition.ink.document import Caption, Document, Stroke
from recognition.ink.geometry import points_of

_FILLS = {"none": "none", "paper": PAPER, "ink": INK}
_LINES = {"stroke-linecap": "round", "stroke-linejoin": "round"}
_THUMBNAIL = (320, 200)
_THUMBNAIL_POINTS = 20_000


def write(result: Document) -> bytes:
    page = page_of(result)
    root = _root(page.width, page.height)
    SubElement(root, "rect", width="100%", height="100%", fill=PAPER)
    place = f"scale({page.scale:.9g}) translate({-page.left:.15g} {-page.top:.15g})"
    style = {"stroke": INK, "stroke-width": f"{page.scene['line_width']:.4g}", **_LINES}
    lines = SubElement(root, "g", style, transform=place)
    for figure in page.scene["figures"]:
        SubElement(lines, "path", d=figure["d"], fill=_FILLS[figure["fill"]])
    # Type is set in the page's pixels, since browsers round or clamp the font sizes of very small units.
    style = {"fill": INK, "font-family": "Helvetica, Arial, sans-serif", "text-anchor": "middle"}
    labels = SubElement(root, "g", style)
    for caption in page.captions():
        _add_caption(labels, caption)
    return serialise(root)


def _add_caption(parent: Element, caption: Caption) -> None:
    for line, baseline in Page.lines(caption):
        place = {"x": f"{caption['x']:.2f}", "y": f"{baseline:.2f}", "font-size": f"{caption['size']:.2f}"}
        text = SubElement(parent, "text", place)
        text.text = line
        if caption.get("doubtful"):
            text.attrib |= {"fill": DOUBT, "font-style": "italic"}


def _root(width: float, height: float) -> Element:
    size = {"width": f"{width:g}", "height": f"{height:g}", "viewBox": f"0 0 {width:g} {height:g}"}
    return Element("svg", size, xmlns="http://www.w3.org/2000/svg")


def thumbnail(strokes: Sequence[Stroke]) -> bytes:
    """The ink in a grey that shows on light and dark, on nothing. Its size is bounded whatever the drawing's."""
    root = _root(*_THUMBNAIL)
    if strokes:
        step = 1 + sum(len(stroke["x"]) for stroke in strokes) // _THUMBNAIL_POINTS
        lines = [
            points_of({"x": stroke["x"][::step] + stroke["x"][-1:], "y": stroke["y"][::step] + stroke["y"][-1:]})
            for stroke in strokes
        ]
        points = np.concatenate(lines)
        low, high, frame = points.min(axis=0), points.max(axis=0), np.array(_THUMBNAIL)
        scale = 0.9 / max(((high - low) / frame).max(), 1e-12)
        data = []
        for line in lines:
            # Whole half pixels, as steps: most points then vanish, and the rest take two or three characters.
            placed = np.rint(2 * (line - (low + high) / 2) * scale + frame).astype(int)
            steps = np.diff(placed, axis=0)
            moves = " ".join(map(str, steps[steps.any(axis=1)].ravel().tolist())) or "0 0"
            data.append(f"M{placed[0, 0]} {placed[0, 1]}l{moves}")
        style = {"fill": "none", "stroke": "#767f8c", "stroke-width": "2.6", **_LINES}
        SubElement(root, "path", style, transform="scale(.5)", d="".join(data))
    return serialise(root)
