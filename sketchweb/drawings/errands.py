"""Recognising ink that is not stored. A web process has no model, so it hands the ink to a worker and waits."""

import json
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import recognition
from recognition.ink.document import Document, InkError
from sketchweb.drawings import jobs
from sketchweb.drawings.models import Errand
from sketchweb.jobs import dispatch, runtime
from sketchweb.middleware import REQUESTS_AT_ONCE
from sketchweb.parsing import to_json
from sketchweb.refusals import TooOften, Unavailable

T = TypeVar("T")

STROKES_AN_ERRAND = 300
"""A file goes a few drawings at a time, so that people who are drawing get their turns in between."""
WAITING_AT_ONCE = REQUESTS_AT_ONCE * 2 // 3
NO_WORKER = "No worker is alive to recognise this. Try again in a moment."

_places = threading.BoundedSemaphore(WAITING_AT_ONCE)
_turn = threading.Lock()


@contextmanager
def waiting_place() -> Iterator[None]:
    """Requests that wait for a worker must leave room for those that do not."""
    if not _places.acquire(blocking=False):
        raise TooOften(f"The limit is {WAITING_AT_ONCE} requests waiting for recognition. Try again in a moment.")
    try:
        yield
    finally:
        _places.release()


def wait_for(look: Callable[[], T | None], seconds: float) -> T:
    started = time.monotonic()
    while (found := look()) is None:
        waited = time.monotonic() - started
        if not dispatch.backend().ready():
            raise Unavailable(NO_WORKER)
        if waited > seconds:
            raise Unavailable(f"Recognition did not answer within {seconds:.0f} seconds. Try again in a moment.")
        time.sleep(min(0.02 + waited / 10, 0.5))
    return found


def recognise_all(documents: Sequence[Document], format: str) -> bytes:
    with waiting_place():
        return b"".join(_send(group, format) for group in _groups(documents))


def _groups(documents: Sequence[Document]) -> Iterator[list[Document]]:
    group: list[Document] = []
    for document in documents:
        if group and _strokes([*group, document]) > STROKES_AN_ERRAND:
            yield group
            group = []
        group.append(document)
    yield group


def _strokes(documents: Sequence[Document]) -> int:
    return sum(len(document["strokes"]) + 1 for document in documents)


def _send(documents: list[Document], format: str) -> bytes:
    if not dispatch.backend().ready():
        raise Unavailable(NO_WORKER)
    with _turn:
        errand = Errand.objects.create(documents=to_json(documents), format=format)
        try:
            dispatch.submit(dispatch.DIAGRAMS, carry_out, errand.pk)
            answered = Errand.objects.filter(pk=errand.pk, answer__isnull=False).defer("documents")
            done = wait_for(answered.first, jobs.seconds_for(_strokes(documents)) + 2 * runtime.GRACE_SECONDS)
        finally:
            errand.delete()
    if done.failure:
        raise InkError(done.failure)
    return bytes(done.answer or b"")


def carry_out(errand_id: str) -> None:
    row = Errand.objects.filter(pk=errand_id)
    model = runtime.current_model()
    # Taken once only: ink that kills a worker must not get another.
    if not row.filter(taken=False).update(taken=True) or (errand := row.first()) is None:
        return
    documents = json.loads(errand.documents)
    seconds = jobs.seconds_for(_strokes(documents))
    try:
        with runtime.deadline(seconds):
            files = [recognition.export(recognition.recognize(item, model), errand.format) for item in documents]
    except (Exception, runtime.Overdue) as error:
        row.update(answer=b"", failure=jobs.explain(error, seconds))
    else:
        row.update(answer=b"".join(files))
