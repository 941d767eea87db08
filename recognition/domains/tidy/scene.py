"""From a layout to the display list that the page and every picture format draw."""

import math
from typing import Literal

from recognition.domains.graph import pen_of
from recognition.domains.tidy.layout import lay_out
from recognition.domains.tidy.parts import Edge, Layout, Node, Style
from recognition.ink.boxes import Rect
from recognition.ink.document import OTHER, Caption, Document, Figure, Scene, Symbol
from recognition.ink.plane import Polyline, length, point_along, unit_vector

LINE_WIDTH = 1.6
HEAD_LENGTH = 10.0
HEAD_WIDTH = 7.0


class _Pen:
    """Writes a layout's points in the ink's coordinates, to about a fiftieth of a pixel."""

    def __init__(self, layout: Layout) -> None:
        self.origin, self.unit = layout.origin, layout.unit
        self.decimals = max(0, math.ceil(-math.log10(layout.unit / 25)))

    def place(self, point: complex) -> list[float]:
        placed = point * self.unit + self.origin
        return [round(placed.real, self.decimals), round(placed.imag, self.decimals)]

    def path(self, command: str, points: Polyline) -> str:
        placed = (point * self.unit + self.origin for point in points)
        return command + " ".join(f"{p.real:.{self.decimals}f} {p.imag:.{self.decimals}f}" for p in placed)

    def line(self, points: Polyline, command: str = "L") -> str:
        return self.path("M", points[:1]) + self.path(command, points[1:])

    def stadium(self, centre: complex, size: complex) -> str:
        """A circle, if the sides are equal."""
        radius = min(size.real, size.imag) / 2
        ahead = 1 if size.real >= size.imag else 1j
        reach, side = ahead * (max(size.real, size.imag) / 2 - radius), ahead * 1j * radius
        arc = "A{0:.{1}f} {0:.{1}f} 0 0 1 ".format(radius * self.unit, self.decimals)
        # Quarter arcs, since rounding moves the centre of a half circle visibly.
        data = self.path("M", [centre + reach - side])
        for way in (1, -1):
            data += self.path(arc, [centre + way * (reach + ahead * radius)]) + self.path(
                arc, [centre + way * (reach + side)]
            )
            if reach and way == 1:
                data += self.path("L", [centre - reach + side])
        return data + "Z"


def scene_of(layout: Layout) -> Scene:
    pen = _Pen(layout)
    figures: list[Figure] = []
    extent: Polyline = []

    def add(part: Node | Edge, data: str, fill: Literal["none", "paper", "ink"] = "none") -> None:
        figures.append({"symbol": part.id, "d": data, "fill": fill})

    # Large nodes go first, so that none hides another.
    for node in sorted(layout.nodes, key=lambda node: -node.size.real * node.size.imag):
        boundary, *inner = _outline(pen, node)
        add(node, boundary, "none" if node.outline.frame else "paper")
        if inner:
            add(node, "".join(inner))
        extent += node.rect.corners[::2]
    for edge in layout.edges:
        shaft, heads = _arrow(edge)
        add(edge, pen.line(shaft, "C" if edge.curve else "L"))
        if edge.dashed:
            figures[-1]["dashed"] = True
        for head in heads:
            add(edge, pen.line(head) + "Z", "ink")
            extent += head
        extent += edge.points
    for note in layout.notes:
        chains = note.curves()
        figure: Figure = {"symbol": note.id, "d": "".join(pen.line(chain, "C") for chain in chains), "fill": "none"}
        figures.append({**figure, "pen": note.pen} if note.pen else figure)
        reach = Rect.around([point for chain in chains for point in chain])
        extent += reach.grown(note.pen.get("width", 0) / 2 / layout.unit).corners[::2]

    captions = []
    for label in layout.labels:
        x, y = pen.place(label.centre)
        size = float(f"{label.font * layout.unit:.4g}")
        caption: Caption = {"symbol": label.id, "text": "\n".join(label.lines), "x": x, "y": y, "size": size}
        captions.append({**caption, "doubtful": True} if label.doubtful else caption)
        extent += label.rect.corners[::2]
    low, _, high, _ = Rect.around(extent or [0j]).grown(LINE_WIDTH).corners
    return {
        "box": [*pen.place(low), *pen.place(high)],
        "line_width": float(f"{LINE_WIDTH * layout.unit:.4g}"),
        "figures": figures,
        "captions": captions,
    }


def ink_scene(document: Document, symbols: list[Symbol] | None = None) -> Scene:
    """Notes, or else every stroke, as smoothed ink."""
    if symbols is None:
        symbols = [{"id": f"s{index}", "kind": OTHER, "strokes": [index]} for index in range(len(document["strokes"]))]
    return scene_of(lay_out({"strokes": document["strokes"], "symbols": symbols}, Style.of((), elbows=False)))


def coloured(scene: Scene, document: Document) -> Scene:
    """With each symbol in the colour of its ink. Only ink that is shown as ink keeps its width too."""
    colours = {s["id"]: colour for s in document["symbols"] if (colour := pen_of(document, s).get("colour"))}
    figures: list[Figure] = [
        {"pen": {"colour": colours[f["symbol"]]}, **f} if f["symbol"] in colours else f for f in scene["figures"]
    ]
    captions: list[Caption] = [
        {**c, "colour": colours[c["symbol"]]} if c["symbol"] in colours else c for c in scene["captions"]
    ]
    return {**scene, "figures": figures, "captions": captions}


def _outline(pen: _Pen, node: Node) -> list[str]:
    if stadiums := node.outline.stadiums(node.size):
        return [pen.stadium(node.centre, size) for size in stadiums]
    boundary, *inner = node.lines()
    return [pen.line(boundary[:-1]) + "Z", *map(pen.line, inner)]


def _arrow(edge: Edge) -> tuple[Polyline, list[Polyline]]:
    """The shaft, which stops inside each head, and the heads, whose stroked tips just touch the outlines."""
    shaft, heads = list(edge.curve or edge.points), []
    size = min(HEAD_LENGTH, max(0.7 * length(edge.points) / max(edge.heads, 1), 5))
    for end, inwards in ((-1, edge.points[::-1]), (0, edge.points))[: edge.heads]:
        behind = point_along(inwards, size)[0] if edge.curve else inwards[1]
        heading = unit_vector(inwards[0] - behind)
        tip = inwards[0] - heading * LINE_WIDTH
        base, side = tip - heading * size, heading * 1j * HEAD_WIDTH / 2 * size / HEAD_LENGTH
        heads.append([tip, base + side, base - side])
        shaft[end] = inwards[0] - heading * (LINE_WIDTH + 2 if edge.curve else min(size / 2, abs(inwards[0] - behind)))
    return shaft, heads
