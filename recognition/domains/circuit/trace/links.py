"""The ways in which a circuit's ink might be joined up, grouped into choices of which one each is taken.

A *node* is something that carries one signal. The pieces of wire come first, then the parts' outputs.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from recognition.domains.circuit.trace.parts import Part
from recognition.domains.circuit.trace.pieces import STEP, Piece
from recognition.ink.plane import Line

To = Literal["nothing", "wire", "input", "output", "name", "beside"]

TAIL = 12
"""The steps back from an end over which its wire is looked at."""


@dataclass(frozen=True)
class Link:
    """From a node, and from its `end` if it has one there, to a `target`.

    That is a piece for `wire`, a part for `input` and `output`, and a tag for `name` and `beside`.
    """

    to: To
    node: int
    end: int | None
    origin: complex
    target: int = -1
    place: complex = 0j
    gap: float = 0.0
    """A rough price, in gate sizes, by which only the likelier links are kept."""
    via: int | None = None
    """Which of a gate's input bubbles it goes through."""


@dataclass(frozen=True)
class Choice:
    """The first link is to nothing. `costs` are nats."""

    links: list[Link]
    costs: list[float]


class Ends:
    """Both ends of each piece, then each part's tip. `headings` point out of them."""

    def __init__(self, pieces: list[Piece], parts: list[Part]) -> None:
        back = np.arange(TAIL)
        tails = [line[np.minimum(back, len(line) - 1)] for piece in pieces for line in (piece.line, piece.line[::-1])]
        tails += [part.tip - STEP * back * part.facing for part in parts]
        self.tails: Line = np.array(tails, complex).reshape(-1, TAIL)
        self.places: Line = self.tails[:, 0]
        headings = [piece.end(side)[1] for piece in pieces for side in (0, 1)] + [part.facing for part in parts]
        self.headings: Line = np.array(headings, complex)
        self.first_tip = 2 * len(pieces)
        self.nodes = np.concatenate([np.arange(self.first_tip) // 2, len(pieces) + np.arange(len(parts))])

    def __len__(self) -> int:
        return len(self.places)
