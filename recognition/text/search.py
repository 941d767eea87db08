"""CTC prefix beam search over one line, in the language of its role."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from recognition.text.language import START, Language
from recognition.text.lattice import Lattice
from recognition.text.spelling import typeset

BEAM = 14
MARGIN = 13.0
"""Prefixes this many nats behind the best are dropped."""
UNHEARD_SPACE = 0.004
"""After a command. It is so small that "Ready" stays a word."""


class Guess(NamedTuple):
    text: str
    score: float
    """Nats, with the prior."""
    share: float
    """The network's own probability of it."""
    raw: str
    """In the network's characters, before it was typeset."""


def search(lattice: Lattice, language: Language) -> list[Guess]:
    """Distinct readings, best first. There may be none, if the ink looks like no character at all."""
    states = {"": START}
    beams = {"": (1.0, 0.0)}  # the probability of ending in a blank, and in the last character
    log_scale = 0.0
    for blank, choices in lattice.frames():
        if not choices:
            beams = {text: (ended + going, 0.0) for text, (ended, going) in beams.items()}
            continue
        grown = {text: [(ended + going) * blank, 0.0] for text, (ended, going) in beams.items()}
        # A doubtful letter on a doubtful prefix is not worth the look-up of its prior.
        least = states[next(iter(beams))][2] - MARGIN
        for text, (ended, going) in beams.items():
            both, last, state = ended + going, text[-1:], states[text]
            floor = math.exp(min(least - state[2], 0.0))
            for character, chance in choices:
                if character == last:
                    grown[text][1] += going * chance
                reached = (ended if character == last else both) * chance
                longer = text + character
                if longer in grown:
                    grown[longer][1] += reached
                elif reached > floor:
                    grown[longer] = [0.0, reached]
                    if longer not in states:
                        states[longer] = language.extended(state, text, character)
        for text in [text for text in grown if text.lower() in language.prior.commands]:
            spaced = grown.setdefault(f"{text} ", [0.0, 0.0])
            spaced[0] = max(spaced[0], UNHEARD_SPACE * sum(grown[text]))
            states[f"{text} "] = language.extended(states[text], text, " ")
        ranked = sorted([(math.log(a + b + 1e-300) + states[text][2], text) for text, (a, b) in grown.items()])[::-1]
        kept = [text for score, text in ranked[:BEAM] if score > ranked[0][0] - MARGIN]
        scale = sum(grown[kept[0]])
        log_scale += math.log(scale)
        beams = {text: (grown[text][0] / scale, grown[text][1] / scale) for text in kept}
        if len(states) > 2000:
            states = {text: states[text] for text in kept}

    merged: dict[str, Guess] = {}
    for raw, (ended, going) in beams.items():
        if text := typeset(raw, language.prior):
            heard = math.log(ended + going + 1e-300) + log_scale
            guess = Guess(text, heard + language.ended(states[raw], text), math.exp(heard), raw)
            if same := merged.get(text):
                total = max(guess.score, same.score) + math.log1p(math.exp(-abs(guess.score - same.score)))
                guess = same._replace(score=total, share=same.share + guess.share)
            merged[text] = guess
    return sorted(merged.values(), key=lambda guess: -guess.score)


def tried(lattice: Lattice, language: Language, best: Guess, raws: Sequence[str], reach: float) -> list[Guess]:
    """Readings that the search did not meet, scored by how far each falls behind the `best` that it did.

    Left out are those that the network puts more than `reach` nats behind.
    """
    heard, *others = lattice.likelihoods([best.raw, *raws])
    offset = best.score - heard - language.ended(language.state_of(best.raw), best.text)
    return [
        Guess(text, offset + nats + language.ended(language.state_of(raw), text), 0.0, raw)
        for raw, nats in zip(raws, others, strict=True)
        if nats > heard - reach and (text := typeset(raw, language.prior))
    ]
