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
    traceable: bool
    """Whether `classify` keeps the rules of `Inference`."""

    @abstractmethod
    def classify(self, paths: Tensor, candidates: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From resampled strokes (strokes, COUNT, 2) and a mask of their candidates, two sets of probabilities.

        That a corner is at each point (strokes, COUNT), which is 0 away from the candidates; and that each point
        is on a line, a clockwise curve or an anticlockwise one (strokes, COUNT, 3). Last come the strokes that
        are worth a second opinion, as a mask.
        """

    @abstractmethod
    def loss(self, examples: Examples) -> Tensor: ...
