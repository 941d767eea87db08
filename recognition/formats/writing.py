"""The table of export formats."""

from dataclasses import dataclass
from importlib import import_module

from recognition.domains import DOMAINS
from recognition.domains.diagrams import narrowed, pick, with_diagrams
from recognition.ink.document import Diagram, Document, InkError


@dataclass(frozen=True)
class Export:
    """A format. `writer` names a module of this package, and a function if that is not `write`."""

    name: str
    title: str
    suffix: str
    media_type: str
    writer: str
    domains: tuple[str, ...] = ()
    """Those that it can hold. None are named if it holds them all."""
    several: bool = False
    """Whether one file can hold several diagrams of one of those."""
    follows_names: bool = False
    """Whether its writer needs the page's other diagrams, which then come after the exported one in `diagrams`."""

    def holds(self, domain: str | None) -> bool:
        return not self.domains or domain in self.domains

    @property
    def binary(self) -> bool:
        return self.media_type in ("image/png", "application/pdf")


_GRAPHS = ("flowchart", "automaton")

EXPORTS = {
    entry.name: entry
    for entry in (
        Export("svg", "SVG", ".svg", "image/svg+xml", "svg"),
        Export("png", "PNG", ".png", "image/png", "picture:write_png"),
        Export("pdf", "PDF", ".pdf", "application/pdf", "picture:write_pdf"),
        Export("drawio", "draw.io", ".drawio", "application/vnd.jgraph.mxfile", "drawio_out", _GRAPHS, True),
        Export(
            "excalidraw",
            "Excalidraw",
            ".excalidraw",
            "application/vnd.excalidraw+json",
            "excalidraw_out",
            _GRAPHS,
            True,
        ),
        Export("mermaid", "Mermaid", ".mmd", "text/vnd.mermaid", "mermaid", _GRAPHS, True),
        Export("dot", "Graphviz DOT", ".dot", "text/vnd.graphviz", "dot", _GRAPHS, True),
        Export("jflap", "JFLAP", ".jff", "application/xml", "jflap", ("automaton",)),
        Export("tikz", "TikZ snippet", ".tikz", "text/x-tex", "tikz", ("automaton",)),
        Export("tex", "TikZ in a LaTeX file", ".tex", "text/x-tex", "tikz:write_file", ("automaton",)),
        Export("verilog", "Verilog", ".v", "text/x-verilog", "verilog", ("circuit",)),
        Export("logisim", "Logisim", ".circ", "application/xml", "logisim", ("circuit",)),
        Export("circuitikz", "circuitikz snippet", ".tikz", "text/x-tex", "circuitikz", ("circuit",)),
        Export("python", "Python", ".py", "text/x-python", "python", ("flowchart",), follows_names=True),
        Export("pseudocode", "Pseudocode", ".txt", "text/plain", "pseudocode", ("flowchart",), follows_names=True),
        Export("dxf", "DXF", ".dxf", "image/vnd.dxf", "dxf"),
        Export("inkml", "InkML", ".inkml", "application/inkml+xml", "inkml_out"),
        Export("json", "JSON", ".json", "application/json", "native"),
    )
}


def exports_for(domain: str | None) -> list[Export]:
    return [entry for entry in EXPORTS.values() if entry.holds(domain)]


def export(result: Document, format: str, diagram: str | None = None) -> bytes:
    """A result, with its strokes' points, as a file. Raises `InkError` if the format cannot hold it.

    With the id of a `diagram` the file has that alone. Without, it has the whole page if it can, and else the only
    diagram that it can hold.
    """
    if format not in EXPORTS:
        raise InkError(f"There is no format {format[:40]!r}. The formats are {', '.join(EXPORTS)}.")
    entry = EXPORTS[format]
    # JSON is the document as it was given.
    result = result if format == "json" and diagram is None else with_diagrams(result, DOMAINS)
    if diagram is not None or not _holds_all(entry, result.get("diagrams", [])):
        held = [each for each in result.get("diagrams", []) if entry.holds(each["domain"])]
        chosen = pick(result, diagram, held or result.get("diagrams", [])[:1])
        others = [each for each in result["diagrams"] if entry.follows_names and each is not chosen]
        result = {**narrowed(result, chosen), "diagrams": [chosen, *others]}
    domain = result.get("domain")
    if not entry.holds(domain):
        raise InkError(
            f"{entry.title} needs the domain {' or '.join(entry.domains)}; this drawing's is {domain or 'not set'}. "
            f"Its formats are {', '.join(other.name for other in exports_for(domain))}."
        )
    # Some writers need large libraries, which a web process should not load before someone asks.
    module, _, function = entry.writer.partition(":")
    data: bytes = getattr(import_module(f"{__package__}.{module}"), function or "write")(result)
    return data


def _holds_all(entry: Export, diagrams: list[Diagram]) -> bool:
    return not entry.domains or len(diagrams) < 2 or (entry.several and len({d["domain"] for d in diagrams}) == 1)
