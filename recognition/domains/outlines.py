"""The outlines of nodes. Each answers for its own geometry, and for its form in other programs' files.

A size is width + i·height. An outline is called with one, and gives its lines from the top left, the boundary first.
"""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np

from recognition.ink.plane import Polyline, cross, dot, nearest, stretched

RING = 4.5
"""Pixels between the two circles of a final state."""


def _arc(centre: complex, radii: complex, start: float, end: float, count: int = 17) -> Polyline:
    """Of an ellipse, between two angles in half turns, clockwise on the screen."""
    line: Polyline = (centre + stretched(np.exp(1j * np.pi * np.linspace(start, end, count)), radii)).tolist()
    return line


class Outline:
    """A plain box, and what other outlines do unless they say otherwise."""

    round = False
    """Whether it is as wide as it is high."""
    pointed = False
    """Whether arrows belong at the middles of its sides."""
    frame = False
    """Whether it stands round other nodes, with its label at the top."""

    drawio = "rounded=0;"
    """Its style there. `{inset}` stands for its own."""
    drawio_names: tuple[str, ...] = ()
    """The shapes that are read as it, less any `mxgraph.flowchart.`."""
    mermaid = "[{}]"
    dot = "box"
    excalidraw = "rectangle"
    """The element that holds its text, and that arrows bind to."""

    def __call__(self, size: complex) -> list[Polyline]:
        corners = self.corners(size)
        return [[*corners, corners[0]], *self.inner_lines(size)]

    def corners(self, size: complex) -> Polyline:
        """Its boundary, clockwise."""
        return [0j, complex(size.real), size, size.imag * 1j]

    def inner_lines(self, size: complex) -> list[Polyline]:
        return []

    def stadiums(self, size: complex) -> list[complex]:
        """If it is made of concentric stadiums or circles, their sizes, so that it can be drawn with true arcs."""
        return []

    def inset(self, size: complex) -> float:
        """The depth of its slant, point, bar or lid."""
        return 0.0

    def contains(self, offset: complex, size: complex, margin: float) -> bool:
        """Whether a point this far from its centre is inside it, or within `margin` of that."""
        return abs(offset.real) <= size.real / 2 + margin and abs(offset.imag) <= size.imag / 2 + margin

    def holding(self, block: complex, size: complex) -> complex:
        """The least size that holds a block of type, both in ems. `size` gives the proportions, where they matter."""
        return block + (1 + 0.6j)

    def label_offset(self, size: complex) -> complex:
        return 0j

    def half_side(self, size: complex, across: complex) -> float:
        """How far from the middle of a side an arrow may meet it."""
        half = dot(size, across) / 2
        return max(0.75 * half, half - 8)


class _Polygon(Outline):
    """Any outline whose corners are not a box's."""

    def contains(self, offset: complex, size: complex, margin: float) -> bool:
        if not super().contains(offset, size, margin):
            return False
        ring, point = _boundary(self, size), offset + size / 2
        spanning = (sorted(side, key=lambda end: end.imag) for side in pairwise(ring))
        inside = sum(a.imag <= point.imag < b.imag and cross(b - a, point - a) > 0 for a, b in spanning) % 2 == 1
        if inside == (margin > 0) or not margin:
            return inside
        return (nearest(ring, point).distance <= abs(margin)) != inside

    def half_side(self, size: complex, across: complex) -> float:
        return 0.35 * dot(size, across)


@lru_cache(256)
def _boundary(outline: Outline, size: complex) -> Polyline:
    return outline(size)[0]


class Diamond(_Polygon):
    pointed = True
    drawio, drawio_names = "rhombus;", ("rhombus", "decision")
    mermaid, dot, excalidraw = "{{{}}}", "diamond", "diamond"

    def corners(self, size: complex) -> Polyline:
        return [complex(size.real / 2), size - size.imag * 0.5j, size - size.real / 2, size.imag * 0.5j]

    def contains(self, offset: complex, size: complex, margin: float) -> bool:
        reach = abs(offset.real) * size.imag + abs(offset.imag) * size.real
        return reach <= size.real * size.imag / 2 + margin * abs(size)

    def holding(self, block: complex, size: complex) -> complex:
        aspect = min(max(size.real, 1e-12) / max(size.imag, 1e-12), 100)
        width = block.real + 0.5 + block.imag * aspect
        return complex(width, width / max(aspect, 0.01))


class Parallelogram(Outline):
    drawio = "shape=parallelogram;perimeter=parallelogramPerimeter;fixedSize=1;size={inset:.0f};"
    drawio_names = ("parallelogram", "data", "manualInput", "manual_input")
    mermaid, dot = "[/{}/]", "parallelogram"

    def inset(self, size: complex) -> float:
        return min(0.35 * size.imag, 0.2 * size.real)

    def corners(self, size: complex) -> Polyline:
        return [complex(self.inset(size)), complex(size.real), size - self.inset(size), size.imag * 1j]

    def contains(self, offset: complex, size: complex, margin: float) -> bool:
        slant = self.inset(size)
        return super().contains(offset + offset.imag * slant / size.imag, size - slant, margin)

    def holding(self, block: complex, size: complex) -> complex:
        return block + complex(1.1 + 0.7 * block.imag, 0.6)

    def half_side(self, size: complex, across: complex) -> float:
        return super().half_side(size - 2 * self.inset(size), across)


class Stadium(_Polygon):
    drawio = "rounded=1;arcSize=50;"
    drawio_names: tuple[str, ...] = ("terminator", "start_1", "start_2")
    mermaid, dot = "([{}])", "box, style=rounded"

    def corners(self, size: complex) -> Polyline:
        radius, ahead = min(size.real, size.imag) / 2, 1 if size.real >= size.imag else 1j
        end = _arc(dot(size, ahead) / 2 - radius, radius * (1 + 1j), -0.5, 0.5)
        return list(dict.fromkeys(size / 2 + way * ahead * point for way in (1, -1) for point in end))

    def stadiums(self, size: complex) -> list[complex]:
        return [size]

    def contains(self, offset: complex, size: complex, margin: float) -> bool:
        radius = min(size.real, size.imag) / 2
        x, y = abs(offset.real) - size.real / 2 + radius, abs(offset.imag) - size.imag / 2 + radius
        return math.hypot(max(x, 0), max(y, 0)) <= radius + margin

    def holding(self, block: complex, size: complex) -> complex:
        return block + complex(0.5 + 0.7 * block.imag, 0.6)


class Circle(Stadium):
    round = True
    drawio = "ellipse;aspect=fixed;"
    drawio_names: tuple[str, ...] = ("on-page_reference", "offPageConnector", "off-page_reference")
    mermaid, dot, excalidraw = "(({}))", "circle", "ellipse"

    def holding(self, block: complex, size: complex) -> complex:
        return (math.hypot(block.real, block.imag - 0.3) + 0.5) * (1 + 1j)


class DoubleCircle(Circle):
    drawio, drawio_names = "ellipse;shape=doubleEllipse;aspect=fixed;", ("doubleEllipse",)
    mermaid, dot = "((({})))", "doublecircle"

    def stadiums(self, size: complex) -> list[complex]:
        return [size, size * max(0.6, 1 - 2 * RING / max(size.real, RING))]

    def inner_lines(self, size: complex) -> list[Polyline]:
        return [_arc(size / 2, self.stadiums(size)[1] / 2, 0, 2, 33)]

    def holding(self, block: complex, size: complex) -> complex:
        return super().holding(block, size) + 0.56 * (1 + 1j)


class Sheet(_Polygon):
    """A box with a wavy foot."""

    drawio, drawio_names = (
        "shape=document;boundedLbl=1;size=0.2;",
        ("document", "document2", "multi-document", "display"),
    )
    mermaid, dot = "@{{ shape: doc, label: {} }}", "note"

    def inset(self, size: complex) -> float:
        return 0.2 * size.imag

    def corners(self, size: complex) -> Polyline:
        shares, depth = np.linspace(1, 0, 25), self.inset(size) / 2
        foot = shares * size.real + 1j * (size.imag - depth + depth * np.sin(2 * np.pi * shares))
        return [0j, complex(size.real), *foot.tolist()]

    def holding(self, block: complex, size: complex) -> complex:
        return complex(block.real + 1, (block.imag + 0.5) / 0.8)

    def label_offset(self, size: complex) -> complex:
        return -0.5j * self.inset(size)


class Cylinder(_Polygon):
    drawio = "shape=cylinder3;boundedLbl=1;backgroundOutline=1;size={inset:.0f};"
    drawio_names = ("cylinder", "cylinder2", "cylinder3", "database", "datastore", "dataStorage", "stored_data")
    mermaid, dot = "[({})]", "cylinder"

    def inset(self, size: complex) -> float:
        return 0.13 * size.imag

    def _rim(self, size: complex, depth: float, start: float) -> Polyline:
        return _arc(complex(size.real / 2, depth), complex(size.real / 2, self.inset(size)), start, start + 1)

    def corners(self, size: complex) -> Polyline:
        return self._rim(size, self.inset(size), 1) + self._rim(size, size.imag - self.inset(size), 0)

    def inner_lines(self, size: complex) -> list[Polyline]:
        return [self._rim(size, self.inset(size), 0)]

    def holding(self, block: complex, size: complex) -> complex:
        return complex(block.real + 1, (block.imag + 0.3) / 0.61)

    def label_offset(self, size: complex) -> complex:
        return 0.5j * self.inset(size)


class BarredBox(Outline):
    drawio, drawio_names = "shape=process;backgroundOutline=1;", ("process", "predefined_process")
    mermaid, dot = "[[{}]]", "box, peripheries=2"

    def inset(self, size: complex) -> float:
        return min(0.08 * size.real, 0.25 * size.imag)

    def inner_lines(self, size: complex) -> list[Polyline]:
        return [[complex(x), complex(x, size.imag)] for x in (self.inset(size), size.real - self.inset(size))]

    def holding(self, block: complex, size: complex) -> complex:
        return complex((block.real + 0.8) / 0.84, block.imag + 0.6)


class Hexagon(_Polygon):
    drawio = "shape=hexagon;perimeter=hexagonPerimeter2;fixedSize=1;size={inset:.0f};"
    drawio_names = ("hexagon", "preparation")
    mermaid, dot = "{{{{{}}}}}", "hexagon"

    def inset(self, size: complex) -> float:
        return min(0.4 * size.imag, 0.2 * size.real)

    def corners(self, size: complex) -> Polyline:
        point, middle = self.inset(size), size.imag * 0.5j
        return [point + 0j, size.real - point + 0j, size - middle, size - point, point + 2 * middle, middle]

    def holding(self, block: complex, size: complex) -> complex:
        return block + complex(1.1 + 0.8 * block.imag, 0.6)


class Frame(Outline):
    frame = True
    drawio = "rounded=0;container=1;collapsible=0;fillColor=none;verticalAlign=top;align=left;spacingLeft=6;"
    drawio_names = ("swimlane",)


BOX, DIAMOND, PARALLELOGRAM, STADIUM = Outline(), Diamond(), Parallelogram(), Stadium()
CIRCLE, DOUBLE_CIRCLE = Circle(), DoubleCircle()
SHEET, CYLINDER, BARRED_BOX, HEXAGON, FRAME = Sheet(), Cylinder(), BarredBox(), Hexagon(), Frame()
