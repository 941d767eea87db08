"""Agreement within a drawing: a reading gains when the other labels have its traits.

A trait is something that a drawing tends to repeat, such as a variable's name, the symbols of an
automaton's alphabet, or ports in capitals. Each line hears the first opinions of all the other
lines and never its own, so one pass is enough and the order of labels does not matter.
"""

import math
import re
from collections import defaultdict
from functools import lru_cache

from recognition.domains.base import Role
from recognition.text.search import Guess

WEIGHTS = {"name": 1.2, "symbol": 1.0, "alphabet": 2.0, "pattern": 2.5, "case": 1.5, "state": -2.0}
"""The most nats that a trait can give. Two states seldom share a name, so that one counts against."""
HALF = 0.7
"""The number of other lines with a trait that earns it half its weight."""

Trait = tuple[str, str]


@lru_cache(maxsize=4096)
def traits(text: str, role: Role) -> dict[Trait, float]:
    """Each trait, and its share of its kind's weight. The answer is shared, so nobody may change it."""
    if role == "transition":
        symbols = [symbol for symbol in re.split(r"[, ]+", text) if symbol]
        found: dict[Trait, float] = defaultdict(float)
        for symbol in symbols:
            found["symbol", symbol] += 1 / len(symbols)
            found["alphabet", "ε" if symbol in "ελ" else _shape(symbol)[:2]] += 1 / len(symbols)
        return found
    if role == "state":
        numbered = re.fullmatch(r"(\D+)\d+", text)
        return {("pattern", f"{numbered[1]}#" if numbered else _shape(text)[:2]): 1, ("state", text): 1}
    if role == "port":
        return {("case", _shape(text[0])): 1}
    return {("name", name): 1 if len(name) > 1 else 0.6 for name in re.findall(r"[A-Za-z]+", text.lower())}


def _shape(text: str) -> str:
    return "".join("0" if c.isdigit() else "A" if c.isupper() else "a" if c.islower() else c for c in text)


def chances(scores: list[float]) -> list[float]:
    best = max(scores, default=0.0)
    weights = [math.exp(score - best) for score in scores]
    total = sum(weights)
    return [weight / total for weight in weights]


def agree(lines: list[list[Guess]], roles: list[Role]) -> list[list[Guess]]:
    """Each line's guesses, scored and ranked again."""
    found = [[traits(guess.text, role) for guess in guesses] for guesses, role in zip(lines, roles, strict=True)]
    votes: list[dict[Trait, float]] = [defaultdict(float) for _ in lines]
    totals: dict[Trait, float] = defaultdict(float)
    for guesses, each, own in zip(lines, found, votes, strict=True):
        for chance, shown in zip(chances([guess.score for guess in guesses]), each, strict=True):
            for trait in shown:
                own[trait] += chance
                totals[trait] += chance

    def gain(trait: Trait, own: dict[Trait, float]) -> float:
        # ε belongs to every alphabet.
        others = 2.0 if trait == ("alphabet", "ε") else max(totals[trait] - own[trait], 0.0)
        return WEIGHTS[trait[0]] * others / (others + HALF)

    agreed = []
    for guesses, each, own in zip(lines, found, votes, strict=True):
        gains = [sum(share * gain(trait, own) for trait, share in shown.items()) for shown in each]
        again = [Guess(guess.text, guess.score + nats, guess.share) for guess, nats in zip(guesses, gains, strict=True)]
        agreed.append(sorted(again, key=lambda guess: -guess.score))
    return agreed
