"""From a layout to the display list that the page and every picture format draw."""

import math
from typing import Literal

from recognition.domains.tidy.layout import lay_out
from recognition.domains.tidy.parts import RING, Edge, Layout, Node, Style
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

    def add(symbol: str, data: str, fill: Literal["none", "paper", "ink"] = "none") -> None:
        figures.append({"symbol": symbol, "d": data, "fill": fill})

    # Large nodes go first, so that a frame does not hide what it holds.
    for node in sorted(layout.nodes, key=lambda node: -node.size.real * node.size.imag):
        add(node.id, _outline(pen, node), "paper")
        if node.shape == "double_circle":
            add(node.id, pen.stadium(node.centre, node.size * max(0.6, 1 - 2 * RING / node.size.real)))
        extent += node.rect.corners[::2]
    for edge in layout.edges:
        shaft, head = _arrow(edge)
        add(edge.id, pen.line(shaft, "C" if edge.curve else "L"))
        add(edge.id, pen.line(head) + "Z", "ink")
        extent += edge.points + head
    for note in layout.notes:
        chains = note.curves()
        add(note.id, "".join(pen.line(chain, "C") for chain in chains))
        extent += [point for chain in chains for point in chain]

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
    return scene_of(lay_out({"strokes": document["strokes"], "symbols": symbols}, Style({}, (), elbows=False)))


def _outline(pen: _Pen, node: Node) -> str:
    if node.shape in ("box", "diamond", "slanted"):
        return pen.line(node.polygon()) + "Z"
    return pen.stadium(node.centre, node.size)


def _arrow(edge: Edge) -> tuple[Polyline, Polyline]:
    """The shaft, which stops inside the head, and the head, whose stroked tip just touches the outline."""
    backwards = edge.points[::-1]
    size = min(HEAD_LENGTH, max(0.7 * length(backwards), 5))
    behind = point_along(backwards, size)[0] if edge.curve else backwards[1]
    heading = unit_vector(backwards[0] - behind)
    tip = backwards[0] - heading * LINE_WIDTH
    base, side = tip - heading * size, heading * 1j * HEAD_WIDTH / 2 * size / HEAD_LENGTH
    if edge.curve:
        shaft = [*edge.curve[:-1], tip - heading * 2]
    else:
        shaft = [*edge.points[:-1], backwards[0] - heading * min(size / 2, abs(backwards[0] - behind))]
    return shaft, [tip, base + side, base - side]
