"""CTPD-DL's findings for each stroke. They are stored, since any worker may get the drawing next."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_
from typing import Any

from django.db import transaction
from django.db.models import F, Q

import recognition
from recognition.ink import document
from recognition.model import Model
from sketchweb import push
from sketchweb.drawings.log import BATCH_BYTES, batches
from sketchweb.drawings.models import Drawing, Edit, Stroke
from sketchweb.parsing import to_json

Analysis = dict[str, Any]
STROKES_AT_ONCE = 64
_READ_AT_ONCE = 500
_SMALL_EDIT_BYTES = 32 * 2**10
"""A larger edit does not share a job with other drawings' new strokes."""


def analysis_of(stroke: document.Stroke) -> Analysis:
    return {"corners": stroke["corners"], "tangents": stroke["tangents"], "primitives": stroke["primitives"]}


def newest_without(drawing_ids: list[Any]) -> dict[Any, list[document.Stroke]]:
    """The last few strokes of these drawings that have no analysis."""
    # Where recognition has gone wrong or is slow, only a task may go on.
    rows = Stroke.objects.filter(drawing__in=drawing_ids, drawing__failure="", drawing__task=None)
    rows = rows.filter(serial=0, is_placed=False, erased=False)
    wanted = set(rows.order_by("-pk").values_list("drawing", "revision", "key")[:STROKES_AT_ONCE])
    if not wanted:
        return {}
    which = [Q(drawing=drawing, revision=revision) for drawing, revision in {row[:2] for row in wanted}]
    edits = Edit.objects.filter(reduce(or_, which), size__lte=_SMALL_EDIT_BYTES)
    inks: dict[Any, list[document.Stroke]] = defaultdict(list)
    for drawing, revision, body in edits.values_list("drawing", "revision", "body"):
        inks[drawing] += [s for s in json.loads(body)["strokes"] if (drawing, revision, s["id"]) in wanted]
    return inks


def analyse(inks: Mapping[Any, Sequence[document.Stroke]], model: Model) -> dict[Any, dict[str, Analysis]]:
    """Analyse the strokes of some drawings as one batch, store what was found, and push it."""
    analysed = iter(recognition.analyse_strokes([stroke for ink in inks.values() for stroke in ink], model))
    found = {key: {stroke["id"]: analysis_of(next(analysed)) for stroke in ink} for key, ink in inks.items()}
    for drawing_id, own in found.items():
        _store(drawing_id, {key: to_json(analysis) for key, analysis in own.items()}, model.version)
    return found


@transaction.atomic
def _store(drawing_id: Any, texts: dict[str, str], version: str) -> None:
    # The update locks the drawing, so serials are committed in order and a reader who follows them misses none.
    drawing = Drawing.objects.filter(pk=drawing_id, hidden="")
    if not drawing.update(analysis_serial=F("analysis_serial") + len(texts)):
        return
    last, removed_at = drawing.values_list("analysis_serial", "removed_at").get()
    after = last - len(texts)
    rows = [
        Stroke(drawing_id=drawing_id, key=key, revision=0, analysis=text, model=version, serial=serial)
        for serial, (key, text) in enumerate(texts.items(), after + 1)
    ]
    # The rows exist, so this is one UPDATE of them all.
    Stroke.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["drawing", "key"], update_fields=["analysis", "model", "serial"]
    )
    if removed_at:
        erased = Stroke.objects.filter(drawing=drawing_id, key__in=list(texts), erased=True)
        gone = set(erased.values_list("key", flat=True))
        for row in rows:
            row.erased = row.key in gone
    text = _message(rows)
    event = {"type": "strokes", "after": after, "last": last, "text": text}
    push.publish(push.drawing_room(drawing_id), event if len(text) <= BATCH_BYTES else push.CHECK)


def stored_since(drawing_id: Any, serial: int, version: str) -> tuple[dict[str, Analysis], int]:
    """What the model `version` found after `serial`, and the last serial seen."""
    rows = Stroke.objects.filter(drawing=drawing_id, serial__gt=serial, model=version)
    found = list(rows.values_list("key", "analysis", "serial"))
    return {key: json.loads(text) for key, text, _ in found}, max((row[2] for row in found), default=serial)


def message_since(drawing_id: Any, serial: int) -> tuple[str, int] | None:
    """The next `strokes` message for a client that has all up to `serial`, and the serial that it reaches."""
    rows = Stroke.objects.filter(drawing=drawing_id, serial__gt=serial).order_by("serial")[:_READ_AT_ONCE]
    batch = next(batches((row, len(row.analysis)) for row in rows), None)
    return (_message(batch), batch[-1].serial) if batch else None


def _message(rows: Sequence[Stroke]) -> str:
    """An analysis is as good as the ink, so an erased stroke's is left out. A restore sends it again."""
    strokes = ",".join(f'"{row.key}":{row.analysis}' for row in rows if not row.erased)
    return f'{{"type":"strokes","model":{to_json(rows[-1].model)},"strokes":{{{strokes}}}}}'
