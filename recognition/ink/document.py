"""The document: one JSON shape for input, result, export and training truth.

docs/document.md describes it for users. y points down; units and origin are arbitrary; a position on
a stroke is a fraction of its arc length.
"""

from typing import Any, Literal, NotRequired, TypedDict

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


class Stroke(TypedDict):
    x: list[float]
    y: list[float]
    id: NotRequired[str]
    t: NotRequired[list[float]]
    pressure: NotRequired[list[float]]
    corners: NotRequired[list[float]]
    tangents: NotRequired[list[float]]
    primitives: NotRequired[list[Primitive]]


class Alternative(TypedDict):
    kind: str
    confidence: float


class Reading(TypedDict):
    text: str
    confidence: float


class Span(TypedDict):
    """Part of a stroke that is shared between symbols."""

    stroke: int
    start: float
    end: float


class Symbol(TypedDict):
    """A node, connector or label. `strokes` is empty for a typed label, and may be for a connector with `spans`."""

    id: str
    kind: str
    strokes: list[int]
    spans: NotRequired[list[Span]]
    box: NotRequired[Box]
    confidence: NotRequired[float]
    alternatives: NotRequired[list[Alternative]]
    doubtful: NotRequired[bool]
    corrected: NotRequired[bool]
    # Arrows. An end that touches nothing is left out. `path` is the shaft, from tail to head.
    source: NotRequired[str]
    target: NotRequired[str]
    path: NotRequired[list[XY]]
    # Labels. Lines are joined by "\n". `readings` lists the best first, runners-up after it.
    text: NotRequired[str]
    readings: NotRequired[list[Reading]]
    owner: NotRequired[str]


class Correction(TypedDict):
    """What a user said about some ink. It names stroke ids; a stroke with no id is named by its index.

    | type      | says                                                                               |
    |-----------|------------------------------------------------------------------------------------|
    | `symbol`  | `strokes` are exactly one symbol of `kind` (`text` is a label, `other` a note)     |
    | `ends`    | the arrow with `strokes` runs from the node with `source` to the one with `target` |
    | `text`    | the label with `strokes` reads `text`                                              |
    | `owner`   | the label with `strokes` belongs to the symbol with the strokes `owner`            |
    | `label`   | a typed `text` belongs to the symbol with `strokes` or, with none, stands `at`     |
    | `corners` | the one stroke in `strokes` has these `corners`, `tangents` and `primitives`       |

    Of two that conflict the later holds. A result marks as `lapsed` those whose ink is gone.
    """

    id: str
    type: Literal["symbol", "ends", "text", "owner", "label", "corners"]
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
    lapsed: NotRequired[bool]


class Problem(TypedDict):
    message: str
    symbols: list[str]
    at: NotRequired[XY]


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


class Caption(TypedDict):
    """Type in the tidy drawing, centred on (x, y), with lines 1.2 times `size` apart."""

    symbol: str
    text: str
    x: float
    y: float
    size: float
    doubtful: NotRequired[bool]


class Scene(TypedDict):
    """The tidy drawing as a display list, so that the page and every picture format draw the same."""

    box: Box
    line_width: float
    figures: list[Figure]
    captions: list[Caption]


class Document(TypedDict):
    strokes: list[Stroke]
    domain: NotRequired[str]
    version: NotRequired[int]
    id: NotRequired[str]
    writer: NotRequired[str]
    pattern: NotRequired[str]
    corrections: NotRequired[list[Correction]]
    symbols: NotRequired[list[Symbol]]
    problems: NotRequired[list[Problem]]
    logic: NotRequired[Logic]
    circuit: NotRequired[dict[str, Any]]
    automaton: NotRequired[dict[str, Any]]
    tidy: NotRequired[Scene]
    model: NotRequired[str]
    left_out: NotRequired[list[str]]


def stroke_ids(document: Document) -> list[str]:
    """The names by which corrections know the strokes."""
    return [stroke.get("id", str(index)) for index, stroke in enumerate(document["strokes"])]
