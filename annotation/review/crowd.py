"""Bringing the crowd's answers back to the case that was sent to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

from django.db import transaction

from annotation.campaigns import answers as votes
from annotation.campaigns.cases import is_awaited, tasks_of
from annotation.campaigns.models import Task
from annotation.review.claims import ink_key
from annotation.review.findings import corners_set
from annotation.review.models import CASE_PREFIX, Case, Entry
from recognition.ink.cache import digest
from recognition.ink.document import TEXT, Correction, Document, Stroke, stroke_ids
from recognition.training.attribution import differences, title
from sketchweb.parsing import to_json

THE_CROWD = "the crowd"
_NO_ANSWER = {
    Task.State.OPEN: "No answer yet.",
    Task.State.UNDECIDED: "The voters disagreed.",
    Task.State.SHELVED: "Shelved with its votes, while the case is rejected.",
}


@dataclass(frozen=True)
class Answer:
    """What became of one task. If the crowd settled it, `correction` makes the canvas say the same."""

    campaign: str
    strokes: list[str]
    sentence: str
    correction: Correction | None = None
    differs: bool = False

    @property
    def key(self) -> str:
        return digest(to_json(self.correction)).hex()


def answers(case: Case, corrected: Document) -> list[Answer]:
    """Each beside what `corrected` says of the same ink."""
    tasks = list(tasks_of(case.name).select_related("campaign").prefetch_related("ink"))
    # A task has a copy of its strokes without their ids.
    places = {ink_key(stroke): place for place, stroke in enumerate(corrected["strokes"])} if tasks else {}
    return [_answer(task, [places[ink_key(task.ink.strokes[i])] for i in task.strokes], corrected) for task in tasks]


def disputes(case: Case, found: Sequence[Answer]) -> list[Answer]:
    """The answers that contradict the case, unless a reviewer has accepted it in spite of them."""
    return [answer for answer in found if answer.differs and answer.key not in case.overruled]


def vouched(corrected: Document, found: Sequence[Answer]) -> Document:
    """The result, in which corners and doubtful words that the crowd agrees with count as checked."""
    agreed = [answer.correction for answer in found if answer.correction and not answer.differs]
    read = {frozenset(each["strokes"]) for each in agreed if each["type"] == "text"}
    names = stroke_ids(corrected)
    symbols = [
        {**symbol, "doubtful": False, "readings": []}
        if frozenset(names[i] for i in symbol["strokes"]) in read
        else symbol
        for symbol in corrected["symbols"]
    ]
    return cast(Document, {**corrected, "symbols": symbols, "corrections": corrected.get("corrections", []) + agreed})


def _answer(task: Task, places: list[int], corrected: Document) -> Answer:
    names, said = stroke_ids(corrected), task.result
    strokes = [names[place] for place in places]
    if not said or "unusable" in said:
        return Answer(task.campaign.title, strokes, "Unusable." if said else _NO_ANSWER[task.state])  # type: ignore[index]
    correction: dict[str, Any]
    if "stretches" in said:
        correction = {"type": "corners", "corners": said["corners"], "tangents": said["tangents"]}
        correction["primitives"] = votes.primitives(said)
        ours = cast(Stroke, {**corrected["strokes"][places[0]], **corners_set(corrected).get(strokes[0], {})})
        differs = bool(differences({"strokes": [cast(Stroke, {**ours, **correction})]}, {"strokes": [ours]}))
        counts = f"{len(said['corners'])} and {len(said['tangents'])}"
        sentence = f"Corners and tangent points: {counts}, between {', '.join(said['stretches'])}."
    else:
        asked = _keys(corrected, places)
        alike = (each for each in corrected["symbols"] if len(each["strokes"]) == len(places))
        held: Any = next((each for each in alike if _keys(corrected, each["strokes"]) == asked), {})
        if "kind" in said:
            correction, sentence = {"type": "symbol", **said}, f"{title(said['kind'])}."
            differs = held.get("kind") != said["kind"]
        else:
            correction, sentence = {"type": "text", **said}, f"“{said['text']}”"
            differs = held.get("kind") != TEXT or not votes.matches(said, {"text": held.get("text", "")})
    correction |= {"id": f"crowd-{task.pk}", "strokes": strokes}
    return Answer(task.campaign.title, strokes, sentence, cast(Correction, correction), differs)


def _keys(document: Document, places: Sequence[int]) -> set[bytes]:
    """By their points, since a stroke that was pasted over itself cannot be told from its twin."""
    return {ink_key(document["strokes"][place]) for place in places}


def follow(cases: Sequence[str], **_: Any) -> None:
    """Put back in the queue the cases that no crowd is working on, and accepted ones that it now contradicts."""
    for number in (name.removeprefix(CASE_PREFIX) for name in cases):
        with transaction.atomic():
            case = Case.objects.select_for_update().filter(pk=int(number)).first() if number.isdecimal() else None
            if case and (reason := _why_reopen(case)):
                case.move_to(Case.Status.OPEN)
                case.revision += 1
                case.save()
                Entry.record(case, THE_CROWD, "returned", reason)


def _why_reopen(case: Case) -> str:
    if case.status == Case.Status.CAMPAIGN and not is_awaited(case.name):
        tasks = tasks_of(case.name)
        if not tasks.exists():
            return "Its campaign was deleted."
        return "Its campaign was closed." if tasks.filter(state=Task.State.OPEN).exists() else "All its votes are in."
    if case.status == Case.Status.ACCEPTED and disputes(case, answers(case, case.evidence.current())):
        return "An answer differs from what was accepted."
    return ""
