"""What a voter may say about a task, and when two answers say the same. Needs no database."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import TypedDict

from recognition.ink.document import InkError, Primitive

STROKE, SYMBOL, TEXT = "stroke", "symbol", "text"
LINE, CURVE = "line", "curve"

TOLERANCE = {"corner": 0.04, "tangent": 0.06}
"""How far apart, in fractions of the arc length, two marks may be and still name one point."""
MAX_MARKS = 40
MAX_TEXT = 200


class Answer(TypedDict, total=False):
    """Either `unusable`, or the keys of the task's kind. `stretches` has one entry more than there are marks."""

    unusable: bool
    corners: list[float]
    tangents: list[float]
    stretches: list[str]
    kind: str
    text: str


def clean(kind: str, value: object, choices: Sequence[str] = ()) -> Answer:
    """A checked copy of an answer to a task of this kind. Raises InkError."""
    if not isinstance(value, dict):
        raise InkError("An answer is a JSON object.")
    if value.get("unusable") is True:
        return {"unusable": True}
    if kind == SYMBOL:
        if value.get("kind") not in list(choices):
            raise InkError(f"“kind” must be one of: {', '.join(choices)}.")
        return {"kind": value["kind"]}
    if kind == TEXT:
        return {"text": _clean_text(value.get("text"))}
    return _clean_stroke(value)


def _clean_text(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InkError("Type what the label says, or mark it as unusable.")
    text = " ".join(unicodedata.normalize("NFC", value).split())
    if len(text) > MAX_TEXT:
        raise InkError(f"A label has at most {MAX_TEXT} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise InkError("The text contains a control character.")
    return text


def _clean_stroke(value: dict) -> Answer:
    corners, tangents = (_clean_marks(value.get(key, []), key) for key in ("corners", "tangents"))
    count = len(corners) + len(tangents)
    if count > MAX_MARKS:
        raise InkError(f"A stroke has at most {MAX_MARKS} marks.")
    if len({*corners, *tangents}) < count:
        raise InkError("Two marks are at the same place.")
    stretches = value.get("stretches")
    if not isinstance(stretches, list) or len(stretches) != count + 1 or any(s not in (LINE, CURVE) for s in stretches):
        raise InkError(f"“stretches” must say “line” or “curve” for each stretch: these marks make {count + 1}.")
    return {"corners": corners, "tangents": tangents, "stretches": stretches}


def _clean_marks(value: object, key: str) -> list[float]:
    if not isinstance(value, list) or not all(isinstance(mark, float) and 0 < round(mark, 4) < 1 for mark in value):
        raise InkError(f"“{key}” must list fractions of the stroke's length, above 0 and below 1.")
    return sorted(round(mark, 4) for mark in value)


def marks(answer: Answer, name: str) -> list[float]:
    """The places of an answer's `corner` or `tangent` marks."""
    return answer["corners"] if name == "corner" else answer["tangents"]


def primitives(answer: Answer) -> list[Primitive]:
    bounds = pairwise([0.0, *sorted(answer["corners"] + answer["tangents"]), 1.0])
    return [{"kind": kind, "start": a, "end": b} for kind, (a, b) in zip(answer["stretches"], bounds, strict=True)]


def choice(answer: Answer) -> str:
    """What is compared of a symbol's kind or a label's text. Spaces are not: ink does not show them reliably."""
    return answer.get("kind") or "".join(answer["text"].split())


def same_marks(ours: Answer, theirs: Answer, name: str) -> bool:
    a, b = marks(ours, name), marks(theirs, name)
    return len(a) == len(b) and all(round(abs(p - q), 4) <= TOLERANCE[name] for p, q in zip(a, b, strict=True))


def matches(ours: Answer, theirs: Answer) -> bool:
    """Whether two answers to one task agree in everything."""
    if "unusable" in ours or "unusable" in theirs:
        return ours == theirs
    if "stretches" in ours:
        return ours["stretches"] == theirs["stretches"] and all(same_marks(ours, theirs, name) for name in TOLERANCE)
    return choice(ours) == choice(theirs)
