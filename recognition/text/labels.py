"""Giving a result's labels their text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from recognition.domains.base import Meaning, Notation
from recognition.ink.cache import Cache
from recognition.ink.document import TEXT, Symbol
from recognition.ink.geometry import Points

if TYPE_CHECKING:
    from recognition.text.reader import Reader


def read_labels(
    symbols: list[Symbol],
    lines: list[Points],
    notation: Notation,
    meanings: Sequence[Meaning],
    reader: "Reader",
    cache: Cache,
) -> list[Symbol]:
    """A diagram's symbols, with its written labels read. It has one of `meanings`.

    A label whose text the user gave keeps it, and still gets its runners-up.
    """
    by_id = {symbol["id"]: symbol for symbol in symbols}
    labels = [symbol for symbol in symbols if symbol["kind"] == TEXT and symbol["strokes"]]
    inks = [[lines[stroke] for stroke in label["strokes"]] for label in labels]
    roles = [notation.role(by_id.get(label.get("owner", ""))) for label in labels]
    for label, readings in zip(labels, reader.read(inks, roles, cache) if labels else [], strict=True):
        if "text" in label:
            readings = [
                {"text": label["text"], "confidence": 1.0},
                *(r for r in readings if r["text"] != label["text"]),
            ]
        by_id[label["id"]] = {**label, "text": readings[0]["text"], "readings": readings}
    return list(by_id.values())
