"""The encoder's losses and training loop."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader

from recognition.ink.document import OTHER, TEXT
from recognition.sketrack.encoder import SMOOTHING, Encoder, Logits
from recognition.sketrack.features import Graph
from recognition.training.muon import Muon
from recognition.training.precision import has_bfloat16
from recognition.training.sketrack.examples import UNKNOWN
from recognition.training.sketrack.stream import Batch, Source, Stream

AVERAGING = 0.995
"""The share of a checkpoint's running average that each step keeps."""

Progress = Callable[[float, dict[str, float]], None]
"""Gets the share done and the latest losses. It may raise to cancel."""


@dataclass(frozen=True)
class Schedule:
    """Training ends after `steps`, which is repeatable, or after `seconds`, whichever comes first."""

    steps: int = 20_000
    seconds: float = math.inf
    strokes: int = 1000
    """The size of a batch."""
    rate: float = 2e-3
    decay: float = 0.1
    workers: int = 0
    fresh: float = 0.3
    seed: int = 0


def _mean(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / weights.sum().clamp(min=1)


def losses_of(encoder: Encoder, logits: Logits, graph: Graph[Tensor], batch: Batch) -> dict[str, Tensor]:
    rows, near = torch.arange(len(batch["kind"]), device=batch["kind"].device), graph.neighbours
    kind, symbol, domain = batch["kind"], batch["symbol"], batch["domain"]
    lists = list(encoder.domains.values())
    writing = kind == kind.new_tensor([kinds.index(TEXT) for kinds in lists])[domain]
    other = kind == kind.new_tensor([kinds.index(OTHER) for kinds in lists])[domain]
    # Most strokes are letters, and easy; a diagram is spoilt by its other strokes.
    weight = torch.where(writing, 0.5, 1.0)

    theirs, target = symbol[near], batch["target"]
    known = graph.real & (theirs >= 0) & (symbol >= 0)[:, None]
    same = theirs == symbol[:, None]
    arrow = (target != UNKNOWN)[:, None]
    starts, ends = theirs == batch["source"][:, None], theirs == target[:, None]
    # A line with no head or two has no direction, so each of its nodes is both source and target.
    heads = batch["heads"]
    either = (starts | ends) & ((heads == 0) | (heads == 2))[:, None] & (batch["source"] >= 0)[:, None]
    truth = [same, starts | either, ends | either, theirs == batch["owner"][:, None]]
    truth.append(~same & (target[near] == target[:, None]) & (target >= 0)[:, None])
    asked = [
        known * ~(other[:, None] & other[near]) * torch.where(writing[:, None] & writing[near], 0.3, 1.0),
        known & arrow,
        known & arrow,
        known & (writing & (batch["owner"] != UNKNOWN))[:, None] & ~writing[near],
        known & arrow & (target != UNKNOWN)[near] & ~same,
    ]
    links = logits.links[rows, :, domain]
    smoothed = torch.stack(truth, dim=2) * (1 - 2 * SMOOTHING) + SMOOTHING
    errors = F.binary_cross_entropy_with_logits(links, smoothed, reduction="none")
    kinds = logits.kinds[rows, domain].log_softmax(dim=1)
    # Smoothed over the domain's own kinds only.
    right, every = kinds.gather(1, kind.clamp(min=0)[:, None])[:, 0], (kinds * ~encoder.absent[domain]).sum(dim=1)
    kind_errors = -(1 - 10 * SMOOTHING) * right - SMOOTHING * every
    tail = F.binary_cross_entropy_with_logits(logits.tail, batch["tail"].clamp(min=0).float(), reduction="none")
    head_errors = F.cross_entropy(logits.style[:, :3], heads.clamp(min=0), reduction="none", label_smoothing=SMOOTHING)
    dashes = F.binary_cross_entropy_with_logits(logits.style[:, 3], (batch["dashed"] > 0).float(), reduction="none")
    return {
        "kind": _mean(kind_errors, weight * (kind >= 0)),
        "same": 3 * _mean(errors[..., 0], asked[0]),
        "ends": _mean(errors[..., 1] + errors[..., 2], asked[1]),
        "owner": 0.5 * _mean(errors[..., 3], asked[3]),
        "joins": 0.3 * _mean(errors[..., 4], asked[4]),
        "tail": 0.3 * _mean(tail, batch["tail"] >= 0),
        "style": 0.4 * _mean(head_errors + dashes, heads >= 0),
        "split": F.cross_entropy(logits.split, batch["split"]),
        "domain": 0.1 * F.cross_entropy(logits.domain, domain, label_smoothing=0.02),
    }


def graph_of(batch: Batch) -> Graph[Tensor]:
    return Graph(*(batch[name] for name in Graph._fields))


def train_encoder(
    encoder: Encoder, sources: Sequence[Source], schedule: Schedule, checkpoint: Path, progress: Progress
) -> None:
    """Train in place, on the encoder's device, and write `checkpoint` every minute and at the end.

    A checkpoint on the way is an average of recent steps, which is better than the last of them.
    """
    torch.manual_seed(schedule.seed)
    device = next(encoder.parameters()).device
    on_gpu = device.type == "cuda"
    stream = Stream(sources, encoder.domains, schedule.strokes, schedule.seed, schedule.fresh)
    loader = DataLoader(stream, batch_size=None, num_workers=schedule.workers, pin_memory=on_gpu)
    # Muon suits the hidden matrices; vectors, convolutions and the thin output layers take AdamW.
    matrices: list[Tensor] = [p for p in encoder.parameters() if p.ndim == 2 and min(p.shape) >= 48]
    rest = [p for p in encoder.parameters() if not any(p is matrix for matrix in matrices)]
    muon = Muon(matrices, schedule.decay)
    adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    recent = AveragedModel(encoder, multi_avg_fn=get_ema_multi_avg_fn(AVERAGING))
    started = saved = time.monotonic()
    encoder.train()
    for step, batch in enumerate(loader):
        now = time.monotonic()
        done = max(step / schedule.steps, (now - started) / schedule.seconds)
        if done >= 1:
            break
        rate = schedule.rate * min((step + 1) / min(100, schedule.steps / 10), 1, 1.4 * (1 - done))
        adam.param_groups[0]["lr"] = rate
        batch = {name: tensor.to(device, non_blocking=True) for name, tensor in batch.items()}
        graph = graph_of(batch)
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
            logits = encoder(graph)
        losses = losses_of(encoder, logits, graph, batch)
        encoder.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(encoder.parameters(), 1.0)
        muon.step(rate)
        adam.step()
        recent.update_parameters(encoder)
        if step % (100 if on_gpu else 5) == 0:
            progress(done, {"step": step} | {name: loss.item() for name, loss in losses.items()})
        if now - saved > 60:
            cast(Encoder, recent.module).save(checkpoint)
            saved = now
    encoder.eval().save(checkpoint)
