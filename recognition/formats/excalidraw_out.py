"""An Excalidraw scene: shapes that hold their text, and arrows that are bound to them."""

import json
from typing import Any

from recognition.domains.outlines import BOX
from recognition.domains.tidy.parts import FONT, LEADING, Edge, Label, Node, text_size
from recognition.formats.excalidraw import DECORATION, FREEDRAW_WIDTH, LABEL_OF
from recognition.formats.graphs import HINT, as_set, joined, layout_of, type_colour
from recognition.formats.page import INK, LINE_WIDTH, PAPER, opacity
from recognition.ink.boxes import Rect
from recognition.ink.curves import flatten
from recognition.ink.document import OTHER, Document
from recognition.ink.plane import Polyline, cross, length, point_along, unit_vector

Element = dict[str, Any]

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
        elements[-1]["customData"] = {HINT: OTHER}
    for note in layout.notes:
        for curve in note.curves():
            width = note.pen["width"] / layout.unit if "width" in note.pen else LINE_WIDTH
            details = {"strokeWidth": round(width / FREEDRAW_WIDTH, 2), "pressures": [], "simulatePressure": True}
            details |= {"opacity": round(100 * opacity(note.pen)), **_marks(OTHER, note.pen.get("colour"))}
            _line(elements, "freedraw", flatten(curve, 4), groupIds=[f"note-{note.id}"], **details)
    scene = {
        "type": "excalidraw",
        "version": 2,
        "source": "Sketchweb",
        "elements": _in_groups(elements),
        "appState": {"viewBackgroundColor": PAPER},
        "files": {},
    }
    return json.dumps(scene, ensure_ascii=False, indent=1).encode() + b"\n"


def _in_groups(elements: list[Element]) -> list[Element]:
    """Excalidraw takes the members of a group to be next to each other."""
    first: dict[str, int] = {}
    places = [first.setdefault((item["groupIds"] or [item["id"]])[0], place) for place, item in enumerate(elements)]
    return [elements[place] for place in sorted(range(len(elements)), key=places.__getitem__)]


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


def _marks(kind: str, colour: str | None) -> Element:
    return {"customData": {HINT: kind}, "strokeColor": colour or INK}


def _node(elements: list[Element], node: Node) -> Element:
    """Arrows bind only to rectangles, diamonds and ellipses, so the other outlines are groups with one of those."""
    details = {"groupIds": [f"node-{node.id}"], **_marks(node.kind, node.colour)}
    decoration = {**details, "customData": {HINT: DECORATION}}
    boundary, *inner = node.lines()
    if stadiums := node.outline.stadiums(node.size):
        for size in stadiums[1:]:
            _add(elements, node.outline.excalidraw, node.centre - size / 2, size, **decoration)
        details["roundness"] = {"type": 3, "value": round(min(node.size.real, node.size.imag) / 2)}
    else:
        if node.outline.excalidraw == BOX.excalidraw and node.outline.corners(node.size) != BOX.corners(node.size):
            inner.append(boundary)
            details["strokeColor"] = "transparent"
        for line in inner:
            _line(elements, "line", line, **decoration)
    shape = _add(elements, node.outline.excalidraw, node.centre - node.size / 2, node.size, **details)
    if node.labels:
        _text(elements, node.labels, node.labels[0].centre if node.outline.frame else node.centre, shape)
        elements[-1] |= {"textAlign": "left", "verticalAlign": "top"} if node.outline.frame else {}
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
        strokeColor=type_colour(labels) or INK,
        containerId=container and container["id"],
    )
    if container:
        text["groupIds"] = container["groupIds"]
        container["boundElements"].append({"id": text["id"], "type": "text"})


def _arrow(elements: list[Element], edge: Edge, shapes: dict[Node, Element]) -> None:
    # Excalidraw draws its own smooth curve through the points.
    points = edge.lead_in + (flatten(edge.curve, 2 if edge.loop is None else 4) or edge.points) + edge.lead_out
    roundness = _PROPORTIONAL if edge.curve else None
    heads = {
        "startArrowhead": "triangle" if edge.heads == 2 else None,
        "endArrowhead": "triangle" if edge.heads else None,
    }
    look = {"roundness": roundness, "strokeStyle": "dashed" if edge.dashed else "solid", "elbowed": False, **heads}
    arrow = _line(elements, "arrow", points, **look, **_marks(edge.kind, edge.colour))
    # Moving a node drags only the bound ends of its arrows. One that has no other node must move whole, in its group.
    if (only := edge.target) and (edge.source is only or edge.sourceless):
        arrow["groupIds"] = shapes[only]["groupIds"]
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
        arrow["groupIds"] = elements[-1]["groupIds"] = arrow["groupIds"] or [f"arrow-{edge.id}"]
        elements[-1]["customData"] = {LABEL_OF: arrow["id"]}


def _binding(node: Node, tip: complex, before: complex) -> Element:
    """Older versions keep an end in place by `focus` and `gap`, and newer ones by `fixedPoint` and `mode`."""
    heading, share = unit_vector(tip - before), node.share(tip)
    reach = (abs(heading.imag) * node.size.real + abs(heading.real) * node.size.imag) / 2
    focus = round(cross(heading, tip - node.centre) / reach, 3)
    return {"focus": focus, "gap": 1, "fixedPoint": [round(share.real, 4), round(share.imag, 4)], "mode": "orbit"}
