"""Turning evidence into probabilities. Each choice that the recogniser makes has a small conditional logit model."""

import math
from dataclasses import dataclass, field
from operator import mul
from pathlib import Path
from typing import Any, Literal

import numpy as np
from safetensors.numpy import load_file, save_file

CALIBRATION_FILE = "calibration.safetensors"

Aspect = Literal["kind", "node", "arrow", "label", "ends", "owner", "heads", "dashed"]
"""What is chosen. `node`, `arrow` and `label` each ask whether some strokes are one whole such thing."""
Weights = tuple[float, ...]

UNFITTED: dict[Aspect, Weights] = {
    "kind": (0, 0.25, 0.5, 0.25, 0),
    "node": (0, 0.3, 0.3, 0.2, 0.2, -0.5),
    "arrow": (0, 0.35, 0.35, 0.3, 0),
    "label": (0, 0.35, 0.35, 0.3, 0),
    "ends": (0, 1, 1, 0, 0),
    "owner": (0, 0.5, 0.5, 0),
    "heads": (1, 0, 0, 0, 0),
    "dashed": (1, 0, 0),
}
"""The evidence at face value, for a model that has no calibration of its own. `choices.py` names each column."""


@dataclass(frozen=True)
class Choice:
    """The options of one decision, each with a row of evidence. The first is the one that was taken."""

    options: list[Any]
    evidence: list[tuple[float, ...]]


Choices = dict[Aspect, Choice]


@dataclass(frozen=True)
class Calibration:
    weights: dict[Aspect, Weights] = field(default_factory=UNFITTED.copy)

    def chances(self, aspect: Aspect, choice: Choice) -> list[float]:
        weights = self.weights[aspect]
        scores = [sum(map(mul, weights, row)) for row in choice.evidence]
        best = max(scores)
        odds = [math.exp(score - best) for score in scores]
        total = sum(odds)
        return [each / total for each in odds]

    def save(self, path: Path) -> None:
        save_file({aspect: np.array(weights, np.float32) for aspect, weights in self.weights.items()}, path)
        path.chmod(0o644)

    @classmethod
    def load(cls, path: Path) -> "Calibration":
        if not path.exists():
            return cls()
        stored = load_file(path)
        return cls({aspect: tuple(stored[aspect].tolist()) for aspect in UNFITTED})
