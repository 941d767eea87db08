"""A page: split it, recognise each diagram alone, and put the findings together.

What is found in a diagram is kept under a hash of its ink and its corrections, so a new stroke costs what its own
diagram does, and changes no other.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from recognition.board.clusters import unit_of
from recognition.board.companions import companions
from recognition.board.neighbours import Indices, box_gaps
from recognition.board.notes import PLAIN, find_notes
from recognition.board.questions import NOTE, Asker
from recognition.board.split import Part, Split, split
from recognition.board.titles import find_titles
from recognition.diagram import find_diagram, of_use
from recognition.domains import DOMAINS
from recognition.domains.understanding import Understood
from recognition.ink.cache import digest
from recognition.ink.corrections import Corrections
from recognition.ink.document import OTHER, TEXT, Correction, Diagram, Document, Scene, Stroke, Symbol, stroke_ids
from recognition.ink.geometry import Floats, Points
from recognition.model import Model
from recognition.text.labels import read_labels

TYPED_REACH = 0.5
"""How far outside a diagram's ink a typed label may stand and belong to it, in sizes of its larger strokes."""


@dataclass(frozen=True)
class Found:
    """`lapsed` has the ids of the corrections that their diagram has no use for."""

    diagrams: list[Diagram]
    symbols: list[Symbol]
    scene: Scene
    lapsed: set[str]


def find_diagrams(
    page: Document, lines: list[Points], corrections: Corrections, domain: str | None, drawn: int, model: Model
) -> Found:
    """The first `drawn` strokes are ink. The rest stand in for placed symbols, and no symbol found lists them."""
    shares, ids = split(page, lines, corrections, domain, drawn, model.surveyor), stroke_ids(page)
    parts, found, given = _Page(page, lines, ids, corrections, drawn, shares, model).settled()
    owners = _owners(parts, len(lines))
    notes = find_notes(page, lines, ids, owners == NOTE, shares, given[NOTE], model.diagrams)
    titles = _titles(found, notes.symbols, lines, model)
    asker = Asker(shares, parts, owners, notes.symbols, lines, ids)
    read = {title["id"]: title for title in titles.values()}
    diagrams, symbols, lapsed = [], [read.get(note["id"], note) for note in notes.symbols], set()
    for place, (part, understood) in enumerate(zip(parts, found, strict=True)):
        diagram = understood.diagram
        if asked := asker.questions(place, understood):
            diagram = {**diagram, "sure": False, "questions": asked + diagram["questions"]}
        if place in titles and "name" not in diagram and (name := titles[place]["text"].strip(" :")):
            diagram = {**diagram, "name": name}
        diagrams.append(diagram)
        symbols += [_renumbered(symbol, part) for symbol in understood.symbols]
        lapsed |= {said["id"] for said in given[place] if not of_use(said, DOMAINS[diagram["domain"]])}
    lapsed |= {said["id"] for said in given[NOTE] if not _suits_a_note(said)}
    symbols.sort(key=lambda symbol: symbol["strokes"] or [len(lines)])
    if drawn < len(lines):
        symbols = [_without_stand_ins(symbol, ids, drawn) for symbol in symbols]
    scene = _joined(notes.scenes + [understood.scene for understood in found], diagrams)
    return Found(_linked(diagrams), symbols, scene, lapsed)


@dataclass(frozen=True)
class _Page:
    page: Document
    lines: list[Points]
    ids: list[str]
    corrections: Corrections
    drawn: int
    shares: Split
    model: Model

    def settled(self) -> tuple[list[Part], list[Understood], list[list[Correction]]]:
        """The diagrams, what is found in each, and the corrections of each and last those of the notes.

        What is found can change the split: a part with no shape in it is a note, and some circuits belong together.
        """
        parts, found, given = self._recognised(self.shares.parts)
        strokes = [part.label for part in parts]
        sets = companions([each.diagram for each in found], strokes, self.shares.told.groups)
        gone = {place for places in sets for place in places}
        gone |= {place for place, part in enumerate(parts) if self._is_empty(part, found[place])}
        if not gone:
            return parts, found, given
        kept = [part for place, part in enumerate(parts) if place not in gone]
        for places in sets:
            united = self.shares.united([parts[place] for place in places])
            kept.append(replace(united, choices=[DOMAINS[found[places[0]].diagram["domain"]]]))
        return self._recognised(sorted(kept, key=lambda part: min(part.strokes)))

    def _is_empty(self, part: Part, found: Understood) -> bool:
        if any(symbol["kind"] not in (TEXT, OTHER) for symbol in found.symbols):
            return False
        return not any(self.shares.told.inside.get(row) for row in part.strokes)

    def _recognised(self, parts: list[Part]) -> tuple[list[Part], list[Understood], list[list[Correction]]]:
        # The encoder heeds drawing order, and people place shapes before they write on them.
        parts = [replace(part, strokes=tuple(sorted(part.strokes, key=self.drawn.__gt__))) for part in parts]
        given = _shared_out(self.corrections, parts, self.shares.opinion.boxes)
        return parts, [self._diagram(part, own) for part, own in zip(parts, given, strict=False)], given

    def _diagram(self, part: Part, given: list[Correction]) -> Understood:
        rows = part.strokes
        ids = [self.ids[row] for row in rows]

        def afresh() -> Understood:
            strokes: list[Stroke] = [{**self.page["strokes"][row], "id": self.ids[row]} for row in rows]
            lines, placed = [self.lines[row] for row in rows], {self.ids[row] for row in rows if row >= self.drawn}
            return find_diagram({"strokes": strokes, "corrections": given}, lines, part.choices, self.model, placed)

        meanings = [[choice.name, *choice.meanings] for choice in part.choices]
        pens = [self.page["strokes"][row].get("pen") for row in rows]
        about = json.dumps([meanings, ids, [self.shares.keys[row] for row in rows], pens, given])
        return self.model.diagrams.one(digest(about), afresh, weight=len(ids))


def _owners(parts: list[Part], count: int) -> Indices:
    owners = np.full(count, NOTE)
    for place, part in enumerate(parts):
        owners[list(part.strokes)] = place
    return owners


def _shared_out(corrections: Corrections, parts: list[Part], boxes: Floats) -> list[list[Correction]]:
    """The corrections of each part, and last those of the notes. Those about the split itself have done their work."""
    shares: list[list[Correction]] = [[] for _ in range(len(parts) + 1)]
    owners = _owners(parts, len(boxes))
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


def _suits_a_note(said: Correction) -> bool:
    return said["type"] not in ("ends", "junction") and said.get("kind", TEXT) in (TEXT, OTHER)


def _titles(found: Sequence[Understood], notes: list[Symbol], lines: list[Points], model: Model) -> dict[int, Symbol]:
    """By the place of the diagram. Titles are the only notes that are read."""
    titles = find_titles(found, notes)
    unread = [title for title in titles.values() if "text" not in title]
    read = {title["id"]: title for title in read_labels(unread, lines, PLAIN, [], model.reader, model.cache)}
    return {place: read.get(title["id"], title) for place, title in titles.items()}


def _renumbered(symbol: Symbol, part: Part) -> Symbol:
    """A copy of a diagram's symbol that numbers strokes as the page does."""
    copy: Symbol = {**symbol, "strokes": [part.strokes[row] for row in symbol["strokes"]]}
    if "spans" in symbol:
        copy["spans"] = [{**span, "stroke": part.strokes[span["stroke"]]} for span in symbol["spans"]]
    return copy


def _without_stand_ins(symbol: Symbol, ids: list[str], drawn: int) -> Symbol:
    if not (stand_ins := [row for row in symbol["strokes"] if row >= drawn]):
        return symbol
    return {**symbol, "strokes": [row for row in symbol["strokes"] if row < drawn], "placed": ids[stand_ins[0]]}


def _linked(diagrams: list[Diagram]) -> list[Diagram]:
    linked = {
        diagram["id"]: diagram
        for name, notation in DOMAINS.items()
        for diagram in notation.link([diagram for diagram in diagrams if diagram["domain"] == name])
    }
    return [linked[diagram["id"]] for diagram in diagrams]


def _joined(scenes: list[Scene], diagrams: list[Diagram]) -> Scene:
    if not scenes:
        return {"box": [0, 0, 0, 0], "line_width": 1.6, "figures": [], "captions": []}
    lefts, tops, rights, bottoms = zip(*(scene["box"] for scene in scenes), strict=True)
    return {
        "box": [min(lefts), min(tops), max(rights), max(bottoms)],
        "line_width": median(extent["line_width"] for extent in [d["tidy"] for d in diagrams] or scenes),
        "figures": [figure for scene in scenes for figure in scene["figures"]],
        "captions": [caption for scene in scenes for caption in scene["captions"]],
    }
