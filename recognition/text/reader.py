"""Reading all the labels of one drawing."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from recognition.domains.base import Role
from recognition.ink.cache import Cache, digest
from recognition.ink.document import Reading
from recognition.ink.geometry import Points
from recognition.ink.inference import Inference
from recognition.ink.validate import MAX_TEXT
from recognition.text.agreement import agree
from recognition.text.confidence import label_readings, line_readings
from recognition.text.context import NO_CONTEXT, Context
from recognition.text.fractions import in_line
from recognition.text.language import Language
from recognition.text.lattice import Lattice
from recognition.text.layout import split_lines
from recognition.text.line import Line
from recognition.text.network import GAP, NETWORK_FILE, STRIDE, TextNetwork, frames_of, load_network, pack
from recognition.text.pieces import count_pieces, held_to_pieces
from recognition.text.priors import PRIORS
from recognition.text.taught import TAUGHT_FILE, Taught
from recognition.text.trace import Trace, trace
from recognition.text.words import WORDS_FILE, Words, read_levels

WINDOW, CONTEXT = 160, 24
"""A longer line is read in windows of this many frames, with this many more on each side."""
BATCH = 32
"""Windows in one pass of the network, which bounds its memory."""
MAX_STROKES, MAX_FRAMES = 3 * MAX_TEXT, 12 * MAX_TEXT
"""More ink than the longest text that a label may have is not read."""
LEVEL_WIDTH = 6
"""The height of a line that is wider than this many heights may be its slope, and not its letters'."""


@dataclass(frozen=True)
class _Ink:
    """One line of a label."""

    key: bytes
    path: Trace
    role: Role
    height: float
    pieces: int
    """Not counted in prose, whose letters often fall apart."""


class Reader:
    def __init__(self, network: TextNetwork, words: Words, device: str = "cpu", taught: Taught | None = None) -> None:
        self.taught = taught
        self.network, self.words = network.to(device).eval(), words
        example = pack([np.zeros((20, 4), np.float32)] * 2, 8)
        self.inference = Inference(network, _heard, (example.paths, example.owners), 4 * WINDOW * STRIDE, free_axes=2)
        self._language = lru_cache(maxsize=64)(lambda role, grammars: Language(PRIORS[role], words, grammars))

    @classmethod
    def load(cls, folder: Path, device: str = "cpu") -> "Reader":
        taught = Taught.load(folder / TAUGHT_FILE) if (folder / TAUGHT_FILE).exists() else None
        return cls(load_network(folder / NETWORK_FILE), Words(read_levels(folder / WORDS_FILE)), device, taught)

    def read(
        self, labels: list[list[Points]], roles: list[Role], cache: Cache, context: Context = NO_CONTEXT
    ) -> list[list[Reading]]:
        """Each label's readings, best first. There is always one, and lines are joined by "\\n".

        A label is one or more strokes in drawing order. The network sees only lines that are not in the cache,
        wherever they were moved to and whatever their role has become.
        """
        keys = [digest("text block", role, *strokes) for strokes, role in zip(labels, roles, strict=True)]

        def readings() -> list[list[Reading]]:
            blocks = self._decided(keys, labels, roles, cache, context)
            return [label_readings([line_readings(line) for line in block]) for block in blocks]

        return cache.one(digest("text readings", repr(context), *keys), readings)

    def lines(self, labels: list[list[Points]], roles: list[Role], context: Context = NO_CONTEXT) -> list[list[Line]]:
        """Each label's lines with their scored guesses, before those are calibrated."""
        keys = [str(place).encode() for place in range(len(labels))]
        return self._decided(keys, labels, roles, Cache(0), context)

    def _decided(
        self, keys: list[bytes], labels: list[list[Points]], roles: list[Role], cache: Cache, context: Context
    ) -> list[list[Line]]:
        blocks = cache.many(keys, lambda new: [_inks(labels[place], roles[place]) for place in new])
        inks = [ink for block in blocks for ink in block]
        rules = {role: tuple(each.get(role) for each in context.grammars) for role in PRIORS}
        named = {role: repr((role, rules[role])) for role in set(roles)}

        def language(role: Role) -> Language:
            return self._language(role, rules[role])

        def searched(places: list[int]) -> list[Line]:
            wanted = [inks[place] for place in places]
            lattices = cache.many([ink.key for ink in wanted], lambda new: self.lattices([wanted[k].path for k in new]))
            return [
                held_to_pieces(Line.read(ink.role, lattice, language(ink.role)), ink.pieces)
                for ink, lattice in zip(wanted, lattices, strict=True)
            ]

        found = cache.many([digest(ink.key, named[ink.role], str(ink.pieces)) for ink in inks], searched)
        lines = [replace(line, height=ink.height) for line, ink in zip(found, inks, strict=True)]
        lines += [Line.typed(role, row) for role, text in context.typed for row in text.split("\n") if row.strip()]
        agreed = iter(agree(lines, language, context.vocabulary))
        return [[next(agreed) for _ in block] for block in blocks]

    def lattices(self, paths: list[Trace]) -> list[Lattice]:
        return [Lattice.of(frames) for frames in self.log_probabilities(paths)]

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

    def _run(self, paths: list[Trace]) -> list[NDArray[np.float32]]:
        lengths = [frames_of(path) for path in paths]
        # Rows that share the ink evenly, with a little slack, waste the fewest frames.
        total = sum(lengths) + GAP * (len(paths) - 1)
        rows = -(-total // WINDOW)
        packed = pack(paths, max(*lengths, total if rows == 1 else total // rows + 6))
        frames, states = self.inference(packed.paths, packed.owners)
        frames = self.taught.blended(frames, states) if self.taught else frames
        return [frames[start : start + length] for start, length in zip(packed.starts, lengths, strict=True)]


def _heard(network: TextNetwork, paths: Tensor, owners: Tensor) -> tuple[Tensor, Tensor]:
    states = network.states(paths, owners)
    return network.classified(states), states


def _inks(strokes: list[Points], role: Role) -> list[_Ink]:
    if len(strokes) > MAX_STROKES:
        return []
    prior = PRIORS[role]
    lines = split_lines(in_line(strokes) if prior.fractions else strokes, stacked=prior.stacks)
    paths = [trace(line) for line in lines]
    if sum(map(frames_of, paths)) > MAX_FRAMES:
        return []
    inks = []
    for line, path in zip(lines, paths, strict=True):
        width, height = np.ptp(np.concatenate(line), axis=0).tolist()
        # Rounded, so that the last bits of a moved label's coordinates do not make it a new one.
        key = digest("text line", np.round(path * 256).astype(np.int32))
        pieces = 0 if prior.prose else count_pieces(line)
        inks.append(_Ink(key, path, role, height if width < LEVEL_WIDTH * height else 0.0, pieces))
    return inks
