"""CTPD-DL's findings for each stroke. They are stored, since any worker may get the drawing next."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import F

import recognition
from recognition.ink import document
from recognition.model import Model
from sketchweb import push
from sketchweb.drawings.log import BATCH_BYTES, batches
from sketchweb.drawings.models import Drawing, Stroke
from sketchweb.parsing import to_json

Analysis = dict[str, Any]
_READ_AT_ONCE = 500


def analysis_of(stroke: document.Stroke) -> Analysis:
    return {"corners": stroke["corners"], "tangents": stroke["tangents"], "primitives": stroke["primitives"]}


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
    drawing = Drawing.objects.filter(pk=drawing_id)
    if not drawing.update(analysis_serial=F("analysis_serial") + len(texts)):
        return
    last = drawing.values_list("analysis_serial", flat=True).get()
    after = last - len(texts)
    rows = [
        Stroke(drawing_id=drawing_id, key=key, revision=0, analysis=text, model=version, serial=serial)
        for serial, (key, text) in enumerate(texts.items(), after + 1)
    ]
    # The rows exist, so this is one UPDATE of them all.
    Stroke.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["drawing", "key"], update_fields=["analysis", "model", "serial"]
    )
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
    strokes = ",".join(f'"{row.key}":{row.analysis}' for row in rows)
    return f'{{"type":"strokes","model":{to_json(rows[-1].model)},"strokes":{{{strokes}}}}}'
