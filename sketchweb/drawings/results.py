"""A result as it is stored and pushed, without the ink, and the way back to a whole document."""

import json
from typing import Any, cast

from recognition.ink.document import Document
from sketchweb.drawings import analyses, log
from sketchweb.drawings.models import Drawing, Result, Stroke
from sketchweb.parsing import to_json


def pack(drawing: Drawing, found: Document, moved: set[str]) -> Result:
    strokes = {stroke["id"]: stroke for stroke in found["strokes"]}
    corrected = {item["strokes"][0] for item in found.get("corrections", []) if item["type"] == "corners"}

    def analyses_of(keys: set[str]) -> dict[str, analyses.Analysis]:
        return {key: analyses.analysis_of(strokes[key]) for key in sorted(keys) if key in strokes}

    labels = (symbol.get("text", "") for symbol in found.get("symbols", []))
    return Result(
        drawing_id=drawing.pk,
        revision=drawing.revision,
        model=found["model"],
        words=" ".join(" ".join(labels).casefold().split()),
        body=to_json({**found, "strokes": list(strokes), "refits": analyses_of(corrected)}),
        moved=to_json(analyses_of(moved)),
    )


def unpack(result: Result) -> Document:
    """The result with its ink, as `recognition.recognize` gave it."""
    body: dict[str, Any] = json.loads(result.body)
    sheet = log.fold(result.drawing_id, result.revision)
    rows = Stroke.objects.filter(drawing=result.drawing_id, serial__gt=0).values_list("key", "analysis")
    found = {key: json.loads(text) for key, text in rows} | json.loads(result.moved) | body.pop("refits")
    return cast(Document, body | {"strokes": [sheet.strokes[key].stroke | found[key] for key in body["strokes"]]})


def current(drawing: Drawing) -> Result | None:
    """The result of the revision that `drawing` was read at, or of a later one."""
    return Result.objects.filter(drawing=drawing, revision__gte=drawing.revision).first()


def document_of(drawing: Drawing) -> Document:
    """The drawing as it stands: with what was recognised if that is up to date, and else the bare ink."""
    result = current(drawing)
    return unpack(result) if result else log.fold(drawing.pk, drawing.revision).document()
