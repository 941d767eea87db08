"""An endless, seeded stream of training batches drawn from weighted sources of labelled drawings."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import IterableDataset, get_worker_info

from recognition.ink.document import Document
from recognition.sketrack.features import Graph, build_graph
from recognition.training.sketrack.augment import restyle, vary
from recognition.training.sketrack.examples import Example, make_example

Batch = dict[str, Tensor]


@dataclass(frozen=True)
class Source:
    """`weight` is its share of the drawings, relative to the other sources'."""

    name: str
    weight: float
    draw: Callable[[Generator], Document]


def source_of(name: str, weight: float, documents: Sequence[Document]) -> Source:
    return Source(name, weight, lambda rng: documents[int(rng.integers(len(documents)))])


def collate(examples: Sequence[Example], domains: Sequence[str]) -> Batch:
    """Symbol numbers repeat from drawing to drawing, which is safe since neighbours never do."""
    counts = [len(example) for example in examples]
    starts = np.cumsum(counts) - counts
    names = ("kind", "symbol", "source", "target", "owner", "tail", "split", "heads", "dashed")
    arrays = {name: np.concatenate([getattr(example, name) for example in examples]) for name in names}
    graphs = [build_graph(example.samples) for example in examples]
    arrays |= zip(Graph._fields, map(np.concatenate, zip(*graphs, strict=True)), strict=True)
    for name in ("window", "neighbours"):
        arrays[name] += np.repeat(starts, counts)[:, None]
    arrays["domain"] = np.repeat([domains.index(example.domain) for example in examples], counts)
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


class Stream(IterableDataset[Batch]):
    """Batches of `strokes` strokes or a few more. Making a drawing costs many times more than varying it,
    so only the share `fresh` is new, and the rest are recent ones varied again."""

    def __init__(
        self, sources: Sequence[Source], domains: dict[str, list[str]], strokes: int, seed: int, fresh: float
    ) -> None:
        self.sources, self.domains, self.strokes, self.seed, self.fresh = sources, domains, strokes, seed, fresh

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        rng = np.random.default_rng([self.seed, worker.id if worker else 0])
        shares = np.cumsum([source.weight for source in self.sources])
        recent: list[deque[Example]] = [deque(maxlen=3000) for _ in self.sources]
        while True:
            examples: list[Example] = []
            strokes = 0
            while strokes < self.strokes:
                which = int(np.searchsorted(shares, rng.random() * shares[-1]))
                kept = recent[which]
                if len(kept) < 4 or rng.random() < self.fresh:
                    document = restyle(self.sources[which].draw(rng), rng)
                    example = make_example(document, self.domains[document["domain"]])
                    kept.append(example)
                else:
                    example = kept[rng.integers(len(kept))]
                examples.append(vary(example, self.domains[example.domain], rng))
                strokes += len(examples[-1])
            yield collate(examples, list(self.domains))
