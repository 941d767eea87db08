"""Setting work: saving exercises, and copying, exporting and deleting assignments."""

import io
import json
from collections.abc import Sequence
from pathlib import Path
from uuid import UUID

from django.db import transaction
from django.db.models import F, Max, Model, QuerySet

from assignments import grading
from assignments.models import PENDING, Assignment, Course, Exercise, HandIn
from recognition import specifications
from recognition.domains.base import Json
from recognition.domains.diagrams import pick
from recognition.ink.document import Document, InkError
from recognition.ink.validate import check_count, clean, located
from sketchweb import database
from sketchweb.drawings import access, exporting, recognising, results
from sketchweb.drawings.edits import INK_KEYS
from sketchweb.drawings.models import OWNER
from sketchweb.jobs import limits, runtime, tasks
from sketchweb.parsing import to_json

MAX_EXERCISES = 50
MAX_START_BYTES = 512 * 2**10
"""A starting drawing is copied for each student by the web process."""
HAND_INS_A_TRANSACTION = 50
FORMAT = "sketchweb-assignment-1"
READY = Path(__file__).with_name("ready.json")
PORTABLE = (
    *("title", "prompt", "points", "partial_credit", "attempts", "checks", "feedback", "final_feedback"),
    *("specification", "start"),
)
"""What a file has of an exercise."""


def ready_exercises() -> list[Json]:
    return json.loads(READY.read_text("utf-8"))["exercises"]


def solution_in(user_id: int, drawing_id: UUID, name: str) -> Json:
    """The keys of a specification that ask for what a diagram of the user's does now."""
    drawing, _ = access.get_drawing(user_id, drawing_id, OWNER)
    recognising.wait_for_result(drawing, user_id)
    result = json.loads(results.since(drawing.pk, drawing.revision).values_list("body", flat=True).get())
    named = [each for each in result["diagrams"] if each.get("name", "") == name]
    chosen = named[0] if len(named) == 1 else pick(result, name or None)
    return {"diagram": chosen, "board": [each for each in result["diagrams"] if each is not chosen and "name" in each]}


def ink_in(user_id: int, drawing_id: UUID) -> Json:
    drawing, _ = access.get_drawing(user_id, drawing_id, OWNER)
    with tasks.call(exporting.export, str(drawing.pk), drawing.revision, "json", None, owner=user_id) as answer:
        return json.load(answer)


def as_fields(exercises: Sequence[Json], owner: int) -> list[Json]:
    """With `specification` and `start`, where they have them, checked by a worker and as the model stores them."""
    upload = io.BytesIO(to_json(exercises).encode())
    with tasks.call(vet_exercises, upload=upload, owner=owner, needs_model=True) as answer:
        return json.load(answer)


def vet_exercises(data: bytes) -> bytes:
    """A task."""
    exercises = json.loads(data)
    for exercise in exercises:
        limits.allow(recognising.seconds_for(0))
        if len(exercises) == 1:
            _vet(exercise)
        else:
            with located(f"“{exercise['title']}”"):
                _vet(exercise)
    return to_json(exercises).encode()


def _vet(exercise: Json) -> None:
    if "specification" in exercise:
        exercise["domain"] = specifications.vet(exercise["specification"], runtime.loaded_model())
        exercise["specification_json"] = to_json(exercise.pop("specification"))
    if "start" in exercise:
        start = exercise.pop("start")
        exercise["start_json"] = to_json(None if start is None else _bare(clean(start)))
        if len(exercise["start_json"]) > MAX_START_BYTES:
            raise InkError(f"The starting drawing is larger than the limit of {MAX_START_BYTES >> 10} KiB.")


def _bare(document: Document) -> Json:
    """Only what is drawn. A lapsed correction may hold words about something that the teacher erased."""
    return {
        "strokes": [{k: v for k, v in stroke.items() if k in INK_KEYS} for stroke in document["strokes"]],
        "placed": document.get("placed", []),
        "corrections": [each for each in document.get("corrections", []) if not each.get("lapsed")],
    }


@transaction.atomic
def add_exercises(assignment: Assignment, exercises: Sequence[Json]) -> list[Exercise]:
    Assignment.objects.select_for_update().get(pk=assignment.pk)
    check_count(assignment.exercises.count() + len(exercises), MAX_EXERCISES, "exercises", "The assignment")
    last = assignment.exercises.aggregate(last=Max("position", default=0))["last"]
    return [assignment.exercises.create(**{"position": last + n} | fields) for n, fields in enumerate(exercises, 1)]


@transaction.atomic
def change_exercise(exercise: Exercise, fields: Json) -> None:
    before = Exercise.objects.select_for_update().get(pk=exercise.pk)
    Exercise.objects.filter(pk=exercise.pk).update(**fields)
    if any(key in fields and fields[key] != getattr(before, key) for key in ("specification_json", "partial_credit")):
        mark_again(exercise)
    exercise.refresh_from_db()


@transaction.atomic
def mark_again(exercise: Exercise) -> None:
    """What people said of the hand-ins stays."""
    Exercise.objects.filter(pk=exercise.pk).update(version=F("version") + 1)
    if HandIn.objects.filter(work__exercise=exercise).update(verdict=PENDING, share=0, message="", run_json="{}"):
        tasks.enqueue(grading.mark_all, exercise.pk, owner=f"exercise {exercise.pk}")


@transaction.atomic
def make_assignment(course: Course, title: str, exercises: Sequence[Json]) -> Assignment:
    """A draft, with no times."""
    assignment = course.assignments.create(title=title[:200])
    add_exercises(assignment, exercises)
    return assignment


def copy(assignment: Assignment, course: Course) -> Assignment:
    fields = [*PORTABLE[:-2], "specification_json", "start_json", "domain"]
    title = f"{assignment.title[:193]} (copy)" if course == assignment.course else assignment.title
    return make_assignment(course, title, [dict(each) for each in assignment.exercises.values(*fields)])


def exported(assignment: Assignment) -> Json:
    exercises = [{key: getattr(each, key) for key in PORTABLE} for each in assignment.exercises.all()]
    return {"format": FORMAT, "title": assignment.title, "exercises": exercises}


def delete(thing: Model, hand_ins: QuerySet[HandIn]) -> None:
    """Its hand-ins may be large, so they go first, a few at a time. The students keep their drawings."""
    while keys := list(hand_ins.values_list("pk", flat=True)[:HAND_INS_A_TRANSACTION]):
        with database.short_transaction():
            HandIn.objects.filter(pk__in=keys).delete()
    thing.delete()
