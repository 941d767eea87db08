"""The part of a drawing that one user can hand over: nothing erased, nothing typed freely, and nothing by others."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from recognition.ink.document import Correction, Document
from sketchweb.accounts.models import User
from sketchweb.drawings.models import Drawing
from sketchweb.drawings.sheet import Sheet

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


def own_part(drawing: Drawing, user: User) -> Document:
    """What the user drew or placed that is visible, and their corrections of it. A partner's is not theirs to give."""
    sheet, made, said = Sheet(), set[str](), set[str]()
    edits = drawing.edits.filter(revision__lte=drawing.revision).order_by("revision")
    for author, body in edits.values_list("author", "body").iterator():
        edit = json.loads(body)
        sheet.apply(edit)
        if edit["op"] == "add" and author == user.pk:
            made.update(each["id"] for key in ("strokes", "placed") for each in edit.get(key, []))
        elif edit["op"] == "correct":
            (said.add if author == user.pk else said.discard)(edit["correction"]["id"])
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
