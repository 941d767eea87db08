"""The network's outputs for a page, as the later steps want them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import log_softmax, softmax

from recognition.board.clusters import Links
from recognition.board.neighbours import Flags, Indices
from recognition.domains import DOMAINS
from recognition.ink.geometry import Floats, Points

if TYPE_CHECKING:
    from recognition.board.survey import Surveyor

INSIDE, WRITING, NOTATIONS = 0, 1, slice(2, None)
"""A stroke's outputs: the log-odds that it is in a diagram, that it is writing, and then one for each notation."""
JOINED, IN_LINE = 0, 1
"""A pair's outputs: the log-odds that it holds a diagram together, and that two notes are one line or figure."""
CERTAIN = 20.0
"""Log-odds."""
WITNESSES = 2
"""A diagram's strokes all see one another, so on its notation they count as this many independent opinions."""


@dataclass(frozen=True)
class Opinion:
    """Each array has a row for each stroke of the page. A stroke that was not surveyed is a note with no links."""

    boxes: Floats
    inside: Floats
    """The log-odds that it is in a diagram."""
    writing: Flags
    notations: Floats
    """Log-probabilities, in the order of `DOMAINS`."""
    joined: Links
    in_line: Links

    def chances(self, rows: Indices) -> dict[str, float]:
        """Of each notation, for these strokes as one diagram."""
        votes = min(WITNESSES, len(rows)) * self.notations[rows].mean(axis=0)
        return dict(zip(DOMAINS, softmax(votes).tolist(), strict=True))


def consult(surveyor: "Surveyor", lines: list[Points], keys: list[int], rows: Indices, drawn: int) -> Opinion:
    """Surveys `rows`, unless none of them is ink."""
    count, rows = len(lines), rows if len(rows) and rows[0] < drawn else rows[:0]
    boxes, inside, writing = np.empty((count, 4)), np.full(count, -CERTAIN), np.zeros(count, dtype=bool)
    notations = np.zeros((count, len(DOMAINS)))
    for row in np.setdiff1d(np.arange(count), rows, assume_unique=True).tolist():
        boxes[row] = *lines[row].min(axis=0), *lines[row].max(axis=0)
    if not len(rows):
        none = Links(rows, rows, np.zeros(0))
        return Opinion(boxes, inside, writing, notations, none, none)
    listed = rows.tolist()
    survey = surveyor.survey([lines[row] for row in listed], [keys[row] for row in listed], rows >= drawn)
    boxes[rows], inside[rows], writing[rows] = survey.boxes, survey.strokes[:, INSIDE], survey.strokes[:, WRITING] > 0
    known, votes = surveyor.network.notations, log_softmax(survey.strokes[:, NOTATIONS], axis=1)
    for place, name in enumerate(DOMAINS):
        # A notation that this network never learnt is left for the encoder to judge.
        notations[rows, place] = votes[:, known.index(name)] if name in known else votes.max(axis=1)
    joined, in_line = Links.between(rows, rows[survey.near], survey.links[..., [JOINED, IN_LINE]])
    # Placed symbols are joined by their connections alone.
    return Opinion(boxes, inside, writing, notations, joined.where(joined.first < drawn), in_line)
