"""Finite automata: what a drawing means, and running it."""

import numpy as np

from recognition.domains.automaton import grammars, running
from recognition.domains.automaton.meaning import ARROWS, interpret, same
from recognition.domains.base import Json, Kind, Meaning, Notation
from recognition.domains.diagrams import run_in
from recognition.domains.tidy.layout import lay_out
from recognition.domains.tidy.parts import Style
from recognition.domains.tidy.scene import scene_of
from recognition.ink.document import Document, Scene
from recognition.ink.plane import Polyline, stretched

__all__ = ["NOTATION", "STYLE", "run"]

STYLE = Style(shapes={"state": "circle", "final_state": "double_circle"}, arrows=ARROWS, elbows=False)


def _rings(size: complex, *shares: float) -> list[Polyline]:
    circle = np.exp(1j * np.linspace(0, 2 * np.pi, 33))
    return [(stretched(circle * share / 2, size) + size / 2).tolist() for share in shares]


def draw(result: Document) -> Scene:
    return scene_of(lay_out(result, STYLE))


NOTATION = Notation(
    name="automaton",
    title="Automaton",
    table=(
        Kind("state", "State", outline=lambda size: _rings(size, 1), size=64 + 64j, role="state"),
        Kind(
            "final_state",
            "Final state",
            tone="green",
            outline=lambda size: _rings(size, 1, 0.84),
            size=64 + 64j,
            role="state",
        ),
        Kind("arrow", "Arrow", "arrow", "slate", role="transition"),
        Kind("initial_arrow", "Start arrow", "arrow", "orange", role="free", sourceless=True),
    ),
    meanings={
        "finite": Meaning(
            "finite",
            "Finite automaton",
            interpret,
            same=same,
            run=running.run,
            grammars=grammars.FINITE,
            panel="automaton",
        )
    },
    draw=draw,
    loops=True,
)


def run(result: Document, request: Json, diagram: str | None = None) -> Json:
    """Runs the result's automaton, or the one with the id `diagram`. docs/automata.md has the requests."""
    return run_in({NOTATION.name: NOTATION}, result, request, diagram)
