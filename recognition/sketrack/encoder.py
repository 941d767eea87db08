"""The stroke encoder: a recurrent network over drawing order (the paper's text separator, §4.1), then
attention over near neighbours. One network serves every domain, each with outputs of its own."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from recognition.ink.networks import read_network, save_network
from recognition.sketrack import features
from recognition.sketrack.features import WINDOW, Graph
from recognition.sketrack.neighbours import SAMPLES

LINKS = ("same", "source", "target", "owner", "joins")
"""What a neighbour may be to a stroke: part of its symbol, of its arrow's source or target, of its
label's owner, or of another arrow with the same target."""
SAME, SOURCE, TARGET, OWNER, JOINS = range(len(LINKS))
HEADS = 4
SMOOTHING = 0.001
"""Training gives every wrong answer this much probability."""


@dataclass(frozen=True)
class Logits:
    domain: Tensor  # (n, domains)
    kinds: Tensor  # (n, domains, most kinds)
    links: Tensor  # (n, k, domains, LINKS)
    tail: Tensor  # (n, 2): the stroke's start, or its end, is an arrow's tail
    split: Tensor  # (n, SAMPLES): where the stroke passes from one symbol to another; 0 stands for nowhere


class Convolution(nn.Conv1d):
    """As a matrix product, since a CPU convolution sets itself up anew for each number of strokes."""

    def forward(self, x: Tensor) -> Tensor:
        margin = int(self.padding[0])
        taps = F.pad(x, (margin, margin)).unfold(2, self.kernel_size[0], self.stride[0])
        return F.linear(taps.transpose(1, 2).flatten(2), self.weight.flatten(1), self.bias).transpose(1, 2)


class Attention(nn.Module):
    """Updates each pair from its two strokes, then each stroke from its neighbours and pairs."""

    def __init__(self, width: int, pair_width: int, dropout: float) -> None:
        super().__init__()
        self.pair_width = pair_width
        self.norm, self.pair_norm = nn.LayerNorm(width), nn.LayerNorm(pair_width)
        self.project = nn.Linear(width, 3 * pair_width)
        self.pair_in, self.pair_out = nn.Linear(pair_width, pair_width), nn.Linear(pair_width, pair_width)
        self.score = nn.Linear(pair_width, HEADS)
        self.merge = nn.Linear(2 * HEADS * pair_width, width)
        self.mix = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, strokes: Tensor, pairs: Tensor, graph: Graph) -> tuple[Tensor, Tensor]:
        mine, theirs, value = self.project(self.norm(strokes)).split(self.pair_width, dim=1)
        hidden = F.relu(self.pair_in(self.pair_norm(pairs)) + mine[:, None] + _gather(theirs, graph.neighbours))
        pairs = pairs + self.pair_out(hidden)
        scores = self.score(hidden).masked_fill(~graph.real[..., None], -1e4)
        # One more slot, which says nothing, lets a head find that no neighbour is what it looks for.
        weights = F.pad(scores.transpose(1, 2), (0, 1)).softmax(dim=2)[..., :-1]
        heard = torch.cat([weights @ _gather(value, graph.neighbours), weights @ hidden], dim=2)
        strokes = strokes + self.dropout(self.merge(heard.flatten(1)))
        return strokes + self.dropout(self.mix(strokes)), pairs


def _gather(rows: Tensor, indices: Tensor) -> Tensor:
    return rows.contiguous().index_select(0, indices.flatten()).unflatten(0, indices.shape)


class Encoder(nn.Module):
    """`domains` maps each domain's name to its kinds, in the order of the outputs."""

    def __init__(
        self,
        domains: dict[str, list[str]],
        width: int = 160,
        pair_width: int = 48,
        layers: int = 6,
        dropout: float = 0.1,
    ) -> None:
        super().__init__()
        self.config: dict[str, Any] = {"domains": domains, "width": width, "pair_width": pair_width, "layers": layers}
        self.domains = domains
        most = max(map(len, domains.values()))
        self.shape = nn.Sequential(
            Convolution(features.SHAPE_CHANNELS, 32, 5, padding=2),
            nn.ReLU(),
            Convolution(32, 64, 4, stride=2, padding=1),
            nn.ReLU(),
            Convolution(64, 64, 4, stride=2, padding=1),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(64 * SAMPLES // 4, width),
            nn.LayerNorm(width),
        )
        self.measures = nn.Linear(features.STROKE_FEATURES, width)
        self.summary, self.step = nn.Linear(width, 48), nn.Linear(features.STEP_FEATURES, 48)
        self.earlier, self.later = nn.GRU(48, 48, batch_first=True), nn.GRU(48, 48, batch_first=True)
        self.order = nn.Linear(96, width)
        self.pair = nn.Sequential(nn.Linear(features.PAIR_FEATURES, 128), nn.ReLU(), nn.Linear(128, pair_width))
        self.layers = nn.ModuleList(Attention(width, pair_width, dropout) for _ in range(layers))
        self.outputs = [len(domains), len(domains) * most, 2, SAMPLES, 96, 96]
        self.stroke_head = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, sum(self.outputs))
        )
        self.pair_hidden = nn.Sequential(nn.LayerNorm(pair_width), nn.Linear(pair_width, 96))
        self.pair_head = nn.Linear(96, len(domains) * len(LINKS))
        absent = torch.tensor([[place >= len(kinds) for place in range(most)] for kinds in domains.values()])
        self.absent: Tensor
        self.register_buffer("absent", absent, persistent=False)

    def forward(self, graph: Graph) -> Logits:
        strokes = self.shape(graph.shapes) + self.measures(graph.strokes)
        window = F.relu(_gather(self.summary(strokes), graph.window) + self.step(graph.steps))
        with torch.autocast(window.device.type, enabled=False):
            earlier = self.earlier(window[:, : WINDOW + 1].float())[1][0]
            later = self.later(window[:, WINDOW:].flip(1).float())[1][0]
        strokes = strokes + self.order(torch.cat([earlier, later], dim=1))
        pairs = self.pair(graph.pairs)
        for layer in self.layers:
            strokes, pairs = layer(strokes, pairs, graph)
        domain, kinds, tail, split, mine, theirs = self.stroke_head(strokes).split(self.outputs, dim=1)
        links = self.pair_head(F.relu(self.pair_hidden(pairs) + mine[:, None] + _gather(theirs, graph.neighbours)))
        return Logits(
            domain.float(),
            kinds.float().unflatten(1, self.absent.shape).masked_fill(self.absent, -1e4),
            links.float().unflatten(2, (len(self.domains), len(LINKS))),
            tail.float(),
            split.float(),
        )

    def save(self, path: Path) -> None:
        save_network(self, path, **self.config)

    @classmethod
    def load(cls, path: Path, device: str = "cpu") -> "Encoder":
        state, config = read_network(path)
        encoder = cls(**config)
        encoder.load_state_dict(state)
        return encoder.to(device).eval()
