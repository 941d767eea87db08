"""Using the database from the event loop, and from other code that outlives a request."""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from django.conf import settings
from django.db import connection, transaction

from sketchweb.refusals import STORAGE_FAULTS

T = TypeVar("T")

# Channels' own helper has one thread for all sockets, so one long catch-up would delay every acknowledgement.
# SQLite has one writer at a time, and a queue here is quicker than its sleep-and-retry lock.
_writers = ThreadPoolExecutor(4 if settings.DATABASE_URL else 1, "write")
_readers = ThreadPoolExecutor(3, "read")

_BRIEF_SECONDS = 0.01


@contextmanager
def short_transaction() -> Iterator[None]:
    """One step of a long job of writing. Those who wait for SQLite's lock only poll it, so it is left free a while."""
    with transaction.atomic():
        started = time.monotonic()
        yield
    held = time.monotonic() - started
    if connection.vendor == "sqlite" and held > _BRIEF_SECONDS and not connection.in_atomic_block:
        time.sleep(held)


def reconnecting(function: Callable[..., T], *args: Any) -> T:
    """Call a function that is safe to repeat. A kept connection is only found dead, after a restart, by using it."""
    was_connected = connection.connection is not None
    try:
        return function(*args)
    except STORAGE_FAULTS:
        connection.close()
        if not was_connected:
            raise
    return reconnecting(function, *args)


async def read(function: Callable[..., T], *args: Any) -> T:
    return await asyncio.get_running_loop().run_in_executor(_readers, reconnecting, function, *args)


def read_blocking(function: Callable[[], T]) -> T:
    """For a thread that should hold no connection of its own."""
    return _readers.submit(reconnecting, function).result()


async def write(function: Callable[..., T], *args: Any) -> T:
    return await asyncio.get_running_loop().run_in_executor(_writers, reconnecting, function, *args)
