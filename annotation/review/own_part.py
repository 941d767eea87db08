"""The part of a drawing that one user can hand over: nothing erased, nothing typed freely, and nothing by others."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, cast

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
}
"""The corrections that are about ink, and what they say of it. The others, and any other key, may hold typed words."""


def own_part(drawing: Drawing, user: User) -> Document:
    """The visible strokes that the user drew, and their corrections of those. A partner's ink is not theirs to give."""
    sheet, made, said = Sheet(), set[str](), set[str]()
    edits = drawing.edits.filter(revision__lte=drawing.revision).order_by("revision")
    for author, body in edits.values_list("author", "body").iterator():
        edit = json.loads(body)
        sheet.apply(edit)
        if edit["op"] == "add" and author == user.pk:
            made.update(stroke["id"] for stroke in edit["strokes"])
        elif edit["op"] == "correct":
            (said.add if author == user.pk else said.discard)(edit["correction"]["id"])
    whole = sheet.document()
    ink = [stroke for stroke in whole["strokes"] if stroke["id"] in made]
    shown = {stroke["id"] for stroke in ink}
    corrections = [_bare(item) for item in _in_force(whole["corrections"], shown) if item["id"] in said]
    return {"domain": whole["domain"], "strokes": ink, "corrections": corrections[::-1]}


def _in_force(corrections: Sequence[Correction], shown: set[str]) -> Iterator[Correction]:
    """Newest first. A label's text goes once any of its letters is erased, or other text is typed over it."""
    retyped: set[str] = set()
    for correction in reversed(corrections):
        strokes = correction["strokes"]
        if correction["type"] == "text":
            if shown.issuperset(strokes) and retyped.isdisjoint(strokes):
                yield correction
            retyped.update(strokes)
        elif correction["type"] in _KEPT and not shown.isdisjoint(strokes):
            yield correction


def _bare(correction: Correction) -> Correction:
    kept = ("id", "type", "strokes", *_KEPT[correction["type"]])
    return cast(Correction, {key: value for key, value in correction.items() if key in kept})


def contents(part: Document) -> set[Any]:
    """What a user could want to take back by erasing: the strokes, and the words typed for them."""
    typed = {("text", item["text"]) for item in part.get("corrections", []) if item["type"] == "text"}
    return typed | {stroke["id"] for stroke in part["strokes"]}
