"""Whole drawings: making, finding, copying and packing them."""

import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from typing import IO, Any, cast

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.text import slugify

from recognition.formats import export
from recognition.ink.document import Correction, Document, stroke_ids
from recognition.pipeline import AUTO
from sketchweb import push
from sketchweb.accounts import rates
from sketchweb.accounts.models import User
from sketchweb.drawings import jobs, log, results
from sketchweb.drawings.edits import INK_KEYS, Change, clean_edit, is_id
from sketchweb.drawings.models import UNTITLED, Drawing

_BYTES_A_POINT = 60
_SEARCH_WORDS = 12
_EDITS_A_QUERY = 1000


def search(user_id: int | None, query: str = "", binned: bool = False) -> QuerySet[Drawing]:
    """A user's drawings in which each word of `query` is part of the title or a label."""
    found = Drawing.objects.filter(owner=user_id or 0, binned=binned)
    for word in query.replace("\0", " ").casefold().split()[:_SEARCH_WORDS]:
        found = found.filter(Q(folded_title__contains=word[:200]) | Q(result__words__contains=word[:200]))
    return found


def commit(drawing_id: Any, author_id: int, changes: Sequence[Change]) -> log.Receipt:
    """Append clean edits from outside a socket, and tell those who have the drawing open."""
    receipt = log.append(drawing_id, author_id, changes)
    if receipt.fresh:
        push.publish(push.drawing_room(drawing_id), receipt.event())
        transaction.on_commit(lambda: (jobs.prompt_strokes if receipt.adds_ink else jobs.prompt)(drawing_id))
    return receipt


def create(owner: User, title: str = "", document: Document | None = None) -> Drawing:
    """A new drawing, with the ink, domain and corrections of `document` if there is one."""
    return create_all(owner, [(title, document or {"strokes": []})])[0]


def create_all(owner: User, titled: Sequence[tuple[str, Document]]) -> list[Drawing]:
    """All or none. They are checked before the transaction, in which SQLite lets nobody else write."""
    logs = []
    for _, document in titled:
        rates.NEW_DRAWINGS.spend(owner.pk)
        logs.append([clean_edit({"id": f"i{n}", **change}) for n, change in enumerate(_changes(document))])
    with transaction.atomic():
        drawings = [Drawing.objects.create(owner=owner, title=title.strip()[:200] or UNTITLED) for title, _ in titled]
        for drawing, changes in zip(drawings, logs, strict=True):
            for start in range(0, len(changes), _EDITS_A_QUERY):
                commit(drawing.pk, owner.pk, changes[start : start + _EDITS_A_QUERY])
    for drawing in drawings:
        drawing.refresh_from_db()
    return drawings


def duplicate(drawing: Drawing, owner: User) -> Drawing:
    return create(owner, f"{drawing.title[:193]} (copy)", log.fold(drawing.pk, drawing.revision).document())


def _changes(document: Document) -> Iterator[Change]:
    if document.get("domain", AUTO) != AUTO:
        yield {"op": "domain", "domain": document["domain"]}
    names = stroke_ids(document)
    # Other programs' ids may have any characters.
    renamed = {} if all(map(is_id, names)) else {name: f"imported:{n}" for n, name in enumerate(names)}
    strokes = [
        {key: stroke.get(key) for key in INK_KEYS} | {"id": renamed.get(name, name)}
        for name, stroke in zip(names, document["strokes"], strict=True)
    ]
    sizes = (len(stroke["x"]) * _BYTES_A_POINT for stroke in document["strokes"])
    for batch in log.batches(zip(strokes, sizes, strict=True)):
        yield {"op": "add", "strokes": batch}
    for n, correction in enumerate(document.get("corrections", [])):
        yield {"op": "correct", "correction": _renamed(correction, renamed, f"imported:{n}")}


def _renamed(correction: Correction, names: dict[str, str], spare_id: str) -> dict[str, Any]:
    fields = cast(dict[str, Any], dict(correction))
    for key in fields.keys() & {"strokes", "source", "target", "owner"}:
        fields[key] = [names.get(name, name) for name in fields[key]]
    return fields if is_id(fields["id"]) else fields | {"id": spare_id}


def file_name(drawing: Drawing) -> str:
    return slugify(drawing.title, allow_unicode=True)[:60] or "drawing"


def archive(owner_id: int) -> IO[bytes]:
    """A zip with a JSON document of each drawing. It is on disk, since there may be thousands."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        for drawing in Drawing.objects.filter(owner=owner_id):
            name = f"{'bin/' if drawing.binned else ''}{file_name(drawing)}-{drawing.pk}.json"
            document = cast(Document, {"title": drawing.title, **results.document_of(drawing)})
            packed.writestr(name, export(document, "json"))
    file.seek(0)
    return file


@transaction.atomic
def delete(drawings: QuerySet[Drawing]) -> None:
    """Lock first, or an edit could slip in between deleting a drawing's log and deleting the drawing."""
    Drawing.objects.filter(pk__in=list(drawings.select_for_update().values_list("pk", flat=True))).delete()
