"""Arrows, in all the ways that people put a head on a shaft."""

from dataclasses import dataclass

import numpy as np

from recognition.ink.plane import Ink, Line, fractions, resampled, travelled, turn, unit_vector
from recognition.training.compose.chance import log_uniform, scatter, weighted
from recognition.training.compose.hand import Hand
from recognition.training.compose.page import Mark

HEADS = {
    "borrowed": 24,
    "v": 14,
    "u": 10,
    "ticks": 8,
    "triangle": 5,
    "filled": 3,
    "borrowed barb": 14,
    "barb": 10,
    "closed barb": 3,
    "barb and tick": 5,
}
"""How common each head is. A barb is drawn without lifting the pen from the shaft."""


@dataclass(frozen=True)
class ArrowStyle:
    head: str = "v"
    size: float = 11
    spread: float = 0.55
    """Radians between the shaft and each side of the head."""
    fickle: float = 0
    """The chance that an arrow gets some other head."""
    detached: float = 0
    """How far the head may stand ahead of the shaft, in head sizes."""
    backwards: float = 0
    """The chance that a shaft is drawn from the head's end."""
    broken: float = 0
    """The chance that a shaft is drawn in two goes."""

    @classmethod
    def random(cls, rng: np.random.Generator, size: float) -> "ArrowStyle":
        return cls(
            head=weighted(rng, HEADS),
            size=size * log_uniform(rng, 0.55, 1.7),
            spread=rng.uniform(0.38, 0.85),
            fickle=weighted(rng, {0.03: 2, 0.3: 1}),
            detached=weighted(rng, {0.0: 5, 0.4: 3, 0.9: 1.5}),
            backwards=weighted(rng, {0.0: 5, 0.12: 4, 0.45: 1}),
            broken=weighted(rng, {0.0: 3, 0.1: 1}),
        )


def _head(style: str, spread: float, hand: Hand) -> Ink:
    """A head of size 1 whose tip is the origin, pointing along x."""
    rng = hand.rng
    if style.startswith("borrowed") and (borrowed := hand.head(barbed="barb" in style)):
        return borrowed
    side = 1 if rng.random() < 0.7 else -1
    left, right, tip = (
        -turn(side * spread) + scatter(rng, 0.13 * hand.mess),
        -turn(-side * spread) + scatter(rng, 0.13 * hand.mess),
        scatter(rng, 0.08 * hand.mess),
    )
    if style == "u":
        steps = fractions(9)
        return [(1 - steps) ** 2 * left + 2 * steps * (1 - steps) * (tip + 0.9) + steps**2 * right]
    zigzag = [left * 0.8, right * 0.75, left * 0.55, right * 0.45, left * 0.25, tip]
    corners: dict[str, list[list[complex]]] = {
        "ticks": [[0, left] if rng.random() < 0.5 else [left, 0], [tip, right] if rng.random() < 0.7 else [right, tip]],
        "triangle": [[left, tip, right, left + tip]],
        "filled": [[left, tip, right, *zigzag]],
        "barb": [[0, left, tip, right]],
        "borrowed barb": [[0, left, tip + 0.2, right]],
        "closed barb": [[0, left, right, tip]],
        "barb and tick": [[0, left], [tip, right]],
    }
    ink = []
    for stroke in corners.get(style, [[left, tip, right]]):
        line = np.interp(fractions(3 * len(stroke) - 2), fractions(len(stroke)), stroke).astype(complex)
        line[1:-1] += rng.normal(0, 0.025 * hand.mess, (len(line) - 2, 2)) @ [1, 1j]
        ink.append(line)
    return ink


def _shortened(line: Line, by: float) -> Line:
    distances = travelled(line)
    end = max(distances[-1] - by, 0.5 * distances[-1])
    return np.append(line[distances < end], np.interp(end, distances, line))


def arrow(hand: Hand, style: ArrowStyle, shaft: Ink, source: Mark | None, target: Mark) -> Mark:
    """Put a head on a shaft whose strokes run from tail to tip. With no source it is an initial arrow."""
    rng = hand.rng
    *shaft, last = shaft
    path = np.concatenate([*shaft, last])
    distances = travelled(path)
    size = min(style.size * log_uniform(rng, 0.8, 1.25), 0.55 * distances[-1])
    tip = path[-1]
    heading = unit_vector(tip - np.interp(distances[-1] - size, distances, path)) * turn(rng.normal(0, 0.1 * hand.mess))
    kind = weighted(rng, HEADS) if rng.random() < style.fickle else style.head
    head = [line * (size * heading) + tip for line in _head(kind, style.spread, hand)]

    if len(last) > 9 and rng.random() < style.broken:
        middle = int(len(last) * rng.uniform(0.3, 0.7))
        shaft.append(last[: middle + 1 + rng.integers(2)])
        last = last[middle:] + scatter(rng, 0.8) * (1 - fractions(len(last) - middle))
    if "barb" in kind:
        shaft.append(np.concatenate([last, head.pop(0)[1:]]))
    else:
        short = 0.8 if kind in ("triangle", "filled") and rng.random() < 0.6 else style.detached * rng.random()
        shaft.append(_shortened(last, short * size) if short else last)
        shaft = [line[::-1] if rng.random() < style.backwards else line for line in shaft]
    return Mark(
        "arrow" if source else "initial_arrow",
        [hand.hooked(line) for line in shaft + head],
        afterthoughts=len(head),
        source=source,
        target=target,
        path=resampled(path, 16),
    )


def beside(path: Line, fraction: float, side: int) -> tuple[complex, complex]:
    """A point of an evenly spaced path, and the direction away from it: side 1 is the traveller's left."""
    index = min(max(fraction, 0), 0.999) * (len(path) - 1)
    step = path[int(index) + 1] - path[int(index)]
    return path[int(index)] + step * (index % 1), unit_vector(step) * -1j * side
