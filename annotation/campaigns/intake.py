"""Turning ink into tasks. Whatever labels it came with stay behind, so no voter can be shown them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from annotation.campaigns import answers
from annotation.campaigns.errors import Refusal
from annotation.campaigns.locking import locked
from annotation.campaigns.models import Campaign, Contributor, Ink, Task
from annotation.diagrams import parts_of
from recognition.ctpd.straw import candidates
from recognition.domains import DOMAINS
from recognition.ink.cache import digest
from recognition.ink.document import TEXT, Document, InkError, Stroke, Symbol
from recognition.ink.geometry import length, points_of

MAX_TASKS = 200_000
"""In a campaign."""
BATCH = 500


@dataclass(frozen=True)
class Item:
    """Unsaved ink, and for each of its tasks the strokes that are asked about."""

    ink: Ink
    groups: list[list[int]]


@dataclass
class Added:
    tasks: int = 0
    notes: list[str] = field(default_factory=list)


def items(
    campaign: Campaign, document: Document, name: str, source: str = "", only: Sequence[int] | None = None
) -> Iterator[Item]:
    """What the campaign would ask about a checked document, or about those of its strokes in `only`.

    Symbols and labels are grouped as in the document's `symbols`. With none, all its ink is one.
    A symbol is shown among the ink of its own diagram, whose notation gives the choices.
    """
    strokes = document["strokes"]
    wanted = set(range(len(strokes)) if only is None else only)
    writer = str(document.get("writer") or name)[:300]

    def item(suffix: str, domain: str, indices: Iterable[int], groups: list[list[int]]) -> Item:
        ink = [_unlabelled(strokes[index]) for index in indices]
        key = digest(source, json.dumps([[stroke["x"], stroke["y"]] for stroke in ink])).hex()
        title = f"{name[:280]}{suffix}"
        return Item(Ink(name=title, writer=writer, domain=domain, strokes=ink, digest=key, source=source), groups)

    if campaign.kind == answers.STROKE:
        for index in sorted(wanted):
            if length(points_of(strokes[index])) > 0:
                yield item(f"#{index}" if len(strokes) > 1 else "", "shapes", [index], [[0]])
        return

    whole: list[Symbol] = [{"id": "", "kind": TEXT, "strokes": list(range(len(strokes)))}]
    page: Document = document if document.get("symbols") else {"strokes": strokes, "symbols": whole}
    if campaign.kind == answers.TEXT:
        labels = [
            list(s["strokes"]) for s in page["symbols"] if s["kind"] == TEXT and wanted.intersection(s["strokes"])
        ]
        for group in labels:
            yield item(f"#{group[0]}" if len(labels) > 1 else "", "text", group, [list(range(len(group)))])
        return

    # A note is no symbol, so people are paid to name one only if it was picked out.
    parts = [part for part in parts_of(page) if only is not None or not part.is_notes]
    for part in parts:
        place = {row: number for number, row in enumerate(part.rows)}
        asked = [symbol["strokes"] for symbol in part.symbols if wanted.intersection(symbol["strokes"])]
        if groups := [[place[row] for row in rows] for rows in asked]:
            named = (part.domain, document.get("domain"))
            domain = next((each for each in named if each in DOMAINS), campaign.domain)
            if not domain:
                raise InkError(f"{name} does not say what kind of diagram it is. Choose a domain in the settings.")
            yield item(f"#{part.rows[0]}" if len(parts) > 1 else "", domain, part.rows, groups)


def _unlabelled(stroke: Stroke) -> Stroke:
    kept: Stroke = {"x": stroke["x"], "y": stroke["y"]}
    if "t" in stroke:
        kept["t"] = stroke["t"]
    if "pressure" in stroke:
        kept["pressure"] = stroke["pressure"]
    return kept


def add(campaign: Campaign, found: Sequence[Item], done: int = 0) -> Added:
    """Make tasks of the items, but for ink that is already there, so that an upload can be repeated.

    `done` is how many of these tasks an attempt that was cut short has made.
    """
    asked = sum(len(item.groups) for item in found)
    if campaign.tasks.count() - done + asked > MAX_TASKS:
        raise Refusal(f"A campaign holds at most {MAX_TASKS:,} tasks.", 413)
    added = Added(tasks=min(done, asked))
    waiting = iter(found)
    while batch := list(islice(waiting, BATCH)):
        tasks = [(item, _tasks(campaign, item)) for item in batch]
        with locked(campaign.pk) as current:
            if current.status == Campaign.Status.CLOSED:
                raise Refusal("This campaign is closed. Reopen it to add ink.")
            added.tasks += _store(current, tasks)
    if (repeated := asked - added.tasks) > 0:
        added.notes.append(
            f"{repeated:,} already in the campaign {'was' if repeated == 1 else 'were'} not added again."
        )
    return added


def _tasks(campaign: Campaign, item: Item) -> list[Task]:
    places = candidates(points_of(item.ink.strokes[0])) if campaign.kind == answers.STROKE else []
    return [Task(campaign=campaign, ink=item.ink, strokes=group, candidates=places) for group in item.groups]


def _store(campaign: Campaign, batch: list[tuple[Item, list[Task]]]) -> int:
    known = set(campaign.ink.filter(digest__in=[item.ink.digest for item, _ in batch]).values_list("digest", flat=True))
    ink, tasks = [], []
    for item, own in batch:
        if item.ink.digest not in known:
            known.add(item.ink.digest)
            item.ink.campaign = campaign
            ink.append(item.ink)
            tasks += own
    Ink.objects.bulk_create(ink)
    return len(Task.objects.bulk_create(tasks))


def add_drawing(campaign: Campaign, person: Contributor, round_: int, shape: str, stroke: Stroke) -> None:
    """Named person-round-shape, as in the paper. The caller holds the lock."""
    name = f"{person.number}-{round_}-{shape}"
    writer = f"{campaign.pk.hex[:8]}-{person.number}"
    item = next(items(campaign, {"strokes": [stroke], "writer": writer}, name), None)
    if item is None:
        raise InkError("That is only a dot. Draw the whole shape in one stroke.")
    item.ink.person, item.ink.round, item.ink.shape, item.ink.digest = person, round_, shape, digest(name).hex()
    _store(campaign, [(item, _tasks(campaign, item))])
