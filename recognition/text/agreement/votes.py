"""Counting how many of a drawing's lines have a trait, such as a variable or a symbol."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

from recognition.text.line import Line

Trait = TypeVar("Trait", bound=Hashable)

HALF = 0.6
"""The number of other lines with a trait that earns it half its weight."""


class Votes(Generic[Trait]):
    """A line's vote is split among its guesses by their chances."""

    def __init__(self, lines: list[Line], traits: Callable[[str], Iterable[Trait]]) -> None:
        self.totals: dict[Trait, float] = defaultdict(float)
        self._own: list[dict[Trait, float]] = [defaultdict(float) for _ in lines]
        for line, own in zip(lines, self._own, strict=True):
            for text, chance in line.opinion():
                for trait in dict.fromkeys(traits(text)):
                    own[trait] += chance
                    self.totals[trait] += chance

    def others(self, place: int, trait: Trait) -> float:
        """The number of lines with the trait, but for the one at `place`."""
        return max(self.totals.get(trait, 0.0) - self._own[place].get(trait, 0.0), 0.0)

    def support(self, place: int, trait: Trait) -> float:
        """From 0 to 1. It soon stops growing, since one hand repeats its slips."""
        others = self.others(place, trait)
        return others / (others + HALF)
