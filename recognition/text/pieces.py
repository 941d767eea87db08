"""The network is apt to pass over the second letter of a short name, so a reading must account for all the ink."""

import math

import numpy as np

from recognition.ink.geometry import Points
from recognition.text.line import Line, sense

# In heights of the line.
GAP = 0.12
LEAST_SIZE = 0.3
"""A smaller piece may be a speck."""
UNREAD = 3.0
"""Nats for each piece that a reading has no character for. It can be borne, as by a K whose halves do not touch."""


def count_pieces(strokes: list[Points]) -> int:
    """Of a line's ink that stand clear of one another, side by side."""
    boxes = np.array(sorted((*stroke.min(axis=0), *stroke.max(axis=0)) for stroke in strokes))
    height = boxes[:, 3].max() - boxes[:, 1].min()
    reached = np.append(-math.inf, np.maximum.accumulate(boxes[:-1, 2]))
    starts = np.flatnonzero(boxes[:, 0] - reached >= GAP * height)
    sizes = np.maximum.reduceat(boxes[:, 2:], starts) - np.minimum.reduceat(boxes[:, :2], starts)
    return int((sizes.max(axis=1) >= LEAST_SIZE * height).sum())


def held_to_pieces(line: Line, pieces: int) -> Line:
    return line.rescored(lambda text: -UNREAD * max(pieces - len(sense(text)), 0))
