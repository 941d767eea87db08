"""Freezing accepted cases and campaign results into a dataset, with one truth for each piece of ink."""

import gzip
import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone

from annotation.campaigns.cases import accepted_results
from annotation.campaigns.models import Campaign
from annotation.review import crowd, holding_out, runs, sources
from annotation.review.claims import Claims, contradictions
from annotation.review.findings import training_documents
from annotation.review.models import Case, Dataset, Entry, Run, Split
from recognition.domains import DOMAINS
from recognition.ink.cache import digest
from recognition.ink.document import TEXT, Document
from recognition.training.attribution import measures_checked
from sketchweb.accounts.models import User
from sketchweb.parsing import to_json
from sketchweb.refusals import Refusal

UNKNOWN_OWNER = "?"
"""Names no symbol. A label with no `owner` at all would be learnt as belonging to nothing."""
BY_VOTES = 0
"""The authority of a campaign's result. An accepted case has more, and the more the later it was accepted."""


@dataclass(frozen=True)
class _Line:
    sample: holding_out.Sample
    claims: Claims
    case: Case | None
    authority: int
    text: bytes

    @classmethod
    def of(cls, document: Document, case: Case | None, authority: int) -> "_Line":
        claims = Claims.of(document)
        keys = [digest(to_json([[stroke["x"], stroke["y"]] for stroke in document["strokes"]])).hex()]
        if case:
            keys += [case.name, *([str(case.drawing_id)] if case.drawing_id else [])]
        measures = frozenset(measure for measure, count in measures_checked(document).items() if count)
        sample = holding_out.Sample(document["writer"], keys, claims.ink, measures)
        return cls(sample, claims, case, authority, to_json(document).encode() + b"\n")


def freeze(campaigns: Sequence[Campaign], by: User) -> Dataset:
    read = timezone.now()
    # Read before the labels, so that a case which changes meanwhile makes the dataset outdated.
    standing = Case.objects.exclude(status__in=[Case.Status.WITHDRAWN, Case.Status.REJECTED])
    accepting = Max("entries__pk", filter=Q(entries__action="accepted"), default=0)
    cases = list(
        standing.only("user", "drawing", "status", "truth_revision").annotate(accepting=accepting).order_by("pk")
    )
    offered = [*_from_campaigns(campaigns, cases), *_from_cases(cases)]
    lines = _uncontradicted(offered)
    if not lines:
        raise Refusal("There is nothing to freeze: accept a case first, or choose a campaign that has results.")
    places = holding_out.split([line.sample for line in lines], runs.learnt())
    sides = {name: [lines[place] for place in side] for name, side in zip(Split.Name.values, places, strict=True)}
    texts = {name: b"".join(line.text for line in side) for name, side in sides.items()}
    key = hashlib.sha256(b"\0".join(texts.values())).hexdigest()
    if (twin := Dataset.objects.filter(digest=key).first()) and not sources.outdated(twin.sources):
        raise Refusal(f"{twin} already holds exactly this, so no new one was made.")
    used = {line.case.pk: line.case.truth_revision for side in sides.values() for line in side if line.case}
    made_from = {"cases": used, "campaigns": [str(campaign.pk) for campaign in campaigns], "read": read.isoformat()}
    contents = {name: gzip.compress(text, 6, mtime=0) for name, text in texts.items()}
    with transaction.atomic():
        titles = [campaign.title for campaign in campaigns]
        dataset = Dataset.objects.create(digest=key, by=by, case_count=len(used), campaigns=titles, sources=made_from)
        dataset.cases.set(used)
        for name, side in sides.items():
            writers, keys = sorted({line.sample.writer for line in side}), [line.sample.keys for line in side]
            dataset.splits.create(
                name=name, documents=len(side), writers=writers, ink_keys=keys, content=contents[name]
            )
        detail = f"{len(places[0])} to train on, {len(places[1])} held out."
        if left_out := len(offered) - len(lines):
            detail += f" {left_out} left out, since another label of the same ink says otherwise."
        Entry.record(dataset, by, "frozen", detail)
    return dataset


def _uncontradicted(lines: list[_Line]) -> list[_Line]:
    """Of two that disagree the one with less authority goes, and both if neither has more."""
    pairs = contradictions([line.claims for line in lines])
    beaten = {
        one for pair in pairs for one, other in (pair, pair[::-1]) if lines[one].authority <= lines[other].authority
    }
    return [line for place, line in enumerate(lines) if place not in beaten]


def _from_cases(cases: Sequence[Case]) -> Iterator[_Line]:
    for case in (each for each in cases if each.status == Case.Status.ACCEPTED):
        whole = Case.objects.select_related("evidence").filter(pk=case.pk, status=Case.Status.ACCEPTED).first()
        if whole is None:
            continue
        corrected = whole.evidence.current()
        answers = crowd.answers(whole, corrected)
        if crowd.disputes(whole, answers):
            crowd.follow([case.name])
            continue
        truths = list(training_documents(crowd.vouched(corrected, answers)))
        for number, truth in enumerate(truths, 1):
            name = f"{case.name}:{number}" if len(truths) > 1 else case.name
            document: Document = {"id": name, "case": case.name, "writer": case.writer, **truth}  # type: ignore[typeddict-unknown-key]
            yield _Line.of(document, case, BY_VOTES + 1 + case.accepting)  # type: ignore[attr-defined]


def _from_campaigns(campaigns: Sequence[Campaign], cases: Sequence[Case]) -> Iterator[_Line]:
    """An accepted case has taken in the crowd's answers, and speaks for its ink alone."""
    undecided = {case.name: case for case in cases if case.status != Case.Status.ACCEPTED}
    for campaign in campaigns:
        for document in accepted_results(campaign):
            case = undecided.get(name := str(document.get("case", "")))
            if case:
                document["writer"] = case.writer
            if case or not name:
                for symbol in document.get("symbols", []):
                    if symbol["kind"] == TEXT and document["domain"] in DOMAINS:
                        symbol["owner"] = UNKNOWN_OWNER
                yield _Line.of(document, case, BY_VOTES)


def documents_of(dataset: Dataset, name: str) -> list[Document]:
    return [json.loads(line) for line in gzip.decompress(dataset.splits.get(name=name).content).splitlines()]


def unlearnt(dataset: Dataset) -> list[Document]:
    """The held-out documents, but for any that a model promoted since the freezing has learnt."""
    keys, learnt = dataset.splits.values_list("ink_keys", flat=True).get(name=Split.Name.HELD_OUT), runs.learnt()
    documents = documents_of(dataset, Split.Name.HELD_OUT)
    return [document for document, own in zip(documents, keys, strict=True) if learnt.keys.isdisjoint(own)]


@transaction.atomic
def delete(dataset: Dataset, by: User) -> None:
    if dataset.runs.filter(status__in=Run.UNFINISHED).exists():
        raise Refusal(f"{dataset} is being trained on. Cancel that run first.")
    Entry.record(dataset, by, "deleted")
    dataset.delete()
