"""What a line in one role is likely to say: its prior, the word list and the meanings' grammars, joined."""

from collections.abc import Sequence
from functools import lru_cache, reduce

import regex

from recognition.domains.base import Grammar
from recognition.text.priors import LETTERS, Prior
from recognition.text.spelling import respelt
from recognition.text.words import HOPE, Words

State = tuple[float, str, float, bool]
"""Of a line's beginning: the nats for all but its last run of letters, that run, the nats that the search hopes for
with it, and whether some grammar can still be met."""
START: State = (0.0, "", 0.0, True)


class Language:
    def __init__(self, prior: Prior, words: Words, grammars: Sequence[Grammar | None] = ()) -> None:
        """`grammars` has this role's grammar, or None, for each meaning that the diagram may have."""
        self.prior, self._words = prior, words
        self._grammars = [(regex.compile(each.pattern), each.parses) if each else None for each in grammars]
        self._patterns = [grammar[0] for grammar in self._grammars if grammar]
        self._hopes: dict[str, float] = {}
        for word, nats in sorted(prior.vocabulary.items(), key=lambda entry: entry[1]):
            self._hopes |= {word[:cut]: HOPE * nats * cut / len(word) for cut in range(2, len(word) + 1) if nats > 0}
        self._step = lru_cache(maxsize=None)(prior.step)
        self._bonuses = lru_cache(maxsize=4096)(self._run_bonuses)
        self.fits = lru_cache(maxsize=4096)(self._fits)

    def extended(self, state: State, text: str, character: str) -> State:
        """The state of `text + character`, from that of `text`."""
        nats, letters, _, viable = state
        nats += self._step(text[-2:].rstrip()[-1:], text[-1:] == " ", character)
        if viable and self._patterns and character != " ":
            bare = respelt((text + character).replace(" ", ""), self.prior)
            viable = any(pattern.fullmatch(bare, partial=True) for pattern in self._patterns)
        # Only the search is steered by this. `fits` judges the whole line.
        astray = 0.0 if viable else self.prior.strictness
        if character in LETTERS or (character == "'" and letters and self.prior.prose):
            letters += character
            return nats, letters, nats + self._bonuses(letters)[0] - astray, viable
        if letters:
            nats += self._bonuses(letters)[1]
        return nats, "", nats - astray, viable

    def ended(self, state: State, text: str) -> float:
        """The nats of a whole line, grammars aside. `text` is as it is typeset."""
        return state[0] + self._bonuses(state[1])[1] + self.prior.ending(text)

    def state_of(self, raw: str) -> State:
        return reduce(lambda state, place: self.extended(state, raw[:place], raw[place]), range(len(raw)), START)

    def _run_bonuses(self, letters: str) -> tuple[float, float]:
        folded = letters.lower()
        begun, whole = (self.prior.words * nats for nats in self._words.bonuses(folded))
        run = 0.0 if not letters else self.prior.letter if len(letters) == 1 else self.prior.name
        return run + begun + self._hopes.get(folded, 0.0), run + whole + self.prior.vocabulary.get(folded, 0.0)

    def _fits(self, text: str) -> tuple[float, ...]:
        """For each meaning, the nats of the line under its grammar. One with no grammar is halfway pleased with all."""
        bare = text.replace(" ", "")
        misses = (
            0.5 if grammar is None else not (grammar[0].fullmatch(bare) and (not grammar[1] or grammar[1](text)))
            for grammar in self._grammars
        )
        return tuple(-self.prior.strictness * miss for miss in misses)
