"""Finite automata: what a drawing means, and running it."""

from recognition.domains.automaton.meaning import ARROWS, interpret
from recognition.domains.automaton.running import run
from recognition.domains.base import Domain, Role
from recognition.domains.tidy.layout import lay_out
from recognition.domains.tidy.parts import Style
from recognition.domains.tidy.scene import scene_of
from recognition.ink.document import Document, Scene, Symbol

__all__ = ["DOMAIN", "STYLE", "run"]

STYLE = Style(shapes={"state": "circle", "final_state": "double_circle"}, arrows=ARROWS, elbows=False)
_ROLES: dict[str, Role] = {"state": "state", "final_state": "state", "arrow": "transition"}


def role(owner: Symbol | None) -> Role:
    return _ROLES.get(owner["kind"], "free") if owner else "free"


def draw(result: Document) -> Scene:
    return scene_of(lay_out(result, STYLE))


DOMAIN = Domain(
    name="automaton",
    nodes=tuple(STYLE.shapes),
    arrows=ARROWS,
    sourceless=("initial_arrow",),
    labelled=(*STYLE.shapes, *ARROWS),
    loops=True,
    role=role,
    interpret=interpret,
    draw=draw,
)
