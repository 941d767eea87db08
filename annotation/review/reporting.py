"""A user's side: handing a drawing over, and taking it back. This is the only way that ink gets to a reviewer."""

import json
from typing import Any

from django.db import transaction

from annotation.campaigns.cases import withdraw_case
from annotation.review import findings
from annotation.review.models import Case, Consent, Entry, Evidence
from recognition.ink.cache import digest
from recognition.ink.document import Correction, Document
from recognition.ink.validate import check_count
from sketchweb.accounts.models import User
from sketchweb.accounts.rates import Rate
from sketchweb.drawings.edits import Sheet
from sketchweb.drawings.models import Drawing
from sketchweb.parsing import to_json
from sketchweb.refusals import Refusal

MAX_STROKES = 2000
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


def own_part(drawing: Drawing, user: User) -> Document:
    """The visible strokes that the user drew, and their corrections of those. A partner's ink is not theirs to give."""
    sheet, strokes, said = Sheet(), set[str](), set[str]()
    edits = drawing.edits.filter(revision__lte=drawing.revision).order_by("revision")
    for author, body in edits.values_list("author", "body").iterator():
        edit = json.loads(body)
        sheet.apply(edit)
        if edit["op"] == "add" and author == user.pk:
            strokes.update(stroke["id"] for stroke in edit["strokes"])
        elif edit["op"] == "correct":
            (said.add if author == user.pk else said.discard)(edit["correction"]["id"])
    whole = sheet.document()
    ink = [stroke for stroke in whole["strokes"] if stroke["id"] in strokes]
    shown = {stroke["id"] for stroke in ink}
    corrections = [item for item in whole["corrections"] if item["id"] in said and _is_about(item, shown)]
    return {"domain": whole["domain"], "strokes": ink, "corrections": corrections}


def _is_about(correction: Correction, shown: set[str]) -> bool:
    """Typed labels are words, not ink, and teach nothing. A label's text goes once any of its letters is erased."""
    if correction["type"] == "text":
        return shown.issuperset(correction["strokes"])
    return correction["type"] != "label" and not shown.isdisjoint(correction["strokes"])


def report(drawing: Drawing, user: User, note: str = "") -> Case:
    document = own_part(drawing, user)
    if not document["strokes"]:
        raise Refusal("A report holds only ink that you drew, and this drawing has none.")
    check_count(len(document["strokes"]), MAX_STROKES, "strokes", "The report")
    return _store(drawing, user, document, _evidence(document), Case.Origin.REPORT, note)


def share(drawing: Drawing, user: User) -> Case | None:
    """A case of the drawing as it is now, if the user's corrections change what was recognised."""
    if not shares(user):
        raise Refusal("You have not chosen to share your corrections.")
    document = own_part(drawing, user)
    if document["corrections"] and len(document["strokes"]) <= MAX_STROKES:
        evidence = _evidence(document)
        if findings.differences(evidence, evidence.whole(evidence.corrected)):
            return _store(drawing, user, document, evidence, Case.Origin.SHARED, "")
    _drop_superseded(drawing, user)
    return None


def _evidence(document: Document) -> Evidence:
    bare: Document = {"domain": document["domain"], "strokes": document["strokes"]}
    results = findings.recognise(bare, document) if document["corrections"] else findings.recognise(bare) * 2
    recognised, reported = map(Evidence.without_points, results)
    return Evidence(ink=document["strokes"], recognised=recognised, reported=reported, corrected=reported)


@transaction.atomic
def _drop_superseded(drawing: Drawing, user: User) -> None:
    """Someone who goes on correcting makes one case and not many, until a reviewer has looked at it."""
    unseen = Case.objects.filter(user=user, drawing=drawing, origin=Case.Origin.SHARED, revision=0, opened=None)
    for case in unseen.select_for_update():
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
    case.status, case.revision = Case.Status.WITHDRAWN, case.revision + 1
    case.note, case.digest, case.thumbnail, case.drawing = "", "", {}, None
    case.save()
    Entry.record(case, None, "withdrawn")


def leave_campaigns(instance: Case, **_: Any) -> None:
    """Deleting an account deletes its cases, and that must reach the campaigns too."""
    withdraw_case(instance.name)
