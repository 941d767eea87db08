"""Each stage learns what it got wrong, and the others stay as they are. The browser test covers a whole run."""

from dataclasses import replace

import numpy as np
import pytest

from recognition.model import SHIPPED, bundle_files, bundle_version, load_model, shipped_model
from recognition.sketrack.msvm import Msvm
from recognition.text.alphabet import CLASSES
from recognition.training.adapt import bundle
from recognition.training.adapt.compare import errors_in
from recognition.training.adapt.encoder import Lesson
from recognition.training.adapt.msvm import extend
from recognition.training.adapt.reader import taught_by
from recognition.training.attribution import Difference
from recognition.training.compose import synthetic
from recognition.training.compose.hand import Simulated
from recognition.training.sketrack.fit_msvm import Candidates


def changed_files(folder):
    shipped = {path.name: path.read_bytes() for path in bundle_files()}
    return [path.name for path in bundle_files(folder) if path.read_bytes() != shipped.get(path.name)]


def stroke(points):
    return {"x": points.real.tolist(), "y": points.imag.tolist()}


def test_a_misread_sign_is_learnt_by_the_reader_alone(tmp_path):
    turns = np.linspace(0, 6 * np.pi, 90)
    spiral = stroke(turns * np.exp(1j * turns))
    truth = {
        "domain": "text",
        "strokes": [spiral],
        "symbols": [{"id": "s", "kind": "text", "strokes": [0], "text": "k"}],
    }
    assert bundle.adapt([truth], None, tmp_path, effort=0.15) == ["Handwriting"]
    assert changed_files(tmp_path) == ["text-taught.safetensors"]
    assert errors_in(truth, load_model(tmp_path))[1] == []


def test_taught_letters_leave_other_writing_as_it_was(tmp_path):
    turns = np.linspace(0, 6 * np.pi, 90)
    label = {"id": "s", "kind": "text", "strokes": [0], "text": "k"}
    bundle.adapt(
        [{"domain": "text", "strokes": [stroke(turns * np.exp(1j * turns))], "symbols": [label]}], None, tmp_path
    )
    other = synthetic.drawing("flowchart", np.random.default_rng(0))
    before, after = (errors_in(other, model)[0]["symbols"] for model in (shipped_model(), load_model(tmp_path)))
    assert [each.get("text") for each in after] == [each.get("text") for each in before] != []


def test_letters_that_a_text_has_and_its_ink_lacks_are_not_taught():
    lines = Simulated("pen").hand(np.random.default_rng(1)).write("x = 4", 20)
    label = {"id": "s", "kind": "text", "strokes": [*range(len(lines))], "text": "x = 4qk"}
    lesson = Lesson({"strokes": [*map(stroke, lines)], "symbols": [label]}, [])
    taught = taught_by(shipped_model().reader.network, [lesson], lambda _: None).classes.tolist()
    assert CLASSES["x"] in taught and CLASSES["q"] not in taught and CLASSES["k"] not in taught


def test_a_false_corner_is_unlearnt_by_the_detector_alone_and_repeatably(tmp_path):
    along = np.linspace(0, 1, 40)
    # A line that this writer ends with a long flick.
    ink = stroke(np.concatenate([200 * along, 200 + (25 - 30j) * along]))
    parts = [{"kind": "line", "start": 0, "end": 1}]
    truth = {"domain": "shapes", "strokes": [{**ink, "corners": [], "tangents": [], "primitives": parts}]}
    assert errors_in(truth, shipped_model())[0]["strokes"][0]["corners"]
    assert bundle.adapt([truth], None, tmp_path / "a", effort=0.15) == ["Corners"]
    assert changed_files(tmp_path / "a") == ["ctpd-sequence.safetensors"]
    assert errors_in(truth, load_model(tmp_path / "a"))[0]["strokes"][0]["corners"] == []
    for name in "bc":
        bundle.adapt([truth], None, tmp_path / name, effort=0.005)
    assert bundle_version(tmp_path / "b") == bundle_version(tmp_path / "c")


def test_a_part_that_no_held_out_ink_can_judge_is_not_trained(tmp_path):
    line = {**stroke(np.linspace(0, 100, 30) + 0j), "corners": [0.5], "tangents": []}
    label = {"domain": "text", "strokes": [], "symbols": [{"id": "s", "kind": "text", "strokes": [0], "text": "k"}]}
    with pytest.raises(bundle.NothingToLearn, match="errors are in corners"):
        bundle.adapt([{"domain": "shapes", "strokes": [line]}], None, tmp_path, judged_on=[label])


def test_a_kind_that_the_encoder_lacks_is_taught_as_the_one_it_is_seen_as(monkeypatch):
    model = shipped_model()
    monkeypatch.setitem(model.recogniser.encoder.domains, "flowchart", ["process", "data", "arrow", "text", "other"])
    symbols = [
        {"id": "a", "kind": "database", "strokes": [0]},
        {"id": "b", "kind": "arrow", "strokes": [1], "source": "a", "target": "placed"},
    ]
    errors = [Difference("classification", (0,), "database", found, "") for found in ("process", "data")]
    lesson = bundle._in_its_terms(Lesson({"domain": "flowchart", "symbols": symbols}, errors), model)
    assert lesson.truth["symbols"] == [{**symbols[0], "kind": "process"}, {"id": "b", "kind": "arrow", "strokes": [1]}]
    assert lesson.errors == errors[1:]


def test_a_loss_that_is_not_finite_ends_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "DETECTOR", replace(bundle.DETECTOR, hold=float("nan")))
    line = {
        **stroke(np.linspace(0, 100, 30) + 0j),
        "corners": [0.5],
        "primitives": [{"kind": "line", "start": 0, "end": 1}],
    }
    with pytest.raises(FloatingPointError, match="at step 1"):
        bundle.adapt([{"domain": "shapes", "strokes": [line]}], None, tmp_path)


def test_an_msvm_learns_a_novel_symbol_and_keeps_its_other_answers():
    msvm = Msvm.load(SHIPPED / "msvm-flowchart.safetensors")
    usual = msvm.mean + msvm.support[:100] @ np.linalg.pinv(msvm.projection)
    novel = msvm.mean + np.full((3, msvm.projection.shape[1]), 2.0) @ np.linalg.pinv(msvm.projection)
    chances, distances = msvm.predict(novel)
    unlikely = chances[:, :-1].argmin(axis=1)
    assert distances.min() > 1

    extended = extend(msvm, Candidates(novel, unlikely, np.zeros(3)), Candidates(usual, np.zeros(100), np.zeros(100)))
    chances, distances = extended.predict(novel)
    assert (chances.argmax(axis=1) == unlikely).all() and distances.max() < 0.1
    assert np.abs(extended.predict(usual)[0] - msvm.predict(usual)[0]).mean() < 0.02
