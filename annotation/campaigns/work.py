"""What a contributor does: take tasks, vote, skip and draw."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils import timezone

from annotation.campaigns import answers, intake, leases, questions, results
from annotation.campaigns.errors import Refusal
from annotation.campaigns.locking import locked
from annotation.campaigns.models import Campaign, Contributor, Lease, Task, Vote
from annotation.campaigns.shapes import SHAPES
from recognition.ink.document import InkError
from recognition.ink.validate import clean_stroke

LONGEST_TASK = 300
"""Seconds. A longer gap is a break, and only this much of it is counted."""
MAX_DRAWN_POINTS = 5_000


@contextmanager
def _turn(person: Contributor) -> Iterator[Campaign]:
    """Lock the campaign, and keep what the block does to the person."""
    with locked(person.campaign_id) as campaign:
        token = person.token
        person.refresh_from_db()
        if person.token != token:
            raise Refusal("The organiser has replaced your link. Please use the new one.", 401)
        counted = person.counts
        yield campaign
        person.save()
    if person.counts != counted:
        results.catch_up(campaign.pk)


def _clock(person: Contributor) -> float:
    """Credit the time since the person last did something. The server's clock, since they may be paid by it."""
    now = timezone.now()
    seconds = min((now - (person.active_at or now)).total_seconds(), LONGEST_TASK)
    person.seconds += seconds
    person.active_at = now
    return seconds


def next_tasks(person: Contributor) -> dict[str, Any]:
    """The person's tasks and progress. Asking again gives the same tasks, and renews their leases."""
    with _turn(person) as campaign:
        if person.active_at is None or (timezone.now() - person.active_at).total_seconds() > LONGEST_TASK:
            person.active_at = timezone.now()
        return _desk(campaign, person)


def finish_tutorial(person: Contributor) -> dict[str, Any]:
    with _turn(person) as campaign:
        if not person.tutored:
            person.tutored = True
            _clock(person)
        return _desk(campaign, person)


def vote(person: Contributor, lease_id: uuid.UUID, answer: object) -> dict[str, Any]:
    """Store a vote, once however often it is sent, and give the next tasks.

    An answer in hand is taken even if its lease has run out or the campaign is paused: the work is done.
    """
    with _turn(person) as campaign:
        lease = _lease(person, lease_id)
        if lease.state != Lease.State.ANSWERED:
            _refuse_if_closed(campaign)
            if lease.state == Lease.State.SKIPPED:
                raise Refusal("You skipped this task, so it has gone to somebody else.")
            if lease.state == Lease.State.LAPSED and campaign.quota and person.answered >= campaign.quota:
                raise Refusal("You have already done all your tasks.")
            task = lease.task
            answer = answers.clean(campaign.kind, answer, questions.choices(task))
            seconds = _clock(person)
            Vote.objects.create(task=task, contributor=person, answer=answer, seconds=round(seconds, 2))
            person.answered += 1
            person.answer_seconds += seconds
            lease.state = Lease.State.ANSWERED
            lease.save(update_fields=["state"])
            results.settle(campaign, [task])
            if task.gold:
                results.judge(campaign, [person])
        return _desk(campaign, person)


def skip(person: Contributor, lease_id: uuid.UUID) -> dict[str, Any]:
    """Give a task back for good."""
    with _turn(person) as campaign:
        lease = _lease(person, lease_id)
        if lease.state in (Lease.State.HELD, Lease.State.LAPSED):
            lease.state = Lease.State.SKIPPED
            lease.save(update_fields=["state"])
            person.skipped += 1
            _clock(person)
        return _desk(campaign, person)


def draw(person: Contributor, round_: int, shape: str, stroke: object) -> dict[str, Any]:
    """Keep a person's copy of a template, once a round and shape, and make it a task."""
    drawn = clean_stroke(stroke)
    if len(drawn["x"]) > MAX_DRAWN_POINTS:
        raise InkError(f"A drawing has at most {MAX_DRAWN_POINTS:,} points.")
    with _turn(person) as campaign:
        if not person.drawings.filter(round=round_, shape=shape).exists():
            _refuse_if_closed(campaign)
            if not person.counts or (round_, shape) not in _undrawn(campaign, person):
                raise Refusal("This campaign does not ask you for that drawing.")
            intake.add_drawing(campaign, person, round_, shape, drawn)
            person.drawn += 1
            _clock(person)
        return _desk(campaign, person)


def _lease(person: Contributor, lease_id: uuid.UUID) -> Lease:
    lease = person.leases.select_related("task__ink").filter(pk=lease_id).first()
    if lease is None:
        raise Refusal("This task is not yours, or has been withdrawn.", 404)
    return lease


def _refuse_if_closed(campaign: Campaign) -> None:
    if campaign.status == Campaign.Status.CLOSED:
        raise Refusal("This campaign has closed, and takes no more answers.")


def _undrawn(campaign: Campaign, person: Contributor) -> list[tuple[int, str]]:
    if not campaign.rounds:
        return []
    done = set(person.drawings.values_list("round", "shape"))
    asked = ((round_, shape) for round_ in range(1, campaign.rounds + 1) for shape in campaign.shapes)
    return [turn for turn in asked if turn not in done]


def drawing_task(round_: int, shape: str) -> dict[str, Any]:
    stroke = SHAPES[shape].stroke
    return {"id": f"{round_}-{shape}", "kind": "draw", "round": round_, "shape": shape, "strokes": [stroke]}


def _desk(campaign: Campaign, person: Contributor) -> dict[str, Any]:
    """All that a contributor may know. It says nothing of gold or exclusion, which would teach a cheat."""
    tasks: list[dict[str, Any]] = []
    undrawn = _undrawn(campaign, person)
    welcome = campaign.status != Campaign.Status.CLOSED and person.counts
    paused = welcome and campaign.status != Campaign.Status.OPEN and (bool(undrawn) or not _at_quota(campaign, person))
    if welcome and campaign.status == Campaign.Status.OPEN:
        if undrawn:
            tasks = [drawing_task(*turn) for turn in undrawn[: leases.IN_HAND]]
        elif campaign.labelling:
            tasks = [
                {"id": str(lease.pk), "expires": lease.expires, **questions.question(campaign.kind, lease.task)}
                for lease in leases.fill_hand(campaign, person, timezone.now())
            ]
    # A platform pays for the code, and the return link usually holds it.
    earned = bool(person.answered or person.drawn)
    idle = not tasks and not paused
    waiting = idle and welcome and not earned and campaign.labelling and leases.may_come_free(campaign, person)
    finished = idle and not waiting
    if idle and not earned:
        # The wait is not part of the first task.
        person.active_at = None
    return {
        "state": "working" if tasks else "paused" if paused else "waiting" if waiting else "finished",
        "tasks": tasks,
        "tutored": person.tutored,
        "answered": person.answered,
        "expected": _expected(campaign, person, len(tasks)) if tasks and not undrawn else None,
        "drawn": person.drawn,
        "to_draw": len(undrawn),
        "may_return": finished and welcome and not _at_quota(campaign, person),
        "completion_code": campaign.completion_code if finished and earned else "",
        "return_url": campaign.return_url if finished and earned else "",
    }


def _at_quota(campaign: Campaign, person: Contributor) -> bool:
    return not campaign.labelling or (campaign.quota is not None and person.answered >= campaign.quota)


def _expected(campaign: Campaign, person: Contributor, in_hand: int) -> int | None:
    """How many answers the person will have given by the end, at most. None if that is far off."""
    if campaign.quota:
        return campaign.quota
    far_off = 1_000
    live = campaign.tasks.filter(state__in=[Task.State.OPEN, Task.State.GOLD]).order_by()
    if live[:far_off].count() == far_off:
        return None
    met = person.leases.filter(state__in=[Lease.State.ANSWERED, Lease.State.SKIPPED])
    return person.answered + max(in_hand, live.exclude(pk__in=met.values("task")).count())
