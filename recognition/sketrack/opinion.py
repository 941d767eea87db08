"""The encoder's outputs for one drawing, as the later stages want them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor

from recognition.ink.geometry import Floats
from recognition.ink.inference import Inference
from recognition.sketrack.election import elect
from recognition.sketrack.encoder import SAME, SMOOTHING, Encoder
from recognition.sketrack.features import Graph, build_graph
from recognition.sketrack.neighbours import SAMPLES, Indices, Samples

Affinity = list[dict[int, float]]
"""For each stroke, the log-odds that each near stroke is in its symbol. Symmetric."""

SUREST = 9.0
"""Log-odds. The encoder is never trusted further."""


@dataclass(frozen=True)
class Opinion:
    """Of n strokes, each with k neighbours, in one domain."""

    domain: str
    votes: dict[str, float]  # for each domain that was on offer
    names: list[str]
    kinds: Floats  # (n, names) probabilities
    affinity: Affinity
    neighbours: Indices  # (n, k)
    links: Floats  # (n, k, LINKS) probabilities, 0 on padding
    tail: Floats  # (n, 2) log-odds
    split: Floats  # (n, SAMPLES) probabilities
    style: Floats  # (n, STYLES): the log-chances of no head, one and two, and the log-odds of dashes

    def style_of(self, arrow: Sequence[int]) -> list[float]:
        return (self.style[list(arrow)].sum(axis=0) / len(arrow)).tolist()

    def chance(self, kinds: tuple[str, ...]) -> Floats:
        """(n) that each stroke is one of these kinds."""
        return self.kinds[:, [self.names.index(kind) for kind in kinds]].sum(axis=1)


def pooled_chance(chances: Sequence[float]) -> float:
    """One probability from the links between two groups of strokes. The nearest pair knows best, but not all."""
    return (max(chances) + sum(chances) / len(chances)) / 2


def _outputs(encoder: Encoder, *graph: Tensor) -> tuple[Tensor, ...]:
    logits = encoder(Graph(*graph))
    style = torch.cat([logits.style[:, :-1].log_softmax(dim=1), logits.style[:, -1:]], dim=1)
    domains, kinds, split = logits.domain.log_softmax(dim=1), logits.kinds.softmax(dim=2), logits.split.softmax(dim=1)
    return domains, kinds, logits.links, logits.tail, split, style


def encoding(encoder: Encoder) -> Inference[Encoder]:
    return Inference(encoder, _outputs, build_graph(np.zeros((2, SAMPLES, 2), np.float32)), most_rows=160)


def consult(inference: Inference[Encoder], samples: Samples, domains: list[str]) -> Opinion:
    """The opinion in whichever of `domains` the strokes vote for."""
    graph = build_graph(samples)
    neighbours, real = graph.neighbours, graph.real
    totals, kinds, links, tail, split, style = (output.astype(np.float64) for output in inference(*graph))
    known = list(inference.network.domains)
    votes = {name: float(totals[:, known.index(name)].sum()) for name in domains}
    domain = elect(votes)
    place, names = known.index(domain), inference.network.domains[domain]
    links = expit(links[:, :, place])
    # Taking the smoothing away again lets a sure answer be sure.
    same, apart = (
        np.maximum(chance - SMOOTHING, np.exp(-SUREST)) for chance in (links[..., SAME], 1 - links[..., SAME])
    )
    kinds = np.maximum(kinds[:, place, : len(names)] - SMOOTHING, SMOOTHING / 50)
    return Opinion(
        domain,
        votes,
        names,
        kinds / kinds.sum(axis=1, keepdims=True),
        _affinity(neighbours, real, np.log(same / apart)),
        neighbours,
        links * real[..., None],
        tail,
        split,
        style,
    )


def _affinity(neighbours: Indices, real: np.ndarray, odds: Floats) -> Affinity:
    """A pair seen from both sides gets the mean of the two."""
    count = len(neighbours)
    mine, theirs = np.nonzero(real)[0], neighbours[real]
    pairs, which = np.unique(np.minimum(mine, theirs) * count + np.maximum(mine, theirs), return_inverse=True)
    means = np.bincount(which, odds[real]) / np.bincount(which)
    affinity: Affinity = [{} for _ in range(count)]
    for a, b, value in zip((pairs // count).tolist(), (pairs % count).tolist(), means.tolist(), strict=True):
        affinity[a][b] = affinity[b][a] = value
    return affinity
