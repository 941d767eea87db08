"""What an edit may look like. Nothing here touches the database."""

import re
from typing import Any, cast

from recognition.ink.document import InkError, Placed, Stroke
from recognition.ink.validate import (
    MAX_COORDINATE,
    MAX_POINTS,
    MAX_STROKES,
    check_count,
    clean_correction,
    clean_placed,
    clean_stroke,
)
from recognition.pipeline import DOMAIN_NAMES

Change = dict[str, Any]
"""An edit as JSON. docs/protocol.md lists the operations."""

OPERATIONS = ("add", "erase", "restore", "move", "bend", "resize", "amend", "correct", "uncorrect", "domain")
INK_KEYS = ("id", "x", "y", "t", "pressure", "pen")
AMENDABLE = ("kind", "source", "target", "source_pin", "target_pin", "path", "heads", "dashed")
_ANY_NODE = {"id": "-", "kind": "-", "box": [0, 0, 0, 0]}
"""For checking a few fields of a placed symbol."""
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
            placed = _listed(value, "placed") if "placed" in value else []
            strokes = _listed(value, "strokes") if "strokes" in value or "placed" not in value else []
            edit["strokes"] = [_ink(stroke) for stroke in strokes]
            if placed:
                edit["placed"] = [_placed(symbol) for symbol in placed]
            if len(set(named_ids(edit))) < len(named_ids(edit)):
                raise InkError("Two strokes of the edit have the same id.")
        case "erase" | "restore" | "move":
            edit["strokes"] = list(dict.fromkeys(clean_id(key, "A stroke's id") for key in _listed(value, "strokes")))
            if edit["op"] == "move":
                edit["dx"], edit["dy"] = _distance(value, "dx"), _distance(value, "dy")
        case "bend":
            edit["strokes"] = _one_id(value)
            edit["dx"], edit["dy"] = _distances(value, "dx"), _distances(value, "dy")
        case "resize":
            edit["strokes"] = _one_id(value)
            edit["box"] = clean_placed(_ANY_NODE | {"box": value.get("box") or []}, "The resize")["box"]
        case "amend":
            edit["strokes"], edit["fields"] = _one_id(value), _amendments(value.get("fields"))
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


def named_ids(edit: Change) -> list[str]:
    """The strokes, and then the placed symbols, that a clean edit adds or acts on."""
    if edit["op"] == "add":
        return [item["id"] for item in (*edit["strokes"], *edit.get("placed", ()))]
    return edit.get("strokes", [])


def correction_id(edit: Change) -> str:
    """That of the correction that a clean edit makes or removes, if it does."""
    return edit["correction"]["id"] if edit["op"] == "correct" else edit.get("correction", "")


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


def _listed(edit: dict[str, Any], key: str) -> list[Any]:
    items = edit.get(key)
    if not isinstance(items, list):
        raise InkError(f"The edit's {key} must be a list.")
    check_count(len(items), MAX_STROKES, "strokes", "The edit")
    return items


def _one_id(edit: dict[str, Any]) -> list[str]:
    if len(keys := _listed(edit, "strokes")) != 1:
        raise InkError(f"An edit whose op is {edit['op']} must name exactly one id, in strokes.")
    return [clean_id(keys[0], "A stroke's id")]


def _amendments(fields: object) -> dict[str, Any]:
    if not isinstance(fields, dict) or not fields.keys() <= set(AMENDABLE):
        raise InkError(f"An amend's fields must be an object with some of {', '.join(AMENDABLE)}.")
    checked = dict(clean_placed(_ANY_NODE | fields, "The amend"))
    return {key: checked.get(key) for key in fields}


def _distances(edit: dict[str, Any], key: str) -> list[float]:
    if (values := edit.get(key)) == []:
        return []
    try:
        return clean_stroke({"x": values, "y": values})["x"]
    except InkError:
        raise InkError(
            f"A bend's {key} must be a list of up to {MAX_POINTS:,} numbers within ±{MAX_COORDINATE:g}."
        ) from None


def _ink(value: object) -> Stroke:
    stroke = clean_stroke({key: value.get(key) for key in INK_KEYS} if isinstance(value, dict) else value)
    clean_id(stroke.get("id"), "A stroke's id")
    return stroke


def _placed(value: object) -> Placed:
    symbol = clean_placed(value)
    clean_id(symbol["id"], "A placed symbol's id")
    return symbol


def _distance(edit: dict[str, Any], key: str) -> float:
    value = edit.get(key)
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= MAX_COORDINATE:
        raise InkError(f"A move's {key} must be a number within ±{MAX_COORDINATE:g}.")
    return value
