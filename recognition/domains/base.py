"""What the pipeline needs to know about a kind of diagram."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from recognition.ink.document import OTHER, TEXT, Document, Scene, Symbol

Role = Literal["statement", "branch", "state", "transition", "port", "free"]
"""What a label is for, which sets the reader's prior."""


@dataclass(frozen=True)
class Domain:
    """A kind of diagram. A new one is a module that makes one of these, and training data.

    `role` gets a label's owner, if it has one. `interpret` adds the meaning and `problems` to a
    result whose symbols and labels are final. `draw` then makes its tidy drawing.
    """

    name: str
    nodes: tuple[str, ...]
    role: Callable[[Symbol | None], Role]
    interpret: Callable[[Document], None]
    draw: Callable[[Document], Scene]
    arrows: tuple[str, ...] = ()
    """Connectors with a head, which SKETRACK gives a `path`, a `source` and a `target`."""
    sourceless: tuple[str, ...] = ()
    """Those of the arrows that come from nowhere."""
    wires: tuple[str, ...] = ()
    """Connectors with no direction. Each stroke is a symbol, and `interpret` joins them."""
    labelled: tuple[str, ...] = ()
    """The kinds that may own a label."""
    loops: bool = False
    """Whether an arrow commonly returns to its own source."""
    local: bool = False
    """Whether `draw` needs nothing from `interpret`, so that each island of a board can be drawn alone."""

    @property
    def kinds(self) -> tuple[str, ...]:
        return (*self.nodes, *self.arrows, *self.wires, TEXT, OTHER)
