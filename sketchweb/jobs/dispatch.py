"""Handing work to whichever back end this process has.

A job may vanish or run twice. What must happen is recorded in the database, and the job only prompts it.
Nothing here limits a job: work whose cost a user chooses goes through `tasks`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from django.db import transaction

STROKES = "strokes"
DIAGRAMS = "diagrams"
TRAINING = "training"
QUEUES = (STROKES, DIAGRAMS, TRAINING)


def name_of(function: Callable[..., object]) -> str:
    return f"{function.__module__}.{function.__name__}"


@dataclass(frozen=True)
class Job:
    """A call of a module's function. One that equals a job still waiting is dropped."""

    queue: str
    function: str
    argument: str

    @classmethod
    def of(cls, queue: str, function: Callable[[str], object], argument: object) -> "Job":
        return cls(queue, name_of(function), str(argument))


class Backend:
    """The back end of a process that has no workers, such as a management command's."""

    def submit(self, job: Job) -> None:
        """Must not block, for the event loop calls it."""

    def ready(self) -> bool:
        """Whether a stroke would be recognised now."""
        return False

    def waiting(self) -> dict[str, int]:
        """The length of each queue."""
        return {}

    def stop(self) -> None:
        pass


_backend: Backend | None = None


def backend() -> Backend:
    return _backend or Backend()


def use(chosen: Backend | None) -> None:
    global _backend
    _backend = chosen


def submit(queue: str, function: Callable[[str], object], argument: object) -> None:
    """Have a worker call `function(str(argument))`, once the present transaction is committed."""
    submit_job(Job.of(queue, function, argument))


def submit_job(job: Job) -> None:
    transaction.on_commit(partial(backend().submit, job))
