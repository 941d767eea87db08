"""Adapting the network that weighs the links of a circuit's wires, from `junction` corrections."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from recognition.domains.circuit.trace.choices import obeying, table_of
from recognition.domains.circuit.trace.layout import measure
from recognition.domains.circuit.trace.link_network import Weights, choices_of
from recognition.ink.document import Document
from recognition.training.adapt.tuning import Losses, Recipe, Report, drift, frozen, tune
from recognition.training.circuit.examples import Examples
from recognition.training.circuit.network import chances
from recognition.training.compose import synthetic
from recognition.training.junctions import junctions_in

SCALES = (1.0, 0.8, 0.9, 1.1, 1.25)
"""Each case is also measured as if its gates were this much larger."""
REPLAY_DRAWINGS = 24
CASE_CHOICES, REPLAY_CHOICES = 16, 96
"""In a step."""
LEAST_LOG = -9.0
"""How much less likely than this a link is does not matter."""


def examples_of(truths: list[Document]) -> Examples:
    """Every choice of the circuits. The `right` links are those that their junctions leave."""
    found = []
    for truth in truths:
        sketch: Document = {**truth, "corrections": junctions_in(truth)}
        unit = measure(sketch).frame.unit
        for scale in SCALES if sketch["corrections"] else SCALES[:1]:
            table = table_of(layout := measure(sketch, scale * unit))
            left = {id(link) for choice in obeying(layout, choices_of(table))[0] for link in choice.links}
            right = np.array([id(link) in left for link in table.links], bool)
            found.append(Examples(table.sorts, table.measures, right, np.diff(table.starts, append=len(right))))
    return Examples.joined(found)


def settled(examples: Examples) -> np.ndarray:
    """Which choices a junction has a say in."""
    owners = np.repeat(np.arange(len(examples.sizes)), examples.sizes)
    return np.bincount(owners, ~examples.right, len(examples.sizes)) > 0


def adapt_links(weights: Weights, cases: Examples, recipe: Recipe, report: Report) -> Weights:
    """Some choice must be `settled`. The cases' other choices, and those of generated circuits, are held still."""
    rng = np.random.default_rng(recipe.seed)
    network = nn.ParameterDict({name: nn.Parameter(torch.tensor(value)) for name, value in weights.items()})
    teacher = frozen(network)
    generated = examples_of([synthetic.drawing("circuit", rng) for _ in range(REPLAY_DRAWINGS)])
    examples = Examples.joined([cases, generated])
    taught, held = np.flatnonzero(settled(examples)), np.flatnonzero(~settled(examples))

    def losses() -> Losses:
        *given, right = _batch(examples, taught, CASE_CHOICES, rng)
        found = chances(dict(network), *given)
        loss = -found.new_zeros(len(found), CASE_CHOICES).index_add(1, given[-1], found * right).log().mean()
        *given, _ = _batch(examples, held, REPLAY_CHOICES, rng)
        new, old = (chances(dict(each), *given).log() for each in (network, teacher))
        return loss, drift(new, old, torch.maximum(new, old) > LEAST_LOG)

    tune(network, losses, recipe, report)
    return {name: value.detach().numpy() for name, value in network.items()}


def _batch(examples: Examples, among: np.ndarray, count: int, rng: Generator) -> list[Tensor]:
    """The sorts, measures and owners of some choices' links, in the order of `chances`, and which are right."""
    chosen = rng.choice(among, count)
    stops, sizes = np.cumsum(examples.sizes)[chosen], examples.sizes[chosen]
    rows = np.concatenate([np.arange(stop - size, stop) for stop, size in zip(stops, sizes, strict=True)])
    order = np.argsort(examples.sorts[rows], kind="stable")
    rows, owners = rows[order], np.repeat(np.arange(count), sizes)[order]
    return [*map(torch.from_numpy, (examples.sorts[rows], examples.measures[rows], owners, examples.right[rows]))]
