"""What a flowchart shows, as a result's `program` has it."""

from typing import NotRequired, TypedDict, cast

from recognition.domains.flowchart.kinds import KINDS
from recognition.domains.graph import labels_by_owner, text_of
from recognition.ink.document import Document, Meant

NODES = tuple(kind.name for kind in KINDS if kind.family == "node")
ARROWS = tuple(kind.name for kind in KINDS if kind.family == "arrow")


class Node(TypedDict):
    id: str
    kind: str
    text: str


class Arrow(TypedDict):
    id: str
    source: NotRequired[str]
    target: NotRequired[str]
    text: str
    heads: int
    dashed: bool


class Chart(TypedDict):
    nodes: list[Node]
    arrows: list[Arrow]


def chart_in(sketch: Document) -> Chart:
    labels = labels_by_owner(sketch)
    chart: Chart = {"nodes": [], "arrows": []}
    for symbol in sketch["symbols"]:
        name = symbol["id"]
        text = "\n".join(filter(None, map(text_of, labels.get(name, []))))
        if symbol["kind"] in NODES:
            chart["nodes"].append({"id": name, "kind": symbol["kind"], "text": text})
        elif symbol["kind"] in ARROWS:
            ends = {end: symbol.get(end) for end in ("source", "target") if end in symbol}
            style = {"heads": symbol.get("heads", 1), "dashed": symbol.get("dashed", False)}
            chart["arrows"].append(cast(Arrow, {"id": name, **ends, "text": text, **style}))
    return chart


def chart_of(meant: Meant) -> Chart:
    return cast(Chart, meant["program"])
