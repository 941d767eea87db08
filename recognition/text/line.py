"""A line of a drawing, while the drawing's lines are decided together."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from recognition.domains.base import Role
from recognition.text.language import Language
from recognition.text.lattice import Lattice
from recognition.text.search import Guess, search, tried

FIRST_TEMPERATURE = 1.3
"""Softens the opinion that a line gives to the others."""
PROSE_GUESSES = 8
"""Each is parsed, and scored again at every stroke of the drawing. A name that is missing can still be tried."""


def sense(text: str) -> str:
    """Spaces and case aside."""
    return text.lower().replace(" ", "")


@dataclass(frozen=True)
class Line:
    role: Role
    guesses: list[Guess]
    """Best first. A line that was typed has just one."""
    height: float = 0.0
    """Of its ink, or 0 if it has none or that says nothing of the size of its letters."""
    attempt: Callable[[tuple[str, ...], float], list[Guess]] = lambda raws, reach: []
    """Scores other spellings against the line's ink."""
    identity: Callable[[str], Hashable] = sense
    """Texts with one identity are one reading."""

    @classmethod
    def read(cls, role: Role, lattice: Lattice, language: Language) -> "Line":
        lattice = lattice.merged(language.prior.twins, language.prior.lookalikes)
        if not (guesses := search(lattice, language)):
            return cls(role, [])
        guesses = guesses[:PROSE_GUESSES] if language.prior.prose else guesses
        return cls(role, guesses, attempt=lru_cache(maxsize=2)(partial(tried, lattice, language, guesses[0])))

    @classmethod
    def typed(cls, role: Role, text: str) -> "Line":
        return cls(role, [Guess(text, 0.0, 1.0, text)])

    def opinion(self) -> list[tuple[str, float]]:
        """Each text that is worth a vote, with its chance."""
        shares = chances([guess.score / FIRST_TEMPERATURE for guess in self.guesses])
        return [(guess.text, share) for guess, share in zip(self.guesses, shares, strict=True) if share > 0.01]

    def rescored(self, gain: Callable[[str], float]) -> "Line":
        guesses = [Guess(text, score + gain(text), share, raw) for text, score, share, raw in self.guesses]
        return replace(self, guesses=sorted(guesses, key=lambda guess: -guess.score))

    def widened(self, raws: Sequence[str], reach: float = math.inf) -> "Line":
        """With those of `raws` that are new and within `reach` nats of the ink. The next `rescored` ranks them."""
        met, texts = {guess.raw for guess in self.guesses}, {guess.text for guess in self.guesses}
        if not (unmet := tuple(raw for raw in dict.fromkeys(raws) if raw not in met)):
            return self
        new = {guess.text: guess for guess in self.attempt(unmet, reach) if guess.text not in texts}
        return replace(self, guesses=[*self.guesses, *new.values()])


def chances(scores: Sequence[float]) -> list[float]:
    best = max(scores, default=0.0)
    weights = [math.exp(score - best) for score in scores]
    total = sum(weights)
    return [weight / total for weight in weights]
