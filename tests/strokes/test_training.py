import math
from random import Random

import numpy as np
import pytest
import torch

from recognition.ctpd.detector import NETWORKS, Detector, load_networks
from recognition.ctpd.merge import ANTICLOCKWISE, CLOCKWISE, LINE
from recognition.ctpd.networks import Examples
from recognition.ink.document import InkError
from recognition.ink.geometry import at_fractions, points_of
from recognition.model import SHIPPED
from recognition.training.ctpd import evaluate
from recognition.training.ctpd.chains import DENSE, random_chain
from recognition.training.ctpd.examples import as_arrays, simulated_stroke, varied
from recognition.training.ctpd.experiments import Experiments
from recognition.training.ctpd.hand import Hand, real_wobble
from recognition.training.ctpd.scores import compare
from recognition.training.ctpd.train import _flipped, make_examples, train
from tests.strokes.figures import ESS, KEYHOLE, SLOT, arc, by_hand, exact, line, rectangle


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


def test_a_chain_turns_sharply_at_its_corners_and_nowhere_else():
    rng, patterns = Random(0), set()
    for chain in [random_chain(rng) for _ in range(300)]:
        steps = np.diff(chain.points)
        sharp = np.flatnonzero(np.abs(np.angle(steps[1:] / steps[:-1])) > math.radians(19)) + 1
        corners = [cut * DENSE for cut, link in zip(chain.cuts[1:], chain.links[1:], strict=False) if link.kink]
        assert sharp.tolist() == corners
        patterns.add(tuple((np.sign(link.bend), np.sign(link.kink)) for link in chain.links))
    assert len(patterns) > 150


def test_a_hand_is_seeded_and_never_draws_the_same_twice():
    first, again = Hand(5), Hand(5)
    strokes = [simulated_stroke(first) for _ in range(5)]
    assert strokes == [simulated_stroke(again) for _ in range(5)]
    assert len({tuple(stroke["x"]) for stroke in strokes}) == 5


def test_wobble_is_borrowed_from_straight_sides_only():
    wobble = real_wobble([exact(SLOT, wobble=3), exact(ESS, wobble=3)])
    assert len(wobble) == 2
    assert np.abs(wobble).max() == pytest.approx(0.012, abs=0.006)


def test_labels_follow_the_ink_through_the_hand_and_through_variations():
    hand = Hand(0)
    for seed in range(30):
        stroke = varied(by_hand(rectangle(2, 1), seed), hand)
        assert len(stroke["primitives"]) == len(stroke["corners"]) + 1
        for corner in stroke["corners"]:
            a, b, c = at_fractions(points_of(stroke), [corner - 0.08, corner, corner + 0.08]) @ [1, 1j]
            assert math.degrees(abs(np.angle((c - b) / (b - a)))) > 45


def test_flipping_an_example_keeps_its_labels_true():
    examples = Examples(*map(torch.from_numpy, as_arrays([exact([line(2), arc(1, 120), arc(1, -90, 70)])] * 20)))
    paths, kinds, corners, candidates = (field.numpy() for field in _flipped(examples))
    bends = np.angle(np.diff(paths)[:, 1:] / np.diff(paths)[:, :-1])
    seen = np.where(np.abs(bends) < 0.02, LINE, np.where(bends > 0, CLOCKWISE, ANTICLOCKWISE))
    assert (seen == kinds[:, 1:-1]).mean() > 0.96
    assert np.abs(bends).argmax(1) + 1 == pytest.approx(corners.argmax(1), abs=1)
    assert candidates.argmax(1) == pytest.approx(corners.argmax(1), abs=1)
    assert len({path.tobytes() for path in paths}) == 4


@pytest.mark.parametrize("networks", NETWORKS)
def test_a_few_steps_lower_the_loss_and_write_weights_that_load(tmp_path, networks):
    documents = [{"strokes": [by_hand(KEYHOLE, 0), {"x": [1], "y": [1]}]}]
    progress = []
    train(documents, tmp_path, steps=10, networks=networks, progress=progress.append)
    assert progress == [step / 10 for step in range(10)]
    trained, examples = load_networks(tmp_path, networks), make_examples([], 16, 99)
    with torch.no_grad():
        assert trained.loss(examples) < 0.9 * NETWORKS[networks]().loss(examples)


def test_training_is_seeded_and_goes_on_from_a_model_without_spoiling_it(tmp_path):
    files = [train([], tmp_path / name, start=SHIPPED, steps=2, seed=3).read_bytes() for name in "ab"]
    assert files[0] == files[1] != (SHIPPED / "ctpd-sequence.safetensors").read_bytes()
    (found,) = Detector.load(tmp_path / "a").analyse([points_of(exact(SLOT))])
    assert (len(found["corners"]), len(found["tangents"])) == (0, 3)


def test_scores_count_as_the_paper_does():
    whole = [{"kind": "line", "start": 0, "end": 1}]
    half = [{"kind": "line", "start": 0, "end": 0.5}, {"kind": "arc", "start": 0.5, "end": 1}]
    truth = [{"corners": [0.3, 0.6], "tangents": [], "primitives": whole}] * 4
    answers = [
        {"corners": [0.33, 0.6], "tangents": [], "primitives": whole},
        {"corners": [0.3, 0.6], "tangents": [0.5], "primitives": half},
        {"corners": [0.35, 0.6], "tangents": [], "primitives": whole},
        {"corners": [0.6], "tangents": [], "primitives": whole},
    ]
    assert compare(truth, answers) == pytest.approx((87.5, 600 / 7, 75, 50, 25))


def test_the_report_has_both_networks_with_and_without_the_merge():
    text = evaluate.report(SHIPPED, [{"strokes": [exact(rectangle(2, 1))]}])
    rows = [[cell.strip() for cell in row.split("|")[1:-1]] for row in text.splitlines()[2:6]]
    assert [row[:2] for row in rows] == [*(["sequence", merge] for merge in evaluate.MERGES), ["image", "default"]]
    assert rows[0][2:] == ["100.0"] * 5
    with pytest.raises(InkError, match="corners"):
        evaluate.report(SHIPPED, [{"strokes": [{"x": [0, 1], "y": [0, 1]}]}])


def test_no_fold_is_trained_on_the_writers_that_it_is_tested_on(monkeypatch):
    documents = [
        {"writer": f"w{i % 5}", "shape": f"s{i // 2}", "source": "ab"[i % 2], "strokes": [by_hand(SLOT, i)]}
        for i in range(10)
    ]
    experiments, seen = Experiments(documents, steps=1), []
    mixed = experiments._mixed
    monkeypatch.setattr(experiments, "_mixed", lambda some: seen.append({d["writer"] for d in some}) or mixed(some))
    by_writer, by_shape, scales, sources = experiments.report()
    everyone = {document["writer"] for document in documents}
    assert [everyone - writers for writers in seen[:5]] == experiments.folds["writer"]
    assert [len(section.splitlines()) - 4 for section in (by_writer, by_shape, scales, sources)] == [6, 6, 5, 4]
    with pytest.raises(InkError, match='5 different values of "writer"'):
        Experiments(documents[:3])
