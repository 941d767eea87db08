"""Entries in Django's admin that lead to the review pages. Its own forms could go round the audit trail."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import URLPattern, path
from django.views.generic import RedirectView

from annotation.review.access import may
from annotation.review.models import REVIEW, TRAIN, Case, Dataset, Run

_DOORS = {Case: ("review:queue", REVIEW), Dataset: ("review:datasets", TRAIN), Run: ("review:runs", TRAIN)}


@admin.register(*_DOORS)
class Door(admin.ModelAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(RedirectView.as_view(pattern_name=_DOORS[self.model][0]))
        return [path("", view, name=f"review_{self.opts.model_name}_changelist")]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return may(request.user, _DOORS[self.model][1])

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Asked only when a user is deleted, whose cases go with them."""
        return obj is not None
