"""Which component a box, a multiplexer or an unusual triangle is, from what the tracer finds round it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, cast

from recognition.domains.circuit.netlist import Gate
from recognition.ink.document import Document, Question, Symbol
from recognition.ink.plane import Line, centre_and_size

Side = Literal["left", "top", "right", "bottom"]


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


@dataclass(frozen=True)
class Identity:
    drives: Sequence[bool]
    """For each lead, whether it is an output."""
    gates: Callable[[list[str], Callable[[], str]], list[Gate]]
    """Its entries in the netlist, given each lead's net and a maker of new nets."""
    labels: Sequence[str] = ()
    """The ids of the labels that are its own, and so name no wire."""
    problems: Sequence[str] = ()
    """Each is shown at the component, and holds back all that it drives."""
    doubts: Sequence[Question] = ()
    questions: Sequence[Question] = ()


def identify(sighting: Sighting, sketch: Document) -> Identity:
    if sighting.symbol["kind"] == "not" and len(sighting.leads) == 2:
        facing, ink = sighting.facing, sighting.ink[0]
        centre, size = centre_and_size([ink / facing])
        place = {"at": centre * facing, "facing": facing, "size": size}
        drawn = {"symbol": sighting.symbol["id"], "kind": "not"} | {k: [v.real, v.imag] for k, v in place.items()}
        return Identity([False, True], lambda nets, _: [cast(Gate, drawn | {"inputs": nets[:1], "output": nets[1]})])
    drives = [lead.side == "right" for lead in sighting.leads]
    return Identity(drives, lambda nets, new_net: [], problems=["This is not a known component."])
