"""The offline phase of CTPD-DL (§3.1): train Corner-ResNet and Point-ResNet on real and simulated strokes."""

import itertools
import math
import multiprocessing
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from recognition.ctpd.detector import NETWORKS, load_networks, weights_file
from recognition.ctpd.networks import Examples, Networks
from recognition.ink.document import Document, Stroke
from recognition.ink.networks import save_network
from recognition.training.ctpd.examples import balanced, make_arrays
from recognition.training.ctpd.hand import real_wobble
from recognition.training.muon import Muon
from recognition.training.precision import has_bfloat16

REAL_SHARE = 0.35
"""The share of examples that are real. Real ink has no tangent points, and simulated ink has no real habits."""
MOST_VARIATIONS = 200
"""A handful of real strokes is not worth that share: each is varied this often at most."""
CHUNK = 4000
RATE, GENTLE_RATE, DECAY = 5e-3, 4e-4, 0.03
BATCH = {("sequence", False): 128, ("sequence", True): 1024, ("image", False): 8, ("image", True): 128}
"""Strokes in a step, by the networks and by whether there is a GPU."""

Progress = Callable[[float], None]
"""Gets the share of the work that is done."""


def train(
    documents: Sequence[Document],
    out: Path,
    *,
    start: Path | None = None,
    steps: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    device: str = "cpu",
    progress: Progress | None = None,
    networks: str = "sequence",
    options: dict[str, Any] | None = None,
    workers: int = 1,
) -> Path:
    """Train for `steps`, or for about `seconds` in all, and write the weights into the folder `out`.

    Strokes with `corners` and `primitives` are learnt from, mixed with simulated ones; with none, simulation is all.
    `start` is a folder with weights to go on from, gently. Otherwise `options` are those of new networks.
    The same seed and steps give the same weights on a CPU. `workers` processes make the examples.
    """
    if (steps is None) == (seconds is None):
        raise ValueError("Give either steps or seconds.")
    began, path = time.monotonic(), weights_file(out, networks)
    torch.manual_seed(seed)
    model = load_networks(start, networks) if start else NETWORKS[networks](**(options or {}))
    batch = BATCH[networks, device != "cpu"]
    if model.options.get("pixels", 0) > 64:
        # A stroke is then about a hundred large pictures, and the paper's batch is 128 of them.
        batch = 2
    # Making an example takes about a millisecond, and each bears being seen a few times.
    wanted = steps * batch // 4 if steps is not None else int((seconds or 0) * 200 * workers)
    examples = make_examples(balanced(documents), min(max(wanted, batch), 1_000_000), seed, workers=workers)
    left = None if seconds is None else seconds - (time.monotonic() - began)
    rate = GENTLE_RATE if start else RATE
    learn(model, examples, batch=batch, steps=steps, seconds=left, rate=rate, device=device, progress=progress)
    out.mkdir(parents=True, exist_ok=True)
    save_network(model, path, **model.options)
    return path


def make_examples(
    real: Sequence[Stroke], count: int, seed: int, real_share: float = REAL_SHARE, workers: int = 1
) -> Examples:
    share = 1.0 if real_share == 1 else min(real_share, MOST_VARIATIONS * len(real) / count)
    make = partial(make_arrays, real=real, real_share=share, wobble=real_wobble(real))
    chunks = math.ceil(count / CHUNK)
    seeds, sizes = np.random.SeedSequence(seed).generate_state(chunks).tolist(), [math.ceil(count / chunks)] * chunks
    if workers > 1:
        with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
            parts = list(pool.map(make, seeds, sizes, chunksize=math.ceil(chunks / workers)))
    else:
        parts = list(map(make, seeds, sizes))
    return Examples(*(torch.from_numpy(np.concatenate(field)) for field in zip(*parts, strict=True)))


def learn(
    model: Networks,
    examples: Examples,
    *,
    batch: int,
    steps: int | None = None,
    seconds: float | None = None,
    rate: float = RATE,
    device: str = "cpu",
    progress: Progress | None = None,
) -> None:
    """Muon for the inner matrices and the paper's Adam for the rest, at a rate that warms up and falls to nothing."""
    model.to(device).train()
    examples = Examples(*(field.to(device) for field in examples))
    matrices = {name: p for name, p in model.named_parameters() if p.dim() == 2 and name.startswith(("stem", "trunk"))}
    muon = Muon(list(matrices.values()), DECAY)
    rest = [p for name, p in model.named_parameters() if name not in matrices]
    adam = torch.optim.AdamW(rest, rate, (0.9, 0.98), weight_decay=DECAY, fused=True)
    began = time.monotonic()
    for taken in itertools.count():
        spent, allowed = (taken, steps) if steps is not None else (time.monotonic() - began, seconds or 0)
        if spent >= allowed:
            break
        done = spent / allowed
        adam.param_groups[0]["lr"] = pace = rate * min(0.1 + done / 0.03, 1, (1 - done) / 0.7)
        chosen = torch.randint(len(examples.paths), (batch,), device=device)
        with torch.autocast(torch.device(device).type, torch.bfloat16, enabled=has_bfloat16(torch.device(device))):
            loss = model.loss(_flipped(Examples(*(field[chosen] for field in examples))))
        model.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        adam.step()
        muon.step(pace)
        if progress:
            progress(done)
    model.eval()


def _flipped(examples: Examples) -> Examples:
    """Half of the strokes drawn backwards, and half mirrored. Either swaps clockwise and anticlockwise."""
    backwards, mirrored = torch.rand(2, len(examples.paths), 1, device=examples.paths.device) < 0.5
    paths, kinds, corners, candidates = (torch.where(backwards, field.flip(1), field) for field in examples)
    paths = torch.complex(paths.real, torch.where(mirrored, -paths.imag, paths.imag))
    return Examples(paths, torch.where((backwards ^ mirrored) & (kinds > 0), 3 - kinds, kinds), corners, candidates)
