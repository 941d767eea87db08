"""The kinds of symbol in a flowchart."""

from functools import partial

from recognition.domains import outlines
from recognition.domains.base import Kind

_step, _end = partial(Kind, role="statement"), partial(Kind, role="terminal")

KINDS = (
    _step("process", "Process"),
    _step("decision", "Decision", tone="orange", outline=outlines.DIAMOND, size=128 + 80j),
    _step("data", "Input or output", tone="purple", outline=outlines.PARALLELOGRAM),
    _end("terminator", "Start or end", tone="green", outline=outlines.STADIUM, size=120 + 48j),
    _end("connection", "Connector", tone="pink", outline=outlines.CIRCLE, size=32 + 32j),
    _step("document", "Document", tone="purple", outline=outlines.SHEET, size=120 + 64j, seen_as="process"),
    _step("database", "Database", tone="teal", outline=outlines.CYLINDER, size=96 + 80j, seen_as="process"),
    _step("subroutine", "Call", outline=outlines.BARRED_BOX, seen_as="process"),
    _step("preparation", "Counting loop", tone="orange", outline=outlines.HEXAGON, size=152 + 56j, seen_as="data"),
    Kind(
        "group",
        "Group",
        tone="slate",
        outline=outlines.FRAME,
        size=320 + 200j,
        role="free",
        seen_as="process",
        frame=True,
    ),
    Kind("arrow", "Arrow", "arrow", "slate", role="branch"),
)
