"""The labels of an InkML file: Sketchweb's own, or the FlowchartML of the Nantes flowchart set."""

from collections.abc import Callable
from typing import Any, cast
from xml.etree.ElementTree import Element

from recognition.formats import native
from recognition.ink.document import TEXT, Document, InkError, Symbol
from recognition.ink.validate import located

OWN_DOCUMENT = "sketchweb-document"
OWN_SYMBOL = "sketchweb-symbol"

Finder = Callable[[Element], int | None]
"""From a traceView to the index of its stroke."""


def add_labels(document: Document, root: Element, stroke_of: Finder) -> None:
    own = root.find(f"annotation[@type='{OWN_DOCUMENT}']")
    chart = root.find(".//annotationXML/flowchart")
    if own is not None:
        _add_own(document, root, _json(own), stroke_of)
    elif chart is not None:
        document["domain"] = "flowchart"
        document["symbols"] = _flowchart(root, chart, stroke_of)


def _json(annotation: Element) -> dict[str, Any]:
    with located(f"The annotation {annotation.get('type')}"):
        _, value = next(native.values((annotation.text or "").encode()), (0, None))
        if not isinstance(value, dict):
            raise InkError("It must be a JSON object.")
    return value


def _members(group: Element, stroke_of: Finder) -> list[int]:
    return [index for view in group.iterfind("traceView") if (index := stroke_of(view)) is not None]


def _add_own(document: Document, root: Element, extras: dict[str, Any], stroke_of: Finder) -> None:
    for key, given in (("id", extras.pop("strokes", None)), ("pen", extras.pop("pens", None))):
        if isinstance(given, list) and len(given) == len(document["strokes"]):
            for stroke, value in zip(document["strokes"], given, strict=True):
                stroke.update(cast(Any, {key: value}))
    document.update(cast(Any, extras))
    symbols = [
        {
            **_json(details),
            "kind": group.findtext("annotation[@type='truth']"),
            "text": group.findtext("annotation[@type='text']"),
            "strokes": _members(group, stroke_of),
        }
        for group in root.iter("traceGroup")
        if (details := group.find(f"annotation[@type='{OWN_SYMBOL}']")) is not None
    ]
    if symbols:
        document["symbols"] = cast(list[Symbol], symbols)


def _flowchart(root: Element, chart: Element, stroke_of: Finder) -> list[Symbol]:
    described = {item.get("id"): (item, parent) for parent in chart.iter() for item in parent}
    groups = [
        (group, next((link.get("href") for link in group.iterfind("annotationXML")), None), strokes)
        for group in root.iter("traceGroup")
        if (strokes := _members(group, stroke_of))
    ]
    names = {link: f"s{place}" for place, (_, link, _) in enumerate(groups) if link}
    symbols = []
    for place, (group, link, strokes) in enumerate(groups):
        kind = (group.findtext("annotation[@type='truth']") or "other").strip()
        symbol: dict[str, Any] = {"id": f"s{place}", "kind": kind, "strokes": strokes}
        if link and link in described:
            item, parent = described[link]
            # What a link names may never have been drawn. The key is then null, which counts as missing.
            symbol |= {end: names.get(item.get(end, "")) for end in ("source", "target")}
            if kind == TEXT:
                symbol |= {"text": (item.text or "").strip(), "owner": names.get(parent.get("id", ""))}
        symbols.append(cast(Symbol, symbol))
    return symbols
