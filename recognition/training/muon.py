"""The Muon optimiser: momentum whose matrix is orthogonalised before each step.

`torch.optim.Muon` treats one matrix at a time, which on a GPU takes longer than this small network's
whole pass. Here matrices of one shape go through the Newton-Schulz iteration together.
"""

from collections import defaultdict

import torch
from torch import Tensor

from recognition.training.precision import has_bfloat16


class Muon:
    def __init__(self, matrices: list[Tensor], decay: float, momentum: float = 0.95) -> None:
        groups = defaultdict(list)
        for matrix in matrices:
            groups[matrix.shape].append(matrix)
        self.groups, self.decay, self.momentum = list(groups.values()), decay, momentum
        self.averages = [torch.zeros(len(group), *group[0].shape, device=group[0].device) for group in self.groups]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """`rate` means what it does for AdamW."""
        for group, average in zip(self.groups, self.averages, strict=True):
            gradient = torch.stack([matrix.grad for matrix in group if matrix.grad is not None])
            average.lerp_(gradient, 1 - self.momentum)
            update = _orthogonalised(gradient.lerp_(average, self.momentum))
            torch._foreach_mul_(group, 1 - rate * self.decay)
            torch._foreach_add_(group, update.unbind(), alpha=-rate * 0.2 * max(group[0].shape) ** 0.5)


def _orthogonalised(matrices: Tensor) -> Tensor:
    tall = matrices.shape[1] > matrices.shape[2]
    x = matrices.mT if tall else matrices
    x = (x / (x.norm(dim=(1, 2), keepdim=True) + 1e-12)).to(torch.bfloat16 if has_bfloat16(x.device) else torch.float32)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return (x.mT if tall else x).float().contiguous()
