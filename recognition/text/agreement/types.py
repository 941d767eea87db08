"""All the lines of a diagram follow the grammars of one meaning."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from recognition.domains.base import Role
from recognition.text.language import Language
from recognition.text.line import Line, chances


def share_type(lines: list[Line], languages: Callable[[Role], Language]) -> list[Line]:
    """Each guess is judged by every meaning's grammar, as far as the other lines believe in that meaning."""
    if not lines or not (meanings := len(languages(lines[0].role).fits(""))):
        return lines
    if meanings == 1:
        return [line.rescored(partial(_only_gain, languages(line.role))) for line in lines]
    evidence = np.zeros((len(lines), meanings))
    for row, line in enumerate(lines):
        if line.guesses:
            fits = np.array([languages(line.role).fits(guess.text) for guess in line.guesses])
            evidence[row] = np.log(chances([guess.score for guess in line.guesses]) @ np.exp(fits))
    beliefs = (evidence.sum(axis=0) - evidence).tolist()
    return [
        line.rescored(partial(_gain, languages(line.role), chances(belief)))
        for line, belief in zip(lines, beliefs, strict=True)
    ]


def _only_gain(language: Language, text: str) -> float:
    return language.fits(text)[0]


def _gain(language: Language, belief: list[float], text: str) -> float:
    return math.log(sum(chance * math.exp(nats) for chance, nats in zip(belief, language.fits(text), strict=True)))
