"""State machines: what a drawing means, and running it."""

from recognition.domains.automaton import finite, mealy, moore, pushdown, turing
from recognition.domains.base import Json, Kind, Notation
from recognition.domains.diagrams import run_in
from recognition.domains.outlines import CIRCLE, DOUBLE_CIRCLE
from recognition.domains.tidy.layout import lay_out
from recognition.domains.tidy.parts import Style
from recognition.domains.tidy.scene import scene_of
from recognition.ink.document import Document, Scene

__all__ = ["NOTATION", "STYLE", "run"]

KINDS = (
    Kind("state", "State", outline=CIRCLE, size=64 + 64j, role="state"),
    Kind("final_state", "Final state", tone="green", outline=DOUBLE_CIRCLE, size=64 + 64j, role="state"),
    Kind("arrow", "Arrow", "arrow", "slate", role="transition"),
    Kind("initial_arrow", "Start arrow", "arrow", "orange", role="free", sourceless=True),
)
STYLE = Style.of(KINDS, elbows=False)


def draw(result: Document) -> Scene:
    return scene_of(lay_out(result, STYLE))


NOTATION = Notation(
    name="automaton",
    title="Automaton",
    table=KINDS,
    meanings={type.MEANING.name: type.MEANING for type in (finite, mealy, moore, pushdown, turing)},
    draw=draw,
    loops=True,
    specified_by=("regex", "accept", "reject", "runs"),
)


def run(result: Document, request: Json, diagram: str | None = None) -> Json:
    """Runs the result's automaton, or the one with the id `diagram`. docs/automata.md has the requests."""
    return run_in({NOTATION.name: NOTATION}, result, request, diagram)
