"""Deriving results from raw votes. Nothing else writes a task's state."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Sequence

from django.db.models import Count
from django.utils import timezone

from annotation.campaigns import alpha, answers, consensus, signals
from annotation.campaigns.locking import let_others_write, locked
from annotation.campaigns.models import Agreement, Campaign, Contributor, Ink, Lease, Retraction, Task, Vote

BATCH = 200
"""Tasks recomputed in one transaction: few enough that votes and drawings get their turn between."""
_DERIVED = ("state", "result", "decided", "counted", "tally", "stale")


def settle(campaign: Campaign, tasks: Sequence[Task]) -> None:
    """Recompute these tasks. The caller holds the campaign's lock.

    The first votes that count decide a task. Later ones, such as one that came after its lease ran out,
    are spares that move up if a voter is excluded or more are asked for.
    """
    votes = defaultdict(list)
    rows = Vote.objects.filter(task__in=tasks).values_list("task", "contributor", "contributor__counts", "answer")
    for task_id, who, counts, answer in rows:
        votes[task_id].append((who, counts, answer))

    agreements, retractions, changed_ink = [], [], []
    for task in tasks:
        before = [getattr(task, name) for name in _DERIVED]
        earlier = task.result
        _derive(campaign, task, [answer for _, counts, answer in votes[task.pk] if counts])
        if not (earlier and task.result and answers.matches(earlier, task.result)):
            # Whoever shelves a case knows which copies hold it, and the others are as good as before.
            if earlier and "unusable" not in earlier and not task.shelved:
                retractions.append(Retraction(campaign=campaign, decided=task.decided))
            task.decided = timezone.now() if task.result else None
        changed = [name for name, old in zip(_DERIVED, before, strict=True) if getattr(task, name) != old]
        if changed not in ([], ["stale"]):
            task.save(update_fields=changed)
        if "state" in changed or "result" in changed:
            changed_ink.append(task.ink_id)
        if task.result:
            agreements += [
                Agreement(
                    task=task, contributor_id=who, gold=bool(task.gold), agrees=answers.matches(said, task.result)
                )
                for who, _, said in votes[task.pk]
            ]
    Task.objects.filter(pk__in=[task.pk for task in tasks], stale=True).update(stale=False)
    Agreement.objects.filter(task__in=tasks).delete()
    Agreement.objects.bulk_create(agreements)
    Retraction.objects.bulk_create(retractions)
    signals.announce(Ink.objects.filter(pk__in=changed_ink).values_list("source", flat=True))


def _derive(campaign: Campaign, task: Task, votes: list[answers.Answer]) -> None:
    task.stale = False
    if task.shelved:
        task.state, task.result, task.tally = Task.State.SHELVED, None, ""
        task.counted = min(len(votes), task.rule(campaign).voters)
        return
    if task.gold:
        task.state, task.result, task.counted, task.tally = Task.State.GOLD, task.gold, 0, ""
        return
    rule = task.rule(campaign)
    outcome = consensus.decide(votes, rule)
    task.counted = min(len(votes), rule.voters)
    task.tally = alpha.tally(alpha.units(outcome, task.candidates))
    if task.ruling:
        task.state, task.result = consensus.UNUSABLE if "unusable" in task.ruling else consensus.ACCEPTED, task.ruling
    else:
        task.state, task.result = outcome.state, outcome.answer


def judge(campaign: Campaign, people: Sequence[Contributor]) -> None:
    """Decide afresh whose votes count, and mark as stale what that affects. The caller holds the lock."""
    marked = Agreement.objects.filter(contributor__in=people, gold=True).values_list("contributor", "agrees")
    gold = Counter({(who, agrees): count for who, agrees, count in marked.annotate(Count("pk"))})
    for person in people:
        before = person.gold_right, person.gold_answered, person.counts
        person.gold_right = gold[person.pk, True]
        person.gold_answered = person.gold_right + gold[person.pk, False]
        person.counts = person.should_count(campaign)
        if (person.gold_right, person.gold_answered, person.counts) != before:
            person.save(update_fields=["gold_right", "gold_answered", "counts"])
        if person.counts != before[-1]:
            Task.objects.filter(votes__contributor=person).update(stale=True)
            person.leases.filter(state=Lease.State.HELD).update(state=Lease.State.LAPSED)


def recount_gold(campaign: Campaign) -> None:
    """After gold tasks came or went. The caller holds the lock."""
    campaign.gold_tasks = campaign.tasks.filter(state=Task.State.GOLD).count()
    campaign.save(update_fields=["gold_tasks"])
    judge(campaign, list(campaign.contributors.all()))


def catch_up(campaign_id: uuid.UUID) -> None:
    """Recompute every stale task. Call it outside the lock.

    A change marks its tasks in its own transaction, and whoever reads results calls this first. So a
    recomputation that was cut short is finished by the next reader.
    """
    stale = Task.objects.filter(campaign=campaign_id, campaign__deleted=None, stale=True)
    while stale.exists():
        with locked(campaign_id) as campaign:
            batch = list(stale[:BATCH])
            settle(campaign, batch)
        if len(batch) == BATCH:
            let_others_write()
