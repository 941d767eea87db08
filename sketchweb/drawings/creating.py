"""Making drawings that have ink from the start, all or none, with no long transaction.

They are written as hidden drafts, a little at a time, and one update then shows them all.
"""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any

from recognition import formats
from recognition.ink.document import Document, stroke_ids
from recognition.ink.validate import check_count
from recognition.pipeline import AUTO
from sketchweb import database
from sketchweb.accounts import rates
from sketchweb.accounts.models import User
from sketchweb.drawings import deleting, log, quota, recognising
from sketchweb.drawings.edits import INK_KEYS, Change, clean_edit, is_id
from sketchweb.drawings.models import UNTITLED, Drawing
from sketchweb.jobs import bundles, limits
from sketchweb.parsing import to_json

DRAWINGS_AN_IMPORT = 200
_BYTES_A_POINT = 60
_NAMING_KEYS = {"strokes", "source", "target", "owner", "apart"}


@contextmanager
def drafts(owner: User) -> Iterator[tuple[str, list[Drawing]]]:
    """A key for `write_drafts`, and a list that is filled with the drawings as they are shown, on leaving."""
    key, made = uuid.uuid4().hex, list[Drawing]()
    written = Drawing.objects.filter(owner=owner, hidden=key)
    try:
        yield key, made
        made += written.order_by("created")
        rates.NEW_DRAWINGS.spend(owner.pk, len(made))
    except BaseException:
        deleting.delete(written)
        raise
    written.update(hidden="")
    for drawing in made:
        if drawing.revision:
            with database.short_transaction():
                recognising.defer(drawing.pk)
        drawing.refresh_from_db()


def write_drafts(owner_id: int, key: str, titled: Sequence[tuple[str, Document]]) -> None:
    """Safe to start again."""
    deleting.delete(Drawing.objects.filter(owner=owner_id, hidden=key))
    items = sum(len(document["strokes"]) + len(document.get("placed", ())) for _, document in titled)
    quota.require_room(User.objects.get(pk=owner_id), len(titled) * quota.STEP_BYTES + items * quota.ITEM_BYTES)
    for title, document in titled:
        limits.allow(recognising.seconds_for(len(document["strokes"])))
        drawing = Drawing.objects.create(owner_id=owner_id, title=title.strip()[:200] or UNTITLED, hidden=key)
        changes = (clean_edit({"id": f"i{n}", **change}) for n, change in enumerate(_changes(document)))
        for batch in log.batches((change, quota.bytes_of(change, to_json(change))) for change in changes):
            with database.short_transaction():
                log.append(drawing.pk, owner_id, batch)


def import_file(data: bytes, name: str, owner_id: int, key: str) -> bytes:
    """A task. It answers with what the file had that was left out."""
    documents = formats.read(data, name)
    check_count(len(documents), DRAWINGS_AN_IMPORT, "drawings", "The file")
    version = bundles.active_version()
    titled = [
        (_title(document, name, number, len(documents)), formats.keep_labels(document, version))
        for number, document in enumerate(documents, 1)
    ]
    write_drafts(owner_id, key, titled)
    notes = (note for document in documents for note in document.get("left_out", []))
    return to_json(list(dict.fromkeys(notes))[:DRAWINGS_AN_IMPORT]).encode()


def copy(drawing_id: str, revision: int, title: str, owner_id: int, key: str) -> None:
    """A task."""
    write_drafts(owner_id, key, [(f"{title[:193]} (copy)", log.fold(drawing_id, revision).document())])


def _title(document: Any, name: str, number: int, count: int) -> str:
    if isinstance(document.get("title"), str):
        return document["title"]
    stem = PurePath(name).stem[:190] or "Imported"
    return f"{stem} {number}" if count > 1 else stem


def _changes(document: Document) -> Iterator[Change]:
    if document.get("domain", AUTO) != AUTO:
        yield {"op": "domain", "domain": document["domain"]}
    stroke_names = stroke_ids(document)
    names = [*stroke_names, *(symbol["id"] for symbol in document.get("placed", ()))]
    # Other programs' ids may have any characters.
    renamed = {} if all(map(is_id, names)) else {name: f"imported:{n}" for n, name in enumerate(names)}
    strokes = [
        {key: stroke.get(key) for key in INK_KEYS} | {"id": renamed.get(name, name)}
        for name, stroke in zip(stroke_names, document["strokes"], strict=True)
    ]
    sizes = (len(stroke["x"]) * _BYTES_A_POINT + quota.ITEM_BYTES for stroke in document["strokes"])
    for batch in log.batches(zip(strokes, sizes, strict=True)):
        yield {"op": "add", "strokes": batch}
    placed = (_renamed(symbol, renamed, {"id", "source", "target"}) for symbol in document.get("placed", ()))
    for batch in log.batches((symbol, len(to_json(symbol)) + quota.ITEM_BYTES) for symbol in placed):
        yield {"op": "add", "placed": batch}
    for n, correction in enumerate(document.get("corrections", [])):
        fields = _renamed(correction, renamed, _NAMING_KEYS)
        yield {"op": "correct", "correction": fields if is_id(fields["id"]) else fields | {"id": f"imported:{n}"}}


def _renamed(item: Any, names: dict[str, str], keys: set[str]) -> dict[str, Any]:
    def rename(value: Any) -> Any:
        return [rename(each) for each in value] if isinstance(value, list) else names.get(value, value)

    return {key: rename(value) if key in keys else value for key, value in item.items()}
