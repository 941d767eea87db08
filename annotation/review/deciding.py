"""A reviewer's side. Every change names the revision that it was made on, so that none overwrites another unseen."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotation.campaigns import answers, signals
from annotation.campaigns.cases import send_case, shelve_case
from annotation.campaigns.models import Campaign
from annotation.review import crowd, findings
from annotation.review.models import Case, Entry, Evidence
from recognition.ink.document import Correction, Document
from recognition.training.attribution import CLASSIFICATION, CORNERS, READING, SEGMENTATION, SEPARATION
from sketchweb.accounts.models import User
from sketchweb.refusals import Refusal

SAVE, ACCEPT, REJECT, SEND, REOPEN = ACTIONS = ("save", "accept", "reject", "send", "reopen")
PRESENCE = timedelta(minutes=10)
"""How long after a reviewer opened a case the next one is told so."""

_OUTCOMES = {
    ACCEPT: (Case.Status.ACCEPTED, "accepted"),
    REJECT: (Case.Status.REJECTED, "rejected"),
    SEND: (Case.Status.CAMPAIGN, "sent to a campaign"),
    REOPEN: (Case.Status.OPEN, "reopened"),
}
_ASKED = {
    answers.STROKE: {CORNERS},
    answers.TEXT: {READING},
    answers.SYMBOL: {SEPARATION, SEGMENTATION, CLASSIFICATION},
}
"""The errors that each kind of campaign can settle."""


class Conflict(Refusal):
    status_code = 409


@dataclass(frozen=True)
class Decision:
    action: str
    corrected: Document | None = None
    """The result under the reviewer's corrections, if they changed any."""
    comment: str = ""
    campaign: Campaign | None = None
    overrule: Sequence[str] = ()
    """The keys of the crowd's answers that the reviewer saw, and accepts the case in spite of."""


def visit(case: Case, reviewer: User) -> User | None:
    """Note that the reviewer has the case open, and say who else may."""
    now = timezone.now()
    Case.objects.filter(pk=case.pk).update(opened_by=reviewer, opened=now)
    recent = case.opened is not None and now - case.opened < PRESENCE
    return case.opened_by if recent and case.opened_by != reviewer else None


def try_out(evidence: Evidence, domain: str, corrections: list[Correction]) -> Document:
    """The ink is the case's own, whatever a page may hold."""
    placed = evidence.corrected.get("placed", [])
    document: Document = {"domain": domain, "strokes": evidence.ink, "placed": placed, "corrections": corrections}
    return findings.recognise(document)[0]


@transaction.atomic
def decide(case_id: int, revision: int, reviewer: User, decision: Decision) -> Case:
    case = Case.objects.select_for_update().filter(pk=case_id).first()
    if case is None or case.status == Case.Status.WITHDRAWN:
        raise Refusal(f"Case {case_id} was withdrawn, or replaced by a newer correction.")
    if case.revision != revision:
        last = case.entries.all()[0]
        raise Conflict(f"{case} was {last.action} by {last.actor} after you opened it, so nothing was changed.")
    case.revision += 1
    case.opened_by = None
    if decision.corrected is not None:
        _correct(case, decision.corrected, reviewer)
    if decision.action == SAVE:
        if decision.comment or decision.corrected is None:
            Entry.record(case, reviewer, "saved", decision.comment)
    else:
        status, action = _OUTCOMES[decision.action]
        shelve_case(case.name, status == Case.Status.REJECTED)
        details = [_send(case, decision.campaign) if decision.action == SEND else "", decision.comment]
        case.move_to(status)
        Entry.record(case, reviewer, action, " ".join(filter(None, details)))
    if case.status == Case.Status.ACCEPTED:
        _face_the_crowd(case, reviewer, decision.overrule)
    case.save()
    if decision.action == SEND:
        # The crowd may have answered all this before.
        signals.announce([case.name])
    return case


def _face_the_crowd(case: Case, reviewer: User, overrule: Sequence[str]) -> None:
    """Nobody accepts a label that the crowd contradicts without knowing it."""
    disputes = crowd.disputes(case, crowd.answers(case, case.evidence.current()))
    if unseen := [answer for answer in disputes if answer.key not in overrule]:
        raise Conflict(
            f"{case} differs from the crowd's answer: {unseen[0].sentence} On its page, use that answer or overrule it."
        )
    if disputes:
        case.overruled += [answer.key for answer in disputes]
        Entry.record(case, reviewer, "upheld", f"Against {len(disputes)} of the crowd's answers.")


def _correct(case: Case, corrected: Document, reviewer: User) -> None:
    evidence = case.evidence
    before, after = ({item["id"] for item in each.get("corrections", [])} for each in (evidence.corrected, corrected))
    detail = f"Corrections: {len(after - before)} added, {len(before - after)} removed."
    was = evidence.asked
    evidence.corrected = Evidence.without_points(corrected)
    if evidence.asked != was:
        detail += f" Domain: {was} to {evidence.asked}."
    case.truth_revision += 1
    findings.record(case, evidence)
    Entry.record(case, reviewer, "corrected", detail)


def _send(case: Case, campaign: Campaign | None) -> str:
    """The crowd is asked about the errors of its kind or, with none, about the whole drawing."""
    if campaign is None:
        raise Refusal("Choose the campaign to send it to.")
    corrected = case.evidence.current()
    errors = findings.differences(case.evidence, corrected)
    strokes = [stroke for error in errors if error.stage in _ASKED[campaign.kind] for stroke in error.strokes]
    document: Document = {**findings.truth_of(corrected), "writer": case.writer}
    tasks = send_case(campaign, case.name, document, strokes or None)
    return f"“{campaign.title}”, {tasks} new {'task' if tasks == 1 else 'tasks'}."
