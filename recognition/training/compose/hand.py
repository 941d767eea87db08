"""A hand: one writer's habits, for one drawing. This one is simulated; pool.py has one that borrows real ink.

Sizes are like pixels on a screen: a node is some 50 to 200 across.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, Protocol

import numpy as np

from recognition.ink.geometry import Floats
from recognition.ink.plane import Ink, Line, centred, fractions, resampled, stretched, travelled, turn
from recognition.training.compose import alphabet
from recognition.training.compose.chance import log_uniform, pick, scatter, weighted

Tool = Literal["pen", "mouse"]

SUBSCRIPT = "\v"
"""In text to be written, lowers and shrinks the character after it."""

_WAVES = np.arange(1, 9)
_SINES = np.sin(np.pi * np.outer(fractions(48), _WAVES))


class Hand:
    """`mess` scales every error of the hand: 0.3 is careful and 1.7 hasty. Without it, it is random."""

    def __init__(self, rng: np.random.Generator, tool: Tool = "pen", mess: float | None = None) -> None:
        self.rng = rng
        self.tool = tool
        self.mess = log_uniform(rng, 0.7 if tool == "mouse" else 0.5, 1.7) if mess is None else mess
        self.slant = rng.normal(0.05, 0.1 * self.mess)
        self.letter_width = rng.uniform(0.85, 1.25)
        self.letter_gap = rng.uniform(0.1, 0.3)
        self.clockwise = rng.random() < 0.3
        self.round_ends = rng.random() < 0.5
        self.lifts = weighted(rng, {0.0: 6 if tool == "mouse" else 2, 0.4: 2, 0.7: 2, 1.0: 2})
        """The chance of lifting the pen at a corner."""
        self.hooks = self.mess * rng.random() * (tool == "pen" and self.mess > 0.7)
        """The chance of a flick where the pen lands or lifts."""
        self.blunt = rng.uniform(0, 0.3) * (self.mess > 0.7)
        """How much of a corner is cut when the pen goes round it."""
        self.overshoot = 0.0
        """Radians by which a ring may run on past its start, beyond what `mess` gives."""
        self.round_zeros = False
        self._forms: dict[str, Ink] = {}

    def glyph(self, character: str) -> Ink:
        """A character whose left is at x = 0, on a line where capitals run from y = 0 to 1."""
        if character not in self._forms:
            forms = alphabet.forms(character)
            self._forms[character] = pick(self.rng, forms) if self.rng.random() < self.mess - 0.4 else forms[0]
        a, b, c, d = self.rng.random(4) * 2 * np.pi
        sway = self.mess * (0.04 if self.tool == "mouse" else 0.025)
        across, down = sway * turn(a), sway * turn(b)
        return [
            line + across * np.sin(6 * line.imag + c) + down * np.sin(7 * line.real + d)
            for line in self._forms[character]
        ]

    def _round_zero(self) -> Ink:
        """As wide as it is tall, or wider, so that only its size and place tell it from a state."""
        size = self.rng.uniform(0.6, 0.95) * complex(self.rng.uniform(0.85, 1.3), 1)
        return [self.ring(size) + size.real / 2 + 1j * (1 - size.imag / 2)]

    def write(self, text: str, height: float, careful: bool = False) -> Ink:
        """Lines of text centred on the origin, with capitals `height` high. A `careful` zero is never round."""
        ink: Ink = []
        for row, words in enumerate(text.split("\n")):
            written: Ink = []
            x, lowered = 0.0, False
            for character, (size, rise, gap) in zip(words, self.rng.normal(size=(len(words), 3)).tolist(), strict=True):
                if character == " ":
                    x += 0.5
                elif character != SUBSCRIPT:
                    is_round = character == "0" and self.round_zeros and not careful
                    glyph = self._round_zero() if is_round else self.glyph(character)
                    scale = (0.62 if lowered else 1) * (1 + 0.06 * self.mess * size)
                    at = complex(x, 1 - scale + 0.35 * lowered + 0.035 * self.mess * rise)
                    written += [line * scale + at for line in glyph]
                    x += scale * max(line.real.max() for line in glyph) + self.letter_gap + 0.04 * self.mess * gap
                lowered = character == SUBSCRIPT
            ink += [line + complex(-x / 2, 1.65 * row) for line in written]
        leaning = [line.real * self.letter_width + line.imag * (1j - self.slant) for line in ink]
        return centred(leaning, scale=height * turn(self.rng.normal(0, 0.025 * self.mess)))

    def phrase(self, text: str, height: float) -> tuple[str, Ink]:
        """Like `write`, for a label whose wording does not matter: a hand may write something else as long."""
        return text, self.write(text, height)

    def wobble(self) -> Line:
        """How a line of length 1 along the x axis strays: 48 offsets, 0 at both ends."""
        falloff = 1.0 if self.tool == "mouse" else 1.6
        strays: Floats = _SINES @ (self.rng.normal(size=len(_WAVES)) / _WAVES**falloff)
        return strays.astype(complex) * (1j * self.mess * (0.018 if self.tool == "mouse" else 0.014))

    def line(self, path: Line) -> Line:
        """A straight or smoothly curved path, as this hand follows it."""
        length = travelled(path)[-1]
        count = int(min(40, 6 + length / 9 + len(path) / 3))
        line = resampled(path, count)
        heading = np.empty_like(line)
        heading[:-1] = line[1:] - line[:-1]
        heading[-1] = heading[-2]
        # Long lines stray less for their length, since the eye corrects them.
        reach = length / (1 + length / 500)
        strays = np.interp(fractions(count), fractions(48), self.wobble())
        return line + strays * reach * heading / (abs(heading) + 1e-9)

    def polyline(self, corners: Line, lifts: float = 0) -> Ink:
        """Straight legs between corners, with the pen lifted at each by the chance `lifts`."""
        ink: Ink = []
        for start, end in pairwise(corners):
            if ink and self.rng.random() >= lifts:
                before, after = ink[-1], self.line(np.array([start, end]))
                corner = start + self.blunt * (before[-2] + after[1] - 2 * start)
                ink[-1] = np.concatenate([before[:-1], [corner], after[1:]])
                continue
            miss = min(2.0, 0.04 * abs(end - start)) * self.mess if ink else 0
            ink.append(self.line(np.array([start + scatter(self.rng, miss), end])))
        return ink

    def hooked(self, line: Line) -> Line:
        """The stroke, perhaps with a flick at either end."""
        start, end = ([line[i] + scatter(self.rng, 1.5)] if self.rng.random() < self.hooks / 2 else [] for i in (0, -1))
        return np.concatenate([start, line, end]) if start or end else line

    def ring(self, size: complex, squareness: float = 2) -> Line:
        """An ellipse in one stroke, round the origin. A higher `squareness` fills out its corners."""
        rng, steps = self.rng, fractions(36)
        sweep = 2 * np.pi + np.clip(rng.normal(0.2, 0.3 * self.mess), -0.45, 1.3)
        if self.overshoot:
            sweep += self.overshoot * rng.uniform(-0.25, 1)
        angles = rng.normal(-1.7, 0.8) + steps * (sweep if self.clockwise else -sweep)
        radius = (abs(np.cos(angles)) ** squareness + abs(np.sin(angles)) ** squareness) ** (-1 / squareness)
        radius += (steps - 0.5) * rng.normal(0, 0.08 * self.mess)
        for lobes in (2, 3, 5) if self.tool == "mouse" else (2, 3):
            radius += rng.normal(0, 0.08 * self.mess / lobes) * np.sin(lobes * angles + rng.uniform(0, 7))
        return stretched(radius * np.exp(1j * angles), size / 2)

    def outline(self, kind: str, size: complex) -> Ink:
        """A flowchart node or a `circle` round the origin. `size` is width + i·height."""
        rng = self.rng
        if kind in ("circle", "connection"):
            return [self.ring(size)]
        if kind == "terminator":
            return [self._stadium(size) if self.round_ends and size.real > 1.4 * size.imag else self.ring(size, 2.3)]
        lean = min(0.5, rng.uniform(0.35, 0.8) * size.imag / size.real * 2) if kind == "data" else 0
        shape = [-1j, -1, 1j, 1] if kind == "decision" else [-1 - 1j + lean, -1 + 1j, 1 + 1j - lean, 1 - 1j]
        return self.polygon(stretched(np.array(shape), size / 2), min(size.real, size.imag))

    def polygon(self, corners: Line, size: float) -> Ink:
        """A closed outline through corners that are listed anticlockwise. `size` is its shorter side."""
        rng, miss, count = self.rng, 0.028 * self.mess * size, len(corners) + 1
        corners = np.roll(corners[::-1], 1) if self.clockwise else corners
        corners = np.roll(corners, weighted(rng, {0: 7, 1: 1.5, 2: 0.5, 3: 1}))
        corners = np.append(corners, corners[0]) + rng.normal(0, miss, count) + 1j * rng.normal(0, miss, count)
        ink = self.polyline(corners, self.lifts)
        if len(ink) > 1:
            # Sides drawn apart mostly run rightwards and downwards, whichever way round the first went.
            ink = [line[::-1] if ((line[-1] - line[0]) * (1 - 1j)).real < 0 else line for line in ink]
        return [self.hooked(line) for line in ink]

    def _stadium(self, size: complex) -> Line:
        radius = size.imag / 2
        half = size.real / 2 - radius
        cap = radius * np.exp(-1j * np.pi * (0.5 + fractions(9))) - half
        start = self.rng.uniform(-1, 0.6) * half
        end = start - self.rng.normal(0.1, 0.2) * radius
        path = np.concatenate([[start - 1j * radius], cap, -cap, [end - 1j * radius + scatter(self.rng, self.mess)]])
        return self.line(path.conj() * -1 if self.clockwise else path)

    def head(self, barbed: bool) -> Ink | None:
        """A borrowed arrowhead of size 1 for a shaft that ends at the origin heading along x, if there is one.

        A `barbed` one continues the shaft's own stroke.
        """
        return None


class Source(Protocol):
    """Where a composer gets its ink: a `Pool` or `Simulated`."""

    def hand(self, rng: np.random.Generator) -> Hand: ...


@dataclass(frozen=True)
class Simulated:
    """The source that needs no corpus."""

    tool: Tool = "pen"
    mess: float | None = None

    def hand(self, rng: np.random.Generator) -> Hand:
        return Hand(rng, self.tool, self.mess)
