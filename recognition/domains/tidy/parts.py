"""What a layout is made of."""

import math
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from recognition.ink.boxes import Rect
from recognition.ink.curves import spline
from recognition.ink.plane import Polyline, unit_vector

FONT = 16.0
"""The size of type, to which a layout is scaled."""
LEADING = 1.2
RING = 4.5
"""Between the two circles of a final state."""

Shape = Literal["box", "diamond", "slanted", "stadium", "circle", "double_circle"]
ROUND = ("circle", "double_circle")


@dataclass(frozen=True)
class Style:
    """How a domain is drawn. With `elbows`, arrows drawn along the axes are squared; without, they bend."""

    shapes: Mapping[str, Shape]
    arrows: tuple[str, ...]
    elbows: bool


@dataclass(eq=False)
class Label:
    """`text` is as the user gave it, and `lines` as it is set. `drawn` is None for typed text."""

    id: str
    text: str
    lines: list[str]
    doubtful: bool
    drawn: complex | None
    centre: complex = 0j
    font: float = FONT

    @property
    def size(self) -> complex:
        return text_size(self.lines) * self.font

    @property
    def rect(self) -> Rect:
        return Rect.centred(self.centre, self.size)


@dataclass(eq=False)
class Node:
    """`size` is width + i height, and `drawn` the box of its ink."""

    id: str
    kind: str
    shape: Shape
    drawn: Rect
    centre: complex
    size: complex
    labels: list[Label] = field(default_factory=list)

    @property
    def rect(self) -> Rect:
        return Rect.centred(self.centre, self.size)

    @property
    def shift(self) -> complex:
        return self.centre - self.drawn.centre

    @property
    def slant(self) -> float:
        """How far the top of a parallelogram lies to the right of its bottom."""
        return min(0.35 * self.size.imag, 0.2 * self.size.real)

    def contains(self, point: complex, margin: float = 0) -> bool:
        offset = point - self.centre
        x, y, half_width, half_height = abs(offset.real), abs(offset.imag), self.size.real / 2, self.size.imag / 2
        if self.shape == "diamond":
            return x * half_height + y * half_width <= half_width * half_height + margin * abs(self.size) / 2
        if self.shape == "slanted":
            x, half_width = abs(offset.real + offset.imag * self.slant / self.size.imag), half_width - self.slant / 2
        elif self.shape != "box":
            radius = min(half_width, half_height)
            return math.hypot(max(x - half_width + radius, 0), max(y - half_height + radius, 0)) <= radius + margin
        return x <= half_width + margin and y <= half_height + margin

    def outline_at(self, direction: complex, start: complex | None = None) -> complex:
        """Where a ray from `start`, which is inside and by default the centre, leaves the node."""
        direction = unit_vector(direction)
        if start is None and self.shape in ROUND:
            return self.centre + direction * self.size.real / 2
        start = self.centre if start is None else start
        inside, outside = 0.0, abs(self.size)
        for _ in range(14):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if self.contains(start + direction * middle) else (inside, middle)
        return start + direction * outside

    def share(self, point: complex) -> complex:
        """A point as shares of the node's width and height, from its top left."""
        offset = point - self.centre
        return complex(0.5 + offset.real / self.size.real, 0.5 + offset.imag / self.size.imag)

    def polygon(self) -> Polyline:
        """The corners of a shape that has straight sides."""
        a, b, c, d = self.rect.corners
        if self.shape == "diamond":
            return [(a + b) / 2, (b + c) / 2, (c + d) / 2, (d + a) / 2]
        return [a + self.slant, b, c - self.slant, d] if self.shape == "slanted" else [a, b, c, d]


@dataclass(eq=False)
class Edge:
    """An arrow, from tail to head. `points` is its route; where that is curved, `curve` has the Béziers.

    An end that was drawn on another arrow stops there, and `lead_in` or `lead_out` is the rest of the way
    to its node. `bend` and `loop` describe the two standard curves, for formats that have words for them.
    """

    id: str
    kind: str
    source: Node | None
    target: Node | None
    drawn: Polyline
    labels: list[Label] = field(default_factory=list)
    points: Polyline = field(default_factory=list)
    curve: Polyline = field(default_factory=list)
    hosts: list["Edge | None"] = field(default_factory=lambda: [None, None])
    lead_in: Polyline = field(default_factory=list)
    lead_out: Polyline = field(default_factory=list)
    square: bool = False
    bend: float | None = None
    """Degrees by which it leaves to the left of the straight line."""
    loop: complex | None = None
    """The direction from its node's centre to its far end."""

    @property
    def ends(self) -> tuple[Node | None, Node | None]:
        """The nodes that its tail and its head touch."""
        return None if self.hosts[0] else self.source, None if self.hosts[1] else self.target


@dataclass(eq=False)
class Note:
    """Ink that is shown as ink: `other`, or a label that is unread."""

    id: str
    lines: list[Polyline]

    def curves(self) -> list[Polyline]:
        """Béziers for each line. A dot has one of no length, so that it shows."""
        return [spline(line, stray=1.5) if len(line) > 1 else line * 4 for line in self.lines]


@dataclass(eq=False)
class Layout:
    """One pixel of it is `unit` in the ink's coordinates, and its zero lies at the ink's `origin`."""

    origin: complex
    unit: float
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    free_labels: list[Label] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    @property
    def labels(self) -> list[Label]:
        owned = [label for node in self.nodes for label in node.labels]
        return owned + [label for edge in self.edges for label in edge.labels] + self.free_labels


def text_size(lines: list[str]) -> complex:
    """Width + i height in ems. The viewer chooses the font, so this is a generous guess for a sans-serif."""
    return complex(max(sum(map(_char_width, line)) for line in lines), LEADING * len(lines))


def _char_width(char: str) -> float:
    if char in " .,:;!|'ijlftrI()[]/-":
        return 0.32
    if char in "mwMW@%" or (not char.isascii() and unicodedata.east_asian_width(char) in "WF"):
        return 0.97
    return 0.72 if char.isupper() or char in "+=<>^~#&" else 0.58
