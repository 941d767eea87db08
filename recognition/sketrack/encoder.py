"""The stroke encoder: a recurrent network over drawing order (the paper's text separator, §4.1), then
attention over near neighbours. One network serves every domain, each with outputs of its own."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from recognition.ink.networks import read_network, save_network
from recognition.sketrack import features
from recognition.sketrack.features import WINDOW, Graph
from recognition.sketrack.neighbours import NEIGHBOURS, SAMPLES

LINKS = ("same", "source", "target", "owner", "joins")
"""What a neighbour may be to a stroke: part of its symbol, of its arrow's source or target, of its
label's owner, or of another arrow with the same target."""
SAME, SOURCE, TARGET, OWNER, JOINS = range(len(LINKS))
ATTENTION_HEADS = 4
STYLES = 4
"""Outputs for an arrow's style: that it has no head, one or two, and that it is dashed."""
PLAIN_ARROW = (-6.0, 0.0, -6.0, -6.0)
"""What an encoder that never learnt styles says of every arrow."""
NEW_KIND = 4.0
"""Nats by which a kind that was just added starts below the one that it was taken for."""
SMOOTHING = 0.001
"""Training gives every wrong answer this much probability."""


@dataclass(frozen=True)
class Logits:
    domain: Tensor  # (n, domains)
    kinds: Tensor  # (n, domains, most kinds)
    links: Tensor  # (n, k, domains, LINKS)
    tail: Tensor  # (n, 2): the stroke's start, or its end, is an arrow's tail
    split: Tensor  # (n, SAMPLES): where the stroke passes from one symbol to another; 0 stands for nowhere
    style: Tensor  # (n, STYLES), of the arrow that the stroke is part of


class Convolution(nn.Conv1d):
    """On (strokes, samples, channels), and as a matrix product, which a CPU does faster than so small a convolution."""

    def forward(self, x: Tensor) -> Tensor:
        margin, size, stride = int(self.padding[0]), self.kernel_size[0], self.stride[0]
        padded = F.pad(x, (0, 0, margin, margin))
        taps = [padded[:, start : start - size + 1 or None : stride] for start in range(size)]
        return F.linear(torch.cat(taps, dim=2), self.weight.transpose(1, 2).flatten(1), self.bias)


class Flatten(nn.Module):
    """Channel by channel."""

    def forward(self, x: Tensor) -> Tensor:
        return x.transpose(1, 2).flatten(1)


class Attention(nn.Module):
    """Updates each pair from its two strokes, then each stroke from its neighbours and pairs."""

    def __init__(self, width: int, pair_width: int, dropout: float) -> None:
        super().__init__()
        self.pair_width = pair_width
        self.norm, self.pair_norm = nn.LayerNorm(width), nn.LayerNorm(pair_width)
        self.project = nn.Linear(width, 3 * pair_width)
        self.pair_in, self.pair_out = nn.Linear(pair_width, pair_width), nn.Linear(pair_width, pair_width)
        self.score = nn.Linear(pair_width, ATTENTION_HEADS)
        self.merge = nn.Linear(2 * ATTENTION_HEADS * pair_width, width)
        self.mix = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.dropout = dropout

    def forward(self, strokes: Tensor, pairs: Tensor, near: Tensor, padding: Tensor) -> tuple[Tensor, Tensor]:
        """`padding` (n, 1, k) hides the empty slots from attention."""
        mine, theirs, told = self.project(self.norm(strokes)).split([self.pair_width] * 3, dim=1)
        hidden = self.pair_in(self.pair_norm(pairs)).add_(mine[:, None]).add_(_gather(theirs, near)).relu_()
        # One more slot, which says nothing, lets a head find that no neighbour is what it looks for.
        weights = F.pad(self.score(hidden).transpose(1, 2) + padding, (0, 1)).softmax(dim=2)[..., :-1]
        heard = torch.cat([weights @ _gather(told, near), weights @ hidden], dim=2)
        strokes = strokes + self._thinned(self.merge(heard.flatten(1)))
        return strokes + self._thinned(self.mix(strokes)), self.pair_out(hidden).add_(pairs)

    def _thinned(self, update: Tensor) -> Tensor:
        return F.dropout(update, self.dropout) if self.training and self.dropout else update


def _gather(rows: Tensor, indices: Tensor) -> Tensor:
    return F.embedding(indices, rows.contiguous())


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
            Flatten(),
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
        self.style_head = nn.Linear(width, STYLES)
        nn.init.zeros_(self.style_head.weight)
        self.style_head.bias.data = torch.tensor(PLAIN_ARROW)
        absent = torch.tensor([[place >= len(kinds) for place in range(most)] for kinds in domains.values()])
        self.absent: Tensor
        self.register_buffer("absent", absent, persistent=False)

    def forward(self, graph: Graph[Tensor]) -> Logits:
        strokes = self.shape(graph.shapes) + self.measures(graph.strokes)
        window = F.relu(_gather(self.summary(strokes), graph.window) + self.step(graph.steps))
        with torch.autocast(window.device.type, enabled=False):
            earlier = self.earlier(window[:, : WINDOW + 1].float())[1][0]
            later = self.later(window[:, WINDOW:].flip(1).float())[1][0]
        strokes = strokes + self.order(torch.cat([earlier, later], dim=1))
        pairs = self.pair(graph.pairs)
        padding = ~graph.real[:, None] * -1e4
        for layer in self.layers:
            strokes, pairs = layer(strokes, pairs, graph.neighbours, padding)
        norm, inner, _, outer = self.stroke_head
        hidden = inner(norm(strokes)).relu_()
        domain, kinds, tail, split, mine, theirs = outer(hidden).split(self.outputs, dim=1)
        links = self.pair_head(
            self.pair_hidden(pairs).add_(mine[:, None]).add_(_gather(theirs, graph.neighbours)).relu_()
        )
        return Logits(
            domain.float(),
            kinds.float().reshape(-1, *self.absent.shape).masked_fill(self.absent, -1e4),
            links.float().view(-1, NEIGHBOURS, len(self.domains), len(LINKS)),
            tail.float(),
            split.float(),
            self.style_head(hidden).float(),
        )

    def extended(self, domains: dict[str, list[str]], taken_for: Callable[[str, str], str]) -> "Encoder":
        """A copy with outputs for `domains`, matched to its own by name, which answers as this one does.

        A new kind starts as a fainter copy of `taken_for(domain, kind)`, and a new domain from nothing.
        """
        config: dict[str, Any] = {**self.config, "domains": domains}
        wider = Encoder(**config)
        state, fresh = self.state_dict(), wider.state_dict()
        last, old_most, new_most = (
            f"stroke_head.{len(self.stroke_head) - 1}",
            self.absent.shape[1],
            wider.absent.shape[1],
        )
        shared = sum(self.outputs[2:])
        for part in ("weight", "bias"):
            old, new = state[f"{last}.{part}"], fresh[f"{last}.{part}"]
            old_links, new_links = (s[f"pair_head.{part}"].unflatten(0, (-1, len(LINKS))) for s in (state, fresh))
            new[-shared:] = old[-shared:]
            for place, (domain, kinds) in enumerate(domains.items()):
                if domain not in self.domains:
                    continue
                was, known = list(self.domains).index(domain), self.domains[domain]
                new[place], new_links[place] = old[was], old_links[was]
                for column, kind in enumerate(kinds):
                    like = known.index(kind if kind in known else taken_for(domain, kind))
                    row = old[len(self.domains) + was * old_most + like]
                    new[len(domains) + place * new_most + column] = row - NEW_KIND * (
                        part == "bias" and kind not in known
                    )
            state |= {f"{last}.{part}": new, f"pair_head.{part}": fresh[f"pair_head.{part}"]}
        wider.load_state_dict(state)
        return wider.train(self.training)

    def save(self, path: Path) -> None:
        save_network(self, path, **self.config)

    @classmethod
    def load(cls, path: Path, device: str = "cpu") -> "Encoder":
        state, config = read_network(path)
        encoder = cls(**config)
        # Older bundles have no outputs for styles, and keep the fresh ones, which call every arrow plain.
        encoder.load_state_dict(encoder.style_head.state_dict(prefix="style_head.") | state)
        return encoder.to(device).eval()
