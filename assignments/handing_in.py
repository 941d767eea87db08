"""A student's side: opening an exercise, checking it and handing it in."""

import json
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F, Sum

from assignments import feedback, grading
from assignments.models import Exercise, Feedback, HandIn, Member, Paper, Work
from recognition.domains.base import Json
from recognition.ink.validate import check_count
from sketchweb.accounts.models import User
from sketchweb.drawings import deleting, library, log, quota, recognising, results
from sketchweb.drawings.models import Drawing, Result
from sketchweb.jobs import tasks
from sketchweb.parsing import to_json
from sketchweb.refusals import Refusal, TooLarge

MAX_ATTEMPTS = 100
"""Where the exercise sets no limit."""
MAX_STROKES = 3000
MAX_BYTES = 12 * 2**20
QUICK_BYTES = 2 * 2**20
"""A drawing that takes more is frozen by a worker, and not by the web process."""
NOTHING_DRAWN = "There is nothing in your drawing yet."


def open_work(exercise: Exercise, member: Member, user: User) -> Work:
    """With a drawing of the user's own, which is made from the exercise's start if they have none."""
    work, _ = Work.objects.get_or_create(exercise=exercise, member=member)
    Work.objects.filter(pk=work.pk, drawing__hidden__gt="").update(drawing=None)
    if not Drawing.objects.filter(work=work).update(binned=False):
        start: Any = {"strokes": [], **(exercise.start or {}), "domain": exercise.domain}
        drawing = library.create(user, exercise.title, start)
        # Another tab may have been quicker.
        if not Work.objects.filter(pk=work.pk, drawing=None).update(drawing=drawing):
            deleting.delete(Drawing.objects.filter(pk=drawing.pk))
    work.refresh_from_db()
    return work


def _drawn(exercise: Exercise, member: Member) -> tuple[Work, Drawing]:
    work = Work.objects.select_related("drawing").filter(exercise=exercise, member=member).first()
    if work is None or work.drawing is None or work.drawing.hidden:
        raise Refusal("You have no drawing for this exercise. Open the exercise first.")
    return work, work.drawing


def check(exercise: Exercise, member: Member, diagram: str) -> Json:
    """The verdict on the drawing as it is now, with as much as the exercise tells."""
    level = feedback.Terms.of(exercise.assignment, member).level(exercise)
    if level == Feedback.NONE:
        raise Refusal.with_status(403, "This exercise gives no feedback before its marks are released.")
    work, drawing = _drawn(exercise, member)
    if not drawing.stroke_count:
        raise Refusal(NOTHING_DRAWN)
    check_count(drawing.stroke_count, MAX_STROKES, "strokes and shapes", "The drawing")
    row = Work.objects.filter(pk=work.pk)
    # The condition is in the UPDATE, so requests that race cannot all take the last check.
    allowed = row if exercise.checks is None else row.filter(checks_used__lt=exercise.checks)
    if not allowed.update(checks_used=F("checks_used") + 1):
        raise Refusal.with_status(409, "You have used all your checks for this exercise.")
    try:
        recognising.wait_for_result(drawing, member.user_id)
        arguments = (exercise.pk, str(drawing.pk), drawing.revision, diagram)
        options: Json = {"owner": member.user_id, "subject": drawing, "seconds": grading.seconds()}
        with tasks.call(grading.check, *arguments, needs_model=True, **options) as answer:
            return feedback.told(json.load(answer), level)
    except Exception:
        row.update(checks_used=F("checks_used") - 1)
        raise


def hand_in(
    exercise: Exercise,
    member: Member,
    received: datetime,
    key: str = "",
    revision: int | None = None,
    diagram: str = "",
) -> tuple[HandIn, bool]:
    """The stored hand-in, and whether it is new. It needs no worker, and is safe to repeat."""
    if key and (known := HandIn.objects.filter(work__exercise=exercise, work__member=member, key=key).first()):
        return known, False
    work, drawing = _drawn(exercise, member)
    revision = drawing.revision if revision is None else revision
    if revision > drawing.revision:
        raise Refusal.with_status(409, "Your latest edits have not reached the server. Try again in a moment.")
    check_count(drawing.stroke_count, MAX_STROKES, "strokes and shapes", "The drawing")
    if drawing.stored_bytes <= QUICK_BYTES:
        frozen = freeze(str(drawing.pk), revision)
    else:
        with tasks.call(freeze, str(drawing.pk), revision, owner=member.user_id, subject=drawing) as answer:
            frozen = answer.read()
    model, _, document = frozen.decode().partition("\n")
    fields = {"key": key, "source": f"{drawing.pk} {revision}", "diagram": diagram, "received": received}
    new = HandIn(work=work, stored_bytes=len(document), **fields)
    stored = _store(new, Paper(document=document, model=model), exercise, drawing)
    return stored, stored is new


def freeze(drawing_id: str, revision: int) -> bytes:
    """A line with the model, and the document. With no reading of this very revision, the marker will make one."""
    result = Result.objects.filter(drawing__pk=drawing_id, revision=revision).first()
    document = results.unpack(result) if result else log.fold(drawing_id, revision).document()
    if not document["strokes"] and not document.get("placed"):
        raise Refusal(NOTHING_DRAWN)
    if len(text := to_json(document)) > MAX_BYTES:
        raise TooLarge(f"The drawing is larger than a hand-in's limit of {MAX_BYTES >> 20} MB.")
    return f"{result.model if result else ''}\n{text}".encode()


@transaction.atomic
def _store(new: HandIn, paper: Paper, exercise: Exercise, drawing: Drawing) -> HandIn:
    if not Work.objects.select_for_update().filter(pk=new.work_id).first():
        raise Refusal.with_status(404, "The exercise was deleted.")
    earlier = list(new.work.hand_ins.all())
    if repeated := [each for each in earlier if new.key and each.key == new.key]:
        return repeated[0]
    if earlier and (earlier[-1].source, earlier[-1].diagram) == (new.source, new.diagram):
        return earlier[-1]
    if len(earlier) >= (most := exercise.attempts or MAX_ATTEMPTS):
        raise Refusal.with_status(409, f"You have used all your attempts: this exercise allows {most}.")
    # A log is deleted bit by bit, so only a drawing that is still there was read whole.
    if not Drawing.objects.filter(pk=drawing.pk, hidden="").exists():
        raise Refusal.with_status(404, "The drawing was deleted.")
    used = HandIn.objects.filter(work__member__user=drawing.owner_id).aggregate(all=Sum("stored_bytes", default=0))
    if used["all"] + new.stored_bytes > (allowed := quota.allowed(drawing.owner)):
        remedy = " Sign up to have more room." if drawing.owner.is_guest else ""
        raise TooLarge(f"Your hand-ins may take {allowed >> 20:,} MB in all, and this would pass that limit.{remedy}")
    new.save()
    paper.hand_in = new
    paper.save(force_insert=True)
    grading.enqueue(new.pk, exercise.version, drawing.owner_id)
    return new
