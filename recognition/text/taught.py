"""Letters that reviewers have confirmed, kept as neighbours in the network's last layer.

They change a reading only where the ink is much like one of them. A network that is trained on a few hands
misreads more of other people's.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from recognition.text.alphabet import ALPHABET, CLASSES

TAUGHT_FILE = "text-taught.safetensors"
SILENCE = [0, CLASSES[" "]]
"""The classes of a frame with no letter. The first stands for both among the neighbours."""
NEIGHBOURS = 6
ALIKE, SHARPNESS = 0.85, 20.0
"""A neighbour at this cosine counts as much as the network does, and e times more with each 1 / SHARPNESS above.

Chosen on writers of the training flowcharts: at 0.75 other people's labels suffered, and at 0.92 fewer were mended.
"""
FRAMES_AT_ONCE = 512
"""Bounds the memory of the search."""


@dataclass(frozen=True)
class Taught:
    states: Tensor
    """(frames, width), each of length 1."""
    classes: Tensor

    @classmethod
    def load(cls, path: Path) -> "Taught":
        stored = load_file(path)
        classes = [CLASSES.get(chr(code), 0) for code in stored["characters"].tolist()]
        return cls(stored["states"].float(), torch.tensor(classes))

    def save(self, path: Path) -> None:
        codes = torch.tensor([0, *map(ord, ALPHABET)], dtype=torch.int32)[self.classes.cpu()]
        save_file({"states": self.states.half().cpu(), "characters": codes}, path)

    def blended(self, heard: NDArray[np.float32], last: NDArray[np.float32]) -> NDArray[np.float32]:
        """The network's log probabilities (frames, classes), with the votes of the neighbours of its `last` layer."""
        frames, states = torch.from_numpy(heard), torch.from_numpy(last)
        count = min(NEIGHBOURS, len(self.states))
        found = [(some @ self.states.T).topk(count) for some in functional.normalize(states).split(FRAMES_AT_ONCE)]
        cosines, rows = (torch.cat(column) for column in zip(*found, strict=True))
        votes = torch.zeros_like(frames).scatter_add(1, self.classes[rows], (SHARPNESS * (cosines - ALIKE)).exp())
        votes[:, SILENCE] = votes[:, :1] * frames[:, SILENCE].softmax(dim=1)
        return torch.logaddexp(frames, votes.log()).log_softmax(dim=1).numpy()
