"""What users have said about a drawing, as structural analysis needs it."""

from dataclasses import dataclass, field

from recognition.domains.base import Notation
from recognition.ink.corrections import Corrections, Group
from recognition.ink.document import TEXT, Correction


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


def constraints_of(corrections: Corrections, notation: Notation) -> tuple[Constraints, list[Correction]]:
    """Also gives the corrections that were not overruled.

    They are read from the newest back: an older one gives way wherever a newer one contradicts it.
    """
    constraints = Constraints()
    grouped: set[int] = set()
    joined: set[int] = set()
    may_be: dict[int, set[str]] = {}
    obeyed: list[Correction] = []

    def claim(*claims: tuple[Group, tuple[str, ...]]) -> bool:
        allowed: dict[int, set[str]] = {}
        for strokes, kinds in claims:
            for stroke in strokes:
                allowed[stroke] = allowed.get(stroke, may_be.get(stroke, set(kinds))).intersection(kinds)
        if agreed := all(allowed.values()):
            may_be.update(allowed)
        return agreed

    for said in reversed(corrections.of_type("symbol", "text", "ends")):
        if said.correction["type"] == "ends":
            source, target = said.source[:1], said.target[:1]
            if joined.isdisjoint(said.strokes) and claim(
                (said.strokes, notation.arrows), (source + target, notation.nodes)
            ):
                joined.update(said.strokes)
                constraints.ends.append(Ends(said.strokes, next(iter(source), None), next(iter(target), None)))
                obeyed.append(said.correction)
            continue
        kind = said.correction["kind"] if said.correction["type"] == "symbol" else TEXT
        if constraints.symbols.get(said.strokes) == kind == TEXT:
            obeyed.append(said.correction)
        elif kind in notation.kinds and grouped.isdisjoint(said.strokes) and claim((said.strokes, (kind,))):
            grouped.update(said.strokes)
            constraints.symbols[said.strokes] = kind
            obeyed.append(said.correction)
    return constraints, obeyed
