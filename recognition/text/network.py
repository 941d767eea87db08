"""The CTC network: convolutions along the pen's path, and attention to ink that is near on the page.

Lines are packed side by side in rows, so that short and long ones share a batch with little padding.
A line's output does not depend on its neighbours.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from recognition.ink.networks import read_network
from recognition.text.alphabet import ALPHABET, FIRST_ALPHABET
from recognition.text.trace import STEP, Trace

NETWORK_FILE = "text.safetensors"
STRIDE = 4
"""Samples in one frame of output."""
GAP = 2
"""Empty frames after each line: as far as a convolution reaches."""
FEATURES = 10
HEAD_WIDTH = 32
UNLEARNT = -6.0
"""Nats below the average character for one that the stored weights never met."""


@dataclass(frozen=True)
class Packed:
    paths: NDArray[np.float32]
    """(rows, frames * STRIDE, 4)"""
    owners: NDArray[np.int64]
    """(rows, frames * STRIDE): 1 + the index of the sample's line, or 0 for padding."""
    starts: list[int]
    """Each line's first frame, counted through all rows."""
    lengths: list[int]


def frames_of(path: Trace) -> int:
    return len(path) // STRIDE + 1


def pack(paths: list[Trace], frames: int, rows: int | None = None) -> Packed:
    """First fit, longest first. If `rows` is given, a line that finds no room gets length 0."""
    lengths, starts = [frames_of(path) for path in paths], [0] * len(paths)
    used = np.zeros(rows or len(paths), dtype=np.int64)
    for line in sorted(range(len(paths)), key=lambda line: -lengths[line]):
        row = int((used <= frames - lengths[line]).argmax())
        if used[row] > frames - lengths[line]:
            lengths[line] = 0
            continue
        starts[line] = row * frames + int(used[row])
        used[row] += lengths[line] + GAP
    rows = rows or int(np.count_nonzero(used))
    samples = np.zeros((rows * frames * STRIDE, 4), dtype=np.float32)
    owners = np.zeros(len(samples), dtype=np.int64)
    for line, path in enumerate(paths):
        if lengths[line]:
            place = slice(starts[line] * STRIDE, starts[line] * STRIDE + len(path))
            samples[place], owners[place] = path, line + 1
            # A line whose samples fill its frames exactly still owns its last, empty one.
            samples[place.stop], owners[place.stop] = (*path[-1, :2], 0, 0), line + 1
    return Packed(samples.reshape(rows, -1, 4), owners.reshape(rows, -1), starts, lengths)


def _features(paths: Tensor, owners: Tensor) -> Tensor:
    present = (owners > 0).unsqueeze(-1)
    joined = (owners[:, 1:] == owners[:, :-1]).unsqueeze(-1)
    steps = functional.pad((paths[:, 1:, :2] - paths[:, :-1, :2]) * joined, (0, 0, 1, 0)) / STEP
    heading = steps / (steps.square().sum(-1, keepdim=True) + 0.01).sqrt()
    after = functional.pad(heading[:, 1:], (0, 0, 0, 1))
    turn = heading[..., :1] * after[..., 1:] - heading[..., 1:] * after[..., :1]
    reversal = 1 - (heading * after).sum(-1, keepdim=True)
    height, down, behind = paths[..., 1:2].clamp(-6, 6), paths[..., 2:3], paths[..., 3:4].log1p()
    parts = [steps.clamp(-6, 6), heading * down, 2 * turn, reversal, height, down, 1 - down, behind]
    return torch.cat(parts, dim=-1) * present


class Convolution(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.mix = nn.Conv2d(width, width, (1, 2 * GAP + 1), padding=(0, GAP), groups=width)
        self.widen, self.narrow = nn.Linear(width, 3 * width), nn.Linear(3 * width, width)

    def forward(self, frames: Tensor, present: Tensor) -> Tensor:
        normal = self.norm(frames).to(present.dtype) * present
        if not self.training and normal.is_cpu:
            # A CPU's convolution sets itself up anew for each length of line, which takes longer than these sums.
            padded = functional.pad(normal, (0, 0, GAP, GAP))
            mixed: torch.Tensor = self.mix.get_parameter("bias")
            for shift, taps in enumerate(self.mix.weight.flatten(1).T.contiguous().unbind()):
                mixed = torch.addcmul(mixed, padded[:, shift : shift - 2 * GAP or None], taps)
        else:
            # As a channels-last image the frames need no copy, and get the fast depthwise kernels.
            mixed = self.mix(normal.unsqueeze(1).permute(0, 3, 1, 2)).permute(0, 2, 3, 1).squeeze(1)
        return self.narrow(functional.silu(self.widen(mixed + normal)))


class Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.heads = width // HEAD_WIDTH
        self.project, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)

    def forward(self, frames: Tensor, bias: Tensor) -> Tensor:
        heads = self.project(self.norm(frames)).view(*frames.shape[:2], 3, self.heads, HEAD_WIDTH)
        query, key, value = heads.permute(2, 0, 3, 1, 4).unbind()
        if self.training and query.is_cpu and query.dtype == torch.bfloat16:
            # There the fused kernel's backward pass takes nearly three times as long.
            attended = (query * HEAD_WIDTH**-0.5 @ key.mT + bias).softmax(-1) @ value
        else:
            attended = functional.scaled_dot_product_attention(query, key, value, attn_mask=bias)
        return self.merge(attended.transpose(1, 2).flatten(2))


class TextNetwork(nn.Module):
    """`depth` convolution blocks, with attention before every second one."""

    slopes: Tensor

    def __init__(self, width: int = 128, depth: int = 6, dropout: float = 0.0) -> None:
        super().__init__()
        self.config: dict[str, Any] = {"width": width, "depth": depth, "alphabet": ALPHABET}
        self.stem = nn.Sequential(nn.Linear(3 * STRIDE * FEATURES, 2 * width), nn.SiLU(), nn.Linear(2 * width, width))
        self.blocks = nn.ModuleList()
        for level in range(depth):
            if level % 2:
                self.blocks.append(Attention(width))
            self.blocks.append(Convolution(width))
        self.dropout = nn.Dropout(dropout)
        self.head = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, len(ALPHABET) + 1))
        # Attention fades with distance across the page, not along the path, so a late dot finds its letter.
        slopes = torch.logspace(0, -1.4, width // HEAD_WIDTH)
        self.register_buffer("slopes", -slopes.view(1, -1, 1, 1), persistent=False)

    def forward(self, paths: Tensor, owners: Tensor) -> Tensor:
        """Log probabilities (rows * frames, classes) for the arrays of a `Packed`."""
        return self.classified(self.states(paths, owners))

    def classified(self, states: Tensor) -> Tensor:
        return self.head[1](states).float().log_softmax(-1)

    def states(self, paths: Tensor, owners: Tensor) -> Tensor:
        """The last layer, (rows * frames, width)."""
        padded = functional.pad(_features(paths, owners), (0, 0, STRIDE, STRIDE))
        fours = padded.view(paths.shape[0], -1, STRIDE, FEATURES)
        frames = self.stem(torch.cat([fours[:, :-2], fours[:, 1:-1], fours[:, 2:]], dim=2).transpose(2, 3).flatten(2))
        line, x = owners[:, ::STRIDE], paths[:, ::STRIDE, 0]
        present = (line > 0).unsqueeze(-1).to(frames.dtype)
        distance = (x.unsqueeze(1) - x.unsqueeze(2)).abs().masked_fill(line.unsqueeze(1) != line.unsqueeze(2), 1e4)
        bias = distance.to(frames.dtype).unsqueeze(1) * self.slopes.to(frames.dtype)
        frames = frames.float()
        for block in self.blocks:
            frames = frames + self.dropout(block(frames, bias if isinstance(block, Attention) else present))
        return self.head[0](frames).flatten(0, 1)


def load_network(path: Path, dropout: float = 0.0) -> TextNetwork:
    """Outputs are matched by character, so weights trained on another alphabet load, and can be trained on."""
    state, config = read_network(path)
    stored = {character: row for row, character in enumerate(config.pop("alphabet", FIRST_ALPHABET), 1)}
    rows = [0, *(stored.get(character, -1) for character in ALPHABET)]
    for name, handicap in (("head.1.weight", 0.0), ("head.1.bias", UNLEARNT)):
        state[name] = torch.cat([state[name], state[name][1:].mean(0, keepdim=True) + handicap])[rows]
    network = TextNetwork(**config, dropout=dropout)
    network.load_state_dict(state)
    return network
