"""Having a worker do anything that a user can make costly. docs/jobs.md shows how to use it.

A task is a row, so it outlives restarts. It runs under a deadline and a memory cap, takes turns with those of
other owners, and is tried again if its worker dies. Its function may therefore be started more than once.
"""

import io
import json
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, Any

from django.conf import settings
from django.db import models
from django.db.models.functions import Now

from sketchweb import database
from sketchweb.jobs import dispatch, waiting
from sketchweb.jobs.models import PART_BYTES, Task, TaskPart
from sketchweb.parsing import to_json
from sketchweb.refusals import Refusal

Answer = bytes | Iterable[bytes] | None
"""What a task's function returns. A large answer is best yielded in pieces."""

TAKE_TURN = dispatch.Job(dispatch.DIAGRAMS, "sketchweb.jobs.scheduler.take_turn", "")
"""All tasks share this one place in the workers' queue, so no number of them can crowd out people who draw."""
PATIENCE_SECONDS = 90
"""How long a request waits for its task to be started."""

_alone = threading.Lock()


def enqueue(
    function: Callable[..., Answer],
    *arguments: Any,
    owner: object,
    subject: models.Model | None = None,
    upload: IO[bytes] | None = None,
    seconds: float | None = None,
    heavy: bool = False,
    on_failure: Callable[..., object] | None = None,
    awaited: bool = False,
) -> Task:
    """Have a worker call a module's `function(*arguments)`, once the present transaction is committed.

    The arguments travel as JSON, and the bytes of `upload` come before them. `owner`, such as a user's id, is
    whose turn it takes. `cancel(subject)` stops it. `heavy` spares it a first try among the quick jobs.
    If it raises, passes a limit or keeps killing its worker, `on_failure(*arguments, message)` is called.
    """
    task = Task.objects.create(
        function=dispatch.name_of(function),
        arguments=to_json(arguments),
        on_failure=dispatch.name_of(on_failure) if on_failure else "",
        owner=str(owner),
        subject=_label(subject) if subject else "",
        seconds=seconds or settings.JOB_SECONDS,
        turn=int(heavy),
        awaited=awaited,
        has_upload=upload is not None,
        not_before=None if upload else Now(),
    )
    if upload:
        for content in in_parts(upload):
            with database.short_transaction():
                TaskPart.objects.create(task=task, content=content)
        Task.objects.filter(pk=task.pk).update(not_before=Now())
    dispatch.submit_job(TAKE_TURN)
    return task


def call(
    function: Callable[..., Answer], *arguments: Any, owner: object, needs_model: bool = False, **options: Any
) -> IO[bytes]:
    """For a view: `enqueue`, wait, and return the answer as a file. A failure is raised as a `Refusal`."""
    with waiting.place(owner):
        if not needs_model and not dispatch.backend().ready():
            return _call_here(function, arguments, options.get("upload"))
        waiting.require_worker()
        task = enqueue(function, *arguments, owner=owner, awaited=True, **options)
        try:
            row = Task.objects.filter(pk=task.pk)
            status, failure = waiting.wait_for(partial(_outcome, row), PATIENCE_SECONDS, row.exclude(worker="").exists)
            if failure:
                raise Refusal.with_status(status, failure)
            return _spooled(_collect(task))
        finally:
            task.delete()


def cancel(subject: models.Model) -> None:
    """Drop the tasks about `subject`. One that is running stops within a second."""
    Task.objects.filter(subject=_label(subject)).delete()


def in_parts(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, PART_BYTES), b"")


def pieces(answer: Answer) -> Iterable[bytes]:
    return in_parts(io.BytesIO(answer or b"")) if isinstance(answer, bytes | None) else answer


def _label(subject: models.Model) -> str:
    return f"{subject._meta.label}:{subject.pk}"


def _outcome(row: models.QuerySet[Task]) -> tuple[int, str] | None:
    found = row.values_list("status", "failure").first()
    if found is None:
        return 404, "This was cancelled, since what it is about was deleted."
    return found if found[0] else None


def _collect(task: Task) -> Iterator[bytes]:
    for key in list(task.parts.filter(is_answer=True).values_list("pk", flat=True)):
        part = TaskPart.objects.get(pk=key)
        yield bytes(part.content)
        if len(part.content) >= PART_BYTES:
            # Freeing them all at once would hold SQLite's write lock.
            part.delete()


def _spooled(contents: Iterable[bytes]) -> IO[bytes]:
    file = tempfile.SpooledTemporaryFile(PART_BYTES)  # noqa: SIM115 (the caller closes it)
    file.writelines(contents)
    file.seek(0)
    return file


def _call_here(function: Callable[..., Answer], arguments: Any, upload: IO[bytes] | None) -> IO[bytes]:
    """With no worker alive, people can still get their ink in and out, one request at a time."""
    with waiting.out_of_the_way(), _alone:
        return _spooled(pieces(function(*([upload.read()] if upload else []), *json.loads(to_json(arguments)))))
