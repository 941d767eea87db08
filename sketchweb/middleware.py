import threading
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from sketchweb.refusals import as_refusal, refuse

Handler = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; font-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
REQUESTS_AT_ONCE = 24


def content_security_policy(respond: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def few_at_once(respond: Handler) -> Handler:
    """Under ASGI each request has a thread and a database connection of its own, and nothing else bounds them."""
    slots = threading.BoundedSemaphore(REQUESTS_AT_ONCE)

    def middleware(request: HttpRequest) -> HttpResponse:
        with slots:
            return respond(request)

    return middleware


class Refusals(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        refusal = as_refusal(error)
        return refuse(request, refusal.status_code, str(refusal.detail)) if refusal else None
