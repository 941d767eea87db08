"""Ink with its differences marked, as plain data that templates/review/picture.html draws."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from recognition.domains import DOMAINS
from recognition.ink.document import OTHER, TEXT, Document, Symbol
from recognition.ink.geometry import Points, at_fractions, bounds, points_of
from recognition.placed import stand_ins
from recognition.training.attribution import CORNERS, Difference, title

Picture = dict[str, Any]

WIDTH, MARGIN = 400, 22
LOWEST, TALLEST = 200, 480
MOST_POINTS, THUMBNAIL_POINTS = 20_000, 2500
MOST_TAGS = 24
"""With more nodes than this, only those that differ are named."""
CONNECTORS = {kind for notation in DOMAINS.values() for kind in (*notation.arrows, *notation.wires)}
TAG_LETTER = 7
"""About the width of one."""


def thumbnail(document: Document, marked: Sequence[Difference]) -> Picture:
    lines, height = _fitted(document, THUMBNAIL_POINTS)
    wrong = {stroke for difference in marked for stroke in difference.strokes}
    return _frame(lines, height, ["wrong" if index in wrong else "plain" for index in range(len(lines))])


def ink(document: Document) -> Picture:
    lines, height = _fitted(document, MOST_POINTS)
    return _frame(lines, height, ["ink"] * len(lines))


def result(document: Document, wrong: Sequence[Difference], mended: Sequence[Difference] = ()) -> Picture:
    """What a result took the ink for. The differences in `wrong` are numbered in their order."""
    lines, height = _fitted(document, MOST_POINTS)
    symbols = [symbol for symbol in document["symbols"] if symbol["strokes"]]
    tones = ["ink"] * len(lines)
    for symbol in symbols:
        for stroke in symbol["strokes"]:
            tones[stroke] = "plain" if symbol["kind"] in (TEXT, OTHER, *CONNECTORS) else "ink"
    boxes: list[dict[str, Any]] = []
    points = []
    for tone, marked in (("right", mended), ("wrong", wrong)):
        for number, difference in enumerate(marked, 1):
            left, top, right, bottom = (round(side, 1) for side in bounds(lines[i] for i in difference.strokes))
            box = {"x": left - 4, "y": top - 4, "width": right - left + 8, "height": bottom - top + 8}
            boxes.append(
                box
                | {"right": right + 4, "bottom": bottom + 4, "tone": tone, "number": number if tone == "wrong" else "✓"}
            )
            for stroke in difference.strokes:
                tones[stroke] = tone
            if difference.stage == CORNERS:
                points += _points(document, difference.strokes[0], lines)
    nodes = [symbol for symbol in symbols if symbol["kind"] not in (TEXT, *CONNECTORS)]
    named = nodes if len(nodes) <= MOST_TAGS else []
    involved = {stroke for each in (*wrong, *mended) if each.stage != CORNERS for stroke in each.strokes}
    tags = [
        _tag(symbol, lines, tones)
        for symbol in sorted(symbols, key=lambda symbol: not involved.isdisjoint(symbol["strokes"]))
        if symbol in named or not involved.isdisjoint(symbol["strokes"])
    ]
    return _frame(lines, height, tones) | {"boxes": boxes, "tags": tags, "points": points}


def _fitted(document: Document, most: int) -> tuple[list[Points], int]:
    """The strokes, then the placed symbols, in the picture's units and about `most` points; and its height."""
    lines = [points_of(stroke) for stroke in (*document["strokes"], *stand_ins(document).strokes)]
    left, top, right, bottom = bounds(lines)
    scale = 1 / max((right - left) / (WIDTH - 2 * MARGIN), (bottom - top) / (TALLEST - 2 * MARGIN), 1e-12)
    height = max(LOWEST, round((bottom - top) * scale + 2 * MARGIN))
    middle, step = np.array([left + right, top + bottom]) / 2, 1 + sum(map(len, lines)) // most
    return [(np.vstack([line[::step], line[-1:]]) - middle) * scale + (WIDTH / 2, height / 2) for line in lines], height


def _frame(lines: list[Points], height: int, tones: list[str]) -> Picture:
    paths = defaultdict(list)
    for line, tone in zip(lines, tones, strict=True):
        # Whole quarter units, as steps: most points then take two or three characters, or vanish.
        placed = np.rint(4 * line).astype(int)
        steps = np.diff(placed, axis=0)
        moves = " ".join(map(str, steps[steps.any(axis=1)].ravel().tolist())) or "0 0"
        paths[tone].append(f"M{placed[0, 0]} {placed[0, 1]}l{moves}")
    return {"width": WIDTH, "height": height, "paths": [[tone, "".join(parts)] for tone, parts in paths.items()]}


def _tag(symbol: Symbol, lines: list[Points], tones: list[str]) -> dict[str, Any]:
    left, top, _, _ = bounds(lines[stroke] for stroke in symbol["strokes"])
    words = " ".join(symbol.get("text", "").split())
    text = f"“{words[:24]}”" if words else title(symbol["kind"])
    marked = {tones[stroke] for stroke in symbol["strokes"]} & {"wrong", "right"}
    x = max(2, min(left, WIDTH - TAG_LETTER * len(text)))
    return {"x": round(x, 1), "y": round(top - 7, 1), "text": text, "tone": max(marked, default="plain")}


def _points(document: Document, index: int, lines: list[Points]) -> list[dict[str, Any]]:
    stroke = document["strokes"][index]
    return [
        {"x": x, "y": y, "tone": tone}
        for tone, places in (("corner", stroke["corners"]), ("tangent", stroke["tangents"]))
        if places
        for x, y in at_fractions(lines[index], np.array(places)).round(1).tolist()
    ]
