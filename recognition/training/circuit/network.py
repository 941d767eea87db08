"""Fitting the link network. `trace.link_network.costs` is the same computation without torch."""

import numpy as np
import torch
from numpy.random import Generator

from recognition.domains.circuit.trace.candidates import MEASURES, SORTS
from recognition.domains.circuit.trace.link_network import Array
from recognition.training.circuit.examples import Examples

NETWORKS, FIRST, HIDDEN = 3, 48, 32
BATCH = 512
"""Choices in a step."""
RATE, DECAY = 8e-3, 0.05
SLIPS = 2e-4
"""The share of labels that are taken to be wrong, so that no link is thought impossible."""

Weights = dict[str, torch.Tensor]


def fresh() -> Weights:
    shapes = {
        "first": (len(SORTS), MEASURES, FIRST),
        "second": (FIRST, HIDDEN),
        "rivals": (HIDDEN, HIDDEN),
        "third": (HIDDEN, HIDDEN),
        "last": (HIDDEN, 1),
    }
    weights = {name: torch.randn(NETWORKS, *shape) / shape[-2] ** 0.5 for name, shape in shapes.items()}
    weights["first_bias"] = torch.zeros(NETWORKS, len(SORTS), FIRST)
    weights |= {name: torch.zeros(NETWORKS, 1, HIDDEN) for name in ("second_bias", "third_bias")}
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def chances(weights: Weights, sorts: torch.Tensor, measures: torch.Tensor, owners: torch.Tensor) -> torch.Tensor:
    """By network and link. The links are in order of their `sorts`, and `owners` numbers their choices."""
    groups = measures.split(torch.bincount(sorts, minlength=len(SORTS)).tolist())
    layers = zip(groups, weights["first"].unbind(1), weights["first_bias"].unbind(1), strict=True)
    hidden = torch.cat([group @ first + bias[:, None] for group, first, bias in layers], 1).relu()
    hidden = (hidden @ weights["second"] + weights["second_bias"]).relu()
    count = int(owners.max()) + 1
    index = owners[None, :, None].expand_as(hidden)
    rivals = hidden.new_zeros(NETWORKS, count, HIDDEN).scatter_reduce(1, index, hidden, "amax") @ weights["rivals"]
    hidden = (hidden @ weights["third"] + rivals.index_select(1, owners) + weights["third_bias"]).relu()
    odds = (hidden @ weights["last"])[..., 0].clamp(-30, 30).exp()
    return odds / odds.new_zeros(NETWORKS, count).index_add(1, owners, odds).index_select(1, owners)


def fit(examples: Examples, steps: int, rng: Generator) -> dict[str, Array]:
    torch.manual_seed(int(rng.integers(1 << 31)))
    weights, starts = fresh(), np.cumsum(examples.sizes) - examples.sizes
    optimiser = torch.optim.AdamW(weights.values(), RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        chosen = rng.integers(len(starts), size=BATCH)
        sizes = examples.sizes[chosen]
        owners = np.repeat(np.arange(BATCH), sizes)
        rows = np.arange(len(owners)) + (starts[chosen] - np.cumsum(sizes) + sizes)[owners]
        order = np.argsort(examples.sorts[rows], kind="stable")
        rows, choice = rows[order], torch.from_numpy(owners[order])
        sorts, measures, right = (
            torch.from_numpy(c[rows]) for c in (examples.sorts, examples.measures, examples.right)
        )
        found = chances(weights, sorts, measures, choice)
        loss = -found.new_zeros(NETWORKS, BATCH).index_add(1, choice, found * right).log().mean()
        optimiser.zero_grad()
        (loss - SLIPS * found.log().mean()).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        schedule.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}
