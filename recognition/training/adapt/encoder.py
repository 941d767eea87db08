"""Adapting SKETRACK's stroke encoder."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from recognition.ink.document import Document
from recognition.sketrack.encoder import Encoder, Logits
from recognition.sketrack.features import Graph
from recognition.training.adapt.tuning import Losses, Recipe, Report, drift, frozen, tune
from recognition.training.attribution import Difference
from recognition.training.sketrack.augment import restyle, vary
from recognition.training.sketrack.examples import Example, make_example
from recognition.training.sketrack.sources import simulated_sources
from recognition.training.sketrack.stream import Batch, Stream, collate
from recognition.training.sketrack.train_encoder import graph_of, losses_of

CASE_STROKES, REPLAY_STROKES = 160, 160
"""The least in a step."""
NEAR_STROKES = 70
"""An example is the symbols of about this many strokes round one."""
AT_ERRORS = 0.6
"""The share of examples that are centred on an error. Errors are few, and all else is known already."""
STYLES = 4
"""Each case is also learnt with the pen lifted elsewhere, in this many ways."""


@dataclass(frozen=True)
class Lesson:
    """A case's truth, and where the old model differs from it."""

    truth: Document
    errors: Sequence[Difference]


def adapt_encoder(encoder: Encoder, lessons: Sequence[Lesson], recipe: Recipe, report: Report) -> None:
    """Train in place on the lessons, and hold its answers on generated drawings of every domain as they were."""
    teacher, device = frozen(encoder), next(encoder.parameters()).device
    cases = _Cases(lessons, encoder.domains, np.random.default_rng(recipe.seed))
    replay = iter(Stream(simulated_sources(1), encoder.domains, REPLAY_STROKES, recipe.seed, fresh=0.4))

    def placed(batch: Batch) -> tuple[Batch, Graph[Tensor]]:
        batch = {name: tensor.to(device) for name, tensor in batch.items()}
        return batch, graph_of(batch)

    # In float32: with batches this small, bfloat16 is slower on a CPU.
    def losses() -> Losses:
        batch, graph = placed(cases.batch())
        taught = torch.stack(list(losses_of(encoder, encoder(graph), graph, batch).values())).sum()
        batch, graph = placed(next(replay))
        return taught, _drift(encoder(graph), teacher(graph), graph, batch["domain"], encoder.absent)

    tune(encoder, losses, recipe, report)


def _drift(new: Logits, old: Logits, graph: Graph[Tensor], domain: Tensor, absent: Tensor) -> Tensor:
    rows = torch.arange(len(domain), device=domain.device)
    kinds = (logits.kinds[rows, domain].log_softmax(dim=1) for logits in (new, old))
    links = (logits.links[rows, :, domain] for logits in (new, old))
    return (
        drift(next(kinds), next(kinds), ~absent[domain])
        + drift(next(links), next(links), graph.real[..., None])
        + 0.2 * drift(new.style, old.style)
        + 0.2 * (drift(new.tail, old.tail) + drift(new.split, old.split) + drift(new.domain, old.domain))
    )


class _Cases:
    """Batches of varied excerpts from the lessons."""

    def __init__(self, lessons: Sequence[Lesson], domains: dict[str, list[str]], rng: Generator) -> None:
        self.lessons, self.domains, self.rng = lessons, domains, rng
        self.errors = [(number, error) for number, lesson in enumerate(lessons) for error in lesson.errors]
        self._made: dict[tuple[int, int], Example] = {}

    def batch(self) -> Batch:
        examples: list[Example] = []
        while sum(map(len, examples)) < CASE_STROKES:
            excerpt = self._excerpt()
            examples.append(vary(excerpt, self.domains[excerpt.domain], self.rng))
        return collate(examples, list(self.domains))

    def _excerpt(self) -> Example:
        rng = self.rng
        if self.errors and rng.random() < AT_ERRORS:
            number, error = self.errors[rng.integers(len(self.errors))]
            stroke = int(rng.choice(error.strokes))
        else:
            number = int(rng.integers(len(self.lessons)))
            stroke = int(rng.integers(len(self.lessons[number].truth["strokes"])))
        centre = self._example(number, 0).samples[stroke].mean(axis=0)
        example = self._example(number, 0 if rng.random() < 0.7 else int(rng.integers(1, STYLES + 1)))
        gaps = np.linalg.norm(example.samples - centre, axis=2).min(axis=1)
        near = np.zeros(len(example), dtype=bool)
        near[np.argsort(gaps)[:NEAR_STROKES]] = True
        # Whole symbols, unless they are so large that the step would be slow.
        whole = near | np.isin(example.symbol, example.symbol[near & (example.symbol >= 0)])
        return example.rows(np.flatnonzero(whole if whole.sum() < 3 * NEAR_STROKES else near))

    def _example(self, number: int, style: int) -> Example:
        if (number, style) not in self._made:
            truth = self.lessons[number].truth
            drawn = restyle(truth, self.rng) if style else truth
            self._made[number, style] = make_example(drawn, self.domains[truth["domain"]])
        return self._made[number, style]
