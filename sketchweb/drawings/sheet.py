"""What a log of edits adds up to. Nothing here touches the database."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, TypeVar, cast

from recognition.ink.document import Correction, Document, InkError, Placed, Stroke
from recognition.ink.validate import MAX_COORDINATE, clean_placed
from recognition.pipeline import AUTO
from sketchweb.drawings.edits import Change

Item = TypeVar("Item", Stroke, Placed)


@dataclass(frozen=True)
class Shifted(Generic[Item]):
    """A stroke or a placed symbol as it was added, and its offsets. They are kept apart so that an undo is exact."""

    original: Item
    dx: float = 0
    dy: float = 0
    bend: tuple[list[float], list[float]] | None = None
    """The further offset of each point of its line, in x and in y."""

    @property
    def moved(self) -> bool:
        return bool(self.dx or self.dy or self.bend)

    @cached_property
    def now(self) -> Item:
        if not self.moved:
            return self.original
        item: dict[str, Any] = dict(self.original)
        if "box" in item:
            (left, right), (top, bottom) = _shift(item["box"][::2], self.dx), _shift(item["box"][1::2], self.dy)
            item["box"] = [left, top, right, bottom]
        xs, ys = self._line()
        if self.bend:
            xs, ys = _sums(xs, self.bend[0]), _sums(ys, self.bend[1])
        if "kind" not in item:
            item["x"], item["y"] = _shift(xs, self.dx), _shift(ys, self.dy)
        elif xs:
            item["path"] = [[x, y] for x, y in zip(_shift(xs, self.dx), _shift(ys, self.dy), strict=True)]
        return cast(Item, item)

    def bent(self, dx: list[float], dy: list[float]) -> "Shifted[Item]":
        if not len(self._line()[0]) == len(dx) == len(dy):
            return self
        if self.bend:
            dx, dy = _sums(self.bend[0], dx), _sums(self.bend[1], dy)
        return replace(self, bend=(dx, dy) if any(dx) or any(dy) else None)

    def _line(self) -> tuple[list[float], list[float]]:
        item = cast(dict[str, Any], self.original)
        if "kind" not in item:
            return item["x"], item["y"]
        return [x for x, _ in item.get("path", ())], [y for _, y in item.get("path", ())]


def _sums(first: list[float], second: list[float]) -> list[float]:
    return [a + b for a, b in zip(first, second, strict=True)]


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
            case "move" | "bend":
                for key in edit["strokes"]:
                    items: dict[str, Any] = self.placed if key in self.placed else self.strokes
                    if (old := items.get(key)) and edit["op"] == "bend":
                        items[key] = old.bent(edit["dx"], edit["dy"])
                    elif old:
                        items[key] = replace(old, dx=old.dx + edit["dx"], dy=old.dy + edit["dy"])
            case "resize":
                if (node := self.placed.get(edit["strokes"][0])) and "box" in node.original:
                    self._amend(edit["strokes"][0], {"box": edit["box"]})
            case "amend":
                self._amend(edit["strokes"][0], edit["fields"])
            case "correct":
                self.corrections.pop(edit["correction"]["id"], None)
                self.corrections[edit["correction"]["id"]] = edit["correction"]
            case "uncorrect":
                self.corrections.pop(edit["correction"], None)
            case "domain":
                self.domain = edit["domain"]

    def _amend(self, key: str, fields: dict[str, Any]) -> None:
        # It is passed over if it would leave the symbol with no place. A null removes a key.
        if key in self.placed:
            with suppress(InkError):
                self.placed[key] = Shifted(clean_placed({**self.placed[key].now, **fields}))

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
