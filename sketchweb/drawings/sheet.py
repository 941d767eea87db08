"""What a log of edits adds up to. Nothing here touches the database."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar, cast

from recognition.ink.document import Correction, Document, Placed, Stroke
from recognition.ink.validate import MAX_COORDINATE
from recognition.pipeline import AUTO
from sketchweb.drawings.edits import Change

Item = TypeVar("Item", Stroke, Placed)


@dataclass(frozen=True)
class Shifted(Generic[Item]):
    """A stroke or a placed symbol as it was added, and its offset."""

    original: Item
    dx: float = 0
    dy: float = 0

    @property
    def moved(self) -> bool:
        return bool(self.dx or self.dy)

    @cached_property
    def now(self) -> Item:
        if not self.moved:
            return self.original
        item: dict[str, Any] = dict(self.original)
        if "x" in item:
            item["x"], item["y"] = _shift(item["x"], self.dx), _shift(item["y"], self.dy)
        if "box" in item:
            (left, right), (top, bottom) = _shift(item["box"][::2], self.dx), _shift(item["box"][1::2], self.dy)
            item["box"] = [left, top, right, bottom]
        if path := item.get("path"):
            xs, ys = _shift([x for x, _ in path], self.dx), _shift([y for _, y in path], self.dy)
            item["path"] = [[x, y] for x, y in zip(xs, ys, strict=True)]
        return cast(Item, item)


def _shift(values: list[float], by: float) -> list[float]:
    """Moves add up without limit, so they stop at the edge of what a document may hold."""
    low, high = -MAX_COORDINATE, MAX_COORDINATE
    if low <= min(values) + by and max(values) + by <= high:
        return [value + by for value in values]
    by = min(max(by, low - min(values)), high - max(values))
    return [min(max(value + by, low), high) for value in values]


def has_words(correction: Correction) -> bool:
    return "text" in correction or isinstance(correction.get("value"), str | list | dict)


def subjects(correction: Correction) -> list[str]:
    return [*correction["strokes"], *correction.get("owner", ())]


def without_erased_words(correction: Correction, erased: Collection[str]) -> Correction:
    """What was typed for some ink is erased with it. The correction stays, so that it lapses visibly."""
    strokes, owner = correction["strokes"], correction.get("owner", [])
    gone = any(group and all(key in erased for key in group) for group in (strokes, owner))
    # A text correction lapses as soon as one of its letters is erased.
    gone |= correction["type"] == "text" and any(key in erased for key in strokes)
    if not gone or not has_words(correction):
        return correction
    return cast(Correction, {**correction, **dict.fromkeys(correction.keys() & {"text", "value"}, "")})


@dataclass
class Sheet:
    """A drawing at a revision: the fold of its log."""

    revision: int = 0
    domain: str = AUTO
    strokes: dict[str, Shifted[Stroke]] = field(default_factory=dict)
    placed: dict[str, Shifted[Placed]] = field(default_factory=dict)
    erased: set[str] = field(default_factory=set)
    corrections: dict[str, Correction] = field(default_factory=dict)

    def apply(self, edit: Change) -> None:
        self.revision += 1
        match edit["op"]:
            case "add":
                self.strokes.update((stroke["id"], Shifted(stroke)) for stroke in edit["strokes"])
                self.placed.update((symbol["id"], Shifted(symbol)) for symbol in edit.get("placed", ()))
            case "erase":
                self.erased.update(key for key in edit["strokes"] if key in self.strokes or key in self.placed)
            case "restore":
                self.erased.difference_update(edit["strokes"])
            case "move":
                for key in edit["strokes"]:
                    items: dict[str, Any] = self.placed if key in self.placed else self.strokes
                    if old := items.get(key):
                        items[key] = Shifted(old.original, old.dx + edit["dx"], old.dy + edit["dy"])
            case "resize":
                if (node := self.placed.get(edit["strokes"][0])) and "box" in node.original:
                    self.placed[edit["strokes"][0]] = Shifted(cast(Placed, {**node.now, "box": edit["box"]}))
            case "correct":
                self.corrections.pop(edit["correction"]["id"], None)
                self.corrections[edit["correction"]["id"]] = edit["correction"]
            case "uncorrect":
                self.corrections.pop(edit["correction"], None)
            case "domain":
                self.domain = edit["domain"]

    def shown(self) -> dict[str, Shifted[Stroke]]:
        return {key: stroke for key, stroke in self.strokes.items() if key not in self.erased}

    def document(self) -> Document:
        """It has nothing that is erased. It shares its strokes with the sheet, so nobody may change them."""
        document: Document = {
            "domain": self.domain,
            "strokes": [stroke.now for stroke in self.shown().values()],
            "corrections": [without_erased_words(each, self.erased) for each in self.corrections.values()],
        }
        if placed := [symbol.now for key, symbol in self.placed.items() if key not in self.erased]:
            document["placed"] = placed
        return document
