"""A small network that gives each link of a choice its probability. `recognition.training.circuit` trains it.

Each link is described on its own, and then judged beside the best of its rivals. Several networks are averaged,
which keeps the probabilities modest on ink unlike any that they saw.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from recognition.domains.circuit.trace.candidates import MEASURES, SORTS, Offers
from recognition.domains.circuit.trace.links import Choice, Link
from recognition.ink.boxes import Indices

LINKS_FILE = "links.safetensors"
WEIGHTS = Path(__file__).resolve().parents[3] / "weights" / LINKS_FILE
Array = NDArray[np.float32]
Weights = dict[str, Array]

_in_use: ContextVar[Weights | None] = ContextVar("link weights", default=None)


@dataclass(frozen=True)
class Table:
    """Links in the order of their choices, each of which begins at one of `starts`."""

    links: list[Link]
    sorts: Indices
    measures: Array
    starts: Indices


def tabulated(offered: list[Offers], crossings: Offers) -> Table:
    """The first of `offered` is each free end's link to nothing. A crossing is a choice of its own."""
    apart = [Link("nothing", link.node, None, link.origin) for link in crossings.links]
    offered = [*offered, Offers("crossing", apart, 0 * crossings.measures), crossings]
    links = [link for group in offered for link in group.links]
    ends = [link.end or 0 for link in links[: len(links) - 2 * len(apart)]]
    owners = np.array([*ends, *[*range(-len(apart), 0)] * 2], int)
    order = np.argsort(owners, kind="stable")
    sorts = np.repeat([SORTS.index(group.sort) for group in offered], [len(group.links) for group in offered])
    measures = np.concatenate([group.measures for group in offered]).reshape(-1, MEASURES)
    starts = np.unique(owners[order], return_index=True)[1]
    return Table([links[row] for row in order.tolist()], sorts[order], measures[order], starts)


def load_links(path: Path) -> Weights:
    return {name: value.astype(np.float32) for name, value in load_file(path).items()}


@cache
def shipped() -> Weights:
    return load_links(WEIGHTS)


@contextmanager
def tracing_with(weights: Weights) -> Iterator[None]:
    """A notation is not given the model, so its weights come this way. Elsewhere the shipped ones are used."""
    token = _in_use.set(weights)
    try:
        yield
    finally:
        _in_use.reset(token)


def costs(table: Table, weights: dict[str, Array]) -> Array:
    """Nats for each link. The first axis of each weight is the network."""
    owners = np.repeat(np.arange(len(table.starts)), np.diff(table.starts, append=len(table.links)))
    hidden = np.empty((len(weights["first"]), len(owners), weights["first"].shape[-1]), np.float32)
    for sort in np.unique(table.sorts):
        rows = table.sorts == sort
        hidden[:, rows] = table.measures[rows] @ weights["first"][:, sort] + weights["first_bias"][:, sort, None]
    hidden = np.maximum(np.maximum(hidden, 0) @ weights["second"] + weights["second_bias"], 0)
    rivals = np.maximum.reduceat(hidden, table.starts, axis=1) @ weights["rivals"]
    hidden = np.maximum(hidden @ weights["third"] + rivals[:, owners] + weights["third_bias"], 0)
    scores = (hidden @ weights["last"]).mean(0)[:, 0]
    return np.logaddexp.reduceat(scores, table.starts)[owners] - scores


def choices_of(table: Table) -> list[Choice]:
    if not table.links:
        return []
    nats, stops = costs(table, _in_use.get() or shipped()).tolist(), [*table.starts[1:].tolist(), len(table.links)]
    return [Choice(table.links[a:b], nats[a:b]) for a, b in zip(table.starts.tolist(), stops, strict=True)]
