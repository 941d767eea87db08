"""A title is a short line that stands by itself, over a diagram or to the left of it. It is that diagram's name."""

from collections.abc import Sequence

import numpy as np

from recognition.board.neighbours import box_gaps
from recognition.domains.understanding import Understood
from recognition.ink.document import TEXT, Box, Symbol
from recognition.ink.geometry import Floats

MOST_STROKES, MOST_CHARACTERS = 45, 60
REACH, SHARE = 4.0, 0.3
"""A title is within this many of its own heights of the diagram, or this share of the diagram's height."""
LEADING = 0.9
"""Writing nearer than this many heights to other writing is part of a paragraph or a table."""
BESIDE = 1.5
"""A title beside a diagram counts as this many times as far off as one over it."""
BATCH = 256
"""Lines that are measured against the diagrams together, which bounds the memory."""


def _is_short(symbol: Symbol) -> bool:
    text = symbol.get("text", "")
    return len(symbol["strokes"]) <= MOST_STROKES and len(text) <= MOST_CHARACTERS and "\n" not in text


def _body(found: Understood) -> tuple[Box, list[Symbol]]:
    """The box of a diagram's shapes, and its labels that belong to none of them."""
    shapes = [s["box"] for s in found.symbols if s["kind"] != TEXT and "box" in s] or [found.diagram["box"]]
    lefts, tops, rights, bottoms = zip(*shapes, strict=True)
    free = [s for s in found.symbols if s["kind"] == TEXT and "owner" not in s and "box" in s]
    # A circuit's free labels are the names of its wires, unless they are typed or long.
    if "circuit" in found.diagram:
        free = [s for s in free if len(s.get("text", "")) > 4 or not s["strokes"]]
    return [min(lefts), min(tops), max(rights), max(bottoms)], free


def _distances(lines: Floats, bodies: Floats) -> Floats:
    """From each line of writing to each diagram. Infinite where it could not be its title."""
    begin, upper, end, lower = lines.T[..., None]
    left, top, right, bottom = bodies.T
    gaps, height = box_gaps(lines, bodies), lower - upper
    over = ((upper + lower) / 2 < top) & (begin < right) & (end > left - height)
    beside = ((begin + end) / 2 < left) & ((upper + lower) / 2 < bottom)
    within = gaps <= np.maximum(REACH * height, SHARE * (bottom - top))
    return np.where(within & (over | beside), (gaps + height) * np.where(over, 1, BESIDE), np.inf)


def _is_crowded(box: Floats, writing: Floats) -> bool:
    return bool(((box_gaps(box[None], writing)[0] < LEADING * (box[3] - box[1])) & (writing != box).any(axis=1)).any())


def find_titles(diagrams: Sequence[Understood], notes: Sequence[Symbol]) -> dict[int, Symbol]:
    """By the place of the diagram. A line is the title of one diagram at most."""
    if not diagrams:
        return {}
    bodies, free = zip(*map(_body, diagrams), strict=True)
    lines = [symbol for symbol in notes if symbol["kind"] == TEXT]
    writing = np.array([symbol["box"] for symbol in lines if len(symbol["strokes"]) != 1]).reshape(-1, 4)
    boxes, nearest = np.array(bodies), dict[int, tuple[float, Symbol]]()
    short = [*filter(_is_short, lines + [label for labels in free for label in labels])]
    for batch in (short[start : start + BATCH] for start in range(0, len(short), BATCH)):
        own = np.array([symbol["box"] for symbol in batch])
        distances = _distances(own, boxes)
        places, least = distances.argmin(axis=1).tolist(), distances.min(axis=1).tolist()
        for symbol, box, place, distance in zip(batch, own, places, least, strict=True):
            if distance < nearest.get(place, (np.inf,))[0] and not _is_crowded(box, writing):
                nearest[place] = distance, symbol
    return {place: symbol for place, (_, symbol) in nearest.items()}
