"""Drawings in which the pen runs on from a node into its arrow or wire without lifting."""

import copy

import numpy as np

from recognition.ink.document import OTHER, TEXT, Document, Symbol
from recognition.ink.geometry import stroke_of
from recognition.ink.plane import Line, centre_and_size, line_of, resampled, to_points, travelled

_NOT_NODES = (TEXT, OTHER, "arrow", "initial_arrow", "wire", "bubble")
_REACH = 0.15
"""How far from a node, in its diagonals, a connector may start and still be run into."""


def _ending_at(outline: Line, index: int) -> Line:
    """The same ink, drawn so that the pen finishes at one of its points."""
    distances = travelled(outline)
    if abs(outline[-1] - outline[0]) < 0.06 * distances[-1]:
        # Drop what overlaps the start, which would otherwise become a spur in the middle of the stroke.
        tail = int(0.8 * len(outline))
        closing = tail + int(np.argmin(abs(outline[tail:] - outline[0])))
        index = index if index <= closing else int(np.argmin(abs(outline[:tail] - outline[index])))
        return np.concatenate([outline[index:closing], outline[: index + 1]])
    if distances[index] < distances[-1] / 2:
        outline, index = outline[::-1], len(outline) - 1 - index
    return np.concatenate([outline, outline[index:-1][::-1]])


def _run_on(node: Symbol, connector: Symbol, lines: list[Line]) -> tuple[int, int, Line, Line] | None:
    """The node's stroke and the connector's, and the two as they would be drawn in one go."""
    second = max(connector["strokes"], key=lambda index: travelled(lines[index])[-1])
    reach = _REACH * abs(centre_and_size([lines[index] for index in node["strokes"]])[1])
    outlines = {index: resampled(lines[index], 64) for index in node["strokes"]}
    gap, first, end = min(
        (abs(outline - lines[second][end]).min(), index, end) for index, outline in outlines.items() for end in (0, -1)
    )
    if gap >= reach:
        return None
    shaft = lines[second][::-1] if end else lines[second]
    outline = _ending_at(outlines[first], int(np.argmin(abs(outlines[first] - shaft[0]))))
    # A node must keep a stroke of its own, and a shared stroke goes to the symbol with most of it.
    if len(node["strokes"]) == 1 and travelled(outline)[-1] <= travelled(shaft)[-1] + gap:
        return None
    return first, second, outline, shaft


def joined(document: Document, rng: np.random.Generator) -> Document:
    """A copy of a labelled drawing in which one node and a connector that leaves it share a stroke.

    Both get `spans`. The copy is unchanged where no connector starts close enough to its node.
    """
    result = copy.deepcopy(document)
    lines = [line_of(stroke) for stroke in result["strokes"]]
    symbols = [symbol for symbol in result.get("symbols", []) if symbol["strokes"] and "spans" not in symbol]
    pairs = [
        (node, connector)
        for node in symbols
        if node["kind"] not in _NOT_NODES
        for connector in symbols
        if connector["kind"] == "wire" or connector.get("source") == node["id"] != connector.get("target")
    ]
    for choice in rng.permutation(len(pairs)):
        node, connector = pairs[choice]
        if found := _run_on(node, connector, lines):
            _join(result, node, connector, *found)
            break
    return result


def _join(document: Document, node: Symbol, connector: Symbol, first: int, second: int, a: Line, b: Line) -> None:
    line = np.concatenate([a, b])
    distances = travelled(line)
    split = round(float(distances[len(a) - 1] / distances[-1]), 4)
    # The shared stroke is the last of the node's to be drawn.
    last = max(node["strokes"])
    order = [index for index in range(len(document["strokes"])) if index not in (first, second)]
    order.insert(sum(index <= last for index in order), first)
    places = {index: place for place, index in enumerate(order)}
    document["strokes"][first] = stroke_of(to_points(line))
    document["strokes"] = [document["strokes"][index] for index in order]
    for stroke in document["strokes"]:
        stroke.pop("t", None)
    node["strokes"].remove(first)
    connector["strokes"].remove(second)
    (node if split >= 0.5 else connector)["strokes"].append(first)
    node["spans"] = [{"stroke": first, "start": 0.0, "end": split}]
    connector["spans"] = [{"stroke": first, "start": split, "end": 1.0}]
    for symbol in document["symbols"]:
        symbol["strokes"] = sorted(places[index] for index in symbol["strokes"])
        for span in symbol.get("spans", []):
            span["stroke"] = places[span["stroke"]]
