"""The part of a drawing that one user can hand over: nothing erased, nothing typed freely, and nothing by others."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, cast

from recognition.ink.document import Correction, Document
from sketchweb.drawings import recognising
from sketchweb.drawings.models import Drawing, Edit
from sketchweb.drawings.sheet import Sheet
from sketchweb.jobs import tasks
from sketchweb.parsing import to_json

MAX_STROKES = 2000
MAX_BYTES = 6 * 2**20
"""Of a part's JSON. A stroke of a pen takes about 3 kB."""

_KEPT = {
    "symbol": ("kind",),
    "ends": ("source", "target"),
    "text": ("text",),
    "owner": ("owner",),
    "corners": ("corners", "tangents", "primitives"),
    "diagram": ("domain", "apart"),
    "note": (),
    "junction": ("positions", "joined"),
    "detail": ("name", "value"),
    "setting": ("name", "value"),
}
"""The corrections that are about ink, and what they say of it. The others, and any other key, may hold typed words."""
_PLACED_KEPT = ("id", "kind", "box", "source", "target", "source_pin", "target_pin", "path", "heads", "dashed")
_CHOSEN = {"type", "source", "target", "source_pin", "target_pin"}
"""The settings and details whose text is picked from a list. Any other is kept only if it is a number or a flag."""


def own_part(drawing: Drawing, user_id: int) -> Document | None:
    """What the user drew or placed that is visible, and their corrections of it, or None if that is too much.

    A partner's ink is not theirs to give. A worker reads the log, which may be far larger than the part.
    """
    options: dict[str, Any] = {"owner": user_id, "seconds": recognising.seconds_for(drawing.stroke_count)}
    with tasks.call(read_own_part, str(drawing.pk), drawing.revision, user_id, **options) as answer:
        return cast(Document | None, json.load(answer))


def read_own_part(drawing_id: str, revision: int, user_id: int) -> bytes:
    """The task."""
    part = _fold(drawing_id, revision, user_id)
    text = to_json(part).encode()
    return text if len(part["strokes"]) + len(part["placed"]) <= MAX_STROKES and len(text) <= MAX_BYTES else b"null"


def _fold(drawing_id: Any, revision: int, user_id: int) -> Document:
    sheet, made, said = Sheet(), set[str](), set[str]()
    edits = Edit.objects.filter(drawing=drawing_id, revision__lte=revision).order_by("revision")
    for author, body in edits.values_list("author", "body").iterator():
        edit = json.loads(body)
        sheet.apply(edit)
        if edit["op"] == "add" and author == user_id:
            made.update(each["id"] for key in ("strokes", "placed") for each in edit.get(key, []))
        elif edit["op"] == "correct":
            (said.add if author == user_id else said.discard)(edit["correction"]["id"])
    whole = sheet.document()
    ink = [stroke for stroke in whole["strokes"] if stroke["id"] in made]
    placed = [_only(symbol, _PLACED_KEPT) for symbol in whole.get("placed", []) if symbol["id"] in made]
    shown = {each["id"] for each in (*ink, *placed)}
    corrections = [
        _only(item, ("id", "type", "strokes", *_KEPT[item["type"]]))
        for item in _in_force(whole["corrections"], shown)
        if item["id"] in said
    ]
    return {"domain": whole["domain"], "strokes": ink, "placed": placed, "corrections": corrections[::-1]}


def _in_force(corrections: Sequence[Correction], shown: set[str]) -> Iterator[Correction]:
    """Newest first. A label's text goes once any of its letters is erased, or other text is typed over it."""
    retyped: set[str] = set()
    for correction in reversed(corrections):
        strokes = correction["strokes"]
        if correction["type"] == "text":
            if shown.issuperset(strokes) and retyped.isdisjoint(strokes):
                yield correction
            retyped.update(strokes)
        elif correction["type"] in _KEPT and not shown.isdisjoint(strokes) and not _may_be_typed(correction):
            yield correction


def _may_be_typed(correction: Correction) -> bool:
    return not isinstance(correction.get("value", 0), int | float) and correction.get("name") not in _CHOSEN


def _only(item: Any, keys: Sequence[str]) -> Any:
    return {key: value for key, value in item.items() if key in keys}


def contents(part: Document) -> set[Any]:
    """What a user could want to take back by erasing: strokes, placed symbols, and the words typed for ink."""
    typed = {("text", item["text"]) for item in part.get("corrections", []) if item["type"] == "text"}
    return typed | {each["id"] for each in (*part["strokes"], *part.get("placed", []))}
