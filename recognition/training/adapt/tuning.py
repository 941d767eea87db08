"""The one training loop of all the networks, and its settings."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional

Network = TypeVar("Network", bound=nn.Module)

Losses = tuple[Tensor, Tensor]
"""The loss on the cases, and the drift from the old network's answers."""
Report = Callable[[float, float, float], None]
"""Gets the share of the steps that is done, and the two losses. It may raise to cancel."""


@dataclass(frozen=True)
class Recipe:
    steps: int
    rate: float
    hold: float
    """The weight of the drift against that of the cases."""
    seed: int = 0


def frozen(network: Network) -> Network:
    """The old self: a teacher that knows real ink which no generator can draw."""
    return copy.deepcopy(network).eval().requires_grad_(False)


def drift(new: Tensor, old: Tensor, weights: Tensor | None = None) -> Tensor:
    """Compares logits, not probabilities: the old network is sure of generated ink, so those would hardly move
    until real ink, of which it is less sure, had long gone wrong."""
    gaps = functional.smooth_l1_loss(new, old, reduction="none")
    if weights is None:
        return gaps.mean()
    weights = weights.expand_as(gaps)
    return (gaps * weights).sum() / weights.sum().clamp(min=1)


def tune(network: nn.Module, losses: Callable[[], Losses], recipe: Recipe, report: Report) -> None:
    """Train in place. Dropout stays off, as its noise would count as drift."""
    torch.manual_seed(recipe.seed)
    network.train()
    for module in network.modules():
        if isinstance(module, nn.Dropout):
            module.eval()
    optimiser = torch.optim.Adam(network.parameters(), betas=(0.9, 0.98), fused=True)
    for step in range(recipe.steps):
        done = step / recipe.steps
        optimiser.param_groups[0]["lr"] = recipe.rate * min((step + 1) / (0.1 * recipe.steps), 1, 1.5 * (1 - done))
        taught, held = losses()
        loss = taught + recipe.hold * held
        if not loss.isfinite():
            raise FloatingPointError(f"The loss is not finite at step {step + 1}.")
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        report((step + 1) / recipe.steps, taught.item(), held.item())
    network.eval()
