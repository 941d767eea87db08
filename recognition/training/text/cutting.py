"""Letters cut out of diagrams' labels.

People write in a diagram as they do on no form: quickly, and half joined up. A corpus of diagrams has few different
labels, though, and a network that saw them whole would learn their text. It sees their letters, in other strings.
"""

import re
import string
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from recognition.ink.document import Document
from recognition.ink.geometry import Floats, Points
from recognition.text.alphabet import CLASSES, spelt_out
from recognition.text.fractions import in_line
from recognition.text.layout import split_lines
from recognition.text.network import STRIDE
from recognition.text.priors import PRIORS
from recognition.text.reader import Reader
from recognition.text.spelling import SPELT_GREEK
from recognition.text.trace import Trace, trace
from recognition.training.text.evaluate import labels_of
from recognition.training.text.hands import Hand, Piece, unit_of, zone_of

LEAST_CHANCE = 0.0005
"""Below this, a frame is not what the text says. Labels often leave out or add a character of their text."""
LIFT_BONUS, OFF_CENTRE = 1.0, 1.0
"""In spreads of overlap: what a lift of the pen speaks for a cut, and a place beside a letter's peak against one."""
ODD_SIZE = 2.2
"""A piece that is this many times too large or too small for its letter was cut wrongly."""
FEWEST_LETTERS, FEWEST_LENT = 20, 10
"""Different characters in a hand, and examples of a character that the hands lend one another."""


def cut_hands(reader: Reader, documents: Iterable[Document]) -> list[Hand]:
    """One for each writer who wrote enough different characters."""
    hands: dict[str, Hand] = defaultdict(Hand)
    everyone = Hand()
    for document in documents:
        labels, _, texts = labels_of(document)
        for strokes, text in zip(labels, texts, strict=True):
            for piece in cut_label(reader, strokes, text):
                hands[document.get("writer", "")].characters[piece.text].append(piece)
                everyone.characters[piece.text].append(piece)
    lent = {character: pieces for character, pieces in everyone.characters.items() if len(pieces) >= FEWEST_LENT}
    return [Hand(lent | hand.characters) for hand in hands.values() if len(hand.characters) >= FEWEST_LETTERS]


def cut_label(reader: Reader, strokes: list[Points], text: str) -> list[Piece]:
    """The characters that can be told apart with confidence, at a size at which a small letter is 1 high."""
    paths = [trace(line) for line in split_lines(in_line(strokes))]
    heard = reader.log_probabilities(paths)
    frames, typed = np.concatenate(heard), "".join(spelt_out(text).lower().split())
    ways = {
        way: _aligned(_caseless(frames), way)
        for way in dict.fromkeys([typed, _as_written(typed)])
        if way and set(way) <= CLASSES.keys() and len(frames) > len(way) + sum(a == b for a, b in pairwise(way))
    }
    if not ways:
        return []
    text = max(ways, key=lambda way: ways[way][1].sum())
    states, fits = ways[text]
    starts = np.cumsum([0, *map(len, heard)]).tolist()
    pieces = []
    for path, (start, stop) in zip(paths, pairwise(starts), strict=True):
        line = list(_cut_line(path, text, frames[start:stop], states[start:stop], fits[start:stop]))
        unit = unit_of(line)
        for piece in line:
            bottom, top = zone_of(piece.text)
            if not piece.text.isalnum() or 1 / ODD_SIZE < piece.size / unit / (top - bottom) < ODD_SIZE:
                scaled = Piece.of(piece.text, [stroke / unit for stroke in piece.strokes])
                pieces.append(replace(scaled, joins=piece.joins))
    return pieces


def _as_written(typed: str) -> str:
    """With the signs that a keyboard spells out."""
    typed = re.sub(r"sqrt\((\w+)\)", r"√\1", typed)
    for sign, name in (SPELT_GREEK | PRIORS["statement"].spellings).items():
        typed = re.sub(rf"(?<![a-z]){re.escape(name)}(?![a-z])", sign, typed)
    return typed


def _caseless(frames: NDArray[np.float32]) -> NDArray[np.float32]:
    """With capitals heard as small letters and spaces as silence, since a label's text is loose about both."""
    merged = frames.copy()
    for into, other in [(0, CLASSES[" "]), *((CLASSES[c], CLASSES[c.upper()]) for c in string.ascii_lowercase)]:
        merged[:, into] = np.logaddexp(frames[:, into], frames[:, other])
    return merged


def _aligned(frames: NDArray[np.float32], text: str) -> tuple[NDArray[np.int64], Floats]:
    """CTC's best path: each frame's state, 2k + 1 in character k and even in a silence, and its log probability."""
    classes = np.zeros(2 * len(text) + 1, dtype=np.int64)
    classes[1::2] = [CLASSES[character] for character in text]
    leaps = np.where(np.append([False, False], classes[2:] != classes[:-2]), 0, -np.inf)
    scores, moves = np.full(len(classes), -np.inf), []
    scores[0] = 0
    for frame in frames:
        padded = np.append([-np.inf, -np.inf], scores)
        ways = np.stack([scores, padded[1:-1], padded[:-2] + leaps])
        moves.append(ways.argmax(axis=0))
        scores = ways.max(axis=0) + frame[classes]
    states = [len(classes) - 2 + int(scores[-2:].argmax())]
    for move in moves[:0:-1]:
        states.append(states[-1] - move[states[-1]])
    path = np.array(states[::-1])
    return path, frames[np.arange(len(frames)), classes[path]]


def _cut_line(
    path: Trace, text: str, frames: NDArray[np.float32], states: NDArray[np.int64], fits: Floats
) -> Iterator[Piece]:
    places = np.unique(states[states % 2 == 1]).tolist()
    peaks = [int(np.where(states == state, fits, -np.inf).argmax()) for state in places]
    samples = [min(peak * STRIDE + STRIDE // 2, len(path) - 1) for peak in peaks]
    cuts = [0, *(_best_cut(path, *pair) for pair in pairwise(samples)), len(path) - 1]
    down, around = path[:, 2] > 0, [0, *peaks, len(fits)]
    for k, (state, peak) in enumerate(zip(places, peaks, strict=True)):
        start, stop = cuts[k], cuts[k + 1] + 1
        if fits[around[k] : around[k + 2] + 1].min() < np.log(LEAST_CHANCE) or not down[start:stop].any():
            continue
        small = text[state // 2]
        letter = max(small, small.upper(), key=lambda each: frames[peak, CLASSES.get(each, CLASSES[small])])
        rows = np.flatnonzero(down[start:stop]) + start
        runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
        joins = (k > 0 and bool(down[start]), k + 1 < len(peaks) and bool(down[stop - 1]))
        yield replace(Piece.of(letter, [path[run, :2].astype(np.float64) for run in runs]), joins=joins)


def _best_cut(path: Trace, first: int, last: int) -> int:
    """The sample between two letters' peaks where the ink before lies most clearly left of the ink after."""
    x, down = path[:, 0], path[:, 2] > 0
    before = np.maximum.accumulate(np.where(down, x, -np.inf))
    after = np.minimum.accumulate(np.where(down, x, np.inf)[::-1])[::-1]
    off_centre = np.abs(np.linspace(-1, 1, last - first + 1))
    return first + int(((before - after - LIFT_BONUS * ~down)[first : last + 1] + OFF_CENTRE * off_centre**2).argmin())
