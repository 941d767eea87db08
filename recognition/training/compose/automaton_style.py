"""How one person draws automata."""

from dataclasses import dataclass, field, replace

import numpy as np

from recognition.training.compose.arrows import ArrowStyle
from recognition.training.compose.chance import log_uniform, weighted
from recognition.training.compose.machines import Machine

RADIUS = 40.0


@dataclass(frozen=True)
class Style:
    """Lengths are in state radii. The defaults are tidy."""

    arrows: ArrowStyle = field(default_factory=ArrowStyle)
    spacing: float = 4.8
    """Between the centres of neighbours."""
    uneven: float = 0.02
    """How much the states' sizes vary."""
    oval: float = 1
    name_height: float = 0.55
    label_height: float = 0.55
    label_gap: float = 0.2
    gap: float = 0.05
    """How far short of its states an arrow typically stops."""
    bend: float = 0.55
    """Radians by which a curved arrow leaves its chord."""
    curvy: float = 0
    """The chance that an arrow curves for no reason."""
    loop: float = 1.3
    """A self-loop's width."""
    inner: float = 0.8
    """A final state's inner ring, as a share of the outer."""
    whim: float = 0
    """How freely loops, labels and the initial arrow choose their side, from 0 to 1."""
    haste: float = 0
    """How like quick notes it is, from 0 to 1: rings off centre, small loops, labels far or on the line."""
    names_outside: bool = False

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Style":
        label_height = log_uniform(rng, 0.22, 1.25) if rng.random() < 0.5 else rng.uniform(0.4, 0.9)
        return cls(
            arrows=ArrowStyle.random(rng, 0.37 * RADIUS),
            spacing=log_uniform(rng, 2.8, 7) + label_height / 2,
            uneven=rng.uniform(0.02, 0.16),
            oval=log_uniform(rng, 0.9, 1.3),
            name_height=float(np.clip(label_height * log_uniform(rng, 0.8, 1.4), 0.3, 1.05)),
            label_height=label_height,
            label_gap=log_uniform(rng, 0.08, 0.45),
            gap=weighted(rng, {0.02: 4, 0.1: 3, 0.25: 2, 0.45: 1}),
            bend=rng.uniform(0.3, 0.95),
            curvy=weighted(rng, {0.05: 3, 0.3: 2, 0.9: 1}),
            loop=rng.uniform(0.85, 1.9),
            inner=rng.uniform(0.66, 0.88),
            whim=rng.random(),
        )

    def widened(self, rng: np.random.Generator, machine: Machine) -> "Style":
        """As in quick notes, and with room for the machine's longest label."""
        longest = max((len(row) for text in machine.transitions.values() for row in text.split("\n")), default=0)
        label_height = log_uniform(rng, 0.3, 0.7) if longest > 3 else log_uniform(rng, 0.4, 1.25)
        return replace(
            self,
            arrows=replace(self.arrows.widened(rng, 0.14), size=RADIUS * log_uniform(rng, 0.25, 0.8)),
            spacing=max(log_uniform(rng, 3, 7), 2.6 + 0.6 * longest * label_height),
            uneven=rng.uniform(0.05, 0.22),
            oval=log_uniform(rng, 0.95, 1.45),
            label_height=label_height,
            name_height=float(np.clip(label_height * log_uniform(rng, 0.7, 1.3), 0.4, 1.05)),
            label_gap=log_uniform(rng, 0.08, 0.7),
            gap=weighted(rng, {0.03: 2, 0.12: 3, 0.28: 3, 0.5: 1.5}),
            haste=rng.random(),
            names_outside=rng.random() < 0.14 and all(len(state.name) < 5 for state in machine.states),
        )
