"""Who may review and train: staff with the permission, and nobody else."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.views.decorators.cache import never_cache
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from annotation.campaigns.models import Campaign
from annotation.campaigns.organising import organised_by
from annotation.review.models import REVIEW, TRAIN

View = Callable[..., HttpResponseBase]

_REFUSALS = {
    REVIEW: "This is for staff in the group Reviewers or Trainers.",
    TRAIN: "This is for staff in the group Trainers.",
}


def may(user: Any, permission: str) -> bool:
    return bool(user.is_staff and user.has_perm(permission))


def needs(permission: str) -> Callable[[View], View]:
    def guard(view: View) -> View:
        @wraps(view)
        @never_cache
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if getattr(request.user, "is_guest", True):
                return redirect_to_login(request.get_full_path())
            if not may(request.user, permission):
                raise PermissionDenied(_REFUSALS[permission])
            return view(request, **arguments)

        return guarded

    return guard


class IsReviewer(BasePermission):
    message = _REFUSALS[REVIEW]

    def has_permission(self, request: Request, view: object) -> bool:
        return may(request.user, REVIEW)


def campaigns_taking_cases(user: Any) -> QuerySet[Campaign]:
    return organised_by(user).exclude(status=Campaign.Status.CLOSED)
