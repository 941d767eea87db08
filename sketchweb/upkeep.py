"""What a web process does by the clock."""

import asyncio
import itertools
import logging
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from sketchweb import database, push
from sketchweb.accounts.models import Tally
from sketchweb.drawings import jobs
from sketchweb.drawings.models import Drawing, Errand
from sketchweb.jobs import bundles, dispatch
from sketchweb.jobs.models import Worker
from sketchweb.refusals import STORAGE_FAULTS

log = logging.getLogger(__name__)

SWEEP_SECONDS = 1
SWEEPS_A_ROUND = 4
SWEEPS_A_CLEAN_UP = 600
ROOMS_A_QUERY = 100


@dataclass
class Outlook:
    """What every socket needs to know, looked up once for them all."""

    ready: bool = False
    generation: int = 0


outlook = Outlook()


def sweep() -> bool:
    """Whether the outlook changed."""
    before = (outlook.ready, outlook.generation)
    outlook.ready, outlook.generation = dispatch.backend().ready(), bundles.generation()
    # With no worker, jobs would only pile up.
    if outlook.ready:
        jobs.sweep()
    return before != (outlook.ready, outlook.generation)


def clean_up() -> None:
    now = timezone.now()
    Tally.objects.filter(expires__lt=now).delete()
    Errand.objects.filter(created__lt=now - timedelta(hours=1)).delete()
    Worker.objects.filter(seen__lt=now - timedelta(hours=1)).delete()
    SessionStore.clear_expired()


async def _show_sockets_their_drawings() -> None:
    """This is how a socket finds that it missed a push. A query for each would cost more than the drawing does."""
    board = push.switchboard()
    ids = [UUID(room.removeprefix(push.DRAWING_ROOMS)) for room in board.rooms if room.startswith(push.DRAWING_ROOMS)]
    for start in range(0, len(ids), ROOMS_A_QUERY):
        wanted = ids[start : start + ROOMS_A_QUERY]
        drawings = await database.read(Drawing.objects.in_bulk, wanted)
        for key in wanted:
            board.deliver(push.drawing_room(key), {"type": "seen", "drawing": drawings.get(key)})


async def keep_up() -> None:
    for count in itertools.count(1):
        try:
            if await database.read(sweep) or count % SWEEPS_A_ROUND == 0:
                await _show_sockets_their_drawings()
            if count % SWEEPS_A_CLEAN_UP == 0:
                await database.write(clean_up)
        except STORAGE_FAULTS as error:
            log.warning("The sweep cannot use the database", extra={"error": str(error)})
        except Exception:
            log.exception("The sweep failed")
        await asyncio.sleep(SWEEP_SECONDS)
