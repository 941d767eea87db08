"""Reading draw.io's shapes, edges and text. Pages are set one under another."""

import base64
import math
import re
from collections import defaultdict
from html.parser import HTMLParser
from itertools import pairwise
from urllib.parse import unquote_to_bytes
from xml.etree.ElementTree import Element

import numpy as np

from recognition.domains.outlines import BOX, CIRCLE, STADIUM, Outline
from recognition.formats import packed, xmlio
from recognition.formats.findings import Findings, number, pen_of
from recognition.formats.graphs import HINT, STYLES
from recognition.formats.shapes_in import Link, Shape, place
from recognition.ink.boxes import Rect
from recognition.ink.document import OTHER, Document, InkError
from recognition.ink.plane import Polyline, stretched, to_points
from recognition.ink.validate import MAX_COORDINATE, MAX_DEPTH

ROOTS = ("mxfile", "mxGraphModel")
PAGE_GAP = 200.0
STADIUM_ARC = 35
"""The `arcSize`, in per cent of its height, from which a rounded box is a stadium."""

_OUTLINES: dict[str, Outline] = {
    **{name: own for style in STYLES.values() for own in style.outlines.values() for name in own.drawio_names},
    **dict.fromkeys(("ellipse", "waypoint", "or", "summing_function"), CIRCLE),
}
_FLOWCHART_SET = "mxgraph.flowchart."
_SQUARE_EDGES = ("orthogonalEdgeStyle", "elbowEdgeStyle", "segmentEdgeStyle")


def read(root: Element, limit: int | None) -> Document:
    found, top = Findings(), 0.0
    for place_in_file, model in enumerate(_models(root, limit)):
        page = _Page(model, found)
        low, high = page.heights()
        page.add_to_findings(1j * (top - low) if place_in_file else 0j)
        top = (top + high - low if place_in_file else high) + PAGE_GAP
    return found.document()


def _models(root: Element, limit: int | None) -> list[Element]:
    """A compressed page is XML that is URL-encoded, deflated, and then put in base64."""
    models = [root] if root.tag == "mxGraphModel" else []
    for page in root.iterfind("diagram"):
        if (model := page.find("mxGraphModel")) is not None:
            models.append(model)
        elif text := (page.text or "").strip():
            try:
                data = packed.inflate(base64.b64decode(text), limit, raw=True)
            except ValueError as error:
                raise error if isinstance(error, InkError) else InkError("A compressed page is damaged.") from None
            limit = limit and max(limit - len(data), 1)
            models.append(xmlio.parse(unquote_to_bytes(data)))
    return models


class _Cell:
    def __init__(self, element: Element, wrapper: Element | None) -> None:
        """A cell with a link or data of its own is wrapped in an element that has its id and its label."""
        self.element = element
        self.id = (element if wrapper is None else wrapper).get("id")
        entries = (entry.partition("=") for entry in element.get("style", "").split(";") if entry)
        self.style = {key: value for key, _, value in entries}
        value = element.get("value", "") if wrapper is None else wrapper.get("label", "")
        self.text = _plain(value) if self.style.get("html") == "1" else value
        self.geometry = next(element.iterfind("mxGeometry"), Element("mxGeometry"))
        self.is_edge, self.is_vertex = element.get("edge") == "1", element.get("vertex") == "1"

    def shape_name(self) -> str:
        named = next((key for key, value in self.style.items() if not value), "")
        return self.style.get("shape", named).removeprefix(_FLOWCHART_SET)

    def outline(self) -> Outline | None:
        """None for what is only text, or only holds other cells."""
        name, style = self.shape_name(), self.style
        unseen = style.get("strokeColor") == "none" and style.get("fillColor") == "none"
        if unseen or name in ("text", "edgeLabel", "group"):
            return None
        # The flowchart set's `process` is a plain box, and the general set's has bars.
        if name in _OUTLINES and style.get("shape") != f"{_FLOWCHART_SET}process":
            return _OUTLINES[name]
        round_ends = number(style.get("arcSize")) >= STADIUM_ARC and style.get("absoluteArcSize") != "1"
        return STADIUM if style.get("rounded") == "1" and round_ends else BOX


class _Page:
    def __init__(self, model: Element, found: Findings) -> None:
        self.found = found
        cells = [
            _Cell(cell, None if cell is item else item)
            for item in model.iterfind("root/*")
            for cell in item.iter("mxCell")
        ]
        self.cells = {cell.id: cell for cell in cells}
        self.origins = {cell: origin for cell in cells if (origin := self._origin(cell)) is not None}
        self.boxes = {cell: self._box(cell) for cell in self.origins if cell.is_vertex and not self._edge_of(cell)}

    def _parent(self, cell: _Cell) -> _Cell | None:
        return self.cells.get(cell.element.get("parent", ""))

    def _edge_of(self, cell: _Cell) -> _Cell | None:
        return parent if (parent := self._parent(cell)) and parent.is_edge else None

    def _origin(self, cell: _Cell) -> complex | None:
        """From where its geometry is measured, or None if it is on a hidden layer."""
        origin, current = 0j, cell
        for _ in range(MAX_DEPTH):
            if current.element.get("visible") == "0":
                return None
            if not (parent := self._parent(current)):
                break
            origin, current = origin + (_point(parent.geometry) if parent.is_vertex else 0), parent
        return origin

    def _box(self, cell: _Cell) -> Rect:
        corner, size = self.origins[cell] + _point(cell.geometry), _point(cell.geometry, "width", "height")
        return Rect.around([corner, corner + size])

    def heights(self) -> tuple[float, float]:
        levels = [y for box in self.boxes.values() for y in (box.top, box.bottom) if abs(y) <= MAX_COORDINATE]
        return min(levels, default=0), max(levels, default=0)

    def add_to_findings(self, shift: complex) -> None:
        parts: dict[_Cell | None, Shape | Link] = {}
        self.boxes = {cell: Rect.centred(box.centre + shift, box.size) for cell, box in self.boxes.items()}
        for cell, box in self.boxes.items():
            name = cell.shape_name()
            if name == "image" or name.startswith(("mxgraph.", "stencil(")):
                self.found.skipped[
                    "image" if name == "image" else "shape of no known kind (as a gate or an icon is)"
                ] += 1
                self.found.add_text(cell.text, box.centre, note=True)
            elif outline := cell.outline():
                parts[cell] = Shape(box, outline, cell.text, cell.style.get(HINT))
            else:
                self.found.add_text(cell.text, box.centre, note=cell.style.get(HINT) == OTHER)
        labels = defaultdict(list)
        for cell in self.origins:
            labels[self._edge_of(cell) or cell].append(cell.text)
        links = {}
        for cell in (cell for cell in self.origins if cell.is_edge):
            style, points = cell.style, self._route(cell, shift)
            if style.get(HINT) == OTHER and points:
                kind = "highlighter" if number(style.get("opacity")) < 100 else "note"
                pen = pen_of(style.get("strokeColor"), kind, number(style.get("strokeWidth")))
                self.found.add_stroke(to_points(np.array(points)), pen)
                continue
            heads = style.get("startArrow", "none") != "none", style.get("endArrow", "classic") != "none"
            text = "\n".join(filter(str.strip, labels[cell]))
            parts[cell] = links[cell] = Link(points, [], heads, style.get("dashed") == "1", text, style.get(HINT))
        for cell, link in links.items():
            link.ends = [parts.get(self._end(cell, end)) for end in ("source", "target")]
        place([part for part in parts.values() if isinstance(part, Shape)], list(links.values()), self.found)

    def _end(self, edge: _Cell, end: str) -> _Cell | None:
        return self.cells.get(edge.element.get(end, ""))

    def _route(self, edge: _Cell, shift: complex) -> Polyline:
        """About as draw.io routes it. The tidy drawing then keeps it clear of shapes."""
        origin = self.origins[edge] + shift
        tips, sides = [], []
        for end, side in (("source", "exit"), ("target", "entry")):
            share = complex(*(number(edge.style.get(side + axis), 0.5) for axis in "XY"))
            share = share if math.isfinite(abs(share)) else 0.5 + 0.5j
            loose = edge.geometry.find(f"mxPoint[@as='{end}Point']")
            if (cell := self._end(edge, end)) and (box := self.boxes.get(cell)):
                tips.append([box.corners[0] + complex(stretched(np.array(share), box.size))])
            else:
                tips.append([] if loose is None else [origin + _point(loose)])
            sides.append(share - (0.5 + 0.5j))
        bends = [origin + _point(point) for point in edge.geometry.iterfind("Array[@as='points']/mxPoint")]
        points = tips[0] + bends + tips[1]
        # An edge that ends on another may have no point of its own there.
        points = points * 2 if len(points) == 1 else points
        if edge.style.get("edgeStyle") not in _SQUARE_EDGES or not points:
            return points
        route, level = points[:1], abs(sides[0].real) > abs(sides[0].imag)
        for a, b in pairwise(points):
            if min(abs(a.real - b.real), abs(a.imag - b.imag)) > 1:
                route.append(complex(b.real, a.imag) if level else complex(a.real, b.imag))
            else:
                level = abs(a.imag - b.imag) > 1
            route.append(b)
        return route


def _point(element: Element, across: str = "x", down: str = "y") -> complex:
    """draw.io takes a value that is no number for zero."""
    x, y = (number(element.get(key)) for key in (across, down))
    return complex(0 if math.isnan(x) else x, 0 if math.isnan(y) else y)


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.parts.append("^" if tag == "sup" else "\n" if tag in ("br", "div", "p", "li", "tr") else "")

    def handle_endtag(self, tag: str) -> None:
        self.parts.append("\n" if tag in ("div", "p") else "")

    def handle_data(self, data: str) -> None:
        self.parts.append(data)


def _plain(html: str) -> str:
    parser = _Text()
    # An unknown marked section is the one thing that the parser raises for.
    parser.feed(html.replace("<![", "&lt;!["))
    parser.close()
    return re.sub(r"\n+", "\n", "".join(parser.parts))
