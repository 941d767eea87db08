"""InkML's contexts: which channels a trace has, and in what units."""

import math
from dataclasses import dataclass
from functools import cache
from xml.etree.ElementTree import Element

import numpy as np

from recognition.ink.document import InkError, Stroke
from recognition.ink.geometry import Floats
from recognition.ink.validate import MAX_DEPTH, check_count

MAX_CHANNELS = 32
_PIXELS = {
    "in": 96.0,
    "cm": 96 / 2.54,
    "mm": 96 / 25.4,
    "m": 9600 / 2.54,
    "himetric": 96 / 2540,
    "pt": 4 / 3,
    "pc": 16.0,
}
"""CSS pixels in each unit, so that ink opens at the size at which it was drawn."""
_MILLISECONDS = {"s": 1000.0, "us": 0.001}


@dataclass(frozen=True)
class Layout:
    """The channels of a trace, and the factors that bring X, Y, T and F to the document's units."""

    names: tuple[str, ...] = ("X", "Y")
    x: float = 1.0
    y: float = 1.0
    t: float = 1.0
    full_pressure: float = 0.0

    def stroke(self, table: Floats, what: str) -> Stroke:
        unknown = np.isnan(table[:, [self.names.index("X"), self.names.index("Y")]])
        if (halves := np.flatnonzero(unknown[:, 0] != unknown[:, 1])).size:
            raise InkError(
                f"{what} lacks X or Y at point {halves[0]}. Points are separated by commas, values by spaces."
            )
        columns = dict(zip(self.names, table[~unknown[:, 0]].T, strict=True))
        whole = {name for name in ("T", "F") if name in columns and not np.isnan(columns[name]).any()}
        # Whatever overflows here is refused when the document is checked.
        with np.errstate(all="ignore"):
            stroke: Stroke = {"x": (columns["X"] * self.x).tolist(), "y": (columns["Y"] * self.y).tolist()}
            if "T" in whole:
                stroke["t"] = (columns["T"] * self.t).tolist()
            if "F" in whole:
                stroke["pressure"] = (columns["F"] / (self.full_pressure or columns["F"].max(initial=1))).tolist()
        return stroke


class Contexts:
    """Follows references between the definitions of one file."""

    def __init__(self, root: Element) -> None:
        self._named = {element.get("id"): element for element in root.iter() if "id" in element.attrib}
        self._layouts: dict[Element, Layout | None] = {}
        # Many contexts may name one large source.
        self._of_format = cache(_layout)
        self._child = cache(Element.find)

    def find(self, reference: str | None) -> Element | None:
        return self._named.get(reference.rpartition("#")[2]) if reference else None

    def layout(self, element: Element | None, depth: int = 0) -> Layout | None:
        """Of a context, ink source or trace format. None if it says nothing about channels."""
        if element is None or depth > MAX_DEPTH:
            return None
        if element not in self._layouts:
            source = element if element.tag == "inkSource" else self._part(element, "inkSource")
            format = element if element.tag == "traceFormat" else self._part(element, "traceFormat")
            if format is None and source is not None:
                format = self._child(source, "traceFormat")
            inherited = self.find(element.get("contextRef"))
            self._layouts[element] = (
                self.layout(inherited, depth + 1) if format is None else self._of_format(format, source)
            )
        return self._layouts[element]

    def _part(self, element: Element, tag: str) -> Element | None:
        child = element.find(tag)
        return self.find(element.get(f"{tag}Ref")) if child is None else child


def _layout(format: Element, source: Element | None) -> Layout:
    listed = list(format.iter("channel"))
    check_count(len(listed), MAX_CHANNELS, "channels", "A trace format")
    names = tuple(channel.get("name", "").upper() for channel in listed)
    if names.count("X") != 1 or names.count("Y") != 1:
        raise InkError("A trace format must have one X and one Y channel.")
    channels = dict(zip(names, listed, strict=True))
    resolutions = {
        item.get("channel", "").upper(): item
        for item in (() if source is None else source.iter("channelProperty"))
        if item.get("name") == "resolution" and _positive(item.get("value"))
    }
    # A resolution for one axis alone would stretch the drawing.
    if not {"X", "Y"} <= resolutions.keys():
        resolutions = {}
    return Layout(
        names,
        _scale(channels["X"], resolutions.get("X")),
        _scale(channels["Y"], resolutions.get("Y")),
        _MILLISECONDS.get(channels["T"].get("units", ""), 1.0) if "T" in channels else 1.0,
        _positive(channels["F"].get("max")) if "F" in channels else 0.0,
    )


def _scale(channel: Element, resolution: Element | None) -> float:
    """Some tablets count X and Y in steps of different sizes, so the resolution decides the shape."""
    unit, steps = channel.get("units", ""), 1.0
    if resolution is not None:
        unit, steps = resolution.get("units", unit).removeprefix("1/"), _positive(resolution.get("value"))
    return _PIXELS.get(unit, 1.0) / steps * (-1 if channel.get("orientation") == "-ve" else 1)


def _positive(text: str | None) -> float:
    """The number, or 0 for one that is missing or of no use."""
    try:
        value = float(text or 0)
    except ValueError:
        return 0.0
    return value if 0 < value < math.inf else 0.0
