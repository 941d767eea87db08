"""A page's strokes, shared out among diagrams and notes."""

from collections.abc import Sequence
from dataclasses import dataclass

from recognition.board.islands import find_islands
from recognition.domains import DOMAINS
from recognition.domains.base import Notation
from recognition.ink.corrections import Corrections, Group
from recognition.ink.document import Document, Question
from recognition.ink.geometry import Points
from recognition.model import Model


@dataclass(frozen=True)
class Part:
    """The strokes of one diagram, the notations that it may be in, and what is unsure about that."""

    strokes: Group
    choices: Sequence[Notation]
    questions: Sequence[Question] = ()


@dataclass(frozen=True)
class Note:
    strokes: Group
    writing: bool


@dataclass(frozen=True)
class Split:
    """Each stroke is in one part or one note."""

    parts: list[Part]
    notes: list[Note]


def split(page: Document, lines: list[Points], corrections: Corrections, domain: str | None, model: Model) -> Split:
    """With a `domain`, every diagram is in that notation unless the user said otherwise of it."""
    noted = {row for row, stroke in enumerate(page["strokes"]) if stroke.get("pen", {}).get("kind", "pen") != "pen"}
    for said in corrections.of_type("note", "diagram"):
        noted = noted | set(said.strokes) if said.correction["type"] == "note" else noted - set(said.strokes)
    rows = [row for row in range(len(lines)) if row not in noted]
    local = {row: place for place, row in enumerate(rows)}
    ties = [[local[row] for row in said.all_strokes if row in local] for said in corrections.holding]
    islands = find_islands([lines[row] for row in rows], ties) if rows else []
    groups = [tuple(rows[place] for place in island) for island in islands]
    parts = [Part(group, _choices(set(group), corrections, domain)) for group in groups]
    return Split(parts, [Note((row,), writing=False) for row in sorted(noted)])


def _choices(strokes: set[int], corrections: Corrections, domain: str | None) -> list[Notation]:
    own = [said.correction for said in corrections.of_type("diagram", "symbol") if said.strokes[0] in strokes]
    domain = next((said["domain"] for said in reversed(own) if said.get("domain") in DOMAINS), domain)
    if domain:
        return [DOMAINS[domain]]
    # A user who has called something a NAND gate has said what the diagram is.
    kinds = {said["kind"] for said in own if said["type"] == "symbol"}
    return [notation for notation in DOMAINS.values() if kinds <= set(notation.kinds)] or list(DOMAINS.values())
