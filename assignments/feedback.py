"""All that a student is told about their work. Whatever a student's page or request gets is made here."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils import timezone

from assignments import results
from assignments.models import PENDING, RIGHT, UNSURE, WRONG, Assignment, Exercise, Feedback, HandIn, Member, Work
from recognition.domains.base import Json

PLAIN = {
    PENDING: "It is being marked.",
    RIGHT: "It is right.",
    WRONG: "It is not right.",
    UNSURE: "It cannot be judged for certain.",
}
ALL_OR_NOTHING = "A right answer earns all the points, and a wrong one none."
_HALF = " Breaking a constraint halves the points."
PARTIAL = {
    "words": "The points are multiplied by the share of the test words that it should accept and does, "
    "and by the share that it should reject and does.",
    "runs": "Each test run that is right earns an equal share of the points.",
    "outputs": "Each output that is right earns an equal share of the points.",
    "whole": "It must do the right thing on every input to earn points.",
}


@dataclass(frozen=True)
class Terms:
    """Where one member stands with one assignment."""

    closes: datetime | None
    released: bool

    @classmethod
    def of(cls, assignment: Assignment, member: Member) -> "Terms":
        closes = assignment.closes_for(member)
        return cls(closes, assignment.released and (closes is None or closes < timezone.now()))

    def level(self, exercise: Exercise) -> str:
        """Releasing marks never tells less than was told before."""
        levels = [exercise.feedback, exercise.final_feedback] if self.released else [exercise.feedback]
        return max(levels, key=Feedback.values.index)


def told(verdict: Mapping[str, Any], level: str) -> Json:
    if level == Feedback.NONE:
        return {}
    if level == Feedback.VERDICT or verdict["verdict"] == PENDING:
        return {"verdict": verdict["verdict"], "message": PLAIN[verdict["verdict"]]}
    return {key: verdict[key] for key in ("verdict", "message", "request", "diagram") if key in verdict}


def found_in(hand_in: HandIn) -> Json:
    return {"verdict": hand_in.verdict, "message": hand_in.message, **json.loads(hand_in.run_json)}


def receipt(hand_in: HandIn, closes: datetime | None) -> Json:
    late = results.is_late(hand_in.received, closes)
    return {"id": hand_in.pk, "url": hand_in.get_absolute_url(), "received": hand_in.received, "late": late}


def on_hand_in(hand_in: HandIn, exercise: Exercise, terms: Terms) -> Json:
    shown = receipt(hand_in, terms.closes)
    # A person's mark replaces the marker's verdict, which may rest on a misreading.
    if not (terms.released and hand_in.override is not None):
        shown |= told(found_in(hand_in), terms.level(exercise))
    if terms.released:
        shown |= {"points": results.points_of(hand_in, exercise.points, terms.closes), "comment": hand_in.comment}
    return shown


def on_exercise(exercise: Exercise, work: Work | None, terms: Terms) -> Json:
    hand_ins: Sequence[HandIn] = list(work.hand_ins.all()) if work else []
    level, checks_used = terms.level(exercise), work.checks_used if work else 0
    shown = {
        "exercise": exercise.pk,
        "url": exercise.get_absolute_url(),
        "title": exercise.title,
        "prompt": exercise.prompt,
        "domain": exercise.domain,
        "worth": exercise.points,
        "rule": rule_of(exercise),
        "closes": terms.closes,
        "closed": results.is_late(timezone.now(), terms.closes),
        "released": terms.released,
        "drawing": work.drawing_id if work else None,
        "feedback": level,
        "attempts_left": None if exercise.attempts is None else max(0, exercise.attempts - len(hand_ins)),
        "checks_left": None if exercise.checks is None else max(0, exercise.checks - checks_used),
        "hand_ins": [on_hand_in(each, exercise, terms) for each in hand_ins],
    }
    if terms.released:
        counted = results.counted(hand_ins, terms.closes)
        shown["points"] = results.points_of(counted, exercise.points, terms.closes) if counted else 0
    return shown


def on_assignment(assignment: Assignment, member: Member) -> list[Json]:
    terms = Terms.of(assignment, member)
    works = member.works.filter(exercise__assignment=assignment).prefetch_related("hand_ins")
    by_exercise = {work.exercise_id: work for work in works}
    return [on_exercise(each, by_exercise.get(each.pk), terms) for each in assignment.exercises.defer("start_json")]


def rule_of(exercise: Exercise) -> str:
    if not exercise.partial_credit:
        return ALL_OR_NOTHING
    specification = exercise.specification
    kinds = {"formula": "outputs", "logic": "outputs", "regex": "whole", "diagram": "whole", "runs": "runs"}
    kind = next((kind for key, kind in kinds.items() if key in specification), "words")
    return PARTIAL[kind] + _HALF * bool(set(specification.get("constraints") or ()) - {"type"})
