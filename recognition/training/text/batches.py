"""An endless supply of packed, labelled lines."""

import random
import re
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.utils.data import IterableDataset, get_worker_info

from recognition.text.alphabet import CLASSES
from recognition.text.network import GAP, frames_of, pack
from recognition.text.trace import trace
from recognition.training.text.augment import vary
from recognition.training.text.compose import Line, compose
from recognition.training.text.hands import Hand, Hands
from recognition.training.text.strings import REAL_WORD, Strings

ROW_FRAMES = 136
"""Room for about 24 characters. Attention is local, so longer lines are read as well."""
WORDS, FORMULAS, CHARACTERS = 0.33, 0.05, 0.32
"""Shares of real words, real formulas and single characters. The other lines are composed."""
CUT = 0.37
"""The share of composed lines that are set from letters cut out of diagrams, where there are any."""

Batch = dict[str, Tensor]


class Batches(IterableDataset[Batch]):
    def __init__(self, hands: Hands, cut: Sequence[Hand], rows: int, seed: int) -> None:
        self.hands, self.cut, self.rows, self.seed = hands, cut, rows, seed
        # Between the corpus's own frequencies and equal ones, so that rare signs are learnt too.
        self.singles = [c for c in hands.characters for _ in range(round(len(hands.characters[c]) ** 0.9))]

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        rng = random.Random(f"{self.seed} {worker.id if worker else 0}")
        strings = Strings(rng)
        while True:
            yield self._batch(strings, rng)

    def _line(self, strings: Strings, rng: random.Random) -> tuple[Line, bool]:
        """A line, and whether its text leaves out the spaces that its ink may have, as a formula's does."""
        chance = rng.random()
        if chance < WORDS and self.hands.words:
            piece = rng.choice(self.hands.words)
        elif chance < WORDS + FORMULAS and self.hands.formulas:
            piece = rng.choice(self.hands.formulas)
            return (piece.text, piece.strokes), " " not in piece.text
        elif chance < WORDS + FORMULAS + CHARACTERS:
            piece, _ = rng.choice(self.hands.characters[rng.choice(self.singles)])
        elif self.cut and rng.random() < CUT:
            template = re.sub(REAL_WORD, lambda _: strings.listed_word(), strings.any())
            return compose(template, self.hands, rng, rng.choice(self.cut)), False
        else:
            return compose(strings.any(), self.hands, rng), False
        return (piece.text, piece.strokes), False

    def _batch(self, strings: Strings, rng: random.Random) -> Batch:
        texts, paths, room = [], [], self.rows * ROW_FRAMES
        unspaced = [False]  # by owner, of which 0 is padding
        while room > 0:
            (text, strokes), loose = self._line(strings, rng)
            if text and strokes:
                # A lone character has no neighbours to show the slant and width that tell / from 1, and 0 from O.
                path = trace(vary(strokes, rng, amount=0.5 if len(text) == 1 else 1.0))
                if len(text) <= frames_of(path) <= ROW_FRAMES:
                    texts.append(text)
                    paths.append(path)
                    unspaced.append(loose)
                    room -= frames_of(path) + GAP
        packed = pack(paths, ROW_FRAMES, self.rows)
        texts = [text if length else "" for text, length in zip(texts, packed.lengths, strict=True)]
        return {
            "paths": torch.from_numpy(packed.paths),
            "owners": torch.from_numpy(packed.owners),
            "unspaced": torch.tensor(unspaced),
            "starts": torch.tensor(packed.starts),
            "targets": torch.tensor([CLASSES[character] for text in texts for character in text]),
            "frame_counts": torch.tensor(packed.lengths).clamp(min=1),
            "target_counts": torch.tensor([len(text) for text in texts]),
        }
