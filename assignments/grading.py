"""What workers do with answers. Each task may be started more than once."""

import json
from typing import Any, cast

from django.conf import settings

import recognition
from assignments.models import RIGHT, UNSURE, WRONG, Exercise, HandIn, Paper
from recognition.domains.base import Json, Verdict
from recognition.ink.document import Document, InkError
from sketchweb import database
from sketchweb.drawings import results
from sketchweb.jobs import limits, runtime, tasks
from sketchweb.parsing import to_json

DEADLINES = 3
"""Marking reads a drawing many times over, so it gets this many times SKETCHWEB_JOB_SECONDS."""
TASKS_A_TRANSACTION = 25
NOT_MARKED = "It could not be marked automatically."


def seconds() -> float:
    return DEADLINES * settings.JOB_SECONDS


def enqueue(hand_in_id: int, version: int, owner: object) -> None:
    tasks.enqueue(mark, hand_in_id, version, owner=owner, seconds=seconds(), on_failure=give_up)


def judge(result: Document, exercise: Exercise, diagram: str, partial: bool) -> Verdict:
    model = runtime.loaded_model()
    fitting = [each for each in result.get("diagrams", []) if each["domain"] == exercise.domain]
    named = diagram if any(each["id"] == diagram for each in fitting) else None
    verdict = recognition.mark({**result, "diagrams": fitting}, exercise.specification, named, model, partial)
    # Another model finds other runners-up, so those of the frozen reading may not all have been tried.
    if verdict["verdict"] == WRONG and result["model"] != model.version and any(each["questions"] for each in fitting):
        message = f"{verdict['message']} It has open questions, and the model that asked them has been replaced."
        return {**verdict, "verdict": "unsure", "message": message}
    return verdict


def check(exercise_id: int, drawing_id: str, revision: int, diagram: str) -> bytes:
    """A task."""
    exercise, result = Exercise.objects.get(pk=exercise_id), results.document_at(drawing_id, revision)
    try:
        verdict = judge(result, exercise, diagram, partial=False)
    except InkError:
        # Its message may quote the specification.
        verdict = {"verdict": "unsure", "message": NOT_MARKED}
    return to_json(verdict).encode()


def mark(hand_in_id: int, version: int) -> None:
    """A task. It marks by the newest version of the exercise, which may be later than the one that it was made for."""
    hand_in = HandIn.objects.select_related("work__exercise").filter(pk=hand_in_id).first()
    if hand_in is None or hand_in.version >= hand_in.work.exercise.version:
        return
    exercise = hand_in.work.exercise
    verdict = judge(_read(hand_in.paper), exercise, hand_in.diagram, exercise.partial_credit)
    run = {key: value for key, value in verdict.items() if key in ("request", "diagram")}
    share = 1 if verdict["verdict"] == RIGHT else verdict.get("share", 0)
    found = {"verdict": verdict["verdict"], "message": verdict["message"], "share": share, "run_json": to_json(run)}
    _record(hand_in_id, exercise.version, failure="", **found)


def give_up(hand_in_id: int, version: int, message: str) -> None:
    _record(hand_in_id, version, verdict=UNSURE, message=NOT_MARKED, share=0, run_json="{}", failure=message)


def _record(hand_in_id: int, version: int, **found: Any) -> None:
    # If the specification has changed meanwhile, `mark_all` has yet to come to this hand-in, or has a task on it.
    HandIn.objects.filter(pk=hand_in_id, version__lt=version, work__exercise__version=version).update(
        version=version, **found
    )


def _read(paper: Paper) -> Document:
    """The frozen reading. Ink that was handed in before it had been read is read now, once and for all."""
    if not paper.model:
        result = recognition.recognize(json.loads(paper.document), runtime.loaded_model())
        Paper.objects.filter(pk=paper.pk, model="").update(model=result["model"], document=to_json(result))
        paper.refresh_from_db()
    return cast(Document, json.loads(paper.document))


def mark_all(exercise_id: int) -> None:
    """A task. The exercise owns the tasks that it makes, so they take turns with each student's own."""
    version = Exercise.objects.filter(pk=exercise_id).values_list("version", flat=True).first() or 0
    behind = HandIn.objects.filter(work__exercise=exercise_id, version__lt=version)
    # The newest first, since those are the ones that count.
    keys = list(behind.reverse().values_list("pk", flat=True))
    for start in range(0, len(keys), TASKS_A_TRANSACTION):
        limits.allow(settings.JOB_SECONDS)
        with database.short_transaction():
            for key in keys[start : start + TASKS_A_TRANSACTION]:
                enqueue(key, version, f"exercise {exercise_id}")


def _reading(hand_in_id: int) -> Document:
    paper = Paper.objects.get(pk=hand_in_id)
    if not paper.model:
        raise InkError("This hand-in has not been read yet.")
    return _read(paper)


def picture(hand_in_id: int) -> bytes:
    """A task."""
    return recognition.export(_reading(hand_in_id), "svg")


def run(hand_in_id: int, request: Json, diagram: str | None) -> bytes:
    """A task."""
    return to_json(recognition.run(_reading(hand_in_id), request, diagram)).encode()
