"""Keeping a drawing's result level with its log. Each job reads the newest state, whatever prompted it.

A few more strokes are recognised by a quick job, which needs no row of its own. Whatever looks costly, or
proves so, is deferred to a task, where it takes turns with other people's.
"""

import logging
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from sketchweb import push
from sketchweb.drawings import analyses, results
from sketchweb.drawings.models import BEHIND, Drawing, Result
from sketchweb.jobs import bundles, dispatch, limits, runtime, scheduler, tasks, waiting
from sketchweb.jobs.models import Worker
from sketchweb.refusals import STORAGE_FAULTS, Refusal

logger = logging.getLogger(__name__)

STROKES_A_DEADLINE = 1000
"""A task gets SKETCHWEB_JOB_SECONDS, and as long again for each so many strokes."""
QUICK_BYTES = 128 * 2**10
"""The most that a drawing may have grown since its last result, for a quick job: about 40 strokes of a pen."""
HEAVY_BYTES = 2 * 2**20
"""A drawing that has grown by more is heavy without being tried."""
QUICK_DRAWINGS = 4
"""An owner with more drawings behind than this gets no quick jobs."""

_UNCLAIMED = Q(claimed_until=None) | Q(claimed_until__lt=Now())


def prompt(drawing_id: Any) -> None:
    """Ask for a result of the newest revision. Call it after the commit."""
    dispatch.backend().submit(dispatch.Job.of(dispatch.DIAGRAMS, recognise_quickly, drawing_id))


def prompt_strokes(*drawing_ids: Any) -> None:
    """The same for drawings with new ink, whose primitives come first."""
    dispatch.backend().submit(dispatch.Job.of(dispatch.STROKES, analyse_new_strokes, ",".join(map(str, drawing_ids))))


def seconds_for(strokes: int) -> float:
    return settings.JOB_SECONDS * (1 + strokes / STROKES_A_DEADLINE)


def wait_for_result(drawing: Drawing, asker: object) -> None:
    """Until there is a result of the revision that `drawing` was read at, or of a later one. Else it raises."""
    generation = bundles.generation() if dispatch.backend().ready() else 0
    row = Drawing.objects.filter(pk=drawing.pk)

    def settled() -> Drawing | None:
        if (now := row.first()) is None:
            raise Refusal.with_status(404, "The drawing was deleted.")
        if now.settled_revision >= drawing.revision and now.generation >= generation:
            return now
        # The sweep leaves alone a drawing that is in the bin, or whose only fault is an old model.
        if now.task_id is None:
            prompt(drawing.pk)
        return None

    if drawing.is_behind(generation):
        prompt(drawing.pk)
        with waiting.place(asker):
            is_under_way = row.filter(task__worker__gt="").exists
            drawing.failure = waiting.wait_for(settled, tasks.PATIENCE_SECONDS, is_under_way).failure
    if not results.since(drawing.pk, drawing.revision).exists():
        raise Refusal(drawing.failure or "The drawing is empty.")


def analyse_new_strokes(joined_ids: str) -> None:
    """Give the newest strokes their primitives at once. This is a short cut: recognition does any that are left."""
    drawing_ids = joined_ids.split(",")
    try:
        model = runtime.current_model()
        if inks := analyses.newest_without(drawing_ids):
            with suppress(limits.SetAside):
                limits.Watch(settings.JOB_SECONDS).run(lambda: analyses.analyse(inks, model))
    finally:
        for drawing_id in drawing_ids:
            prompt(drawing_id)


def recognise_quickly(drawing_id: str) -> None:
    runtime.current_model()
    drawing = Drawing.objects.filter(_UNCLAIMED, pk=drawing_id, task=None, hidden="").first()
    if drawing is None or not drawing.is_behind(runtime.state.generation):
        return
    if _looks_costly(drawing):
        defer(drawing.pk)
    elif _claim(drawing):
        watch = limits.Watch(settings.JOB_SECONDS)
        try:
            result, domain = watch.run(lambda: results.compute(drawing))
        except STORAGE_FAULTS:
            raise
        except limits.SetAside:
            defer(drawing.pk)
        except (Exception, limits.Overdue) as error:
            _fail(drawing, str(watch.refusal(error).detail))
        else:
            _settle(drawing, result, recognised_as=domain, cpu_seconds=watch.cpu_seconds)


def _looks_costly(drawing: Drawing) -> bool:
    if drawing.cpu_seconds > limits.QUICK_SECONDS or drawing.unsettled_bytes > QUICK_BYTES:
        return True
    return Drawing.objects.filter(BEHIND, owner=drawing.owner_id, binned=False, task=None).count() > QUICK_DRAWINGS


@transaction.atomic
def defer(drawing_id: Any) -> None:
    if drawing := Drawing.objects.select_for_update().filter(pk=drawing_id, task=None).first():
        task = tasks.enqueue(
            recognise,
            str(drawing.pk),
            drawing.revision,
            owner=drawing.owner_id,
            subject=drawing,
            heavy=drawing.unsettled_bytes > HEAVY_BYTES,
            on_failure=give_up,
        )
        Drawing.objects.filter(pk=drawing.pk).update(task=task, claimed_by="", claimed_until=None)


def recognise(drawing_id: str, revision: int) -> None:
    """The task. It reads the newest revision, which may be later than the one that it was made for."""
    drawing = Drawing.objects.filter(pk=drawing_id).first()
    if drawing and drawing.is_behind(runtime.state.generation):
        limits.allow(seconds_for(drawing.stroke_count))
        started = time.thread_time()
        result, domain = results.compute(drawing)
        _settle(drawing, result, recognised_as=domain, cpu_seconds=time.thread_time() - started)


def give_up(drawing_id: str, revision: int, message: str) -> None:
    """Only `revision` is known to have been tried, so a later one gets a task of its own."""
    if drawing := Drawing.objects.filter(pk=drawing_id, settled_revision__lte=revision).first():
        drawing.revision, drawing.stored_bytes = revision, drawing.settled_bytes
        _fail(drawing, message)


def _fail(drawing: Drawing, message: str) -> None:
    _settle(drawing, None, f"Recognition failed. {message}")


def _unchanged(drawing: Drawing) -> QuerySet[Drawing]:
    """Its row, if nothing has been settled since it was read."""
    return Drawing.objects.filter(
        pk=drawing.pk, settled_revision=drawing.settled_revision, generation=drawing.generation
    )


def _claim(drawing: Drawing) -> bool:
    """Two workers may get jobs for one drawing. The loser leaves: the winner looks again when it has finished."""
    until = Now() + timedelta(seconds=settings.JOB_SECONDS + limits.GRACE_SECONDS)
    free = _unchanged(drawing).filter(_UNCLAIMED, task=None)
    return bool(free.update(claimed_by=runtime.state.name, claimed_until=until))


@transaction.atomic
def _settle(drawing: Drawing, result: Result | None, failure: str = "", **fields: Any) -> None:
    # A worker that was taken for dead may still finish, unless another has taken over and may have a newer result.
    now = _unchanged(drawing).filter(claimed_by__in=[runtime.state.name, ""]).select_for_update().first()
    if now is None:
        return
    room = push.drawing_room(drawing.pk)
    if result is not None:
        fields["result_serial"] = result.serial = now.result_serial + 1
        result.save(force_insert=now.result_serial == 0)
        event = {"type": "result", "serial": result.serial, "rev": result.revision, "text": result.as_message()}
        push.publish(room, event)
    fields |= {"settled_revision": drawing.revision, "settled_bytes": drawing.stored_bytes, "failure": failure}
    Drawing.objects.filter(pk=drawing.pk).update(
        generation=runtime.state.generation, task=None, claimed_by="", claimed_until=None, **fields
    )
    if failure != now.failure or now.task_id:
        push.publish(room, push.CHECK)
    if now.revision > drawing.revision:
        dispatch.submit(dispatch.DIAGRAMS, recognise_quickly, drawing.pk)


def sweep() -> None:
    """Prompt again for every drawing whose job was lost. Any number of processes may sweep at once."""
    orphaned = Drawing.objects.filter(claimed_by__gt="").exclude(claimed_by__in=Worker.objects.alive().values("name"))
    # Looking first spares SQLite a write lock every time.
    if orphaned.exists():
        # As if it had used all its time, so that it goes to a task, which counts its attempts.
        orphaned.update(claimed_by="", claimed_until=Now() + scheduler.COOLING, cpu_seconds=settings.JOB_SECONDS)
    behind = Drawing.objects.filter(BEHIND, _UNCLAIMED, task=None, binned=False, hidden="")
    lost = behind.filter(modified__lt=Now() - timedelta(seconds=1)).order_by("modified")
    for drawing_id in lost.values_list("pk", flat=True)[:500]:
        prompt(drawing_id)
