"""Reading all the labels of one drawing."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from recognition.domains.base import Role
from recognition.ink.cache import Cache, digest
from recognition.ink.document import Reading
from recognition.ink.geometry import Points
from recognition.ink.validate import MAX_TEXT
from recognition.text.agreement import agree
from recognition.text.confidence import label_readings, line_readings
from recognition.text.fractions import in_line
from recognition.text.layout import split_lines
from recognition.text.network import GAP, NETWORK_FILE, STRIDE, TextNetwork, frames_of, load_network, pack
from recognition.text.priors import PRIORS
from recognition.text.search import Guess, Lattice, lattice_of, search
from recognition.text.trace import Trace, trace
from recognition.text.words import WORDS_FILE, Words, read_levels

WINDOW, CONTEXT = 160, 24
"""A longer line is read in windows of this many frames, with this many more on each side."""
BATCH = 32
"""Windows in one pass of the network, which bounds its memory."""
MAX_STROKES, MAX_FRAMES = 3 * MAX_TEXT, 12 * MAX_TEXT
"""More ink than the longest text that a label may have is not read."""


class Reader:
    def __init__(self, network: TextNetwork, words: Words, device: str = "cpu") -> None:
        self.network, self.words, self.device = network.to(device).eval(), words, device

    @classmethod
    def load(cls, folder: Path, device: str = "cpu") -> "Reader":
        return cls(load_network(folder / NETWORK_FILE), Words(read_levels(folder / WORDS_FILE)), device)

    def read(self, labels: list[list[Points]], roles: list[Role], cache: Cache) -> list[list[Reading]]:
        """Each label's readings, best first. There is always one, and lines are joined by "\\n".

        A label is one or more strokes in drawing order. The network sees only lines that are not in
        the cache, wherever they were moved to and whatever their role has become.
        """
        blocks = [self._lines(strokes, role, cache) for strokes, role in zip(labels, roles, strict=True)]
        lines = [line for block in blocks for line in block]
        line_roles = [role for block, role in zip(blocks, roles, strict=True) for _ in block]

        def decode(places: list[int]) -> list[list[Guess]]:
            keys = [lines[place][0] for place in places]
            lattices = cache.many(keys, lambda new: self.lattices([lines[places[k]][1] for k in new]))
            return [
                search(lattice, PRIORS[line_roles[place]], self.words)
                for place, lattice in zip(places, lattices, strict=True)
            ]

        guesses = cache.many([key + role.encode() for (key, _), role in zip(lines, line_roles, strict=True)], decode)
        readings = map(line_readings, agree(guesses, line_roles), line_roles)
        return [label_readings([next(readings) for _ in block]) for block in blocks]

    def _lines(self, strokes: list[Points], role: Role, cache: Cache) -> list[tuple[bytes, Trace]]:
        prior = PRIORS[role]

        def split() -> list[tuple[bytes, Trace]]:
            if len(strokes) > MAX_STROKES:
                return []
            lines = split_lines(in_line(strokes) if prior.prose else strokes, stacked=prior.lists)
            paths = [trace(line) for line in lines]
            if sum(map(frames_of, paths)) > MAX_FRAMES:
                return []
            # Rounded, so that the last bits of a moved label's coordinates do not make it a new one.
            return [(digest("text line", np.round(path * 256).astype(np.int32)), path) for path in paths]

        return cache.one(digest("text block", role, *strokes), split)

    def lattices(self, paths: list[Trace]) -> list[Lattice]:
        return [lattice_of(frames) for frames in self.log_probabilities(paths)]

    def log_probabilities(self, paths: list[Trace]) -> list[NDArray[np.float32]]:
        """(frames, classes) for each line. Time and memory are linear in the length of the ink."""
        windows, kept = [], []
        for line, path in enumerate(paths):
            size = WINDOW if frames_of(path) > WINDOW + 2 * CONTEXT else frames_of(path)
            for start in range(0, frames_of(path), size):
                before = min(start, CONTEXT)
                windows.append(path[(start - before) * STRIDE : (start + size + CONTEXT) * STRIDE])
                kept.append((line, slice(before, before + size)))
        outputs = [frames for at in range(0, len(windows), BATCH) for frames in self._run(windows[at : at + BATCH])]
        parts: list[list[NDArray[np.float32]]] = [[] for _ in paths]
        for (line, middle), frames in zip(kept, outputs, strict=True):
            parts[line].append(frames[middle])
        return [np.concatenate(part) for part in parts]

    @torch.inference_mode()
    def _run(self, paths: list[Trace]) -> list[NDArray[np.float32]]:
        lengths = [frames_of(path) for path in paths]
        # Rows that share the ink evenly, with a little slack, waste the fewest frames.
        total = sum(lengths) + GAP * (len(paths) - 1)
        rows = -(-total // WINDOW)
        packed = pack(paths, max(*lengths, total if rows == 1 else total // rows + 6))
        arrays = (torch.from_numpy(array).to(self.device) for array in (packed.paths, packed.owners))
        frames = self.network(*arrays).cpu().numpy()
        return [frames[start : start + length] for start, length in zip(packed.starts, lengths, strict=True)]
