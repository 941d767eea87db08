"""What an organiser sees, for the pages and the API alike."""

from typing import Any

from django.db.models import Count, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery, Sum

from annotation.campaigns import alpha, answers, consensus, leases, questions, results, work
from annotation.campaigns.errors import Refusal
from annotation.campaigns.models import Agreement, Campaign, Contributor, Task

OVERRULED = "overruled"
FILTERS = (*Task.State.values, OVERRULED)
PREVIEWED = 5
_RULED = Q(ruling__isnull=False, gold__isnull=True, shelved=False)


def summary(campaign: Campaign) -> dict[str, Any]:
    results.catch_up(campaign.pk)
    tasks = campaign.tasks.order_by()
    states = dict.fromkeys(Task.State.values, 0) | dict(tasks.values_list("state").annotate(Count("pk")))
    votes = tasks.aggregate(
        cast=Sum("counted", default=0),
        wanted=Sum(campaign.voters + F("extra_voters") - F("counted"), filter=Q(state=Task.State.OPEN), default=0),
        overruled=Count("pk", filter=_RULED),
    )
    return {
        "tasks": sum(states.values()),
        **states,
        "overruled": votes["overruled"],
        "votes_counted": votes["cast"],
        "votes_wanted": votes["wanted"],
        "needed": campaign.rule.needed,
        "contributors": campaign.contributors.count(),
        "alpha": alpha.alphas(tasks.values_list("tally").annotate(Count("pk"))),
    }


def contributors(campaign: Campaign) -> QuerySet[Contributor]:
    """Each with `compared`, their votes on tasks that have a result, and `agreed`, those that match it."""

    def count(agrees: list[bool]) -> Subquery:
        # "IN" lets both databases count in the index alone, which a bare boolean column does not.
        own = Agreement.objects.filter(contributor=OuterRef("pk"), gold__in=[False], agrees__in=agrees)
        return Subquery(own.values(count=Func("agrees", function="COUNT", output_field=IntegerField())))

    return campaign.contributors.annotate(compared=count([False, True]), agreed=count([True]))


def agreement(person: Any) -> float | None:
    """Of somebody from `contributors`."""
    return person.agreed / person.compared if person.compared else None


def tasks(campaign: Campaign, state: str = "") -> QuerySet[Task]:
    if state and state not in FILTERS:
        raise Refusal(f"The states are {', '.join(FILTERS)}.", 400)
    # Prefetched, as a join would read the ink of every row that a late page skips.
    found = campaign.tasks.prefetch_related("ink")
    if state == OVERRULED:
        return found.filter(_RULED)
    return found.filter(state=state) if state else found


def task_detail(campaign: Campaign, task: Task) -> dict[str, Any]:
    """A task with every vote, and each decision as the voters alone would make it."""
    rule = task.rule(campaign)
    votes = list(task.votes.select_related("contributor"))
    counted = [vote for vote in votes if vote.contributor.counts][: rule.voters]
    outcome = consensus.decide([vote.answer for vote in counted], rule)
    return {
        "id": task.pk,
        "name": task.ink.name,
        "question": questions.question(campaign.kind, task),
        "state": task.state,
        "result": task.result,
        "decided_by": task.decided_by if task.result else None,
        "gold": task.gold,
        "ruling": task.ruling,
        "voters": rule.voters,
        "needed": rule.needed,
        "voters_say": outcome.state,
        "points": [
            {"name": p.name, "at": p.at, "for": len(p.voters), "against": p.against, "verdict": p.verdict}
            for p in outcome.points
        ],
        "stretches": [vars(stretch) for stretch in outcome.stretches],
        "choices": outcome.choices.most_common(),
        "votes": [
            {
                "person": vote.contributor.number,
                "answer": vote.answer,
                "seconds": vote.seconds,
                "status": vote_status(task, vote.contributor, vote in counted),
                "agrees": answers.matches(vote.answer, task.result) if task.result else None,
            }
            for vote in votes
        ],
    }


def vote_status(task: Task, person: Contributor, among_first: bool) -> str:
    if task.gold:
        return "gold"
    return "spare" if person.counts and not among_first else person.status


def preview(campaign: Campaign) -> list[dict[str, Any]]:
    """A few tasks as a contributor would get them."""
    drawings = [work.drawing_task(1, shape) for shape in campaign.shapes[: leases.IN_HAND] if campaign.rounds]
    asked = tasks(campaign).filter(shelved=False)[: PREVIEWED if campaign.labelling else 0]
    return drawings + [{"id": str(task.pk), **questions.question(campaign.kind, task)} for task in asked]
