from dataclasses import replace

import numpy as np
import pytest

from recognition import recognize
from recognition.ink.geometry import points_of
from recognition.model import shipped_model
from recognition.sketrack.recogniser import Recogniser
from recognition.sketrack.skimming import OPENING, Skimmer
from recognition.training.compose import synthetic
from recognition.training.compose.hand import Simulated
from tests.sketrack import ink
from tests.sketrack.ink import holder, structure


def written(text, x, y):
    lines = Simulated("pen").hand(np.random.default_rng(1)).write(text, 20)
    return [{"x": (line.real + x).tolist(), "y": (line.imag + y).tolist()} for line in lines]


def unskimmed():
    model = shipped_model()
    model.forget()
    return replace(
        model, recogniser=replace(model.recogniser, settings=replace(model.recogniser.settings, skimming=False))
    )


def test_a_letter_in_a_box_is_not_encoded(monkeypatch):
    strokes = [*ink.three_nodes()["strokes"], *written("n = n + 1", 80, 365)]
    recognize({"domain": "flowchart", "strokes": strokes[:-1]})
    monkeypatch.setattr(Recogniser, "study", lambda *_: pytest.fail("It was encoded again."))
    result = recognize({"domain": "flowchart", "strokes": strokes})
    assert (holder(result, 7)["strokes"], holder(result, 7)["owner"]) == (list(range(7, len(strokes))), "sk6")


def test_the_bars_of_a_call_are_seen_after_its_name():
    strokes = [ink.box(0, 0), *written("sort", 80, 35), ink.stroke((16, 1), (16, 69)), ink.stroke((144, 1), (144, 69))]
    skimmed = Skimmer([points_of(stroke) for stroke in strokes], ()).skimmed
    assert sorted(skimmed) == list(range(1 + OPENING, len(strokes) - 2))


def test_a_stroke_that_a_correction_names_is_seen():
    strokes = [ink.box(0, 0), *written("sort", 80, 35)]
    said = {"id": "c", "type": "symbol", "strokes": [str(len(strokes) - 1)], "kind": "other"}
    result = recognize({"domain": "flowchart", "strokes": strokes, "corrections": [said]})
    assert holder(result, len(strokes) - 1)["kind"] == "other"


@pytest.mark.parametrize("domain", ["flowchart", "automaton", "circuit"])
def test_skimming_changes_no_symbol(domain):
    for seed in range(3):
        drawing = {"strokes": synthetic.drawing(domain, np.random.default_rng(seed))["strokes"]}
        plain = structure(recognize(drawing, unskimmed()))
        shipped_model().forget()
        assert structure(recognize(drawing)) == plain
