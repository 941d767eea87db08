"""Runners-up, and the calibration that gives them their probabilities."""

import numpy as np
import pytest
from scipy.special import expit

from recognition import recognize
from recognition.domains import DOMAINS
from recognition.model import shipped_model
from recognition.sketrack.calibration import UNFITTED, Calibration, Choice
from recognition.training.compose import synthetic
from recognition.training.sketrack.evaluate import study
from recognition.training.sketrack.fit_calibration import collect_cases, fit_calibration
from tests.sketrack import ink
from tests.sketrack.ink import holder


def test_the_fit_finds_how_much_evidence_overstates(tmp_path):
    rng = np.random.default_rng(0)
    odds = rng.normal(0, 6, 2000)
    choices = [Choice([False, True], [(0, 0, 0), (each, 1, 0)]) for each in odds]
    truths = (rng.random(len(odds)) < expit(odds / 3 - 1)).astype(int)
    fit_calibration({"dashed": list(zip(choices, truths, strict=True))}).save(tmp_path / "c")
    weights = Calibration.load(tmp_path / "c").weights
    assert weights["dashed"] == pytest.approx([1 / 3, -1, 0], abs=0.1)
    assert weights["ends"] == UNFITTED["ends"]


def test_a_model_with_no_calibration_takes_evidence_at_face_value(tmp_path):
    choice = Choice([False, True], [(0, 0, 0), (2, 1, 0)])
    assert Calibration.load(tmp_path / "none").chances("dashed", choice) == pytest.approx([expit(-2), expit(2)])


def test_the_shipped_model_expects_about_as_many_errors_as_it_makes():
    rng, model = np.random.default_rng(5), shipped_model()
    drawings = [synthetic.drawing(domain, rng, tool="mouse", wide=True) for domain in DOMAINS for _ in range(15)]
    cases = collect_cases(model.recogniser, study(model, drawings))
    expected = made = 0
    for aspect, own in cases.items():
        for choice, answer in own:
            chances = model.recogniser.calibration.chances(aspect, choice)
            expected, made = expected + 1 - max(chances), made + (np.argmax(chances) != answer)
    assert set(cases) == set(UNFITTED)
    assert expected / 3 < made < 2 * expected


def test_an_arrow_between_two_targets_lists_the_other():
    strokes = [ink.box(0, 0), ink.box(-95, 165), ink.box(95, 165), *ink.arrow((80, 72), (80, 160))]
    arrow = holder(recognize({"domain": "flowchart", "strokes": strokes}), 3)
    assert {"s1", "s2"} <= {each.get("target") for each in (arrow, *arrow["other_ends"])}
    assert arrow["confidence"] < 0.9


def test_a_plain_drawing_is_beyond_doubt():
    result = recognize(ink.three_nodes())
    assert min(symbol["confidence"] for symbol in result["symbols"]) > 0.9
    assert not result["diagrams"][0]["questions"]
