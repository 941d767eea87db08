"""Saying no in one way: a page for a person, `{"detail": ...}` for a program."""

import logging
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from rest_framework.exceptions import APIException, NotFound, PermissionDenied
from rest_framework.response import Response

from recognition.ink.document import InkError

log = logging.getLogger(__name__)

STORAGE_FAULTS = (OperationalError, InterfaceError)
STORAGE_DOWN = "The server cannot use its database just now. Try again in a moment."
STALE_PAGE = "You have signed in or out since this page was opened, or cookies are blocked. Reload it and try again."
NOT_FOUND = "There is nothing here, or it is not shared with you."


class Refusal(APIException):
    """Raise it in a page's view or in the API's, with a sentence that names the cause."""

    status_code = 400

    @staticmethod
    def with_status(status: int, message: str) -> "Refusal":
        refusal = Unavailable(message) if status == Unavailable.status_code else Refusal(message)
        refusal.status_code = status
        return refusal


class TooLarge(Refusal):
    status_code = 413


class TooOften(Refusal):
    status_code = 429


class Unavailable(Refusal):
    status_code = 503


def as_refusal(error: Exception) -> APIException | None:
    """What to tell the user about an error, or None for one that is a bug."""
    if isinstance(error, InkError):
        return Refusal(str(error))
    if isinstance(error, Http404):
        return NotFound(NOT_FOUND)
    if isinstance(error, STORAGE_FAULTS):
        log.error("The database failed", extra={"error": str(error)})
        return Unavailable(STORAGE_DOWN)
    return error if isinstance(error, APIException) else None


def refuse(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    context: dict[str, Any] = {"status": status, "title": HTTPStatus(status).phrase, "message": message}
    if status >= 500:
        # Looking the user up needs the database, which may be what failed.
        return HttpResponse(render_to_string("refusal.html", context | {"user": AnonymousUser()}), status=status)
    return HttpResponse(render_to_string("refusal.html", context, request), status=status)


def api_refusal(error: Exception, context: dict[str, Any]) -> Response | None:
    # DRF's views read the settings that name this module.
    from rest_framework.views import exception_handler

    if isinstance(error, PermissionDenied) and str(error.detail).startswith("CSRF Failed"):
        error = PermissionDenied(STALE_PAGE)
    response = exception_handler(as_refusal(error) or error, context)
    if response is not None and "detail" not in response.data:
        response.data = {"detail": " ".join(sentences(response.data))}
    return response


def sentences(errors: Any, field: str = "") -> Iterator[str]:
    if isinstance(errors, dict):
        for name, inner in errors.items():
            yield from sentences(inner, field if name == "non_field_errors" else f"{field}{name}: ")
    elif isinstance(errors, list):
        for inner in errors:
            yield from sentences(inner, field)
    else:
        yield f"{field}{errors}"


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 400, "The request is malformed, or names a host that this server does not answer to.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 403, str(exception) or "You do not have permission to do this.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 404, NOT_FOUND)


def server_error(request: HttpRequest) -> HttpResponse:
    return refuse(request, 500, "Something went wrong on the server. Its log has the details.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(request, 403, STALE_PAGE)
