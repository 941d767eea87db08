"""Thresholds of the vote merge. Lengths are in points of the resampled stroke."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    corner: float = 0.5
    """Probability at which Corner-ResNet's candidate is a corner (§4.2)."""
    rays: tuple[int, int] = (3, 9)
    """Lengths of the near and the far pair of rays at a corner (§5.2, step 1)."""
    angle_ratio: float = 2.4
    """A corner is false if the far rays turn this many times as much as the near. A true corner has 1, a circle 3."""
    sure_corner: float = 0.75
    """A corner this probable is spared the angle ratio, which mistakes a corner between tight arcs for a curve."""
    crowded: int = 8
    """A less probable corner this near to an end or to a better corner is a hook, or that corner's overshoot."""
    short_share: float = 0.05
    """A segment is short below this share of the points between two corners (§5.1), ..."""
    short_limits: tuple[int, int] = (4, 5)
    """... but always below the first of these lengths and never from the second on."""
    collinear: float = 50
    """Degrees within which the lines on either side of a short curve are one (case 2, subcase 2)."""
    inner_ratio: float = 0.25
    """A segment between two longer ones is merged below this share of the longest (case 3)."""
    outer_ratio: float = 0.3
    """A segment beside a corner or an end is merged below this share of its neighbour (case 4)."""
    sure_segment: float = 0.82
    """Mean probability that spares a segment cases 3 and 4, which would make a corner of every small fillet."""
    doubtful_segment: float = 0.68
    """Mean probability below which a segment is merged whatever its length."""
    inflection: float = 2.5
    """Summed probability that each side of an inflection needs for its way of turning."""
    thin_boxes: bool = True
    """Whether to look for the short sides of thin boxes."""


DEFAULT = Settings()
PAPER = Settings(
    collinear=25,
    sure_corner=math.inf,
    crowded=0,
    short_limits=(0, 4),
    sure_segment=math.inf,
    doubtful_segment=0,
    thin_boxes=False,
)
"""The merge as published, which takes no notice of how sure the networks are."""
