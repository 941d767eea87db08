"""Giving a result's labels their text."""

from typing import TYPE_CHECKING

from recognition.domains.base import Role
from recognition.ink.cache import Cache
from recognition.ink.document import Symbol
from recognition.ink.geometry import Points

if TYPE_CHECKING:
    from recognition.text.reader import Reader

DOUBTFUL_READING = 0.6
"""A label whose best reading is less sure than this is marked as doubtful."""
DOUBTFUL_MEANING = 0.8
"""The same for a transition or a port, where a misreading changes what the diagram does."""


def read_labels(labels: list[Symbol], roles: list[Role], lines: list[Points], reader: "Reader", cache: Cache) -> None:
    """A label whose text the user gave keeps it, and still gets its runners-up."""
    inked = [place for place, label in enumerate(labels) if label["strokes"]]
    inks = [[lines[stroke] for stroke in labels[place]["strokes"]] for place in inked]
    found = reader.read(inks, [roles[place] for place in inked], cache) if inked else []
    for place, readings in zip(inked, found, strict=True):
        label = labels[place]
        if "text" in label:
            others = [reading for reading in readings if reading["text"] != label["text"]]
            label["readings"] = [{"text": label["text"], "confidence": 1.0}, *others]
        else:
            label["text"], label["readings"] = readings[0]["text"], readings
            least = DOUBTFUL_MEANING if roles[place] in ("transition", "port") else DOUBTFUL_READING
            label["doubtful"] = label.get("doubtful", False) or readings[0]["confidence"] < least
