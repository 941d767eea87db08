"""Running a function under a deadline and a memory cap, in the main thread of a worker."""

import ctypes
import faulthandler
import logging
import mmap
import resource
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import TypeVar

from django.conf import settings

from sketchweb.refusals import Refusal, as_refusal

log = logging.getLogger(__name__)

T = TypeVar("T")

TICK_SECONDS = 0.05
"""How often a job is looked at."""
QUICK_SECONDS = 0.5
"""Of CPU time. A job that needs more is heavy. This is about the longest that a stroke waits for a busy worker."""
QUICK_WALL_SECONDS = 10
"""A job that has lasted this long is heavy even if it only waited."""
GRACE_SECONDS = 5
"""Native code cannot be interrupted. After this long past its time the process ends, and is replaced."""
UNWINDING_SECONDS = 1
"""How long a job that was interrupted is left to clean up, before it is interrupted again."""

# An exception in the middle of these would leave a module, a connection, a pipe or a cache broken for later jobs.
_DELICATE = ("importlib", "django.db", "logging", "threading", "multiprocessing", "asyncio", "cachetools")


class Stopped(BaseException):
    """Not an Exception, so that no handler inside the job can swallow it."""


class Overdue(Stopped):
    pass


class SetAside(Stopped):
    """The job must make room for others, and will be started again."""


class Watch:
    """One run of a job that must be quick. A subclass may let it go on."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.heavy = False
        self.started, self._cpu_at_start = time.monotonic(), time.thread_time()
        self._deadline = self._spared_until = 0.0

    @property
    def cpu_seconds(self) -> float:
        return time.thread_time() - self._cpu_at_start

    def is_slow(self) -> bool:
        return self.cpu_seconds > QUICK_SECONDS or time.monotonic() - self.started > QUICK_WALL_SECONDS

    def look(self) -> None:
        """Called at each tick, to raise `Stopped` if the job should not go on."""
        if self.is_slow():
            raise SetAside

    def run(self, function: Callable[[], T]) -> T:
        global _current
        handler, memory = signal.signal(signal.SIGALRM, self._tick), _cap_memory()
        _current = self
        try:
            self.allow(self.seconds)
            self._expect_a_tick()
            signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)
            return _interruptible(function)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, handler or signal.SIG_IGN)
            signal.setitimer(signal.ITIMER_PROF, 0)
            faulthandler.cancel_dump_traceback_later()
            resource.setrlimit(resource.RLIMIT_DATA, memory)
            _current = None

    def allow(self, seconds: float) -> None:
        self.seconds, self._deadline = seconds, time.monotonic() + seconds
        faulthandler.dump_traceback_later(seconds + GRACE_SECONDS, exit=True, file=sys.__stderr__ or 2)

    def refusal(self, error: BaseException) -> Refusal:
        """Why the job failed, in words for the user."""
        if isinstance(error, Overdue):
            return Refusal(f"This took longer than the limit of {self.seconds:.0f} seconds.")
        # torch has no MemoryError of its own.
        if isinstance(error, MemoryError) or (isinstance(error, RuntimeError) and "allocate memory" in str(error)):
            return Refusal(f"This needs more memory than the limit of {settings.JOB_MEGABYTES:,} MB.")
        if isinstance(error, Exception) and (known := as_refusal(error)):
            return Refusal.with_status(known.status_code, str(known.detail))
        log.error("A job failed", exc_info=error)
        return Refusal.with_status(500, "Something went wrong on the server. Its log has the details.")

    def _expect_a_tick(self) -> None:
        """Nothing handles SIGPROF, so it ends a process that holds a place for quick jobs and never looks up."""
        signal.setitimer(signal.ITIMER_PROF, 0 if self.heavy else GRACE_SECONDS)

    def _tick(self, _: int, frame: FrameType | None) -> None:
        self._expect_a_tick()
        now = time.monotonic()
        if now < self._spared_until or not _may_interrupt(frame):
            return
        self._spared_until = float("inf")
        try:
            if now > self._deadline:
                raise Overdue
            self.look()
        except BaseException:
            self._spared_until = time.monotonic() + UNWINDING_SECONDS
            raise
        self._spared_until = 0
        self._expect_a_tick()


_current: Watch | None = None


def allow(seconds: float) -> None:
    """Move the running job's deadline to this long from now. For a job that learns its size only as it goes."""
    if _current:
        _current.allow(seconds)


def release_memory() -> None:
    """glibc keeps what was freed, so a worker would stay as large as its largest job, and grow as its heap frays."""
    with suppress(AttributeError):
        ctypes.CDLL(None).malloc_trim(0)


def _interruptible(function: Callable[[], T]) -> T:
    return function()


def _may_interrupt(frame: FrameType | None) -> bool:
    while frame and not frame.f_globals.get("__name__", "").startswith(_DELICATE):
        if frame.f_code is _interruptible.__code__:
            return True
        frame = frame.f_back
    return False


def _cap_memory() -> tuple[int, int]:
    """Make allocations fail once the job has added its allowance. Returns the limits to put back."""
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    # Only Linux has this file, and only Linux counts mapped memory against the limit.
    with suppress(OSError, ValueError):
        used = int(Path("/proc/self/statm").read_text().split()[5]) * mmap.PAGESIZE
        resource.setrlimit(resource.RLIMIT_DATA, (used + settings.JOB_MEGABYTES * 2**20, hard))
    return soft, hard
