"""The symbols of a page that are in no diagram. They stay as ink, and block nothing."""

import json
from dataclasses import dataclass
from functools import partial

from recognition.board.clusters import members
from recognition.board.neighbours import Flags
from recognition.board.split import Split
from recognition.domains import DOMAINS
from recognition.domains.amending import amended
from recognition.domains.tidy.scene import ink_scene
from recognition.ink.cache import Cache, digest
from recognition.ink.document import OTHER, TEXT, Box, Correction, Document, Figure, Scene, Stroke, Symbol
from recognition.ink.geometry import Points, bounds

PLAIN = DOMAINS["flowchart"]
"""Any notation would do, for symbols that are all text and `other`."""


@dataclass(frozen=True)
class Notes:
    symbols: list[Symbol]
    scenes: list[Scene]


def find_notes(
    page: Document, lines: list[Points], ids: list[str], left: Flags, split: Split, given: list[Correction], kept: Cache
) -> Notes:
    """The strokes that are `left`, as lines of writing and figures, and the typed labels among the corrections."""
    symbols: list[Symbol] = []
    scenes: list[Scene] = []
    for rows, kind in _grouped(left, split):
        name, strokes = f"s{ids[rows[0]]}", [page["strokes"][row] for row in rows]
        pens = [stroke["pen"] for stroke in strokes if "pen" in stroke]
        about = f"{name} {kind} {[split.keys[row] for row in rows]} {pens and json.dumps(pens)}"
        box, scene = kept.one(digest(about), partial(_drawn, name, kind, strokes, lines, rows), len(rows))
        symbols.append({"id": name, "kind": kind, "strokes": rows, "box": box})
        scenes.append(scene)
    if about_text := [said for said in given if said["type"] in ("symbol", "text", "label")]:
        about_text = [said for said in about_text if said.get("kind", TEXT) in (TEXT, OTHER)]
        symbols = amended(PLAIN, {**page, "symbols": symbols}, about_text)
        if typed := [symbol for symbol in symbols if not symbol["strokes"]]:
            scenes.append(ink_scene({"strokes": []}, typed))
    return Notes(symbols, scenes)


def _grouped(left: Flags, split: Split) -> list[tuple[list[int], str]]:
    if not left.any():
        return []
    opinion, free, groups = split.opinion, left.copy(), []
    for told, kind in ((split.told.drawn_notes, OTHER), (split.told.labels, TEXT)):
        for strokes in told:
            if rows := [row for row in strokes if free[row]]:
                groups.append((rows, kind))
                free[rows] = False
    links = opinion.in_line.where(opinion.in_line.odds > 0).among(free)
    labels = links.where(opinion.writing[links.first] == opinion.writing[links.second]).leaders(len(left))
    return groups + [(rows.tolist(), TEXT if opinion.writing[rows[0]] else OTHER) for rows in members(labels, free)]


def _drawn(name: str, kind: str, strokes: list[Stroke], lines: list[Points], rows: list[int]) -> tuple[Box, Scene]:
    """Each stroke is a figure of its own, since each may have its own pen."""
    apart: list[Symbol] = [{"id": str(place), "kind": kind, "strokes": [place]} for place in range(len(strokes))]
    scene = ink_scene({"strokes": strokes}, apart)
    figures: list[Figure] = []
    for figure in scene["figures"]:
        pen = strokes[int(figure["symbol"])].get("pen")
        figures.append({**figure, "symbol": name, "pen": pen} if pen else {**figure, "symbol": name})
    return bounds(lines[row] for row in rows), {**scene, "figures": figures}
