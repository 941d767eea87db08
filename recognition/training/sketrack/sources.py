"""Where the encoder's training drawings come from, and in what shares."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.random import Generator

from recognition.domains import DOMAINS
from recognition.ink.document import OTHER, Document
from recognition.ink.geometry import points_of
from recognition.training.compose import automata, circuit, flowcharts, synthetic
from recognition.training.compose.circuit_gates import Gates
from recognition.training.compose.circuit_hints import weakly_labelled
from recognition.training.compose.pool import load_pool
from recognition.training.corpus import load
from recognition.training.sketrack.stream import Source, source_of

Keep = Callable[[Document], bool]

REAL = {
    "flowcharts/fca": 12,
    "circuits/homework": 10,
    "circuits/gate-study": 6,
    "circuits/gate-sheets": 3,
    "circuits/single-gates": 6,
    "circuits/formulas": 14,
}
"""The training files and their weights."""
JOINED = 0.06
"""The share of drawings in which a node and its connector are made one stroke."""
SPECK = 0.25
"""As a share of the median stroke's size."""


def real_drawings(name: str, keep: Keep, folder: Path | None = None) -> list[Document]:
    documents = [document for document in load(f"{name}-train", folder) if keep(document)]
    if name == "circuits/formulas":
        return [labelled for document in documents if (labelled := weakly_labelled(document))]
    return [_rest_as_other(document) for document in documents] if name == "circuits/homework" else documents


def _rest_as_other(document: Document) -> Document:
    """What the homework leaves unlabelled is flip-flops and the like: ink that is no symbol of ours.

    Specks stay unlabelled, since many of them are junction dots.
    """
    sizes = np.array([np.linalg.norm(np.ptp(points_of(stroke), axis=0)) for stroke in document["strokes"]])
    large = set(np.flatnonzero(sizes > SPECK * np.median(sizes)).tolist())
    rest = sorted(large.difference(*(symbol["strokes"] for symbol in document["symbols"])))
    return {**document, "symbols": [*document["symbols"], {"id": "rest", "kind": OTHER, "strokes": rest}]}


def _sometimes_joined(source: Source) -> Source:
    def draw(rng: Generator) -> Document:
        document = source.draw(rng)
        return synthetic.joined(document, rng) if rng.random() < JOINED else document

    return Source(source.name, source.weight, draw)


def _simulated(domain: str, rng: Generator) -> Document:
    return synthetic.drawing(domain, rng, tool="mouse" if rng.random() < 0.6 else "pen")


def simulated_sources(weight: float) -> list[Source]:
    """One for each domain. They need no corpus."""
    return [_sometimes_joined(Source(f"simulated {name}", weight, partial(_simulated, name))) for name in DOMAINS]


def corpus_sources(keep: Keep, folder: Path | None = None) -> list[Source]:
    """Real drawings by the writers that `keep` accepts, new ones composed from their ink, and simulated ones."""
    pool = load_pool(folder, keep)
    real = {name: real_drawings(name, keep, folder) for name in REAL}
    gates = Gates([document for name in REAL if name.startswith("circuits") for document in real[name]])
    sources = [source_of(name, weight, real[name]) for name, weight in REAL.items()]
    sources += [
        Source("composed flowchart", 9, partial(flowcharts.compose, pool)),
        Source("composed automaton", 16, partial(automata.compose, pool)),
        Source("composed circuit", 11, partial(circuit.compose, pool, gates=gates)),
    ]
    return [*map(_sometimes_joined, sources), *simulated_sources(3)]
