"""Who may do what with a drawing. Pages, the API and sockets all ask here. Staff get no exception."""

from typing import Any

from django.http import Http404
from rest_framework.exceptions import PermissionDenied

from sketchweb.drawings.models import EDIT, OWNER, VIEW, Drawing, Link

_RANKS = (VIEW, EDIT, OWNER)


def role_of(user_id: int | None, drawing: Drawing) -> str | None:
    if user_id == drawing.owner_id:
        return OWNER
    if user_id is None or drawing.binned:
        return None
    roles = Link.objects.filter(drawing=drawing, members__user=user_id).values_list("role", flat=True)
    return max(roles, key=_RANKS.index, default=None)


def require(user_id: int | None, drawing: Drawing | None, least: str) -> str:
    """The user's role. To someone with none, a drawing that exists looks like one that does not."""
    role = role_of(user_id, drawing) if drawing else None
    if role is None:
        raise Http404
    if _RANKS.index(role) < _RANKS.index(least):
        raise PermissionDenied(
            "Only the drawing's owner may do this." if least == OWNER else "Your link lets you view, but not edit."
        )
    return role


def get_drawing(user_id: int | None, drawing_id: Any, least: str = VIEW) -> tuple[Drawing, str]:
    drawing = Drawing.objects.filter(pk=drawing_id, hidden="").first()
    role = require(user_id, drawing, least)
    assert drawing is not None
    return drawing, role
