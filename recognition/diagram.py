"""From analysed strokes to a diagram: the symbols and labels of each island, then the meaning of the whole."""

import json
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np
from scipy.spatial import KDTree

from recognition.corrections import Corrections
from recognition.domains import DOMAINS
from recognition.domains.base import Domain
from recognition.ink.cache import digest
from recognition.ink.document import TEXT, Correction, Document, Scene, Stroke, Symbol, stroke_ids
from recognition.ink.geometry import Points
from recognition.islands import find_islands
from recognition.model import Model
from recognition.sketrack.election import elect
from recognition.text.labels import read_labels


@dataclass(frozen=True)
class Island:
    """What was found in some strokes. Its symbols number them from 0."""

    domain: str
    votes: dict[str, float]
    symbols: list[Symbol]
    tidy: Scene | None = None


def find_diagram(
    result: Document, lines: list[Points], corrections: Corrections, choices: list[Domain], model: Model
) -> None:
    """Give `result` the likeliest domain of `choices`, and its symbols, meaning and tidy drawing."""
    islands = find_islands(lines, [said.all_strokes for said in corrections.holding])
    scenes = []
    if len(islands) == 1:
        whole = _recognise(result, lines, corrections, choices, model)
        domain, result["symbols"] = DOMAINS[whole.domain], whole.symbols
    else:
        board = _Board(result, lines, islands, corrections, model)
        found = [board.recognise(number, choices) for number in range(len(islands))]
        domain = DOMAINS[elect({d.name: sum(island.votes[d.name] for island in found) for d in choices})]
        found = [own if own.domain == domain.name else board.recognise(n, [domain]) for n, own in enumerate(found)]
        corrections.constraints(domain)  # for those that lapse in this domain
        symbols = (_placed(s, strokes) for strokes, own in zip(islands, found, strict=True) for s in own.symbols)
        result["symbols"] = sorted(symbols, key=lambda symbol: symbol["strokes"] or [len(lines)])
        scenes = [island.tidy for island in found if island.tidy]
    result["domain"] = domain.name
    domain.interpret(result)
    result["tidy"] = _joined(scenes) if scenes else domain.draw(result)


def _recognise(
    ink: Document, lines: list[Points], corrections: Corrections, choices: list[Domain], model: Model
) -> Island:
    domain, votes, symbols = choices[0], {}, []
    if lines:
        drawing = model.recogniser.study(ink["strokes"], lines, stroke_ids(ink), choices)
        domain, votes = DOMAINS[drawing.opinion.domain], drawing.opinion.votes
        constraints = corrections.constraints(domain)
        symbols = model.recogniser.find_symbols(drawing, domain, constraints)
        corrections.mark(symbols, constraints)
    by_id = {symbol["id"]: symbol for symbol in symbols}
    labels = [symbol for symbol in symbols if symbol["kind"] == TEXT]
    roles = [domain.role(by_id.get(label.get("owner", ""))) for label in labels]
    read_labels(labels, roles, lines, model.reader, model.cache)
    symbols += corrections.typed_labels(symbols, _type_size(symbols, domain.nodes))
    return Island(domain.name, votes, symbols)


def _type_size(symbols: list[Symbol], nodes: tuple[str, ...]) -> float:
    """A fair height for typed text: a third of a typical node's or, with no nodes, a screen's usual 20 units."""
    heights = [symbol["box"][3] - symbol["box"][1] for symbol in symbols if symbol["kind"] in nodes]
    return (median(heights) / 3 if heights else 0) or 20.0


class _Board:
    """A drawing of several islands. What is found in one is kept under a hash of its ink and its corrections."""

    def __init__(
        self, ink: Document, lines: list[Points], islands: list[list[int]], corrections: Corrections, model: Model
    ) -> None:
        self.strokes, self.ids, self.lines = ink["strokes"], stroke_ids(ink), lines
        self.islands, self.model = islands, model
        island_of = {stroke: number for number, strokes in enumerate(islands) for stroke in strokes}
        self.corrections: list[list[Correction]] = [[] for _ in islands]
        for said in corrections.holding:
            # A label that was typed on a blank spot goes with the nearest ink.
            stroke = said.strokes[0] if said.strokes else self._starts.query(said.correction["at"])[1]
            self.corrections[island_of[stroke]].append(said.correction)

    @cached_property
    def _starts(self) -> KDTree:
        return KDTree([line[0] for line in self.lines])

    def recognise(self, number: int, choices: list[Domain]) -> Island:
        rows, given = self.islands[number], self.corrections[number]
        lines, ids = [self.lines[row] for row in rows], [self.ids[row] for row in rows]

        def afresh() -> Island:
            strokes: list[Stroke] = [{**self.strokes[row], "id": self.ids[row]} for row in rows]
            ink: Document = {"strokes": strokes, "corrections": given}
            found = _recognise(ink, lines, Corrections(ink), choices, self.model)
            domain = DOMAINS[found.domain]
            tidy = domain.draw({**ink, "symbols": found.symbols}) if domain.local else None
            return Island(found.domain, found.votes, found.symbols, tidy)

        about = json.dumps([[domain.name for domain in choices], ids, [*map(len, lines)], given])
        return self.model.islands.one(digest(about, np.concatenate(lines)), afresh, weight=len(rows))


def _placed(symbol: Symbol, strokes: list[int]) -> Symbol:
    """A copy of an island's symbol that numbers strokes as the whole drawing does."""
    placed: Symbol = {**symbol, "strokes": [strokes[row] for row in symbol["strokes"]]}
    if "spans" in symbol:
        placed["spans"] = [{**span, "stroke": strokes[span["stroke"]]} for span in symbol["spans"]]
    return placed


def _joined(scenes: list[Scene]) -> Scene:
    lefts, tops, rights, bottoms = zip(*(scene["box"] for scene in scenes), strict=True)
    return {
        "box": [min(lefts), min(tops), max(rights), max(bottoms)],
        "line_width": median(scene["line_width"] for scene in scenes),
        "figures": [figure for scene in scenes for figure in scene["figures"]],
        "captions": [caption for scene in scenes for caption in scene["captions"]],
    }
