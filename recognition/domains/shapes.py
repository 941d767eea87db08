"""The `shapes` mode: no symbols, only each stroke's own lines and curves."""

from recognition.ink.document import Document, Figure, Scene, stroke_ids
from recognition.ink.geometry import bounds, points_of

MARGIN = 0.12
"""Room round the ink, as a share of its size. No primitive strays that far from its stroke."""


def draw(result: Document) -> Scene:
    """One figure a primitive. There are no symbols, so a figure's `symbol` is "s" and the id of its stroke."""
    strokes = result["strokes"]
    left, top, right, bottom = bounds(map(points_of, strokes)) if strokes else (0.0, 0.0, 0.0, 0.0)
    size = max(right - left, bottom - top) or 100.0
    figures: list[Figure] = []
    for name, stroke in zip(stroke_ids(result), strokes, strict=True):
        for primitive in stroke["primitives"]:
            figures.append({"symbol": f"s{name}", "d": primitive["geometry"]["d"], "fill": "none"})
            if "pen" in stroke:
                figures[-1]["pen"] = stroke["pen"]
    margin = MARGIN * size
    box = [left - margin, top - margin, right + margin, bottom + margin]
    return {"box": box, "line_width": size / 250, "figures": figures, "captions": []}
