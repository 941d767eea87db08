"""draw.io's mxGraph XML: real nodes, and edges that stay attached when those are moved."""

from xml.etree.ElementTree import Element, SubElement

from recognition.domains.tidy.parts import FONT, Edge, Label, Node
from recognition.formats.graphs import HINT, as_set, doubtful, joined, layout_of, type_colour
from recognition.formats.page import opacity
from recognition.formats.xmlio import serialise
from recognition.ink.curves import cubics, flatten
from recognition.ink.document import OTHER, Document
from recognition.ink.plane import Polyline, length, point_along

_HEADS = ("endArrow=none;", "endArrow=block;endFill=1;", "endArrow=block;endFill=1;startArrow=block;startFill=1;")
_CORNER = 60 + 60j
"""Where the layout's zero lies on the page."""


def write(result: Document) -> bytes:
    layout = layout_of(result)
    file = Element("mxfile", host="Sketchweb")
    model = SubElement(SubElement(file, "diagram", id="sketch", name="Sketch"), "mxGraphModel", page="0", math="0")
    cells = SubElement(model, "root")
    SubElement(cells, "mxCell", id="0")
    SubElement(cells, "mxCell", {"id": "1", "parent": "0"})
    names: dict[Node, str] = {}
    # A frame is larger than what it holds, so it comes first. Its nodes are its children, and move with it.
    for node in sorted(layout.nodes, key=lambda node: -abs(node.drawn.size)):
        style = node.outline.drawio.format(inset=node.outline.inset(node.size)) + _marks(node.kind, node.colour)
        origin = node.frame.rect.corners[0] if node.frame else -_CORNER
        cell = _vertex(cells, style, node.labels, node.centre - origin, node.size)
        cell.set("parent", names[node.frame] if node.frame else "1")
        names[node] = cell.attrib["id"]
    for label in layout.free_labels:
        style = "text;align=center;verticalAlign=middle;" + _marks(OTHER)
        _vertex(cells, style, [label], _CORNER + label.centre, label.size)
    for edge in layout.edges:
        _arrow(cells, edge, names)
    for note in layout.notes:
        style = f"endArrow=none;rounded=0;opacity={100 * opacity(note.pen):.0f};" + _marks(
            OTHER, note.pen.get("colour")
        )
        style += f"strokeWidth={note.pen['width'] / layout.unit:.3g};" if "width" in note.pen else ""
        for curve in note.curves():
            points = flatten(curve, 3)
            # An edge of no length would not show, so a dot gets a little.
            _edge(cells, style, [], [*points[:-1], points[-1] + 0.5])
    return serialise(file)


def _marks(kind: str, colour: str | None = None) -> str:
    return f"{HINT}={kind};" + (f"strokeColor={colour};" if colour else "")


def _cell(cells: Element, kind: str, style: str, labels: list[Label]) -> Element:
    # With html=0 the value is plain text.
    style += f"html=0;fontSize={min((label.font for label in labels), default=FONT):.0f};"
    if colour := type_colour(labels):
        style += f"fontColor={colour};" + "fontStyle=2;" * doubtful(labels)
    # draw.io breaks long lines itself. A break in the value would read as a second statement.
    style += "whiteSpace=wrap;" * (as_set(labels) != joined(labels))
    return SubElement(
        cells, "mxCell", {kind: "1", "parent": "1"}, id=str(len(cells)), value=joined(labels), style=style
    )


def _place(point: complex) -> dict[str, str]:
    return {"x": f"{round(point.real, 2):.10g}", "y": f"{round(point.imag, 2):.10g}"}


def _vertex(cells: Element, style: str, labels: list[Label], centre: complex, size: complex) -> Element:
    cell = _cell(cells, "vertex", style, labels)
    box = {**_place(centre - size / 2), "width": f"{size.real:.2f}", "height": f"{size.imag:.2f}"}
    SubElement(cell, "mxGeometry", {**box, "as": "geometry"})
    return cell


def _edge(cells: Element, style: str, labels: list[Label], points: Polyline) -> Element:
    cell = _cell(cells, "edge", style, labels)
    geometry = SubElement(cell, "mxGeometry", {"relative": "1", "as": "geometry"})
    SubElement(geometry, "mxPoint", {**_place(_CORNER + points[0]), "as": "sourcePoint"})
    SubElement(geometry, "mxPoint", {**_place(_CORNER + points[-1]), "as": "targetPoint"})
    if len(points) > 2:
        waypoints = SubElement(geometry, "Array", {"as": "points"})
        waypoints.extend(Element("mxPoint", _place(_CORNER + point)) for point in points[1:-1])
    if labels:
        offset = labels[0].centre - point_along(points, length(points) / 2)[0]
        SubElement(geometry, "mxPoint", {**_place(offset), "as": "offset"})
    return cell


def _arrow(cells: Element, edge: Edge, names: dict[Node, str]) -> None:
    style = _HEADS[edge.heads] + "rounded=0;" + "dashed=1;" * edge.dashed + _marks(edge.kind, edge.colour)
    points = edge.points
    if edge.curve:
        # draw.io rounds a polyline with quadratic curves. Two with these controls pass through a cubic's middle.
        controls = [point for a, b, c, d in cubics(edge.curve) for point in (a + 0.75 * (b - a), d + 0.75 * (c - d))]
        points = [points[0], *controls, points[-1]]
        style += "curved=1;"
    elif edge.square:
        style += "edgeStyle=orthogonalEdgeStyle;"
    points = edge.lead_in + points + edge.lead_out
    ends = {}
    for key, side, node, point in (
        ("source", "exit", edge.source, points[0]),
        ("target", "entry", edge.target, points[-1]),
    ):
        if node:
            share = node.share(point)
            style += f"{side}X={share.real:.4f};{side}Y={share.imag:.4f};{side}Perimeter=0;"
            ends[key] = names[node]
    _edge(cells, style, edge.labels, points).attrib |= ends
