"""What a worker process does, under either back end: keep a model loaded, run jobs, and show that it lives."""

import faulthandler
import gc
import logging
import os
import signal
import socket
import sys
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import NoReturn

from django.conf import settings
from django.db import connection
from django.db.models.functions import Now
from django.utils.module_loading import import_string

import recognition
from recognition.model import Model, choose_device
from sketchweb.database import reconnecting
from sketchweb.jobs import bundles
from sketchweb.jobs.dispatch import Job
from sketchweb.jobs.models import BEAT_SECONDS, Activation, Worker
from sketchweb.refusals import STORAGE_FAULTS

log = logging.getLogger(__name__)

GRACE_SECONDS = 5
"""How long a job may ignore its deadline before its process is ended."""
RETRY_MODEL_SECONDS = 60


class Overdue(BaseException):
    """Not an Exception, so that no handler inside the job can swallow it."""


def _new_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}:{uuid.uuid4().hex[:6]}"


@dataclass
class State:
    name: str = field(default_factory=_new_name)
    model: Model | None = None
    generation: int = -1
    note: str = ""
    retry_at: float = float("inf")
    jobs: int = 0
    job_seconds: float = 0


state = State()


def start(queues: Sequence[str]) -> None:
    """Call in a fresh process, never before a fork: this is where CUDA starts."""
    while True:
        try:
            reconnecting(current_model)
            reconnecting(_beat, queues)
            break
        except STORAGE_FAULTS as error:
            log.warning("Waiting for the database", extra={"error": str(error)})
            time.sleep(1)
    # torch and Django are very many objects, which every full collection would walk in the middle of a job.
    gc.collect()
    gc.freeze()
    threading.Thread(target=_keep_beating, args=[queues], daemon=True).start()


def run(job: Job) -> None:
    started = time.perf_counter()
    try:
        import_string(job.function)(job.argument)
    except STORAGE_FAULTS as error:
        log.warning("A job lost the database", extra={"job": job.function, "error": str(error)})
        connection.close()
        # The job could not give back what it had claimed. The old name now falls silent, so the sweep will.
        state.name = _new_name()
    except (Exception, Overdue):
        log.exception("A job failed", extra={"job": job.function, "argument": job.argument})
    state.jobs += 1
    state.job_seconds += time.perf_counter() - started


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Raise `Overdue` in time. Native code cannot be interrupted, so there the process ends, and is replaced."""

    def interrupt(*_: object) -> NoReturn:
        raise Overdue

    earlier = signal.signal(signal.SIGALRM, interrupt)
    faulthandler.dump_traceback_later(seconds + GRACE_SECONDS, exit=True, file=sys.__stderr__ or 2)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)


def current_model() -> Model:
    """The active model or, if that cannot be loaded, the one that served before it."""
    generation = reconnecting(bundles.generation)
    if generation != state.generation or time.monotonic() > state.retry_at:
        state.note, state.retry_at = "", float("inf")
        activation = Activation.objects.filter(pk=generation).first()
        while not _take_up(activation.bundle_id if activation else None) and state.model is None:
            activation = activation and activation.previous
        state.generation = generation
    assert state.model is not None
    return state.model


def _take_up(version: str | None) -> bool:
    if state.model is not None and state.model.version == (version or bundles.shipped_version()):
        return True
    try:
        model = _load(version)
    except STORAGE_FAULTS:
        raise
    except Exception as error:
        if version is None and state.model is None:
            raise
        log.error("A model was refused", extra={"version": version, "error": str(error)})
        state.note = state.note or f"Refused {version or 'the shipped model'}: {error}"
        state.retry_at = time.monotonic() + RETRY_MODEL_SECONDS
        return False
    state.model = model
    log.info("Loaded a model", extra={"version": model.version, "device": str(model.device)})
    return True


def _load(version: str | None) -> Model:
    folder = bundles.fetch(version)
    if (device := choose_device(None if settings.DEVICE == "auto" else settings.DEVICE)) != "cpu":
        try:
            return _tried(recognition.load_model(folder, device, version))
        except Exception as error:
            # A card that is full, or too old for this torch, fails only once it is used.
            log.warning("CUDA cannot be used, so this worker falls back to the CPU", extra={"error": str(error)})
    return _tried(recognition.load_model(folder, "cpu", version))


def _tried(model: Model) -> Model:
    """Run it once: that proves it, and spares the first user the start-up costs."""
    box, mark = {"x": [0, 90, 90, 0, 0], "y": [0, 0, 50, 50, 0]}, {"x": [40, 45, 50], "y": [30, 20, 30]}
    recognition.recognize({"strokes": [box, mark]}, model)  # type: ignore[list-item]
    return model


def _beat(queues: Sequence[str]) -> None:
    assert state.model is not None
    fields = {
        "queues": ",".join(queues),
        "device": str(state.model.device),
        "model": state.model.version,
        "note": state.note,
        "jobs": state.jobs,
        "job_seconds": state.job_seconds,
        "seen": Now(),
    }
    if not Worker.objects.filter(name=state.name).update(**fields):
        Worker.objects.create(name=state.name, **fields)


def _keep_beating(queues: Sequence[str]) -> None:
    while True:
        time.sleep(BEAT_SECONDS)
        with suppress(*STORAGE_FAULTS):
            reconnecting(_beat, queues)
