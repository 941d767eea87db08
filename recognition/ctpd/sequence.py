"""The default networks: one dilated 1-D ResNet along the stroke, with a corner head and a point head."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from recognition.ctpd.contexts import sequence_channels, sequence_contexts
from recognition.ctpd.networks import Examples, Networks
from recognition.ctpd.trace import COUNT

PATCH = 4
"""Points that the trunk takes as one position, which makes it four times as cheap."""
NEAR = 4
"""How many points a corner may lie from its straw candidate."""
UNDECIDED = 0.3, 0.8


class Block(nn.Module):
    """A residual convolution of width 3. A matrix product, since CPU convolutions set up for each batch size."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.norm = nn.LayerNorm(width)
        self.spread = nn.Linear(3 * width, width)
        self.mix = nn.Linear(width, width)

    def forward(self, x: Tensor) -> Tensor:
        step = self.dilation
        padded = functional.pad(self.norm(x), (0, 0, step, step))
        taps = torch.cat([padded[:, : -2 * step], padded[:, step:-step], padded[:, 2 * step :]], 2)
        return x + self.mix(functional.silu(self.spread(taps)))


class SequenceNetworks(Networks):
    batch, traceable = 48, True

    def __init__(
        self, scales: int = 4, width: int = 48, dilations: tuple[int, ...] = (1, 2, 4, 8, 1, 3, 9, 2, 1)
    ) -> None:
        super().__init__()
        self.options = {"scales": scales, "width": width, "dilations": dilations}
        self.stem = nn.Linear(PATCH * sequence_channels(scales), width)
        self.trunk = nn.Sequential(*(Block(width, dilation) for dilation in dilations), nn.LayerNorm(width))
        self.corner_head = nn.Linear(width, PATCH)
        self.point_head = nn.Linear(width, PATCH * 3)
        nn.init.constant_(self.corner_head.bias, -4)

    def forward(self, paths: Tensor) -> tuple[Tensor, Tensor]:
        contexts = sequence_contexts(paths, self.options["scales"])
        features = self.trunk(self.stem(contexts.reshape(-1, COUNT // PATCH, self.stem.in_features)))
        return self.corner_head(features).view(-1, COUNT), self.point_head(features).view(-1, COUNT, 3)

    def classify(self, paths: Tensor, candidates: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        corners, kinds = self(paths)
        # Softmax is several times as fast across long rows as along short ones.
        corners, kinds = corners.sigmoid(), kinds.transpose(1, 2).softmax(1)
        return corners * _widest(candidates.float(), NEAR), kinds.transpose(1, 2), _doubtful(corners, kinds)

    def loss(self, examples: Examples) -> Tensor:
        corners, kinds = self(torch.view_as_real(examples.paths))
        corner_loss = functional.binary_cross_entropy_with_logits(corners.float(), examples.corners.float())
        return 5 * corner_loss + functional.cross_entropy(kinds.float().transpose(1, 2), examples.kinds.long())


def _widest(values: Tensor, reach: int) -> Tensor:
    """The greatest value within reach of each point."""
    return functional.max_pool1d(values[:, None], 2 * reach + 1, 1, reach)[:, 0]


def _doubtful(corners: Tensor, kinds: Tensor) -> Tensor:
    """The strokes with a heap of corner probability, or a run of points, that could go either way."""
    totals = functional.pad(corners, (4, 3)).cumsum(1)
    heaps = totals[:, 7:] - totals[:, :-7]
    undecided = (heaps == _widest(heaps, NEAR)) & (heaps > UNDECIDED[0]) & (heaps < UNDECIDED[1])
    return undecided.any(1) | (_widest(kinds.amax(1), 2) < UNDECIDED[1]).any(1)
