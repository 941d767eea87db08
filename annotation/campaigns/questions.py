"""A task as a voter sees it: bare ink, with no name, writer, vote, gold answer or model's opinion."""

from collections.abc import Sequence
from typing import Any

from annotation.campaigns import answers
from annotation.campaigns.models import Task
from recognition.domains import DOMAINS
from recognition.ink.document import Stroke
from recognition.ink.geometry import bounds, points_of
from recognition.training.attribution import title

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
        asked |= {**offered(choices(task)), "context": bare(_near(strokes, others))}
    return asked


def offered(kinds: list[str]) -> dict[str, Any]:
    return {"choices": kinds, "titles": {kind: title(kind) for kind in kinds}}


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
