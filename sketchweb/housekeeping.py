"""What a web process does by the clock."""

import asyncio
import itertools
import logging
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Exists, ManyToOneRel, OuterRef, Q
from django.utils import timezone

from sketchweb import database, push
from sketchweb.accounts.models import Tally, User
from sketchweb.drawings import deleting, recognising
from sketchweb.drawings.models import UNTITLED, Drawing
from sketchweb.jobs import bundles, dispatch, scheduler
from sketchweb.jobs.models import Task, Worker
from sketchweb.refusals import STORAGE_FAULTS

log = logging.getLogger(__name__)

SWEEP_SECONDS = 1
SWEEPS_A_ROUND = 4
CLEAN_UP_SECONDS = 600
ROOMS_A_QUERY = 100
EMPTY_GUEST_AGE = timedelta(days=14)
GUESTS_A_TRANSACTION = 20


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
        recognising.sweep()
        scheduler.sweep()
    return before != (outlook.ready, outlook.generation)


def clean_up() -> None:
    now = timezone.now()
    Tally.objects.filter(expires__lt=now).delete()
    # Nobody will come for these: the web process that waited for them has died.
    Task.objects.filter(Q(awaited=True) | Q(not_before=None), worker="", served__lt=now - timedelta(hours=1)).delete()
    Worker.objects.filter(seen__lt=now - timedelta(hours=1)).delete()
    SessionStore.clear_expired()
    deleting.delete_leftovers()
    drop_empty_guests()


def drop_empty_guests() -> None:
    """Those with nothing to lose: no row of any app points at them, but for drawings that were never touched."""
    long_ago = timezone.now() - EMPTY_GUEST_AGE
    worth_keeping = Q(revision__gt=0) | Q(created__gt=long_ago) | ~Q(title=UNTITLED) | Q(links__isnull=False)
    guests = User.objects.filter(is_guest=True, date_joined__lt=long_ago)
    for relation in User._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            rows = relation.related_model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
            guests = guests.exclude(Exists(rows.filter(worth_keeping) if relation.related_model is Drawing else rows))
    while keys := list(guests.values_list("pk", flat=True)[:GUESTS_A_TRANSACTION]):
        with database.short_transaction():
            guests.filter(pk__in=keys).delete()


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
        except STORAGE_FAULTS as error:
            log.warning("The sweep cannot use the database", extra={"error": str(error)})
        except Exception:
            log.exception("The sweep failed")
        await asyncio.sleep(SWEEP_SECONDS)


async def keep_clean() -> None:
    while True:
        await asyncio.sleep(CLEAN_UP_SECONDS)
        try:
            # It may take long, so it stays off the thread that commits people's edits.
            await database.read(clean_up)
        except Exception:
            log.exception("The clean-up failed")
