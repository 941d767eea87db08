"""Requests that wait for a worker. Each keeps its thread, but no database connection and no place among the rest."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db import connection

from sketchweb import database, middleware
from sketchweb.jobs import dispatch
from sketchweb.refusals import TooOften, Unavailable

T = TypeVar("T")

FOR_ONE_OWNER = 32
"""Requests that may wait at once. A page of the gallery may ask for 24 thumbnails."""
IN_ALL = 200
NO_WORKER = "No worker is alive to do this. Try again in a moment."

_waiting = Counter[str]()
_counting = threading.Lock()


@contextmanager
def place(owner: object) -> Iterator[None]:
    key = str(owner)
    with _counting:
        if _waiting[key] >= FOR_ONE_OWNER or _waiting.total() >= IN_ALL:
            limit = f"{FOR_ONE_OWNER} requests of one user, and {IN_ALL} in all,"
            raise TooOften(f"The limit is {limit} waiting for a worker. Try again in a moment.")
        _waiting[key] += 1
    try:
        yield
    finally:
        with _counting:
            _waiting[key] -= 1
            if not _waiting[key]:
                del _waiting[key]


@contextmanager
def out_of_the_way() -> Iterator[None]:
    if not connection.in_atomic_block:
        connection.close()
    with middleware.slot_given_up():
        yield


def require_worker() -> None:
    if not dispatch.backend().ready():
        raise Unavailable(NO_WORKER)


def wait_for(look: Callable[[], T | None], seconds: float, is_under_way: Callable[[], bool] = bool) -> T:
    """The first value of `look()` that is not None. Past `seconds` it waits only for work that is under way."""
    started = time.monotonic()

    def poll() -> T | None:
        if (found := look()) is None and (waited := time.monotonic() - started) > 1:
            require_worker()
            if waited > seconds and not is_under_way():
                raise Unavailable(f"The workers were busy for {seconds:.0f} seconds. Try again in a moment.")
        return found

    if (found := look()) is None:
        require_worker()
        with out_of_the_way():
            while found is None:
                time.sleep(min(0.01 + (time.monotonic() - started) / 8, 1))
                found = database.read_blocking(poll)
    return found
