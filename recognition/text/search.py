"""CTC prefix beam search over one line, under a role's prior and the word list."""

import heapq
import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from recognition.text.alphabet import ALPHABET
from recognition.text.priors import LETTERS, Prior, typeset
from recognition.text.words import Words

Lattice = list[tuple[float, list[tuple[str, float]]]]
"""For each frame, the blank's probability and the likely characters with theirs."""

BEAM = 12
FLOOR, CHOICES = 1e-4, 7
"""A frame offers at most CHOICES characters, each likelier than FLOOR."""
MARGIN = 11.0
"""Prefixes this many nats behind the best are dropped."""


@dataclass(frozen=True)
class Guess:
    text: str
    score: float
    """Nats, with the prior."""
    share: float
    """The network's own probability of it."""


def lattice_of(log_probabilities: NDArray[np.float32]) -> Lattice:
    chances = np.exp(log_probabilities)
    frames: Lattice = [(max(blank, 1e-9), []) for blank in chances[:, 0].tolist()]
    rows, columns = np.nonzero(chances[:, 1:] > FLOOR)
    for row, column, chance in zip(rows.tolist(), columns.tolist(), chances[rows, columns + 1].tolist(), strict=True):
        frames[row][1].append((ALPHABET[column], chance))
    kept: Lattice = []
    for blank, choices in frames:
        if len(choices) > CHOICES:
            choices = heapq.nlargest(CHOICES, choices, key=lambda choice: choice[1])
        if choices or not kept or kept[-1][1]:  # one empty frame does all that a run of them does
            kept.append((blank, choices))
    return kept


def search(lattice: Lattice, prior: Prior, words: Words) -> list[Guess]:
    """Distinct readings, best first. There may be none, if the ink looks like no character at all."""
    # For each prefix: the prior's nats for all but its last run of letters, that run, and its weight in the search.
    states: dict[str, tuple[float, str, float]] = {"": (0.0, "", 0.0)}
    beams = {"": (1.0, 0.0)}  # the probability of ending in a blank, and in the last character
    log_scale = 0.0

    def closed(letters: str) -> float:
        return prior.words * words.bonuses(letters)[1] + prior.vocabulary.get(letters.lower(), 0.0) if letters else 0.0

    def extended(text: str, character: str) -> tuple[float, str, float]:
        nats, letters, _ = states[text]
        nats += prior.step(text[-1:], character)
        if character in LETTERS or (character == "'" and letters and prior.prose):
            letters += character
            return nats, letters, nats + prior.words * words.bonuses(letters)[0]
        nats += closed(letters)
        return nats, "", nats

    for blank, choices in lattice:
        if not choices:
            beams = {text: (ended + going, 0.0) for text, (ended, going) in beams.items()}
            continue
        grown: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for text, (ended, going) in beams.items():
            both, last = ended + going, text[-1:]
            same = grown[text]
            same[0] += both * blank
            for character, chance in choices:
                if character == last:
                    same[1] += going * chance
                    reached = ended * chance
                else:
                    reached = both * chance
                if reached > 1e-9:
                    longer = text + character
                    grown[longer][1] += reached
                    if longer not in states:
                        states[longer] = extended(text, character)
        ranked = sorted(
            ((math.log(a + b + 1e-300) + states[text][2], text) for text, (a, b) in grown.items()), reverse=True
        )
        kept = [text for score, text in ranked[:BEAM] if score > ranked[0][0] - MARGIN]
        scale = sum(grown[kept[0]])
        log_scale += math.log(scale)
        beams = {text: (grown[text][0] / scale, grown[text][1] / scale) for text in kept}
        if len(states) > 2000:
            states = {text: states[text] for text in kept}

    merged: dict[str, tuple[float, float]] = {}
    for raw, (ended, going) in beams.items():
        if text := typeset(raw, prior):
            nats, letters, _ = states[raw]
            heard = math.log(ended + going + 1e-300) + log_scale
            score, share = merged.get(text, (-math.inf, 0.0))
            merged[text] = (
                float(np.logaddexp(score, heard + nats + closed(letters) + prior.ending(text))),
                share + math.exp(heard),
            )
    return sorted((Guess(text, *found) for text, found in merged.items()), key=lambda guess: -guess.score)
