"""Reading InkML, alone or inside another XML root."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from recognition.formats.inkml_context import Contexts, Layout
from recognition.formats.inkml_labels import add_labels
from recognition.formats.inkml_trace import parse_trace
from recognition.formats.leftovers import document_of
from recognition.ink.document import Document, InkError, Stroke
from recognition.ink.validate import MAX_POINTS, MAX_STROKES, check_count


def read(root: Element) -> Document:
    contexts = Contexts(root)
    viewed = {contexts.find(view.get("traceDataRef")) for view in root.iter("traceView")}
    traces = [found for ink in _outermost(root) for found in _traces(ink, Layout(), contexts, viewed, True)]
    skipped = Counter("pen-up trace" for trace, _ in traces if trace.get("type") == "penUp")
    skipped.update("canvas transform" for item in root.iterfind(".//canvasTransform/mapping") if len(item))
    traces = [
        (trace, layout) for trace, layout in traces if trace.get("type") != "penUp" and (trace.text or "").strip()
    ]
    _check_sizes(traces)

    strokes: list[Stroke] = []
    places: dict[Element | None, int] = {}
    for number, (trace, layout) in enumerate(traces):
        what = f"Trace {number}"
        stroke = layout.stroke(parse_trace(trace.text or "", len(layout.names), what), what)
        prior = places.get(contexts.find(trace.get("priorRef")))
        if prior is not None and strokes[prior].keys() == stroke.keys():
            places[trace] = prior
            for key, values in stroke.items():
                strokes[prior][key].extend(values)  # type: ignore[literal-required]
        elif stroke["x"]:
            places[trace] = len(strokes)
            strokes.append(stroke)
    document = document_of(strokes, skipped)
    add_labels(document, root, lambda view: places.get(contexts.find(view.get("traceDataRef"))))
    return document


def _outermost(element: Element) -> list[Element]:
    return [element] if element.tag == "ink" else [ink for child in element for ink in _outermost(child)]


def _traces(
    parent: Element, layout: Layout, contexts: Contexts, viewed: set[Element | None], shown: bool
) -> Iterator[tuple[Element, Layout]]:
    """In document order. A definition is ink only if a view shows it, and sets no current context."""
    for child in parent:
        own = contexts.layout(contexts.find(child.get("contextRef"))) or layout
        if child.tag == "trace" and (shown or child in viewed):
            yield child, own
        elif child.tag == "traceGroup":
            yield from _traces(child, own, contexts, viewed, shown or child in viewed)
        elif child.tag == "definitions":
            yield from _traces(child, layout, contexts, viewed, False)
        elif child.tag in ("context", "traceFormat", "inkSource") and shown:
            layout = contexts.layout(child) or layout


def _check_sizes(traces: list[tuple[Element, Layout]]) -> None:
    check_count(sum("priorRef" not in trace.attrib for trace, _ in traces), MAX_STROKES, "strokes", "The drawing")
    for number, (trace, layout) in enumerate(traces):
        text = (trace.text or "").strip().rstrip(",")
        check_count(text.count(",") + 1, MAX_POINTS, "points", f"Trace {number}")
        # Early drafts of InkML had no commas, and such a trace would otherwise shrink to its first point.
        most = 3 * len(layout.names)
        if "," not in text and len(text.split(maxsplit=most)) >= most:
            raise InkError(f"Trace {number} has no commas between its points, which InkML 1.0 requires.")
