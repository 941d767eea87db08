"""Heads and dashes, diagram or note, and junctions: each reaches a dataset, is learnt, and is judged."""

import numpy as np
import pytest

from annotation.review import datasets
from annotation.review.claims import Claims, contradictions
from annotation.review.findings import training_documents
from recognition import recognize
from recognition.model import load_model, shipped_model
from recognition.training.adapt import bundle, compare, reference
from recognition.training.adapt.compare import errors_in
from recognition.training.attribution import MEASURES, measures_checked
from recognition.training.compose import synthetic
from recognition.training.junctions import bears_out
from tests.clients import box, new_id
from tests.review.conftest import decide, report, sketch
from tests.review.test_adapting import changed_files, stroke


def line(*corners):
    places = np.linspace(0, len(corners) - 1, 20 * len(corners))
    return stroke(np.interp(places, np.arange(len(corners)), np.array(corners, complex)))


def two_boxes(**style):
    """An arrow whose head is drawn as usual, whatever the truth says of it."""
    boxes = [line(top, top + 160, top + 160 + 70j, top + 70j, top) for top in (0, 200j)]
    strokes = [*boxes, line(80 + 72j, 80 + 198j), line(68 + 182j, 80 + 198j, 92 + 182j)]
    symbols = [{"id": name, "kind": "process", "strokes": [row]} for row, name in enumerate("ab")]
    arrow = {"id": "c", "kind": "arrow", "strokes": [2, 3], "source": "a", "target": "b", **style}
    return {"domain": "flowchart", "strokes": strokes, "symbols": [*symbols, arrow]}


def sentences(truth, model):
    return [error.sentence for error in errors_in(truth, model)[1]]


def test_heads_and_dashes_are_learnt_by_the_encoder(tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "MSVM_GENERATED", 2)
    truth = two_boxes(heads=2, dashed=True)
    assert sentences(truth, shipped_model()) == ["Arrow has two heads and dashes, and was found with one head."]
    assert bundle.adapt([truth], None, tmp_path, effort=0.05) == ["Symbols"]
    assert sentences(truth, load_model(tmp_path)) == []


def test_an_encoder_whose_lesson_does_not_carry_over_to_held_out_ink_is_dropped(tmp_path):
    with pytest.raises(bundle.NothingToLearn, match="mended no held-out case"):
        bundle.adapt([two_boxes(heads=2)], None, tmp_path, effort=0.01, judged_on=[two_boxes()])
    assert changed_files(tmp_path) == []


def test_a_sketch_that_is_called_a_note_is_learnt_by_the_splitter_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("recognition.training.board.tuning.REPLAY_STOCK", 6)
    monkeypatch.setattr(compare, "reference_set", list)
    page = {**two_boxes(), "domain": "auto", "diagrams": []}
    assert sentences(page, shipped_model()) == ["Notes were taken for a diagram."]
    assert bundle.adapt([page], None, tmp_path, effort=0.15) == ["Diagrams and notes"]
    assert changed_files(tmp_path) == ["board.safetensors"]
    wanted = {**page, "diagrams": [{"domain": "flowchart", "symbols": ["a", "b", "c"]}]}
    judged = compare.compare(shipped_model(), load_model(tmp_path), [page], [wanted])
    assert [(row.set, row.measure, row.active, row.candidate) for row in judged.rows] == [
        ("held-out", "diagrams", 0, 1),
        ("training", "diagrams", 1, 0),
    ]
    assert "more errors on the held-out cases" in judged.objections[0]


def test_a_crossing_that_is_said_to_be_joined_is_learnt_by_the_link_network_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("recognition.training.adapt.links.REPLAY_DRAWINGS", 2)
    ink = synthetic.drawing("circuit", np.random.default_rng(1))["strokes"]
    top = 100 + 1j * (max(max(each["y"]) for each in ink) + 30)
    ink += [line(top + 60j, top + 200 + 60j), line(top + 100, top + 100 + 120j)]
    names = [str(len(ink) - 2), str(len(ink) - 1)]
    said = [{"id": name, "type": "symbol", "strokes": [name], "kind": "wire"} for name in names]
    said.append({"id": "j", "type": "junction", "strokes": names, "positions": [0.5, 0.5], "joined": True})
    said.append({"id": "d", "type": "diagram", "strokes": [*map(str, range(len(ink)))], "domain": "circuit"})
    *_, truth = training_documents(recognize({"domain": "circuit", "strokes": ink, "corrections": said}))
    assert measures_checked(truth)["junctions"] == 1
    assert "A junction was missed." in sentences(truth, shipped_model())
    junctions_only = {"domain": "shapes", "strokes": truth["strokes"], "corrections": truth["corrections"]}
    assert bundle.adapt([truth], None, tmp_path, effort=0.3, judged_on=[junctions_only]) == ["Junctions"]
    assert changed_files(tmp_path) == ["links.safetensors"]
    # The wires are given, so that only the link network is judged.
    given = {"domain": "circuit", "strokes": ink, "corrections": [each for each in said if each["id"] != "j"]}
    results = [recognize(given, model) for model in (shipped_model(), load_model(tmp_path))]
    assert [bears_out(result, truth, truth["corrections"][0]) for result in results] == [False, True]


def test_a_page_whose_split_was_corrected_is_frozen_whole(ann, tom):
    case = report(ann, sketch(ann, {"id": new_id(), "type": "note", "strokes": ["b"]}))
    assert case.findings.filter(stage="diagram or note").exists()
    decide(tom, case, "accept")
    page, diagram = datasets.documents_of(datasets.freeze([], tom.user), "training")
    assert (len(page["strokes"]), len(diagram["strokes"])) == (2, 1)
    assert measures_checked(page) == {"diagrams": 2}


def test_two_splits_or_two_styles_of_one_ink_contradict_each_other():
    page = {"strokes": [box(0)], "symbols": [{"id": "a", "kind": "other", "strokes": [0]}], "diagrams": []}
    other = {**page, "diagrams": [{"domain": "flowchart", "symbols": ["a"]}]}
    documents = [page, other, two_boxes(heads=1), two_boxes(heads=2)]
    assert contradictions([*map(Claims.of, documents)]) == {(0, 1), (2, 3)}


def test_the_reference_set_has_every_measure(monkeypatch):
    for name in ("DRAWINGS", "STROKES", "PAGES"):
        monkeypatch.setattr(reference, name, 2)
    checked = [measures_checked(document) for document in reference.reference_set.__wrapped__()]
    assert {measure for each in checked for measure in each if each[measure]} == set(MEASURES)
