"""What the reader is told of a diagram."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from recognition.domains.base import Grammar, Role


@dataclass(frozen=True)
class Context:
    """What is known of a diagram besides its written labels."""

    grammars: Sequence[Mapping[Role, Grammar]] = ()
    """Those of each meaning that it may have."""
    typed: Sequence[tuple[Role, str]] = ()
    """Its labels whose text is known."""
    vocabulary: Sequence[str] = ()
    """Symbols and names that it is expected to have."""


NO_CONTEXT = Context()
