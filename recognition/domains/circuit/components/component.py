"""What there is to know about a component that is drawn as a box or a trapezium with named pins."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Protocol

Store = Literal["flip_flop", "latch"]
Offset = tuple[int, int]


@dataclass(frozen=True)
class Terminal:
    """A pin. Places are in shares of the width and height, from the top left of a component that faces right."""

    name: str
    at: complex
    says: str
    """A regular expression for what is written at it, in lower case and without any sign of negation."""
    also: tuple[complex, ...] = ()
    """Other places where people draw it."""
    output: bool = False
    optional: bool = False
    """Whether it is usually left out."""
    unusual: float = 0.0
    """Nats against taking a wire for it, before any label is read."""
    edge: bool = False
    """Whether it is a clock, drawn with a wedge."""
    inverse: bool = False
    """Whether it is the inverse of another pin, so that a bar or a bubble only says which it is."""
    shown: str | None = None
    """What the tidy drawing writes at it, if not its name."""
    placeable: bool = True
    """Whether a placed symbol has it."""


class Logic(Protocol):
    """What a component builds its behaviour with. Signals are nets."""

    pins: Mapping[str, str]
    """The signal at each input that is wired, once any bubble has inverted it."""
    drawn: Mapping[str, str]
    """The same before the bubbles."""
    inverted: Sequence[str]
    stored: str
    """The bit that the component remembers."""

    def gate(self, kind: str, *inputs: str) -> str: ...

    def store(self, kind: Store, **pins: str | None) -> None:
        """Drives `stored`, from any of `data`, `clock`, `set`, `reset` and `forbidden`."""


@dataclass(frozen=True)
class Signals:
    """A component's inputs in Verilog."""

    pins: Mapping[str, str]
    """An expression for each that is wired, with any bubble."""
    register: str
    """A free name."""
    started: str | None
    """A condition that is false while a simulator finds the first values, if those could look like an edge."""


@dataclass(frozen=True)
class Verilog:
    outputs: Mapping[str, str]
    statements: Sequence[str] = ()


@dataclass(frozen=True)
class LogisimPart:
    """A part of Logisim's libraries. A wire is given as offsets from the part's place, and ends on a row of its own."""

    library: str
    name: str
    inputs: Sequence[tuple[str, Sequence[Offset]]]
    """Each net, and its wire."""
    outputs: Mapping[str, Sequence[Offset]]
    """By pin."""
    attributes: Mapping[str, str] = field(default_factory=dict)
    splitter: tuple[Offset, int] | None = None
    """The place and width of an input of several bits. Bit k is wired 20 left of it and 10·(k + 1) below."""


def select_wires(
    nets: Sequence[str], at: Offset
) -> tuple[list[tuple[str, Sequence[Offset]]], tuple[Offset, int] | None]:
    """A LogisimPart's inputs and splitter for a number, given its lowest bit first."""
    x, y = at
    if len(nets) == 1:
        return [(nets[0], [at, (x, y + 10)])], None
    return [(net, [(x - 20, y + 10 * (bit + 1))]) for bit, net in enumerate(nets)], (at, len(nets))


@dataclass(frozen=True)
class Component:
    name: str
    title: str
    terminals: tuple[Terminal, ...]
    caption: str
    """A regular expression for what is written on it, in lower case and without spaces or hyphens."""
    rarity: float
    """Nats against a box being this, before anything about it is seen. An unknown block has none."""
    behaviour: Callable[[Logic], Mapping[str, str]]
    """Builds it from gates, and returns the signal of each output."""
    verilog: Callable[[Signals], Verilog] | None = None
    logisim: Callable[[Logic], LogisimPart] | None = None
    """Where it has no form of its own, a format takes its gates."""
    shown: str = ""
    """What the tidy drawing writes in its middle."""
    taper: float = 0.0
    """How much of its height it loses on each side towards its outputs."""
    size: complex = 80 + 96j
    tone: str = "green"
    gate: str | None = None
    """The plain gate that it is another way to draw."""
    swaps: tuple[tuple[tuple[str, str], ...], ...] = ()
    """Each exchange of pins on which conventions differ. Unless labels tell, the user is asked."""

    @cached_property
    def by_name(self) -> dict[str, Terminal]:
        return {terminal.name: terminal for terminal in self.terminals}

    @cached_property
    def clocked(self) -> bool:
        return any(terminal.edge for terminal in self.terminals)


def spread(count: int) -> list[float]:
    """Even places along a side."""
    return [(rank + 0.5) / count for rank in range(count)]
