"""The text of an InkML trace (section 3.2.1 of the W3C recommendation) as a table of numbers.

Commas separate points. A value needs no separator where its sign or prefix shows its start. The prefixes
`!`, `'` and `"` make a channel's values explicit, first differences or second differences, until another
prefix comes. `*` repeats what the channel last had, `?` is unknown, and `T` and `F` are booleans.
"""

import math
import re
from dataclasses import dataclass

import numpy as np

from recognition.ink.document import InkError
from recognition.ink.geometry import Floats

_VALUE = re.compile(
    r"""([!'"]?)\s?([-+]?\s?(?:\#[0-9A-Fa-f]{1,16}|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|[TF*?])|(\S)"""
)
_NOT_PLAIN = re.compile(r"[^-0-9., ]")
_LARGEST = 1e20
_ORDERS = {"!": 0, "'": 1, '"': 2}


@dataclass(slots=True)
class _Channel:
    """How a channel's next value is to be read, and the value and differences that it has reached."""

    order: int = 0
    value: float = math.nan
    speed: float = 0.0
    acceleration: float = 0.0

    def step(self, word: str) -> float:
        given = (self.value, self.speed, self.acceleration)[self.order] if word == "*" else _number(word)
        if self.order == 0:
            speed = 0.0 if math.isnan(self.value) else given - self.value
        else:
            speed = given if self.order == 1 else self.speed + given
        self.value = self.value + speed if self.order else given
        self.speed, self.acceleration = speed, speed - self.speed
        return self.value

    def integrate(self, given: Floats) -> Floats:
        """As `step` on each number would, without moving on."""
        for start in (self.speed, self.value)[2 - self.order :]:
            given = np.cumsum(np.r_[start, given])[1:]
        return given


def parse_trace(text: str, channels: int, what: str = "The trace") -> Floats:
    """(points, channels), NaN where a value is unknown or missing. Values past the last channel are dropped."""
    points = [point for point in " ".join(text.split()).split(",") if point and point != " "]
    state = [_Channel() for _ in range(channels)]
    # Producers give prefixes in the first three points at most, and plain numbers can be read in bulk.
    head = 3 if _NOT_PLAIN.search(",".join(points[:3])) else 0
    table = np.empty((len(points), channels))
    _parse_fully(points[:head], 0, state, table, what)
    if not _parse_plainly(points[head:], state, table[head:]):
        _parse_fully(points[head:], head, state, table, what)
    return table


def _parse_plainly(points: list[str], state: list[_Channel], table: Floats) -> bool:
    """Fills the table, or returns False if the points need the full grammar or have a fault for it to name."""
    text = ",".join(points)
    if not points or _NOT_PLAIN.search(text):
        return False
    try:
        given = np.loadtxt(text.replace("-", " -").split(","), usecols=range(len(state)), ndmin=2)
    except ValueError:
        return False
    if not (np.abs(given) <= _LARGEST).all():
        return False
    for column, channel in enumerate(state):
        table[:, column] = channel.integrate(given[:, column])
    return bool((np.abs(table) <= _LARGEST).all())


def _parse_fully(points: list[str], first: int, state: list[_Channel], table: Floats, what: str) -> None:
    for row, point in enumerate(points, first):
        values = [math.nan] * len(state)
        for column, (channel, match) in enumerate(zip(state, _VALUE.finditer(point), strict=False)):
            prefix, word, stray = match.groups()
            if stray:
                raise InkError(f"{what} has {point.strip()[:40]!a} as its point {row}, which is not made of numbers.")
            if prefix:
                channel.order = _ORDERS[prefix]
            if word == "?":
                continue
            if channel.order and math.isnan(channel.value):
                raise InkError(f"{what} gives a difference at point {row}, with no value before it.")
            values[column] = channel.step(word)
            if abs(channel.value) > _LARGEST:
                raise InkError(f"{what} has a number that is too large at point {row}.")
        table[row] = values


def _number(word: str) -> float:
    if word in "TF":
        return float(word == "T")
    word = word.replace(" ", "")
    return float(int(word.replace("#", ""), 16)) if "#" in word else float(word)
