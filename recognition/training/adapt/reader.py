"""Adapting the handwriting network."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from recognition.domains import DOMAINS
from recognition.ink.document import TEXT, Document
from recognition.ink.geometry import Points, points_of
from recognition.text.alphabet import CLASSES, spelt_out
from recognition.text.layout import split_lines
from recognition.text.network import Packed, TextNetwork, frames_of, pack
from recognition.text.trace import Trace, trace
from recognition.training.adapt.encoder import Lesson
from recognition.training.adapt.tuning import Losses, Recipe, Report, drift, frozen, tune
from recognition.training.compose import synthetic
from recognition.training.text.augment import vary, warp
from recognition.training.text.batches import ROW_FRAMES

Line = tuple[str, list[Points]]

CASE_LINES, REPLAY_LINES = 6, 10
"""In a step. Half of the cases' lines are ones that were misread."""
REPLAY_DRAWINGS = 60
LEAST_LOG = -9.0
"""How much less likely than this a character is does not matter."""


def lines_of(document: Document, only: set[tuple[int, ...]] | None = None) -> list[Line]:
    """The lines of its labels, or of those with these strokes. Left out are any that the network cannot spell."""
    found: list[Line] = []
    for label in document.get("symbols", []):
        if label["kind"] == TEXT and label["strokes"] and (only is None or tuple(label["strokes"]) in only):
            texts = [spelt_out(text.strip()) for text in label.get("text", "").split("\n")]
            strokes = [points_of(document["strokes"][index]) for index in sorted(label["strokes"])]
            lines = [strokes] if len(texts) == 1 else split_lines(strokes)
            if len(lines) == len(texts):
                found += [line for line in zip(texts, lines, strict=True) if _can_learn(*line)]
    return found


def _can_learn(text: str, strokes: list[Points]) -> bool:
    return bool(text) and set(text) <= set(CLASSES) and len(text) <= frames_of(trace(strokes)) <= 2 * ROW_FRAMES


def misread_lines(lessons: Sequence[Lesson]) -> list[Line]:
    return [line for each in lessons for line in lines_of(each.truth, {error.strokes for error in each.errors})]


def adapt_reader(network: TextNetwork, lessons: Sequence[Lesson], recipe: Recipe, report: Report) -> None:
    """Train in place. There must be a misread line."""
    teacher, rng, drawn = frozen(network), random.Random(recipe.seed), np.random.default_rng(recipe.seed)
    device = next(network.parameters()).device
    misread, every = misread_lines(lessons), [line for lesson in lessons for line in lines_of(lesson.truth)]
    domains = rng.choices(list(DOMAINS), k=REPLAY_DRAWINGS)
    generated = [line for domain in domains for line in lines_of(synthetic.drawing(domain, drawn))]

    def inputs(paths: list[Trace]) -> tuple[Packed, Tensor, Tensor]:
        packed = pack(paths, max(ROW_FRAMES // 2, *map(frames_of, paths)))
        owners = torch.from_numpy(packed.owners).to(device)
        return packed, warp(torch.from_numpy(packed.paths).to(device), owners, len(paths), most=0.7), owners

    def losses() -> Losses:
        lines = rng.choices(misread, k=CASE_LINES // 2) + rng.choices(every, k=CASE_LINES // 2)
        packed, paths, owners = inputs([trace(vary(strokes, rng, 1.0)) for _, strokes in lines])
        taught = _ctc(network(paths, owners), packed, [text for text, _ in lines])
        _, paths, owners = inputs(
            [trace(vary(strokes, rng, 1.0)) for _, strokes in rng.choices(generated, k=REPLAY_LINES)]
        )
        new, old = network(paths, owners), teacher(paths, owners)
        inked = owners.reshape(len(old), -1)[:, :1] > 0
        return taught, drift(new, old, inked & (torch.maximum(new, old) > LEAST_LOG))

    tune(network, losses, recipe, report)


def _ctc(frames: Tensor, packed: Packed, texts: list[str]) -> Tensor:
    """The loss a character."""
    lines = [frames[start : start + length] for start, length in zip(packed.starts, packed.lengths, strict=True)]
    targets = torch.tensor([CLASSES[character] for text in texts for character in text], device=frames.device)
    counts = torch.tensor(packed.lengths), torch.tensor([len(text) for text in texts])
    padded = torch.nn.utils.rnn.pad_sequence(lines)
    return functional.ctc_loss(padded, targets, *counts, reduction="sum", zero_infinity=True) / len(targets)
