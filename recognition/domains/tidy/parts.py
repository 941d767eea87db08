"""What a layout is made of."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from recognition.domains.base import Kind
from recognition.domains.outlines import Outline
from recognition.ink.boxes import Rect
from recognition.ink.curves import spline
from recognition.ink.document import Pen
from recognition.ink.plane import Polyline, unit_vector

FONT = 16.0
"""The size of type, to which a layout is scaled."""
LEADING = 1.2


@dataclass(frozen=True)
class Style:
    """How a domain is drawn. With `elbows`, arrows drawn along the axes are squared; without, they bend."""

    outlines: Mapping[str, Outline]
    arrows: Mapping[str, Kind]
    elbows: bool

    @classmethod
    def of(cls, kinds: Sequence[Kind], elbows: bool) -> "Style":
        outlines = {k.name: k.outline for k in kinds if k.family == "node" and isinstance(k.outline, Outline)}
        return cls(outlines, {kind.name: kind for kind in kinds if kind.family == "arrow"}, elbows)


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
    colour: str | None = None

    @property
    def size(self) -> complex:
        return text_size(self.lines) * self.font

    @property
    def rect(self) -> Rect:
        return Rect.centred(self.centre, self.size)


@dataclass(eq=False)
class Node:
    """`size` is width + i height, and `drawn` the box of its ink. One that is `placed` is never moved or resized."""

    id: str
    kind: str
    outline: Outline
    drawn: Rect
    centre: complex
    size: complex
    placed: bool = False
    colour: str | None = None
    labels: list[Label] = field(default_factory=list)
    frame: "Node | None" = None
    """The smallest frame round it."""

    @property
    def rect(self) -> Rect:
        return Rect.centred(self.centre, self.size)

    @property
    def shift(self) -> complex:
        return self.centre - self.drawn.centre

    def contains(self, point: complex, margin: float = 0) -> bool:
        return self.outline.contains(point - self.centre, self.size, margin)

    def outline_at(self, direction: complex, start: complex | None = None) -> complex:
        """Where a ray from `start`, which is inside and by default the centre, leaves the node."""
        direction = unit_vector(direction)
        if start is None and self.outline.round:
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

    def lines(self) -> list[Polyline]:
        """Its boundary, and then any lines inside that."""
        corner = self.centre - self.size / 2
        return [[corner + point for point in line] for line in self.outline(self.size)]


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
    heads: int = 1
    dashed: bool = False
    sourceless: bool = False
    """Whether its kind comes from nowhere."""
    colour: str | None = None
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
    """Ink that is shown as ink: `other`, or a label that is unread. A symbol has one for each of its pens."""

    id: str
    lines: list[Polyline]
    pen: Pen
    """Its width is in the ink's units."""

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
