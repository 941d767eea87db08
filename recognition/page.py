"""A page: split it, recognise each diagram alone, and put the findings together."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from recognition.board.notes import PLAIN, find_notes
from recognition.board.questions import NOTE, Asker
from recognition.board.split import Part, split
from recognition.board.titles import find_titles
from recognition.diagram import of_use
from recognition.domains import DOMAINS
from recognition.domains.understanding import Understood
from recognition.ink.corrections import Corrections
from recognition.ink.document import OTHER, TEXT, Correction, Diagram, Document, Scene, Symbol, stroke_ids
from recognition.ink.geometry import Points
from recognition.model import Model
from recognition.settling import Settler, owners_of
from recognition.text.labels import read_labels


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
    settled, loose = Settler(page, lines, ids, corrections, drawn, shares, model).settled()
    parts, found = [each.part for each in settled], [each.found for each in settled]
    owners = owners_of(parts, len(lines))
    notes = find_notes(page, lines, ids, owners == NOTE, shares, loose, model.diagrams)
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
        lapsed |= {said["id"] for said in settled[place].given if not of_use(said, DOMAINS[diagram["domain"]])}
    lapsed |= {said["id"] for said in loose if not _suits_a_note(said)}
    symbols.sort(key=lambda symbol: symbol["strokes"] or [len(lines)])
    if drawn < len(lines):
        symbols = [_without_stand_ins(symbol, ids, drawn) for symbol in symbols]
    scene = _joined(notes.scenes + [understood.scene for understood in found], diagrams)
    return Found(_linked(diagrams), symbols, scene, lapsed)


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
