"""Flowcharts: nodes joined by arrows."""

from recognition.domains.base import Interpretation, Meaning, Notation
from recognition.domains.flowchart.kinds import KINDS
from recognition.domains.graph import graph_problems, labels_by_owner, text_of
from recognition.domains.tidy.layout import lay_out
from recognition.domains.tidy.parts import Style
from recognition.domains.tidy.scene import scene_of
from recognition.ink.document import Document, Scene

STYLE = Style(
    shapes={
        "process": "box",
        "decision": "diamond",
        "data": "slanted",
        "terminator": "stadium",
        "connection": "circle",
        **dict.fromkeys(("document", "database", "subroutine", "preparation", "group"), "box"),
    },
    arrows=("arrow",),
    elbows=True,
)


def interpret(sketch: Document) -> Interpretation:
    labels = labels_by_owner(sketch)
    chart = [
        [
            s["id"],
            s["kind"],
            s.get("source"),
            s.get("target"),
            "".join("".join(map(text_of, labels.get(s["id"], []))).split()),
        ]
        for s in sketch["symbols"]
        if s["kind"] in (*STYLE.shapes, *STYLE.arrows)
    ]
    return Interpretation({"program": {"chart": chart}}, graph_problems(sketch, STYLE.shapes, STYLE.arrows))


def draw(result: Document) -> Scene:
    return scene_of(lay_out(result, STYLE))


NOTATION = Notation(
    name="flowchart",
    title="Flowchart",
    table=KINDS,
    meanings={"program": Meaning("program", "Flowchart", interpret)},
    draw=draw,
)
