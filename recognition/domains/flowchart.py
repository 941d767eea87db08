"""Flowcharts: five kinds of node, joined by arrows."""

from recognition.domains.base import Domain, Role
from recognition.domains.graph import graph_problems
from recognition.domains.tidy.layout import lay_out
from recognition.domains.tidy.parts import Style
from recognition.domains.tidy.scene import scene_of
from recognition.ink.document import Document, Scene, Symbol

STYLE = Style(
    shapes={
        "process": "box",
        "decision": "diamond",
        "data": "slanted",
        "terminator": "stadium",
        "connection": "circle",
    },
    arrows=("arrow",),
    elbows=True,
)


def role(owner: Symbol | None) -> Role:
    if owner is None:
        return "free"
    return "branch" if owner["kind"] in STYLE.arrows else "statement"


def interpret(result: Document) -> None:
    result["problems"] = graph_problems(result, STYLE.shapes, STYLE.arrows)


def draw(result: Document) -> Scene:
    return scene_of(lay_out(result, STYLE))


DOMAIN = Domain(
    name="flowchart",
    nodes=tuple(STYLE.shapes),
    arrows=STYLE.arrows,
    labelled=(*STYLE.shapes, *STYLE.arrows),
    local=True,
    role=role,
    interpret=interpret,
    draw=draw,
)
