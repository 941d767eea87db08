"""Strokes cut into spans, for people who draw a box and its arrow without lifting the pen."""

import math
from dataclasses import dataclass

import numpy as np

from recognition.ink.corrections import Group
from recognition.ink.document import Span, Stroke
from recognition.ink.geometry import Floats, Points, at_fractions, cut
from recognition.sketrack.constraints import Constraints, Ends
from recognition.sketrack.descriptor import summarise
from recognition.sketrack.neighbours import PLACES, Samples, sample
from recognition.sketrack.opinion import Opinion

SPREAD = 0.05
"""How far off, as a fraction of the stroke, the encoder's place for a cut tends to be."""
IN_LINE = 0.3
"""Radians within which a stroke's first and last pieces are one side."""
NO_CORNER = 0.15
"""The odds of a cut where CTPD-DL found no corner, against one where it did."""


@dataclass(frozen=True)
class Pieces:
    """What SKETRACK works on: whole strokes, but for those that were cut in two."""

    spans: list[Span]
    samples: Floats  # (spans, SAMPLES, 2), in the ink's own coordinates
    summaries: Floats


def whole_strokes(strokes: list[Stroke], lines: list[Points]) -> Pieces:
    spans: list[Span] = [{"stroke": index, "start": 0, "end": 1} for index in range(len(strokes))]
    samples = sample([_from_a_corner(line, stroke["corners"]) for stroke, line in zip(strokes, lines, strict=True)])
    return Pieces(spans, samples, np.array([summarise(s) for s in strokes]))


def _from_a_corner(line: Points, corners: list[float]) -> Points:
    """A polygon that was begun and closed in the middle of a side, as if it had been begun at a corner.

    Few people begin a box there and most begin an oval there, so the encoder would call the box an oval.
    """
    # Most strokes with so many corners are letters, whose ends are far apart.
    if len(corners) < 3 or math.dist(line[0], line[-1]) > math.dist(line[0], line[len(line) // 2]):
        return line
    start, first, last, end = at_fractions(line, [0, corners[0], corners[-1], 1]) @ [1, 1j]
    side = first - last
    if not side or abs(np.angle([(first - start) / side, (end - last) / side])).max() > IN_LINE:
        return line
    # How far along the side the pen stopped short of its start, or ran past it.
    gap = (start - end) / side
    if gap.real > 0.25 or abs(gap.imag) > 0.15:
        return line
    opening = cut(line, 0, corners[0])
    return np.vstack([cut(line, corners[0], 1), opening[((opening @ [1, 1j] - end) / side).real > 0]])


def find_cuts(
    samples: Samples, opinion: Opinion, strokes: list[Stroke], untouchable: set[int], least: float
) -> dict[int, float]:
    """For each stroke that the encoder takes for two symbols, the fraction at which to cut it."""
    cuts = {}
    for index in np.flatnonzero(1 - opinion.split[:, 0] > least).tolist():
        if index in untouchable:
            continue
        chances, corners = opinion.split[index, 1:-1], strokes[index]["corners"]
        places = np.array([*corners, *PLACES[1:-1].round(4)])
        likely = np.exp(-0.5 * ((places[:, None] - PLACES[1:-1]) / SPREAD) ** 2) @ chances + 0.01
        likely[len(corners) :] *= NO_CORNER
        others = samples[[other for other in opinion.neighbours[index] if other != index]]
        cuts[index] = float(places[(likely * _closing(samples[index], places, others)).argmax()])
    return cuts


def _closing(line: Samples, places: Floats, others: Samples) -> Floats:
    """The pen leaves a node where its outline closes: at the start or end of some stroke, or on this one's own ink."""
    even = np.linspace(0, 1, 100)
    own, points = (np.interp(at, PLACES, line @ [1, 1j]) for at in (even, places))
    gaps = np.where(np.abs(places[:, None] - even) > 0.2, np.abs(points[:, None] - own), np.inf).min(axis=1)
    to_ends = np.abs(points[:, None] - others[:, [0, -1]].reshape(-1, 2) @ [1, 1j]).min(axis=1, initial=np.inf)
    return 0.05 + np.exp(-np.minimum(gaps, to_ends) / (0.04 * np.abs(np.diff(own)).sum() + 1e-12))


def cut_strokes(whole: Pieces, strokes: list[Stroke], lines: list[Points], cuts: dict[int, float]) -> Pieces:
    spans: list[Span] = []
    for index, span in enumerate(whole.spans):
        spans += [{**span, "end": cuts[index]}, {**span, "start": cuts[index]}] if index in cuts else [span]
    origins = [span["stroke"] for span in spans]
    samples, summaries = whole.samples[origins], whole.summaries[origins]
    for row, span in enumerate(spans):
        if span["stroke"] in cuts:
            start, end = span["start"], span["end"]
            corners = [(at - start) / (end - start) for at in strokes[span["stroke"]]["corners"] if start < at < end]
            samples[row] = sample([_from_a_corner(cut(lines[span["stroke"]], start, end), corners)])[0]
            summaries[row, 0] = len(corners)
    return Pieces(spans, samples, summaries)


def renumber(constraints: Constraints, pieces: Pieces) -> Constraints:
    """The constraints by row of `pieces`. A stroke that they name is never cut."""
    row = {span["stroke"]: place for place, span in enumerate(pieces.spans)}

    def rows(group: Group) -> Group:
        return tuple(row[stroke] for stroke in group)

    ends = [
        Ends(rows(e.strokes), *(None if s is None else row[s] for s in (e.source, e.target))) for e in constraints.ends
    ]
    return Constraints({rows(group): kind for group, kind in constraints.symbols.items()}, ends)
