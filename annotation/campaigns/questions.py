"""A task as a voter sees it: bare ink, with no name, writer, vote, gold answer or model's opinion."""

from collections.abc import Sequence
from typing import Any

from annotation.campaigns import answers
from annotation.campaigns.models import Task
from recognition.domains import DOMAINS, describe
from recognition.ink.document import Stroke
from recognition.ink.geometry import bounds, points_of

SURROUNDINGS = 0.5
"""How far round a symbol, in its own sizes, other ink is shown with it."""


def choices(task: Task) -> list[str]:
    domain = DOMAINS.get(task.ink.domain)
    return list(domain.kinds) if domain else []


def question(kind: str, task: Task) -> dict[str, Any]:
    strokes = [task.ink.strokes[index] for index in task.strokes]
    asked: dict[str, Any] = {"kind": kind, "strokes": bare(strokes)}
    if kind == answers.STROKE:
        asked["candidates"] = task.candidates
    elif kind == answers.SYMBOL:
        own = set(task.strokes)
        others = [stroke for index, stroke in enumerate(task.ink.strokes) if index not in own]
        asked |= {**offered(task.ink.domain), "context": bare(_near(strokes, others))}
    return asked


def offered(domain: str) -> dict[str, Any]:
    """The kinds to choose from, each with its title and, for a node, its outline at its usual size."""
    notation = DOMAINS[domain]
    nodes = (kind for kind in describe()[domain]["kinds"] if kind["outline"])
    return {
        "choices": list(notation.kinds),
        "titles": {kind: notation.title_of(kind) for kind in notation.kinds},
        "outlines": {kind["name"]: {"path": kind["outline"], "size": kind["size"]} for kind in nodes},
    }


def bare(strokes: Sequence[Stroke]) -> list[Stroke]:
    return [{"x": stroke["x"], "y": stroke["y"]} for stroke in strokes]


def _near(strokes: list[Stroke], others: list[Stroke]) -> list[Stroke]:
    left, top, right, bottom = bounds(map(points_of, strokes))
    reach = SURROUNDINGS * max(right - left, bottom - top)
    return [
        other
        for other in others
        if min(other["x"]) <= right + reach
        and max(other["x"]) >= left - reach
        and min(other["y"]) <= bottom + reach
        and max(other["y"]) >= top - reach
    ]
