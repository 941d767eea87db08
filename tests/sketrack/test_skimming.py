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


def seen(strokes, letters, known=True, unsure=()):
    return Skimmer([points_of(stroke) for stroke in strokes], {k: k not in unsure for k in letters}, (), known).rows()


@pytest.mark.parametrize("sides", [1, 2, 4])
def test_writing_in_an_outline_of_any_number_of_strokes_is_not_seen_unless_the_notation_is_open(sides):
    corners, each = [(0, 0), (160, 0), (160, 70), (0, 70), (0, 3)], 4 // sides
    strokes = [*written("sort", 80, 35), *(ink.stroke(*corners[k : k + each + 1]) for k in range(0, 4, each))]
    letters, outline = range(len(strokes) - sides), [*range(len(strokes) - sides, len(strokes))]
    assert seen(strokes, letters) == outline
    assert seen(strokes, letters, known=False) == [*range(OPENING), *outline]
    assert seen(strokes, letters, unsure=[3]) == [*range(len(strokes))]


def test_words_with_a_line_between_them_are_seen_whole():
    strokes = [*written("yes", 0, 35), *written("true", 54, 35)]
    count = len(strokes)
    assert seen(strokes, range(count)) == [*range(OPENING)]
    assert seen([*strokes, ink.stroke((24, -50), (24, 120))], range(count)) == [*range(count + 1)]


def test_writing_in_a_round_outline_is_seen_whole():
    turn = np.linspace(0, 2 * np.pi, 40)
    strokes = [*written("stop", 0, 0), {"x": (45 * np.cos(turn)).tolist(), "y": (45 * np.sin(turn)).tolist()}]
    assert seen(strokes, range(len(strokes) - 1)) == [*range(len(strokes))]


def test_writing_in_a_loop_of_an_arrow_is_no_label_of_a_node():
    strokes = [ink.box(0, 0), ink.box(0, 200), *written("again", 300, 135)]
    strokes += [ink.stroke((160, 235), (700, 235), (700, 35), (162, 35)), ink.stroke((177, 27), (162, 35), (177, 43))]
    result = recognize({"domain": "flowchart", "strokes": strokes})
    assert holder(result, 2)["strokes"] == [*range(2, len(strokes) - 2)]
    assert holder(result, 2).get("owner") not in (holder(result, 0)["id"], holder(result, 1)["id"])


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
