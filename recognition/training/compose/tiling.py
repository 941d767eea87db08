"""Many drawings side by side as one, for trying the recogniser on a full board."""

import math
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from recognition.ink.document import Document, Symbol
from recognition.ink.geometry import bounds, points_of, stroke_of

GAP = 0.15
"""Between neighbours, as a share of the tallest drawing's height."""


def tiled(documents: Sequence[Document], gap: float = GAP) -> Document:
    """Labelled drawings of one domain and scale, in rows. Only strokes, kinds, texts and links are kept."""
    boxes = [bounds(map(points_of, document["strokes"])) for document in documents]
    height, columns = max(box[3] - box[1] for box in boxes), math.ceil(math.sqrt(len(documents)))
    board: Document = {"domain": documents[0]["domain"], "strokes": [], "symbols": []}
    left = 0.0
    for place, (document, box) in enumerate(zip(documents, boxes, strict=True)):
        left = left if place % columns else 0
        shift = np.array([left - box[0], place // columns * (1 + gap) * height - box[1]])
        left += box[2] - box[0] + gap * height
        for symbol in cast(list[dict[str, Any]], document["symbols"]):
            moved = {key: f"{place}-{symbol[key]}" for key in ("id", "source", "target", "owner") if key in symbol}
            kept = {key: symbol[key] for key in ("kind", "text") if key in symbol}
            strokes = [len(board["strokes"]) + stroke for stroke in symbol["strokes"]]
            board["symbols"].append(cast(Symbol, moved | kept | {"strokes": strokes}))
        board["strokes"] += [stroke_of(points_of(stroke) + shift) for stroke in document["strokes"]]
    return board
