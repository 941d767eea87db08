"""Where the encoder's training drawings come from, and in what shares."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.random import Generator

from recognition.domains import DOMAINS
from recognition.ink.document import Document
from recognition.ink.geometry import stroke_of
from recognition.ink.plane import Line, centre_and_size, line_of, to_points
from recognition.training.compose import automata, circuit, flowcharts, synthetic
from recognition.training.compose.circuit_gates import Gates
from recognition.training.compose.circuit_hints import weakly_labelled
from recognition.training.compose.circuit_remarks import with_remarks
from recognition.training.compose.pool import Pool, load_pool
from recognition.training.corpus import load
from recognition.training.sketrack.homework import with_the_rest_labelled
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
PLACED = 0.05
"""The share of flowcharts and automata whose nodes are placed."""
PLACEABLE = ("process", "decision", "data", "terminator", "connection", "state")
"""The kinds whose stand-in, which is only their boundary, shows what they are."""
REMARKS = 0.25
"""The share of real circuits that get gates' names, overbars and dots."""
WIDE = 0.7
"""The share of simulated drawings that may have anything in their notation."""


def real_drawings(name: str, keep: Keep, folder: Path | None = None) -> list[Document]:
    documents = [document for document in load(f"{name}-train", folder) if keep(document)]
    if name == "circuits/formulas":
        return [labelled for document in documents if (labelled := weakly_labelled(document))]
    return [with_the_rest_labelled(document) for document in documents] if name == "circuits/homework" else documents


def as_placed(document: Document, rng: Generator) -> Document:
    """With most of its plain nodes placed: clean stand-in strokes, first in order, often with no writing."""
    table, lines = DOMAINS[document["domain"]].by_name, [line_of(stroke) for stroke in document["strokes"]]
    share, typed = rng.uniform(0.5, 1.2), rng.random() < 0.5
    clean: dict[str, Line] = {}
    for symbol in document["symbols"]:
        if symbol["kind"] in PLACEABLE and symbol["strokes"] and rng.random() < share:
            middle, size = centre_and_size([lines[row] for row in symbol["strokes"]])
            clean[symbol["id"]] = np.array(table[symbol["kind"]].outline(size)[0]) + middle - size / 2
    kept = [s for s in document["symbols"] if s["id"] in clean or not (typed and s.get("owner") in clean)]
    rows = sorted(row for symbol in kept if symbol["id"] not in clean for row in symbol["strokes"])
    place = {key: place for place, key in enumerate([*clean, *rows])}
    return {
        **document,
        "strokes": [stroke_of(to_points(line)) for line in (*clean.values(), *(lines[row] for row in rows))],
        "symbols": [
            {**s, "strokes": [place[key] for key in ([s["id"]] if s["id"] in clean else s["strokes"])]} for s in kept
        ],
    }


def _with_rare_habits(source: Source) -> Source:
    def draw(rng: Generator) -> Document:
        document, habit = source.draw(rng), rng.random()
        if habit < JOINED:
            return synthetic.joined(document, rng)
        return as_placed(document, rng) if habit < JOINED + PLACED and document["domain"] != "circuit" else document

    return Source(source.name, source.weight, draw)


def _with_remarks(source: Source, pool: Pool) -> Source:
    def draw(rng: Generator) -> Document:
        document = source.draw(rng)
        return with_remarks(document, pool.hand(rng)) if rng.random() < REMARKS else document

    return Source(source.name, source.weight, draw)


def _simulated(domain: str, rng: Generator) -> Document:
    return synthetic.drawing(domain, rng, tool="mouse" if rng.random() < 0.5 else "pen", wide=rng.random() < WIDE)


def simulated_sources(weight: float) -> list[Source]:
    """One for each domain. They need no corpus."""
    return [_with_rare_habits(Source(f"simulated {name}", weight, partial(_simulated, name))) for name in DOMAINS]


def corpus_sources(keep: Keep, folder: Path | None = None) -> list[Source]:
    """Real drawings by the writers that `keep` accepts, new ones composed from their ink, and simulated ones."""
    pool = load_pool(folder, keep)
    real = {name: real_drawings(name, keep, folder) for name in REAL}
    gates = Gates([document for name in REAL if name.startswith("circuits") for document in real[name]])
    sources = [source_of(name, weight, real[name]) for name, weight in REAL.items()]
    sources = [_with_remarks(source, pool) if source.name.startswith("circuits") else source for source in sources]
    sources += [
        Source("composed flowchart", 4, partial(flowcharts.compose, pool)),
        Source("composed automaton", 5, partial(automata.compose, pool)),
        Source("composed circuit", 5, partial(circuit.compose, pool, gates=gates)),
        Source("wide flowchart", 13, partial(flowcharts.compose, pool, wide=True)),
        Source("wide automaton", 19, partial(automata.compose, pool, wide=True)),
        Source("wide circuit", 16, partial(circuit.compose, pool, gates=gates, wide=True)),
    ]
    return [*map(_with_rare_habits, sources), *simulated_sources(4)]
