"""How one person draws flowcharts."""

from dataclasses import dataclass, field, replace

import numpy as np

from recognition.training.compose.arrows import ArrowStyle
from recognition.training.compose.chance import log_uniform, weighted


@dataclass(frozen=True)
class Style:
    """Lengths are in pixels, where a box is 40 to 100 high. The defaults are tidy."""

    arrows: ArrowStyle = field(default_factory=ArrowStyle)
    text_height: float = 17
    padding: float = 15
    lane: complex = 70 + 48j
    """The space between columns + i·the space between rows."""
    stray: float = 0
    """How far nodes stand off the grid."""
    gap: float = 1.5
    """How far short of its nodes an arrow typically stops."""
    rounding: float = 0
    """The radius of an arrow's elbows."""
    direct: float = 0
    """The chance that an arrow to a diagonal neighbour goes straight there."""
    merge: float = 1
    """The chance that an arrow may end on another."""
    empty: float = 0
    """The chance that a node has no label."""
    relay: float = 0
    """The chance that a bent arrow is drawn as several, end to end."""
    frames: int = 0

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Style":
        lane = log_uniform(rng, 26, 100)
        return cls(
            arrows=ArrowStyle.random(rng, 13),
            text_height=log_uniform(rng, 12, 30),
            padding=log_uniform(rng, 6, 26),
            lane=complex(lane * rng.uniform(1, 1.7), lane),
            stray=log_uniform(rng, 1, 9),
            gap=weighted(rng, {0.7: 4, 2.5: 4, 6.0: 2}),
            rounding=weighted(rng, {0.0: 6, 6.0: 2, 20.0: 1, 90.0: 1}),
            direct=weighted(rng, {0.0: 3, 0.7: 1}),
            merge=weighted(rng, {0.0: 1, 0.6: 1, 1.0: 1}),
            empty=weighted(rng, {0.0: 7, 0.3: 1.5, 1.0: 1.5}),
        )

    def widened(self, rng: np.random.Generator) -> "Style":
        """With every kind of line, and frames."""
        arrows = replace(self.arrows.widened(rng, 0.55), dashed=weighted(rng, {0.0: 5, 0.3: 4, 0.9: 0.5}))
        frames = weighted(rng, {0: 6, 1: 3, 2: 1})
        least = (60 + 40j) * (arrows.dashed > 0) if not frames else (1 + 1j) * (45 + 2.2 * self.text_height)
        lane = complex(max(self.lane.real, least.real), max(self.lane.imag, least.imag))
        return replace(self, arrows=arrows, frames=frames, lane=lane, relay=weighted(rng, {0.0: 3, 0.7: 1}))
