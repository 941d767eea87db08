"""Puts a circuit's parts on a page in one hand. Circuits are laid out flowing right, and turned at the end."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from recognition.domains.circuit.netlist import BUBBLE, PIN, WIRE
from recognition.ink.document import TEXT
from recognition.ink.plane import Ink, Line, centre_and_size, centred, fractions, resampled, travelled, unit_vector
from recognition.training.compose.chance import log_uniform, scatter, weighted
from recognition.training.compose.circuit_gates import GateHand, Gates
from recognition.training.compose.circuit_plans import plain
from recognition.training.compose.hand import Hand
from recognition.training.compose.outlines import rounded
from recognition.training.compose.page import Mark, Page


@dataclass(frozen=True)
class Style:
    """The defaults are a textbook's. `size` is a gate's height in pixels, and the floats after `text` are chances."""

    size: float = 70
    flow: complex = 1
    inputs: str = "side"
    """`side`, `rails`, or `repeated`: a name is written wherever it is needed."""
    text: float = 0.45
    boxed: bool = False
    dots: float = 1
    hops: float = 0
    curves: float = 0
    breaks: float = 0
    backwards: float = 0
    crowded: bool = False
    """Whether gates may touch the one that feeds them, or the one beside them."""

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Style":
        return cls(
            size=log_uniform(rng, 42, 85),
            flow=weighted(rng, {1: 8, 1j: 1, -1j: 0.5, -1: 0.5}),
            inputs=weighted(rng, {"side": 4, "rails": 4, "repeated": 1.5}),
            text=log_uniform(rng, 0.35, 0.85),
            boxed=rng.random() < 0.17,
            dots=weighted(rng, {0.0: 5, 0.6: 1, 1.0: 3}),
            hops=weighted(rng, {0.0: 8, 0.95: 2}),
            curves=weighted(rng, {0.0: 6, 0.8: 3}),
            breaks=weighted(rng, {0.0: 5, 0.12: 4, 0.3: 1}),
            backwards=weighted(rng, {0.05: 6, 0.4: 3}),
        )


@dataclass
class Body:
    """A gate's ink, not yet placed."""

    kind: str
    ink: Ink

    def __post_init__(self) -> None:
        self.size = centre_and_size(self.ink)[1]
        self._points = np.concatenate([resampled(line, 24) for line in self.ink])
        nose = self._points[self._points.real > self._points.real.max() - 0.06 * self.size.real]
        self.tip = complex(self.size.real / 2, nose.imag.mean())

    def back(self, y: float) -> complex:
        return complex(
            (self._points.real + 3 * np.maximum(abs(self._points.imag - y) - 0.08 * self.size.imag, 0)).min(), y
        )


class Sheet:
    """Each mark gets a time, which puts it in drawing order."""

    def __init__(self, hand: Hand, style: Style, gates: Gates | None) -> None:
        self.hand, self.rng, self.style, self.size = hand, hand.rng, style, style.size
        self.gate_hand = GateHand(hand, gates)
        self.marks: list[tuple[float, Mark]] = []
        self._wires: dict[int, list[Line]] = {}
        self._lifts = hand.lifts * self.rng.random()
        self._pointed = self.rng.random() < 0.7
        self._dot_size = self.size * self.rng.uniform(0.04, 0.085)

    def body(self, kind: str, inputs: int) -> Body:
        height = 0.62 if kind == "not" else 1 + 0.22 * (inputs - 2)
        return Body(
            kind, self.gate_hand.draw(kind, self.size * height * np.exp(self.rng.normal(0, 0.09 * self.hand.mess)))
        )

    def put(self, time: float, kind: str, ink: Ink) -> Mark:
        self.marks.append((time, Mark(kind, ink)))
        return self.marks[-1][1]

    def bubble(self, time: float, touching: complex) -> complex:
        """A bubble just left of a point. Returns its left side."""
        across = self.size * self.rng.uniform(0.18, 0.27)
        self.put(time, BUBBLE, [self.hand.ring(across * (1 + 1j)) + touching - across / 2])
        return touching - across

    def lettering(self, name: str) -> tuple[Ink, complex]:
        """A name that will be upright once the sheet is turned, and the room it needs, with its box if any."""
        ink = [line / self.style.flow for line in self.hand.write(name, self.style.text * self.size)]
        return ink, centre_and_size(ink)[1] + self.style.boxed * self.size * (0.55 + 0.36j)

    def name(self, time: float, name: str, lettering: tuple[Ink, complex], end: complex, away: complex) -> None:
        """Write a port's name beyond a wire's end."""
        ink, room = lettering
        gap = self.size * (0.02 if self.style.boxed else self.rng.uniform(0.1, 0.35))
        at = end + away * (gap + (room.real if away.real else room.imag) / 2) + scatter(self.rng, 0.02 * self.size)
        pin = None
        if self.style.boxed:
            x, y = room.real / 2, room.imag / 2
            point = 0.22 * self.size * self._pointed
            front = [complex(x - point, y), x, complex(x - point, -y)] if point else [complex(x, y), complex(x, -y)]
            outline = np.array([complex(-x, -y), complex(-x, y), *front, complex(-x, -y)])
            outline += [scatter(self.rng, 0.02 * self.size * self.hand.mess) for _ in outline]
            pin = self.put(
                time + self.rng.choice([-1e-4, 1e-4], p=[0.8, 0.2]),
                PIN,
                self.hand.polyline(outline + at, self.hand.lifts),
            )
            at -= point / 3
        label = self.put(time, TEXT, centred(ink, at))
        label.text, label.owner = plain(name), pin

    def tap(self, time: float, net: int, near: complex, dotted: bool = True) -> complex:
        """The point of a net's ink at which a branch should start."""
        points = np.concatenate([resampled(line, 2 + int(travelled(line)[-1] / 2)) for line in self._wires[net]])
        place = complex(points[abs(points - near).argmin()])
        if dotted and self.rng.random() < self.style.dots:
            steps = fractions(22)
            spiral = self._dot_size * (1 - 0.8 * steps) * np.exp(2j * np.pi * self.rng.uniform(1.5, 3.5) * steps)
            self.put(
                time + self.rng.choice([-1e-4, 1e-3]), WIRE, [spiral + place + scatter(self.rng, 0.012 * self.size)]
            )
        return place

    def wire(self, time: float, net: int, corners: list[complex], crossed: list[float] | None = None) -> None:
        """`crossed` has the x of each foreign upright that the last run crosses."""
        rng, hand = self.rng, self.hand
        corners = [corners[0], *(b for a, b in pairwise(corners) if abs(b - a) > 0.06 * self.size)]
        if len(corners) < 2:
            return
        for end, inner in ((0, 1), (-1, -2)):
            heading = unit_vector(corners[end] - corners[inner])
            corners[end] += heading * self.size * hand.mess * complex(rng.normal(-0.01, 0.04), rng.normal(0, 0.008))
        path = np.array(corners)
        if len(path) > 2 and rng.random() < self.style.curves:
            ink = [hand.line(rounded(path, 0.4 * self.size, 6))]
        else:
            ink = hand.polyline(path, self._lifts)
        if crossed and rng.random() < self.style.hops:
            ink[-1] = _hopping(ink[-1], crossed, path[-1].imag, 0.13 * self.size)
        self._wires.setdefault(net, []).extend(ink)
        if travelled(ink[-1])[-1] > 1.5 * self.size and rng.random() < self.style.breaks:
            line, place = resampled(ink.pop(), 40), int(rng.integers(10, 30))
            ink += [line[: place + 1], line[place - int(rng.integers(2)) :] + scatter(rng, 0.015 * self.size)]
        step = -1 if rng.random() < self.style.backwards else 1
        for line in ink[::step]:
            self.put(time, WIRE, [hand.hooked(line[::step])])

    def page(self) -> Page:
        page = Page("circuit", self.hand)
        for _, mark in sorted(self.marks, key=lambda timed: timed[0]):
            mark.ink = [line * self.style.flow for line in mark.ink]
            page.add(mark)
        return page


def _hopping(line: Line, crossed: list[float], y: float, radius: float) -> Line:
    line = resampled(line, 2 + int(travelled(line)[-1] / 2.5))
    nearest = abs(line.real[:, None] - np.array(crossed)).min(1)
    return line - 1j * np.sqrt(np.maximum(radius**2 - nearest**2, 0)) * (abs(line.imag - y) < 2 * radius)
