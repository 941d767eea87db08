"""Reading InkML, alone or inside another XML root."""

from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from recognition.formats.findings import Findings
from recognition.formats.inkml_context import Contexts, Layout
from recognition.formats.inkml_labels import add_labels
from recognition.formats.inkml_trace import parse_trace
from recognition.ink.document import Document, InkError
from recognition.ink.validate import MAX_DEPTH, MAX_POINTS, MAX_STROKES, check_count

MAX_STEPS = 20 * MAX_STROKES
MAX_VIEWS = 20

Path = tuple[int, ...]
"""A view's `from` or `to`: a child of a group, then a child of that, and at last a point. Each is counted from 1."""


@dataclass(frozen=True)
class _Shown:
    """A trace, or the part of it from the point `first` to the point `last`."""

    trace: Element
    layout: Layout
    first: int = 1
    last: int | None = None


def read(root: Element) -> Document:
    contexts, found = Contexts(root), Findings()
    walk = _Walk(root, contexts)
    traces = list(dict.fromkeys(shown for ink in _outermost(root) for shown in walk.children(ink, Layout())))
    found.skipped.update("pen-up trace" for shown in traces if shown.trace.get("type") == "penUp")
    found.skipped.update("canvas transform" for item in root.iterfind(".//canvasTransform/mapping") if len(item))
    traces = [shown for shown in traces if shown.trace.get("type") != "penUp" and (shown.trace.text or "").strip()]
    _check_sizes(traces, sum(len(trace.text or "") for trace in root.iter("trace")))

    strokes = found.strokes
    places: dict[Element | None, int] = {}
    for number, shown in enumerate(traces):
        what, trace = f"Trace {number}", shown.trace
        table = parse_trace(trace.text or "", len(shown.layout.names), what)
        stroke = shown.layout.stroke(table[shown.first - 1 : shown.last], what)
        prior = places.get(contexts.find(trace.get("priorRef")))
        if prior is not None and strokes[prior].keys() == stroke.keys():
            places[trace] = prior
            for key, values in stroke.items():
                strokes[prior][key].extend(values)  # type: ignore[literal-required]
        elif stroke["x"]:
            places[trace] = len(strokes)
            strokes.append(stroke)
    document = found.document()
    add_labels(document, root, lambda view: places.get(contexts.find(view.get("traceDataRef"))))
    return document


def _outermost(element: Element) -> list[Element]:
    return [element] if element.tag == "ink" else [ink for child in element for ink in _outermost(child)]


class _Walk:
    """The ink in document order. A definition is ink only where a view shows it, and sets no current context."""

    def __init__(self, root: Element, contexts: Contexts) -> None:
        self.contexts = contexts
        self.defined = {
            child: parent for block in root.iter("definitions") for parent in block.iter() for child in parent
        }
        self.steps = 0

    def children(self, parent: Element, layout: Layout) -> Iterator[_Shown]:
        for child in parent:
            if child.tag in ("context", "traceFormat", "inkSource"):
                layout = self.contexts.layout(child) or layout
            elif child.tag == "traceGroup":
                yield from self.children(child, self._layout(child, layout))
            else:
                yield from self._part(child, layout, (), (), 0)

    def _layout(self, element: Element, otherwise: Layout) -> Layout:
        """By its own context or, in the definitions, that of a group round it."""
        own = self.contexts.layout(self.contexts.find(element.get("contextRef")))
        return own or (self._layout(self.defined[element], otherwise) if element in self.defined else otherwise)

    def _part(self, element: Element, layout: Layout, start: Path, end: Path, depth: int) -> Iterator[_Shown]:
        self.steps += 1
        check_count(self.steps, MAX_STEPS, "or more traces and views of them", "The file")
        layout = self._layout(element, layout)
        if element.tag == "trace":
            yield _Shown(element, layout, *(start[:1] or (1,)), *end[:1])
        elif element.tag == "traceView" and "traceDataRef" in element.attrib:
            viewed = self.contexts.find(element.get("traceDataRef"))
            if viewed in self.defined and depth < MAX_DEPTH:
                own = _path(element, "from")
                stop = _within(own, end) if end else _path(element, "to")
                yield from self._part(viewed, layout, _within(own, start), stop, depth + 1)
        elif element.tag in ("traceGroup", "traceView"):
            members = [child for child in element if child.tag in ("trace", "traceGroup", "traceView")]
            first, last = start[0] if start else 1, end[0] if end else len(members)
            for place, member in enumerate(members[first - 1 : last], first):
                inner = start[1:] if place == first else (), end[1:] if place == last else ()
                yield from self._part(member, layout, *inner, depth + 1)


def _path(view: Element, key: str) -> Path:
    words = view.get(key, "").replace(":", " ").split()
    if not all(word.isdecimal() and len(word) < 10 and int(word) for word in words):
        raise InkError(f'A traceView\'s "{key}" must be numbers counted from 1, with colons between them.')
    return tuple(map(int, words))


def _within(start: Path, path: Path) -> Path:
    """A path into a view that begins at `start`, as a path into what that views."""
    if not start or not path:
        return start or path
    return (start[0] + path[0] - 1, *(_within(start[1:], path[1:]) if path[0] == 1 else path[1:]))


def _check_sizes(traces: list[_Shown], written: int) -> None:
    """`written` is the length of the file's traces."""
    check_count(sum("priorRef" not in shown.trace.attrib for shown in traces), MAX_STROKES, "strokes", "The drawing")
    if sum(len(shown.trace.text or "") for shown in traces) > MAX_VIEWS * written:
        raise InkError(f"The file shows its traces more than {MAX_VIEWS} times over, which is the limit.")
    for number, (trace, layout) in enumerate((shown.trace, shown.layout) for shown in traces):
        text = (trace.text or "").strip().rstrip(",")
        check_count(text.count(",") + 1, MAX_POINTS, "points", f"Trace {number}")
        # Early drafts of InkML had no commas, and such a trace would otherwise shrink to its first point.
        most = 3 * len(layout.names)
        if "," not in text and len(text.split(maxsplit=most)) >= most:
            raise InkError(f"Trace {number} has no commas between its points, which InkML 1.0 requires.")
