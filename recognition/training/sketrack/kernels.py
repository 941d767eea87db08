"""The MSVM's own experiment (§5.1): the hybrid kernel against RBF, and the lion optimiser against a grid."""

import time
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from recognition.domains import DOMAINS
from recognition.ink.geometry import Floats
from recognition.training.sketrack.fit_msvm import (
    FITTING_ROWS,
    Candidates,
    parameters,
    reduction,
    tune,
    tuning_fitness,
    unseen_margins,
)
from recognition.training.tables import table

PAPERS_BLEND = 1.85


def report(candidates: dict[str, Candidates]) -> str:
    heads = ("domain", "kernel", "search", "λ", "settings tried", "seconds", "cross-validated accuracy")
    return table(heads, (row for name, data in candidates.items() for row in _rows(name, data.some(FITTING_ROWS, 0))))


def _rows(name: str, data: Candidates) -> Iterator[tuple[str | int | float, ...]]:
    count = len(DOMAINS[name].learnt.nodes) + 1
    mean, projection = reduction(data.descriptors)
    fitness = tuning_fitness(data, count, mean, projection)

    def grid(score: Callable[[Floats], float]) -> Floats:
        return max(map(np.array, product(np.linspace(0, 1, 4), repeat=3)), key=score)

    searches = [
        ("hybrid", "lion", None),
        ("hybrid", "grid", None),
        ("RBF", "lion", 0),
        ("paper's", "lion", PAPERS_BLEND),
    ]
    for kernel, search, blend in searches:
        tried: list[Floats] = []

        def fixed(place: Floats, blend: float | None = blend) -> Floats:
            return place if blend is None else np.array([blend, *place[1:]])

        def score(place: Floats, tried: list[Floats] = tried, fixed: Callable[[Floats], Floats] = fixed) -> float:
            tried.append(place)
            return fitness(fixed(place))

        started = time.process_time()
        chosen = parameters(fixed(grid(score) if search == "grid" else tune(score)))
        seconds = time.process_time() - started
        margins = unseen_margins((data.descriptors - mean) @ projection, data, count, *chosen)
        yield (
            name,
            kernel,
            search,
            f"{chosen[0]:.2f}",
            len(tried),
            seconds,
            100 * float(np.mean(margins.argmax(axis=1) == data.classes)),
        )
