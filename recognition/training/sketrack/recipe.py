"""Training SKETRACK's stages from the corpus: the encoder on most writers, then the MSVM on those set aside."""

from functools import cache
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from recognition.ctpd.detector import Detector
from recognition.domains import DOMAINS
from recognition.ink.document import Document
from recognition.model import Model, load_model
from recognition.sketrack.calibration import CALIBRATION_FILE
from recognition.sketrack.encoder import Encoder
from recognition.sketrack.recogniser import ENCODER_FILE, msvm_file
from recognition.training.corpus import set_aside
from recognition.training.sketrack.augment import distorted, restyle
from recognition.training.sketrack.evaluate import study_one
from recognition.training.sketrack.fit_calibration import Cases, collect_cases, fit_calibration
from recognition.training.sketrack.fit_msvm import Candidates, collect, fit_msvm
from recognition.training.sketrack.sources import corpus_sources
from recognition.training.sketrack.stream import Source

MSVM_DRAWINGS, CALIBRATION_DRAWINGS = 1500, 1500
"""Of all domains together."""


def starting_encoder(folder: Path | None, seed: int, layers: int = 6) -> Encoder:
    """The encoder in `folder` with outputs for all of today's kinds, or a new one."""
    torch.manual_seed(seed)
    kinds = {name: list(domain.learnt.kinds) for name, domain in DOMAINS.items()}
    if not folder:
        return Encoder(kinds, layers=layers)
    old = Encoder.load(folder / ENCODER_FILE)
    return old.extended(kinds, lambda domain, kind: DOMAINS[domain].seen_as(kind, old.domains[domain]))


def training_sources() -> list[Source]:
    return corpus_sources(lambda document: not set_aside(document))


@cache
def _unseen_sources() -> list[Source]:
    return corpus_sources(set_aside)


def unseen_drawings(sources: list[Source], seed: int, count: int) -> list[Document]:
    """Of each source its share, shaken as in training."""
    rng = np.random.default_rng(seed)
    turns = [source for source in sources for _ in range(round(source.weight))]
    chosen = islice(cycle(rng.permutation(np.array(turns, dtype=object))), count)
    return [distorted(restyle(source.draw(rng), rng), rng) for source in chosen]


def unseen_candidates(folder: Path, device: str, seed: int, count: int = MSVM_DRAWINGS) -> dict[str, Candidates]:
    """For each domain, what the bundle in `folder` proposes in ink by the writers who are set aside."""
    encoder, detector = Encoder.load(folder / ENCODER_FILE, device), Detector.load(folder, device)
    drawings = unseen_drawings(_unseen_sources(), seed, count)
    return {
        name: collect(
            tqdm([d for d in drawings if d["domain"] == name], f"{name} candidates", disable=None),
            DOMAINS[name].only(kinds),
            encoder,
            detector,
        )
        for name, kinds in encoder.domains.items()
    }


def unseen_cases(model: Model, seed: int, count: int = CALIBRATION_DRAWINGS) -> Cases:
    """The choices that the model makes in ink by the writers who are set aside.

    It is shaken once more than in training, since composed ink is easier than a stranger's.
    """
    rng = np.random.default_rng([seed, 1])
    drawings = tqdm(unseen_drawings(_unseen_sources(), seed, count), "choices", disable=None)
    shaken = (distorted(drawing, rng) for drawing in drawings)
    return collect_cases(model.recogniser, ((drawing, study_one(model, drawing)) for drawing in shaken))


def refit_msvms(folder: Path, device: str, seed: int) -> None:
    """The MSVM reads CTPD-DL's primitives and the encoder's opinion, and the calibration reads all three."""
    known = Encoder.load(folder / ENCODER_FILE).domains
    for name, candidates in tqdm(unseen_candidates(folder, device, seed).items(), "MSVM", disable=None):
        fit_msvm(candidates, DOMAINS[name].only(known[name]), seed=seed).save(folder / msvm_file(name))
    fit_calibration(unseen_cases(load_model(folder, device), seed + 1)).save(folder / CALIBRATION_FILE)
