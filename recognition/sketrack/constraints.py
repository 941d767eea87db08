"""What users have said about a drawing, as structural analysis needs it."""

from dataclasses import dataclass, field

Group = tuple[int, ...]
"""Indices of strokes, ascending."""


@dataclass(frozen=True)
class Ends:
    """An arrow's strokes, and one stroke of the node at each end, or None for a loose end."""

    strokes: Group
    source: int | None
    target: int | None


@dataclass
class Constraints:
    """The groups in `symbols` never overlap."""

    symbols: dict[Group, str] = field(default_factory=dict)
    ends: list[Ends] = field(default_factory=list)

    def strokes(self) -> set[int]:
        fixed = {stroke for group in self.symbols for stroke in group}
        return fixed | {s for ends in self.ends for s in (*ends.strokes, ends.source, ends.target) if s is not None}
