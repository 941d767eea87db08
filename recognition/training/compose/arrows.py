"""Arrows, in all the ways that people put a head on a shaft."""

from dataclasses import dataclass, replace

import numpy as np

from recognition.ink.plane import Ink, Line, fractions, resampled, travelled, turn, unit_vector
from recognition.training.compose.chance import happens, log_uniform, scatter, weighted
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
HASTY_HEADS = {"bracket": 10, "lopsided": 4, "u": 3, "triangle": 4, "filled": 4, "shaded": 3, "hook": 1.5}
"""Heads that stand out in quick notes and on whiteboards. A bracket is a shallow `)`, and a hook is half a head."""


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
    headless: float = 0
    two_headed: float = 0
    dashed: float = 0
    """The chances of those kinds of line."""
    dash: float = 10
    """A dash's length in pixels."""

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

    def widened(self, rng: np.random.Generator, unusual: float) -> "ArrowStyle":
        """With hasty heads. `unusual` is the chance that the drawing has lines with no head or two."""
        style = replace(self, dash=log_uniform(rng, 5, 20))
        if rng.random() < 0.45:
            style = replace(style, head=weighted(rng, HASTY_HEADS), size=self.size * rng.uniform(1, 1.4))
            style = replace(style, detached=weighted(rng, {0.0: 2, 0.5: 2, 1.2: 2}), fickle=rng.uniform(0, 0.6))
        if rng.random() < unusual:
            style = replace(style, headless=weighted(rng, {0.0: 1, 0.25: 3, 0.9: 0.5}))
            style = replace(style, two_headed=weighted(rng, {0.0: 1, 0.25: 2}))
        return style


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
    if style == "bracket":
        steps, depth = 2 * fractions(9) - 1, rng.uniform(0.25, 0.8)
        bow = -depth * abs(steps) ** rng.uniform(1.5, 2.6) + 1j * side * (0.65 * steps + rng.normal(0, 0.13))
        return [bow * turn(rng.normal(0, 0.18)) + tip]
    if style == "lopsided":
        left, right = left * rng.uniform(0.35, 0.8), right * rng.uniform(1, 1.6) * turn(rng.normal(0, 0.25))
    zigzag = [left * 0.8, right * 0.75, left * 0.55, right * 0.45, left * 0.25, tip]
    corners: dict[str, list[list[complex]]] = {
        "ticks": [[0, left] if rng.random() < 0.5 else [left, 0], [tip, right] if rng.random() < 0.7 else [right, tip]],
        "triangle": [[left, tip, right, left + tip]],
        "filled": [[left, tip, right, *zigzag]],
        "shaded": [[left, tip, right, left + tip], zigzag],
        "hook": [[left, tip]],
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


def dashes(hand: Hand, path: Line, dash: float, most: int = 16) -> Ink:
    """A path as dashes about `dash` long, or longer where there would be more than `most`."""
    rng, distances = hand.rng, travelled(path)
    count = int(np.clip(distances[-1] / (1.7 * dash), 3, most))
    inked = rng.uniform(0.4, 0.72)
    step = distances[-1] / (count - 1 + inked)
    starts = step * (np.arange(count) + rng.normal(0, 0.05 * hand.mess, count))
    lengths = step * inked * np.exp(rng.normal(0, 0.12 * hand.mess, count))
    return [
        np.interp(start + length * fractions(5), distances, path)
        + scatter(rng, 0.4 * hand.mess)
        + scatter(rng, 0.04 * length * hand.mess) * fractions(5)
        for start, length in zip(starts, lengths, strict=True)
    ]


def _head_for(hand: Hand, style: ArrowStyle, path: Line, longest: float) -> tuple[str, float, Ink]:
    """The style, size and ink of a head at the end of a path, no larger than the share `longest` of it."""
    rng, distances = hand.rng, travelled(path)
    size = min(style.size * log_uniform(rng, 0.8, 1.25), longest * distances[-1])
    tip = path[-1]
    heading = unit_vector(tip - np.interp(distances[-1] - size, distances, path)) * turn(rng.normal(0, 0.1 * hand.mess))
    kind = weighted(rng, HEADS) if rng.random() < style.fickle else style.head
    return kind, size, [line * (size * heading) + tip for line in _head(kind, style.spread, hand)]


def headed(hand: Hand, style: ArrowStyle, shaft: Ink, longest: float = 0.55) -> tuple[Ink, Ink]:
    """A shaft whose strokes run from tail to tip, as it is drawn with a head, and that head's own strokes."""
    rng = hand.rng
    kind, size, head = _head_for(hand, style, np.concatenate(shaft), longest)
    *shaft, last = shaft
    if len(last) > 9 and rng.random() < style.broken:
        middle = int(len(last) * rng.uniform(0.3, 0.7))
        shaft.append(last[: middle + 1 + rng.integers(2)])
        last = last[middle:] + scatter(rng, 0.8) * (1 - fractions(len(last) - middle))
    if "barb" in kind:
        return [*shaft, np.concatenate([last, head[0][1:]])], head[1:]
    closed = kind in ("triangle", "filled", "shaded")
    short = 0.8 if closed and rng.random() < 0.6 else style.detached * rng.random()
    shaft.append(_shortened(last, short * size) if short else last)
    return [line[::-1] if rng.random() < style.backwards else line for line in shaft], head


def arrow(hand: Hand, style: ArrowStyle, shaft: Ink, source: Mark | None, target: Mark) -> Mark:
    """Make an arrow of a shaft whose strokes run from tail to tip. With no source it is an initial arrow."""
    rng, path = hand.rng, np.concatenate(shaft)
    heads = 0 if happens(rng, style.headless) else 2 if source and happens(rng, style.two_headed) else 1
    if dashed := travelled(path)[-1] > 2.5 * style.size and happens(rng, style.dashed):
        shaft = dashes(hand, path, style.dash)
    head: Ink = []
    if heads:
        shaft, head = headed(hand, style, shaft, 0.55 if heads == 1 else 0.3)
    if heads == 2:
        # The pen has left the tail by now, so its head is a stroke apart.
        apart = replace(style, head="v" if "barb" in style.head else style.head, fickle=0)
        head += _head_for(hand, apart, path[::-1], 0.3)[2]
    return Mark(
        "arrow" if source else "initial_arrow",
        [line if dashed else hand.hooked(line) for line in shaft + head],
        afterthoughts=len(head),
        source=source,
        target=target,
        path=resampled(path, 16),
        heads=heads,
        dashed=dashed,
    )


def beside(path: Line, fraction: float, side: int) -> tuple[complex, complex]:
    """A point of an evenly spaced path, and the direction away from it: side 1 is the traveller's left."""
    index = min(max(fraction, 0), 0.999) * (len(path) - 1)
    step = path[int(index) + 1] - path[int(index)]
    return path[int(index)] + step * (index % 1), unit_vector(step) * -1j * side
