"""A drawing being composed: its symbols, where there is room for more, and the finished document."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from recognition.ink.document import TEXT, Document, Symbol
from recognition.ink.geometry import Floats, stroke_of
from recognition.ink.plane import Ink, Line, centre_and_size, resampled, stretched, to_points, travelled, turn
from recognition.training.compose.chance import log_uniform
from recognition.training.compose.hand import Hand

_PATCH = (np.linspace(-0.5, 0.5, 9) + 1j * np.linspace(-0.5, 0.5, 5)[:, None]).ravel()


@dataclass(eq=False)
class Mark:
    """A symbol. The last `afterthoughts` of its strokes (a head, a second ring) may be drawn at another time."""

    kind: str
    ink: Ink
    afterthoughts: int = 0
    text: str | None = None
    owner: "Mark | None" = None
    source: "Mark | None" = None
    target: "Mark | None" = None
    path: Line | None = None
    heads: int = 1
    dashed: bool = False


Order = list[tuple[Mark, int]]
"""Every stroke, as its symbol and its index there, in drawing order."""


class Page:
    def __init__(self, domain: str, hand: Hand) -> None:
        self.domain = domain
        self.hand = hand
        self.marks: list[Mark] = []
        self._dots = np.zeros(0, dtype=complex)
        self._spans: dict[Mark, slice] = {}

    def add(self, mark: Mark, outside: bool = False) -> Mark:
        """`outside` is for a node's label that its outline does not hold."""
        self.marks.append(mark)
        if mark.kind != TEXT:
            dots = [resampled(line, 3 + int(travelled(line)[-1] / 8)) for line in mark.ink]
        elif mark.owner is None or mark.owner.target is not None or outside:
            # Writing claims a margin, or two labels side by side would read as one.
            middle, size = centre_and_size(mark.ink)
            dots = [middle + stretched(_PATCH, size + min(size.imag, 25) * (0.9 + 0.5j))]
        else:
            return mark  # A node's outline already stands in for its label.
        first = len(self._dots)
        self._dots = np.concatenate([self._dots, *dots])
        self._spans[mark] = slice(first, len(self._dots))
        return mark

    def extent(self) -> tuple[complex, complex]:
        return centre_and_size([self._dots])

    def _distances(self, at: complex, size: complex) -> Floats:
        x = np.maximum(abs(self._dots.real - at.real) - size.real / 2, 0)
        y = np.maximum(abs(self._dots.imag - at.imag) - size.imag / 2, 0)
        return np.sqrt(x * x + y * y)

    def room(self, at: complex, size: complex, but: Mark | None = None) -> float:
        """How far a box is from the ink of every symbol but one."""
        distances = self._distances(at, size)
        if but is not None:
            distances[self._spans[but]] = np.inf
        return float(distances.min())

    def label(self, owner: Mark, text: str, ink: Ink, places: Iterable[tuple[complex, complex]], gap: float) -> None:
        """Write beside an arrow, at the first place that is plainly nearer to it than to anything else.

        A place is a point of the shaft and a direction away from it. Failing all, the roomiest is taken,
        unless it is nearer to other ink: no reader could tell whose that label was, so it is left out.
        """
        _, size = centre_and_size(ink)
        best, most = 0j, -np.inf
        for point, away in places:
            at = point + away * (gap + (abs(away.real) * size.real + abs(away.imag) * size.imag) / 2)
            own = self._distances(at, size)[self._spans[owner]].min()
            lead = self.room(at, size, but=owner) - max(own, gap) - 100 * (own < 0.3 * gap)
            if lead > most:
                best, most = at, lead
            if lead > 0.5 * gap + 3:
                break
        if most > -0.3 * gap:
            self.add(Mark(TEXT, [line + best for line in ink], text=text, owner=owner), outside=True)

    def document(self, order: Order, thinning: float = 0) -> Document:
        """The strokes as a device would report them, with their truth."""
        hand = self.hand
        tilt = turn(hand.rng.normal(0, 0.015 * hand.mess)) if hand.tool == "pen" else 1
        middle, size = self.extent()
        shift = size / 2 + 40 + 40j - middle * tilt
        lines = [mark.ink[index] for mark, index in order]
        if thinning:
            lines = _thinned(lines, thinning)
        points = np.concatenate(lines) * tilt + shift
        if hand.tool == "mouse":
            points = np.round(points + hand.rng.normal(0, 0.3 * hand.mess, (len(points), 2)) @ [1, 1j])
        everything = stroke_of(to_points(points))
        ends = np.cumsum([len(line) for line in lines]).tolist()

        strokes: dict[Mark, list[int]] = {}
        for place, (mark, _) in enumerate(order):
            strokes.setdefault(mark, []).append(place)
        symbols: list[Symbol] = []
        for mark, places in strokes.items():
            symbol: Symbol = {"id": f"s{places[0]}", "kind": mark.kind, "strokes": places}
            if mark.text is not None:
                symbol["text"] = mark.text
            for key in ("owner", "source", "target"):
                if other := getattr(mark, key):
                    symbol[key] = f"s{strokes[other][0]}"
            if mark.path is not None:
                symbol["path"] = to_points(mark.path * tilt + shift).round(1).tolist()
            if mark.heads != 1:
                symbol["heads"] = mark.heads
            if mark.dashed:
                symbol["dashed"] = True
            symbols.append(symbol)
        return {
            "domain": self.domain,
            "strokes": [
                {"x": everything["x"][start:end], "y": everything["y"][start:end]}
                for start, end in zip([0, *ends], ends, strict=False)
            ],
            "symbols": symbols,
        }


def random_thinning(rng: np.random.Generator) -> float:
    return log_uniform(rng, 0.15, 0.6) if rng.random() < 0.4 else 0


def _thinned(lines: Ink, angle: float) -> Ink:
    """Keep a point for about every `angle` radians of turning, as programs that simplify strokes do."""
    points = np.concatenate(lines)
    ends = np.cumsum([len(line) for line in lines])
    steps = points[1:] - points[:-1]
    turned = np.cumsum(abs(np.angle(steps[1:] * steps[:-1].conj()))) // angle
    keep = np.concatenate([[True], np.diff(turned, prepend=0) > 0, [True]])
    keep[ends - 1] = keep[ends[:-1]] = True
    return [line[keep[end - len(line) : end]] for line, end in zip(lines, ends, strict=True)]
