"""The splitter's tunables. They were chosen on pages composed from set-aside writers; docs/pages.md has the figures.

A diagram's *unit* is the size of its larger strokes, which is about that of a node.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    inside: float = -0.5
    """Log-odds above which a stroke is in a diagram. Below 0, since a diagram copes better with extra ink than less."""
    declared: float = 1.5
    """Added to those log-odds where the document names a notation, and so expects a diagram."""
    firm: float = 1.5
    """Log-odds above which one link joins two groups of any size."""
    weak: float = -2.0
    """Log-odds above which a link joins a label or a stray to a group."""
    stray_strokes: int = 4
    """A group with no more drawn strokes than this may be a node that waits for its arrow."""
    bare_strokes: int = 12
    """So may a group of this many that has no writing, such as a gate with stubs of wire."""
    stray_reach: float = 2.5
    """In units: how far off such a group may stand from the diagram that it joins."""
    clear: float = 0.45
    """In sizes of the larger nodes: the space that parts two pieces which no arrow or wire joins."""
    rival: float = 0.05
    """The least probability at which a notation is offered to SKETRACK's encoder, which has the last word."""
    head_start: float = 3.0
    """Odds in favour of the first notation. A lone square is a process, though many circuits begin with one."""
    few_strokes: int = 5
    """A diagram of no more is about one symbol. It may be in any notation, and is not asked which."""
    sure_notation: float = 0.7
    """The user is asked about a notation that is less likely than this."""
    sure_diagram: float = 0.9
    """The user is asked whether it is a diagram at all, if its drawn strokes are on average less likely to be."""
    fringe: float = 0.15
    """The probability of belonging to a diagram above which the user is asked about ink that was left out of it."""
    label_reach: float = 1.0
    """In units: ink that is further from a diagram is no label of it."""
    touch: float = 0.06
    """In units: ink this near a diagram touches it."""
    unit_quantile: float = 0.8
    """Which of a diagram's strokes, by size, is its unit."""


SETTINGS = Settings()
