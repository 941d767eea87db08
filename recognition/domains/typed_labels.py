"""Labels with no ink, and whom they belong to."""

import shapely

from recognition.domains.base import Notation
from recognition.ink.corrections import Resolved
from recognition.ink.document import TEXT, XY, Box, Symbol

REACH = 1.5
"""How far the edge of a typed label may be from its arrow, in heights of type."""
RIVAL = 1.3
"""An arrow that is less than this many times as far off as the nearest may be the owner too."""


def typed_labels(typed: list[Resolved], symbols: list[Symbol], notation: Notation, size: float) -> list[Symbol]:
    """A symbol or a spot has one label typed on it, the newest. `size` is the height of a line."""
    holders = {stroke: symbol for symbol in symbols for stroke in symbol["strokes"]}
    labels: dict[object, Symbol] = {}
    loose: list[Symbol] = []
    for said in typed:
        text, named = said.correction["text"], said.strokes or said.owner
        label: Symbol = {"id": f"t{said.correction['id']}", "kind": TEXT, "strokes": [], "text": text}
        label |= {"confidence": 1.0, "doubtful": False, "corrected": True}
        if named:
            label["owner"] = holders[named[0]]["id"]
        elif "owner" not in said.correction:
            loose.append(label)
        x, y = _middle(holders[named[0]]) if said.strokes else said.correction["at"]
        lines = text.split("\n")
        across, down = 0.3 * size * max(map(len, lines)), 0.6 * size * len(lines)
        label["box"] = [x - across, y - down, x + across, y + down]
        labels[label["owner"] if said.strokes else (x, y)] = label
    if loose:
        _find_owners(loose, [s for s in symbols if s["kind"] in notation.labelled], notation, size)
    return [label for label in labels.values() if label["text"].strip()]


def _middle(symbol: Symbol) -> XY:
    if path := symbol.get("path"):
        return [(a + b) / 2 for a, b in zip(path[(len(path) - 1) // 2], path[len(path) // 2], strict=True)]
    return _centre(symbol["box"])


def _centre(box: Box) -> XY:
    return [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2]


def _find_owners(labels: list[Symbol], owners: list[Symbol], notation: Notation, size: float) -> None:
    """The smallest node round a label's middle, unless it is a frame and an arrow is near, or else that arrow."""
    nodes = [symbol for symbol in owners if symbol["kind"] in notation.nodes]
    arrows = [symbol for symbol in owners if len(symbol.get("path", ())) > 1]
    boxes = shapely.STRtree([shapely.box(*node["box"]) for node in nodes])
    shafts = shapely.STRtree([shapely.LineString(arrow["path"]) for arrow in arrows])
    for label in labels:
        outline, middle = shapely.box(*label["box"]), shapely.Point(_centre(label["box"]))
        around = min(boxes.query(middle), key=lambda index: boxes.geometries[index].area, default=None)
        is_frame = around is not None and len(boxes.query(boxes.geometries[around], "contains")) > 1
        near = shafts.query(outline, "dwithin", distance=REACH * size)
        gaps = sorted((shafts.geometries[index].distance(middle) + size / 2, index) for index in near)
        if around is not None and not (is_frame and gaps):
            label["owner"] = nodes[around]["id"]
        elif gaps:
            label["owner"] = arrows[gaps[0][1]]["id"]
            if rivals := [index for gap, index in gaps[1:3] if gap < RIVAL * gaps[0][0]]:
                label["other_owners"] = [{"owner": arrows[index]["id"], "confidence": 0.3} for index in rivals]
