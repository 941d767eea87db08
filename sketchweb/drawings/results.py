"""Making a drawing's result as it is stored and pushed, without the ink, and the way back to a whole document."""

import json
from dataclasses import dataclass, field
from typing import Any, cast

from cachetools import TTLCache
from django.db.models import QuerySet

import recognition
from recognition.ink.document import Document
from recognition.ink.document import Stroke as InkStroke
from recognition.pipeline import AUTO, SHAPES
from sketchweb.drawings import analyses, log
from sketchweb.drawings.models import Drawing, Result, Stroke
from sketchweb.drawings.sheet import Sheet, Shifted
from sketchweb.jobs import runtime
from sketchweb.parsing import to_json

KEPT_BYTES = 16 * 2**20
"""Of the drawings whose folds a worker keeps, counted as for the quota."""
KEPT_SECONDS = 60
"""An idle drawing's fold is dropped after this long."""


@dataclass
class _Kept:
    """What a worker remembers of a drawing, so that the next job reads only what is new."""

    version: str
    sheet: Sheet = field(default_factory=Sheet)
    found: dict[str, analyses.Analysis] = field(default_factory=dict)
    serial: int = 0
    size: int = 0


_kept: TTLCache[Any, _Kept] = TTLCache(KEPT_BYTES, KEPT_SECONDS, getsizeof=lambda kept: kept.size)


def _recall(drawing: Drawing, version: str) -> _Kept:
    # It is out of the cache while it changes, since the job may be stopped halfway through an edit.
    kept = _kept.pop(drawing.pk, None)
    if kept is None or kept.version != version or kept.sheet.revision > drawing.revision:
        kept = _Kept(version)
    log.fold(drawing.pk, drawing.revision, kept.sheet)
    found, kept.serial = analyses.stored_since(drawing.pk, kept.serial, version)
    kept.found.update(found)
    kept.size = min(drawing.stored_bytes, KEPT_BYTES)
    _kept[drawing.pk] = kept
    return kept


def compute(drawing: Drawing) -> tuple[Result, str]:
    """In a worker: the unsaved result of the drawing's revision, and the domain that it was read as."""
    model = runtime.loaded_model()
    kept = _recall(drawing, model.version)
    shown, at_once = kept.sheet.shown(), analyses.STROKES_AT_ONCE
    missing = [stroke.original for key, stroke in shown.items() if key not in kept.found]
    for start in range(0, len(missing), at_once):
        kept.found.update(analyses.analyse({drawing.pk: missing[start : start + at_once]}, model)[drawing.pk])
    # Stored geometry lies where a stroke was drawn, so a moved one is left to the library and its cache.
    strokes = [stroke.now if stroke.moved else stroke.now | kept.found[key] for key, stroke in shown.items()]
    found = recognition.recognize(cast(Document, {**kept.sheet.document(), "strokes": strokes}), model, reuse=True)
    only_notes = kept.sheet.domain == AUTO and not found["diagrams"]
    return pack(drawing, found, shown), "" if only_notes else found["domain"]


def pack(drawing: Drawing, found: Document, shown: dict[str, Shifted[InkStroke]]) -> Result:
    strokes = {stroke["id"]: stroke for stroke in found["strokes"]}
    corrected = {item["strokes"][0] for item in found.get("corrections", []) if item["type"] == "corners"}
    refitted = corrected | {key for key, stroke in shown.items() if stroke.bend}
    if found["domain"] == SHAPES:  # where a stroke's geometry depends on the strokes that it meets
        refitted = set(strokes)

    def analyses_of(keys: set[str]) -> dict[str, analyses.Analysis]:
        return {key: analyses.analysis_of(strokes[key]) for key in sorted(keys) if key in strokes}

    labels = (symbol.get("text", "") for symbol in found.get("symbols", []))
    return Result(
        drawing_id=drawing.pk,
        revision=drawing.revision,
        model=found["model"],
        words=" ".join(" ".join(labels).casefold().split()),
        body=to_json({**found, "strokes": list(strokes), "refits": analyses_of(refitted)}),
        moved=to_json(analyses_of({key for key, stroke in shown.items() if stroke.moved} - refitted)),
    )


def unpack(result: Result) -> Document:
    """The result with its ink, as `recognition.recognize` gave it."""
    body: dict[str, Any] = json.loads(result.body)
    sheet = log.fold(result.drawing_id, result.revision)
    rows = Stroke.objects.filter(drawing=result.drawing_id, serial__gt=0).values_list("key", "analysis")
    found = {key: json.loads(text) for key, text in rows} | json.loads(result.moved) | body.pop("refits")
    return cast(Document, body | {"strokes": [sheet.strokes[key].now | found[key] for key in body["strokes"]]})


def since(drawing_id: Any, revision: int) -> QuerySet[Result]:
    """The drawing's result, if it is of this revision or a later one."""
    return Result.objects.filter(drawing=drawing_id, revision__gte=max(revision, 1))


def document_at(drawing_id: Any, revision: int) -> Document:
    """The drawing with what was recognised if that is up to date, and else the bare ink."""
    result = since(drawing_id, revision).first()
    return unpack(result) if result else log.fold(drawing_id, revision).document()
