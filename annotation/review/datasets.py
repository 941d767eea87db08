"""Freezing accepted cases and campaign results into a dataset, split by writer."""

import gzip
import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db import transaction

from annotation.campaigns.cases import accepted_results
from annotation.campaigns.models import Campaign
from annotation.review.findings import truth_of
from annotation.review.models import Case, Dataset, Entry, Run, Split
from recognition.domains import DOMAINS
from recognition.ink.cache import digest
from recognition.ink.document import TEXT, Document
from sketchweb.accounts.models import User
from sketchweb.parsing import to_json
from sketchweb.refusals import Refusal

HELD_OUT_SHARE = 0.2
LEAST_WRITERS = 3
"""With fewer, holding one out would leave too much unlearnt."""
UNKNOWN_OWNER = "?"
"""Names no symbol. A label with no `owner` at all would be learnt as belonging to nothing."""


@dataclass(frozen=True)
class _Line:
    writer: str
    ink: bytes
    case: int | None
    text: bytes

    @classmethod
    def of(cls, document: Document, case: Case | None) -> "_Line":
        ink = digest(to_json([[stroke["x"], stroke["y"]] for stroke in document["strokes"]]))
        return cls(document["writer"], ink, case.pk if case else None, to_json(document).encode() + b"\n")


def freeze(campaigns: Sequence[Campaign], by: User) -> Dataset:
    lines = [*_from_campaigns(campaigns), *_from_cases()]
    if not lines:
        raise Refusal("There is nothing to freeze: accept a case first, or choose a campaign that has results.")
    learnt = {
        writer for writers in Run.objects.exclude(promoted=None).values_list("learnt_from") for writer in writers[0]
    }
    held = held_out_writers([line.writer for line in lines], learnt)
    training = [line for line in lines if line.writer not in held]
    # Two people may report the same example or imported file, and a copy of training ink tests nothing.
    seen = {line.ink for line in training}
    sides = {
        Split.Name.TRAINING: training,
        Split.Name.HELD_OUT: [line for line in lines if line.writer in held and line.ink not in seen],
    }
    texts = {name: b"".join(line.text for line in side) for name, side in sides.items()}
    key = hashlib.sha256(b"\0".join(texts.values())).hexdigest()
    if twin := Dataset.objects.filter(digest=key).first():
        raise Refusal(f"{twin} already holds exactly this, so no new one was made.")
    cases = {line.case for side in sides.values() for line in side if line.case}
    contents = {name: gzip.compress(text, 6, mtime=0) for name, text in texts.items()}
    with transaction.atomic():
        titles = [campaign.title for campaign in campaigns]
        dataset = Dataset.objects.create(digest=key, by=by, case_count=len(cases), campaigns=titles)
        dataset.cases.set(cases)
        for name, side in sides.items():
            writers = sorted({line.writer for line in side})
            dataset.splits.create(name=name, documents=len(side), writers=writers, content=contents[name])
        Entry.record(dataset, by, "frozen", f"{len(training)} to train on, {len(sides[Split.Name.HELD_OUT])} held out.")
    return dataset


def held_out_writers(writers: Sequence[str], learnt: set[str]) -> set[str]:
    """About a fifth of the documents, whose writers are given oldest first. No promoted model has `learnt` from them.

    The newest writers are taken, so a writer who is held out now is learnt from once others have come.
    """
    sizes = Counter(writers)
    if len(sizes) < LEAST_WRITERS:
        return set()
    unseen = [writer for writer in reversed(sizes) if writer not in learnt]
    held, room = set(), HELD_OUT_SHARE * len(writers)
    for writer in unseen:
        if sizes[writer] <= room:
            held.add(writer)
            room -= sizes[writer]
    return held or set(sorted(unseen, key=sizes.__getitem__)[:1])


def _from_cases() -> Iterator[_Line]:
    for case in Case.objects.filter(status=Case.Status.ACCEPTED).select_related("evidence").iterator(20):
        truth = truth_of(case.evidence.whole(case.evidence.corrected))
        yield _Line.of({"id": case.name, "case": case.name, "writer": case.writer, **truth}, case)  # type: ignore[typeddict-unknown-key]


def _from_campaigns(campaigns: Sequence[Campaign]) -> Iterator[_Line]:
    standing = Case.objects.exclude(status__in=[Case.Status.WITHDRAWN, Case.Status.REJECTED]).only("user")
    cases = {case.name: case for case in standing} if campaigns else {}
    for campaign in campaigns:
        for document in accepted_results(campaign):
            case = cases.get(name := str(document.get("case", "")))
            if case:
                document["writer"] = case.writer
            if case or not name:
                for symbol in document.get("symbols", []):
                    if symbol["kind"] == TEXT and document["domain"] in DOMAINS:
                        symbol["owner"] = UNKNOWN_OWNER
                yield _Line.of(document, case)


def documents_of(dataset: Dataset, name: str) -> list[Document]:
    return [json.loads(line) for line in gzip.decompress(dataset.splits.get(name=name).content).splitlines()]


@transaction.atomic
def delete(dataset: Dataset, by: User) -> None:
    if dataset.runs.filter(status__in=Run.UNFINISHED).exists():
        raise Refusal(f"{dataset} is being trained on. Cancel that run first.")
    Entry.record(dataset, by, "deleted")
    dataset.delete()
