"""What a reader has found in another program's file. One bad value costs only the thing that has it."""

import re
from collections import Counter
from typing import Any

import numpy as np
from PIL import ImageColor

from recognition.ink.document import Correction, Document, InkError, Pen, Placed, Stroke
from recognition.ink.geometry import Points
from recognition.ink.validate import (
    MAX_COORDINATE,
    MAX_POINTS,
    MAX_STROKES,
    MAX_TEXT,
    UNWRITABLE,
    check_count,
)

PAGE_GAP = 20.0
"""Between pages that are set one under another."""
GREYISH = 40
"""A colour whose channels differ by less is the writer's ordinary ink, be it black on white or white on black."""


class Findings:
    def __init__(self) -> None:
        self.strokes: list[Stroke] = []
        self.placed: list[Placed] = []
        self.corrections: list[Correction] = []
        self.skipped: Counter[str] = Counter()
        """Things that are left out, by their singular name."""

    def make_room(self, count: int = 1) -> None:
        check_count(len(self.strokes) + len(self.placed) + count, MAX_STROKES, "or more strokes", "The drawing")

    def add_stroke(self, points: Points, pen: Pen, pressure: Points | None = None) -> None:
        """Without the points that are no numbers."""
        self.make_room()
        check_count(len(points), MAX_POINTS, "points", f"Stroke {len(self.strokes)}")
        sound = (np.abs(points) <= MAX_COORDINATE).all(axis=1)
        if not sound.any():
            self.skipped["damaged stroke"] += 1
            return
        self.skipped["damaged point"] += int((~sound).sum())
        stroke: Stroke = {"x": points[sound, 0].tolist(), "y": points[sound, 1].tolist()}
        if pressure is not None and len(pressure) == len(points) and (np.abs(pressure[sound]) <= MAX_COORDINATE).all():
            stroke["pressure"] = pressure[sound].tolist()
        self.strokes.append({**stroke, "pen": pen} if pen else stroke)

    def add_text(self, text: str, at: complex, note: bool = False) -> None:
        """Centred on a place. Recognition finds what it is the label of, unless it is a `note`."""
        check_count(len(self.corrections) + 1, MAX_STROKES, "or more typed texts", "The drawing")
        if not abs(at) <= MAX_COORDINATE:
            self.skipped["damaged text"] += 1
        elif text := self.writable(text):
            label: Correction = {"id": f"text:{len(self.corrections)}", "type": "label", "strokes": [], "text": text}
            label["at"] = [at.real, at.imag]
            self.corrections.append({**label, "owner": []} if note else label)

    def writable(self, text: str) -> str:
        text = UNWRITABLE.sub("", re.sub("[\v\f]", "\n", text)).replace("\xa0", " ").strip()
        if len(text) <= MAX_TEXT:
            return text
        self.skipped[f"overlong text's ending (past {MAX_TEXT:,} characters)"] += 1
        return text[: MAX_TEXT - 1] + "…"

    def document(self) -> Document:
        """A file that has only things that are left out is refused."""
        counted = (+self.skipped).most_common(20)
        left_out = [f"{count:,} {_plural(thing[:70], count)}" for thing, count in counted]
        if left_out and not (self.strokes or self.placed or self.corrections):
            raise InkError(f"The file has no pen strokes, shapes or text, only {', '.join(left_out)}.")
        more = {"placed": self.placed, "corrections": self.corrections, "left_out": left_out}
        return {"strokes": self.strokes, **{key: value for key, value in more.items() if value}}  # type: ignore[typeddict-item]


def _plural(thing: str, count: int) -> str:
    name, bracket, remark = thing.partition(" (")
    return name + "s" * (count != 1) + bracket + remark


def number(value: Any, missing: float = np.nan) -> float:
    """NaN for what is no number."""
    try:
        return missing if value is None else float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def pen_of(colour: object, kind: str = "pen", width: float = np.nan) -> Pen:
    """From a CSS colour. Ordinary ink keeps no width, since tablets' units would make it a hair or a blot."""
    try:
        channels = ImageColor.getrgb(str(colour))[:3]
    except ValueError:
        channels = (0, 0, 0)
    pen: Pen = {}
    if max(channels) - min(channels) >= GREYISH and max(channels) < 256:
        pen["colour"] = "#" + bytes(channels).hex()
    if kind in ("highlighter", "note"):
        pen["kind"] = "highlighter" if kind == "highlighter" else "note"
        if 0 < width <= MAX_COORDINATE:
            pen["width"] = width
    return pen
