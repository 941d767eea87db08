"""What is made from a stored drawing on request. Each function is a task."""

import json
import tempfile
import zipfile
from collections.abc import Iterator
from typing import Any, cast

import recognition
from recognition.formats import thumbnail as thumbnails
from recognition.ink.document import Document
from sketchweb.drawings import library, log, recognising, results
from sketchweb.drawings.models import Drawing
from sketchweb.jobs import limits, tasks
from sketchweb.parsing import to_json


def export(drawing_id: str, revision: int, format: str, diagram: str | None) -> bytes:
    return recognition.export(results.document_at(drawing_id, revision), format, diagram)


def thumbnail(drawing_id: str, revision: int) -> bytes:
    return thumbnails.thumbnail(log.fold(drawing_id, revision).document())


def run(drawing_id: str, revision: int, request: dict[str, Any], diagram: str | None) -> bytes:
    # The meaning is all that running needs, so the ink is not read.
    result = json.loads(results.since(drawing_id, revision).values_list("body", flat=True).get())
    return to_json(recognition.run(result, request, diagram)).encode()


def archive(owner_id: int) -> Iterator[bytes]:
    """A zip with a JSON document of each drawing. It is on disk, since there may be thousands."""
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
            for drawing in Drawing.objects.filter(owner=owner_id, hidden=""):
                limits.allow(recognising.seconds_for(drawing.stroke_count))
                name = f"{'bin/' if drawing.binned else ''}{library.file_name(drawing)}-{drawing.pk}.json"
                document = cast(Document, {"title": drawing.title, **results.document_at(drawing.pk, drawing.revision)})
                packed.writestr(name, recognition.export(document, "json"))
        file.seek(0)
        for part in tasks.in_parts(file):
            limits.allow(recognising.seconds_for(0))
            yield part
