"""Settings for test servers, on which a stroke's id can make recognition go wrong. Nothing else differs."""

import os
import signal
import time
from pathlib import Path

import recognition
from sketchweb.settings import *  # noqa: F403

_recognize = recognition.recognize


def _sabotaged(document, model=None, **options):
    from sketchweb.jobs import limits

    names = [stroke.get("id", "") for stroke in document["strokes"]]
    if "sabotage:raise" in names:
        raise ZeroDivisionError
    if "sabotage:crash" in names:
        os.kill(os.getpid(), signal.SIGKILL)
    if "sabotage:hang" in names:
        limits.allow(0.5)
        time.sleep(600)
    if "sabotage:spin" in names:
        while True:
            pass
    for name in names:
        if name.startswith("sabotage:wait:"):
            _wait_once(Path(os.environ["SABOTEUR_FOLDER"]) / name.rpartition(":")[2])
    return _recognize(document, model, **options)


def _wait_once(mark):
    """The first process to get here says who it is, and stays in its job until the test kills it."""
    if not mark.exists():
        mark.write_text(str(os.getpid()))
        time.sleep(600)


def note_process(path):
    """A job for the training queue."""
    Path(path).write_text(str(os.getpid()))


recognition.recognize = _sabotaged
