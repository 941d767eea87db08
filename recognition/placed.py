"""Placed symbols as stand-in strokes and corrections, so that every later stage treats them as it treats ink."""

from dataclasses import dataclass

import numpy as np
import shapely

from recognition.domains import DOMAINS
from recognition.domains.base import Kind
from recognition.ink.boxes import Rect
from recognition.ink.document import Correction, Document, Placed, Stroke, stroke_ids
from recognition.ink.geometry import stroke_of
from recognition.ink.plane import Polyline, line_of, to_points, unit_vector

PREFIX = "placed:"
"""Of the ids of the corrections that stand for placed symbols."""
STUB = 0.8
"""The length of an arrow that has a node at one end and nothing else, in widths of that node."""
BOW = 0.14
"""How far two arrows between one pair of nodes bow apart, as a share of their length."""

_KINDS = {kind.name: kind for notation in DOMAINS.values() for kind in notation.table}
_UNKNOWN = Kind("", "")


@dataclass(frozen=True)
class StandIns:
    """One stroke for each placed symbol that has somewhere to be, with its id, and what is known of them."""

    strokes: list[Stroke]
    corrections: list[Correction]


def stand_ins(document: Document) -> StandIns:
    if not (placed := document.get("placed")):
        return StandIns([], [])
    nodes = {symbol["id"]: symbol for symbol in placed if "box" in symbol and _kind(symbol).family == "node"}
    lines = {name: _boundary(symbol) for name, symbol in nodes.items()}
    wanted = {symbol.get(end) for symbol in placed for end in ("source", "target")}
    drawn = zip(stroke_ids(document), document["strokes"], strict=True)
    outlines = {name: line_of(stroke).tolist() for name, stroke in drawn if name in wanted} | lines
    pairs = {(symbol.get("source"), symbol.get("target")) for symbol in placed}
    for symbol in placed:
        if symbol["id"] not in nodes and len(route := _route(symbol, nodes, outlines, pairs)) > 1:
            lines[symbol["id"]] = route
    shown = [symbol for symbol in placed if symbol["id"] in lines]
    return StandIns(
        [{**stroke_of(to_points(np.array(lines[s["id"]])), decimals=9), "id": s["id"]} for s in shown],
        [said for symbol in shown for said in _statements(symbol, outlines)],
    )


def _kind(symbol: Placed) -> Kind:
    return _KINDS.get(symbol["kind"], _UNKNOWN)


def _boundary(node: Placed) -> Polyline:
    box = Rect(*node["box"])
    return [box.corners[0] + point for point in _kind(node).outline(box.size)[0]]


def _route(
    symbol: Placed, nodes: dict[str, Placed], outlines: dict[str, Polyline], pairs: set[tuple[str | None, str | None]]
) -> Polyline:
    names = [name if name in outlines else None for name in (symbol.get("source"), symbol.get("target"))]
    boxes = [Rect.around(outlines[name]) if name else None for name in names]
    bends = [complex(*point) for point in symbol.get("path", [])]
    pins = [
        _pin(nodes[name], pin) if name in nodes and pin else None
        for name, pin in zip(names, (symbol.get("source_pin"), symbol.get("target_pin")), strict=True)
    ]
    ends = [[] if not box else [box.centre if pin is None else pin] for box, pin in zip(boxes, pins, strict=True)]
    if not bends and _kind(symbol).family == "wire" and all(ends) and names[0] != names[1]:
        bends = [complex((ends[0][0] + ends[1][0]).real / 2, end[0].imag) for end in ends]
    bends = bends or _usual_bends(boxes[0], boxes[1], two_way=(names[1], names[0]) in pairs)
    route = ends[0] + bends + ends[1]
    for name, pin, end, inner in zip(names, pins, (0, -1), (1, -2), strict=True):
        if name and pin is None and len(route) > 1:
            route[end] = _edge(outlines[name], route[end], route[inner])
    return route


def _usual_bends(source: Rect | None, target: Rect | None, two_way: bool) -> Polyline:
    if source and source == target:
        top, radius = complex(source.centre.real, source.top), source.size.real / 2
        return [top + radius * (0.5 * np.exp(1j * angle) - 0.55j) for angle in np.linspace(2.6, 6.82, 11)]
    if source and target:
        step = target.centre - source.centre
        return [source.centre + step * t - 4j * BOW * step * t * (1 - t) for t in (0.3, 0.4, 0.5, 0.6, 0.7) if two_way]
    if target:
        return [target.centre - (0.5 + STUB) * target.size.real]
    return [source.centre + (0.5 + STUB) * source.size.real] if source else []


def _pin(node: Placed, name: str) -> complex | None:
    box = Rect(*node["box"])
    shares = next((pin.at for pin in _kind(node).pins if pin.name == name), None)
    return (
        None if shares is None else box.corners[0] + complex(shares.real * box.size.real, shares.imag * box.size.imag)
    )


def _edge(outline: Polyline, centre: complex, towards: complex) -> complex:
    """Where a ray from the centre leaves the outline."""
    hull = shapely.convex_hull(shapely.multipoints(to_points(np.array(outline))))
    far = centre + unit_vector(towards - centre) * abs(Rect.around(outline).size)
    inside = shapely.get_coordinates(hull.intersection(shapely.LineString(to_points(np.array([centre, far])))))
    return min((complex(*point) for point in inside), key=lambda point: abs(point - far), default=centre)


def _statements(symbol: Placed, outlines: dict[str, Polyline]) -> list[Correction]:
    name = symbol["id"]

    def about(aspect: str) -> str:
        return f"{PREFIX}{aspect}:{name}"

    said: list[Correction] = [{"id": about("kind"), "type": "symbol", "strokes": [name], "kind": symbol["kind"]}]
    if _kind(symbol).family == "arrow":
        ends: Correction = {"id": about("ends"), "type": "ends", "strokes": [name]}
        if symbol.get("source") in outlines:
            ends["source"] = [symbol["source"]]
        if symbol.get("target") in outlines:
            ends["target"] = [symbol["target"]]
        said.append(ends)
    if "text" in symbol:
        said.append({"id": about("text"), "type": "label", "strokes": [name], "text": symbol["text"]})
    given = {key: symbol.get(key) for key in ("heads", "dashed", "source_pin", "target_pin")}
    if _kind(symbol).family == "wire":
        given |= {end: symbol.get(end) for end in ("source", "target") if symbol.get(end) in outlines}
    for key, value in (symbol.get("details", {}) | given).items():
        if value is not None:
            said.append(
                {"id": about(f"detail {key}"), "type": "detail", "strokes": [name], "name": key, "value": value}
            )
    return said
