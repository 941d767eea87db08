import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from sketchweb.refusals import as_refusal, refuse

Handler = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; font-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
REQUESTS_AT_ONCE = 24
ARRIVED = "sketchweb.arrived"
"""The key, in a request's META, of the time at which the server had all of it."""

_slots = threading.BoundedSemaphore(REQUESTS_AT_ONCE)
_thread = threading.local()


def content_security_policy(respond: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def few_at_once(respond: Handler) -> Handler:
    """Under ASGI each request has a thread and a database connection of its own, and nothing else bounds them."""

    def middleware(request: HttpRequest) -> HttpResponse:
        # A deadline is held against this time, so that waiting for a place makes nobody late.
        request.META[ARRIVED] = timezone.now()
        with _slots:
            _thread.has_slot = True
            try:
                return respond(request)
            finally:
                _thread.has_slot = False

    return middleware


@contextmanager
def slot_given_up() -> Iterator[None]:
    """Let another request in while this one waits."""
    if held := getattr(_thread, "has_slot", False):
        _slots.release()
    try:
        yield
    finally:
        if held:
            _slots.acquire()


class Refusals(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        refusal = as_refusal(error)
        return refuse(request, refusal.status_code, str(refusal.detail)) if refusal else None
