"""The paper's own networks: two ResNets that look at pictures of a point's surroundings (§4)."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from recognition.ctpd.contexts import image_contexts
from recognition.ctpd.networks import Examples, Networks
from recognition.ctpd.trace import COUNT

RESNET_18: dict[str, Any] = {"pixels": 224, "widths": (64, 128, 256, 512), "depth": 2, "stacked": False}
"""The paper's configuration, for a GPU."""
SAMPLED = 12
"""Points, and candidates, that a training step takes from each stroke."""
PIXELS_AT_ONCE = 1 << 21


def _convolution(inputs: int, outputs: int, size: int, stride: int) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm2d(outputs))


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = 1 if inputs == outputs else 2
        self.first, self.second = _convolution(inputs, outputs, 3, stride), _convolution(outputs, outputs, 3, 1)
        self.shortcut = nn.Identity() if stride == 1 else _convolution(inputs, outputs, 1, stride)

    def forward(self, x: Tensor) -> Tensor:
        return (self.second(self.first(x).relu()) + self.shortcut(x)).relu()


def resnet(channels: int, pixels: int, widths: tuple[int, ...], depth: int, classes: int) -> nn.Module:
    """He et al.'s ResNet. Small pictures skip the stem's pooling, which would leave too little of them."""
    layers = [_convolution(channels, widths[0], 7 if pixels > 64 else 3, 2), nn.ReLU()]
    if pixels > 64:
        layers.append(nn.MaxPool2d(3, 2, 1))
    stages = [width for width in widths for _ in range(depth)]
    layers += [Block(inputs, outputs) for inputs, outputs in zip([widths[0], *stages], stages, strict=False)]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(widths[-1], classes))


class ImageNetworks(Networks):
    """With `stacked`, the scales are channels of one picture. Otherwise each is judged alone, as in the paper."""

    batch, traceable = 1, False

    def __init__(
        self,
        scales: int = 4,
        pixels: int = 24,
        widths: tuple[int, ...] = (16, 32, 64),
        depth: int = 1,
        stacked: bool = True,
    ) -> None:
        super().__init__()
        self.options = {"scales": scales, "pixels": pixels, "widths": widths, "depth": depth, "stacked": stacked}
        self.channels = scales if stacked else 1
        self.corner_net = resnet(self.channels, pixels, widths, depth, 1)
        self.point_net = resnet(self.channels, pixels, widths, depth, 3)

    def pictures(self, paths: Tensor, places: Tensor) -> Tensor:
        return image_contexts(paths, places, self.options["scales"], self.options["pixels"])

    def judge(self, network: nn.Module, pictures: Tensor) -> Tensor:
        """Logits (strokes, places, classes), averaged over the scales if those are judged alone."""
        flat = pictures.reshape(-1, self.channels, *pictures.shape[-2:]).contiguous(memory_format=torch.channels_last)
        parts = [flat] if self.training else flat.split(max(PIXELS_AT_ONCE // flat[0].numel(), 1))
        logits = torch.cat([network(part) for part in parts]).float()
        return logits.view(*pictures.shape[:2], -1, logits.shape[1]).mean(2)

    def classify(self, paths: Tensor, candidates: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        paths = torch.view_as_complex(paths)
        pictures = self.pictures(paths, torch.arange(COUNT, device=paths.device).expand(len(paths), -1))
        corners = torch.zeros(paths.shape, device=paths.device)
        if candidates.any():
            corners[candidates] = self.judge(self.corner_net, pictures[candidates][None]).sigmoid().flatten()
        return corners, self.judge(self.point_net, pictures).softmax(2), torch.zeros_like(candidates[:, 0])

    def loss(self, examples: Examples) -> Tensor:
        luck = torch.rand(2, *examples.paths.shape, device=examples.paths.device)
        points = luck[0].topk(SAMPLED).indices
        candidates = (luck[1] + (examples.candidates > 0)).topk(SAMPLED).indices
        pictures = self.pictures(examples.paths, torch.cat([points, candidates], 1))
        kinds = self.judge(self.point_net, pictures[:, :SAMPLED]).transpose(1, 2)
        corners = self.judge(self.corner_net, pictures[:, SAMPLED:])[..., 0]
        truth = examples.candidates.gather(1, candidates)
        corner_loss = functional.binary_cross_entropy_with_logits(corners, (truth == 2).float(), (truth > 0).float())
        return corner_loss + functional.cross_entropy(kinds, examples.kinds.gather(1, points).long())
