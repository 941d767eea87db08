"""The back end of a single server: spawned child processes, each tended by a thread.

`ProcessPoolExecutor` is broken for good by one killed child, and cannot choose which child gets a job.
"""

import logging
import math
import multiprocessing
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from cachetools import LRUCache

from sketchweb.database import reconnecting
from sketchweb.jobs import child
from sketchweb.jobs.dispatch import DIAGRAMS, QUEUES, STROKES, TRAINING, Backend, Job
from sketchweb.jobs.models import Worker
from sketchweb.push import Event
from sketchweb.refusals import STORAGE_FAULTS

log = logging.getLogger(__name__)

REMEMBERED = 5000
"""For how many drawings the child that last saw them is known."""
LOYAL_SECONDS = 0.25
"""How long a drawing waits for that child, whose caches halve its cost."""


class Slot:
    """A place for a child, which outlives the processes that fill it."""

    def __init__(self, *queues: str) -> None:
        self.queues = queues
        self.process: BaseProcess | None = None
        self.name = ""
        self.busy_since = -math.inf
        """Infinite while it is idle."""


class EmbeddedBackend(Backend):
    def __init__(self, processes: int, publish: Callable[[str, Event], None]) -> None:
        self._publish = publish
        self._changed = threading.Condition()
        self._stopped = threading.Event()
        self._queues: dict[str, dict[Job, float]] = {queue: {} for queue in QUEUES}
        self._last_seen_by: LRUCache[Job, Slot] = LRUCache(REMEMBERED)
        self._recognisers = [Slot(STROKES, DIAGRAMS) for _ in range(processes)]
        self._slots = [*self._recognisers, Slot(TRAINING)]
        self._threads = [threading.Thread(target=self._tend, args=[slot], daemon=True) for slot in self._slots]
        for thread in self._threads:
            thread.start()

    def submit(self, job: Job) -> None:
        with self._changed:
            self._queues[job.queue].setdefault(job, time.monotonic())
            self._changed.notify_all()

    def ready(self) -> bool:
        return any(slot.name for slot in self._recognisers)

    def waiting(self) -> dict[str, int]:
        return {name: len(queue) for name, queue in self._queues.items()}

    def stop(self) -> None:
        with self._changed:
            self._stopped.set()
            self._changed.notify_all()
            for slot in self._slots:
                if slot.process:
                    slot.process.kill()
        for thread in self._threads:
            thread.join(5)

    def _tend(self, slot: Slot) -> None:
        pause = 1
        while pipe := self._spawn(slot):
            with pipe, suppress(EOFError, OSError):
                self._converse(slot, pipe)
            # One that dies before it is ready will most likely do so again.
            pause = 0 if slot.name else min(2 * pause + 1, 30)
            self._bury(slot)
            self._stopped.wait(pause)

    def _spawn(self, slot: Slot) -> Connection | None:
        context = multiprocessing.get_context("spawn")
        with self._changed:
            # A trainer holds much memory, so it lives only while it has work.
            self._changed.wait_for(lambda: self._stopped.is_set() or self._is_wanted(slot))
            if self._stopped.is_set():
                return None
            ours, theirs = context.Pipe()
            slot.process = context.Process(target=child.main, args=(theirs, slot.queues))
            slot.process.start()
        theirs.close()
        return ours

    def _is_wanted(self, slot: Slot) -> bool:
        return slot in self._recognisers or bool(self._queues[TRAINING])

    def _converse(self, slot: Slot, pipe: Connection) -> None:
        while True:
            match pipe.recv():
                case ("push", room, event):
                    self._publish(room, event)
                case ("submit", job):
                    self.submit(job)
                case ("idle", name):
                    slot.name = name
                    if (job := self._next_job(slot, pipe)) is None:
                        return
                    pipe.send(job)

    def _next_job(self, slot: Slot, pipe: Connection) -> Job | None:
        with self._changed:
            slot.busy_since = math.inf
            try:
                # An idle child says nothing, so anything to read is the end of its pipe.
                while self._is_wanted(slot) and not self._stopped.is_set() and not pipe.poll():
                    if job := self._take(slot):
                        return job
                    self._changed.wait(LOYAL_SECONDS / 3 if self._queues[DIAGRAMS] else 1)
                return None
            finally:
                slot.busy_since = time.monotonic()

    def _take(self, slot: Slot) -> Job | None:
        """The oldest job of the most urgent queue that is this child's, or else one that has waited too long."""
        overdue = time.monotonic() - LOYAL_SECONDS
        for queue in slot.queues:
            waiting = self._queues[queue]
            favourites = ((job, self._last_seen_by.get(job, slot)) for job in waiting)
            own = (job for job, favourite in favourites if favourite is slot or favourite.busy_since < overdue)
            if job := next(own, None) or next((job for job, since in waiting.items() if since < overdue), None):
                del waiting[job]
                if queue == DIAGRAMS and job.argument:
                    self._last_seen_by[job] = slot
                return job
        return None

    def _bury(self, slot: Slot) -> None:
        assert slot.process is not None
        name, slot.name = slot.name, ""
        slot.process.kill()
        slot.process.join()
        if slot in self._recognisers and not self._stopped.is_set():
            log.error("A job process ended, and is replaced", extra={"exit_code": slot.process.exitcode})
        with suppress(*STORAGE_FAULTS):
            reconnecting(Worker.objects.filter(name=name).delete)
