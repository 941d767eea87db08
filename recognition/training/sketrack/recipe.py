"""Training SKETRACK's stages from the corpus: the encoder on most writers, then the MSVM on those set aside."""

from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from recognition.ctpd.detector import Detector
from recognition.domains import DOMAINS
from recognition.ink.document import Document
from recognition.sketrack.encoder import Encoder
from recognition.sketrack.recogniser import ENCODER_FILE, msvm_file
from recognition.training.corpus import set_aside
from recognition.training.sketrack.augment import distorted, restyle
from recognition.training.sketrack.fit_msvm import Candidates, collect, fit_msvm
from recognition.training.sketrack.sources import corpus_sources
from recognition.training.sketrack.stream import Source

MSVM_DRAWINGS = 1500
"""Of all domains together."""


def starting_encoder(folder: Path | None, seed: int, layers: int = 6) -> Encoder:
    """The encoder in `folder`, or a new one for the present domains."""
    if folder:
        return Encoder.load(folder / ENCODER_FILE)
    torch.manual_seed(seed)
    return Encoder({name: list(domain.learnt.kinds) for name, domain in DOMAINS.items()}, layers=layers)


def training_sources() -> list[Source]:
    return corpus_sources(lambda document: not set_aside(document))


def _unseen_drawings(seed: int) -> Iterator[Document]:
    rng = np.random.default_rng(seed)
    sources = corpus_sources(set_aside)
    turns = [source for source in sources for _ in range(round(source.weight))]
    for source in cycle(rng.permutation(np.array(turns, dtype=object))):
        yield distorted(restyle(source.draw(rng), rng), rng)


def unseen_candidates(folder: Path, device: str, seed: int, count: int = MSVM_DRAWINGS) -> dict[str, Candidates]:
    """For each domain, what the bundle in `folder` proposes in ink by the writers who are set aside."""
    encoder, detector = Encoder.load(folder / ENCODER_FILE, device), Detector.load(folder, device)
    drawings = list(islice(_unseen_drawings(seed), count))
    return {
        name: collect(
            tqdm([d for d in drawings if d["domain"] == name], f"{name} candidates"), domain, encoder, detector
        )
        for name, domain in DOMAINS.items()
    }


def refit_msvms(folder: Path, device: str, seed: int) -> None:
    """The MSVM reads CTPD-DL's primitives and the encoder's opinion, so it follows a change to either."""
    for name, candidates in tqdm(unseen_candidates(folder, device, seed).items(), "MSVM"):
        fit_msvm(candidates, DOMAINS[name], seed=seed).save(folder / msvm_file(name))
