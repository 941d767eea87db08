"""Appending to a drawing's log, and reading it back. The cost of either follows the edits, not the drawing."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from recognition.ink.document import InkError
from sketchweb import push
from sketchweb.drawings import access, quota
from sketchweb.drawings.edits import Change, correction_id
from sketchweb.drawings.ledger import Ledger
from sketchweb.drawings.models import EDIT, Drawing, Edit
from sketchweb.drawings.sheet import Sheet
from sketchweb.parsing import to_json

T = TypeVar("T")

MAX_MESSAGE_BYTES = 2 * 2**20
BATCH_BYTES = 256 * 2**10
MAX_LOG_BYTES = 64 * 2**20
MAX_EDITS = 200_000
_ENVELOPE_BYTES = 100
"""The most that a revision, an author and a message's frame add to an item."""
_REMOVING = {"erase", "uncorrect", "correct"}
"""A correction removes the one that had its id."""
_SUMS = "revision domain stroke_count log_bytes stored_bytes removed_at analysis_serial modified".split()  # noqa: SIM905


@dataclass
class Receipt:
    revisions: list[int] = field(default_factory=list)
    """Of each edit that was offered, whether it is new or not."""
    fresh: list[Edit] = field(default_factory=list)
    operations: set[str] = field(default_factory=set)
    adds_ink: bool = False

    def event(self) -> push.Event:
        """The edits themselves if every reader may have them as they are, and else a hint to read them."""
        may_hide_its_own = len(self.fresh) > 1 and self.operations & _REMOVING
        size = sum(edit.size + _ENVELOPE_BYTES for edit in self.fresh)
        if size > BATCH_BYTES or may_hide_its_own or "restore" in self.operations:
            return push.CHECK
        text = edits_message(self.fresh, more=False)
        return {"type": "edits", "after": self.fresh[0].revision - 1, "last": self.fresh[-1].revision, "text": text}


def append(drawing_id: Any, author_id: int, changes: Sequence[Change]) -> Receipt:
    """Commit clean edits, all or none. It is safe to repeat. Access is checked under the drawing's lock."""
    bodies = [to_json(change) for change in changes]
    for change, body in zip(changes, bodies, strict=True):
        if len(body) > MAX_MESSAGE_BYTES:
            raise InkError(f"The edit {change['id']} is too large; the limit is {MAX_MESSAGE_BYTES >> 20} MiB.")
    return _append(drawing_id, author_id, changes, bodies)


@transaction.atomic
def _append(drawing_id: Any, author_id: int, changes: Sequence[Change], bodies: list[str]) -> Receipt:
    drawing = Drawing.objects.select_for_update().filter(pk=drawing_id).first()
    access.require(author_id, drawing, EDIT)
    if drawing is None or drawing.binned:
        raise Http404
    known = dict(drawing.edits.filter(key__in=[change["id"] for change in changes]).values_list("key", "revision"))
    receipt, ledger, growth = Receipt(), Ledger(drawing, author_id, changes), 0
    for change, body in zip(changes, bodies, strict=True):
        if change["id"] not in known:
            known[change["id"]] = drawing.revision = drawing.revision + 1
            if change["op"] == "restore":
                change = change | {"strokes": ledger.restorable(change["strokes"])}
                body = to_json(change)
            drawing.log_bytes += len(body)
            growth += quota.bytes_of(change, body)
            _apply(drawing, ledger, change)
            receipt.operations.add(change["op"])
            receipt.adds_ink |= change["op"] == "add" and bool(change["strokes"])
            fields = {"revision": drawing.revision, "key": change["id"], "body": body, "size": len(body)}
            receipt.fresh.append(Edit(drawing=drawing, author_id=author_id, correction=correction_id(change), **fields))
        receipt.revisions.append(known[change["id"]])
    if receipt.fresh:
        # Someone who is out of room must still be able to rub out what should not be seen.
        if growth > quota.STEP_BYTES or not receipt.operations <= {"erase", "uncorrect"}:
            quota.require_room_to_grow(drawing, growth)
        ledger.save()
        Edit.objects.bulk_create(receipt.fresh)
        drawing.modified, drawing.stored_bytes = timezone.now(), drawing.stored_bytes + growth
        drawing.save(update_fields=_SUMS)
    return receipt


def _apply(drawing: Drawing, ledger: Ledger, change: Change) -> None:
    if drawing.log_bytes > MAX_LOG_BYTES or drawing.revision > MAX_EDITS:
        raise InkError(
            f"This drawing's history has reached the limit of {MAX_LOG_BYTES >> 20} MB or {MAX_EDITS:,} edits. "
            "Duplicate it to go on: a copy has no history."
        )
    if change["op"] in _REMOVING:
        drawing.removed_at = drawing.revision
    match change["op"]:
        case "add":
            ledger.add(change)
        case "erase" | "restore":
            ledger.toggle(change["strokes"], erased=change["op"] == "erase")
        case "domain":
            drawing.domain = change["domain"]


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
