"""Training one stage of a model, and leaving a whole model behind."""

import math
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from recognition.board.network import BoardNetwork
from recognition.domains import DOMAINS
from recognition.ink.document import Document, InkError
from recognition.model import BOARD_FILE, SHIPPED, board_file, bundle_files
from recognition.sketrack.recogniser import ENCODER_FILE
from recognition.text.reader import Reader
from recognition.text.taught import TAUGHT_FILE
from recognition.training import corpus
from recognition.training.board.stock import STOCK, corpus_stock
from recognition.training.board.train import train_board
from recognition.training.board.tuning import SPLITTER, adapt_splitter
from recognition.training.ctpd import train as ctpd
from recognition.training.ctpd.gates import SOURCES, with_gate_strokes
from recognition.training.sketrack import recipe
from recognition.training.sketrack.sources import simulated_sources
from recognition.training.sketrack.stream import source_of
from recognition.training.sketrack.train_encoder import Schedule, train_encoder
from recognition.training.text import train as text
from recognition.training.text.cutting import cut_hands


@dataclass(frozen=True)
class Job:
    """Trains on `documents` or, with None, on the corpus, for `steps` or else `seconds`."""

    out: Path
    documents: list[Document] | None
    base: Path = SHIPPED
    scratch: bool = False
    steps: int | None = None
    seconds: float | None = None
    seed: int = 0
    device: str = "cpu"
    workers: int = 0
    networks: str = "sequence"
    layers: int = 6

    @property
    def start(self) -> Path | None:
        return None if self.scratch else self.base


def train_stage(stage: str, job: Job) -> None:
    """Copy the base model to `job.out`, train `stage` there, and refit the MSVM where the corpus allows."""
    if job.out.resolve() == job.base.resolve():
        raise InkError("The new model needs a folder of its own.")
    if job.documents is None and not corpus.corpus_folder().is_dir():
        raise InkError("There is no corpus. Set SKETCHWEB_CORPUS to its folder, or name files with --data.")
    job.out.mkdir(parents=True, exist_ok=True)
    for path in bundle_files(job.base):
        shutil.copyfile(path, job.out / path.name)
    with tqdm(total=100, desc=stage, bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}") as bar:
        if stage != "msvm":
            {"strokes": _strokes, "diagrams": _diagrams, "text": _text, "pages": _pages}[stage](job, bar)
    if stage not in ("text", "pages") and job.documents is None:
        recipe.refit_msvms(job.out, job.device, job.seed)


def _show(bar: tqdm, done: float, remark: str = "") -> None:
    bar.set_postfix_str(remark, refresh=False)
    bar.update(100 * min(done, 1) - bar.n)


def _from_corpus(*names: str) -> list[Document]:
    return [document for name in names for document in corpus.load(f"{name}-train")]


def _strokes(job: Job, bar: tqdm) -> None:
    documents = job.documents or with_gate_strokes(_from_corpus("strokes/real"), _from_corpus(*SOURCES))
    if not any("corners" in stroke for document in documents for stroke in document["strokes"]):
        raise InkError('No stroke in the data has "corners".')
    ctpd.train(
        documents,
        job.out,
        start=job.start,
        steps=job.steps,
        seconds=job.seconds,
        seed=job.seed,
        device=job.device,
        progress=lambda done: _show(bar, done),
        networks=job.networks,
        workers=max(job.workers, 1),
    )


def _text(job: Job, bar: tqdm) -> None:
    documents = job.documents or [each for each in _from_corpus(*text.CORPUS) if not corpus.set_aside(each)]
    if not any(symbol.get("text") for document in documents for symbol in document.get("symbols", [])):
        raise InkError('No symbol in the data has a "text".')
    # Taught letters are states of the old network, and mean nothing to the new one.
    (job.out / TAUGHT_FILE).unlink(missing_ok=True)
    diagrams = [] if job.documents else [each for each in _from_corpus(text.DIAGRAMS) if not corpus.set_aside(each)]
    text.train(
        documents,
        job.out,
        start=job.start,
        cut=cut_hands(Reader.load(job.base), diagrams),
        rate=text.CORPUS_RATE if job.start and diagrams else None,
        steps=job.steps,
        seconds=job.seconds,
        seed=job.seed,
        device=job.device,
        progress=lambda done, line: _show(bar, done, line),
    )


def _pages(job: Job, bar: tqdm) -> None:
    torch.manual_seed(job.seed)
    network = BoardNetwork.load(board_file(job.start)) if job.start else BoardNetwork(list(DOMAINS))
    if network.notations != list(DOMAINS):
        raise InkError("The notations have changed since this splitter was trained. Train it with --scratch.")
    if job.documents is not None:
        if job.scratch or not job.steps:
            raise InkError("Labelled pages only adjust a trained splitter: give --steps, and leave out --scratch.")
        recipe = replace(SPLITTER, steps=job.steps, seed=job.seed)
        adapt_splitter(network, job.documents, recipe, lambda done, *_: _show(bar, done))
        network.save(job.out / BOARD_FILE)
        return
    stock = corpus_stock(STOCK, np.random.default_rng(job.seed), lambda document: not corpus.set_aside(document))
    train_board(
        network.to(job.device),
        stock,
        job.out / BOARD_FILE,
        lambda done, losses: _show(bar, done, f"loss {losses['inside']:.3f}"),
        steps=job.steps,
        seconds=job.seconds,
        seed=job.seed,
    )


def _diagrams(job: Job, bar: tqdm) -> None:
    if job.documents is None:
        sources = recipe.training_sources()
    elif labelled := [d for d in job.documents if d.get("symbols") and d["strokes"] and d.get("domain") in DOMAINS]:
        sources = [source_of("data", len(DOMAINS), labelled), *simulated_sources(1)]
    else:
        raise InkError(f'No drawing in the data has "symbols" and one of the domains {", ".join(DOMAINS)}.')
    schedule = Schedule(
        steps=job.steps or 10**9,
        seconds=job.seconds or math.inf,
        strokes=500 if job.device == "cpu" else 6000,
        rate=2e-3 if job.scratch or job.documents is None else 2e-4,
        workers=job.workers,
        seed=job.seed,
    )
    encoder = recipe.starting_encoder(job.start, job.seed, job.layers).to(job.device)
    train_encoder(
        encoder,
        sources,
        schedule,
        job.out / ENCODER_FILE,
        lambda done, losses: _show(bar, done, f"kind loss {losses['kind']:.3f}"),
    )
