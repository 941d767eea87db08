"""A campaign's results as files: documents in the corpus format, and tables that are safe in a spreadsheet."""

import csv
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, TextIO, cast

from django.db.models import F, QuerySet

from annotation.campaigns import answers, report, results
from annotation.campaigns.models import Campaign, Ink, Task, Vote
from recognition.ink.document import TEXT, Document
from sketchweb.spreadsheets import safe_cell

CHUNK = 500


def accepted_documents(campaign: Campaign) -> Iterator[Document]:
    """The accepted results and the gold answers. Each says in `decided_by` who gave it."""
    results.catch_up(campaign.pk)
    decided = campaign.tasks.filter(state__in=[Task.State.ACCEPTED, Task.State.GOLD])
    for ink, tasks in _by_ink(decided):
        if usable := [task for task in tasks if "unusable" not in _answer(task)]:
            yield cast(Document, _labelled(campaign, ink, usable))


def _by_ink(tasks: QuerySet[Task]) -> Iterator[tuple[Ink, list[Task]]]:
    # The tasks of one piece of ink were made together, so they are neighbours.
    for ink, own in groupby(tasks.prefetch_related("ink").iterator(CHUNK), key=lambda task: task.ink):
        yield ink, list(own)


def _document(ink: Ink) -> dict[str, Any]:
    document = {"id": ink.name, "writer": ink.writer, "domain": ink.domain}
    if ink.shape:
        document |= {"shape": ink.shape}
    extra = {"round": ink.round, "case": ink.source}
    return {**document, **{key: value for key, value in extra.items() if value}, "strokes": ink.strokes}


def _answer(task: Task) -> answers.Answer:
    """Every accepted or gold task has one."""
    return cast(answers.Answer, task.result)


def _labelled(campaign: Campaign, ink: Ink, tasks: list[Task]) -> dict[str, Any]:
    if campaign.kind == answers.STROKE:
        task, answer = tasks[0], _answer(tasks[0])
        labels = {key: answer[key] for key in ("corners", "tangents")}
        stroke = {**ink.strokes[0], **labels, "primitives": answers.primitives(answer)}
        return {**_document(ink), "strokes": [stroke], "decided_by": task.decided_by}
    symbols = [
        {"id": f"s{number}", "kind": TEXT, "strokes": task.strokes, **_answer(task), "decided_by": task.decided_by}
        for number, task in enumerate(tasks)
    ]
    return {**_document(ink), "symbols": symbols}


def _write_lines(documents: Iterable[object], file: TextIO) -> None:
    file.writelines(json.dumps(document, separators=(",", ":")) + "\n" for document in documents)


def _accepted(campaign: Campaign, file: TextIO) -> None:
    _write_lines(accepted_documents(campaign), file)


def _all_ink(campaign: Campaign, file: TextIO) -> None:
    def described(ink: Ink, tasks: list[Task]) -> dict[str, Any]:
        return {**_document(ink), "tasks": [{"id": t.pk, "strokes": t.strokes, "state": t.state} for t in tasks]}

    _write_lines((described(*pair) for pair in _by_ink(campaign.tasks.all())), file)


def write_table(file: TextIO, header: str, rows: Iterable[Iterable[object]]) -> None:
    # Without the byte-order mark Excel reads the file in the system's code page.
    file.write("\ufeff")
    # Every cell is quoted, or a spreadsheet set to split at semicolons could find a formula inside one.
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow(header.split())
    writer.writerows(map(safe_cell, row) for row in rows)


def _votes(campaign: Campaign, file: TextIO) -> None:
    people = campaign.contributors.in_bulk()
    seen: Counter[int] = Counter()

    def row(vote: Any) -> list[object]:
        task, answer = vote.task, vote.answer
        person = people.get(vote.contributor_id) or vote.contributor
        seen[task.pk] += person.counts
        status = report.vote_status(task, person, seen[task.pk] <= task.rule(campaign).voters)
        return [
            *(task.pk, vote.ink_name, person.number, status, vote.created.isoformat(timespec="seconds"), vote.seconds),
            "yes" if "unusable" in answer else "no",
            *(" ".join(map(str, answer.get(key, ()))) for key in ("corners", "tangents", "stretches")),
            *(answer.get(key, "") for key in ("kind", "text")),
        ]

    votes = Vote.objects.filter(task__campaign=campaign).select_related("task").annotate(ink_name=F("task__ink__name"))
    header = "task ink person status time seconds unusable corners tangents stretches kind text"
    write_table(file, header, map(row, votes.iterator(CHUNK)))


def _contributors(campaign: Campaign, file: TextIO) -> None:
    def percent(share: float | None) -> float | None:
        return None if share is None else round(100 * share, 1)

    rows = (
        [
            *(person.number, person.participant, person.name, person.status, person.answered, person.drawn),
            *(person.skipped, person.minutes, person.gold_answered, percent(person.gold_accuracy)),
            *(percent(report.agreement(person)), person.pace, person.joined.isoformat(timespec="seconds")),
            "yes" if person.consent else "not asked",
        ]
        for person in report.contributors(campaign)
    )
    header = (
        "person participant name status tasks drawings skipped minutes gold_tasks gold_accuracy agreement "
        "seconds_a_task joined consented"
    )
    write_table(file, header, rows)


@dataclass(frozen=True)
class Export:
    title: str
    about: str
    media_type: str
    write: Callable[[Campaign, TextIO], None]


EXPORTS = {
    "accepted.jsonl": Export("Labelled set", "Accepted and gold, ready for training", "application/jsonl", _accepted),
    "votes.csv": Export("Raw votes", "Every vote, with people as numbers", "text/csv", _votes),
    "contributors.csv": Export("Payment", "Ids, tasks, minutes and gold accuracy", "text/csv", _contributors),
    "ink.jsonl": Export("All ink", "Unlabelled, left-out strokes included", "application/jsonl", _all_ink),
}
