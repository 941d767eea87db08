"""Training the board's network on composed pages."""

import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree
from torch import Tensor
from torch.nn import functional as F

from recognition.board.features import boxes_of, gaps_in, pair_features, stroke_features
from recognition.board.neighbours import Indices, shortlists
from recognition.board.network import BoardNetwork
from recognition.board.opinion import IN_LINE, INSIDE, JOINED, NOTATIONS, WRITING
from recognition.ink.geometry import Floats
from recognition.training.board.pages import compose_page
from recognition.training.board.pieces import NONE, Piece
from recognition.training.board.stock import Stock
from recognition.training.muon import Muon

Example = dict[str, np.ndarray]

BATCH = 1400
"""Strokes."""
RATE, DECAY = 3e-3, 0.05
REPLAY, FRESH = 2500, 0.35
"""Composing a page costs more than learning from it, so this many are kept, and this share of a batch is new."""
SMOOTHING = 0.001
SPARE, ASTRIDE = 0.02, 0.5
"""The weights of a link that no diagram needs, and of one between a diagram and a note."""


def _link_weights(page: Piece, near: Indices, gaps: Floats) -> Floats:
    """Only the links that hold a diagram together count fully: its shortest spanning tree, and those within a symbol.

    Most far pairs are in one diagram. A network that learnt so would join every diagram to the next.
    """
    inside, rows = page.diagram != NONE, np.broadcast_to(np.arange(len(page))[:, None], near.shape)
    same = page.diagram[:, None] == page.diagram[near]
    own = same & inside[:, None] & (near != rows)
    tree = minimum_spanning_tree(csr_array((gaps[own] + 1e-3, (rows[own], near[own])), (len(page),) * 2)).toarray()
    longest = np.maximum(tree.max(axis=0), tree.max(axis=1))
    needed = (gaps <= 1.2 * np.minimum(longest[:, None], longest[near])) | (page.group[:, None] == page.group[near])
    return np.select([own & needed, same, inside[:, None] & inside[near]], [1, SPARE, 1], ASTRIDE)


def example_of(page: Piece) -> Example:
    rows, boxes = np.arange(len(page)), boxes_of(page.samples)
    near, pairs = pair_features(page.samples, boxes, rows, shortlists(boxes, rows).listed)
    truth = {name: getattr(page, name) for name in ("diagram", "notation", "writing", "group")}
    truth["link weight"] = _link_weights(page, near, gaps_in(pairs, boxes, near)).astype(np.float32)
    # A first box or state is a few strokes among millions, and must be right.
    weight = np.full(len(page), 1 + 8 / (len(page) + 1), dtype=np.float32)
    strokes = stroke_features(page.samples, page.placed)
    return {"strokes": strokes, "pairs": pairs.astype(np.float16), "near": near, "weight": weight, **truth}


def _examples(stock: Stock, rng: Generator) -> Iterator[Example]:
    kept: list[Example] = []
    while True:
        if rng.random() < FRESH or len(kept) < 50:
            kept.append(example_of(compose_page(stock, rng)))
            del kept[:-REPLAY]
            yield kept[-1]
        else:
            yield kept[int(rng.integers(len(kept)))]


def batch_of(examples: Iterator[Example], strokes: int) -> dict[str, Tensor]:
    """The next examples, until they have at least this many strokes, as one graph."""
    chosen: list[Example] = []
    start = 0
    while start < strokes:
        example = next(examples)
        chosen.append({**example, "near": example["near"] + start})
        start += len(example["near"])
    return {name: torch.from_numpy(np.concatenate([example[name] for example in chosen])) for name in chosen[0]}


def _binary(logits: Tensor, truth: Tensor, weights: Tensor) -> Tensor:
    errors = F.binary_cross_entropy_with_logits(logits, truth * (1 - 2 * SMOOTHING) + SMOOTHING, reduction="none")
    return (errors * weights).sum() / weights.sum().clamp(min=1)


def losses_of(network: BoardNetwork, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    near, diagram, group, writing = batch["near"], batch["diagram"], batch["group"], batch["writing"]
    strokes, links = network(batch["strokes"], near, batch["pairs"].float())
    inside, real = diagram != NONE, near != torch.arange(len(near), device=near.device)[:, None]
    # Most notes are letters, and easy.
    weight = batch["weight"] * torch.where(~inside & (writing == 1), 0.7, 1.0)
    notes = ~inside[:, None] & ~inside[near]
    notation = F.cross_entropy(strokes[:, NOTATIONS], batch["notation"], ignore_index=NONE, reduction="none")
    return {
        "inside": _binary(strokes[:, INSIDE], inside, weight),
        "writing": 0.2 * _binary(strokes[:, WRITING], writing == 1, weight * (writing != NONE)),
        "notation": 0.25 * (notation * weight).sum() / (weight * inside).sum().clamp(min=1),
        "joined": _binary(links[..., JOINED], diagram[:, None] == diagram[near], real * batch["link weight"]),
        "in line": 0.2 * _binary(links[..., IN_LINE], group[:, None] == group[near], (real & notes).float()),
    }


def train_board(
    network: BoardNetwork,
    stock: Stock,
    checkpoint: Path,
    progress: Callable[[float, dict[str, float]], None],
    steps: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
) -> None:
    """Train in place for `steps`, or else `seconds` of CPU, and write `checkpoint` every minute and at the end."""
    device = next(network.parameters()).device
    matrices: list[Tensor] = [p for p in network.parameters() if p.ndim == 2 and min(p.shape) >= 32]
    rest = [p for p in network.parameters() if not any(p is matrix for matrix in matrices)]
    muon, adam = Muon(matrices, DECAY), torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    started = saved = time.process_time()
    examples = _examples(stock, np.random.default_rng(seed))
    for step in count():
        now = time.process_time()
        done = step / steps if steps else (now - started) / (seconds or 1800)
        if done >= 1:
            break
        rate = adam.param_groups[0]["lr"] = RATE * min((step + 1) / 50, 1, 1.3 * (1 - done))
        losses = losses_of(network, {name: tensor.to(device) for name, tensor in batch_of(examples, BATCH).items()})
        network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        muon.step(rate)
        adam.step()
        progress(done, {"step": step} | {name: loss.item() for name, loss in losses.items()})
        if now - saved > 60:
            network.save(checkpoint)
            saved = now
    network.save(checkpoint)
