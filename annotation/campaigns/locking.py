"""The one lock that every write to a campaign takes, and the pause that lets others have the database."""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import connection, transaction

from annotation.campaigns.errors import Refusal
from annotation.campaigns.models import Campaign

BREATHER = 0.11
"""Seconds between batches. SQLite's writers do not queue for its one lock, but poll it up to 0.1 s apart."""

_SQLITE_QUEUE = threading.Lock()
"""In a crowd of pollers an unlucky one times out. Here they wait their turn."""


@contextmanager
def locked(campaign_id: uuid.UUID, *, even_deleted: bool = False) -> Iterator[Campaign]:
    """A transaction in which nobody else changes the campaign's tasks, leases or contributors.

    One lock, always taken first, means that two people cannot both take a task's last place, and that
    there is no deadlock. SQLite has no row locks, but its immediate transactions exclude each other.
    """
    # Inside a transaction this thread has SQLite's lock already, and must not queue behind one that waits for it.
    queues = connection.vendor == "sqlite" and not connection.in_atomic_block
    with _SQLITE_QUEUE if queues else nullcontext(), transaction.atomic():
        campaign = Campaign.with_deleted.select_for_update(no_key=True).filter(pk=campaign_id).first()
        if campaign is None or (campaign.deleted and not even_deleted):
            raise Refusal("This campaign has been deleted.", 404)
        yield campaign


def let_others_write() -> None:
    """Call it between the batches of a long change."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(BREATHER)
