"""The encoder's outputs for one drawing, as the later stages want them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import expit, log_softmax, softmax

from recognition.ink.geometry import Floats
from recognition.sketrack.election import elect
from recognition.sketrack.encoder import SAME, SMOOTHING, Encoder
from recognition.sketrack.features import build_graph
from recognition.sketrack.neighbours import Indices, Samples, shortlist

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


@torch.inference_mode()
def consult(encoder: Encoder, samples: Samples, domains: list[str]) -> Opinion:
    """The opinion in whichever of `domains` the strokes vote for."""
    device = next(encoder.parameters()).device
    graph = build_graph(
        torch.from_numpy(samples).to(device),
        torch.from_numpy(shortlist(samples)).to(device),
        torch.zeros(len(samples), device=device),
    )
    logits = encoder(graph)

    def array(tensor: torch.Tensor) -> Floats:
        return tensor.cpu().numpy().astype(np.float64)

    known = list(encoder.domains)
    totals = log_softmax(array(logits.domain), axis=1).sum(axis=0).tolist()
    votes = {name: totals[known.index(name)] for name in domains}
    domain = elect(votes)
    place, names = known.index(domain), encoder.domains[domain]
    neighbours, real = graph.neighbours.cpu().numpy(), graph.real.cpu().numpy()
    links = expit(array(logits.links[:, :, place]))
    # Taking the smoothing away again lets a sure answer be sure.
    same, apart = (
        np.maximum(chance - SMOOTHING, np.exp(-SUREST)) for chance in (links[..., SAME], 1 - links[..., SAME])
    )
    kinds = np.maximum(softmax(array(logits.kinds[:, place, : len(names)]), axis=1) - SMOOTHING, SMOOTHING / 50)
    return Opinion(
        domain,
        votes,
        names,
        kinds / kinds.sum(axis=1, keepdims=True),
        _affinity(neighbours, real, np.log(same / apart)),
        neighbours,
        links * real[..., None],
        array(logits.tail),
        softmax(array(logits.split), axis=1),
        array(torch.cat([logits.style[:, :-1].log_softmax(dim=1), logits.style[:, -1:]], dim=1)),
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
