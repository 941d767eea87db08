"""Random choices that the composers share."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

T = TypeVar("T")


def pick(rng: np.random.Generator, items: Sequence[T]) -> T:
    return items[int(rng.random() * len(items))]


def weighted(rng: np.random.Generator, weights: Mapping[T, float]) -> T:
    left = rng.random() * sum(weights.values())
    for item, weight in weights.items():
        left -= weight
        if left < 0:
            return item
    return item


def happens(rng: np.random.Generator, chance: float) -> bool:
    """A habit that is switched off draws no number, so it changes no seeded drawing."""
    return chance > 0 and rng.random() < chance


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()


def scatter(rng: np.random.Generator, spread: float) -> complex:
    return complex(rng.normal(0, spread), rng.normal(0, spread))
