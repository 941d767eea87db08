"""What an edit may look like, and what a log of them adds up to. Nothing here touches the database."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

from recognition.ink.document import Correction, Document, InkError, Stroke
from recognition.ink.validate import (
    MAX_COORDINATE,
    MAX_POINTS,
    MAX_STROKES,
    check_count,
    clean_correction,
    clean_stroke,
)
from recognition.pipeline import AUTO, DOMAIN_NAMES

Change = dict[str, Any]
"""An edit as JSON. docs/protocol.md lists the operations."""

OPERATIONS = ("add", "erase", "restore", "move", "correct", "uncorrect", "domain")
INK_KEYS = ("id", "x", "y", "t", "pressure")
_ID = re.compile(r"[A-Za-z0-9_.:-]{1,64}")


def is_id(value: object) -> bool:
    return isinstance(value, str) and _ID.fullmatch(value) is not None


def clean_id(value: object, what: str) -> str:
    if not is_id(value):
        raise InkError(f"{what} must be 1 to 64 of the characters A-Z a-z 0-9 _ . : -")
    return cast(str, value)


def clean_edit(value: object) -> Change:
    """The edit with only the keys that its operation uses. Raises `InkError`."""
    if not isinstance(value, dict):
        raise InkError("An edit must be a JSON object.")
    edit = {"id": clean_id(value.get("id"), "An edit's id"), "op": value.get("op")}
    match edit["op"]:
        case "add":
            edit["strokes"] = strokes = [_ink(stroke) for stroke in _strokes(value)]
            if len({stroke["id"] for stroke in strokes}) < len(strokes):
                raise InkError("Two strokes of the edit have the same id.")
        case "erase" | "restore" | "move":
            edit["strokes"] = list(dict.fromkeys(clean_id(key, "A stroke's id") for key in _strokes(value)))
            if edit["op"] == "move":
                edit["dx"], edit["dy"] = _distance(value, "dx"), _distance(value, "dy")
        case "correct":
            edit["correction"] = correction = clean_correction(value.get("correction"))
            correction.pop("lapsed", None)
            clean_id(correction["id"], "A correction's id")
        case "uncorrect":
            edit["correction"] = clean_id(value.get("correction"), "A correction's id")
        case "domain":
            edit["domain"] = clean_domain(value.get("domain"))
        case _:
            raise InkError(f"An edit's op must be one of {', '.join(OPERATIONS)}.")
    return edit


def clean_domain(value: object) -> str:
    if value not in DOMAIN_NAMES:
        raise InkError(f"The domain must be one of {', '.join(DOMAIN_NAMES)}.")
    return cast(str, value)


def clean_live(message: dict[str, Any]) -> dict[str, Any]:
    """Part of a stroke in progress."""
    start = message.get("from", 0)
    if type(start) is not int or not 0 <= start <= MAX_POINTS:
        raise InkError(f"A live stroke's from must be a whole number from 0 to {MAX_POINTS:,}.")
    points = {"x": message.get("x"), "y": message.get("y")}
    if points != {"x": [], "y": []}:
        clean_stroke(points)
    return {"id": clean_id(message.get("id"), "A stroke's id"), "from": start, **points}


def _strokes(edit: dict[str, Any]) -> list[Any]:
    strokes = edit.get("strokes")
    if not isinstance(strokes, list):
        raise InkError("The edit's strokes must be a list.")
    check_count(len(strokes), MAX_STROKES, "strokes", "The edit")
    return strokes


def _ink(value: object) -> Stroke:
    stroke = clean_stroke({key: value.get(key) for key in INK_KEYS} if isinstance(value, dict) else value)
    clean_id(stroke.get("id"), "A stroke's id")
    return stroke


def _distance(edit: dict[str, Any], key: str) -> float:
    value = edit.get(key)
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= MAX_COORDINATE:
        raise InkError(f"A move's {key} must be a number within ±{MAX_COORDINATE:g}.")
    return value


@dataclass(frozen=True)
class Placed:
    """A stroke as it was added, and its offset."""

    original: Stroke
    dx: float = 0
    dy: float = 0

    @property
    def moved(self) -> bool:
        return bool(self.dx or self.dy)

    @cached_property
    def stroke(self) -> Stroke:
        if not self.moved:
            return self.original
        ink = self.original
        return {**ink, "x": [x + self.dx for x in ink["x"]], "y": [y + self.dy for y in ink["y"]]}


@dataclass
class Sheet:
    """A drawing at a revision: the fold of its log."""

    revision: int = 0
    domain: str = AUTO
    strokes: dict[str, Placed] = field(default_factory=dict)
    erased: set[str] = field(default_factory=set)
    corrections: dict[str, Correction] = field(default_factory=dict)

    def apply(self, edit: Change) -> None:
        self.revision += 1
        match edit["op"]:
            case "add":
                self.strokes.update((stroke["id"], Placed(stroke)) for stroke in edit["strokes"])
            case "erase":
                self.erased.update(key for key in edit["strokes"] if key in self.strokes)
            case "restore":
                self.erased.difference_update(edit["strokes"])
            case "move":
                for key in edit["strokes"]:
                    if old := self.strokes.get(key):
                        self.strokes[key] = Placed(old.original, old.dx + edit["dx"], old.dy + edit["dy"])
            case "correct":
                self.corrections.pop(edit["correction"]["id"], None)
                self.corrections[edit["correction"]["id"]] = edit["correction"]
            case "uncorrect":
                self.corrections.pop(edit["correction"], None)
            case "domain":
                self.domain = edit["domain"]

    def shown(self) -> dict[str, Placed]:
        return {key: placed for key, placed in self.strokes.items() if key not in self.erased}

    def document(self) -> Document:
        """It shares its strokes with the sheet, so nobody may change them."""
        return {
            "domain": self.domain,
            "strokes": [placed.stroke for placed in self.shown().values()],
            "corrections": list(self.corrections.values()),
        }
