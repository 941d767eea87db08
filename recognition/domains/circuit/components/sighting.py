"""A component as the tracer finds it, before anything is known of what it is."""

from collections.abc import Sequence
from dataclasses import dataclass

from recognition.domains.circuit.netlist import Side
from recognition.ink.document import Symbol
from recognition.ink.plane import Line


@dataclass(frozen=True)
class Lead:
    """A wire that meets a component. `along` runs from 0 to 1, rightwards or downwards on the page."""

    side: Side
    along: float
    place: complex
    bubble: bool = False
    wedge: bool = False
    label: Symbol | None = None
    """The nearest, inside the outline or just outside it. No two leads have the same."""
    label_inside: bool = False
    overbar: bool = False
    """Whether a stroke lies over its label."""
    pin: str | None = None
    """The pin that a placed wire names."""
    driven: bool | None = None
    """True if its wire is known to have another source, and False if it is known to have none."""
    name: Symbol | None = None
    """The label at its wire's far end."""


@dataclass(frozen=True)
class Sighting:
    """A component as it was drawn. Places are in the ink's coordinates."""

    symbol: Symbol
    ink: Sequence[Line]
    leads: Sequence[Lead]
    captions: Sequence[Symbol]
    """The labels in it, then those close beside it, that are no lead's."""
    wedges: Sequence[tuple[Side, float]] = ()
    """Clock wedges with no wire."""
    facing: complex = 1 + 0j
    """Where a triangle points, or else the way that the drawing flows."""
