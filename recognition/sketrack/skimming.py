"""Leaving out the letters that can change nothing but their own label.

Most strokes of a flowchart are writing inside its nodes. Once a label has begun, the rest of it tells SKETRACK nothing,
so those strokes are set aside and given to the label afterwards. The drawing is then smaller, and while somebody writes
it does not change at all, so what was found in it can be kept. The rule looks only at the ink, and so a drawing gives
the same result however it was reached.
"""

from collections import defaultdict
from collections.abc import Collection

import numpy as np
import shapely

from recognition.domains.base import Notation
from recognition.ink.document import TEXT, Symbol
from recognition.ink.geometry import Floats, Points, bounds
from recognition.sketrack.neighbours import sample

OPENING = 2
"""Strokes of a label that SKETRACK always sees."""
OUTLINE = 2.0
"""A node's top and bottom are each at least this many times as wide as its letters are tall."""
OUTLINE_STROKES = 5
"""They are drawn fewer than this many strokes apart."""
FURTHEST = 12.0
"""And they lie within this many sizes of a letter."""
CLEARANCE = 0.04
"""Between a letter and the outline, as a share of the node's height there. A bar or a head touches the outline."""
GROWTH = 2.5
"""A stroke this many times as tall as its label's first ones may be a node in a frame, and no letter."""
SURE = 0.9
"""If a label or its node has less confidence than this, the rest of the writing may help, and is looked at."""

Skimmed = dict[int, int]
"""For each stroke that is set aside, the stroke before it whose label it should join."""


def is_wordy(notation: Notation) -> bool:
    return any(kind.role == "statement" for kind in notation.table)


class Skimmer:
    """The strokes in `kept` are never set aside."""

    def __init__(self, lines: list[Points], kept: Collection[int]) -> None:
        self.lines, self.skimmed = lines, _later_letters(sample(lines), kept)

    def rows(self) -> list[int]:
        return [row for row in range(len(self.lines)) if row not in self.skimmed]

    def restored(self, symbols: list[Symbol], notation: Notation) -> list[Symbol] | None:
        """The symbols found in `rows`, numbered as in the whole drawing, with the skimmed strokes in their labels.

        If some have no sure label to join, in a node round them, they are no longer skimmed and the answer is None.
        """
        rows = self.rows()
        whole = {symbol["id"]: _renumbered(symbol, rows) for symbol in symbols}
        holders = {stroke: symbol for symbol in whole.values() for stroke in symbol["strokes"]}
        joining: dict[str, list[int]] = defaultdict(list)
        for stroke, anchor in self.skimmed.items():
            joining[holders[anchor]["id"]].append(stroke)
        strays: set[int] = set()
        for name, strokes in joining.items():
            label, box = whole[name], bounds(self.lines[stroke] for stroke in strokes)
            node = whole.get(label.get("owner", ""))
            sure = node and label["kind"] == TEXT and min(label["confidence"], node["confidence"]) >= SURE
            if node and sure and notation.role(node) == "statement" and _union(node["box"], box) == node["box"]:
                label.update({"strokes": sorted(label["strokes"] + strokes), "box": _union(label["box"], box)})
            else:
                strays.update(strokes)
        self.skimmed = {stroke: anchor for stroke, anchor in self.skimmed.items() if stroke not in strays}
        return None if strays else list(whole.values())


def _later_letters(samples: Floats, kept: Collection[int]) -> Skimmed:
    """Strokes that seem to go on with the writing in an outline, by geometry alone."""
    low, high = samples.min(axis=1), samples.max(axis=1)
    above, below = _enclosing(samples, low, high)
    middles, room = (low + high) / 2, below - above
    inside = (low[:, 1] - above > CLEARANCE * room) & (below - high[:, 1] > CLEARANCE * room)
    previous, step = np.roll(middles[:, 1], 1), np.abs(np.diff(middles[:, 0], prepend=0))
    follows = (above < previous) & (previous < below) & (step < 2 * room + (high - low)[:, 0])
    skimmed: Skimmed = {}
    seen, anchor, tallest = 0, 0, 0.0
    rows = zip(inside.tolist(), follows.tolist(), (high - low)[:, 1].tolist(), strict=True)
    for stroke, (clear, goes_on, height) in enumerate(rows):
        if not goes_on:
            seen, tallest = 0, 0.0
        if clear and seen >= OPENING and height <= GROWTH * tallest and stroke not in kept:
            skimmed[stroke] = anchor
        elif clear:
            seen, anchor, tallest = seen + 1, stroke, max(height, tallest)
    return skimmed


def _enclosing(samples: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """The heights at which an outline passes above and below each stroke's middle, or NaN if no one outline does."""
    count, extents, middles = len(samples), high - low, (low + high) / 2
    # A joined word is as large as it is tall, and a dot takes its scale from the strokes before it.
    plain = _is_plain(samples, extents)
    sizes = np.where(plain, extents.max(axis=1), extents[:, 1])
    scales = np.sort([np.roll(sizes, shift) for shift in range(3)], axis=0)[1]
    x, y = middles.T
    rays = shapely.box(x, y - FURTHEST * scales, x, y + FURTHEST * scales)
    mine, theirs = shapely.STRtree(shapely.box(*low.T, *high.T)).query(rays)
    wide = (extents[theirs, 0] > OUTLINE * scales[mine]) & (mine != theirs) & plain[theirs]
    mine, theirs = mine[wide], theirs[wide]
    across, down = samples[theirs, :, 0] - x[mine, None], samples[theirs, :, 1] - y[mine, None]
    pair, place = np.nonzero((across[:, :-1] < 0) != (across[:, 1:] < 0))
    share = across[pair, place] / (across[pair, place] - across[pair, place + 1])
    offsets = down[pair, place] + share * (down[pair, place + 1] - down[pair, place])
    gaps, hit = np.full((2, count), np.nan), np.zeros((2, count), dtype=np.intp)
    # The nearest crossing on each side is written last.
    order = np.argsort(-np.abs(offsets), kind="stable")
    side, stroke = (offsets[order] > 0).astype(np.intp), mine[pair[order]]
    gaps[side, stroke], hit[side, stroke] = offsets[order], theirs[pair[order]]
    gaps[:, np.abs(hit[0] - hit[1]) >= OUTLINE_STROKES] = np.nan
    return y + gaps[0], y + gaps[1]


def _is_plain(samples: Floats, extents: Floats) -> np.ndarray:
    """Whether each stroke could be part of an outline, which goes up and down once. A joined word does so often."""
    climb = np.abs(np.diff(samples[..., 1], axis=1)).sum(axis=1)
    return climb < 3 * extents[:, 1] + 0.1 * extents[:, 0]


def _renumbered(symbol: Symbol, rows: list[int]) -> Symbol:
    copy: Symbol = {**symbol, "strokes": [rows[row] for row in symbol["strokes"]]}
    if "spans" in symbol:
        copy["spans"] = [{**span, "stroke": rows[span["stroke"]]} for span in symbol["spans"]]
    return copy


def _union(a: list[float], b: list[float]) -> list[float]:
    return [min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])]
