"""From a document's symbols to a layout."""

import statistics
import textwrap

import numpy as np

from recognition.domains.graph import box_of, labels_by_owner, pen_of, text_of
from recognition.domains.tidy.captions import place_labels
from recognition.domains.tidy.nodes import arrange, largest_font, wrapped
from recognition.domains.tidy.parts import FONT, Edge, Label, Layout, Node, Note, Style
from recognition.domains.tidy.routes import route
from recognition.domains.tidy.shafts import shaft_of
from recognition.ink.boxes import Grid, Rect
from recognition.ink.document import TEXT, Box, Document, Symbol
from recognition.ink.geometry import cut, points_of, resample
from recognition.ink.plane import Polyline, clamp, simplify

TYPE_SHARE = 0.34
"""The size of type as a share of a typical node's shorter side, if the labels fit."""
LEAST_SIDE = 12.0
_MOST_POINTS = 300
"""Of a line that is smoothed. Simplifying costs the square of this at worst."""
_LONGEST_LINE = 60


def lay_out(document: Document, style: Style) -> Layout:
    """Needs only `kind` and `strokes` of a symbol, and makes use of `box`, `path` and `spans` where they are given."""
    symbols = document.get("symbols", [])
    boxes = {symbol["id"]: box for symbol in symbols if (box := box_of(document, symbol))}
    labels = labels_by_owner(document)
    layout = _frame(symbols, boxes, labels, style)

    nodes = {
        s["id"]: _node(layout, s, boxes[s["id"]], style)
        for s in symbols
        if s["kind"] in style.outlines and s["id"] in boxes
    }
    edges = {
        s["id"]: edge
        for s in symbols
        if s["kind"] in style.arrows and (edge := _edge(layout, document, s, nodes, style))
    }
    layout.nodes, layout.edges = list(nodes.values()), list(edges.values())
    for owner, owned in labels.items():
        for symbol in filter(text_of, owned):
            _add_label(layout, symbol, boxes.get(symbol["id"]), nodes.get(owner or "") or edges.get(owner or ""))

    if any("pen" in stroke for stroke in document["strokes"]):
        colours = {symbol["id"]: pen_of(document, symbol).get("colour") for symbol in symbols}
        parts: list[Node | Edge | Label] = [*layout.nodes, *layout.edges, *layout.labels]
        for part in parts:
            part.colour = colours[part.id]

    arrange(layout.nodes, layout.edges)
    obstacles: Grid[Node] = Grid()
    for node in layout.nodes:
        if not node.outline.frame:
            obstacles.add(node.rect, node)
    route(layout.edges, obstacles, style.elbows)
    place_labels(layout, obstacles, centred=not style.elbows)

    for symbol in symbols:
        if symbol["id"] not in nodes and symbol["id"] not in edges and not (symbol["kind"] == TEXT and text_of(symbol)):
            shift = nodes[symbol["owner"]].shift if symbol.get("owner") in nodes else 0
            layout.notes += _notes(layout, document, symbol, shift)
    return layout


def _notes(layout: Layout, document: Document, symbol: Symbol, shift: complex) -> list[Note]:
    notes: list[Note] = []
    for index, line in _ink_of(layout, document, symbol):
        pen = document["strokes"][index].get("pen", {})
        if not notes or notes[-1].pen != pen:
            notes.append(Note(symbol["id"], [], pen))
        notes[-1].lines.append([point + shift for point in simplify(line, 0.6)])
    return notes


def _ink_of(layout: Layout, document: Document, symbol: Symbol) -> list[tuple[int, Polyline]]:
    """Its own parts of shared strokes, and its other strokes whole, each with the stroke's index."""
    spans, strokes = symbol.get("spans", []), document["strokes"]
    shared = {span["stroke"] for span in spans}
    lines = [(index, points_of(strokes[index])) for index in symbol["strokes"] if index not in shared]
    lines += [(s["stroke"], cut(points_of(strokes[s["stroke"]]), s["start"], s["end"])) for s in spans]
    return [(index, _placed(layout, line)) for index, line in lines]


def _placed(layout: Layout, points: np.ndarray) -> Polyline:
    points = resample(points, _MOST_POINTS) if len(points) > _MOST_POINTS else points
    line: Polyline = ((points[:, 0] + 1j * points[:, 1] - layout.origin) / layout.unit).tolist()
    return line


def _frame(
    symbols: list[Symbol], boxes: dict[str, Box], labels: dict[str | None, list[Symbol]], style: Style
) -> Layout:
    """An empty layout, at the scale where type of one size suits the nodes and most labels fit as they are."""
    if not boxes:
        return Layout(0j, 1.0)
    whole = Rect.around([complex(*box[k : k + 2]) for box in boxes.values() for k in (0, 2)])
    sizes = {name: complex(abs(box[2] - box[0]), abs(box[3] - box[1])) for name, box in boxes.items()}
    drawn = [
        (s["id"], style.outlines[s["kind"]]) for s in symbols if s["kind"] in style.outlines and sizes.get(s["id"])
    ]
    drawn = [(name, outline) for name, outline in drawn if not outline.frame]
    if drawn:
        font = TYPE_SHARE * statistics.median(_short_side(sizes[name]) for name, _ in drawn)
        fits = sorted(
            largest_font(outline, sizes[name], wrapped(text, outline, sizes[name], font))
            for name, outline in drawn
            if (text := "\n".join(filter(None, map(text_of, labels.get(name, [])))))
        )
        font = clamp(fits[len(fits) // 4], 0.65 * font, font) if fits else font
    else:
        written = [
            sizes[s["id"]].imag / (1 + s.get("text", "").count("\n"))
            for s in symbols
            if s["kind"] == TEXT and s["strokes"]
        ]
        font = statistics.median(written) if written else statistics.median(map(abs, sizes.values())) / 8
    # A speck beside distant ink must not make the page endless.
    font = max(font, abs(whole.size) * 1e-5)
    return Layout(complex(whole.left, whole.top), max(font, 1e-9) / FONT if font else 1.0)


def _short_side(size: complex) -> float:
    return max(min(size.real, size.imag), abs(size) / 6)


def _rect(layout: Layout, box: Box) -> Rect:
    return Rect.around([(complex(*box[k : k + 2]) - layout.origin) / layout.unit for k in (0, 2)])


def _node(layout: Layout, symbol: Symbol, box: Box, style: Style) -> Node:
    outline, drawn = style.outlines[symbol["kind"]], _rect(layout, box)
    width, height = max(drawn.size.real, LEAST_SIDE), max(drawn.size.imag, LEAST_SIDE)
    if outline.round:
        width = height = (width + height) / 2
    return Node(symbol["id"], symbol["kind"], outline, drawn, drawn.centre, complex(width, height), "placed" in symbol)


def _edge(layout: Layout, document: Document, symbol: Symbol, nodes: dict[str, Node], style: Style) -> Edge | None:
    source, target = nodes.get(symbol.get("source", "")), nodes.get(symbol.get("target", ""))
    if symbol.get("path"):
        drawn = _placed(layout, np.array(symbol["path"], dtype=float))
    elif lines := [line for _, line in _ink_of(layout, document, symbol)]:
        drawn = shaft_of(lines, source.drawn if source else None, target.drawn if target else None)
    elif source and target:
        drawn = [source.centre, target.centre]
    else:
        return None
    drawn = simplify(drawn, 1.0)
    look = symbol.get("heads", 1), symbol.get("dashed", False), style.arrows[symbol["kind"]].sourceless
    return Edge(symbol["id"], symbol["kind"], source, target, drawn if len(drawn) > 1 else drawn * 2, *look)


def _add_label(layout: Layout, symbol: Symbol, box: Box | None, owner: Node | Edge | None) -> None:
    text = text_of(symbol)
    if isinstance(owner, Node):
        lines = wrapped(text, owner.outline, owner.size, FONT)
    else:
        lines = [
            part
            for line in text.split("\n")
            for part in (textwrap.wrap(line, _LONGEST_LINE) if len(line) > _LONGEST_LINE else [line])
        ]
    centre = _rect(layout, box).centre if box else 0j
    label = Label(
        symbol["id"], text, lines, bool(symbol.get("doubtful")), centre if symbol["strokes"] else None, centre
    )
    (owner.labels if owner else layout.free_labels).append(label)
