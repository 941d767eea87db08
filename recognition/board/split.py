"""A page's strokes, shared out among diagrams and notes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from recognition.board.clusters import join_linked, join_strays, members, roots_of, unit_of
from recognition.board.contacts import join_touching, join_unconnected
from recognition.board.features import key_of
from recognition.board.neighbours import Flags, Indices, box_gaps, hull_of, sizes_of, within
from recognition.board.opinion import CERTAIN, Opinion, consult
from recognition.board.settings import SETTINGS
from recognition.board.told import Told, notations_with, what_is_told
from recognition.domains import DOMAINS
from recognition.domains.base import Notation
from recognition.ink.corrections import Corrections, Group
from recognition.ink.document import TEXT, Document
from recognition.ink.geometry import Points

if TYPE_CHECKING:
    from recognition.board.survey import Surveyor


@dataclass(frozen=True)
class Part:
    """The strokes of one diagram, and the notations that it may be in."""

    strokes: Group
    label: int
    """The stroke by which `Told.groups` knows it."""
    choices: Sequence[Notation]
    chances: dict[str, float]
    """Of each notation that neither the user nor a placed symbol rules out."""


@dataclass(frozen=True)
class Split:
    """A stroke in none of the parts is a note."""

    parts: list[Part]
    keys: list[int]
    opinion: Opinion
    told: Told
    domain: str | None

    def part(self, rows: Iterable[int], label: int) -> Part:
        return _part(np.array(sorted(rows)), label, self.opinion, self.told, self.domain)


def split(
    page: Document, lines: list[Points], corrections: Corrections, domain: str | None, drawn: int, surveyor: "Surveyor"
) -> Split:
    """With a `domain`, every diagram is in that notation unless the user said otherwise of it."""
    told, keys = what_is_told(page, corrections, domain, drawn), [*map(key_of, lines)]
    certain, values = np.array([*told.inside], dtype=int), np.array([*told.inside.values()], dtype=bool)
    wanted = np.ones(len(lines), dtype=bool)
    wanted[certain] = values
    opinion = consult(surveyor, lines, keys, wanted, drawn)
    opinion.inside[:] += SETTINGS.declared * bool(domain)
    opinion.inside[drawn:] = CERTAIN
    opinion.inside[certain] = np.where(values, CERTAIN, -CERTAIN)
    opinion.writing[[*told.kinds]] = [kind == TEXT for kind in told.kinds.values()]
    inside = opinion.inside > SETTINGS.inside
    for label in reversed(told.labels):
        free = [row for row in label if row not in told.inside]
        inside[free] = inside[list(label)].any()
        told.groups.tie(row for row in label if inside[row])

    if len(placed := np.flatnonzero(inside[drawn:]) + drawn):
        join_touching(placed, lines, opinion.boxes, told)
    labels = join_linked(opinion.joined, inside, ~opinion.writing, told.groups)
    labels = _with_neighbours(labels, inside, lines, drawn, opinion, told)
    if len(placed):
        labels = join_unconnected(labels, inside, drawn, opinion.boxes, told)
    # Writing alone is no diagram, unless the user says so.
    kept = ~opinion.writing | (opinion.inside >= CERTAIN)
    groups = [_without_far_writing(rows, kept, opinion) for rows in members(labels, inside) if kept[rows].any()]
    parts = [_part(rows, int(labels[rows[0]]), opinion, told, domain) for rows in groups]
    return Split(parts, keys, opinion, told, domain)


def _with_neighbours(
    labels: Indices, inside: Flags, lines: list[Points], drawn: int, opinion: Opinion, told: Told
) -> Indices:
    """Groups that look like one notation are one if their shapes touch, or if one is a stray beside the other."""
    groups = {int(labels[rows[0]]): rows for rows in members(labels, inside)}
    if len(groups) < 2:
        return labels

    def reach_of(rows: Indices) -> float:
        shapes = rows[~opinion.writing[rows]]
        most = SETTINGS.bare_strokes if len(shapes) == len(rows) else SETTINGS.stray_strokes
        if rows[0] >= drawn or len(shapes) > most:
            return 0
        return SETTINGS.stray_reach * unit_of(opinion.boxes[shapes if len(shapes) else rows])

    def suits(first: int, second: int) -> bool:
        mine, theirs = opinion.chances(groups[first]), opinion.chances(groups[second])
        alike = sum(mine[name] * theirs[name] for name in told.groups.notations(second))
        return alike > SETTINGS.rival

    links = opinion.joined.among(inside & ~opinion.writing)
    links = links.where(labels[links.first] != labels[links.second])
    sizes = sizes_of(opinion.boxes)
    reach = SETTINGS.touch * np.minimum(sizes[links.first], sizes[links.second])
    for place in np.flatnonzero(within(reach, links.first, links.second, lines, opinion.boxes)):
        if suits(*(pair := (int(labels[links.first[place]]), int(labels[links.second[place]])))):
            told.groups.merge(*pair)
    labels = roots_of(labels, inside, told.groups)
    groups = {int(labels[rows[0]]): rows for rows in members(labels, inside)}
    return join_strays(labels, inside, opinion.boxes, told.groups, reach_of, suits)


def _without_far_writing(rows: Indices, kept: Flags, opinion: Opinion) -> Indices:
    """Writing that is more than a unit outside a diagram's shapes is a note, unless it runs on from nearer writing."""
    shapes = opinion.boxes[rows[kept[rows]]]
    far = box_gaps(hull_of(shapes), opinion.boxes[rows])[0] > SETTINGS.label_reach * unit_of(shapes)
    if not far.any():
        return rows
    runs = opinion.joined.where(opinion.joined.odds > SETTINGS.firm).among(opinion.writing).leaders(len(kept))[rows]
    return rows[np.isin(runs, runs[~far])]


def _part(rows: Indices, label: int, opinion: Opinion, told: Told, domain: str | None) -> Part:
    strokes = tuple(rows.tolist())
    named = min((told.domains[row] for row in strokes if row in told.domains), default=(0, domain))[1]
    allowed = frozenset([named] if named else DOMAINS)
    # A user who has called something a NAND gate has said what the diagram is. The newest word counts most.
    own = set(strokes) if told.kinds else set()
    for kind in dict.fromkeys(kind for row, kind in told.kinds.items() if row in own):
        allowed = allowed & notations_with(kind) or allowed
    chances = {name: chance + 1e-12 for name, chance in opinion.chances(rows).items() if name in allowed}
    chances = {name: chance / sum(chances.values()) for name, chance in chances.items()}
    # The encoder knows single shapes better, and shapes that have no labels yet.
    few = SETTINGS.few_strokes if opinion.writing[rows].any() else SETTINGS.bare_strokes
    least = SETTINGS.rival if len(rows) > few else 0
    # The encoder favours the first choice.
    usual = next(iter(DOMAINS))
    ranked = sorted(chances, key=lambda name: -chances[name] * SETTINGS.head_start ** (name == usual))
    choices = [DOMAINS[name] for name in ranked if chances[name] >= least]
    return Part(strokes, label, choices, chances)
