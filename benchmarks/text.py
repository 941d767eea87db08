"""The handwriting reader: its speed on one core, and its accuracy when given each label's true strokes."""

import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from recognition.ink.cache import Cache
from recognition.ink.document import Document
from recognition.ink.geometry import Points, points_of, stroke_of
from recognition.text.reader import Reader
from recognition.text.words import SHIPPED_WORDS
from recognition.training import corpus
from recognition.training.compose import synthetic
from recognition.training.text.augment import thinned, with_mouse
from recognition.training.text.evaluate import context_of, figures, labels_of, outcomes

FILES = (
    "handwriting/words-test",
    "handwriting/characters-test",
    "flowcharts/fca-test",
    "handwriting/formulas-test",
    "automata/fa-test",
)


def run(model: str = "", accuracy: bool = False) -> None:
    """`model` is a bundle's folder, the shipped one by default."""
    torch.set_num_threads(1)
    reader = Reader.load(Path(model) if model else SHIPPED_WORDS.parent)
    words, charts = corpus.load(FILES[0]), corpus.load(FILES[2])
    five = [document for document in words if len(document["symbols"][0]["text"]) == 5]
    print(f"{'CPU time, ms':<44}{'median':>8}{'p95':>8}")
    for name, documents in (("five-letter word", five), ("all labels of a flowchart", charts)):
        times = [_times(reader, document) for document in documents]
        for case, values in zip(("", ", last stroke new", ", unchanged"), zip(*times, strict=True), strict=True):
            print(f"{name + case:<44}{statistics.median(values):8.1f}{np.percentile(values, 95):8.1f}")
    if accuracy:
        _accuracy(reader, words)


def _times(reader: Reader, document: Document) -> list[float]:
    labels, roles, _ = labels_of(document)
    grown, context = Cache(1000), context_of(document.get("domain", ""))
    reader.read([*labels[:-1], labels[-1][:-1] or [labels[-1][0] * (1, 2)]] if labels else [], roles, grown, context)
    times = []
    for cache in (Cache(1000), grown, grown):
        began = time.process_time()
        reader.read(labels, roles, cache, context)
        times.append(1000 * (time.process_time() - began))
    return times


def _accuracy(reader: Reader, words: list[Document]) -> None:
    sets = {f"{name} (real)": corpus.load(name) for name in FILES}
    sets["words-test, thinned (altered)"] = _altered(words, thinned)
    sets["words-test, mouse (altered)"] = _altered(words, with_mouse)
    for domain in ("flowchart", "automaton", "circuit"):
        rng = np.random.default_rng(0)
        sets[f"{domain}, mouse (synthetic)"] = [synthetic.drawing(domain, rng, tool="mouse") for _ in range(60)]
    for name, documents in sets.items():
        found = outcomes(reader, documents)
        print(f"{name:<38}{len(found):>5} labels ", *(f" {key} {value}" for key, value in figures(found).items()))


def _altered(words: list[Document], alter: Callable[[list[Points], random.Random], list[Points]]) -> list[Document]:
    rng = random.Random(0)
    return [
        {**word, "strokes": [stroke_of(points) for points in alter([points_of(s) for s in word["strokes"]], rng)]}
        for word in words
    ]
