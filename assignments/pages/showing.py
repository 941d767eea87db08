"""What the pages have in common."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from assignments.models import TEACHER, Member

View = Callable[..., HttpResponse]


def page(view: View) -> View:
    return require_safe(never_cache(login_required(view)))


def show(request: HttpRequest, name: str, member: Member, **context: Any) -> HttpResponse:
    """With times in the course's zone."""
    context |= {"me": member, "course": member.course, "teaching": member.role == TEACHER, "tab": name}
    with timezone.override(member.course.zone):
        return render(request, f"assignments/{name}.html", context)
