"""The door for other apps: send ink to a campaign, shelve or withdraw it, and take the results.

`organising.organised_by(user)` gives the campaigns that a user may do this with, and `signals` tells of results.
"""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet

from annotation.campaigns import exports, intake, results
from annotation.campaigns.errors import Refusal
from annotation.campaigns.locking import locked
from annotation.campaigns.models import Campaign, Event, Ink, Retraction, Task, Vote
from recognition.ink.document import Document, InkError
from recognition.ink.validate import clean


def send_case(campaign: Campaign, case: str, document: Document, strokes: Sequence[int] | None = None) -> int:
    """Ask the campaign's question about a document, and say how many tasks that made: none the second time.

    `case` is the caller's name for it, and `strokes` narrows the tasks to those about these indices.
    The organiser's exports show the document's `writer`, so make that a pseudonym. Raises InkError with a
    message for the user, if the campaign is closed or the document has nothing that it asks about.
    """
    if not case:
        raise ValueError("A case needs a name, or it could not be withdrawn.")
    document = clean(document)
    if strokes is not None and not set(strokes) <= set(range(len(document["strokes"]))):
        raise InkError("The case does not have all of those strokes.")
    found = list(intake.items(campaign, document, case, case, strokes))
    if not found:
        raise InkError(f"This case has nothing that “{campaign.title}” asks about.")
    try:
        return intake.add(campaign, found).tasks
    except Refusal as refusal:
        raise InkError(str(refusal)) from None


def tasks_of(case: str) -> QuerySet[Task]:
    return Task.objects.filter(ink__source=case, campaign__deleted=None)


def is_awaited(case: str) -> bool:
    """Whether a campaign that is not closed still wants votes on the case."""
    return tasks_of(case).filter(state=Task.State.OPEN).exclude(campaign__status=Campaign.Status.CLOSED).exists()


def shelve_case(case: str, shelved: bool = True) -> None:
    """Stop handing out a case's tasks and leave them out of the results, or undo that. Votes and pay are kept."""
    for campaign_id in _campaigns_with(case):
        # It may have been deleted a moment ago.
        with suppress(Refusal), locked(campaign_id) as campaign:
            tasks = list(campaign.tasks.filter(ink__source=case).exclude(shelved=shelved))
            if not tasks:
                continue
            for task in tasks:
                task.shelved = shelved
            Task.objects.bulk_update(tasks, ["shelved"])
            results.settle(campaign, tasks)
            results.recount_gold(campaign)
            did = "rejected, so its tasks are shelved" if shelved else "reopened, so its tasks are back"
            Event.objects.create(campaign=campaign, text=f"In review, {case} was {did} ({len(tasks):,}).")
        results.catch_up(campaign_id)


def withdraw_case(case: str) -> int:
    """Delete a case's ink and tasks from every campaign, closed ones too, and count the tasks.

    Its votes go too, since they say what the ink shows. Contributors keep the credit for their work.
    """
    gone = 0
    for campaign_id in _campaigns_with(case):
        with suppress(Refusal), locked(campaign_id, even_deleted=True) as campaign:
            votes = Vote.objects.filter(task__campaign=campaign, task__ink__source=case).count()
            tasks = campaign.ink.filter(source=case).delete()[1].get("campaigns.Task", 0)
            results.recount_gold(campaign)
            text = (
                f"Its author withdrew {case}, with its tasks ({tasks:,}) and votes ({votes:,}). The work is still owed."
            )
            Event.objects.create(campaign=campaign, text=text)
            gone += tasks
        results.catch_up(campaign_id)
    return gone


def _campaigns_with(case: str) -> list[uuid.UUID]:
    """In one order for everybody, so that two who lock several cannot deadlock."""
    if not case:
        raise ValueError("A case needs a name.")
    return sorted(set(Ink.objects.filter(source=case).values_list("campaign", flat=True)))


def retracted_since(campaign_ids: Iterable[Any], moment: datetime) -> list[str]:
    """The titles of those campaigns in which a result that stood at that moment stands no longer."""
    stood = Q(decided=None) | Q(decided__lte=moment)
    retractions = Retraction.objects.filter(stood, campaign__in=campaign_ids, retracted__gt=moment)
    return sorted(retractions.values_list("campaign__title", flat=True).distinct())


def accepted_results(campaign: Campaign) -> Iterator[Document]:
    """The campaign's labelled documents in the corpus format. Those made from a case name it in `case`.

    The domain is `shapes` for strokes and `text` for labels. For symbols it is the drawing's, and `symbols`
    holds only the accepted ones, with no arrow ends or text, since nobody voted on those.
    """
    return exports.accepted_documents(campaign)
