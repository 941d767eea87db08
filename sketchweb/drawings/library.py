"""A user's drawings: finding, making and changing them."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.text import slugify

from recognition.ink.document import Document, InkError
from recognition.ink.validate import MAX_STROKES, check_count, located
from sketchweb import push
from sketchweb.accounts.models import User
from sketchweb.drawings import creating, log, recognising
from sketchweb.drawings.edits import Change, clean_edit, named_ids
from sketchweb.drawings.models import Drawing, Link
from sketchweb.parsing import parse_json, to_json

EDITS_A_REQUEST = 1000
IDS_A_REQUEST = 3 * MAX_STROKES
"""Enough to add, move and erase a whole drawing. They are one transaction, which must be short."""
_SEARCH_WORDS = 12


def search(user_id: int | None, query: str = "", binned: bool = False, shared: bool = False) -> QuerySet[Drawing]:
    """A user's drawings, or those `shared` with them, in which each word of `query` is part of the title or a label."""
    found = Drawing.objects.filter(hidden="")
    if shared:
        opened = Link.objects.filter(members__user=user_id or 0).values("drawing")
        found = found.filter(pk__in=opened, binned=False).exclude(owner=user_id or 0)
    else:
        found = found.filter(owner=user_id or 0, binned=binned)
    for word in query.replace("\0", " ").casefold().split()[:_SEARCH_WORDS]:
        found = found.filter(Q(folded_title__contains=word[:200]) | Q(result__words__contains=word[:200]))
    return found


def create(owner: User, title: str = "", document: Document | None = None) -> Drawing:
    """A new drawing, with what `document` has if there is one. It is written here, so it should be small."""
    with creating.drafts(owner) as (key, made):
        creating.write_drafts(owner.pk, key, [(title, document or {"strokes": []})])
    return made[0]


def commit(drawing_id: Any, author_id: int, changes: Sequence[Change]) -> log.Receipt:
    """Append clean edits from outside a socket, and tell those who have the drawing open."""
    receipt = log.append(drawing_id, author_id, changes)
    if receipt.fresh:
        push.publish(push.drawing_room(drawing_id), receipt.event())
        prompt = recognising.prompt_strokes if receipt.adds_ink else recognising.prompt
        transaction.on_commit(lambda: prompt(drawing_id))
    return receipt


def commit_request(body: bytes, drawing_id: str, author_id: int) -> bytes:
    """The answer to a request's edits. It is a task if they are many."""
    request = parse_json(body)
    offered = request.get("edits") if isinstance(request, dict) else None
    if not isinstance(offered, list):
        raise InkError('The body must be a JSON object with a list of "edits".')
    check_count(len(offered), EDITS_A_REQUEST, "edits", "The request")
    changes = []
    for place, edit in enumerate(offered):
        with located(f"Edit {place}"):
            changes.append(clean_edit(edit))
    check_count(sum(len(named_ids(change)) for change in changes), IDS_A_REQUEST, "strokes in all", "The request")
    receipt = commit(drawing_id, author_id, changes)
    acks = [{"id": change["id"], "rev": rev} for change, rev in zip(changes, receipt.revisions, strict=True)]
    return to_json({"acks": acks}).encode()


def file_name(drawing: Drawing) -> str:
    return slugify(drawing.title, allow_unicode=True)[:60] or "drawing"
