"""A page: split it, recognise each diagram alone, and put the findings together.

What is found in a diagram is kept under a hash of its ink and its corrections, so a new stroke costs what its own
diagram does, and changes no other.
"""

import json
from collections.abc import Collection
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from recognition.board.notes import note_scene, note_symbols
from recognition.board.split import Part, split
from recognition.diagram import find_diagram, of_use
from recognition.domains import DOMAINS
from recognition.domains.understanding import Understood
from recognition.ink.boxes import Rect
from recognition.ink.cache import digest
from recognition.ink.corrections import Corrections
from recognition.ink.document import Correction, Diagram, Document, Scene, Stroke, Symbol, stroke_ids
from recognition.ink.geometry import Points, bounds
from recognition.model import Model

TYPED_REACH = 0.6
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
    ids = stroke_ids(page)
    placed = set(ids[drawn:])
    shares = split(page, lines, corrections, domain, model)
    *given, loose = _shared_out(corrections, shares.parts, lines)
    symbols = note_symbols(shares.notes, page, lines, loose, model)
    scenes = [note_scene(page, symbols)] if symbols else []
    diagrams, lapsed = [], set()
    for part, own in zip(shares.parts, given, strict=True):
        # The encoder heeds drawing order, and people place shapes before they write on them.
        part = replace(part, strokes=tuple(sorted(part.strokes, key=lambda row: row < drawn)))
        found = _diagram(page, lines, ids, part, own, placed, model)
        diagrams.append(found.diagram)
        scenes.append(found.scene)
        symbols += [_renumbered(symbol, part) for symbol in found.symbols]
        lapsed |= {said["id"] for said in own if not of_use(said, DOMAINS[found.diagram["domain"]])}
    symbols.sort(key=lambda symbol: symbol["strokes"] or [len(lines)])
    if placed:
        symbols = [_without_stand_ins(symbol, ids, drawn) for symbol in symbols]
    return Found(_linked(diagrams), symbols, _joined(scenes, diagrams), lapsed)


def _shared_out(corrections: Corrections, parts: list[Part], lines: list[Points]) -> list[list[Correction]]:
    """The corrections of each part, and last those of the notes."""
    part_of = {stroke: number for number, part in enumerate(parts) for stroke in part.strokes}
    shares: list[list[Correction]] = [[] for _ in range(len(parts) + 1)]
    reaches: list[tuple[Rect, float]] = []
    for said in corrections.holding:
        if named := said.strokes or said.owner:
            number = next((part_of[stroke] for stroke in named if stroke in part_of), len(parts))
        else:
            reaches = reaches or [_reach([lines[stroke] for stroke in part.strokes]) for part in parts]
            at = complex(*said.correction["at"])
            near = [(box.distance(at), n) for n, (box, reach) in enumerate(reaches) if box.distance(at) <= reach]
            number = min(near, default=(0, len(parts)))[1]
        shares[number].append(said.correction)
    return shares


def _reach(lines: list[Points]) -> tuple[Rect, float]:
    sizes = [np.ptp(line, axis=0).max() for line in lines]
    return Rect(*bounds(lines)), TYPED_REACH * float(np.quantile(sizes, 0.8))


def _diagram(
    page: Document,
    lines: list[Points],
    ids: list[str],
    part: Part,
    given: list[Correction],
    placed: Collection[str],
    model: Model,
) -> Understood:
    own_lines, own_ids = [lines[row] for row in part.strokes], [ids[row] for row in part.strokes]

    def afresh() -> Understood:
        strokes: list[Stroke] = [{**page["strokes"][row], "id": ids[row]} for row in part.strokes]
        sketch: Document = {"strokes": strokes, "corrections": given}
        return find_diagram(sketch, own_lines, part.choices, model, placed, part.questions)

    meanings = [[choice.name, *choice.meanings] for choice in part.choices]
    about = json.dumps([meanings, own_ids, [*map(len, own_lines)], given, part.questions])
    return model.diagrams.one(digest(about, np.concatenate(own_lines)), afresh, weight=len(own_ids))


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
        "line_width": median([d["tidy"]["line_width"] for d in diagrams] or [scenes[0]["line_width"]]),
        "figures": [figure for scene in scenes for figure in scene["figures"]],
        "captions": [caption for scene in scenes for caption in scene["captions"]],
    }
