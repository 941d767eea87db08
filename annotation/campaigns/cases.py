"""The door for other apps: send ink to a campaign, withdraw it, and take the results.

`organising.organised_by(user)` gives the campaigns that a user may do this with.
"""

from collections.abc import Iterator, Sequence

from annotation.campaigns import exports, intake, results
from annotation.campaigns.errors import Refusal
from annotation.campaigns.models import Campaign, Ink, locked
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


def withdraw_case(case: str) -> int:
    """Delete a case's ink, tasks and votes from every campaign, closed ones too, and count the tasks.

    Contributors keep the credit for their work.
    """
    if not case:
        raise ValueError("A case needs a name.")
    gone = 0
    for campaign_id in sorted(set(Ink.objects.filter(source=case).values_list("campaign", flat=True))):
        with locked(campaign_id) as campaign:
            gone += campaign.ink.filter(source=case).delete()[1].get("campaigns.Task", 0)
            results.recount_gold(campaign)
        results.catch_up(campaign_id)
    return gone


def accepted_results(campaign: Campaign) -> Iterator[Document]:
    """The campaign's labelled documents in the corpus format. Those made from a case name it in `case`.

    The domain is `shapes` for strokes and `text` for labels. For symbols it is the drawing's, and `symbols`
    holds only the accepted ones, with no arrow ends or text, since nobody voted on those.
    """
    return exports.accepted_documents(campaign)
