"""The board's network: attention over near strokes. It says what each stroke is part of, and which belong together.

It is small, and each step can be run for some rows alone, so that a new stroke costs only what lies near it.
"""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from recognition.board.features import PAIR_FEATURES, STROKE_FEATURES
from recognition.ink.networks import read_network, save_network

HEADS = 3


def _gather(rows: Tensor, indices: Tensor) -> Tensor:
    return F.embedding(indices, rows)


class Layer(nn.Module):
    def __init__(self, width: int, pair_width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.mine, self.theirs = nn.Linear(width, pair_width), nn.Linear(width, pair_width, bias=False)
        self.pair, self.score = nn.Linear(pair_width, pair_width, bias=False), nn.Linear(pair_width, HEADS)
        self.mix, self.out = nn.Linear(width + HEADS * pair_width, 2 * width), nn.Linear(2 * width, width)

    def forward(self, strokes: Tensor, rows: Tensor, near: Tensor, pairs: Tensor, padding: Tensor) -> Tensor:
        """The next state of `rows`. `near`, `pairs` and `padding` are theirs; `strokes` has all that they name."""
        normal = self.norm(strokes)
        own = normal.index_select(0, rows)
        hidden = _gather(self.theirs(normal), near).add_(self.pair(pairs)).add_(self.mine(own)[:, None]).relu_()
        # One more slot, which says nothing, lets a head find that no neighbour is what it looks for.
        scores = F.pad((self.score(hidden) + padding).transpose(1, 2), (0, 1))
        heard = (scores.softmax(dim=2)[..., :-1] @ hidden).flatten(1)
        return strokes.index_select(0, rows) + self.out(self.mix(torch.cat([own, heard], dim=1)).relu_())


class Heads(nn.Module):
    def __init__(self, width: int, pair_width: int, notations: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.stroke = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 2 + notations))
        self.mine, self.theirs = nn.Linear(width, pair_width), nn.Linear(width, pair_width, bias=False)
        self.pair, self.link = nn.Linear(pair_width, pair_width, bias=False), nn.Linear(pair_width, 2)

    def forward(self, strokes: Tensor, rows: Tensor, near: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor]:
        normal = self.norm(strokes)
        own = normal.index_select(0, rows)
        hidden = _gather(self.theirs(normal), near).add_(self.pair(pairs)).add_(self.mine(own)[:, None]).relu_()
        return self.stroke(own), self.link(hidden)


def padding_of(rows: Tensor, near: Tensor) -> Tensor:
    """Added to attention's scores, it hides the slots that a stroke fills with itself."""
    return (near == rows[:, None])[..., None] * -1e4


class BoardNetwork(nn.Module):
    """`notations` are the names of its notation outputs, in order."""

    def __init__(self, notations: list[str], width: int = 72, pair_width: int = 40, layers: int = 5) -> None:
        super().__init__()
        self.config: dict[str, Any] = {
            "notations": notations,
            "width": width,
            "pair_width": pair_width,
            "layers": layers,
        }
        self.notations = notations
        self.shape = nn.Sequential(
            nn.Linear(STROKE_FEATURES, 160), nn.ReLU(), nn.Linear(160, 128), nn.ReLU(), nn.Linear(128, width)
        )
        self.pair = nn.Sequential(nn.Linear(PAIR_FEATURES, 80), nn.ReLU(inplace=True), nn.Linear(80, pair_width))
        self.layers = nn.ModuleList(Layer(width, pair_width) for _ in range(layers))
        self.heads = Heads(width, pair_width, len(notations))

    def forward(self, strokes: Tensor, near: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor]:
        """From features, the outputs of every stroke (n, 2 + notations) and every pair (n, k, 2). See `opinion.py`."""
        rows = torch.arange(len(strokes), device=strokes.device)
        strokes, pairs, padding = self.shape(strokes), self.pair(pairs), padding_of(rows, near)
        for layer in self.layers:
            strokes = layer(strokes, rows, near, pairs, padding)
        return self.heads(strokes, rows, near, pairs)

    def save(self, path: Path) -> None:
        save_network(self, path, **self.config)

    @classmethod
    def load(cls, path: Path, device: str = "cpu") -> "BoardNetwork":
        state, config = read_network(path)
        network = cls(**config)
        network.load_state_dict(state)
        return network.to(device).eval()
