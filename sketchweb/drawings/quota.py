"""How much of the disk one user's drawings may take."""

from django.conf import settings
from django.db.models import F, Sum

from sketchweb.accounts.models import User
from sketchweb.drawings.edits import Change, named_ids
from sketchweb.drawings.models import DELETED, Drawing
from sketchweb.refusals import TooLarge

EDIT_BYTES = 200
"""What an edit takes beside its text: a row and its index entries."""
ITEM_BYTES = 1000
"""What a stroke or a placed symbol takes beside its edit: a row, an analysis, and its share of the result."""
STEP_BYTES = 32 * 2**10
"""A drawing counts for this much from the start, and the total is looked up each time that it grows by as much."""


def bytes_of(change: Change, body: str) -> int:
    return len(body) + EDIT_BYTES + (ITEM_BYTES * len(named_ids(change)) if change["op"] == "add" else 0)


def allowed(user: User) -> int:
    return (settings.GUEST_MEGABYTES if user.is_guest else settings.ACCOUNT_MEGABYTES) * 2**20


def used(user: User) -> int:
    drawings = Drawing.objects.filter(owner=user).exclude(hidden=DELETED)
    return drawings.aggregate(total=Sum(F("stored_bytes") + STEP_BYTES, default=0))["total"]


def require_room(owner: User, more: int) -> None:
    if used(owner) + more > allowed(owner):
        whose, remedy = ("A guest's", "Sign up, or delete") if owner.is_guest else ("An account's", "Delete")
        raise TooLarge(
            f"{whose} drawings may take {allowed(owner) >> 20:,} MB, and this would pass that limit. "
            f"{remedy} some drawings for good: those in the bin count too."
        )


def require_room_to_grow(drawing: Drawing, more: int) -> None:
    if (drawing.stored_bytes + more) // STEP_BYTES > drawing.stored_bytes // STEP_BYTES:
        require_room(drawing.owner, more)
