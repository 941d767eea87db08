"""A second look at a diagram once its symbols are known: pieces that nothing joins are diagrams of their own."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import shapely
from scipy.cluster.hierarchy import DisjointSet

from recognition.board.clusters import unit_of
from recognition.board.neighbours import box_gaps, shape_of
from recognition.board.settings import SETTINGS
from recognition.domains.base import Notation
from recognition.ink.corrections import Group
from recognition.ink.document import OTHER, TEXT, Symbol
from recognition.ink.geometry import Points

MOST_SYMBOLS = 1500
"""A larger diagram is left whole, which bounds the work where ink is piled up."""


def severed(symbols: list[Symbol], lines: list[Points], notation: Notation, ties: Iterable[Group]) -> list[list[int]]:
    """The strokes of each piece, or nothing if it is one diagram. The strokes of each of `ties` stay together."""
    symbols = [symbol for symbol in symbols if "box" in symbol]
    nodes = [symbol for symbol in symbols if symbol["kind"] in notation.nodes]
    if len(nodes) < 2 or len(symbols) > MOST_SYMBOLS:
        return []
    sets = DisjointSet(symbol["id"] for symbol in symbols)
    holders = {row: symbol["id"] for symbol in symbols for row in symbol["strokes"]}
    pairs = [(s["id"], s.get(key)) for s in symbols for key in ("source", "target", "owner")]
    pairs += [(s["id"], holders[span["stroke"]]) for s in symbols for span in s.get("spans", [])]
    pairs += [(holders[strokes[0]], holders[row]) for strokes in ties for row in strokes]
    for frame in (node for node in nodes if node["kind"] in notation.frames):
        gaps = box_gaps(np.array([frame["box"]]), np.array([node["box"] for node in nodes]))[0]
        pairs += [(frame["id"], nodes[place]["id"]) for place in np.flatnonzero(gaps == 0)]
    for first, second in pairs:
        if second in sets:
            sets.merge(first, second)
    if not notation.wires and len(_whole(symbols, sets, notation)) < 2:
        return []

    # A missed end or a broken wire must not cut a diagram in two, so shapes that come near each other stay together.
    rows = [row for symbol in symbols if symbol["kind"] != TEXT for row in symbol["strokes"]]
    shapes = [shape_of(lines[row]) for row in rows]
    reach = SETTINGS.clear * unit_of(np.array([node["box"] for node in nodes]))
    for first, second in shapely.STRtree(shapes).query(shapes, "dwithin", distance=reach).T.tolist():
        if first < second:
            sets.merge(holders[rows[first]], holders[rows[second]])
    return _shared_out(symbols, sets, _whole(symbols, sets, notation))


def _whole(symbols: list[Symbol], sets: DisjointSet, notation: Notation) -> set[str]:
    """The sets that could be a diagram: a node with two lines, or two nodes with one."""
    nodes = Counter(sets[symbol["id"]] for symbol in symbols if symbol["kind"] in notation.nodes)
    lines = Counter(sets[s["id"]] for s in symbols if s["kind"] not in (*notation.nodes, TEXT, OTHER))
    # Gates with no names may be a sheet of examples, or a circuit that is not wired up yet.
    named = {sets[symbol["id"]] for symbol in symbols if symbol["kind"] == TEXT} if notation.wires else nodes
    return {root for root in nodes if lines[root] and nodes[root] + lines[root] > 2 and root in named}


def _shared_out(symbols: list[Symbol], sets: DisjointSet, whole: set[str]) -> list[list[int]]:
    """The strokes of each of the `whole` sets, with those of the other sets that are nearest to it."""
    if len(whole) < 2:
        return []
    settled = [symbol for symbol in symbols if sets[symbol["id"]] in whole]
    boxes, pieces = np.array([symbol["box"] for symbol in settled]), {root: list[int]() for root in whole}
    homes = {root: root for root in whole}
    for symbol in symbols:
        if (root := sets[symbol["id"]]) not in homes:
            homes[root] = sets[settled[box_gaps(np.array([symbol["box"]]), boxes).argmin()]["id"]]
        pieces[homes[root]] += symbol["strokes"]
    return sorted(map(sorted, pieces.values()))
