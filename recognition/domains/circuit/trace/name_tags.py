"""Port names and pins, and the wire or gate that each one names. Lengths are in gate sizes."""

import re
from dataclasses import dataclass, field

import numpy as np

from recognition.ink.boxes import Nearby
from recognition.ink.document import Symbol
from recognition.ink.plane import clamped

PIN_REACH = 0.6
"""How far outside a port's box its name may stand."""
_VALUES = re.compile(r"[oOl|]|[01oOlI|][01oOlI|→>\-,\s]+")
_NAMELIKE = re.compile(r"[~!¬/]?[^\W\d_]\w{0,3}['’′]?")


@dataclass
class Tag:
    """A label, a pin, or a pin with its label. `text` is set if the label holds several names and this is one."""

    low: complex
    high: complex
    label: Symbol | None = None
    pin: Symbol | None = None
    text: str | None = None
    extra: list[Symbol] = field(default_factory=list)
    node: int | None = None
    end: int | None = None
    cost: float = 0.0
    name: str = ""
    unread: bool = False
    """It is a port, but its reading is too unsure to give it a name."""

    @property
    def centre(self) -> complex:
        return (self.low + self.high) / 2

    @property
    def chosen_owner(self) -> str | None:
        """The symbol that the user said it names."""
        return self.label.get("owner") if self.label and self.label.get("corrected") else None

    @property
    def written(self) -> str:
        return self.text or (self.label.get("text", "") if self.label else "")

    @property
    def key(self) -> str:
        """What tags that are surely one signal share."""
        return self.written.casefold() or self.symbols[0]

    @property
    def namelike(self) -> bool:
        """Whether it would be odd as a note."""
        return bool(_NAMELIKE.fullmatch(self.written)) and not self.valuelike

    @property
    def valuelike(self) -> bool:
        """Whether it may be a signal's values, as in 01 or 0→1, however they were read."""
        return not self.pin and bool(_VALUES.fullmatch(self.written))

    @property
    def prose(self) -> bool:
        text = "" if self.pin else self.written
        return "=" not in text and (len(text) > 8 or (len(text) > 5 and len(text.split()) > 1))

    @property
    def symbols(self) -> list[str]:
        return [symbol["id"] for symbol in (self.label, self.pin, *self.extra) if symbol]


def boxed(labels: list[Tag], pins: list[Tag]) -> list[Tag]:
    """Each pin takes the label in it or, failing that, one close by. The other labels are bare."""
    if not pins or not labels:
        return pins + labels
    near = Nearby(np.array([pin.centre for pin in pins])).pairs(np.array([label.centre for label in labels]), 4, 3)
    by_id = {pin.symbols[0]: index for index, pin in enumerate(pins)}
    gaps = [(-1.0, 0.0, k, by_id[label.chosen_owner]) for k, label in enumerate(labels) if label.chosen_owner in by_id]
    for mine, theirs in zip(*near, strict=True):
        label, pin = labels[mine], pins[theirs]
        inside = abs(clamped(label.centre, pin.low, pin.high) - label.centre)
        gap = abs(clamped(pin.centre, label.low, label.high) - clamped(label.centre, pin.low, pin.high))
        if (gap < PIN_REACH or not inside) and label.chosen_owner is None:
            gaps.append((inside, -abs(label.high - label.low), int(mine), int(theirs)))
    taken = set()
    for distance, _, mine, theirs in sorted(gaps):
        label, pin = labels[mine], pins[theirs]
        if mine in taken or label.label is None:
            continue
        if pin.label is None:
            pin.label, pin.text = label.label, label.text
            taken.add(mine)
        elif distance <= 0:
            pin.extra.append(label.label)
            taken.add(mine)
    return pins + [label for index, label in enumerate(labels) if index not in taken]
