"""Adapting CTPD-DL's sequence networks."""

import random
from collections.abc import Sequence

import torch

from recognition.ctpd.networks import Examples, Networks
from recognition.ink.document import Stroke
from recognition.training.adapt.encoder import Lesson
from recognition.training.adapt.tuning import Losses, Recipe, Report, drift, frozen, tune
from recognition.training.ctpd.examples import as_arrays, labelled_strokes, simulated_stroke, varied
from recognition.training.ctpd.hand import Hand

CASE_STROKES, REPLAY_STROKES = 12, 36
"""In a step. Half of the cases' strokes are ones that came out wrong."""


def wrong_strokes(lessons: Sequence[Lesson]) -> list[Stroke]:
    return labelled_strokes({"strokes": [each.truth["strokes"][e.strokes[0]] for e in each.errors]} for each in lessons)


def adapt_detector(networks: Networks, lessons: Sequence[Lesson], recipe: Recipe, report: Report) -> None:
    """Train in place. There must be a wrong stroke."""
    teacher, rng, hand = frozen(networks), random.Random(recipe.seed), Hand(recipe.seed)
    device = next(networks.parameters()).device
    wrong, every = wrong_strokes(lessons), labelled_strokes(lesson.truth for lesson in lessons)

    def examples(strokes: list[Stroke]) -> Examples:
        return Examples(*(torch.from_numpy(field).to(device) for field in as_arrays(strokes)))

    def losses() -> Losses:
        strokes = rng.choices(wrong, k=CASE_STROKES // 2) + rng.choices(every, k=CASE_STROKES // 2)
        taught = networks.loss(examples([stroke if rng.random() < 0.3 else varied(stroke, hand) for stroke in strokes]))
        paths = torch.view_as_real(examples([simulated_stroke(hand) for _ in range(REPLAY_STROKES)]).paths)
        (corners, kinds), (old_corners, old_kinds) = networks(paths), teacher(paths)
        return taught, drift(corners, old_corners) + drift(kinds, old_kinds)

    tune(networks, losses, recipe, report)
