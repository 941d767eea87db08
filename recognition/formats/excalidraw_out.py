"""An Excalidraw scene: shapes that hold their text, and arrows that are bound to them."""

import json
from typing import Any

from recognition.domains.tidy.parts import FONT, LEADING, RING, Edge, Label, Node, text_size
from recognition.formats.graphs import as_set, doubtful, joined, layout_of
from recognition.formats.page import DOUBT, INK, PAPER
from recognition.ink.boxes import Rect
from recognition.ink.curves import flatten
from recognition.ink.document import Document
from recognition.ink.plane import Polyline, cross, length, point_along, unit_vector

Element = dict[str, Any]

_TYPES = {"diamond": "diamond", "circle": "ellipse", "double_circle": "ellipse"}
_HELVETICA = 2
_PROPORTIONAL = {"type": 2}
_DEFAULTS: Element = {
    "angle": 0,
    "strokeColor": INK,
    "backgroundColor": "transparent",
    "fillStyle": "solid",
    "strokeWidth": 1.5,
    "strokeStyle": "solid",
    "roughness": 0,
    "opacity": 100,
    "roundness": None,
    "frameId": None,
    "version": 1,
    "versionNonce": 1,
    "isDeleted": False,
    "link": None,
    "locked": False,
}


def write(result: Document) -> bytes:
    layout = layout_of(result)
    elements: list[Element] = []
    shapes = {node: _node(elements, node) for node in layout.nodes}
    for edge in layout.edges:
        _arrow(elements, edge, shapes)
    for label in layout.free_labels:
        _text(elements, [label], label.centre, None)
    for note in layout.notes:
        for curve in note.curves():
            # A free-draw stroke is about four times as thick as its nominal width.
            details = {"strokeWidth": 0.5, "pressures": [], "simulatePressure": True}
            _line(elements, "freedraw", flatten(curve, 4), groupIds=[f"note-{note.id}"], **details)
    scene = {
        "type": "excalidraw",
        "version": 2,
        "source": "Sketchweb",
        "elements": elements,
        "appState": {"viewBackgroundColor": PAPER},
        "files": {},
    }
    return json.dumps(scene, ensure_ascii=False, indent=1).encode() + b"\n"


def _add(elements: list[Element], kind: str, corner: complex, size: complex, **details: Any) -> Element:
    number = len(elements) + 1
    x, y, width, height = (*_pair(corner), *_pair(size))
    box = {"x": x, "y": y, "width": width, "height": height}
    own = {"seed": number, "groupIds": [], "boundElements": []}
    elements.append({"id": f"{kind}-{number}", "type": kind, **box, **_DEFAULTS, **own, **details})
    return elements[-1]


def _pair(point: complex) -> list[float]:
    return [round(point.real, 2), round(point.imag, 2)]


def _line(elements: list[Element], kind: str, points: Polyline, **details: Any) -> Element:
    steps = [_pair(point - points[0]) for point in points]
    return _add(elements, kind, points[0], Rect.around(points).size, points=steps, **details)


def _node(elements: list[Element], node: Node) -> Element:
    """Arrows bind only to rectangles, diamonds and ellipses, so the other shapes are groups with one of those."""
    details: Element = {}
    if node.shape == "stadium":
        details["roundness"] = {"type": 3, "value": round(min(node.size.real, node.size.imag) / 2)}
    elif node.shape == "slanted":
        details = {"groupIds": [f"node-{node.id}"], "strokeColor": "transparent"}
        _line(elements, "line", [*node.polygon(), node.polygon()[0]], groupIds=details["groupIds"])
    elif node.shape == "double_circle":
        details = {"groupIds": [f"node-{node.id}"]}
        inner = node.size * max(0.6, 1 - 2 * RING / node.size.real)
        _add(elements, "ellipse", node.centre - inner / 2, inner, **details)
    shape = _add(elements, _TYPES.get(node.shape, "rectangle"), node.centre - node.size / 2, node.size, **details)
    _text(elements, node.labels, node.centre, shape)
    return shape


def _text(elements: list[Element], labels: list[Label], centre: complex, container: Element | None) -> None:
    if not labels:
        return
    size = text_size(as_set(labels).split("\n")) * labels[0].font
    text = _add(
        elements,
        "text",
        centre - size / 2,
        size,
        text=as_set(labels),
        originalText=joined(labels),
        fontSize=round(labels[0].font, 1),
        fontFamily=_HELVETICA,
        lineHeight=LEADING,
        textAlign="center",
        verticalAlign="middle",
        autoResize=True,
        strokeColor=DOUBT if doubtful(labels) else INK,
        containerId=container and container["id"],
    )
    if container:
        text["groupIds"] = container["groupIds"]
        container["boundElements"].append({"id": text["id"], "type": "text"})


def _arrow(elements: list[Element], edge: Edge, shapes: dict[Node, Element]) -> None:
    # Excalidraw draws its own smooth curve through the points.
    points = edge.lead_in + (flatten(edge.curve, 2 if edge.loop is None else 4) or edge.points) + edge.lead_out
    roundness = _PROPORTIONAL if edge.curve else None
    arrow = _line(
        elements, "arrow", points, roundness=roundness, startArrowhead=None, endArrowhead="triangle", elbowed=False
    )
    for key, node, (tip, before) in (("start", edge.source, points[:2]), ("end", edge.target, points[:-3:-1])):
        arrow[f"{key}Binding"] = node and {"elementId": shapes[node]["id"], **_binding(node, tip, before)}
        if node and not (key == "end" and node is edge.source):
            shapes[node]["boundElements"].append({"id": arrow["id"], "type": "arrow"})
    middle, heading = point_along(points, length(points) / 2)
    size = text_size(as_set(edge.labels).split("\n")) * FONT
    if edge.loop is None and length(points) > abs(heading.real) * size.real + abs(heading.imag) * size.imag + 50:
        _text(elements, edge.labels, middle, arrow)
    elif edge.labels:
        # Bound text blanks out the line behind it, which would leave nothing of a short arrow or a loop.
        _text(elements, edge.labels, edge.labels[0].centre, None)
        arrow["groupIds"] = elements[-1]["groupIds"] = [f"arrow-{edge.id}"]


def _binding(node: Node, tip: complex, before: complex) -> Element:
    """Older versions keep an end in place by `focus` and `gap`, and newer ones by `fixedPoint` and `mode`."""
    heading, share = unit_vector(tip - before), node.share(tip)
    reach = (abs(heading.imag) * node.size.real + abs(heading.real) * node.size.imag) / 2
    focus = round(cross(heading, tip - node.centre) / reach, 3)
    return {"focus": focus, "gap": 1, "fixedPoint": [round(share.real, 4), round(share.imag, 4)], "mode": "orbit"}
