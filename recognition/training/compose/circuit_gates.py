"""Gate ink for the circuit composer: borrowed from labelled drawings, or simulated. All of it faces right."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from recognition.domains.circuit.netlist import FAMILY, GATES, INVERTING
from recognition.domains.circuit.trace.facing import mismatch
from recognition.ink.document import Document
from recognition.ink.plane import Ink, Line, centre_and_size, centred, fractions, line_of, resampled, stretched
from recognition.training.compose.chance import happens, pick, scatter
from recognition.training.compose.hand import Hand

FILES = ("homework", "gate-study", "gate-sheets", "single-gates", "formulas")
WORST_MATCH = 0.115
"""A gate further than this from its standard outline has a wire in its strokes, or is mislabelled."""


class Gates:
    """The well-formed gates of labelled drawings, each scaled to a height of 1 round the origin."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.by_kind: dict[str, list[Ink]] = defaultdict(list)
        self.by_writer: dict[str, dict[str, list[Ink]]] = defaultdict(dict)
        for document in documents:
            for symbol in document.get("symbols", []):
                kind = symbol["kind"]
                if kind in GATES and (
                    ink := _upright([line_of(document["strokes"][i]) for i in symbol["strokes"]], kind)
                ):
                    self.by_kind[kind].append(ink)
                    self.by_writer[document.get("writer", "")].setdefault(kind, []).append(ink)
        self.writers = sorted(self.by_writer)


def _upright(ink: Ink, kind: str) -> Ink | None:
    size = centre_and_size(ink)[1] if ink else 0j
    if not 0.4 * size.imag < size.real < 2.8 * size.imag:
        return None
    ink = centred(ink, scale=1 / size.imag)
    costs = mismatch(
        np.concatenate([resampled(line, 2 + int(12 * abs(np.diff(line)).sum())) for line in ink]),
        FAMILY[kind],
        kind in INVERTING,
    )
    if costs[0] > min(WORST_MATCH, costs.min() + 0.015):
        return None
    return [line if len(line) <= 40 else line[np.rint(fractions(40) * (len(line) - 1)).astype(int)] for line in ink]


def _curve(*controls: complex) -> Line:
    a, b, c, d = controls
    t = fractions(14)
    return (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d


class GateHand:
    """One writer's way with gates."""

    def __init__(self, hand: Hand, gates: Gates | None) -> None:
        rng = hand.rng
        self.hand, self.gates = hand, gates if gates and gates.writers and rng.random() < 0.9 else None
        self.own = self.gates.by_writer[pick(rng, self.gates.writers)] if self.gates else {}
        careful = hand.mess < 0.5
        self.length = 1.15 if careful else rng.uniform(0.75, 1.4)
        self.hollow = 0.28 if careful else rng.uniform(0.2, 0.4)
        self.bubble = 0.27 if careful else rng.uniform(0.18, 0.38)
        self.pointed = careful or rng.random() < 0.7
        self.split_front = self.pointed and rng.random() < 0.5
        self.buffers = 0.0
        """The chance that a triangle has no bubble. It is a `not` all the same, whose meaning others must doubt."""
        self.one_stroke = not careful and rng.random() < 0.3

    def draw(self, kind: str, height: float) -> Ink:
        """A gate round the origin."""
        samples = self.own.get(kind) or (self.gates.by_kind.get(kind) if self.gates else None)
        if kind == "not" and happens(self.hand.rng, self.buffers):
            return centred(self._simulated(kind, 1.3 * height)[:-1])
        if not samples:
            return centred(self._simulated(kind, height))
        ink = pick(self.hand.rng, samples)
        squeeze = min(self.hand.rng.uniform(0.9, 1.1), 2 / centre_and_size(ink)[1].real)
        return [stretched(line, complex(squeeze, 1) * height) for line in ink]

    def _simulated(self, kind: str, height: float) -> Ink:
        hand, family = self.hand, FAMILY[kind]
        length = self.length * (1 + 0.06 * hand.mess * hand.rng.normal())
        top, bottom, tip = (point + scatter(hand.rng, 0.03 * hand.mess) for point in (-0.5j, 0.5j, length))

        def hollow(shift: float) -> Line:
            return _curve(top, self.hollow - 0.2j, self.hollow + 0.2j, bottom) + shift

        if family == "not":
            ink = hand.polyline(height * np.array([top, bottom, tip, top + scatter(hand.rng, 0.04)]), hand.lifts)
        else:
            if family == "and":
                back, lean, bulge = np.array([top, bottom]), 0.75, 0.4j
            else:
                back, lean, bulge = hollow(0), 0.45, (0.25 + 0.35j if self.pointed else 0.3j)
            upper = _curve(top, top + lean * length, tip - bulge, tip)
            lower = _curve(tip, tip - bulge.conjugate(), bottom + lean * length, bottom)
            front = [upper, lower[::-1]] if self.split_front and family != "and" else [np.concatenate([upper, lower])]
            paths = [back, *front]
            if family == "xor":
                paths.insert(pick(hand.rng, [0, 0, 1, len(paths)]), hollow(-hand.rng.uniform(0.17, 0.3)))
            ink = [hand.line(path * height) + scatter(hand.rng, 0.015 * height * hand.mess) for path in paths]
            if self.one_stroke and family != "xor" and len(ink) == 2:
                ink = [np.concatenate([ink[0][::-1], ink[1]])]
        if kind in INVERTING:
            across = self.bubble * height * (1.2 if family == "not" else 1)
            ink.append(
                hand.ring(across * (1 + 1j)) + tip * height + across * (0.5 + 0.1 * hand.mess * hand.rng.normal())
            )
        return [hand.hooked(line) for line in ink]
