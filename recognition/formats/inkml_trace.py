"""The text of an InkML trace (section 3.2.1 of the W3C recommendation) as a table of numbers.

Commas separate points. A value needs no separator where its sign or prefix shows its start. The prefixes
`!`, `'` and `"` make a channel's values explicit, first differences or second differences, until another
prefix comes. `*` repeats what the channel last had, `?` is unknown, and `T` and `F` are booleans.
"""

import math
import re

import numpy as np

from recognition.ink.document import InkError
from recognition.ink.geometry import Floats

_VALUE = re.compile(
    r"""([!'"]?)\s?([-+]?\s?(?:\#[0-9A-Fa-f]{1,16}|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|[TF*?])|(\S)"""
)
_NOT_PLAIN = re.compile(r"[^-0-9., ]")
_ORDERS = {"!": 0, "'": 1, '"': 2}


def parse_trace(text: str, channels: int, what: str = "The trace") -> Floats:
    """(points, channels), NaN where a value is unknown or missing. Values past the last channel are dropped."""
    text = " ".join(text.split())
    points = [point for point in text.split(",") if point and point != " "]
    if not points:
        return np.empty((0, channels))
    if not _NOT_PLAIN.search(text):
        try:
            return np.loadtxt(points, usecols=range(channels), ndmin=2)
        except ValueError:
            pass  # Joined or missing values, which the full grammar allows.
    return _parse_fully(points, channels, what)


def _parse_fully(points: list[str], channels: int, what: str) -> Floats:
    table = np.full((len(points), channels), math.nan)
    orders = [0] * channels
    last, velocity, acceleration = [math.nan] * channels, [0.0] * channels, [0.0] * channels
    for row, point in enumerate(points):
        for channel, match in zip(range(channels), _VALUE.finditer(point), strict=False):
            prefix, word, stray = match.groups()
            if stray:
                raise InkError(f"{what} has {point.strip()[:40]!a} as its point {row}, which is not made of numbers.")
            if prefix:
                orders[channel] = _ORDERS[prefix]
            if word == "?":
                continue
            order = orders[channel]
            if order and math.isnan(last[channel]):
                raise InkError(f"{what} gives a difference at point {row}, with no value before it.")
            value = (last, velocity, acceleration)[order][channel] if word == "*" else _number(word)
            if order == 0:
                speed = 0.0 if math.isnan(last[channel]) else value - last[channel]
            else:
                speed = value if order == 1 else velocity[channel] + value
                value = last[channel] + speed
            acceleration[channel], velocity[channel], last[channel] = speed - velocity[channel], speed, value
            if math.isinf(value):
                raise InkError(f"{what} has a number that is too large at point {row}.")
            table[row, channel] = value
    return table


def _number(word: str) -> float:
    if word in "TF":
        return float(word == "T")
    word = word.replace(" ", "")
    return float(int(word.replace("#", ""), 16)) if "#" in word else float(word)
