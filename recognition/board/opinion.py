"""The network's outputs for a page, as the later steps want them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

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
LETTER = 2.0
"""The log-odds of writing from which a stroke is beyond doubt."""
WITNESSES = 2
"""A diagram's strokes all see one another, so on its notation they count as this many independent opinions."""


@dataclass(frozen=True)
class Opinion:
    """Each array has a row for each stroke of the page. A stroke that was not surveyed is a note with no links."""

    boxes: Floats
    inside: Floats
    """The log-odds that it is in a diagram."""
    writing: Flags
    surely_writing: Flags
    notations: Floats
    """Log-probabilities, in the order of `DOMAINS`."""
    joined: Links
    in_line: Links

    def chances(self, rows: Indices) -> dict[str, float]:
        """Of each notation, for these strokes as one diagram."""
        votes = min(WITNESSES, len(rows)) * self.notations[rows].mean(axis=0)
        return dict(zip(DOMAINS, np.exp(_log_shares(votes)).tolist(), strict=True))

    def letters(self, rows: Sequence[int]) -> dict[int, bool]:
        """The places in `rows` of the strokes that seem to be writing, and whether each surely is."""
        [places] = self.writing[[*rows]].nonzero()
        return dict(zip(places.tolist(), self.surely_writing[[*rows]][places].tolist(), strict=True))


def _log_shares(logits: np.ndarray) -> Floats:
    return logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True)


def consult(surveyor: "Surveyor", lines: list[Points], keys: list[int], wanted: Flags, drawn: int) -> Opinion:
    """Surveys the `wanted` strokes, unless none of them is ink."""
    wanted = wanted & wanted[:drawn].any()
    count, rows = len(lines), np.flatnonzero(wanted)
    boxes, inside, writing = np.empty((count, 4)), np.full(count, -CERTAIN), np.full(count, -CERTAIN)
    notations = np.zeros((count, len(DOMAINS)))
    for row in np.flatnonzero(~wanted).tolist():
        boxes[row] = *lines[row].min(axis=0), *lines[row].max(axis=0)
    if not len(rows):
        none = Links(rows, rows, np.zeros(0))
        return Opinion(boxes, inside, writing > 0, writing > LETTER, notations, none, none)
    listed = rows.tolist()
    survey = surveyor.survey([lines[row] for row in listed], [keys[row] for row in listed], rows >= drawn)
    boxes[rows], inside[rows], writing[rows] = survey.boxes, survey.strokes[:, INSIDE], survey.strokes[:, WRITING]
    known, votes = surveyor.network.notations, _log_shares(survey.strokes[:, NOTATIONS])
    for place, name in enumerate(DOMAINS):
        # A notation that this network never learnt is left for the encoder to judge.
        notations[rows, place] = votes[:, known.index(name)] if name in known else votes.max(axis=1)
    joined, in_line = Links.between(rows, rows[survey.near], survey.links[..., [JOINED, IN_LINE]])
    # Placed symbols are joined by their connections alone.
    return Opinion(boxes, inside, writing > 0, writing > LETTER, notations, joined.where(joined.first < drawn), in_line)
