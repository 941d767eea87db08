"""What the network heard in one line, in the forms that the search and the trial of a given text need."""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from recognition.text.alphabet import ACCENTS, ALPHABET, CLASSES

Frame = tuple[float, list[tuple[str, float]]]
"""The blank's probability, and the likely characters with theirs."""

FLOOR, CHOICES = 1e-4, 7
"""A frame offers at most CHOICES characters, each likelier than FLOOR."""
LOOKALIKE = 0.15
"""How often a character, however clear, stands for the sign that has its shape."""
SPACE = CLASSES[" "]
_IN_WORD = np.array([False, *(character.isalnum() or character in ACCENTS for character in ALPHABET)])


@dataclass(frozen=True)
class Lattice:
    chances: NDArray[np.float32]
    """(frames, classes), without the frames that only prolong a silence."""

    @classmethod
    def of(cls, log_probabilities: NDArray[np.float32]) -> "Lattice":
        chances = _gaps_settled(np.exp(log_probabilities))
        sounding = chances[:, 1:].max(axis=1) > FLOOR
        return cls(chances[sounding | np.append(True, sounding[:-1])])

    def merged(self, twins: Mapping[str, str], lookalikes: Mapping[str, str]) -> "Lattice":
        """With each key of `twins` heard as its value, and each of `lookalikes` now and then."""
        chances = self.chances.copy()
        for share, pairs in ((1.0, twins), (LOOKALIKE, lookalikes)):
            for sign, meant in pairs.items():
                chances[:, CLASSES[meant]] += share * chances[:, CLASSES[sign]]
                chances[:, CLASSES[sign]] *= 1 - share
        return Lattice(chances)

    def frames(self) -> list[Frame]:
        frames: list[Frame] = [(max(blank, 1e-9), []) for blank in self.chances[:, 0].tolist()]
        rows, columns = np.nonzero(self.chances[:, 1:] > FLOOR)
        heard = zip(rows.tolist(), columns.tolist(), self.chances[rows, columns + 1].tolist(), strict=True)
        for row, column, chance in heard:
            frames[row][1].append((ALPHABET[column], chance))
        return [
            (blank, heapq.nlargest(CHOICES, choices, key=lambda pair: pair[1]) if len(choices) > CHOICES else choices)
            for blank, choices in frames
        ]

    def likelihoods(self, texts: Sequence[str]) -> list[float]:
        """The log probability of each text, spaces aside, however unlikely. It is -inf for one that is too long."""
        chances = self.chances + np.float32(1e-12)
        chances[:, 0] += chances[:, SPACE]
        targets = [[CLASSES[character] for character in text if character != " "] for text in texts]
        losses = functional.ctc_loss(
            torch.from_numpy(np.log(chances))[:, None].expand(-1, len(texts), -1),
            torch.tensor([index for target in targets for index in target]),
            [len(chances)] * len(texts),  # type: ignore[arg-type]
            [len(target) for target in targets],  # type: ignore[arg-type]
            reduction="none",
        )
        return [-loss for loss in losses.tolist()]


def _gaps_settled(chances: NDArray[np.float32]) -> NDArray[np.float32]:
    """A space beside a sign changes no meaning, so it is decided here, and its variants do not crowd the search."""
    marks = chances[:, 1:].argmax(axis=1) + 1
    peaks = np.flatnonzero((chances[:, 0] + chances[:, SPACE] < 0.5) & (marks != SPACE)).tolist()
    in_word, spaces = [False, *_IN_WORD[marks[peaks]].tolist(), False], chances[:, SPACE].tolist()
    for gap, (start, stop) in enumerate(zip([0, *peaks], [*peaks, len(chances)], strict=True)):
        heard = spaces[start:stop]
        if sum(heard) > FLOOR and not (in_word[gap] and in_word[gap + 1]):
            chances[start:stop, 0] += chances[start:stop, SPACE]
            chances[start:stop, SPACE] = 0
            if sum(heard) > 0.5:
                widest = start + heard.index(max(heard))
                chances[widest, SPACE], chances[widest, 0] = chances[widest, 0], 0
    return chances
