"""Teaching the reader. Its network stays as it is, and the cases' letters are kept beside it."""

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from recognition.ink.document import TEXT, Document
from recognition.ink.geometry import Points, points_of
from recognition.text.alphabet import CLASSES, spelt_out
from recognition.text.layout import split_lines
from recognition.text.network import TextNetwork, frames_of, pack
from recognition.text.taught import ALIKE, SILENCE, Taught
from recognition.text.trace import trace
from recognition.training.adapt.encoder import Lesson
from recognition.training.text.batches import ROW_FRAMES

Line = tuple[str, list[Points]]

MOST_LETTERS = 4_000
"""Frames with a letter that are kept, and as many with none, since each costs time in every reading."""
LEAST_CHANCE, SPOILT = 1e-3, 3
"""Below this chance a letter may not be in the ink at all, and it then spoils so many frames on each side."""


def lines_of(document: Document, only: set[tuple[int, ...]] | None = None) -> list[Line]:
    """The lines of its labels, or of those with these strokes. Left out are any that the network cannot spell."""
    found: list[Line] = []
    for label in document.get("symbols", []):
        if label["kind"] == TEXT and label["strokes"] and (only is None or tuple(label["strokes"]) in only):
            texts = [spelt_out(text).replace(" ", "") for text in label.get("text", "").split("\n")]
            lines = split_lines([points_of(document["strokes"][index]) for index in sorted(label["strokes"])])
            if len(lines) == len(texts):
                found += [line for line in zip(texts, lines, strict=True) if _can_learn(*line)]
    return found


def _can_learn(text: str, strokes: list[Points]) -> bool:
    # A doubled letter takes a frame more.
    needed = len(text) + sum(map(str.__eq__, text, text[1:]))
    return bool(text) and set(text) <= set(CLASSES) and needed <= frames_of(trace(strokes)) <= 2 * ROW_FRAMES


def misread_lines(lessons: Sequence[Lesson]) -> list[Line]:
    return [line for each in lessons for line in lines_of(each.truth, {error.strokes for error in each.errors})]


def taught_by(network: TextNetwork, lessons: Sequence[Lesson], progress: Callable[[float], None]) -> Taught:
    """There must be a line. Those that were read rightly count too: they outvote a slip of the pen."""
    lines, found = [line for each in reversed(lessons) for line in lines_of(each.truth)], []
    for line in lines:
        found.append(_aligned(network, *line))
        progress(len(found) / len(lines))
    states, classes, heard = (torch.cat(column) for column in zip(*found, strict=True))
    # If there are too many, those that the network has right go first, and of those the oldest.
    order = (classes == heard).int().argsort(stable=True)
    letters, silent = order[classes[order] > 0][:MOST_LETTERS], order[classes[order] == 0]
    # A frame with no letter is needed only where one was heard in it, or where a kept letter would be.
    near = torch.cat([(some @ states[letters].T).amax(dim=1) for some in states[silent].split(MOST_LETTERS)])
    kept = torch.cat([letters, silent[(heard[silent] > 0) | (near > ALIKE)][:MOST_LETTERS]])
    return Taught(states[kept], classes[kept])


def _aligned(network: TextNetwork, text: str, strokes: list[Points]) -> tuple[Tensor, Tensor, Tensor]:
    """For each frame: the network's state, its likeliest class given the text, and its likeliest without."""
    path, device = trace(strokes), next(network.parameters()).device
    packed = pack([path], frames_of(path))
    with torch.no_grad():
        states = network.states(*(torch.from_numpy(array).to(device) for array in (packed.paths, packed.owners)))
        frames = network.classified(states).double().cpu()
    frames[:, 0], frames[:, SILENCE[1]] = frames[:, SILENCE].logsumexp(dim=1), -1e4
    targets = torch.tensor([CLASSES[character] for character in text])
    loss = functional.ctc_loss(frames.requires_grad_(), targets, (len(frames),), (len(text),), reduction="sum")  # type: ignore[arg-type]
    # CTC's gradient is each class's probability, less its probability given the text.
    given = frames.exp() - torch.autograd.grad(loss, frames)[0]
    classes, heard = given.argmax(dim=1), frames.argmax(dim=1)
    # A text may say more than its ink, as `delta` does of Δ. Letters that were forced in there would be learnt wrongly.
    forced = (frames.detach()[range(len(classes)), classes] < math.log(LEAST_CHANCE)) & (classes > 0)
    forced &= len(text) > max(int(heard.unique_consecutive().count_nonzero()), 1)
    kept = functional.max_pool1d(forced[None].float(), 2 * SPOILT + 1, 1, SPOILT)[0] == 0
    return functional.normalize(states).cpu()[kept], classes[kept], heard[kept]
