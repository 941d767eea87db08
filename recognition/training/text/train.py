"""Training the handwriting network, on a CPU or a GPU."""

import itertools
import queue
import random
import shutil
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.data import DataLoader

from recognition.ink.document import Document
from recognition.ink.networks import save_network
from recognition.text.alphabet import CLASSES
from recognition.text.network import NETWORK_FILE, STRIDE, TextNetwork, load_network
from recognition.text.words import SHIPPED_WORDS, WORDS_FILE
from recognition.training.muon import Muon
from recognition.training.precision import has_bfloat16
from recognition.training.text.augment import warp
from recognition.training.text.batches import ROW_FRAMES, Batch, Batches
from recognition.training.text.hands import Hand, Hands

CORPUS = tuple(f"handwriting/{name}" for name in ("words", "characters", "formulas", "signs"))
DIAGRAMS = "flowcharts/fca"
"""Its labels are only ever cut into letters."""
CORPUS_RATE = 8e-4
"""The peak learning rate of a trained network that goes on with the whole corpus."""
CHECKPOINT_SECONDS = 60
HEAD_PACE = 4
"""How much faster a trained network's output layer learns, since it may hold characters that are new to it."""
_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def train(
    documents: Iterable[Document],
    out: Path,
    *,
    start: Path | None = None,
    cut: Sequence[Hand] = (),
    steps: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    device: str = "cpu",
    progress: Callable[[float, str], None] | None = None,
    rate: float | None = None,
    dropout: float = 0.0,
    size: dict[str, int] | None = None,
) -> None:
    """Write a reader to the folder `out`, trained on every label with a text in `documents`, and the `cut` hands.

    It goes on from the reader in the folder `start`, if given, and stops after `steps` or `seconds`
    (preparation included), whichever comes first. `progress` gets the share done and a line for a log.
    `size` holds `TextNetwork`'s options for a new network, and `rate` the peak learning rate.
    With `steps` on a CPU, one seed gives one result.
    """
    if steps is None and seconds is None:
        raise ValueError("Give the training a number of steps or of seconds.")
    began = time.monotonic()
    torch.manual_seed(seed)
    on_gpu = torch.device(device).type == "cuda"
    batches = Batches(Hands(documents, random.Random(seed)), cut, rows=160 if on_gpu else 16, seed=seed)
    network = load_network(start / NETWORK_FILE, dropout) if start else TextNetwork(**(size or {}), dropout=dropout)
    network.to(device).train()
    # A CPU's small batches would shake a trained network loose at the full rate.
    peak = rate or (5e-5 if start and not on_gpu else 3e-3)
    matrices: list[Tensor] = [value for value in network.blocks.parameters() if value.ndim == 2]
    head: list[Tensor] = list(network.head.parameters())
    others = [value for value in network.parameters() if all(value is not taken for taken in matrices + head)]
    muon = Muon(matrices, decay=0.08)
    groups: list[dict[str, list[Tensor]]] = [{"params": [*others]}, {"params": head}]
    adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    out.mkdir(parents=True, exist_ok=True)
    if not (out / WORDS_FILE).exists():
        shutil.copyfile(start / WORDS_FILE if start else SHIPPED_WORDS, out / WORDS_FILE)

    ready = saved = time.monotonic()
    with closing(_echoed(batches, device, seed) if on_gpu else (batch for batch in batches)) as supply:
        for step in itertools.count():
            now = time.monotonic()
            by_clock = 0.0 if seconds is None else (now - ready) / max(seconds - (ready - began), 1e-9)
            done = max(by_clock, 0.0 if steps is None else step / steps if steps else 1.0)
            if done >= 1:
                break
            loss = _loss(network, next(supply))
            network.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            pace = peak * min((step + 1) / min(100, (steps or 1000) / 10), 1, (1 - done) / 0.75)
            adam.param_groups[0]["lr"], adam.param_groups[1]["lr"] = pace, pace * (HEAD_PACE if start else 1)
            muon.step(pace)
            adam.step()
            if progress and step % (200 if on_gpu else 10) == 0:
                progress(done, f"step {step}, loss {loss.item():.3f} a character")
            if now - saved > CHECKPOINT_SECONDS:
                save_network(network, out / NETWORK_FILE, **network.config)
                saved = now
    save_network(network, out / NETWORK_FILE, **network.config)


def _loss(network: TextNetwork, batch: Batch) -> Tensor:
    paths, starts = batch["paths"], batch["starts"]
    # A GPU sees each word dozens of times and a CPU once or twice, which needs less disguise.
    paths = warp(paths, batch["owners"], len(starts), most=1.5 if paths.is_cuda else 0.7)
    # cuDNN's attention is left out: it compiles for seconds and is no faster on rows this short.
    with torch.autocast(paths.device.type, torch.bfloat16, enabled=has_bfloat16(paths.device)), sdpa_kernel(_KERNELS):
        frames = network(paths, batch["owners"])
    frames = _spaces_optional(frames, batch["unspaced"][batch["owners"][:, ::STRIDE].flatten()])
    places = (starts + torch.arange(ROW_FRAMES, device=starts.device).unsqueeze(1)) % len(frames)
    lines = frames.index_select(0, places.flatten()).unflatten(0, places.shape)
    counts = batch["frame_counts"], batch["target_counts"]
    total = functional.ctc_loss(lines, batch["targets"], *counts, reduction="sum", zero_infinity=True)
    return total / len(batch["targets"])


def _spaces_optional(frames: Tensor, unspaced: Tensor) -> Tensor:
    """In the `unspaced` frames a space counts as a blank."""
    space = CLASSES[" "]
    blank = torch.where(unspaced, torch.logaddexp(frames[:, 0], frames[:, space]), frames[:, 0])
    spaces = frames[:, space].masked_fill(unspaced, -30)
    return torch.cat([blank[:, None], frames[:, 1:space], spaces[:, None], frames[:, space + 1 :]], dim=1)


def _echoed(batches: Batches, device: str, seed: int, workers: int = 4) -> Generator[Batch, None, None]:
    """Fresh batches when the workers have one ready, and else recent ones again, which `warp` changes anew."""
    fresh: queue.Queue[Batch] = queue.Queue(4)
    stop = threading.Event()
    loader = iter(DataLoader(batches, batch_size=None, num_workers=workers, pin_memory=True))

    def fetch() -> None:
        while not stop.is_set():
            fresh.put(next(loader))

    thread = threading.Thread(target=fetch, daemon=True)
    thread.start()
    recent: deque[Batch] = deque(maxlen=1500)
    rng = random.Random(seed)
    try:
        while True:
            if recent and fresh.empty():
                if not thread.is_alive():
                    raise RuntimeError("The workers that compose batches have stopped.")
                yield rng.choice(recent)
                continue
            # CTC wants its counts on the CPU.
            items = fresh.get(timeout=120).items()
            recent.append({k: v.clone() if k.endswith("counts") else v.to(device, non_blocking=True) for k, v in items})
            yield recent[-1]
    finally:
        stop.set()
        while not fresh.empty():
            fresh.get()
        thread.join(5)
