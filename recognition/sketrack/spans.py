"""Strokes cut into spans, for people who draw a box and its arrow without lifting the pen."""

from dataclasses import dataclass

import numpy as np

from recognition.ink.document import Span, Stroke
from recognition.ink.geometry import Floats, Points, cut
from recognition.sketrack.constraints import Constraints, Ends, Group
from recognition.sketrack.descriptor import summarise
from recognition.sketrack.neighbours import PLACES, sample
from recognition.sketrack.opinion import Opinion

CORNER_PULL = 0.06
"""A cut moves to one of CTPD-DL's corners that is within this fraction of the stroke."""


@dataclass(frozen=True)
class Pieces:
    """What SKETRACK works on: whole strokes, but for those that were cut in two."""

    spans: list[Span]
    samples: Floats  # (spans, SAMPLES, 2), in the ink's own coordinates
    summaries: Floats


def whole_strokes(strokes: list[Stroke], lines: list[Points]) -> Pieces:
    spans: list[Span] = [{"stroke": index, "start": 0, "end": 1} for index in range(len(strokes))]
    return Pieces(spans, np.array([sample(line) for line in lines]), np.array([summarise(s) for s in strokes]))


def find_cuts(opinion: Opinion, strokes: list[Stroke], untouchable: set[int], least: float) -> dict[int, float]:
    cuts = {}
    for index in np.flatnonzero(1 - opinion.split[:, 0] > least).tolist():
        if index not in untouchable:
            place = float(PLACES[1 + opinion.split[index, 1:-1].argmax()])
            near = [corner for corner in strokes[index]["corners"] if abs(corner - place) < CORNER_PULL]
            cuts[index] = min(near, key=lambda corner: abs(corner - place), default=round(place, 4))
    return cuts


def cut_strokes(whole: Pieces, strokes: list[Stroke], lines: list[Points], cuts: dict[int, float]) -> Pieces:
    spans: list[Span] = []
    for index, span in enumerate(whole.spans):
        spans += [{**span, "end": cuts[index]}, {**span, "start": cuts[index]}] if index in cuts else [span]
    origins = [span["stroke"] for span in spans]
    samples, summaries = whole.samples[origins], whole.summaries[origins]
    for row, span in enumerate(spans):
        if span["stroke"] in cuts:
            samples[row] = sample(cut(lines[span["stroke"]], span["start"], span["end"]))
            summaries[row, 0] = sum(span["start"] < at < span["end"] for at in strokes[span["stroke"]]["corners"])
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
