"""Flowcharts: nodes joined by arrows."""

from recognition.domains.base import Notation
from recognition.domains.flowchart.kinds import KINDS
from recognition.domains.flowchart.program.meaning import PROGRAM
from recognition.domains.tidy.layout import lay_out
from recognition.domains.tidy.parts import Style
from recognition.domains.tidy.scene import scene_of
from recognition.ink.document import Document, Scene

STYLE = Style.of(KINDS, elbows=True)


def draw(result: Document) -> Scene:
    return scene_of(lay_out(result, STYLE))


NOTATION = Notation(
    name="flowchart",
    title="Flowchart",
    table=KINDS,
    meanings={PROGRAM.name: PROGRAM},
    draw=draw,
    specified_by=("runs",),
)
