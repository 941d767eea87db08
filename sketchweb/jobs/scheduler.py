"""A worker's side of tasks: choosing the next one fairly, and carrying it out.

Owners take turns. A task is first tried as a quick job. If it proves heavy it needs one of the heavy places,
of which there are half as many as workers, and each owner gets one at most. There it makes way for other
owners' heavy tasks after a turn, and each turn is four times the last, so starting again wastes a third at most.
"""

import json
import logging
import time
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, connection, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils.module_loading import import_string

from sketchweb import database
from sketchweb.jobs import dispatch, limits, runtime, tasks
from sketchweb.jobs.models import PART_BYTES, Task, TaskPart, Worker
from sketchweb.refusals import STORAGE_FAULTS, Refusal

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
"""How many workers may die in a task before it is given up."""
COOLING = timedelta(seconds=5)
"""Work that killed its worker waits this long, so that it cannot take every worker in turn."""
FIRST_TURN_SECONDS, TURN_GROWTH = 5, 4
SLICE_SECONDS = 0.1
"""Small tasks are done one after another for this long, before the queue moves on."""
LOOK_SECONDS = 0.5
"""How often a heavy task asks whether it was cancelled, and whether others wait."""
KILLED = "The worker stopped each time that it tried this."


class Cancelled(limits.Stopped):
    pass


def take_turn(_: str) -> None:
    started = time.monotonic()
    while task := _claim_next():
        # Another worker may be free for the next.
        _prompt_if_needed()
        # After the claim, as the task may be newer than a promotion. Loading a model is no part of its time.
        runtime.current_model()
        _carry_out(task)
        if time.monotonic() - started > SLICE_SECONDS:
            _prompt_if_needed()
            return


def sweep() -> None:
    """Put back the tasks of dead workers, and prompt again. Any number of processes may sweep at once."""
    orphaned = Task.objects.filter(worker__gt="").exclude(worker__in=Worker.objects.alive().values("name"))
    # Looking first spares SQLite a write lock every time.
    if orphaned.exists():
        orphaned.update(worker="", turn=F("turn") + 1, not_before=Now() + COOLING)
    _prompt_if_needed()


def _prompt_if_needed() -> None:
    if Task.objects.waiting().exists():
        dispatch.backend().submit(tasks.TAKE_TURN)


def _workers() -> QuerySet[Worker]:
    return Worker.objects.alive().filter(queues__contains=dispatch.DIAGRAMS).order_by("name")


def _has_place(held_for: list[str]) -> bool:
    """`held_for` has the owner of each worker's heavy task, or an empty string."""
    return sum(map(bool, held_for)) < max(1, len(held_for) // 2)


@transaction.atomic
def _take_place(owner: str) -> bool:
    # Locking every worker's row keeps two from both taking the last place.
    held_for = list(_workers().select_for_update().values_list("heavy_for", flat=True))
    if owner in held_for or not _has_place(held_for):
        return False
    Worker.objects.filter(name=runtime.state.name).update(heavy_for=owner)
    return True


def _leave_place() -> None:
    Worker.objects.filter(name=runtime.state.name).update(heavy_for="")


def _claim_next() -> Task | None:
    held_for = list(_workers().values_list("heavy_for", flat=True))
    ready = Task.objects.waiting()
    ready = ready.exclude(turn__gt=0, owner__in=held_for) if _has_place(held_for) else ready.filter(turn=0)
    for task in ready.order_by("served", "-awaited", "turn", "pk")[: len(held_for) + 1]:
        with transaction.atomic():
            if task.turn and not _take_place(task.owner):
                continue
            unchanged = Task.objects.waiting().filter(pk=task.pk, turn=task.turn)
            if unchanged.update(worker=runtime.state.name, attempts=F("attempts") + 1):
                _send_to_the_back(task.owner)
                return task
            transaction.set_rollback(True)
    return None


def _send_to_the_back(owner: str) -> None:
    # Rows that another worker has locked are being claimed, and waiting for them could deadlock.
    rows = Task.objects.filter(owner=owner, worker="").select_for_update(skip_locked=True)
    Task.objects.filter(pk__in=rows.values("pk")).update(served=Now())


class _TaskWatch(limits.Watch):
    def __init__(self, task: Task) -> None:
        super().__init__(task.seconds)
        self.task, self.heavy = task, task.turn > 0
        self.row = Task.objects.filter(pk=task.pk, worker=runtime.state.name)
        self._looked = float("-inf")

    def look(self) -> None:
        if not self.is_slow() or time.monotonic() - self._looked < LOOK_SECONDS:
            return
        if connection.in_atomic_block:
            # Inside the job's own transaction, a place that was taken would be seen by nobody.
            if not self.heavy and self.cpu_seconds > 2 * limits.QUICK_SECONDS:
                raise limits.SetAside
            return
        self._looked = time.monotonic()
        if not self.row.exists():
            raise Cancelled
        if not self.heavy:
            if self._rivals().exists() or not _take_place(self.task.owner):
                raise limits.SetAside
            self.heavy, self.task.turn = True, 1
        turn_is_over = self._looked - self.started > FIRST_TURN_SECONDS * TURN_GROWTH ** (self.task.turn - 1)
        if turn_is_over and self._rivals().filter(turn__lte=self.task.turn).exists():
            raise limits.SetAside

    def _rivals(self) -> QuerySet[Task]:
        """Other owners' heavy tasks that wait only for a place."""
        others = Task.objects.waiting().filter(turn__gt=0).exclude(owner=self.task.owner)
        return others.exclude(owner__in=_workers().values("heavy_for"))


def _carry_out(task: Task) -> None:
    watch, arguments = _TaskWatch(task), json.loads(task.arguments)
    try:
        if task.attempts >= MAX_ATTEMPTS:
            raise Refusal(KILLED)
        watch.run(lambda: _call(task, arguments))
    except STORAGE_FAULTS:
        raise
    except Cancelled:
        pass
    except limits.SetAside:
        with transaction.atomic():
            watch.row.update(worker="", turn=task.turn + 1, attempts=task.attempts)
            _send_to_the_back(task.owner)
    except (Exception, limits.Overdue) as error:
        # What fails because its subject has just been deleted is no fault.
        if watch.row.exists():
            refusal = watch.refusal(error)
            _report(task, arguments, str(refusal.detail))
            _finish(watch, refusal.status_code, str(refusal.detail))
    else:
        _finish(watch, 200, "")
    finally:
        if watch.heavy:
            _leave_place()


def _call(task: Task, arguments: list[Any]) -> None:
    if task.has_upload:
        arguments = [b"".join(task.parts.filter(is_answer=False).values_list("content", flat=True)), *arguments]
    if task.turn:
        task.parts.filter(is_answer=True).delete()
    for content in _regrouped(tasks.pieces(import_string(task.function)(*arguments))):
        try:
            with database.short_transaction():
                TaskPart.objects.create(task=task, is_answer=True, content=content)
        except IntegrityError:
            raise Cancelled from None


def _report(task: Task, arguments: list[Any], message: str) -> None:
    try:
        if task.on_failure:
            import_string(task.on_failure)(*arguments, message)
    except STORAGE_FAULTS:
        raise
    except Exception:
        log.exception("A task's on_failure failed", extra={"job": task.function})


def _regrouped(pieces: Iterable[bytes]) -> Iterator[bytes]:
    held = bytearray()
    for piece in pieces:
        held += piece
        while len(held) >= PART_BYTES:
            yield bytes(held[:PART_BYTES])
            del held[:PART_BYTES]
    if held:
        yield bytes(held)


def _finish(watch: _TaskWatch, status: int, failure: str) -> None:
    if watch.task.awaited:
        watch.row.update(worker="", not_before=None, status=status, failure=failure)
    else:
        watch.row.delete()
