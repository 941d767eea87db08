"""The life of an embedded worker. Django is not set up when this module is imported."""

import multiprocessing
import os
import signal
import threading
from multiprocessing.connection import Connection

import django
from django.db import connection

from sketchweb.jobs import dispatch


class ThroughParent(dispatch.Backend):
    def __init__(self, pipe: Connection) -> None:
        self.pipe = pipe

    def submit(self, job: dispatch.Job) -> None:
        self.pipe.send(("submit", job))


def main(pipe: Connection, queues: tuple[str, ...]) -> None:
    # Ctrl-C reaches the whole process group, and the parent decides what stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # Saving ink matters more than recognising it, and both matter more than training.
    os.nice(15 if dispatch.TRAINING in queues else 2)
    django.setup()

    from sketchweb import push
    from sketchweb.jobs import runtime

    if dispatch.TRAINING not in queues and connection.vendor == "sqlite":
        # A power cut may then undo the last results, which are made again. Ink never waits for their flushes.
        connection.settings_dict["OPTIONS"]["init_command"] += "; PRAGMA synchronous=NORMAL"
    dispatch.use(ThroughParent(pipe))
    push.route_through(lambda room, event: pipe.send(("push", room, event)))
    runtime.start(queues)
    try:
        while True:
            pipe.send(("idle", runtime.state.name))
            runtime.run(pipe.recv())
    except (EOFError, ConnectionError):
        pass


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(0)
