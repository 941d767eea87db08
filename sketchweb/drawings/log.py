"""Appending to a drawing's log, and reading it back. The cost of either follows the edits, not the drawing."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from recognition.ink.document import InkError
from recognition.ink.validate import MAX_STROKES
from sketchweb import push
from sketchweb.drawings import access
from sketchweb.drawings.edits import Change, Sheet
from sketchweb.drawings.models import EDIT, Drawing, Edit, Stroke
from sketchweb.parsing import to_json

T = TypeVar("T")

MAX_MESSAGE_BYTES = 2 * 2**20
BATCH_BYTES = 256 * 2**10
MAX_LOG_BYTES = 64 * 2**20
MAX_EDITS = 200_000
_ENVELOPE_BYTES = 100
"""The most that a revision, an author and a message's frame add to an item."""


@dataclass
class Receipt:
    revisions: list[int]
    """Of each edit that was offered, whether it is new or not."""
    fresh: list[Edit]
    adds_ink: bool = False

    def event(self) -> push.Event:
        if sum(edit.size + _ENVELOPE_BYTES for edit in self.fresh) > BATCH_BYTES:
            return push.CHECK
        text = edits_message(self.fresh, more=False)
        return {"type": "edits", "after": self.fresh[0].revision - 1, "last": self.fresh[-1].revision, "text": text}


@transaction.atomic
def append(drawing_id: Any, author_id: int, changes: Sequence[Change]) -> Receipt:
    """Commit clean edits, all or none. It is safe to repeat. Access is checked under the drawing's lock."""
    drawing = Drawing.objects.select_for_update().filter(pk=drawing_id).first()
    access.require(author_id, drawing, EDIT)
    if drawing is None or drawing.binned:
        raise Http404
    known = dict(drawing.edits.filter(key__in=[change["id"] for change in changes]).values_list("key", "revision"))
    receipt = Receipt([], [])
    for change in changes:
        if change["id"] not in known:
            known[change["id"]] = drawing.revision = drawing.revision + 1
            body = to_json(change)
            if len(body) > MAX_MESSAGE_BYTES:
                raise InkError(f"The edit {change['id']} is too large; the limit is {MAX_MESSAGE_BYTES >> 20} MiB.")
            drawing.log_bytes += len(body)
            _apply(drawing, change)
            receipt.adds_ink |= change["op"] == "add"
            fields = {"revision": drawing.revision, "key": change["id"], "body": body, "size": len(body)}
            receipt.fresh.append(Edit(drawing=drawing, author_id=author_id, **fields))
        receipt.revisions.append(known[change["id"]])
    if receipt.fresh:
        Edit.objects.bulk_create(receipt.fresh)
        drawing.modified = timezone.now()
        drawing.save(update_fields=["revision", "domain", "stroke_count", "log_bytes", "modified"])
    return receipt


def _apply(drawing: Drawing, change: Change) -> None:
    if drawing.log_bytes > MAX_LOG_BYTES or drawing.revision > MAX_EDITS:
        raise InkError(
            f"This drawing's history has reached the limit of {MAX_LOG_BYTES >> 20} MB or {MAX_EDITS:,} edits. "
            "Duplicate it to go on: a copy has no history."
        )
    match change["op"]:
        case "add":
            keys = [stroke["id"] for stroke in change["strokes"]]
            _count(drawing, len(keys))
            if taken := drawing.strokes.filter(key__in=keys).values_list("key", flat=True)[:1]:
                raise InkError(f"The drawing already has a stroke with the id {taken[0]}.")
            Stroke.objects.bulk_create(Stroke(drawing=drawing, key=key, revision=drawing.revision) for key in keys)
        case "erase":
            _count(drawing, -drawing.strokes.filter(key__in=change["strokes"], erased=False).update(erased=True))
        case "restore":
            _count(drawing, drawing.strokes.filter(key__in=change["strokes"], erased=True).update(erased=False))
        case "domain":
            drawing.domain = change["domain"]


def _count(drawing: Drawing, more: int) -> None:
    drawing.stroke_count += more
    if drawing.stroke_count > MAX_STROKES:
        raise InkError(f"The drawing would have {drawing.stroke_count:,} strokes; the limit is {MAX_STROKES:,}.")


def batches(items: Iterable[tuple[T, int]]) -> Iterator[list[T]]:
    """Group (item, bytes) so that each group fits a message. An item too large for one goes alone."""
    batch: list[T] = []
    total = 0
    for item, size in items:
        if batch and total + size + _ENVELOPE_BYTES > BATCH_BYTES:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size + _ENVELOPE_BYTES
    if batch:
        yield batch


def edits_since(drawing_id: Any, since: int) -> tuple[list[Edit], bool]:
    """One message's worth of the log, and whether there is more."""
    later = Edit.objects.filter(drawing=drawing_id, revision__gt=since).order_by("revision")
    # Sizes first, so that no body is read that will not be sent. No batch can hold this many.
    sizes = list(later.values_list("revision", "size")[: BATCH_BYTES // _ENVELOPE_BYTES + 1])
    batch = next(batches(sizes), None)
    return (list(later.filter(revision__lte=batch[-1])), len(batch) < len(sizes)) if batch else ([], False)


def edits_message(edits: Iterable[Edit], more: bool) -> str:
    return f'{{"type":"edits","more":{to_json(more)},"edits":[{",".join(edit.as_json() for edit in edits)}]}}'


def fold(drawing_id: Any, revision: int, sheet: Sheet | None = None) -> Sheet:
    """The drawing at `revision`. A sheet of an earlier revision is brought up to it, in place."""
    sheet = sheet or Sheet()
    edits = Edit.objects.filter(drawing=drawing_id, revision__gt=sheet.revision, revision__lte=revision)
    for body in edits.order_by("revision").values_list("body", flat=True):
        sheet.apply(json.loads(body))
    return sheet
