"""Writing the ink as InkML 1.0, with a trace group for each symbol."""

import json
from typing import Any, cast
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from recognition.formats.inkml_labels import OWN_DOCUMENT, OWN_SYMBOL
from recognition.formats.page import opacity
from recognition.formats.xmlio import serialise
from recognition.ink.document import Document, Pen

_CHANNELS: dict[str, dict[str, str]] = {
    "x": {"name": "X"},
    "y": {"name": "Y"},
    "t": {"name": "T", "units": "ms"},
    "pressure": {"name": "F", "min": "0", "max": "1"},
}
_KEPT = ("id", "domain", "model", "writer", "corrections", "placed")


def write(result: Document) -> bytes:
    ink = Element("ink", xmlns="http://www.w3.org/2003/InkML")
    strokes = cast(list[dict[str, Any]], result["strokes"])
    # Stroke ids need not be XML names, so they travel in an annotation with the corrections that use them.
    extras = {key: value for key, value in result.items() if key in _KEPT}
    if any("pen" in stroke for stroke in strokes):
        extras["pens"] = [stroke.get("pen") for stroke in strokes]
    _annotate(ink, OWN_DOCUMENT, json.dumps({**extras, "strokes": [stroke.get("id") for stroke in strokes]}))
    definitions = SubElement(ink, "definitions")
    layouts: list[list[str]] = []
    brushes: dict[str, str] = {}
    for place, stroke in enumerate(strokes):
        keys = [key for key in _CHANNELS if key in stroke]
        if keys not in layouts:
            format = SubElement(SubElement(definitions, "context", {"xml:id": f"c{len(layouts)}"}), "traceFormat")
            format.extend(Element("channel", _CHANNELS[key], type="decimal") for key in keys)
            layouts.append(keys)
        trace = SubElement(ink, "trace", {"xml:id": f"t{place}", "contextRef": f"#c{layouts.index(keys)}"})
        if pen := stroke.get("pen"):
            trace.set("brushRef", "#" + _brush(definitions, brushes, pen))
        trace.text = ",".join(map(" ".join, zip(*(map(_decimal, stroke[key]) for key in keys), strict=True)))
    for symbol in result.get("symbols", []):
        group = SubElement(ink, "traceGroup")
        _annotate(group, "truth", symbol["kind"])
        if "text" in symbol:
            _annotate(group, "text", symbol["text"])
        details = {key: value for key, value in symbol.items() if key not in ("kind", "text", "strokes")}
        _annotate(group, OWN_SYMBOL, json.dumps(details))
        group.extend(Element("traceView", traceDataRef=f"#t{index}") for index in symbol["strokes"])
    return serialise(ink)


def _brush(definitions: Element, brushes: dict[str, str], pen: Pen) -> str:
    """The id of a pen's brush, for other programs. The annotation has the pen exactly."""
    if (key := json.dumps(pen, sort_keys=True)) not in brushes:
        brushes[key] = f"b{len(brushes)}"
        brush = SubElement(definitions, "brush", {"xml:id": brushes[key]})
        given = {"color": pen.get("colour"), "width": pen.get("width"), "transparency": round(255 * (1 - opacity(pen)))}
        brush.extend(Element("brushProperty", name=name, value=str(value)) for name, value in given.items() if value)
    return brushes[key]


def _annotate(parent: Element, kind: str, text: str) -> None:
    SubElement(parent, "annotation", type=kind).text = text


def _decimal(value: float) -> str:
    """Every digit, so that the ink comes back the same, and no exponent, which some readers cannot take."""
    text = str(value)
    return np.format_float_positional(value, trim="-") if "e" in text else text.removesuffix(".0")
