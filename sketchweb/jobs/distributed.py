"""The back end of several servers: Celery on Redis. Celery finds `app` here, before Django is set up."""

import logging
import os
import queue
import threading
import time
from contextlib import suppress
from typing import Any

import django
import redis
from celery import Celery, signals
from django.conf import settings
from kombu.exceptions import OperationalError

from sketchweb.jobs.dispatch import DIAGRAMS, QUEUES, Backend, Job

log = logging.getLogger(__name__)

QUEUES_VARIABLE = "SKETCHWEB_WORKER_QUEUES"
"""How a worker tells its spawned processes which queues they serve."""
MARK_SECONDS = 10
"""How long a waiting job keeps its twins out. Past that it may have been lost."""

app = Celery("sketchweb", broker=settings.REDIS_URL, fixups=[])
app.conf.update(
    task_ignore_result=True,
    # Forked children would inherit a broken CUDA, and the other pools share one interpreter.
    worker_pool_start_method="spawn",
    worker_proc_alive_timeout=120,
    # With late acknowledgement and no prefetch, a job waits in Redis for whichever process is free first.
    # A job whose process dies is still acknowledged: attempts are counted in the database.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_redirect_stdouts=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={
        "global_keyprefix": "sketchweb.",
        "queue_order_strategy": "priority",
        "socket_connect_timeout": 2,
        # Keep acknowledgements inside the worker. One that fails to reach Redis, as during its restart, holds
        # the worker's only slot for ever; and Redis would give a training job to a second worker after an hour.
        "ack_emulation": False,
    },
)
_redis = redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=2, socket_timeout=5)


@signals.setup_logging.connect
def _keep_djangos_logging(**_: Any) -> None:
    """Celery configures logging only if nobody listens to this signal."""


@signals.worker_process_init.connect
def _start_process(**_: Any) -> None:
    django.setup()
    from sketchweb.jobs import runtime

    runtime.start(os.environ[QUEUES_VARIABLE].split(","))


@app.task(name="sketchweb.job")
def run_job(queue: str, function: str, argument: str) -> None:
    from sketchweb.jobs import runtime

    job = Job(queue, function, argument)
    with suppress(redis.RedisError):
        _redis.delete(_mark(job))
    runtime.run(job)


def _mark(job: Job) -> str:
    return f"sketchweb.waiting.{job.function}.{job.argument}"


class CeleryBackend(Backend):
    def __init__(self) -> None:
        self._outgoing: queue.SimpleQueue[Job] = queue.SimpleQueue()
        threading.Thread(target=self._send_all, daemon=True).start()

    def submit(self, job: Job) -> None:
        self._outgoing.put(job)

    def ready(self) -> bool:
        from sketchweb.jobs.models import Worker

        try:
            _redis.ping()
        except redis.RedisError:
            return False
        return Worker.objects.alive().filter(queues__contains=DIAGRAMS).exists()

    def waiting(self) -> dict[str, int]:
        try:
            return {name: int(_redis.llen(f"sketchweb.{name}")) for name in QUEUES}
        except redis.RedisError:
            return {}

    def _send_all(self) -> None:
        while True:
            job = self._outgoing.get()
            try:
                if _redis.set(_mark(job), 1, nx=True, ex=MARK_SECONDS):
                    run_job.apply_async((job.queue, job.function, job.argument), queue=job.queue, retry=False)
            except (redis.RedisError, OperationalError) as error:
                log.warning("Redis is out of reach, so jobs wait", extra={"error": str(error)})
                time.sleep(1)
                self._keep_distinct(job)

    def _keep_distinct(self, job: Job) -> None:
        jobs = {job: None}
        while not self._outgoing.empty():
            jobs[self._outgoing.get()] = None
        for job in jobs:
            self._outgoing.put(job)
