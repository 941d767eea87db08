"""The interface that the sequence and the image networks share."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from torch import Tensor, nn


class Examples(NamedTuple):
    """Labelled strokes. Each field is (strokes, COUNT)."""

    paths: Tensor
    kinds: Tensor
    """`merge.LINE`, `CLOCKWISE` or `ANTICLOCKWISE`."""
    corners: Tensor
    """Each corner as a weight of 1 that is spread over the points round it."""
    candidates: Tensor
    """0 for no straw candidate, 1 for a false one, 2 for a real corner."""


class Networks(nn.Module, ABC):
    """A Corner-ResNet and a Point-ResNet (§4.2). `options` are the constructor's arguments."""

    options: dict[str, Any]
    batch: int
    """Strokes to classify at once."""

    @abstractmethod
    def classify(self, paths: Tensor, candidates: Tensor) -> tuple[Tensor, Tensor]:
        """From resampled strokes and a mask of their candidates, both (strokes, COUNT), two sets of probabilities.

        That a corner is at each point (strokes, COUNT), which is 0 away from the candidates; and that each point
        is on a line, a clockwise curve or an anticlockwise one (strokes, COUNT, 3).
        """

    @abstractmethod
    def loss(self, examples: Examples) -> Tensor: ...
