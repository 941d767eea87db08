"""The document: one JSON shape for input, result, export and training truth.

docs/document.md describes it for users. y points down; units and origin are arbitrary; a position on
a stroke is a fraction of its arc length.
"""

from typing import Any, Literal, NotRequired, TypedDict, cast

FORMAT_VERSION = 1

TEXT = "text"
OTHER = "other"

XY = list[float]
"""[x, y]"""
Box = list[float]
"""[left, top, right, bottom]"""


class InkError(ValueError):
    """Input that cannot be used. The message names the cause and is fit to show to a user."""


class Primitive(TypedDict):
    """A stretch of a stroke. Results carry the fitted `geometry`, whose keys depend on the kind."""

    kind: str
    start: float
    end: float
    geometry: NotRequired[dict[str, Any]]


class Pen(TypedDict, total=False):
    """How a stroke looks. One of the kind `highlighter` or `note` is always a note."""

    kind: Literal["pen", "highlighter", "note"]
    colour: str
    width: float


class Stroke(TypedDict):
    x: list[float]
    y: list[float]
    id: NotRequired[str]
    t: NotRequired[list[float]]
    pressure: NotRequired[list[float]]
    pen: NotRequired[Pen]
    corners: NotRequired[list[float]]
    tangents: NotRequired[list[float]]
    primitives: NotRequired[list[Primitive]]


class Placed(TypedDict):
    """A symbol that was put on the page and not drawn. Its id shares the strokes' namespace.

    A node has a `box`. An arrow or a wire runs from its `source` through its `path` to its `target`,
    and needs only enough of them to make a line. An end names a placed symbol, or any stroke of a drawn one.
    """

    id: str
    kind: str
    box: NotRequired[Box]
    text: NotRequired[str]
    source: NotRequired[str]
    target: NotRequired[str]
    source_pin: NotRequired[str]
    target_pin: NotRequired[str]
    path: NotRequired[list[XY]]
    heads: NotRequired[int]
    dashed: NotRequired[bool]
    details: NotRequired[dict[str, Any]]


class Alternative(TypedDict):
    kind: str
    confidence: float


class Reading(TypedDict):
    text: str
    confidence: float


class OtherEnds(TypedDict):
    source: NotRequired[str]
    target: NotRequired[str]
    confidence: float


class OtherOwner(TypedDict):
    owner: NotRequired[str]
    confidence: float


class OtherStyle(TypedDict):
    heads: int
    dashed: bool
    confidence: float


class Span(TypedDict):
    """Part of a stroke that is shared between symbols."""

    stroke: int
    start: float
    end: float


class Symbol(TypedDict):
    """A node, connector or label. One that is typed or `placed` has no strokes, nor need a connector with `spans`."""

    id: str
    kind: str
    strokes: list[int]
    placed: NotRequired[str]
    spans: NotRequired[list[Span]]
    box: NotRequired[Box]
    confidence: NotRequired[float]
    alternatives: NotRequired[list[Alternative]]
    doubtful: NotRequired[bool]
    corrected: NotRequired[bool]
    details: NotRequired[dict[str, Any]]
    # Arrows. An end that touches nothing is left out. `path` is the shaft, from tail to head.
    source: NotRequired[str]
    target: NotRequired[str]
    path: NotRequired[list[XY]]
    heads: NotRequired[int]
    dashed: NotRequired[bool]
    other_ends: NotRequired[list[OtherEnds]]
    other_styles: NotRequired[list[OtherStyle]]
    # Labels. Lines are joined by "\n". `readings` lists the best first, runners-up after it.
    text: NotRequired[str]
    readings: NotRequired[list[Reading]]
    owner: NotRequired[str]
    other_owners: NotRequired[list[OtherOwner]]


CorrectionType = Literal[
    "symbol", "ends", "text", "owner", "label", "corners", "detail", "junction", "diagram", "note", "setting"
]


class Correction(TypedDict):
    """What a user said about some ink; docs/document.md has each type. Of two that conflict, the later holds.

    It names strokes and placed symbols by id, and a stroke with no id by its index.
    """

    id: str
    type: CorrectionType
    strokes: list[str]
    kind: NotRequired[str]
    source: NotRequired[list[str]]
    target: NotRequired[list[str]]
    owner: NotRequired[list[str]]
    text: NotRequired[str]
    at: NotRequired[XY]
    corners: NotRequired[list[float]]
    tangents: NotRequired[list[float]]
    primitives: NotRequired[list[Primitive]]
    name: NotRequired[str]
    value: NotRequired[Any]
    positions: NotRequired[list[float]]
    joined: NotRequired[bool]
    domain: NotRequired[str]
    apart: NotRequired[list[str]]
    lapsed: NotRequired[bool]


class Problem(TypedDict):
    message: str
    symbols: list[str]
    at: NotRequired[XY]


class Answer(TypedDict):
    """To give this answer is to add its `corrections` to the document."""

    title: str
    confidence: float
    corrections: list[Correction]


class Question(TypedDict):
    """A doubt about what a diagram means. The first answer is how it is read now."""

    id: str
    message: str
    at: XY
    symbols: list[str]
    answers: list[Answer]


class Logic(TypedDict):
    """Truth tables, rows in binary order with the first input as the highest bit."""

    inputs: list[str]
    outputs: dict[str, str]


class Figure(TypedDict):
    """A line or outline of the tidy drawing. `d` is SVG path data in the ink's coordinates."""

    symbol: str
    d: str
    fill: Literal["none", "paper", "ink"]
    net: NotRequired[str]
    dashed: NotRequired[bool]
    pen: NotRequired[Pen]


class Caption(TypedDict):
    """Type in the tidy drawing, centred on (x, y), with lines 1.2 times `size` apart."""

    symbol: str
    text: str
    x: float
    y: float
    size: float
    colour: NotRequired[str]
    doubtful: NotRequired[bool]


class Extent(TypedDict):
    box: Box
    line_width: float


class Scene(Extent):
    """The tidy drawing as a display list, so that the page and every picture format draw the same."""

    figures: list[Figure]
    captions: list[Caption]


class Meant(TypedDict, total=False):
    """What a diagram means, under the keys of its notation. It names symbols by id, and never strokes."""

    automaton: dict[str, Any]
    circuit: dict[str, Any]
    logic: Logic
    program: dict[str, Any]


class Diagram(Meant):
    """One diagram of a page. `domain` is its notation and `type` its meaning."""

    id: str
    domain: str
    type: str
    name: NotRequired[str]
    box: Box
    symbols: list[str]
    sure: bool
    problems: list[Problem]
    questions: list[Question]
    tidy: Extent


class Document(Meant):
    strokes: list[Stroke]
    placed: NotRequired[list[Placed]]
    domain: NotRequired[str]
    version: NotRequired[int]
    id: NotRequired[str]
    writer: NotRequired[str]
    pattern: NotRequired[str]
    corrections: NotRequired[list[Correction]]
    symbols: NotRequired[list[Symbol]]
    problems: NotRequired[list[Problem]]
    diagrams: NotRequired[list[Diagram]]
    tidy: NotRequired[Scene]
    model: NotRequired[str]
    left_out: NotRequired[list[str]]


def stroke_ids(document: Document) -> list[str]:
    """The names by which corrections know the strokes."""
    return [stroke.get("id", str(index)) for index, stroke in enumerate(document["strokes"])]


def meant_by(holder: Meant) -> Meant:
    """Only the keys that say what it means."""
    return cast(Meant, {key: value for key, value in holder.items() if key in Meant.__optional_keys__})
