"""The parts of a split page, each recognised alone, and the split mended by what is found in them.

What is found in a diagram is kept under a hash of its ink and its corrections, so a new stroke costs what its own
diagram does, and changes no other.
"""

import json
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from recognition.board.clusters import unit_of
from recognition.board.companions import companions
from recognition.board.neighbours import Indices, box_gaps
from recognition.board.questions import NOTE
from recognition.board.severing import severed
from recognition.board.split import Part, Split
from recognition.diagram import find_diagram
from recognition.domains import DOMAINS
from recognition.domains.understanding import Understood
from recognition.ink.cache import digest
from recognition.ink.corrections import Corrections, Group
from recognition.ink.document import OTHER, TEXT, Correction, Document, Stroke
from recognition.ink.geometry import Floats, Points
from recognition.model import Model

TYPED_REACH = 0.5
"""How far outside a diagram's ink a typed label may stand and belong to it, in sizes of its larger strokes."""


@dataclass(frozen=True)
class Settled:
    """One diagram, with the corrections that are about it."""

    part: Part
    given: list[Correction]
    found: Understood
    pieces: list[list[int]]
    """Its strokes, as it numbers them, if it proved to be several diagrams."""


@dataclass(frozen=True)
class Settler:
    page: Document
    lines: list[Points]
    ids: list[str]
    corrections: Corrections
    drawn: int
    shares: Split
    model: Model

    def settled(self) -> tuple[list[Settled], list[Correction]]:
        """The diagrams, and the corrections that are about notes."""
        settled, loose = self._recognised(self.shares.parts)
        for mend in (self._severed, self._united):
            if (mended := mend(settled)) != [each.part for each in settled]:
                settled, loose = self._recognised(mended)
        return settled, loose

    def _severed(self, settled: list[Settled]) -> list[Part]:
        parts = []
        for each in settled:
            pieces = ([each.part.strokes[row] for row in piece] for piece in each.pieces)
            parts += [self.shares.part(rows, each.part.label) for rows in pieces] or [each.part]
        return parts

    def _united(self, settled: list[Settled]) -> list[Part]:
        """Circuits that belong together are one, and a part with no shape in it is a note."""
        labels = [each.part.label for each in settled]
        sets = companions([each.found.diagram for each in settled], labels, self.shares.told.groups)
        gone = {place for places in sets for place in places}
        parts = [each.part for place, each in enumerate(settled) if place not in gone and not self._is_empty(each)]
        for places in sets:
            first, rows = settled[places[0]], (row for place in places for row in settled[place].part.strokes)
            choices = [DOMAINS[first.found.diagram["domain"]]]
            parts.append(replace(self.shares.part(rows, first.part.label), choices=choices))
        return parts

    def _is_empty(self, each: Settled) -> bool:
        if any(symbol["kind"] not in (TEXT, OTHER) for symbol in each.found.symbols):
            return False
        return not any(self.shares.told.inside.get(row) for row in each.part.strokes)

    def _recognised(self, parts: list[Part]) -> tuple[list[Settled], list[Correction]]:
        # The encoder heeds drawing order, and people place shapes before they write on them.
        parts = [replace(part, strokes=tuple(sorted(part.strokes, key=self.drawn.__gt__))) for part in parts]
        parts.sort(key=lambda part: min(part.strokes))
        *given, loose = _shared_out(self.corrections, parts, self.shares.opinion.boxes)
        ties = _ties(self.corrections, parts, len(self.lines))
        return [self._diagram(*each) for each in zip(parts, given, ties, strict=True)], loose

    def _diagram(self, part: Part, given: list[Correction], ties: list[Group]) -> Settled:
        rows = part.strokes
        ids, letters = [self.ids[row] for row in rows], self.shares.opinion.letters(rows)

        def afresh() -> tuple[Understood, list[list[int]]]:
            strokes: list[Stroke] = [{**self.page["strokes"][row], "id": self.ids[row]} for row in rows]
            lines, placed = [self.lines[row] for row in rows], {self.ids[row] for row in rows if row >= self.drawn}
            sketch: Document = {"strokes": strokes, "corrections": given}
            found = find_diagram(sketch, lines, part.choices, self.model, placed, letters)
            # Stand-ins come first, and their connections have grouped them already.
            held = [*ties, tuple(range(len(placed)))]
            return found, severed(found.symbols, lines, DOMAINS[found.diagram["domain"]], held)

        meanings = [[choice.name, *choice.meanings] for choice in part.choices]
        pens = [self.page["strokes"][row].get("pen") for row in rows]
        about = json.dumps([meanings, ids, [self.shares.keys[row] for row in rows], pens, letters, given, ties])
        return Settled(part, given, *self.model.diagrams.one(digest(about), afresh, weight=len(ids)))


def _ties(corrections: Corrections, parts: list[Part], count: int) -> list[list[Group]]:
    """For each part, the strokes that the user has put in one diagram, numbered as in the part."""
    ties: list[list[Group]] = [[] for _ in parts]
    if told := corrections.of_type("diagram"):
        owners = owners_of(parts, count).tolist()
        places = {row: place for part in parts for place, row in enumerate(part.strokes)}
        for said in told:
            rows = sorted((row for row in said.strokes if row in places), key=owners.__getitem__)
            for owner, own in groupby(rows, key=owners.__getitem__):
                ties[owner].append(tuple(places[row] for row in own))
    return ties


def owners_of(parts: list[Part], count: int) -> Indices:
    owners = np.full(count, NOTE)
    for place, part in enumerate(parts):
        owners[list(part.strokes)] = place
    return owners


def _shared_out(corrections: Corrections, parts: list[Part], boxes: Floats) -> list[list[Correction]]:
    """The corrections of each part, and last those of the notes. Those about the split itself have done their work."""
    shares: list[list[Correction]] = [[] for _ in range(len(parts) + 1)]
    owners = owners_of(parts, len(boxes))
    part_of, reaches = owners.tolist(), None
    for said in corrections.holding:
        if said.correction["type"] in ("diagram", "note"):
            continue
        if named := said.strokes or said.owner:
            place = next((part_of[stroke] for stroke in named if part_of[stroke] != NOTE), NOTE)
        elif parts:
            if reaches is None:
                units = [TYPED_REACH * unit_of(boxes[list(part.strokes)]) for part in parts]
                reaches = np.array([*units, -1])[owners]
            gaps = box_gaps(np.array([said.correction["at"] * 2]), boxes)[0]
            near = np.flatnonzero(gaps <= reaches)
            place = part_of[near[gaps[near].argmin()]] if len(near) else NOTE
        else:
            place = NOTE
        shares[place].append(said.correction)
        if said.correction["type"] == "setting" and said.correction["name"] != "name":
            # Both halves of a diagram that was split keep its settings.
            for other, count in Counter(part_of[stroke] for stroke in said.strokes).items():
                if other not in (place, NOTE) and 2 * count > len(parts[other].strokes):
                    shares[other].append(said.correction)
    return shares
