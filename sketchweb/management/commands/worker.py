import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from sketchweb.jobs.dispatch import DIAGRAMS, QUEUES, STROKES, TRAINING


class Command(BaseCommand):
    help = "Run a Celery worker. It needs REDIS_URL, and the same database as the web processes."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queues",
            default=f"{STROKES},{DIAGRAMS}",
            help=f"some of {', '.join(QUEUES)}, the most urgent first (default: %(default)s)",
        )
        parser.add_argument(
            "--processes",
            type=int,
            help="each takes one core and holds its own model (default: 2 for diagrams, else 1)",
        )

    def handle(self, *args: Any, queues: str, processes: int | None, **options: Any) -> None:
        names = queues.replace(",", " ").split()
        if processes is None:
            # A heavy task must leave a process free for those who are drawing.
            processes = 2 if DIAGRAMS in names else 1
        if not settings.REDIS_URL:
            raise CommandError("A worker needs REDIS_URL. Without it, `serve` runs the jobs in its own children.")
        if not names or not set(names) <= set(QUEUES) or processes < 1:
            raise CommandError(f"--queues takes some of {', '.join(QUEUES)}, and --processes 1 or more.")
        if TRAINING in names and len(names) > 1:
            raise CommandError("Training would hold up drawing for minutes. Give it a worker: --queues training")

        from sketchweb.jobs.distributed import QUEUES_VARIABLE, app

        os.environ[QUEUES_VARIABLE] = ",".join(names)
        app.worker_main(
            [
                "--quiet",
                "worker",
                f"--queues={','.join(names)}",
                f"--concurrency={processes}",
                f"--hostname={os.getpid()}@{socket.gethostname()}",
                "--without-gossip",
                "--without-mingle",
                "--without-heartbeat",
            ]
        )
