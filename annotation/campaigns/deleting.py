"""Deleting a campaign, and what becomes of campaigns when their organiser's account is deleted."""

import uuid
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Count, Sum
from django.utils import timezone

from annotation.campaigns import signals
from annotation.campaigns.errors import Refusal
from annotation.campaigns.locking import let_others_write, locked
from annotation.campaigns.models import Campaign, Event

BATCH = 500
"""Rows of one table that go in one transaction. A task takes its votes and leases along."""
ABANDONED = timedelta(minutes=15)
"""A deletion that began this long ago was cut short by a restart."""


def contents(campaign: Campaign) -> dict[str, int]:
    """What deleting the campaign would take, to be named beforehand."""
    totals = {name: Sum(name, default=0) for name in ("answered", "drawn", "seconds")}
    work = campaign.contributors.aggregate(people=Count("pk"), **{f"all_{name}": sum_ for name, sum_ in totals.items()})
    return {
        "tasks": campaign.tasks.count(),
        "cases": len(campaign.case_names()),
        "people": work["people"],
        "answers": work["all_answered"],
        "drawings": work["all_drawn"],
        "minutes": round(work["all_seconds"] / 60),
    }


def delete(campaign_id: uuid.UUID) -> None:
    """The campaign is gone for everybody at once. Its rows follow in short transactions, so that others can write."""
    with locked(campaign_id) as campaign:
        _hide(campaign)
    _remove_rows(campaign)


def _hide(campaign: Campaign) -> None:
    campaign.deleted = timezone.now()
    campaign.save(update_fields=["deleted"])
    signals.announce(campaign.case_names())


def finish_abandoned() -> None:
    for campaign in Campaign.with_deleted.filter(deleted__lt=timezone.now() - ABANDONED):
        _remove_rows(campaign)


def _remove_rows(campaign: Campaign) -> None:
    tables: list[Any] = [campaign.tasks, campaign.ink, campaign.invitations, campaign.contributors]
    # The lock is refused once another request has finished the same deletion.
    with suppress(Refusal):
        for table in [*tables, campaign.retractions, campaign.events]:
            while keys := list(table.order_by().values_list("pk", flat=True)[:BATCH]):
                with locked(campaign.pk, even_deleted=True):
                    table.model.objects.filter(pk__in=keys).only("pk").delete()
                if len(keys) == BATCH:
                    let_others_write()
        with locked(campaign.pk, even_deleted=True) as emptied:
            emptied.delete()


def organiser_leaves(instance: Any, **_: Any) -> None:
    """A campaign that people joined holds their work and what they are owed, so it stays, for the superusers.

    It is closed, since nobody is left to pay for more.
    """
    for campaign_id in Campaign.objects.filter(owner=instance).order_by("pk").values_list("pk", flat=True):
        with locked(campaign_id) as campaign:
            if not campaign.contributors.exists():
                _hide(campaign)
                transaction.on_commit(partial(_remove_rows, campaign))
                continue
            campaign.status = Campaign.Status.CLOSED
            campaign.save(update_fields=["status"])
            Event.objects.create(campaign=campaign, text="Closed, because its organiser's account was deleted.")
            signals.announce(campaign.case_names())
