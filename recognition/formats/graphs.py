"""What the formats with real nodes and edges share."""

from collections import defaultdict

from recognition.domains import automaton, flowchart
from recognition.domains.tidy.layout import lay_out
from recognition.domains.tidy.parts import Label, Layout, Node
from recognition.formats.page import DOUBT
from recognition.ink.document import Document, InkError

HINT = "sketchweb"
"""The key under which a file for another editor has a symbol's kind, since its shape there may fit several."""
STYLES = {"flowchart": flowchart.STYLE, "automaton": automaton.STYLE}


def layout_of(result: Document) -> Layout:
    if "symbols" not in result and result["strokes"]:
        raise InkError("This drawing has not been recognised yet.")
    return lay_out(result, STYLES[result["domain"]])


def joined(labels: list[Label]) -> str:
    """As the user gave them, for a program that breaks lines itself."""
    return "\n".join(label.text for label in labels)


def as_set(labels: list[Label]) -> str:
    """With the line breaks of the tidy drawing."""
    return "\n".join(line for label in labels for line in label.lines)


def doubtful(labels: list[Label]) -> bool:
    return any(label.doubtful for label in labels)


def type_colour(labels: list[Label]) -> str | None:
    return DOUBT if doubtful(labels) else next((label.colour for label in labels), None)


def by_frame(layout: Layout) -> defaultdict[Node | None, list[Node]]:
    """The nodes that lie directly in each frame, and under None those in no frame."""
    held: defaultdict[Node | None, list[Node]] = defaultdict(list)
    for node in layout.nodes:
        held[node.frame].append(node)
    return held


def runs_across(layout: Layout) -> bool:
    """Whether the arrows go more from side to side than up and down, for programs that lay a graph out anew."""
    steps = [edge.target.centre - edge.source.centre for edge in layout.edges if edge.source and edge.target]
    return sum(max(step.real, 0) for step in steps) > sum(max(step.imag, 0) for step in steps)


def left_as_ink(layout: Layout) -> str:
    """A remark for formats that cannot hold ink, or nothing."""
    count = len({note.id for note in layout.notes})
    return f"Left out: {count} handwritten note{'s' * (count > 1)} or unread label{'s' * (count > 1)}." if count else ""
