"""Choosing a person's next tasks. Every function here runs under the campaign's lock."""

import random
from datetime import datetime, timedelta

from django.db.models import Count, Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotation.campaigns.models import GOLD_BEFORE_JUDGING, Campaign, Contributor, Lease, Task

LEASE = timedelta(minutes=10)
IN_HAND = 2
"""The task on the screen and the one loaded behind it."""
EARLY_GOLD, LATER_GOLD = 0.5, 0.1
"""The chance that a task is gold, before and after a person has had enough to be judged."""


def fill_hand(campaign: Campaign, person: Contributor, now: datetime) -> list[Lease]:
    """The leases that a person holds, renewed, and topped up as far as their quota allows."""
    room = IN_HAND if campaign.quota is None else min(IN_HAND, campaign.quota - person.answered)
    hand: list[Lease] = []
    for lease in person.leases.filter(state=Lease.State.HELD).select_related("task__ink").order_by("given"):
        if len(hand) < room and _still_wanted(campaign, lease, now):
            lease.expires = now + LEASE
            hand.append(lease)
        else:
            lease.state = Lease.State.LAPSED
        lease.save(update_fields=["state", "expires"])
    while len(hand) < room and (task := _choose(campaign, person, hand, now)):
        # A lapsed lease keeps its id, for an answer to it may still be on its way.
        lease = Lease.objects.filter(task=task, contributor=person).first() or Lease(contributor=person)
        lease.task, lease.state, lease.expires = task, Lease.State.HELD, now + LEASE
        lease.given = now + timedelta(microseconds=len(hand))
        lease.save(force_insert=lease._state.adding)
        hand.append(lease)
    return hand


def _still_wanted(campaign: Campaign, lease: Lease, now: datetime) -> bool:
    if lease.task.state == Task.State.OPEN:
        return lease.expires > now or _with_room(campaign, now).filter(pk=lease.task_id).exists()
    return lease.task.state == Task.State.GOLD


def _with_room(campaign: Campaign, now: datetime) -> QuerySet[Task]:
    """Open tasks that want more votes than have been cast or promised."""
    held = Lease.objects.filter(task=OuterRef("pk"), state=Lease.State.HELD, expires__gt=now)
    promised = Coalesce(Subquery(held.values("task").annotate(count=Count("task")).values("count")), 0)
    tasks = campaign.tasks.filter(state=Task.State.OPEN)
    return tasks.filter(counted__lt=campaign.voters + F("extra_voters") - promised)


def may_come_free(campaign: Campaign, person: Contributor) -> bool:
    """For somebody who was given no task: whether there is one that they would get if its holder let it go."""
    return campaign.tasks.filter(~Exists(_met(person)), state=Task.State.OPEN).exists()


def _met(person: Contributor) -> QuerySet[Lease]:
    return Lease.objects.filter(task=OuterRef("pk"), contributor=person).exclude(state=Lease.State.LAPSED)


def _choose(campaign: Campaign, person: Contributor, hand: list[Lease], now: datetime) -> Task | None:
    met = _met(person)
    wanted = _with_room(campaign, now).filter(~Exists(met))
    # Going on from the cursor passes over all that this person has done without reading it. Tasks that
    # reopened behind it get their turn on the way round, or go to newcomers, who start from the top.
    task = wanted.filter(pk__gt=person.cursor).first() or wanted.filter(pk__lte=person.cursor).first()
    if _gold_is_due(campaign, person, hand, task is not None):
        gold = campaign.tasks.filter(~Exists(met), state=Task.State.GOLD).order_by("?").first()
        if gold:
            return gold
    if task:
        person.cursor = task.pk
    return task


def _gold_is_due(campaign: Campaign, person: Contributor, hand: list[Lease], more_work: bool) -> bool:
    """Gold comes at random, so that nobody can count on its place, but nobody finishes without being judged."""
    had = person.gold_answered + sum(lease.task.state == Task.State.GOLD for lease in hand)
    if had >= campaign.gold_tasks:
        return False
    owed = min(GOLD_BEFORE_JUDGING, campaign.gold_tasks) - had
    if owed <= 0:
        return more_work and random.random() < LATER_GOLD
    taken = person.answered + len(hand)
    if taken == had:
        # Whoever has had only gold has cast nothing that needs checking.
        return more_work and not taken and campaign.quota != 1 and random.random() < EARLY_GOLD
    last_chance = not more_work or (campaign.quota is not None and campaign.quota - taken <= owed)
    return last_chance or random.random() < EARLY_GOLD
