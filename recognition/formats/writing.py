"""The table of export formats."""

from dataclasses import dataclass
from importlib import import_module

from recognition.ink.document import Document, InkError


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
        Export("drawio", "draw.io", ".drawio", "application/vnd.jgraph.mxfile", "drawio", _GRAPHS),
        Export("excalidraw", "Excalidraw", ".excalidraw", "application/vnd.excalidraw+json", "excalidraw_out", _GRAPHS),
        Export("mermaid", "Mermaid", ".mmd", "text/vnd.mermaid", "mermaid", _GRAPHS),
        Export("dot", "Graphviz DOT", ".dot", "text/vnd.graphviz", "dot", _GRAPHS),
        Export("jflap", "JFLAP", ".jff", "application/xml", "jflap", ("automaton",)),
        Export("tikz", "TikZ snippet", ".tikz", "text/x-tex", "tikz", ("automaton",)),
        Export("tex", "TikZ in a LaTeX file", ".tex", "text/x-tex", "tikz:write_file", ("automaton",)),
        Export("verilog", "Verilog", ".v", "text/x-verilog", "verilog", ("circuit",)),
        Export("logisim", "Logisim", ".circ", "application/xml", "logisim", ("circuit",)),
        Export("dxf", "DXF", ".dxf", "image/vnd.dxf", "dxf"),
        Export("inkml", "InkML", ".inkml", "application/inkml+xml", "inkml_out"),
        Export("json", "JSON", ".json", "application/json", "native"),
    )
}


def exports_for(domain: str | None) -> list[Export]:
    return [entry for entry in EXPORTS.values() if entry.holds(domain)]


def export(result: Document, format: str) -> bytes:
    """A result, with its strokes' points, as a file. Raises `InkError` if the format cannot hold it."""
    if format not in EXPORTS:
        raise InkError(f"There is no format {format[:40]!r}. The formats are {', '.join(EXPORTS)}.")
    entry, domain = EXPORTS[format], result.get("domain")
    if not entry.holds(domain):
        raise InkError(
            f"{entry.title} needs the domain {' or '.join(entry.domains)}; this drawing's is {domain or 'not set'}. "
            f"Its formats are {', '.join(other.name for other in exports_for(domain))}."
        )
    # Some writers need large libraries, which a web process should not load before someone asks.
    module, _, function = entry.writer.partition(":")
    data: bytes = getattr(import_module(f"{__package__}.{module}"), function or "write")(result)
    return data
