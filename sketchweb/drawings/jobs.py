"""The jobs that keep a drawing's result level with its log. Each reads the newest state, whatever prompted it."""

import json
import logging
import time
from collections import OrderedDict, defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from functools import reduce
from operator import or_
from typing import Any, cast

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

import recognition
from recognition.ink import document
from recognition.ink.document import InkError
from recognition.model import Model
from sketchweb import push
from sketchweb.drawings import analyses, log, results
from sketchweb.drawings.edits import Sheet
from sketchweb.drawings.models import BEHIND, Drawing, Edit, Result, Stroke
from sketchweb.jobs import dispatch, runtime
from sketchweb.jobs.models import Worker
from sketchweb.refusals import STORAGE_FAULTS

logger = logging.getLogger(__name__)

STROKES_AT_ONCE = 64
STROKES_A_DEADLINE = 1000
"""A job gets SKETCHWEB_JOB_SECONDS, and as long again for each so many strokes."""
MAX_ATTEMPTS = 3
COOLING = timedelta(seconds=5)
"""A drawing that killed its worker or ran too long waits this long, so that it cannot take every worker in turn."""
KEPT_BYTES = 16 * 2**20
"""Of the logs whose folds a worker keeps."""
KEPT_SECONDS, KEPT_ANYWAY = 20, 4
"""An idle drawing's fold is dropped after this long, unless it is one of the last few."""

_UNCLAIMED = Q(claimed_until=None) | Q(claimed_until__lt=Now())


def prompt(drawing_id: Any) -> None:
    """Ask for a result of the newest revision. Call it after the commit."""
    dispatch.backend().submit(dispatch.Job.of(dispatch.DIAGRAMS, recognise, drawing_id))


def prompt_strokes(*drawing_ids: Any) -> None:
    """The same for drawings with new ink, whose primitives come first."""
    dispatch.backend().submit(dispatch.Job.of(dispatch.STROKES, analyse_new_strokes, ",".join(map(str, drawing_ids))))


def seconds_for(strokes: int) -> float:
    return settings.JOB_SECONDS * (1 + strokes / STROKES_A_DEADLINE)


def analyse_new_strokes(joined_ids: str) -> None:
    """Give the newest strokes their primitives at once. This is a short cut: `recognise` does any that are left."""
    drawing_ids = joined_ids.split(",")
    try:
        model = runtime.current_model()
        if inks := _new_strokes(drawing_ids):
            with runtime.deadline(settings.JOB_SECONDS):
                analyses.analyse(inks, model)
    finally:
        for drawing_id in drawing_ids:
            prompt(drawing_id)


def _new_strokes(drawing_ids: list[Any]) -> dict[Any, list[document.Stroke]]:
    # Where recognition has gone wrong, only the job that counts its attempts may try again.
    rows = Stroke.objects.filter(drawing__in=drawing_ids, serial=0, drawing__failure="", drawing__attempts__lte=1)
    wanted = set(rows.order_by("-pk").values_list("drawing", "revision", "key")[:STROKES_AT_ONCE])
    if not wanted:
        return {}
    edits = [Q(drawing=drawing, revision=revision) for drawing, revision in {row[:2] for row in wanted}]
    inks: dict[Any, list[document.Stroke]] = defaultdict(list)
    for drawing, revision, body in Edit.objects.filter(reduce(or_, edits)).values_list("drawing", "revision", "body"):
        inks[drawing] += [s for s in json.loads(body)["strokes"] if (drawing, revision, s["id"]) in wanted]
    return inks


def recognise(drawing_id: str) -> None:
    model = runtime.current_model()
    drawing = Drawing.objects.filter(pk=drawing_id).first()
    if drawing is None or not drawing.is_behind(runtime.state.generation):
        return
    seconds = seconds_for(drawing.stroke_count)
    if not _claim(drawing, seconds):
        return
    if drawing.attempts >= MAX_ATTEMPTS and drawing.attempted_revision == drawing.revision:
        _settle(drawing, failure="Recognition stopped each time it was tried on this drawing.", rest=True)
        return
    try:
        with runtime.deadline(seconds):
            result, domain = _recognise(drawing, model)
    except STORAGE_FAULTS:
        raise
    except (Exception, runtime.Overdue) as error:
        # It may have been stopped halfway through an edit.
        _kept.pop(drawing.pk, None)
        _settle(drawing, failure=explain(error, seconds), rest=isinstance(error, runtime.Overdue))
    else:
        _settle(drawing, result=result, domain=domain)


def explain(error: BaseException, seconds: float) -> str:
    """Why recognition failed, in words for the user."""
    if isinstance(error, InkError):
        return str(error)
    logger.error("Recognition failed", exc_info=error)
    if isinstance(error, runtime.Overdue):
        return f"Recognising this drawing took longer than the limit of {seconds:.0f} seconds."
    return "Recognition failed on this drawing. The server's log has the details."


def _unchanged(drawing: Drawing) -> QuerySet[Drawing]:
    """Its row, if nothing has been settled since it was read."""
    return Drawing.objects.filter(
        pk=drawing.pk, settled_revision=drawing.settled_revision, generation=drawing.generation
    )


def _claim(drawing: Drawing, seconds: float) -> bool:
    """Two workers may get jobs for one drawing. The loser leaves: the winner looks again when it has finished."""
    return bool(
        _unchanged(drawing)
        .filter(_UNCLAIMED)
        .update(
            claimed_by=runtime.state.name,
            claimed_until=Now() + timedelta(seconds=seconds + runtime.GRACE_SECONDS),
            attempts=F("attempts") + 1,
            attempted_revision=drawing.revision,
        )
    )


@transaction.atomic
def _settle(
    drawing: Drawing, *, result: Result | None = None, domain: str = "", failure: str = "", rest: bool = False
) -> None:
    # A worker that was taken for dead may still finish, unless another has taken over and may have a newer result.
    now = _unchanged(drawing).filter(claimed_by__in=[runtime.state.name, ""]).select_for_update().first()
    if now is None:
        return
    room = push.drawing_room(drawing.pk)
    fields: dict[str, Any] = {"settled_revision": drawing.revision, "generation": runtime.state.generation}
    if result is not None:
        result.serial = now.result_serial + 1
        result.save(force_insert=now.result_serial == 0)
        fields |= {"result_serial": result.serial, "recognised_as": domain}
        push.publish(room, {"type": "result", "serial": result.serial, "text": result.as_message()})
    until = Now() + COOLING if rest else None
    Drawing.objects.filter(pk=drawing.pk).update(
        failure=failure, attempts=0, claimed_by="", claimed_until=until, **fields
    )
    if failure != now.failure:
        push.publish(room, push.CHECK)
    if now.revision > drawing.revision:
        dispatch.submit(dispatch.DIAGRAMS, recognise, drawing.pk)


@dataclass
class _Kept:
    """What a worker remembers of a drawing, so that the next job reads only what is new."""

    version: str
    sheet: Sheet = field(default_factory=Sheet)
    found: dict[str, analyses.Analysis] = field(default_factory=dict)
    serial: int = 0
    size: int = 0
    used: float = 0


_kept: OrderedDict[Any, _Kept] = OrderedDict()


def _recall(drawing: Drawing, version: str) -> _Kept:
    kept = _kept.pop(drawing.pk, None)
    if kept is None or kept.version != version or kept.sheet.revision > drawing.revision:
        kept = _Kept(version)
    log.fold(drawing.pk, drawing.revision, kept.sheet)
    found, kept.serial = analyses.stored_since(drawing.pk, kept.serial, version)
    kept.found.update(found)
    kept.size = drawing.log_bytes + 1000 * len(kept.found) + 4000
    while _kept and kept.size + sum(other.size for other in _kept.values()) > KEPT_BYTES:
        _kept.popitem(last=False)
    kept.used = time.monotonic()
    _kept[drawing.pk] = kept
    while len(_kept) > KEPT_ANYWAY and next(iter(_kept.values())).used < kept.used - KEPT_SECONDS:
        _kept.popitem(last=False)
    return kept


def _recognise(drawing: Drawing, model: Model) -> tuple[Result, str]:
    kept = _recall(drawing, model.version)
    shown = kept.sheet.shown()
    missing = [placed.original for key, placed in shown.items() if key not in kept.found]
    for start in range(0, len(missing), STROKES_AT_ONCE):
        kept.found.update(analyses.analyse({drawing.pk: missing[start : start + STROKES_AT_ONCE]}, model)[drawing.pk])
    # Stored geometry lies where a stroke was drawn, so a moved one is left to the library and its cache.
    strokes = [placed.stroke if placed.moved else placed.stroke | kept.found[key] for key, placed in shown.items()]
    ink: document.Document = {**kept.sheet.document(), "strokes": cast(list[document.Stroke], strokes)}
    found = recognition.recognize(ink, model, reuse=True)
    moved = {key for key, placed in shown.items() if placed.moved}
    return results.pack(drawing, found, moved), found["domain"]


def sweep() -> None:
    """Prompt again for every drawing whose job was lost. Any number of processes may sweep at once."""
    orphaned = Drawing.objects.filter(claimed_by__gt="").exclude(claimed_by__in=Worker.objects.alive().values("name"))
    # Looking first spares SQLite a write lock every time.
    if orphaned.exists():
        orphaned.update(claimed_by="", claimed_until=Now() + COOLING)
    behind = Drawing.objects.filter(BEHIND, _UNCLAIMED, modified__lt=Now() - timedelta(seconds=1))
    for drawing_id in behind.order_by("modified").values_list("pk", flat=True)[:500]:
        prompt(drawing_id)
