"""What a worker process does, under either back end: keep a model loaded, run jobs, and show that it lives."""

import gc
import logging
import os
import socket
import threading
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models.functions import Now
from django.utils.module_loading import import_string

from recognition.model import Model
from sketchweb.database import reconnecting
from sketchweb.devices import load_working_model
from sketchweb.jobs import bundles, limits
from sketchweb.jobs.dispatch import Job
from sketchweb.jobs.models import BEAT_SECONDS, Activation, Worker
from sketchweb.refusals import STORAGE_FAULTS

log = logging.getLogger(__name__)

RETRY_MODEL_SECONDS = 60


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
            if reconnecting(_is_migrated):
                current_model()
                reconnecting(_beat, queues)
                break
            log.warning("Waiting for `serve` to bring the database up to date")
        except (DatabaseError, InterfaceError) as error:
            log.warning("Waiting for the database", extra={"error": str(error)})
        time.sleep(1)
    # torch and Django are very many objects, which every full collection would walk in the middle of a job.
    gc.collect()
    gc.freeze()
    threading.Thread(target=_keep_beating, args=[queues], daemon=True).start()


def _is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def run(job: Job) -> None:
    started = time.perf_counter()
    try:
        import_string(job.function)(job.argument)
    except STORAGE_FAULTS as error:
        log.warning("A job lost the database", extra={"job": job.function, "error": str(error)})
        connection.close()
        # The job could not give back what it had claimed. The old name now falls silent, so the sweep will.
        state.name = _new_name()
    except (Exception, limits.Stopped):
        log.exception("A job failed", extra={"job": job.function, "argument": job.argument})
    state.jobs += 1
    state.job_seconds += time.perf_counter() - started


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


def loaded_model() -> Model:
    """For a task, whose worker has just asked for the current model, and must not change it halfway."""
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
    return load_working_model(bundles.fetch(version), None if settings.DEVICE == "auto" else settings.DEVICE, version)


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
        limits.release_memory()
        with suppress(*STORAGE_FAULTS):
            reconnecting(_beat, queues)
