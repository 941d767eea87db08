"""Floors on what real pages are taken to mean, close under docs/figures.md. `pages/notation` is synthetic."""

import pytest

from recognition.model import shipped_model
from recognition.training.corpus import load
from recognition.training.meaning.evaluate import measure
from recognition.training.meaning.pages import alone

FLOORS = {
    # file: the least right, the least sure and right, the most sure and wrong, the most pages with a phantom
    "pages/notes-test": (24, 8, 1, 1),
    "pages/notes-test, each diagram alone": (23, 9, 1, 1),
    "pages/homework-test": (28, 21, 1, 0),
    "pages/formulas-test": (98, 85, 0, 0),
    "automata/fa-test": (6, 4, 0, 0),
    "pages/notation": (17, 15, 0, 0),
}


@pytest.mark.parametrize("name", FLOORS)
def test_pages_mean_what_was_drawn(corpus, name):
    file, _, cropped = name.partition(", ")
    pages = load(file, corpus)
    scores = measure(shipped_model(), [part for page in pages for part in alone(page)] if cropped else pages)
    right, sure_and_right, sure_and_wrong, phantoms = FLOORS[name]
    assert len(scores.right) >= right and len(scores.sure_and_right) >= sure_and_right, scores
    assert len(scores.sure_and_wrong) <= sure_and_wrong and len(scores.phantoms) <= phantoms, scores
