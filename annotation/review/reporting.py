"""A user's side: handing a drawing over, and taking it back. This is the only way that ink gets to a reviewer."""

from collections.abc import Sequence
from typing import Any, cast

from django.contrib import messages
from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.http import HttpRequest

from annotation.campaigns.cases import withdraw_case
from annotation.review import findings
from annotation.review.models import Case, Consent, Entry, Evidence
from annotation.review.own_part import MAX_BYTES, MAX_STROKES, contents, own_part
from recognition.ink.cache import digest
from recognition.ink.document import Document
from sketchweb.accounts.models import User
from sketchweb.accounts.rates import Rate
from sketchweb.drawings import quota
from sketchweb.drawings.models import Drawing
from sketchweb.parsing import to_json
from sketchweb.refusals import Refusal, TooLarge

MAX_NOTE = 2000
BY_USER = Rate("reports and shared corrections by one user", 200, 10)
BY_ADDRESS = Rate("reports and shared corrections from one address", 3000, 10)


def shares(user: User) -> bool:
    return Consent.objects.filter(user=user).exists()


def set_sharing(user: User, wanted: bool) -> None:
    if wanted:
        Consent.objects.get_or_create(user=user)
    else:
        Consent.objects.filter(user=user).delete()


def keep_sharing(request: HttpRequest, guest: User, user: User, **_: Any) -> None:
    """A guest's choice holds in the account that they make. An older account has a choice of its own, for more ink."""
    if shares(guest) and user.last_login is None:
        set_sharing(user, True)
    elif shares(guest) and not shares(user):
        messages.info(request, "This account does not share its corrections. You can turn that on under Your reports.")


def report(drawing: Drawing, user: User, note: str = "") -> Case:
    if (document := own_part(drawing, user.pk)) is None:
        limit = f"{MAX_STROKES:,} strokes and placed symbols, and {MAX_BYTES >> 20} MB"
        raise Refusal(f"The report is too large; the limit is {limit}.")
    if not document["strokes"]:
        raise Refusal("A report holds only ink that you drew, and this drawing has none.")
    return _store(drawing, user, document, _evidence(document), Case.Origin.REPORT, note)


def share(drawing: Drawing, user: User) -> Case | None:
    """A case of the drawing as it is now, if the user's corrections change what was recognised."""
    if not shares(user):
        raise Refusal("You have not chosen to share your corrections.")
    document = own_part(drawing, user.pk)
    if document and document["strokes"] and document["corrections"]:
        evidence = _evidence(document)
        if findings.differences(evidence, evidence.current()) or findings.means_otherwise(evidence):
            return _store(drawing, user, document, evidence, Case.Origin.SHARED, "")
    _drop_superseded(drawing, user)
    return None


def _evidence(document: Document) -> Evidence:
    bare: Document = {**document, "corrections": []}
    results = findings.recognise(bare, document) if document["corrections"] else findings.recognise(bare) * 2
    recognised, reported = map(Evidence.without_points, results)
    return Evidence(ink=document["strokes"], recognised=recognised, reported=reported, corrected=reported)


def _drop_superseded(drawing: Drawing, user: User) -> None:
    """Someone who goes on correcting makes one case and not many, until a reviewer has looked at it."""
    _drop(_unseen().filter(user=user, drawing=drawing))


def drop_erased(case_ids: Sequence[int]) -> bool:
    """Call it before a reviewer sees these cases. True if one was deleted.

    Nobody chose the moment at which a shared correction was copied, so ink or text erased since must not be shown.
    """
    dropped = False
    behind = _unseen().filter(pk__in=case_ids, drawing__revision__gt=F("drawing_revision"))
    for case in behind.select_related("drawing", "evidence"):
        assert case.drawing is not None
        copy = cast(Document, {**case.evidence.reported, "strokes": case.evidence.ink})
        if (now := own_part(case.drawing, case.user_id)) and contents(copy) <= contents(now):
            Case.objects.filter(pk=case.pk).update(drawing_revision=case.drawing.revision)
        else:
            _drop(_unseen().filter(pk=case.pk))
            dropped = True
    return dropped


def _unseen() -> QuerySet[Case]:
    return Case.objects.filter(origin=Case.Origin.SHARED, revision=0, opened=None)


@transaction.atomic
def _drop(cases: QuerySet[Case]) -> None:
    for case in cases.select_for_update():
        case.entries.all().delete()
        case.delete()


@transaction.atomic
def _store(drawing: Drawing, user: User, document: Document, evidence: Evidence, origin: str, note: str) -> Case:
    # Locking the user makes a double click one case.
    User.objects.select_for_update().get(pk=user.pk)
    key, version = digest(to_json(document)).hex(), evidence.recognised["model"]
    twins = Case.objects.filter(user=user, digest=key, model=version)
    if twin := (twins if origin == Case.Origin.SHARED else twins.filter(origin=origin, note=note)).first():
        return twin
    _drop_superseded(drawing, user)
    case = Case(user=user, drawing=drawing, origin=origin, note=note, digest=key, model=version)
    case.drawing_revision = drawing.revision
    case.stored_bytes = len(to_json([evidence.ink, evidence.recognised, evidence.reported, evidence.corrected]))
    if user.cases.aggregate(all=Sum("stored_bytes", default=0))["all"] + case.stored_bytes > quota.allowed(user):
        raise TooLarge(f"Your reports may take {quota.allowed(user) >> 20:,} MB. Withdraw some under Your reports.")
    findings.record(case, evidence)
    Entry.record(case, None, "reported" if origin == Case.Origin.REPORT else "shared")
    return case


@transaction.atomic
def withdraw(case_id: int) -> None:
    """Delete the ink and all that was made from it, but for the copies in datasets that are already frozen."""
    case = Case.objects.select_for_update().filter(pk=case_id).exclude(status=Case.Status.WITHDRAWN).first()
    if case is None:
        return
    withdraw_case(case.name)
    for rows in (Evidence.objects.filter(case=case), case.findings.all(), case.exhibits.all()):
        rows.delete()
    case.move_to(Case.Status.WITHDRAWN)
    case.revision, case.overruled = case.revision + 1, []
    case.note, case.digest, case.thumbnail, case.drawing = "", "", {}, None
    case.stored_bytes = 0
    case.save()
    Entry.record(case, None, "withdrawn")


def leave_campaigns(instance: Case, **_: Any) -> None:
    """Deleting an account deletes its cases, and that must reach the campaigns too."""
    # A reviewer locks the case and then its campaigns, so the other order could deadlock.
    Case.objects.select_for_update().filter(pk=instance.pk).only("pk").first()
    withdraw_case(instance.name)
